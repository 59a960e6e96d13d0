"""What all learners' networks share: the encoder, the way their first weights are drawn, and a way to be read."""

import copy
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Self

import torch
from torch import Tensor, nn

from enactive.learning.config import Encoding, YokedRecipe
from enactive.learning.encoder import UNITS, Encoder, VisualEncoder
from enactive.learning.own_encoder import OwnEncoder

TRUNCATED_VARIANCE = 1.3  # Makes up for the variance that a normal loses when cut at two deviations.
# By name; all others are hidden layers.
ORTHOGONAL_GAINS = {"policy": 0.01, "value": 1.0, "heads": 1.0, "memory.narrow": 1.0, "paint": 0.1}
YOKED_STREAM, OWN_STREAM = 2, 0x5BD1E995
Layer = nn.Linear | nn.Conv2d | nn.ConvTranspose2d


class Network(nn.Module):
    visual: Encoder

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def respond(self, code: Tensor, images: Tensor, vectors: Tensor) -> dict[str, Tensor]:
        """What follows from the visual code, by its name in a recording. `output` is the answer to its own task."""
        raise NotImplementedError

    @torch.no_grad()
    def silenced(self, units: Sequence[int]) -> Self:
        """A copy in which these units of the visual code are always zero."""
        for unit in units:
            if not 0 <= unit < self.visual.units:
                raise ValueError(
                    f"there is no unit {unit}; the visual code's are numbered 0 to {self.visual.units - 1}"
                )
        network = copy.deepcopy(self)
        network.visual.silence(list(units))
        return network


def build_encoder(shape: tuple[int, ...], recipe: Encoding, units: int | None = None) -> Encoder:
    """Ours or the user's. With `units` it ends in one dense layer of that width, as curiosity's features do."""
    if recipe.encoder:
        return OwnEncoder(shape, recipe, units)
    return VisualEncoder(shape, recipe, units or UNITS, depth=1 if units else 2)


@contextmanager
def seeded(network: nn.Module, recipe: Encoding, stream: int = 0) -> Iterator[None]:
    """Draw the first weights of the layers that the block builds, in order, from the seed and the stream alone.

    A user's encoder keeps the weights that it gives itself, which may be pretrained.
    """
    stream += YOKED_STREAM * isinstance(recipe, YokedRecipe)
    seed = (recipe.seed + stream * 0x9E3779B9) % 2**32
    with torch.random.fork_rng(devices=[]):  # Leave the caller's random numbers as they were.
        torch.default_generator.manual_seed(seed ^ OWN_STREAM)
        yield
    generator = torch.Generator().manual_seed(seed)
    for name, layer in network.named_modules():
        if "own" in name.split("."):
            continue
        if isinstance(layer, Layer):
            _initialise(layer, name, recipe, generator)
        elif isinstance(layer, nn.LSTM):
            for weights in layer.parameters():
                nn.init.orthogonal_(weights, generator=generator) if weights.ndim > 1 else nn.init.zeros_(weights)


def _initialise(layer: Layer, name: str, recipe: Encoding, generator: torch.Generator) -> None:
    if recipe.initialisation == "orthogonal":
        nn.init.orthogonal_(layer.weight, ORTHOGONAL_GAINS.get(name, math.sqrt(2)), generator)
    elif isinstance(layer, nn.Linear) and (name == "policy" or {"visual", "vector"} & set(name.split("."))):
        sigma = math.sqrt(TRUNCATED_VARIANCE * (0.01 if name == "policy" else 1) / layer.in_features)
        nn.init.trunc_normal_(layer.weight, 0, sigma, -2 * sigma, 2 * sigma, generator)
    else:
        nn.init.xavier_uniform_(layer.weight, generator=generator)
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)
