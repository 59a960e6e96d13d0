"""The learners' arithmetic, as pure functions. T is time, N worlds and B a batch."""

import functools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor


def _same_shape(*arrays: Tensor | np.ndarray) -> None:
    shapes = {tuple(array.shape) for array in arrays}
    if len(shapes) > 1:  # [B] * [B, 1] would broadcast silently.
        raise ValueError(f"shapes differ: {sorted(shapes)}")


def advantages(
    rewards: np.ndarray,
    values: np.ndarray,
    next_values: np.ndarray,
    terminated: np.ndarray,
    truncated: np.ndarray,
    *,
    discount: float,
    trace_decay: float,
) -> np.ndarray:
    """Generalised advantage estimates (Schulman et al. 2016, eq. 16). All are [T, N].

    `next_values` is the value of the state that each step led to, before any reset. A terminated episode has no
    future; a truncated one is bootstrapped. The trace stops at both.
    """
    _same_shape(rewards, values, next_values, terminated, truncated)
    errors = rewards + discount * next_values * ~terminated - values
    carried = discount * trace_decay * ~(terminated | truncated)
    for step in reversed(range(len(errors) - 1)):
        errors[step] += carried[step] * errors[step + 1]
    return errors


@functools.cache
def _starts(branches: tuple[int, ...], device: torch.device) -> Tensor:
    """Kept, because a copy to a GPU waits for all its work."""
    return torch.tensor([0, *branches[:-1]], device=device).cumsum(0)


def log_probability_and_entropy(logits: Tensor, actions: Tensor, branches: Sequence[int]) -> tuple[Tensor, Tensor]:
    """Each is [B], summed over the independent branches, from logits [B, all options] and actions [B, branches]."""
    logs = torch.cat([part.log_softmax(1) for part in logits.float().split(list(branches), 1)], 1)
    return logs.gather(1, actions + _starts(tuple(branches), actions.device)).sum(1), -(logs.exp() * logs).sum(1)


def clipped_policy_loss(log_ratio: Tensor, advantage: Tensor, *, clip: float) -> Tensor:
    """PPO's pessimistic objective, negated (Schulman et al. 2017, eq. 7). `log_ratio` is now over at collection."""
    _same_shape(log_ratio, advantage)
    ratio = log_ratio.exp()
    return -torch.minimum(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


def clipped_value_loss(values: Tensor, old_values: Tensor, returns: Tensor, *, clip: float) -> Tensor:
    """The larger squared error, of the value and of the value held within `clip` of the old one."""
    _same_shape(values, old_values, returns)
    held = old_values + (values - old_values).clamp(-clip, clip)
    return torch.maximum((values - returns).square(), (held - returns).square()).mean()


def prediction_error(predicted: Tensor, features: Tensor) -> Tensor:
    """[B] half the squared distance (Pathak et al. 2017, eq. 5)."""
    _same_shape(predicted, features)
    return 0.5 * (predicted.float() - features).square().sum(1)


def class_weights(present: Tensor, frames: int) -> Tensor:
    """[L, 2] N / (2 n) for the absence and the presence of labels with [L] counts, so that both weigh the same."""
    return frames / (2 * torch.stack([frames - present, present], 1).clamp(min=1))


def weighted_cross_entropy(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    """The mean over frames and labels, for two-way logits [B, L, 2], labels [B, L] and `class_weights`."""
    _same_shape(logits[..., 0], labels)
    return -(weights * logits.float().log_softmax(2)).gather(2, labels[..., None].long()).mean()
