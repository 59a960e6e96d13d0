"""One update of proximal policy optimisation."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from enactive.learning.agent import Agent
from enactive.learning.config import Recipe
from enactive.learning.curiosity import Curiosity
from enactive.learning.experience import Rollout
from enactive.learning.hardware import training_precision
from enactive.learning.memory import Past
from enactive.learning.objectives import (
    advantages,
    clipped_policy_loss,
    clipped_value_loss,
    log_probability_and_entropy,
)

# Where the published schedules end.
FINAL_LEARNING_RATE, FINAL_CLIP_SHARE, FINAL_ENTROPY_SHARE = 1e-10, 0.5, 1 / 500
# Another policy may take an action that this one all but rules out. Its ratio must stay finite in float32.
LARGEST_LOG_RATIO = 80.0
LOSS_METRICS = ("policy_loss", "value_loss", "entropy", "approx_kl", "clipped_fraction", "active_fraction")


def schedules(recipe: Recipe, step: int) -> tuple[float, float, float]:
    """The learning rate, the clip and the entropy bonus after `step` steps."""
    done = min(step / (recipe.schedule_steps or recipe.steps), 1.0)
    bonus = recipe.entropy_bonus * (1 + done * (FINAL_ENTROPY_SHARE - 1))
    if recipe.motive == "curiosity" and recipe.curiosity_entropy is not None:
        bonus = recipe.curiosity_entropy
    return (
        recipe.learning_rate + done * (FINAL_LEARNING_RATE - recipe.learning_rate),
        recipe.clip * (1 + done * (FINAL_CLIP_SHARE - 1)),
        bonus,
    )


def shuffled_steps(recipe: Recipe, random: np.random.Generator, device: torch.device) -> tuple[Tensor, ...]:
    """Whole minibatches of places among an update's steps."""
    order = torch.as_tensor(random.permutation(recipe.batch), device=device)
    return order.split(recipe.minibatch)[: recipe.batch // recipe.minibatch]


def minibatches(past: Past, recipe: Recipe, random: np.random.Generator) -> Iterator[tuple[Tensor, Past | None]]:
    """Places among the rollout's T x N steps: any steps, or with memory all the steps of some worlds and their past."""
    count, device = recipe.batch // recipe.minibatch, past.state.device
    if not recipe.memory:
        yield from ((chosen, None) for chosen in shuffled_steps(recipe, random, device))
        return
    places = np.arange(recipe.batch).reshape(past.fresh.shape)
    for worlds in random.permutation(recipe.envs)[: count * recipe.minibatch // recipe.horizon].reshape(count, -1):
        yield torch.as_tensor(places[:, worlds].ravel(), device=device), Past(past.state[worlds], past.fresh[:, worlds])


class Targets(NamedTuple):
    """[T, N] standardised advantages, and the returns that values should come near."""

    advantages: np.ndarray
    returns: np.ndarray


def own_targets(rollout: Rollout, recipe: Recipe) -> Targets:
    gains = advantages(
        rollout.rewards,
        rollout.values,
        rollout.next_values,
        rollout.terminated,
        rollout.truncated,
        discount=recipe.discount,
        trace_decay=recipe.trace_decay,
    )
    return Targets((gains - gains.mean()) / (gains.std() + 1e-10), gains + rollout.values)


def collected_logs(agent: Agent, rollout: Rollout) -> Tensor:
    """[T x N] the log-probability that the agent gave each step's actions, whoever chose them."""
    actions = torch.as_tensor(rollout.actions, device=agent.device).flatten(0, 1)
    return log_probability_and_entropy(rollout.logits.flatten(0, 1), actions, agent.branches)[0]


def update(
    agent: Agent,
    optimiser: torch.optim.Optimizer,
    rollout: Rollout,
    targets: Targets,
    recipe: Recipe,
    step: int,
    random: np.random.Generator,
    curiosity: Curiosity | None = None,
) -> dict[str, float]:
    """Learn from a rollout that began after `step` steps. Returns `LOSS_METRICS` and curiosity's, as means.

    PPO's ratio is always to the agent's own policy at collection. Where another policy chose the actions, each
    advantage is also weighted by the ratio of the two, cut at 1 (Hilton et al. 2022; Espeholt et al. 2018).
    """
    optimiser.param_groups[0]["lr"], clip, entropy_bonus = schedules(recipe, step)
    columns = np.array([*targets, rollout.values], np.float32)
    advantage, returns, old_values = torch.as_tensor(columns, device=agent.device).flatten(1)
    actions = torch.as_tensor(rollout.actions, device=agent.device).flatten(0, 1)
    images, vectors, old_logs = (
        rollout.images.flatten(0, 1),
        rollout.vectors.flatten(0, 1),
        collected_logs(agent, rollout),
    )
    weights, led = torch.ones_like(advantage), {}
    if rollout.lead:
        weights = (old_logs - torch.tensor(rollout.lead.logs.flatten(), device=agent.device)).clamp(max=0).exp()
        advantage, led = advantage * weights, {"importance": weights.mean().item()}

    measured, surprises, learned = [], [], list(agent.parameters())
    for _ in range(recipe.epochs):
        for chosen, past in minibatches(rollout.past, recipe, random):
            with training_precision(recipe, agent.device):
                outputs = agent(images.index_select(0, chosen), vectors[chosen], past)
            logs, entropies = log_probability_and_entropy(outputs.logits, actions[chosen], agent.branches)
            log_ratio, entropy = (logs - old_logs[chosen]).clamp(max=LARGEST_LOG_RATIO), entropies.mean()
            policy_loss = clipped_policy_loss(log_ratio, advantage[chosen], clip=clip)
            value_loss = clipped_value_loss(outputs.values, old_values[chosen], returns[chosen], clip=clip)
            optimiser.zero_grad()
            (policy_loss + recipe.value_weight * value_loss - entropy_bonus * entropy).backward()
            if curiosity and rollout.transitions:
                with training_precision(recipe, agent.device):
                    loss, parts = curiosity.loss(rollout.transitions, chosen)
                loss.backward()
                surprises.append(parts)
            if recipe.max_gradient_norm:
                torch.nn.utils.clip_grad_norm_(learned, recipe.max_gradient_norm, foreach=True)
            optimiser.step()
            with torch.no_grad():
                change = log_ratio.expm1()
                shares = [(change.abs() > clip).float().mean(), (outputs.visual > 0).float().mean()]
                moved = (weights[chosen] * (change - log_ratio)).mean()
                measured.append(torch.stack([policy_loss, value_loss, entropy, moved, *shares]))

    # After learning, so that the policy that learns is at first the one that acted.
    agent.normaliser.update(rollout.vectors.mean(1) if recipe.vector_scaling == "paper" else vectors)
    means = dict(zip(LOSS_METRICS, torch.stack(measured).mean(0).tolist(), strict=True)) | led
    return means | {name: fmean(each[name] for each in surprises) for name in (surprises[0] if surprises else ())}
