"""Rewards that an agent makes for itself, from its errors in predicting what it sees."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from enactive.learning.config import Recipe
from enactive.learning.encoder import UNITS, swish_layers
from enactive.learning.network import build_encoder, seeded
from enactive.learning.objectives import log_probability_and_entropy, prediction_error

LOSS_WEIGHT, FORWARD_SHARE = 10.0, 0.2
FEATURES = {"curiosity": 64, "both": 128}
PUBLISHED_STRENGTH = {"curiosity": 1.0, "both": 0.01}
# Of an error as large as the usual one. Alone, values come out near 1; beside rewards, it pays a fifth as much.
RELATIVE_STRENGTH = {"curiosity": 0.01, "both": 0.002}
USUAL_MEMORY = 0.9  # The share of the usual error that is kept at each update.
BATCH = 256


class Transitions(NamedTuple):
    """Step i of B went from frame i, by `actions[i]`, to frame `following[i]`. That is never the frame of a reset."""

    images: Tensor
    vectors: Tensor
    actions: Tensor
    following: Tensor

    def frames(self, places: Tensor) -> tuple[Tensor, Tensor]:
        return self.images.index_select(0, places), self.vectors[places]


def _of_every_frame(encode: Callable[[Tensor, Tensor], Tensor], steps: Transitions) -> Tensor:
    return torch.cat(list(map(encode, steps.images.split(BATCH), steps.vectors.split(BATCH))))


class Features(nn.Module):
    """The agent's convolutions and one dense layer; in the published form also the raw vector, through two."""

    def __init__(self, shape: tuple[int, ...], vector_size: int, recipe: Recipe) -> None:
        super().__init__()
        units = recipe.curiosity_units or FEATURES[recipe.motive]
        self.visual = build_encoder(shape, recipe, units)
        reads_vector = recipe.curiosity_form == "published" and recipe.module == "icm"
        self.vector = swish_layers(vector_size, units) if reads_vector else None
        self.size = units * (1 + reads_vector)

    def forward(self, images: Tensor, vectors: Tensor) -> Tensor:
        seen = self.visual(images)
        return torch.cat([seen, self.vector(vectors)], 1) if self.vector else seen


class Curiosity(nn.Module):
    """The published module pays strength x error. All others pay strength x error / the usual error of late."""

    usual: Tensor

    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        self.relative = recipe.module == "rnd" or recipe.curiosity_form == "pixels"
        strengths = RELATIVE_STRENGTH if self.relative else PUBLISHED_STRENGTH
        self.strength = recipe.curiosity_strength or strengths[recipe.motive]
        self.register_buffer("usual", torch.zeros(()))

    def errors(self, steps: Transitions) -> Tensor:
        """[B] how badly each step's outcome is predicted."""
        raise NotImplementedError

    def loss(self, steps: Transitions, chosen: Tensor) -> tuple[Tensor, dict[str, float]]:
        """What to minimise on some of the steps, and its parts for the log."""
        raise NotImplementedError

    @torch.no_grad()
    def rewards(self, steps: Transitions) -> np.ndarray:
        """[B] from 0 to 1. The first batch, which comes before any learning, is paid nothing."""
        errors, first = self.errors(steps), not self.usual
        self.usual.lerp_(errors.mean(), 1.0 if first else 1 - USUAL_MEMORY)
        scale = 0.0 if first else self.strength / self.usual if self.relative else self.strength
        return (scale * errors).clamp(0, 1).cpu().numpy()


class InverseAndForward(Curiosity):
    """Pathak et al. 2017, as Clay et al. ran it: the forward error also trains the features."""

    def __init__(self, shape: tuple[int, ...], vector_size: int, branches: Sequence[int], recipe: Recipe) -> None:
        super().__init__(recipe)
        self.branches = list(branches)
        with seeded(self, recipe, stream=1):
            self.features = Features(shape, vector_size, recipe)
            size = self.features.size
            self.inverse = swish_layers(2 * size, depth=1).append(nn.Linear(UNITS, sum(branches)))
            self.predict = swish_layers(size + sum(branches), depth=1).append(nn.Linear(UNITS, size))

    def _error(self, before: Tensor, actions: Tensor, after: Tensor) -> Tensor:
        chosen = [nn.functional.one_hot(actions[:, branch], size) for branch, size in enumerate(self.branches)]
        return prediction_error(self.predict(torch.cat([before, *chosen], 1)), after)

    def errors(self, steps: Transitions) -> Tensor:
        features = _of_every_frame(self.features, steps)
        return self._error(features[: len(steps.actions)], steps.actions, features[steps.following])

    def loss(self, steps: Transitions, chosen: Tensor) -> tuple[Tensor, dict[str, float]]:
        before, after = (self.features(*steps.frames(places)) for places in (chosen, steps.following[chosen]))
        actions, guessed = steps.actions[chosen], self.inverse(torch.cat([before, after], 1))
        forward = self._error(before, actions, after).mean()
        inverse = -log_probability_and_entropy(guessed, actions, self.branches)[0].mean()
        loss = LOSS_WEIGHT * (FORWARD_SHARE * forward + (1 - FORWARD_SHARE) * inverse)
        return loss, {"prediction_loss": forward.item(), "inverse_loss": inverse.item()}


class Distillation(Curiosity):
    """Burda et al. 2019: predict a fixed random network's features of the frame that a step led to.

    The target depends on that frame alone, so an unpredictable event pays no more than any other new sight.
    """

    def __init__(self, shape: tuple[int, ...], vector_size: int, branches: Sequence[int], recipe: Recipe) -> None:
        super().__init__(recipe)
        with seeded(self, recipe, stream=1):
            self.target = Features(shape, vector_size, recipe).requires_grad_(False)
            self.visual = build_encoder(shape, recipe)
            self.predict = nn.Linear(self.visual.units, self.target.size)
        self._known: tuple[Tensor, Tensor] | None = None

    def _wanted(self, steps: Transitions) -> Tensor:
        """[B, units] the target's features. It never learns, so one pass serves the rewards and every minibatch."""
        if self._known is None or self._known[0] is not steps.following:
            self._known = steps.following, _of_every_frame(self.target, steps)[steps.following]
        return self._known[1]

    def _guess(self, images: Tensor, vectors: Tensor) -> Tensor:
        return self.predict(self.visual(images))

    def errors(self, steps: Transitions) -> Tensor:
        return prediction_error(_of_every_frame(self._guess, steps)[steps.following], self._wanted(steps))

    def loss(self, steps: Transitions, chosen: Tensor) -> tuple[Tensor, dict[str, float]]:
        guess = self._guess(*steps.frames(steps.following[chosen]))
        loss = prediction_error(guess, self._wanted(steps)[chosen]).mean()
        return loss, {"prediction_loss": loss.item()}


MODULES = {"icm": InverseAndForward, "rnd": Distillation}
