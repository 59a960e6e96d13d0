"""All that a study measures of one run, on frames that it shares with the others. docs/studies.md lists it."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from enactive.analysis import OK, actions, association, clusters, concepts, geometry, invariance, values
from enactive.analysis.clusters import PAPER_K
from enactive.analysis.codes import SEED, sample_frames
from enactive.analysis.similarity import FRAMES, similarity
from enactive.analysis.sparsity import sparsity
from enactive.data.files import whole
from enactive.data.recording import Recording
from enactive.data.sources import UNTRAINED, read_recording
from enactive.data.tables import write_table
from enactive.learning.agent import Agent
from enactive.learning.capture import BATCH, capture
from enactive.learning.network import Network
from enactive.learning.player import Player
from enactive.learning.training import METRICS
from enactive.workflows.comparisons import NOT_A_CONCEPT, task_scores
from enactive.workflows.evaluate import score
from enactive.workflows.presets import REPEATS, RunConfig
from enactive.workflows.replication.claims import CODE, PLAYED, TRAINED
from enactive.workflows.runs import Run
from enactive.workflows.stimuli import write_stimuli

LATE = 0.1  # The last share of training, over which its logged metrics are averaged.
Measures = Iterator[tuple[str, float]]


def measure(folder: Path, task: dict[str, Any]) -> None:
    run, agent, other = (
        task[name] and Run(folder / "runs" / task[name], task["device"]) for name in ("run", "agent", "other")
    )
    world, networks = RunConfig().changed(task["config"]), {TRAINED: run.network, UNTRAINED: run.untrained()}
    tables, sparse = {}, []
    rows: list[tuple[str, str, str, float]] = []

    def note(network: str, seen: str, measures: Measures) -> None:
        rows.extend((network, seen, name, float(value)) for name, value in measures)

    if isinstance(run.network, Agent):  # In the study's own world, whichever it was trained in.
        played = score(run, {TRAINED: run.network, "random": None}, task["towers"], **dict(world.tower))
        tables["performance"] = played["performance"]
        for row in played["performance"].to_dict("records"):
            names = ("mean_floor", "mean_doors") if world.in_tower else ("mean_reward",)
            note(row["network"], PLAYED, ((name, row[name]) for name in names))
    for seen, name in (("agent", task["agent"]), (world.stand_in, world.stand_in)):
        with Recording(folder / "recordings" / f"{name}.h5") as recording:
            chooser = run if isinstance(run.network, Agent) else agent
            chosen = {"own": _actions(chooser, recording)} | ({"other": _actions(other, recording)} if other else {})
            for stage, network in networks.items():
                found = _watch(network, recording, ["layers/visual", "values"])
                sparse.append(sparsity(found["layers/visual"]).assign(network=stage, seen=seen))
                note(stage, seen, _sparsity(sparse[-1].iloc[0]))
                note(stage, seen, _structure(found["layers/visual"], chosen, recording))
                if "values" in found and seen == "agent" and world.in_tower:
                    note(stage, seen, _values(found["values"], recording))
            if seen != "agent":
                tables["history"], code = _history(run, recording)
                halfway = (tables["history"]["step"] - run.about["step"] / 2).abs().idxmin()
                note(TRAINED, seen, iter([("checkpoint_cka", tables["history"]["cka"][halfway])]))
    for stage, measures in _stimuli(networks, world, task["per_label"], agent.network):
        note(stage, "stimuli", measures)
    log = pd.read_csv(run.folder / METRICS)
    late = log.tail(max(1, round(LATE * len(log)))).filter(["clipped_fraction", "importance"])
    note(TRAINED, "training", late.mean().items())

    tables["measures"] = pd.DataFrame(rows, columns=["network", "seen", "measure", "value"]).dropna()
    with whole(folder / task["result"]) as draft:
        for name, table in (tables | {"sparsity": pd.concat(sparse)}).items():
            write_table(draft, name, table.assign(condition="", seed=run.config.seed))
        np.save(draft / CODE, code)


def _watch(network: Network, recording: Recording, names: list[str]) -> dict[str, np.ndarray]:
    player, parts = Player(network, 1) if isinstance(network, Agent) else None, []
    fresh = np.diff(recording["episode"][:], prepend=-1) != 0
    for start in range(0, len(fresh), BATCH):
        some = slice(start, start + BATCH)
        seen = {"image": recording["images"][some], "vector": recording["vectors"][some], "fresh": fresh[some]}
        parts.append(capture(network, seen, names, player))
    return {name: np.concatenate([each[name] for each in parts]) for name in parts[0]}


def _actions(run: Run, recording: Recording) -> dict[str, np.ndarray]:
    """The classes of what an agent would have done in each frame, drawn as in training."""
    assert isinstance(run.network, Agent)
    chances, random = (
        _watch(run.network, recording, ["output"])["output"],
        np.random.default_rng([SEED, run.config.seed]),
    )
    drawn = run.network.likeliest(chances / random.exponential(size=chances.shape))
    return actions.action_classes(drawn, recording.about["action_names"])


def _sparsity(row: pd.Series) -> Measures:
    yield from row[["active_fraction", "gini"]].items()
    yield "dead_fraction", row["dead_units"] / row["units"]
    yield "never_active_fraction", 1 - row["units_ever_active"] / row["units"]


def _structure(code: np.ndarray, chosen: dict[str, dict[str, np.ndarray]], recording: Recording) -> Measures:
    found, episode = clusters.k_means(code, [PAPER_K])[PAPER_K], recording["episode"][:]
    for whose, classes in chosen.items():
        near = association.near_correlation(found, PAPER_K, classes, episode)
        yield f"{whose}_actions", association.sum_of_squares(near)["sum_of_squares"].sum()
    if "labels/level_door" in recording:
        doors = association.lagged_correlation(found, PAPER_K, {"door": recording["labels/level_door"][:]}, episode)
        yield "door_r", doors.loc[doors["status"] == OK, "r"].max()
    summary = geometry.class_geometry(code, chosen["own"])[1].iloc[0]
    if summary["status"] == OK:
        yield "distance_ratio", summary["distance_ratio_commonest"]


def _values(estimates: np.ndarray, recording: Recording) -> Measures:
    floor, exits, terminated, episode = (recording[name][:] for name in ("floor", "exits", "terminated", "episode"))
    approach = values.value_changes(estimates, exits, episode).iloc[0]
    if approach["status"] == OK:
        yield "value_rise", approach["change"]
    outcomes = values.stage_outcomes(floor, exits, terminated, episode)
    means = values.value_by_outcome(estimates, outcomes).set_index("outcome")["mean_value"]
    yield "value_drop", means.get(values.FINISHED, np.nan) - means.get(values.FAILED, np.nan)


def _history(run: Run, recording: Recording) -> tuple[pd.DataFrame, np.ndarray]:
    """A row for each snapshot, and the last one's code, on a sample of the frames."""
    sample = sample_frames(len(recording), FRAMES)
    seen, rows, codes = {"image": recording["images"][sample], "vector": recording["vectors"][sample]}, [], {}
    for path in run.snapshots():
        network, about = run.load(path)
        code = codes[path.stem, ""] = capture(network, seen, ["layers/visual"])["layers/visual"]
        mean = (
            about.get(f"mean_{run.config.score}", np.nan) if getattr(run.config, "behaviour", "") == "own" else np.nan
        )
        rows.append({"step": about["step"], "training_score": mean, **dict(_sparsity(sparsity(code).iloc[0]))})
    return pd.DataFrame(rows).assign(cka=similarity(codes)["cka"].to_numpy()[-len(rows) :]), code


