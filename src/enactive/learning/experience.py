"""Letting the agent act, and keeping what happened."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium.vector import AutoresetMode, VectorEnv
from torch import Tensor

from enactive.learning.agent import Agent
from enactive.learning.curiosity import Transitions
from enactive.learning.memory import Past
from enactive.learning.player import Player

PARTS = ("image", "vector")


class Lead(NamedTuple):
    """Actions [T, N, branches] that another policy chose, and [T, N] the log-probability that it gave them."""

    actions: np.ndarray
    logs: np.ndarray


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
    past: Past
    lead: Lead | None


class Collector:
    """Steps `envs`, which must reset in the step that ends an episode, so that every transition is a real one.

    `scores` maps a name to the entry of an episode's last info that holds it. `options` go to the first reset.
    """

    def __init__(
        self, envs: VectorEnv, agent: Agent, seed: int, scores: dict[str, str], options: dict[str, Any] | None = None
    ) -> None:
        if envs.metadata.get("autoreset_mode") != AutoresetMode.SAME_STEP:
            raise ValueError("training needs a vector environment whose autoreset_mode is SAME_STEP")
        self.envs, self.scores, self.player = envs, scores, Player(agent, envs.num_envs)
        self.observation: Any = envs.reset(seed=seed, options=options)[0]
        # A GPU fetches pinned memory by itself. Reading the logits waits for it, so one buffer serves every step.
        on_gpu = agent.device.type == "cuda"
        self._pinned = {name: torch.tensor(self.observation[name]).pin_memory() for name in PARTS if on_gpu}

    def collect(
        self, horizon: int, random: np.random.Generator, transitions: bool = False, lead: Lead | None = None
    ) -> Rollout:
        player, shape = self.player, (horizon, self.envs.num_envs)
        seen = {name: self._buffer(name, horizon) for name in PARTS}
        logits, values, steps, endings, lasts = [], [], [], {}, []
        cut_values, past = np.zeros(shape, np.float32), Past(player.state.clone(), np.zeros(shape, bool))
        for step in range(horizon):
            outputs = player.see({name: self._store(name, part[step]) for name, part in seen.items()})
            logits.append(outputs.logits.cpu())
            actions = lead.actions[step] if lead else player.agent.sample(logits[-1], random)
            self.observation, rewards, terminated, truncated, info = self.envs.step(actions)
            values.append(outputs.values)
            steps.append((actions, rewards, terminated, truncated))
            ended = np.flatnonzero(terminated | truncated).tolist()
            if ended:
                final = info["final_info"]
                for world in ended:
                    endings[step, world] = {name: float(final[entry][world]) for name, entry in self.scores.items()}
                lasts.append({name: np.stack([info["final_obs"][world][name] for world in ended]) for name in PARTS})
                if (truncated & ~terminated).any():
                    cut_values[step, ended] = player.consider(lasts[-1], ended).values.cpu().numpy()
                player.forget(ended)
                past.fresh[step + 1 : step + 2, ended] = True
        estimates = torch.stack([*values, player.consider(self.observation).values]).cpu().numpy()
        actions, rewards, terminated, truncated = map(np.stack, zip(*steps, strict=True))
        images, vectors, later = *seen.values(), [self.observation, *lasts]
        return Rollout(
            images,
            vectors,
            torch.stack(logits).to(images.device),
            actions,
            rewards,
            estimates[:-1],
            np.where(truncated, cut_values, estimates[1:]),
            terminated,
            truncated,
            endings,
            _transitions(images, vectors, actions, terminated | truncated, later) if transitions else None,
            estimates[1:],
            past,
            lead,
        )

    def _buffer(self, name: str, horizon: int) -> Tensor:
        dtype = torch.uint8 if name == "image" else torch.float32
        return torch.empty((horizon, *self.observation[name].shape), dtype=dtype, device=self.player.agent.device)

    def _store(self, name: str, place: Tensor) -> Tensor:
        part = torch.from_numpy(self.observation[name])
        return place.copy_(self._pinned[name].copy_(part), non_blocking=True) if self._pinned else place.copy_(part)


def _transitions(
    images: Tensor, vectors: Tensor, actions: np.ndarray, ended: np.ndarray, later: list[dict[str, np.ndarray]]
) -> Transitions:
    """`later` is the observation after the rollout, then the last ones of the episodes that ended in it."""
    following, device = np.arange(ended.size) + ended.shape[1], images.device
    following[ended.ravel()] = following[-1] + 1 + np.arange(ended.sum())
    all_images, all_vectors = (
        torch.cat([own.flatten(0, 1), *(torch.as_tensor(each[name], device=device) for each in later)])
        for name, own in (("image", images), ("vector", vectors))
    )
    chosen = torch.as_tensor(actions, device=device).flatten(0, 1)
    return Transitions(all_images, all_vectors, chosen, torch.as_tensor(following, device=device))
