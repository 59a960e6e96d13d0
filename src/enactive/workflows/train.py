"""`enactive train agent`: PPO in the tower."""

import math
from pathlib import Path
from typing import Any

from gymnasium.vector import AutoresetMode

from enactive.data.files import claim
from enactive.learning.hardware import choose_device, using_threads
from enactive.learning.training import WEIGHTS, Trainer, train
from enactive.workflows.presets import Device, Preset, configure
from enactive.workflows.progress import progress
from enactive.workflows.runs import KIND, VERSION, make_envs

SCORES = {"floor": "current_floor"}


def train_agent(
    out: Path | str, preset: Preset = "quick", *, device: Device = "auto", threads: int | None = None, **changes: Any
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the folder.

    `changes` are fields of `RunConfig` that replace the preset's.
    """
    config, folder, chosen = configure(preset, changes), Path(out), choose_device(device)
    with using_threads(threads) as cores:
        # On the CPU torch's threads spin between its calls, and would starve any others.
        drawing = 1 if chosen.type == "cpu" else cores
        trainer = Trainer(
            make_envs(config, config.envs, autoreset_mode=AutoresetMode.SAME_STEP, threads=drawing),
            config,
            chosen,
            SCORES,
        )
        with claim(folder, KIND, VERSION, config.model_dump(mode="json")):
            if not (folder / WEIGHTS).exists():
                with progress("Training", config.steps) as show:
                    train(trainer, folder, lambda row: show(int(row["step"]), _note(row)))
    return folder


def _note(row: dict[str, float]) -> str:
    floor = "-" if math.isnan(row["mean_floor"]) else f"{row['mean_floor']:.1f}"
    return f"floor {floor}  {row['step'] / row['seconds']:,.0f} steps/s"
