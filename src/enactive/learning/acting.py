"""Learning by acting: collect, work out the rewards, and update by PPO."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from gymnasium.vector import VectorEnv
from torch import Tensor

from enactive.learning.agent import Agent
from enactive.learning.config import Recipe
from enactive.learning.curiosity import MODULES, Curiosity
from enactive.learning.experience import Collector, Lead, Rollout
from enactive.learning.hardware import training_precision
from enactive.learning.ppo import Targets, collected_logs, own_targets, update
from enactive.learning.trail import write_steps
from enactive.learning.training import Trainer

SNAPSHOT_COUNT = 16
RECENT_EPISODES = 100


class Practice(NamedTuple):
    """A curriculum: options for the first reset, and the worlds that they set apart, whose episodes count apart."""

    options: dict[str, Any]
    worlds: range


def motivated(rollout: Rollout, intrinsic: np.ndarray, recipe: Recipe) -> Rollout:
    """The rollout as a curious agent learns from it."""
    rollout = replace(rollout, rewards=intrinsic + rollout.rewards * (recipe.motive == "both"))
    if not recipe.sealed:
        return rollout
    # Were returns to stop, any positive reward would pay for staying alive, and so for whatever prolongs an episode.
    never = np.zeros_like(rollout.terminated)
    return replace(rollout, terminated=never, truncated=never, next_values=rollout.following_values)


def world_seed(random: np.random.Generator) -> int:
    """The first draw of a run. Worlds take consecutive seeds, so neighbouring runs must start far apart."""
    return int(random.integers(2**62))


class ScheduledTrainer(Trainer):
    """One that takes a recipe's steps, a batch at a time."""

    recipe: Recipe

    def finished(self) -> bool:
        return self.step >= self.recipe.steps

    def snapshot_due(self) -> bool:
        """Closer together early on, when the code changes fastest."""
        stages = (round(self.recipe.updates * (index / SNAPSHOT_COUNT) ** 1.5) for index in range(SNAPSHOT_COUNT))
        return self.step // self.recipe.batch in stages


class AgentTrainer(ScheduledTrainer):
    """`envs` must have `get_state` and `set_state`. `scores` are as `Collector` takes them."""

    COUNTS = (*Trainer.COUNTS, "episodes", "recent", "practised")

    def __init__(
        self,
        envs: VectorEnv,
        recipe: Recipe,
        device: torch.device,
        scores: dict[str, str],
        practice: Practice | None = None,
        trail: Path | None = None,
    ) -> None:
        spaces: Any = envs.single_observation_space
        self.recipe, self.agent = recipe, Agent.for_spaces(spaces, envs.single_action_space, recipe)
        self.curiosity: Curiosity | None = None
        if recipe.motive != "reward":
            sizes = spaces["image"].shape, spaces["vector"].shape[0], self.agent.branches
            self.curiosity = MODULES[recipe.module](*sizes, recipe)
        super().__init__(self.agent, recipe, device, **({"curiosity": self.curiosity} if self.curiosity else {}))
        seed, self.practice, self.trail = world_seed(self.random), practice, trail
        self.collector = Collector(envs, self.agent, seed, scores, practice.options if practice else None)
        self.kinds = ["reward", "intrinsic"] if self.curiosity else ["reward"]
        self.earned = np.zeros((envs.num_envs, len(self.kinds)))
        self.episodes = 0
        self.recent: list[dict[str, float]] = []
        self.practised: list[dict[str, float]] = []

    def experience(self) -> Rollout:
        recipe, branches, lead = self.recipe, self.agent.branches, None
        if recipe.behaviour == "random":
            actions = self.random.integers(branches, size=(recipe.horizon, recipe.envs, len(branches)))
            lead = Lead(actions, np.full(actions.shape[:2], -np.log(branches).sum(), np.float32))
        return self.collector.collect(recipe.horizon, self.random, bool(self.curiosity), lead)

    def targets(self, rollout: Rollout) -> Targets:
        return own_targets(rollout, self.recipe)

    def learn(self) -> dict[str, float]:
        with training_precision(self.recipe, self.agent.device):
            rollout = self.experience()
            paid = [rollout.rewards]
            if self.curiosity and rollout.transitions:
                paid.append(self.curiosity.rewards(rollout.transitions).reshape(rollout.rewards.shape))
                rollout = motivated(rollout, paid[1], self.recipe)
        self._count(np.stack(paid, axis=2), rollout.endings)
        targets = self.targets(rollout)
        if self.trail:
            logs = rollout.lead.logs if rollout.lead else collected_logs(self.agent, rollout).cpu().numpy()
            judged = {"advantage": targets.advantages, "return": targets.returns}
            write_steps(self.trail, self.step, {"actions": rollout.actions, "log": logs, "reward": paid[0], **judged})
        losses = update(
            self.agent, self.optimiser, rollout, targets, self.recipe, self.step, self.random, self.curiosity
        )
        self.step += self.recipe.batch
        return {"episodes": self.episodes, **self.summary(), **self.check(losses)}

    def _count(self, paid: np.ndarray, endings: Mapping[tuple[int, int], dict[str, float]]) -> None:
        """Add [T, N, kinds] rewards to each world's episode, and note the episodes that ended."""
        start = 0
        for (step, world), scores in endings.items():
            self.earned += paid[start : step + 1].sum(0)
            kept = self.practised if self.practice and world in self.practice.worlds else self.recent
            kept.append(dict(zip(self.kinds, self.earned[world].tolist(), strict=True)) | scores)
            self.earned[world], start = 0, step + 1
        self.earned += paid[start:].sum(0)
        self.episodes += len(endings)
        del self.recent[:-RECENT_EPISODES], self.practised[:-RECENT_EPISODES]

    def summary(self) -> dict[str, float]:
        """Means over the latest episodes; NaN before the first has ended."""
        names = [*self.collector.scores, *self.kinds]
        groups = {"mean": self.recent} | ({"practice": self.practised} if self.practice else {})
        return {
            f"{group}_{name}": fmean([each[name] for each in episodes] or [math.nan])
            for group, episodes in groups.items()
            for name in names
        }

    def state(self) -> dict[str, Tensor]:
        envs: Any = self.collector.envs.unwrapped
        worlds = torch.frombuffer(bytearray(envs.get_state()), dtype=torch.uint8)
        return {"envs": worlds, "earned": torch.from_numpy(self.earned), "memory": self.collector.player.state}

    def set_state(self, tensors: Mapping[str, Tensor]) -> None:
        envs: Any = self.collector.envs.unwrapped
        self.collector.observation = envs.set_state(tensors["envs"].numpy().tobytes())[0]
        self.earned = tensors["earned"].numpy()
        self.collector.player.state[:] = tensors["memory"]
