"""The tower as a Gymnasium environment. It starts no threads, so it is safe to fork."""

from typing import Any

import gymnasium
import numpy as np

from enactive.tower.episodes import METADATA, Episodes
from enactive.tower.interface import one_of
from enactive.tower.moment import Moment

# Obstacle Tower's info had these too. They held nothing, and an object of its game engine.
EMPTY_INFO = {"text_observation": None, "brain_info": None}


class TowerEnv(gymnasium.Env):
    """Keywords are the fields of `Interface` and `TowerSettings`. A reset's options last until the next reset."""

    metadata = METADATA

    def __init__(self, render_mode: str | None = None, **keywords: Any) -> None:
        self._episodes = Episodes(1, render_mode, keywords)
        self.render_mode = render_mode
        self.observation_space = self._episodes.interface.observation_space()
        self.action_space = self._episodes.interface.action_space()

    @property
    def records(self) -> np.ndarray:
        """The live true state, [1] of `state.WORLD`."""
        return self._episodes.worlds.records

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.reset([0], [seed], [options or {}])
        return self._observe()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        self._episodes.step(np.asarray(action)[None])
        observation, info = self._observe()
        return observation, self.records["reward"].item(), bool(info["ending"]), self._episodes.truncated().item(), info

    def render(self) -> Any:
        return self._episodes.video()[0] if self.render_mode else None

    def moment(self) -> Moment:
        """A copy of the world as it is now, to inspect, change and draw."""
        return self._episodes.moment(0)

    def get_state(self) -> bytes:
        return self._episodes.save()

    def set_state(self, state: bytes) -> tuple[Any, dict[str, Any]]:
        """Go back to what `get_state` returned, and return the observation and info there."""
        self._episodes.restore(state)
        return self._observe()

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        observation, info = self._episodes.interface.observe(self._episodes.worlds)
        return one_of(observation, 0), one_of(info, 0) | EMPTY_INFO
