"""`enactive train`: an agent by PPO, or a control on the frames that an agent collects."""

import functools
import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import numpy as np

from enactive.data.files import check_claim, claim
from enactive.learning.acting import AgentTrainer, Practice
from enactive.learning.hardware import choose_device, using_threads
from enactive.learning.trail import TRAIL
from enactive.learning.training import WEIGHTS, train
from enactive.learning.watching import ControlTrainer, Frames
from enactive.tower.rules import FIRST_PUZZLE
from enactive.workflows.own.env import sample_env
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
from enactive.workflows.progress import progress, say
from enactive.workflows.runs import Run, build_network, check_world, training_envs
from enactive.workflows.wander import collect_frames


class Unlabelled(ValueError):
    """The frames give a classifier nothing to name."""


def train_agent(
    out: Path | str, preset: Preset = "quick", *, device: Device = "auto", threads: int | None = None, **changes: Any
) -> Path:
    """Train into the folder `out`, or go on from its checkpoint, and return the folder.

    `changes` are fields of `RunConfig` that replace the preset's.
    """
    config, folder = configure(preset, changes).allowed(), Path(out)
    check_world(config)
    with using_threads(threads) as cores:
        trainer = agent_trainer(config, device, cores, folder / TRAIL if config.keep_trail else None)
        settings = {"learner": "agent", **config.model_dump(mode="json")}
        with closing(trainer.collector.envs), claim(folder, RUN_KIND, RUN_VERSION, settings):
            if not (folder / WEIGHTS).exists():
                if not config.in_tower:
                    say(_seen(config))
                with progress("Training", config.steps) as show:
                    train(trainer, folder, lambda row: show(int(row["step"]), _note(row, config.score)))
    return folder


def agent_trainer(
    config: RunConfig, device: Device, threads: int | None = None, trail: Path | None = None
) -> AgentTrainer:
    scores = {"floor": "current_floor"} if config.in_tower else {"reward": "reward"}
    scores |= {"head_start": "head_start"} if config.practice_head_start else {}
    chosen = choose_device(device)
    return AgentTrainer(training_envs(config, config.envs, threads), config, chosen, scores, _practice(config), trail)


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
    """As `train_agent`, on frames that the run `agent` collects, or else the tower's expert or a random policy.

    `changes` are fields of `ControlConfig` that replace the preset's and those taken from the agent.
    """
    stored = agent_config(Path(agent)) if agent else None
    config = matched_control(preset, stored).changed(changes).allowed(stored)
    with using_threads(threads):
        control_trainer(config, Run(agent, device) if agent else None, device)(learner, Path(out))
    return Path(out)


def control_trainer(config: ControlConfig, player: Run | None, device: Device) -> Callable[[Control, Path], None]:
    """A function that trains a learner into a folder. All that it trains share one collection of frames."""
    chosen = choose_device(device)
    check_world(config)
    if player and player.config.env != config.env:
        raise ValueError(f"{player.folder} was trained in {player.config.env}, so it cannot collect in {config.env}")
    collector = player.fingerprint if player else config.stand_in

    @functools.cache
    def frames() -> Frames:
        return collect_frames(config, player)

    def train_one(learner: Control, folder: Path) -> None:
        if learner not in get_args(Control):
            raise ValueError(f"there is no control {learner!r}; choose from {', '.join(get_args(Control))}")
        if learner == "clone" and not player:
            raise ValueError("a clone needs an agent to imitate; give its run with --agent")
        settings = {"learner": learner, "collector": collector, **config.model_dump(mode="json")}
        if not check_claim(folder, RUN_KIND, RUN_VERSION, settings) and learner == "classifier" and not frames().names:
            raise Unlabelled(
                f"{config.env} gives no labels that vary, so there is nothing to classify; see --labels-from"
            )
        with claim(folder, RUN_KIND, RUN_VERSION, settings):
            if not (folder / WEIGHTS).exists():
                trainer = ControlTrainer(build_network(learner, config, frames().names), frames(), config, chosen)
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


def _seen(config: RunConfig) -> str:
    env = sample_env(config)
    (height, width, channels), unused = env.observations.shape, ", ".join(env.observations.unused)
    options = " x ".join(map(str, env.actions.space.nvec))
    numbers = ", ".join(".".join(map(str, place)) for place, _ in env.observations.numbers)
    seen = f"{width} x {height} pixels in {channels} channels" + f" and {numbers}" * bool(numbers)
    return f"The agent sees {seen}{f', but not {unused}' * bool(unused)}, and has {options} actions"


def _note(row: dict[str, float], score: str) -> str:
    mean = row[f"mean_{score}"]
    return f"{score} {'-' if math.isnan(mean) else f'{mean:.3g}'}  {row['step'] / row['seconds']:,.0f} steps/s"


def _control_note(row: dict[str, float], trainer: ControlTrainer) -> str:
    loss = f"{trainer.validation[-1]:.4g}" if trainer.validation else "-"
    return f"pass {row['epoch']:.1f}  validation loss {loss}  {row['step'] / row['seconds']:,.0f} frames/s"
