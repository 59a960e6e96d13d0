"""Learners that are carried through an actor's experience, as Held and Hein's (1963) passive kitten was."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any

import numpy as np
import torch
from gymnasium.vector import VectorEnv
from torch import Tensor

from enactive.learning.acting import AgentTrainer, ScheduledTrainer
from enactive.learning.config import YokedRecipe
from enactive.learning.experience import Lead, Rollout
from enactive.learning.hardware import training_precision
from enactive.learning.network import Network
from enactive.learning.objectives import class_weights
from enactive.learning.ppo import Targets, schedules, shuffled_steps
from enactive.learning.trail import Replay, check_rewards
from enactive.learning.watching import own_loss

# Puts copies of the actor's worlds where they were after so many steps each, and returns their observation and info.
Rewind = Callable[[list[int]], tuple[Any, dict[str, Any]]]


class YokedAgentTrainer(AgentTrainer):
    """PPO on the actor's frames, actions and rewards. A checkpoint holds no worlds, since they can be replayed."""

    recipe: YokedRecipe

    def __init__(self, envs: VectorEnv, recipe: YokedRecipe, device: torch.device, replay: Replay, rewind: Rewind):
        super().__init__(envs, recipe, device, {})
        self.replay, self.rewind, self.placed = replay, rewind, False

    def experience(self) -> Rollout:
        update = self.step // self.recipe.batch
        if not self.placed:
            self.collector.observation, self.placed = self.rewind(self.replay.starts(update))[0], True
        steps = self.replay.of(update)
        lead = Lead(steps["actions"].astype(np.int64), steps["log"])
        rollout = self.collector.collect(len(steps), self.random, lead=lead)
        check_rewards(steps, rollout.rewards)
        if self.recipe.yoke != "shuffled_rewards":
            return rollout
        return replace(rollout, rewards=self.random.permutation(rollout.rewards.ravel()).reshape(steps.shape))

    def targets(self, rollout: Rollout) -> Targets:
        if self.recipe.yoke not in ("replayed", "shuffled"):
            return super().targets(rollout)
        steps = self.replay.of(self.step // self.recipe.batch)
        return Targets(steps["advantage"], steps["return"])

    def summary(self) -> dict[str, float]:
        return {}  # The episodes are the actor's.

    def state(self) -> dict[str, Tensor]:
        return {"memory": self.collector.player.state}

    def set_state(self, tensors: Mapping[str, Tensor]) -> None:
        self.collector.player.state[:] = tensors["memory"]


class YokedControlTrainer(ScheduledTrainer):
    """An autoencoder or a classifier with the actor's frames, optimiser, step sizes and number of updates.

    A classifier's `labels` are entries of `info["labels"]`. Its classes are weighted by their counts so far.
    """

    COUNTS = (*ScheduledTrainer.COUNTS, "present")

    def __init__(
        self,
        network: Network,
        envs: VectorEnv,
        recipe: YokedRecipe,
        device: torch.device,
        replay: Replay,
        rewind: Rewind,
        labels: Sequence[str],
    ) -> None:
        super().__init__(network, recipe, device)
        self.recipe, self.envs, self.replay, self.rewind, self.labels = recipe, envs, replay, rewind, labels
        self.present = [0] * len(labels)
        self.now: tuple[Any, dict[str, Any]] | None = None

    def learn(self) -> dict[str, float]:
        recipe, device, measured = self.recipe, self.network.device, []
        images, vectors, labels = (torch.as_tensor(np.concatenate(part), device=device) for part in self._frames())
        self.optimiser.param_groups[0]["lr"] = schedules(recipe, self.step)[0]
        self.present = (labels.sum(0).cpu() + torch.tensor(self.present, dtype=torch.int64)).tolist()
        weights = class_weights(torch.tensor(self.present, device=device), self.step + recipe.batch)
        for _ in range(recipe.epochs):
            for chosen in shuffled_steps(recipe, self.random, device):
                with training_precision(recipe, device):
                    loss, code = own_loss(self.network, images[chosen], vectors[chosen], labels[chosen], weights)
                self.optimiser.zero_grad()
                loss.backward()
                if recipe.max_gradient_norm:
                    torch.nn.utils.clip_grad_norm_(self.network.parameters(), recipe.max_gradient_norm, foreach=True)
                self.optimiser.step()
                measured.append((loss.item(), (code > 0).float().mean().item()))
        self.step += recipe.batch
        return self.check(dict(zip(("loss", "active_fraction"), map(fmean, zip(*measured, strict=True)), strict=True)))

    def _frames(self) -> list[tuple[np.ndarray, ...]]:
        update, seen = self.step // self.recipe.batch, []
        observation, info = self.now or self.rewind(self.replay.starts(update))
        for steps in self.replay.of(update):
            labels = np.array([info["labels"][name] for name in self.labels], bool).reshape(-1, len(steps)).T
            seen.append((observation["image"], observation["vector"], labels))
            observation, rewards, _, _, info = self.envs.step(steps["actions"])
            check_rewards(steps, rewards)
        self.now = observation, info
        return list(zip(*seen, strict=True))

    def summary(self) -> dict[str, Any]:
        return {"labels": list(self.labels)}
