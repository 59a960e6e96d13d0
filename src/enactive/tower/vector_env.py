"""Many worlds as one Gymnasium vector environment, drawn on all cores."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from enactive.tower.episodes import METADATA, Episodes
from enactive.tower.interface import one_of
from enactive.tower.moment import Moment
from enactive.tower.rendering.renderer import available_cores


class TowerVectorEnv(VectorEnv):
    """World i, reset with seed s, plays as a `TowerEnv` reset with seed s + i, on any number of threads.

    An option of `reset` may be a list with a value for each world. Options last through automatic resets.
    """

    def __init__(
        self,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        max_episode_steps: int | None = None,
        threads: int | None = None,
        render_mode: str | None = None,
        **keywords: Any,
    ) -> None:
        for name, value in (("max_episode_steps", max_episode_steps), ("threads", threads)):
            if value is not None and value < 1:
                raise ValueError(f"{name} is {value}; it must be at least 1")
        self._episodes = Episodes(num_envs, render_mode, keywords)
        self._limit, self._threads = max_episode_steps or np.inf, threads or available_cores()
        self.num_envs, self.render_mode, self.autoreset_mode = num_envs, render_mode, AutoresetMode(autoreset_mode)
        self.metadata = METADATA | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = self._episodes.interface.observation_space()
        self.single_action_space = self._episodes.interface.action_space()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    @property
    def records(self) -> np.ndarray:
        """The live true state, [N] of `state.WORLD`."""
        return self._episodes.worlds.records

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seed = [int(seed) + index for index in range(self.num_envs)]
        columns = {name: self._each(name, value) for name, value in (options or {}).items()}
        chosen = np.flatnonzero(columns.pop("reset_mask", [True] * self.num_envs)).tolist()
        rows = [{name: values[index] for name, values in columns.items()} for index in range(self.num_envs)]
        self._episodes.reset(chosen, self._each("seed", seed), rows)
        return self.observe()

    def step(self, actions: Any) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        episodes = self._episodes
        late = self.autoreset_mode == AutoresetMode.NEXT_STEP
        over = np.flatnonzero(episodes.terminated() | self._truncated()) if late else None
        episodes.step(actions)
        if over is not None:
            episodes.restart(over)
        rewards, terminated, truncated = self.records["reward"].copy(), episodes.terminated(), self._truncated()
        final = self._finish(terminated | truncated) if self.autoreset_mode == AutoresetMode.SAME_STEP else {}
        observation, info = self.observe()
        return observation, rewards, terminated, truncated, info | final

    def render(self) -> Any:
        return tuple(self._episodes.video()) if self.render_mode else None

    def moment(self, index: int) -> Moment:
        """A copy of one world as it is now, to inspect, change and draw."""
        return self._episodes.moment(index)

    def get_state(self) -> bytes:
        return self._episodes.save()

    def set_state(self, state: bytes) -> tuple[Any, dict[str, Any]]:
        """Go back to what `get_state` returned, and return the observations and info there."""
        self._episodes.restore(state)
        return self.observe()

    def _truncated(self) -> np.ndarray:
        return self._episodes.truncated() | (self._episodes.steps >= self._limit)

    def _each(self, name: str, value: Any) -> list[Any]:
        if np.ndim(value) == 0:
            return [value] * self.num_envs
        if len(value) != self.num_envs:
            raise ValueError(f"{name} has {len(value)} values for {self.num_envs} worlds")
        return np.asarray(value).tolist()

    def observe(self) -> tuple[Any, dict[str, Any]]:
        """The observations and info as they are now, such as after a change to `records`."""
        observation, info = self._episodes.interface.observe(self._episodes.worlds, self._threads)
        return observation, _with_masks(info, np.ones(self.num_envs, bool))

    def _finish(self, over: np.ndarray) -> dict[str, Any]:
        """Restart the worlds that are over, and return their last observations and info in Gymnasium's form."""
        chosen = np.flatnonzero(over)
        final: dict[str, Any] = {}
        if len(chosen):
            observation, info = self._episodes.interface.observe(self._episodes.worlds, self._threads, chosen)
            if self._episodes.head_starts.any():
                info["head_start"] = self._episodes.head_starts[chosen]
            for place, index in enumerate(chosen.tolist()):
                self._add_info(
                    final, {"final_obs": one_of(observation, place), "final_info": one_of(info, place)}, index
                )
            self._episodes.restart(chosen)
        return final


def _with_masks(info: dict[str, Any], mask: np.ndarray) -> dict[str, Any]:
    """Gymnasium pairs each entry with `_entry`, which says which worlds have it."""
    entries = {name: _with_masks(value, mask) if isinstance(value, dict) else value for name, value in info.items()}
    return entries | {f"_{name}": mask.copy() for name in info}
