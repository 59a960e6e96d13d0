"""One of a user's environments, and a batch of them that can be saved and resumed."""

import functools
import json
from contextlib import closing
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from enactive.data.code import load, module_of
from enactive.workflows.own.actions import Actions
from enactive.workflows.own.labels import Labeller
from enactive.workflows.own.observations import Observations
from enactive.workflows.world import MOST_STEPS, RENDER, World

NUMBERED = 1 << 20  # Training draws no seed below this, so that those stay unseen.
LARGEST_REWARD = 10.0  # After scaling.
Seen = dict[str, np.ndarray]


def _make(config: World) -> gymnasium.Env:
    module, name = config.env.rpartition(":")[::2]
    options: dict[str, Any] = config.options | ({"render_mode": "rgb_array"} if config.pixels == RENDER else {})
    own = getattr(module_of(config.env), name, None) if module else None
    try:
        if isinstance(own, type) and issubclass(own, gymnasium.Env):
            env = own(**options)
        else:
            env = gymnasium.make(name, disable_env_checker=True, **options)
    except (gymnasium.error.Error, TypeError, ImportError) as error:
        advice = "" if module else " (one of another package is named as module:ID)"
        raise ValueError(f"{str(error).split(' was raised from')[0].rstrip('.')}{advice}") from None
    for each in config.wrappers:
        if not (isinstance(wrapper := load(each), type) and issubclass(wrapper, gymnasium.Wrapper)):
            raise ValueError(f"{each} must be a subclass of gymnasium.Wrapper")
        try:
            env = wrapper(env)
        except TypeError as error:
            raise ValueError(f"{each} must take only the environment ({error}); make a subclass that does") from None
    if config.pixels == RENDER and "rgb_array" not in env.metadata.get("render_modes", ()):
        raise ValueError("it has no render mode rgb_array, which --pixels render needs")
    return gymnasium.wrappers.AddRenderObservation(env) if config.pixels == RENDER else env


class OwnEnv:
    """Observations, actions and labels in our form. An episode is cut short after `MOST_STEPS`."""

    def __init__(self, config: World) -> None:
        try:
            self.env = _make(config)
            key = None if config.pixels == RENDER else config.pixels
            self.observations = Observations(self.env.observation_space, config.image_size, key)
            self.actions, self.labeller = Actions(self.env, config.action_levels), Labeller(config.labels_from)
        except ValueError as error:
            raise ValueError(f"{config.env}: {error}") from None

    def reset(self, seed: int) -> Seen:
        self.raw, self.info = self.env.reset(seed=seed)
        self.played: list[list[int]] = []
        self.earned = 0.0
        return self.observations(self.raw)

    def step(self, options: np.ndarray) -> tuple[Seen, float, bool, bool]:
        self.raw, reward, terminated, truncated, self.info = self.env.step(self.actions(options))
        if not np.isfinite(paid := float(reward)):
            raise ValueError(f"the environment paid a reward of {paid}")
        self.played.append(options.tolist())
        self.earned += paid
        return self.observations(self.raw), paid, bool(terminated), bool(truncated) or len(self.played) == MOST_STEPS

    def labels(self) -> frozenset[str]:
        """Of the latest frame."""
        return self.labeller(self.raw, self.info, self.env)

    def close(self) -> None:
        self.env.close()


def sample_env(config: World) -> OwnEnv:
    """A closed one, for its spaces and names."""
    return _sample(config.world)


@functools.lru_cache(maxsize=16)
def _sample(world: World) -> OwnEnv:
    with closing(OwnEnv(world)) as env:
        env.reset(0)
        env.labels()
        return env


class OwnEnvs(VectorEnv):
    """Rewards are divided by the spread of discounted returns so far, since PPO's clip and step size assume about 1.

    Each episode has a seed of its own, so the state is those seeds and the actions since, which `set_state` replays.
    """

    def __init__(self, config: World, count: int, discount: float) -> None:
        self.envs, self.num_envs, self.discount = [OwnEnv(config) for _ in range(count)], count, discount
        self.metadata = {"autoreset_mode": AutoresetMode.SAME_STEP}
        self.single_observation_space = self.envs[0].observations.space
        self.single_action_space = self.envs[0].actions.space
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Seen, dict[str, Any]]:
        self.seed, self.episodes = seed or 0, [0] * self.num_envs
        self.returns, self.moments = np.zeros(self.num_envs), np.zeros(3)  # Their count, sum and sum of squares.
        return stacked([self._begin(world) for world in range(self.num_envs)]), {}

    def _begin(self, world: int) -> Seen:
        random = np.random.default_rng([self.seed, world, self.episodes[world]])
        return self.envs[world].reset(int(random.integers(NUMBERED, 2**31)))

    def step(self, actions: np.ndarray) -> tuple[Seen, np.ndarray, np.ndarray, np.ndarray, dict[str, Any]]:
        last, *outcomes = zip(*(env.step(each) for env, each in zip(self.envs, actions, strict=True)), strict=True)
        (rewards, terminated, truncated), seen = map(np.array, outcomes), list(last)
        info = {"final_obs": last, "final_info": {"reward": [env.earned for env in self.envs]}}
        self.returns = self.discount * self.returns + rewards
        self.moments += self.num_envs, self.returns.sum(), self.returns @ self.returns
        for world in np.flatnonzero(terminated | truncated).tolist():
            self.episodes[world] += 1
            seen[world], self.returns[world] = self._begin(world), 0
        mean, square = self.moments[1:] / self.moments[0]
        spread = np.sqrt(max(square - mean**2, 0)) or np.sqrt(square) or 1
        scaled = (rewards / spread).clip(-LARGEST_REWARD, LARGEST_REWARD).astype(np.float32)
        return stacked(seen), scaled, terminated, truncated, info

    def get_state(self) -> bytes:
        played = [env.played for env in self.envs]
        return json.dumps([self.seed, self.episodes, self.returns.tolist(), self.moments.tolist(), played]).encode()

    def set_state(self, state: bytes) -> tuple[Seen, dict[str, Any]]:
        self.seed, self.episodes, returns, moments, played = json.loads(state)
        self.returns, self.moments, seen = np.array(returns), np.array(moments), []
        for world, env in enumerate(self.envs):
            seen.append(self._begin(world))
            for options in played[world]:
                seen[-1], _, *ended = env.step(np.array(options))
                if any(ended):  # Its seed does not fix all that happens in it.
                    seen[-1] = self._begin(world)
                    break
        return stacked(seen), {}

    def close_extras(self, **_: Any) -> None:
        for env in self.envs:
            env.close()


def stacked(seen: list[Seen]) -> Seen:
    return {name: np.stack([each[name] for each in seen]) for name in seen[0]}
