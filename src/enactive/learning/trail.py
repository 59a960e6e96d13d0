"""What an agent did at every step of training. With the seed, that is enough to draw all its frames again."""

import os
from pathlib import Path

import numpy as np

from enactive.learning.config import Recipe

TRAIL = "trail.bin"
HEADER = b"enactive-trail 1\n"


def step_type(branches: int) -> np.dtype:
    """`log` is the log-probability that the agent gave its actions, and `advantage` is standardised."""
    halves = [(name, "<f2") for name in ("reward", "advantage", "return")]
    return np.dtype([("actions", "u1", (branches,)), ("log", "<f4"), *halves])


def write_steps(path: Path, step: int, columns: dict[str, np.ndarray]) -> None:
    """Store [T, N] steps that follow the first `step`. What a stopped run wrote past its checkpoint is overwritten."""
    steps = np.empty(columns["reward"].shape, step_type(columns["actions"].shape[2]))
    for name, column in columns.items():
        steps[name] = column.reshape(steps[name].shape)
    with path.open("r+b" if step else "wb") as file:
        file.write(HEADER)
        file.seek(len(HEADER) + step * steps.itemsize)
        file.write(steps.data)
        file.flush()
        os.fsync(file.fileno())


class Replay:
    """A finished trail, an update at a time: in the order that it was lived, or shuffled.

    Shuffled, an update has one step of every world from each of `horizon` times that are spread over the whole run.
    """

    def __init__(self, path: Path, recipe: Recipe, branches: int, shuffled: bool) -> None:
        kind, self.recipe, self.shuffled = step_type(branches), recipe, shuffled
        with path.open("rb") as file:
            header = file.read(len(HEADER))
        if header != HEADER or path.stat().st_size != len(HEADER) + recipe.updates * recipe.batch * kind.itemsize:
            raise ValueError(f"{path} is damaged, or was written by a newer enactive")
        self.steps = np.memmap(path, kind, "r", len(HEADER)).reshape(-1, recipe.envs)

    def starts(self, update: int) -> list[int]:
        """How many steps each copy of the worlds has taken when this update begins."""
        recipe = self.recipe
        return [*range(update, len(self.steps), recipe.updates)] if self.shuffled else [update * recipe.horizon]

    def of(self, update: int) -> np.ndarray:
        """[horizon, envs] steps, or shuffled [1, horizon x envs]."""
        starts = self.starts(update)
        steps = self.steps[starts].reshape(1, -1) if self.shuffled else self.steps[starts[0] :][: self.recipe.horizon]
        return np.array(steps)


def check_rewards(steps: np.ndarray, rewards: np.ndarray) -> None:
    if not np.array_equal(steps["reward"], rewards.astype(np.float16)):
        raise ValueError("the replayed worlds paid other rewards than the actor's did, so their frames are not its own")
