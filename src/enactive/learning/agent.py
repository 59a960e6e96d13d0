"""The two-stream network: an image and a vector in, a choice for each action branch and a value out."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from enactive.learning.config import Encoding, Recipe
from enactive.learning.encoder import UNITS, VisualEncoder, swish_layers
from enactive.learning.network import Network, seeded

VECTOR_LIMIT = 5.0


class Outputs(NamedTuple):
    """Logits [B, all options], values [B], and the two codes [B, 256]."""

    logits: Tensor
    values: Tensor
    visual: Tensor
    vector: Tensor


class Normaliser(nn.Module):
    """(x - mean) / sqrt(S / (count + 1)), clipped, where S sums squared deviations and starts at 1."""

    count: Tensor
    mean: Tensor
    squares: Tensor

    def __init__(self, size: int) -> None:
        super().__init__()
        self.register_buffer("count", torch.zeros((), dtype=torch.int64))
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("squares", torch.ones(size))

    def forward(self, vectors: Tensor) -> Tensor:
        return ((vectors - self.mean) * (self.squares / (self.count + 1)).rsqrt()).clamp(-VECTOR_LIMIT, VECTOR_LIMIT)

    def update(self, samples: Tensor) -> None:
        """Welford's update for a batch [B, size] (Chan, Golub and LeVeque 1979)."""
        mean = samples.mean(0)
        gap, share = mean - self.mean, len(samples) / (self.count + len(samples))
        self.squares += (samples - mean).square().sum(0) + gap.square() * self.count * share
        self.mean += gap * share
        self.count += len(samples)


class Agent(Network):
    """Without `sees_vector` its second stream is given zeros."""

    def __init__(
        self,
        shape: tuple[int, ...],
        vector_size: int,
        branches: Sequence[int],
        recipe: Encoding,
        sees_vector: bool = True,
    ) -> None:
        super().__init__()
        self.branches, self.sees_vector = list(branches), sees_vector
        with seeded(self, recipe):
            self.visual = VisualEncoder(shape, recipe)
            self.normaliser = Normaliser(vector_size)
            self.vector = swish_layers(vector_size)
            self.policy = nn.Linear(2 * UNITS, sum(branches), bias=False)
            self.value = nn.Linear(2 * UNITS, 1)

    @classmethod
    def for_spaces(cls, observations: Any, actions: Any, recipe: Encoding) -> "Agent":
        """For a Dict space with `image` and `vector`, and a MultiDiscrete space."""
        sealed = isinstance(recipe, Recipe) and recipe.sealed
        return cls(
            observations["image"].shape, observations["vector"].shape[0], actions.nvec.tolist(), recipe, not sealed
        )

    def forward(self, images: Tensor, vectors: Tensor) -> Outputs:
        return self._decide(self.visual(images), vectors)

    def _decide(self, visual: Tensor, vectors: Tensor) -> Outputs:
        vector = self.vector(self.normaliser(vectors) if self.sees_vector else torch.zeros_like(vectors))
        state = torch.cat([visual, vector], dim=1)
        return Outputs(self.policy(state), self.value(state).squeeze(1), visual, vector)

    def respond(self, code: Tensor, images: Tensor, vectors: Tensor) -> dict[str, Tensor]:
        outputs = self._decide(code, vectors)
        chances = torch.cat([part.softmax(1) for part in outputs.logits.split(self.branches, 1)], 1)
        return {"output": chances, "values": outputs.values, "layers/vector": outputs.vector}

    @torch.no_grad()
    def see(self, observation: Mapping[str, np.ndarray]) -> Outputs:
        """The outputs for a batch of observations as an environment gives them."""
        return self(*(torch.as_tensor(observation[name], device=self.device) for name in ("image", "vector")))

    def sample(self, logits: Tensor, random: np.random.Generator) -> np.ndarray:
        """[B, branches] actions, by the Gumbel-max trick. The noise is NumPy's, so any device gets the same."""
        return self.likeliest(logits.cpu().numpy() + random.gumbel(size=logits.shape))

    def likeliest(self, scores: np.ndarray) -> np.ndarray:
        """[B, branches]: the option with the highest score in each branch."""
        return np.stack([part.argmax(1) for part in np.split(scores, np.cumsum(self.branches)[:-1], axis=1)], axis=1)
