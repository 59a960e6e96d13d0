"""Obstacle Tower's evaluation: one episode in each of a list of towers, with the same fields in the results."""

import time
from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import Any

import gymnasium

from enactive.tower.settings import TowerSettings

CHALLENGE_SEEDS = (1001, 1002, 1003, 1004, 1005)


class TowerEvaluation(gymnasium.Wrapper):
    """Call `reset` and play to the end until `evaluation_complete`; each reset starts the next tower.

    An episode that is reset before its end is played again. `options` apply to every episode.
    """

    def __init__(
        self, env: gymnasium.Env, seeds: Sequence[int] = CHALLENGE_SEEDS, options: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(env)
        self._seeds = [TowerSettings(tower_seed=seed).tower_seed for seed in seeds]
        if not self._seeds or min(self._seeds) < 0:
            raise ValueError(f"seeds is {list(seeds)}; it must list at least one numbered tower")
        self._options = dict(options or {})
        self._episodes: list[dict[str, Any]] = []
        self._current: dict[str, Any] | None = None
        self._began = 0.0

    @property
    def evaluation_complete(self) -> bool:
        return len(self._episodes) == len(self._seeds)

    @property
    def results(self) -> dict[str, Any]:
        """Over the episodes that have ended. The averages are None until one has."""
        fields = {"reward": "episode_reward", "floor_reached": "max_floor_reached", "episode_steps": "total_steps"}
        episodes = [dict(episode) for episode in self._episodes]
        averages = {
            f"average_{name}": fmean(each[field] for each in episodes) if episodes else None
            for name, field in fields.items()
        }
        return averages | {"episode_count": len(episodes), "episodes": episodes}

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        if self.evaluation_complete:
            raise RuntimeError("the evaluation is complete; read its results")
        tower = self._seeds[len(self._episodes)]
        chosen = {name: value for name, value in (self._options | (options or {})).items() if name != "tower_seed"}
        chosen["tower-seed"] = tower
        observation, info = self.env.reset(seed=seed, options=chosen)
        counts = {
            "time_elapsed": 0.0,
            "episode_reward": 0.0,
            "max_floor_reached": info["current_floor"],
            "total_steps": 0,
        }
        self._current, self._began = {"seed": tower, **counts, "reset_params": chosen}, time.monotonic()
        return observation, info

    def step(self, action: Any) -> tuple[Any, Any, bool, bool, dict[str, Any]]:
        episode = self._current
        if episode is None:
            raise RuntimeError("the evaluation is complete" if self.evaluation_complete else "call reset() first")
        observation, reward, terminated, truncated, info = self.env.step(action)
        episode["episode_reward"] += float(reward)
        episode["total_steps"] += 1
        episode["max_floor_reached"] = info["current_floor"]
        if terminated or truncated:
            self._episodes.append(episode | {"time_elapsed": time.monotonic() - self._began})
            self._current = None
        return observation, reward, terminated, truncated, info
