"""`enactive study`: train, evaluate, record, analyse and report, doing only what the folder still lacks."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from enactive.data.files import claim
from enactive.data.results import REPORT
from enactive.data.sources import read_recording
from enactive.data.tables import table_path, write_table
from enactive.learning.agent import Agent
from enactive.learning.hardware import choose_device, using_threads
from enactive.learning.network import Network
from enactive.learning.training import METRICS
from enactive.workflows.analyze import is_analysed, write_analysis
from enactive.workflows.evaluate import baselines, check_towers, score
from enactive.workflows.pieces import omitted
from enactive.workflows.presets import (
    FRAMES,
    LEARNERS,
    PER_LABEL,
    TOWERS,
    ControlConfig,
    Device,
    Learner,
    Preset,
    RunConfig,
    Single,
    configure,
    matched_control,
)
from enactive.workflows.progress import say
from enactive.workflows.record import check_frames, record
from enactive.workflows.report import report
from enactive.workflows.runs import AGENT_NAMES, Run, check_world, open_runs
from enactive.workflows.silencing import silencing
from enactive.workflows.stimuli import check_per_label, stimuli
from enactive.workflows.train import Unlabelled, control_trainer, train_agent
from enactive.workflows.world import World

KIND, VERSION = "study", 1
SCORES = ("learning", "performance", "episodes")


def study(
    out: Path | str,
    preset: Single = "quick",
    *,
    learners: Sequence[Learner] | None = None,
    controls: Mapping[str, Any] | None = None,
    frames: int = FRAMES,
    towers: int = TOWERS,
    per_label: int = PER_LABEL,
    device: Device = "auto",
    threads: int | None = None,
    **changes: Any,
) -> Path:
    """Run a study in the folder `out`, or finish it, and return the path of its report.

    `changes` are fields of `RunConfig` that replace the preset's, and `controls` those of `ControlConfig`.
    """
    if preset not in LEARNERS:
        many = "`replicate` in enactive.workflows.replication.study runs standard or a file"
        raise ValueError(f"a study of one seed is quick or paper, not {preset!r}; {many}")
    config, folder = configure(preset, changes).allowed(), Path(out)
    control, others = _control(preset, config, controls or {}), _others(preset, config, learners)
    check_frames(frames)
    check_towers(towers)
    check_per_label(per_label)
    choose_device(device)
    check_world(config)
    settings = {
        "agent": config.model_dump(mode="json"),
        "learners": others,
        "controls": control.model_dump(mode="json"),
        "frames": frames,
        "towers": towers,
        "per_label": per_label,
    }
    runs = {name: folder / "runs" / f"{name}-seed{config.seed}" for name in (AGENT_NAMES[config.motive], *others)}
    name, first = next(iter(runs.items()))
    recording, stimulus_set = folder / "recordings" / f"{first.name}.h5", folder / "recordings" / "stimuli.h5"
    with using_threads(threads), claim(folder, KIND, VERSION, settings):
        missing = [table for table in (*SCORES, "silencing") if not table_path(folder, table).exists()]
        if missing or not is_analysed(folder):
            left_out = _train(runs, preset, config, control, device, threads)
            runs = {learner: run for learner, run in runs.items() if learner not in left_out}
            opened = open_runs(list(runs.values()), device)
            if not stimulus_set.exists():
                stimuli(list(runs.values()), stimulus_set, per_label, device=device)
            if set(missing) & set(SCORES):
                for table, rows in _scores(opened, towers).items():
                    write_table(folder, table, rows)
            if "silencing" in missing:
                write_table(folder, "silencing", silencing(opened[name], read_recording(stimulus_set), towers))
            if not is_analysed(folder):
                if not recording.exists():
                    record(list(runs.values()), recording, frames, device=device)
                say("Analysing")
                notes = (omitted(learner, "its code", reason) for learner, reason in left_out.items())
                write_analysis(recording, folder, stimulus_set, notes)
        if missing or not (folder / REPORT).exists():
            say("Writing the report")
            report(folder)
    return folder / REPORT


def _control(preset: str, config: RunConfig, changes: Mapping[str, Any]) -> ControlConfig:
    if fixed := set(World.model_fields) & set(changes):
        raise ValueError(f"a study's controls share the agent's {fixed.pop()}; change it for the whole study")
    return matched_control(preset, config).changed(changes)


def _others(preset: str, config: RunConfig, learners: Sequence[Learner] | None) -> list[Learner]:
    asked = LEARNERS[preset] if learners is None else learners
    for name in asked:
        if name not in get_args(Learner):
            raise ValueError(f"there is no learner {name!r}; choose from {', '.join(get_args(Learner))}")
    return [name for name in get_args(Learner) if name in asked and name != AGENT_NAMES[config.motive]]


def _train(
    runs: dict[str, Path],
    preset: Preset,
    config: RunConfig,
    control: ControlConfig,
    device: Device,
    threads: int | None,
) -> dict[str, str]:
    """Returns the learners that had to be left out, and why."""
    first, *others = runs
    left_out: dict[str, str] = {}
    train_agent(runs[first], preset, device=device, threads=threads, **dict(config))
    train_control = control_trainer(control, Run(runs[first], device), device)
    for name in others:
        if name == "curious":
            train_agent(runs[name], preset, device=device, threads=threads, **dict(config) | {"motive": "curiosity"})
        else:
            try:
                train_control(name, runs[name])  # type: ignore[arg-type]
            except Unlabelled as reason:
                say(left_out.setdefault(name, str(reason)))
    return left_out


def _scores(runs: dict[str, Run], towers: int) -> dict[str, pd.DataFrame]:
    first = next(iter(runs.values()))
    players: dict[str, Network | None] = {
        name: run.network for name, run in runs.items() if isinstance(run.network, Agent)
    }
    logs: dict[str, list[pd.DataFrame]] = {"control_learning": [], "learning": []}
    for name, run in runs.items():
        log = pd.read_csv(run.folder / METRICS)
        facts = {"levelled_off": run.about["levelled_off"]} if run.learner != "agent" else {}
        logs["control_learning" if facts else "learning"].append(
            log.assign(network=name, **facts)[["network", *log, *facts]]
        )
    tables = {name: pd.concat(parts, ignore_index=True) for name, parts in logs.items() if parts}
    return tables | score(first, players | baselines(first), towers)
