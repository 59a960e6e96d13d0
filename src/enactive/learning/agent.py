"""The two-stream network: an image and a vector in, a choice for each action branch and a value out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from enactive.learning.config import Encoding, Recipe
from enactive.learning.encoder import UNITS, swish_layers
from enactive.learning.hardware import full_precision
from enactive.learning.memory import Memory, Past
from enactive.learning.network import Network, build_encoder, seeded

VECTOR_LIMIT = 5.0


class Outputs(NamedTuple):
    """Logits [B, all options], values [B], the two codes [B, units], and the memory's output and last state."""

    logits: Tensor
    values: Tensor
    visual: Tensor
    vector: Tensor
    memory: Tensor
    state: Tensor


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
    """A sealed agent's second stream is given zeros. Its heads read both streams, and its memory if it has one."""

    def __init__(self, shape: tuple[int, ...], vector_size: int, branches: Sequence[int], recipe: Encoding) -> None:
        super().__init__()
        own = recipe if isinstance(recipe, Recipe) else Recipe()
        self.branches, self.sees_vector, self.policy_teaches = list(branches), not own.sealed, own.encoder_loss == "all"
        # [branches, most options] places among the logits. A shorter branch repeats its last, which wins no tie.
        sizes = np.array(branches)[:, None]
        self._options = sizes.cumsum(0) - sizes + np.minimum(np.arange(sizes.max()), sizes - 1)
        units, self.state_size = own.memory, 2 * own.memory
        with seeded(self, recipe):
            self.visual = build_encoder(shape, recipe)
            read = self.visual.units + UNITS
            self.normaliser = Normaliser(vector_size)
            self.vector = swish_layers(vector_size, style=recipe)
            self.policy = nn.Linear(read + units, sum(branches), bias=False)
            self.value = nn.Linear(read + units, 1)
            self.memory = Memory(read, units) if units else None
            self.critic = nn.ModuleDict()
            if own.separate_value:
                self.critic["visual"] = build_encoder(shape, recipe)
                self.critic["vector"] = swish_layers(vector_size, style=recipe)

    @classmethod
    def for_spaces(cls, observations: Any, actions: Any, recipe: Encoding) -> "Agent":
        """For a Dict space with `image` and `vector`, and a MultiDiscrete space."""
        return cls(observations["image"].shape, observations["vector"].shape[0], actions.nvec.tolist(), recipe)

    def forward(self, images: Tensor, vectors: Tensor, past: Past | None = None) -> Outputs:
        """The B frames are `past`'s T steps of N worlds. Without a past, each is taken as the first of an episode."""
        return self.decide(self.visual(images), images, vectors, past)

    def decide(self, visual: Tensor, images: Tensor, vectors: Tensor, past: Past | None = None) -> Outputs:
        vectors = self.normaliser(vectors) if self.sees_vector else torch.zeros_like(vectors)
        vector = self.vector(vectors)
        apart = [self.critic["visual"](images), self.critic["vector"](vectors)] if self.critic else None
        past = past or Past(vectors.new_zeros(len(vectors), self.state_size), np.zeros((1, len(vectors)), bool))
        read = torch.cat([visual, vector], dim=1)
        recalled, state = self.memory(read, past) if self.memory else (read[:, :0], past.state)
        with full_precision(read.device):  # Advantages are small differences between values.
            read = torch.cat([read, recalled], dim=1) if self.memory else read.float()
            logits = self.policy(read if self.policy_teaches else read.detach())
            values = self.value(torch.cat(apart, dim=1).float() if apart else read).squeeze(1)
            return Outputs(logits, values, visual, vector, recalled, state)

    def respond(self, code: Tensor, images: Tensor, vectors: Tensor) -> dict[str, Tensor]:
        return self.named(self.decide(code, images, vectors))

    def named(self, outputs: Outputs) -> dict[str, Tensor]:
        chances = torch.cat([part.softmax(1) for part in outputs.logits.split(self.branches, 1)], 1)
        memory = {"layers/memory": outputs.memory} if self.memory else {}
        return {"output": chances, "values": outputs.values, "layers/vector": outputs.vector, **memory}

    def sample(self, logits: Tensor, random: np.random.Generator) -> np.ndarray:
        """[B, branches] actions, by the Gumbel-max trick. The noise is NumPy's, so any device gets the same."""
        return self.likeliest(logits.cpu().numpy() + random.gumbel(size=logits.shape))

    def likeliest(self, scores: np.ndarray) -> np.ndarray:
        """[B, branches]: the option with the highest score in each branch."""
        return scores[:, self._options].argmax(2)
