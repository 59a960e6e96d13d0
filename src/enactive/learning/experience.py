"""Letting the agent act, and keeping what happened."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv
from torch import Tensor

from enactive.learning.agent import Agent


@dataclass
class Rollout:
    """[T, N, ...] of each. What the network reads is on its device; `next_values` is as `advantages` needs it."""

    images: Tensor
    vectors: Tensor
    logits: Tensor
    actions: np.ndarray
    rewards: np.ndarray
    values: np.ndarray
    next_values: np.ndarray
    terminated: np.ndarray
    truncated: np.ndarray
    episodes: list[dict[str, float]]
    """The reward and the scores of each episode that ended."""


class Collector:
    """Steps `envs`, which must reset in the step that ends an episode, so that every transition is a real one.

    `scores` maps a name to the entry of an episode's last info that holds it.
    """

    def __init__(self, envs: VectorEnv, seed: int, scores: dict[str, str]) -> None:
        if envs.metadata.get("autoreset_mode") != AutoresetMode.SAME_STEP:
            raise ValueError("training needs a vector environment whose autoreset_mode is SAME_STEP")
        self.envs, self.scores = envs, scores
        self.observation: Any = envs.reset(seed=seed)[0]
        self.earned = np.zeros(envs.num_envs)

    def collect(self, agent: Agent, horizon: int, random: np.random.Generator) -> Rollout:
        shape, device = (horizon, self.envs.num_envs), agent.device
        images = torch.empty((horizon, *self.observation["image"].shape), dtype=torch.uint8, device=device)
        vectors = torch.empty((horizon, *self.observation["vector"].shape), device=device)
        logits, values, steps, episodes = [], [], [], []
        cut_values = np.zeros(shape, np.float32)
        for step in range(horizon):
            images[step], vectors[step] = (torch.from_numpy(self.observation[name]) for name in ("image", "vector"))
            with torch.no_grad():
                outputs = agent(images[step], vectors[step])
            actions = agent.sample(outputs.logits, random)
            self.observation, rewards, terminated, truncated, info = self.envs.step(actions)
            logits.append(outputs.logits)
            values.append(outputs.values)
            steps.append((actions, rewards, terminated, truncated))
            self.earned += rewards
            for world in np.flatnonzero(terminated | truncated):
                scores = {name: float(info["final_info"][entry][world]) for name, entry in self.scores.items()}
                episodes.append(scores | {"reward": float(self.earned[world])})
                self.earned[world] = 0
                if not terminated[world]:
                    last = {name: part[None] for name, part in info["final_obs"][world].items()}
                    cut_values[step, world] = agent.see(last).values.item()
        estimates = torch.stack([*values, agent.see(self.observation).values]).cpu().numpy()
        actions, rewards, terminated, truncated = map(np.stack, zip(*steps, strict=True))
        next_values = np.where(truncated, cut_values, estimates[1:])
        return Rollout(
            images,
            vectors,
            torch.stack(logits),
            actions,
            rewards,
            estimates[:-1],
            next_values,
            terminated,
            truncated,
            episodes,
        )
