"""One job, in a process of its own: `python -m enactive.workflows.replication.worker FILE`."""

import json
import sys
from pathlib import Path
from typing import Any

from filelock import FileLock
from threadpoolctl import threadpool_limits

from enactive.learning.hardware import using_threads
from enactive.workflows.presets import ControlConfig, RunConfig, yoked_changes
from enactive.workflows.record import record_frames
from enactive.workflows.runs import Run
from enactive.workflows.train import control_trainer, train_agent
from enactive.workflows.yoke import train_yoked


def _train(folder: Path, task: dict[str, Any]) -> None:
    out, config, device = folder / "runs" / task["run"], task["config"], task["device"]
    if not task["actor"]:
        train_agent(out, device=device, **config)
    elif "yoke" in config:
        train_yoked(out, folder / "runs" / task["actor"], task["learner"], device=device, **yoked_changes(config))
    else:
        actor = Run(folder / "runs" / task["actor"], device)
        control_trainer(ControlConfig().changed(config), actor, device)(task["learner"], out)


def _record(folder: Path, task: dict[str, Any]) -> None:
    run = None if task["run"] in ("expert", "random") else Run(folder / "runs" / task["run"], task["device"])
    world = RunConfig().changed(task["config"] | {"seed": run.config.seed if run else 0})
    record_frames(world, run.network if run else None, folder / task["result"], task["frames"])


def _measure(folder: Path, task: dict[str, Any]) -> None:
    from enactive.workflows.replication.measure import measure  # Its libraries take seconds to import.

    with threadpool_limits(1):
        measure(folder, task)


def work(path: Path) -> None:
    """On one thread, so that no result depends on the number of cores."""
    folder, task = path.parents[1], json.loads(path.read_bytes())
    with FileLock(path.with_suffix(".lock")), using_threads(1):  # An earlier command's job may still be at work.
        if not (folder / task["result"]).exists():
            {"train": _train, "record": _record, "measure": _measure}[task["do"]](folder, task)


if __name__ == "__main__":
    try:
        work(Path(sys.argv[1]))
    except (ValueError, OSError, MemoryError) as error:
        sys.exit(str(error) or "out of memory")
