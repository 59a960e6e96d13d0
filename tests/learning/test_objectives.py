import math

import numpy as np
import pytest
import torch

from enactive.learning.config import Recipe
from enactive.learning.objectives import (
    advantages,
    clipped_policy_loss,
    clipped_value_loss,
    log_probability_and_entropy,
)
from enactive.learning.ppo import schedules


def column(*values):
    return np.array(values)[:, None]


@pytest.mark.parametrize(
    ("terminated", "truncated", "expected"),
    [
        # Errors are 1 + 2/2 - 1 = 1, 0 + 8/2 - 2 = 2 and 2 + 6/2 - 4 = 1, and a quarter of each carries back.
        (False, False, [1 + 2.25 / 4, 2 + 1 / 4, 1]),
        # An ending in the middle has no future, so its error is 0 - 2, and nothing carries over it.
        (True, False, [1 - 2 / 4, -2, 1]),
        # A cut keeps its future, and still nothing carries over it.
        (False, True, [1 + 2 / 4, 2, 1]),
        (True, True, [1 - 2 / 4, -2, 1]),
    ],
)
def test_advantages_by_hand(terminated, truncated, expected):
    flags = column(False, terminated, False), column(False, truncated, False)
    found = advantages(column(1.0, 0, 2), column(1.0, 2, 4), column(2.0, 8, 6), *flags, discount=0.5, trace_decay=0.5)
    np.testing.assert_allclose(found, column(*expected))


def test_a_full_trace_is_the_discounted_return_less_the_value():
    random = np.random.default_rng(0)
    rewards, values, never = random.normal(size=(6, 3)), random.normal(size=(7, 3)), np.zeros((6, 3), bool)
    found = advantages(rewards, values[:-1], values[1:], never, never, discount=0.9, trace_decay=1)
    for start in range(6):
        total = sum(0.9 ** (step - start) * rewards[step] for step in range(start, 6)) + 0.9 ** (6 - start) * values[6]
        np.testing.assert_allclose(found[start], total - values[start])


def test_the_clip_caps_gains_but_not_losses():
    log_ratio = torch.tensor([2.0, 2.0, 0.5, 0.5]).log().requires_grad_()
    loss = clipped_policy_loss(log_ratio, torch.tensor([1.0, -1.0, 1.0, -1.0]), clip=0.2)
    loss.backward()
    # The terms are 1.2 (capped), -2, 0.5 and -0.8 (capped).
    torch.testing.assert_close(loss, torch.tensor(1.1 / 4))
    torch.testing.assert_close(log_ratio.grad, torch.tensor([0, 2 / 4, -0.5 / 4, 0]))


def test_the_value_loss_takes_the_worse_error():
    values = torch.tensor([1.0, -1.0], requires_grad=True)
    loss = clipped_value_loss(values, torch.zeros(2), torch.ones(2), clip=0.2)
    loss.backward()
    # The first moved too far toward its return and is held at 0.2; the second moved away, and is 2 short.
    torch.testing.assert_close(loss, torch.tensor((0.8**2 + 2**2) / 2))
    torch.testing.assert_close(values.grad, torch.tensor([0.0, -2.0]))


def test_branches_add_up():
    logits = torch.tensor([[1.0, 1.0, 2.0, 3.0, 1.0]]).log()
    log_probability, entropy = log_probability_and_entropy(logits, torch.tensor([[2, 1]]), [3, 2])
    assert log_probability.item() == pytest.approx(math.log(1 / 2 * 1 / 4))
    assert entropy.item() == pytest.approx(1.5 * math.log(2) + 0.75 * math.log(4 / 3) + 0.25 * math.log(4))


def test_shapes_that_would_broadcast_are_refused():
    with pytest.raises(ValueError, match="shapes differ"):
        clipped_policy_loss(torch.zeros(3), torch.zeros(3, 1), clip=0.2)


def test_the_published_schedules():
    assert schedules(Recipe(), 0) == (1e-4, 0.2, 5e-3)
    assert schedules(Recipe(), 30_000_000) == pytest.approx((0.94e-4, 0.194, 4.7006e-3), rel=1e-4)
    assert schedules(Recipe(), 600_000_000) == pytest.approx((1e-10, 0.1, 1e-5))
