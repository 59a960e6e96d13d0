"""An environment's actions as branches of options, which is what the agent chooses from."""

from enum import Enum
from typing import Any

import numpy as np
from gymnasium import Env, spaces

MOST_BRANCHES, MOST_OPTIONS = 64, 256
UNBOUNDED = 1e18  # Some spaces give the largest float in place of infinity.


class Actions:
    """A Box is cut into `levels` evenly spaced values along each axis (Tang and Agrawal 2020)."""

    def __init__(self, env: Env, levels: int) -> None:
        self.own: Any = env.action_space
        if isinstance(self.own, spaces.Discrete | spaces.MultiDiscrete):
            counts = self.own.n if isinstance(self.own, spaces.Discrete) else self.own.nvec
            low, high = np.ravel(self.own.start), np.ravel(self.own.start + counts - 1)
        elif isinstance(self.own, spaces.MultiBinary):
            low, high = np.zeros(self.own.shape, int).ravel(), np.ones(self.own.shape, int).ravel()
        elif isinstance(self.own, spaces.Box) and np.abs([self.own.low, self.own.high]).max() < UNBOUNDED:
            low, high = self.own.low.ravel(), self.own.high.ravel()
        else:
            raise ValueError(
                f"its actions are {self.own}; they must be Discrete, MultiDiscrete, MultiBinary or a Box "
                "with finite bounds"
            )
        whole, box = self.own.dtype.kind != "f", isinstance(self.own, spaces.Box)
        counts = high.astype(float) - low + 1 if whole else np.where(high > low, levels, 1)
        counts = np.minimum(counts, levels) if box else counts
        if len(counts) > MOST_BRANCHES or counts.max() > MOST_OPTIONS:
            limits = f"the limits are {MOST_BRANCHES} and {MOST_OPTIONS}"
            raise ValueError(f"its actions have {len(counts):,} parts of up to {counts.max():,.0f} options; {limits}")
        values = [
            np.linspace(float(start), float(end), int(n)) for start, end, n in zip(low, high, counts, strict=True)
        ]
        self.values = [(each.round() if whole else each).astype(self.own.dtype) for each in values]
        self.space = spaces.MultiDiscrete([len(each) for each in values])
        self.names = {
            "action" if len(values) == 1 else f"action {branch}": _numbers(each)
            for branch, each in enumerate(self.values)
        }
        if isinstance(self.own, spaces.Discrete) and len(set(words := _words(env.unwrapped))) == self.own.n:
            self.names["action"] = words

    def __call__(self, options: np.ndarray) -> Any:
        chosen = [values[option] for values, option in zip(self.values, options, strict=True)]
        return int(chosen[0]) if isinstance(self.own, spaces.Discrete) else np.reshape(chosen, self.own.shape)


def _numbers(values: np.ndarray) -> list[str]:
    """With the fewest digits that tell them apart."""
    for digits in range(3, 18):
        words = [f"{value + 0:.{digits}g}" for value in values.astype(float).round(12)]
        if len(set(words)) == len(words):
            break
    return words


def _words(env: Any) -> list[str]:
    """As Atari's environments name their actions, or MiniGrid's."""
    if hasattr(env, "get_action_meanings"):
        return [str(word).lower() for word in env.get_action_meanings()]
    named = getattr(env, "actions", None)
    return [each.name for each in named] if isinstance(named, type) and issubclass(named, Enum) else []
