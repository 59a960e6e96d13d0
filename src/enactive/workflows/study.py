"""`enactive study`: train, evaluate, record, analyse and report, doing only what the folder still lacks."""

from pathlib import Path
from typing import Any

import pandas as pd

from enactive.data.files import claim
from enactive.data.results import REPORT
from enactive.data.tables import table_path, write_table
from enactive.learning.hardware import choose_device, using_threads
from enactive.learning.training import METRICS
from enactive.workflows.analyze import is_analysed, write_analysis
from enactive.workflows.evaluate import check_towers, evaluate
from enactive.workflows.presets import FRAMES, TOWERS, Device, Preset, configure
from enactive.workflows.progress import say
from enactive.workflows.record import check_frames, record
from enactive.workflows.report import report
from enactive.workflows.runs import make_envs
from enactive.workflows.train import train_agent

KIND, VERSION = "study", 1


def study(
    out: Path | str,
    preset: Preset = "quick",
    *,
    frames: int = FRAMES,
    towers: int = TOWERS,
    device: Device = "auto",
    threads: int | None = None,
    **changes: Any,
) -> Path:
    """Run a study in the folder `out`, or finish it, and return the path of its report.

    `changes` are fields of `RunConfig` that replace the preset's.
    """
    config, folder = configure(preset, changes), Path(out)
    check_frames(frames)
    check_towers(towers)
    choose_device(device)
    make_envs(config, 1, pixels=False).reset()  # A bad floor file must not claim the folder.
    settings = {"agent": config.model_dump(mode="json"), "frames": frames, "towers": towers}
    name = f"agent-seed{config.seed}"
    run, recording = folder / "runs" / name, folder / "recordings" / f"{name}.h5"
    with using_threads(threads), claim(folder, KIND, VERSION, settings):
        missing = [table for table in ("learning", "performance", "episodes") if not table_path(folder, table).exists()]
        analysed = is_analysed(folder)
        if missing or not (analysed or recording.exists()):
            train_agent(run, preset, device=device, threads=threads, **changes)
        if missing:
            for table, rows in {"learning": pd.read_csv(run / METRICS), **evaluate(run, towers, device=device)}.items():
                write_table(folder, table, rows)
        if not analysed:
            if not recording.exists():
                record(run, recording, frames, device=device)
            say("Analysing")
            write_analysis([recording], folder)
        if missing or not (folder / REPORT).exists():
            say("Writing the report")
            report(folder)
    return folder / REPORT
