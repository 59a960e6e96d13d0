"""`enactive train`: an agent by PPO, or a control on the frames that an agent collects."""

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

import numpy as np
from gymnasium.vector import AutoresetMode

from enactive.data.files import claim
from enactive.learning.acting import AgentTrainer, Practice
from enactive.learning.hardware import choose_device, using_threads
from enactive.learning.trail import TRAIL
from enactive.learning.training import WEIGHTS, train
from enactive.learning.watching import ControlTrainer, Frames
from enactive.tower.rules import FIRST_PUZZLE
from enactive.workflows.presets import (
    RUN_KIND,
    RUN_VERSION,
    Control,
    ControlConfig,
    Device,
    Preset,
    RunConfig,
    agent_config,
    configure,
    matched_control,
)
from enactive.workflows.progress import progress
from enactive.workflows.runs import Run, build_network, make_envs
from enactive.workflows.wander import collect_frames

SCORES = {"floor": "current_floor"}


def train_agent(
    out: Path | str, preset: Preset = "quick", *, device: Device = "auto", threads: int | None = None, **changes: Any
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the folder.

    `changes` are fields of `RunConfig` that replace the preset's.
    """
    config, folder = configure(preset, changes), Path(out)
    with using_threads(threads) as cores:
        trainer = agent_trainer(config, device, cores, folder / TRAIL if config.keep_trail else None)
        with claim(folder, RUN_KIND, RUN_VERSION, {"learner": "agent", **config.model_dump(mode="json")}):
            if not (folder / WEIGHTS).exists():
                with progress("Training", config.steps) as show:
                    train(trainer, folder, lambda row: show(int(row["step"]), _note(row)))
    return folder


def agent_trainer(
    config: RunConfig, device: Device, threads: int | None = None, trail: Path | None = None
) -> AgentTrainer:
    envs = make_envs(config, config.envs, autoreset_mode=AutoresetMode.SAME_STEP, threads=threads)
    scores = SCORES | ({"head_start": "head_start"} if config.practice_head_start else {})
    return AgentTrainer(envs, config, choose_device(device), scores, _practice(config), trail)


def train_control(
    learner: Control,
    out: Path | str,
    agent: Path | str | None = None,
    preset: Preset = "quick",
    *,
    device: Device = "auto",
    threads: int | None = None,
    **changes: Any,
) -> Path:
    """As `train_agent`, on frames that the run `agent` collects, or else the scripted expert.

    `changes` are fields of `ControlConfig` that replace the preset's and those taken from the agent.
    """
    config = matched_control(preset, agent_config(Path(agent)) if agent else None).changed(changes)
    with using_threads(threads):
        control_trainer(config, Run(agent, device) if agent else None, device)(learner, Path(out))
    return Path(out)


def control_trainer(config: ControlConfig, player: Run | None, device: Device) -> Callable[[Control, Path], None]:
    """A function that trains a learner into a folder. All that it trains share one collection of frames."""
    chosen = choose_device(device)
    make_envs(config, 1, pixels=False).reset()  # A bad floor file must not claim a folder.
    collector = player.fingerprint if player else "expert"

    @functools.cache
    def frames() -> Frames:
        return collect_frames(config, player)

    def train_one(learner: Control, folder: Path) -> None:
        if learner not in get_args(Control):
            raise ValueError(f"there is no control {learner!r}; choose from {', '.join(get_args(Control))}")
        if learner == "clone" and not player:
            raise ValueError("a clone needs an agent to imitate; give its run with --agent")
        settings = {"learner": learner, "collector": collector, **config.model_dump(mode="json")}
        with claim(folder, RUN_KIND, RUN_VERSION, settings):
            if not (folder / WEIGHTS).exists():
                trainer = ControlTrainer(build_network(learner, config), frames(), config, chosen)
                with progress(f"Training the {learner}", int(trainer.most_steps), at_most=not config.steps) as show:
                    train(trainer, folder, lambda row: show(int(row["step"]), _control_note(row, trainer)))

    return train_one


def _practice(config: RunConfig) -> Practice | None:
    if not (worlds := config.practising):
        return None
    floors = np.resize(config.practice_floors, len(worlds))
    practice = {"starting_floor": floors, "head_start": config.practice_head_start * (floors >= FIRST_PUZZLE)}
    options = {name: [getattr(config.tower, name)] * worlds.start + each.tolist() for name, each in practice.items()}
    return Practice(options, worlds)


def _note(row: dict[str, float]) -> str:
    floor = "-" if math.isnan(row["mean_floor"]) else f"{row['mean_floor']:.1f}"
    return f"floor {floor}  {row['step'] / row['seconds']:,.0f} steps/s"


def _control_note(row: dict[str, float], trainer: ControlTrainer) -> str:
    loss = f"{trainer.validation[-1]:.4g}" if trainer.validation else "-"
    return f"pass {row['epoch']:.1f}  validation loss {loss}  {row['step'] / row['seconds']:,.0f} frames/s"
