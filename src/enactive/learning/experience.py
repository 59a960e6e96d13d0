"""Letting the agent act, and keeping what happened."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv
from torch import Tensor

from enactive.learning.agent import Agent
from enactive.learning.curiosity import Transitions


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
    endings: dict[tuple[int, int], dict[str, float]]
    """The scores of each episode that ended, by step and world."""
    transitions: Transitions | None
    following_values: np.ndarray
    """The value of the frame that came next, even where that was the first of a new episode."""


class Collector:
    """Steps `envs`, which must reset in the step that ends an episode, so that every transition is a real one.

    `scores` maps a name to the entry of an episode's last info that holds it.
    """

    def __init__(self, envs: VectorEnv, seed: int, scores: dict[str, str], transitions: bool = False) -> None:
        if envs.metadata.get("autoreset_mode") != AutoresetMode.SAME_STEP:
            raise ValueError("training needs a vector environment whose autoreset_mode is SAME_STEP")
        self.envs, self.scores, self.transitions = envs, scores, transitions
        self.observation: Any = envs.reset(seed=seed)[0]

    def collect(self, agent: Agent, horizon: int, random: np.random.Generator) -> Rollout:
        shape, device = (horizon, self.envs.num_envs), agent.device
        images = torch.empty((horizon, *self.observation["image"].shape), dtype=torch.uint8, device=device)
        vectors = torch.empty((horizon, *self.observation["vector"].shape), device=device)
        logits, values, steps, endings, lasts = [], [], [], {}, []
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
            for world in np.flatnonzero(terminated | truncated).tolist():
                final = info["final_info"]
                endings[step, world] = {name: float(final[entry][world]) for name, entry in self.scores.items()}
                lasts.append({name: part[None] for name, part in info["final_obs"][world].items()})
                if not terminated[world]:
                    cut_values[step, world] = agent.see(lasts[-1]).values.item()
        estimates = torch.stack([*values, agent.see(self.observation).values]).cpu().numpy()
        actions, rewards, terminated, truncated = map(np.stack, zip(*steps, strict=True))
        later = [self.observation, *lasts]
        return Rollout(
            images,
            vectors,
            torch.stack(logits),
            actions,
            rewards,
            estimates[:-1],
            np.where(truncated, cut_values, estimates[1:]),
            terminated,
            truncated,
            endings,
            _transitions(images, vectors, actions, terminated | truncated, later) if self.transitions else None,
            estimates[1:],
        )


def _transitions(
    images: Tensor, vectors: Tensor, actions: np.ndarray, ended: np.ndarray, later: list[dict[str, np.ndarray]]
) -> Transitions:
    """`later` is the observation after the rollout, then the last one of each episode that ended in it."""
    following, device = np.arange(ended.size) + ended.shape[1], images.device
    following[ended.ravel()] = following[-1] + 1 + np.arange(ended.sum())
    all_images, all_vectors = (
        torch.cat([own.flatten(0, 1), *(torch.as_tensor(each[name], device=device) for each in later)])
        for name, own in (("image", images), ("vector", vectors))
    )
    chosen = torch.as_tensor(actions, device=device).flatten(0, 1)
    return Transitions(all_images, all_vectors, chosen, torch.as_tensor(following, device=device))