def _stimuli(
    networks: dict[str, Network], world: RunConfig, per_label: int, finder: Network
) -> Iterator[tuple[str, Measures]]:
    with TemporaryDirectory() as scratch:
        source = read_recording(write_stimuli(networks, world, Path(scratch) / "stimuli.h5", per_label, finder))
    assert source.towers is not None
    labels = {name: shown for name, shown in source.labels.items() if name != NOT_A_CONCEPT}
    splits, usable = concepts.plan(labels, source.towers, "held-out", REPEATS) if labels else ([], [])
    for network in source.networks:
        found: dict[str, float] = {}
        if usable:
            taught = {name: labels[name] for name in usable}
            means = concepts.concept_tables(network.code, taught, splits, sweep=False, examples=(1, concepts.USUAL))
            for row in means["concept_means"].query("method in ('pairs', 'prototype')").itertuples():
                found[f"{row.method}_{row.examples}"] = row.accuracy
        for yardstick, suffix in (("door", "to_door"), ("other_frame", "shift")) if network.shifts else ():
            assert source.shift_towers is not None
            shifts = invariance.relative_shifts(network.shifts["code"], yardstick, source.shift_towers)
            for row in shifts.query("status == @OK and intervention in ('light', 'theme', 'noise')").itertuples():
                found[f"{row.intervention}_{suffix}"] = row.shift
        for _, table in task_scores(network, source):
            found |= table.filter(["f1", "variance_explained"]).mean().to_dict()
        yield network.name, iter(found.items())
