"""Frames from many towers and mixed floors, for the learners that do not act and for the stimulus set."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import Any, NamedTuple

import numpy as np
from gymnasium.vector import AutoresetMode

from enactive.learning.agent import Agent
from enactive.learning.player import Player
from enactive.learning.watching import Frames
from enactive.tower.expert import Expert
from enactive.tower.labels import LABELS, frame_labels
from enactive.tower.rendering.renderer import render
from enactive.tower.rules import NUMBERED_TOWERS
from enactive.workflows.own.play import control_frames
from enactive.workflows.presets import ControlConfig
from enactive.workflows.progress import progress
from enactive.workflows.runs import CONTROL_TOWERS, Run, make_envs, unseen_towers
from enactive.workflows.world import World

FLOORS = 15  # Keys begin on floor 5 and puzzles on floor 10.
STRIDE = 4  # Steps between frames; nearer ones add little.
ASTRAY = 0.25  # The share of strides in which the expert holds a random action, so that it also faces away from doors.


class Glimpse(NamedTuple):
    """One frame from each of the `worlds` of `envs` that still play, and the action that the player thinks best."""

    envs: Any
    worlds: np.ndarray
    images: np.ndarray
    segmentation: np.ndarray
    vectors: np.ndarray
    actions: np.ndarray


def wander(
    config: World,
    player: Run | None,
    first_tower: int,
    worlds: int,
    horizon: int,
    random: np.random.Generator,
    chance: float | None = None,
) -> Iterator[Glimpse]:
    """Play `horizon` steps in one numbered tower after another, as an agent or else as the expert.

    With `chance`, a glimpse holds each world only that often, and the others are not drawn.
    """
    agent = player.network if player and isinstance(player.network, Agent) else None
    settings = config.tower
    if settings.visual_theme == 1:  # The next theme begins with the puzzles, and would give them away.
        settings = settings.changed({"visual_theme": 0, "default_theme": 0})
    keywords = {**dict(settings), "image_size": (player.config if player else config).image_size, "pixels": bool(agent)}
    envs, expert = make_envs(config, worlds, autoreset_mode=AutoresetMode.DISABLED, threads=1, **keywords), Expert()
    branches = envs.single_action_space.nvec
    towers = takewhile(lambda tower: tower < NUMBERED_TOWERS, unseen_towers(config, first_tower))
    while len(numbers := list(islice(towers, worlds))) == worlds:
        floors = random.integers(min(FLOORS, settings.total_floors), size=worlds)
        observation, _ = envs.reset(options={"tower_seed": numbers, "starting_floor": floors})
        running, playing = np.ones(worlds, bool), Player(agent, worlds) if agent else None
        for step in range(horizon):
            if step % STRIDE == 0:
                astray, held = random.random((worlds, 1)) < ASTRAY, random.integers(branches, size=(worlds, 4))
            if playing:
                logits = playing.see(observation).logits
                best, actions = playing.agent.likeliest(logits.cpu().numpy()), playing.agent.sample(logits, random)
            else:
                best = expert.act(envs.records)
                actions = np.where(astray, held, best)
            shown = np.flatnonzero(running & (step % STRIDE == 0))
            shown = shown[random.random(len(shown)) < chance] if chance else shown
            if len(shown):
                images, _, classes = render(envs.records[shown], config.image_size, segmentation=True)
                assert classes is not None
                yield Glimpse(envs, shown, images, classes, observation["vector"][shown], best[shown])
            observation, _, terminated, _, _ = envs.step(actions)
            if not (running := ~terminated).any():
                break


def collect_frames(config: ControlConfig, player: Run | None) -> Frames:
    """The same settings and player give the same frames."""
    if not config.in_tower:
        return control_frames(config, player.network if player else None, CONTROL_TOWERS)
    count, size, done = config.frames, config.image_size, 0
    frames = Frames(
        np.empty((count, size, size, 3), np.uint8),
        np.empty((count, 8), np.float32),
        np.empty((count, len(LABELS)), bool),
        np.empty((count, 4), np.int64),
        np.empty(count, np.int64),
        tuple(LABELS),
    )
    random = np.random.default_rng([config.seed, CONTROL_TOWERS])
    with progress("Collecting frames", count) as show:
        for seen in wander(config, player, CONTROL_TOWERS, config.envs, config.horizon, random):
            labels, towers = frame_labels(seen.segmentation), seen.envs.records["tower"][seen.worlds]
            parts = seen.images, seen.vectors, np.stack([labels[name] for name in LABELS], 1), seen.actions, towers
            for whole, part in zip(frames[:5], parts, strict=True):
                whole[done : done + len(part)] = part[: count - done]
            done += len(towers)
            show(min(done, count), "")
            if done >= count:
                return frames
    raise ValueError(f"the towers ran out after {done:,} of {count:,} frames; raise horizon, which is {config.horizon}")
