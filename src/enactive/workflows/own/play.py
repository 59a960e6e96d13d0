"""Numbered episodes of a user's environment: to score, to record, to learn from and to choose stimuli from."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from enactive.learning.agent import Agent
from enactive.learning.network import Network
from enactive.learning.player import Player
from enactive.learning.watching import Frames
from enactive.workflows.own.env import OwnEnv, Seen, sample_env, stacked
from enactive.workflows.own.labels import label_columns
from enactive.workflows.presets import ControlConfig
from enactive.workflows.progress import progress
from enactive.workflows.world import MOST_STEPS, World

WORLDS = 8
POOL, STIMULUS_HORIZON, PLAIN = 40, 200, 4  # Frames seen, and frames taken whatever they show, for each `per_label`.


class Step(NamedTuple):
    """A frame, what was chosen in it and thought best, and what came of that."""

    episode: int
    seen: Seen
    labels: frozenset[str]
    action: np.ndarray
    best: np.ndarray
    reward: float
    terminated: bool
    truncated: bool


def play(
    config: World,
    network: Network | None,
    episodes: Iterable[int],
    random: np.random.Generator,
    *,
    worlds: int = WORLDS,
    horizon: int = MOST_STEPS,
    labelled: bool = True,
    astray: bool = False,
) -> Iterator[Step]:
    """An episode's number is its seed. Actions are random without an agent, and in odd episodes if `astray`."""
    numbers, player = iter(episodes), Player(network, worlds) if isinstance(network, Agent) else None
    branches = sample_env(config).actions.space.nvec
    with ExitStack() as stack:
        playing = dict(enumerate(islice(numbers, worlds)))
        envs = [stack.enter_context(closing(OwnEnv(config))) for _ in playing]
        seen = [env.reset(playing[world]) for world, env in enumerate(envs)]
        while live := list(playing):
            best = chosen = drawn = random.integers(branches, size=(len(live), len(branches)))
            if player:
                logits = player.see(stacked([seen[world] for world in live]), live).logits
                best, chosen = player.agent.likeliest(logits.cpu().numpy()), player.agent.sample(logits, random)
            for row, world in enumerate(live):
                env, episode, before = envs[world], playing[world], seen[world]
                labels, action = (
                    env.labels() if labelled else frozenset(),
                    (drawn if astray and episode % 2 else chosen)[row],
                )
                seen[world], reward, terminated, truncated = env.step(action)
                truncated = not terminated and (truncated or len(env.played) == horizon)
                yield Step(episode, before, labels, action, best[row], reward, terminated, truncated)
                if terminated or truncated:
                    if (following := next(numbers, None)) is None:
                        del playing[world]
                        continue
                    playing[world], seen[world] = following, env.reset(following)
                    if player:
                        player.forget([world])


def scores(config: World, name: str, network: Network | None, episodes: list[int], seed: int) -> pd.DataFrame:
    rewards, steps, ended = dict.fromkeys(episodes, 0.0), dict.fromkeys(episodes, 0), 0
    with progress("Evaluating", len(episodes)) as show:
        for step in play(config, network, episodes, np.random.default_rng([seed, episodes[0]]), labelled=False):
            rewards[step.episode] += step.reward
            steps[step.episode] += 1
            if step.terminated or step.truncated:
                show(ended := ended + 1, name)
    return pd.DataFrame({"episode": episodes, "reward": np.round([*rewards.values()], 6), "steps": [*steps.values()]})


def moments(
    config: World, network: Network | None, first: int, frames: int, random: np.random.Generator
) -> Iterator[dict[str, Any]]:
    """The rows of a recording, with the labels of each as a set."""
    for frame, step in enumerate(islice(play(config, network, count(first), random, worlds=1), frames)):
        yield {
            "images": step.seen["image"],
            "vectors": step.seen["vector"],
            "actions": step.action,
            "episode": step.episode - first,
            "labels": step.labels,
            "rewards": np.float32(step.reward),
            "terminated": step.terminated,
            "truncated": step.truncated or (frame == frames - 1 and not step.terminated),
        }


def _gather(config: World, steps: Iterator[Step], wanted: int, title: str) -> Frames:
    env, shown = sample_env(config), []
    spaces: Any = env.observations.space.values()
    config.check_images(wanted, f"{wanted:,} frames", env.observations.shape)
    images, vectors = (np.empty((wanted, *part.shape), part.dtype) for part in spaces)
    actions, episodes = np.empty((wanted, len(env.actions.values)), np.int64), np.empty(wanted, np.int64)
    with progress(title, wanted) as show:
        for row, step in enumerate(islice(steps, wanted)):
            images[row], vectors[row], actions[row], episodes[row] = *step.seen.values(), step.best, step.episode
            shown.append(step.labels)
            if row % 64 == 0:
                show(row, "")
    labels = {name: each for name, each in label_columns(shown, config.labels_from).items() if not each.all()}
    columns = np.array([*labels.values()], bool).reshape(len(labels), wanted).T
    return Frames(images, vectors, columns, actions, episodes, tuple(labels))


def control_frames(config: ControlConfig, network: Network | None, first: int) -> Frames:
    random, worlds = np.random.default_rng([config.seed, first]), min(WORLDS, config.envs)
    steps = play(config, network, count(first), random, worlds=worlds, horizon=config.horizon)
    return _gather(config, steps, config.frames, "Collecting frames")


def stimulus_rows(config: World, network: Network | None, first: int, per_label: int) -> list[dict[str, Any]]:
    """Up to `per_label` frames with each label, and some drawn whatever they show. Half the episodes are random."""
    random = np.random.default_rng(first)
    steps = play(config, network, count(first), random, horizon=STIMULUS_HORIZON, astray=True)
    pool = _gather(config, steps, POOL * per_label, "Finding stimuli")
    order = random.permutation(len(pool.images))
    chosen = {*order[: PLAIN * per_label]}.union(*(order[shown[order]][:per_label] for shown in pool.labels.T))
    return [
        {
            "images": pool.images[row],
            "vectors": pool.vectors[row],
            "episode": pool.episodes[row],
            **{f"labels/{name}": shown for name, shown in zip(pool.names, pool.labels[row], strict=True)},
        }
        for row in sorted(chosen, key=lambda row: (pool.episodes[row], row))
    ]
