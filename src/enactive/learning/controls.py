"""Networks with the agent's encoder and another task: to repaint a frame, or to name what it shows."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import affine_grid, conv2d, elu, grid_sample, mse_loss, silu

from enactive.learning.config import Encoding
from enactive.learning.convolutions.painting import painting_error
from enactive.learning.encoder import mean_colour
from enactive.learning.network import Network, build_encoder, seeded

ZOOM, SHEAR = 0.2, math.radians(0.2)  # Keras, which the authors used, reads their shear of 0.2 as degrees.


def _squares(layer: nn.ConvTranspose2d, maps: Tensor) -> Tensor:
    """One stride's square of `layer`'s pixels at each place, by a plain convolution. On a CPU that is faster."""
    stride = layer.stride[0]
    filters = layer.weight.unflatten(3, (2, stride)).unflatten(2, (2, stride)).flip(2, 4).permute(3, 5, 1, 0, 2, 4)
    bias = None if layer.bias is None else layer.bias.repeat(stride**2)
    return conv2d(maps.permute(0, 3, 1, 2), filters.flatten(0, 2), bias, padding=1).permute(0, 2, 3, 1)


def _laid_out(layer: nn.ConvTranspose2d, squares: Tensor) -> Tensor:
    (count, height, width, _), stride, cut = squares.shape, layer.stride[0], int(layer.padding[0])
    whole = squares.unflatten(3, (stride, -1)).transpose(2, 3).reshape(count, height * stride, width * stride, -1)
    return whole[:, cut : height * stride - cut, cut : width * stride - cut]


class Autoencoder(Network):
    def __init__(self, shape: tuple[int, ...], recipe: Encoding) -> None:
        super().__init__()
        self.shape = shape
        self._places: np.ndarray | None = None  # Where each number of a frame lies among the squares.
        self.grid = [math.ceil(side / 8) - 1 for side in shape[:2]]  # The decoder paints 8 x (grid + 1) pixels.
        with seeded(self, recipe):
            self.visual = build_encoder(shape, recipe)
            self.expand = nn.Linear(self.visual.units, 32 * math.prod(self.grid))
            self.enlarge = nn.ConvTranspose2d(32, 16, 4, 2)
            self.paint = nn.ConvTranspose2d(16, shape[2], 8, 4, padding=2)

    def respond(self, code: Tensor, images: Tensor, vectors: Tensor) -> dict[str, Tensor]:
        """The frame again, from 0 to 1. An encoder that is not shown the mean colour is not asked for it."""
        painted = elu(self._frames(self._paint(code)))
        return {"output": painted if self.visual.scaling == "unit" else painted + mean_colour(images.float()) / 255}

    def error(self, code: Tensor, images: Tensor) -> Tensor:
        """The mean squared error of that answer."""
        if not images.is_cpu or images.dtype != torch.uint8 or code.dtype == torch.float64:
            return mse_loss(self.respond(code, images, images)["output"], images / 255)
        squares = self._paint(code)
        if self._places is None:
            numbered = torch.arange(squares[0].numel()).view(1, *squares.shape[1:])
            self._places = self._frames(numbered).flatten().numpy().astype(np.uint32)
        return painting_error(squares, images, self._places, self.visual.scaling != "unit")

    def _paint(self, code: Tensor) -> Tensor:
        maps = silu(self.expand(code)).unflatten(1, (*self.grid, 32))
        return _squares(self.paint, _laid_out(self.enlarge, elu(_squares(self.enlarge, maps))))

    def _frames(self, squares: Tensor) -> Tensor:
        return _laid_out(self.paint, squares)[:, : self.shape[0], : self.shape[1]]


class Classifier(Network):
    """A two-way head for each label."""

    def __init__(self, shape: tuple[int, ...], labels: Sequence[str], recipe: Encoding) -> None:
        super().__init__()
        self.labels = tuple(labels)
        with seeded(self, recipe):
            self.visual = build_encoder(shape, recipe)
            self.heads = nn.Linear(self.visual.units, 2 * len(labels), bias=False)

    def logits(self, code: Tensor) -> Tensor:
        return self.heads(code).unflatten(1, (-1, 2))

    def respond(self, code: Tensor, images: Tensor, vectors: Tensor) -> dict[str, Tensor]:
        """The probability of each label."""
        return {"output": self.logits(code).softmax(2)[..., 1]}


def augmented(images: Tensor, random: np.random.Generator) -> Tensor:
    """Each image zoomed along both axes, sheared and perhaps mirrored; floats from 0 to 255."""
    count, maps = len(images), np.zeros((len(images), 2, 3), np.float32)
    maps[:, [0, 1], [0, 1]] = random.uniform(1 - ZOOM, 1 + ZOOM, (count, 2))
    maps[:, 0, 1] = random.uniform(-SHEAR, SHEAR, count)
    maps[:, 0] *= random.choice([-1, 1], (count, 1))
    planes = images.permute(0, 3, 1, 2).float()
    places = affine_grid(torch.as_tensor(maps, device=images.device), list(planes.shape), align_corners=True)
    return grid_sample(planes, places.clamp(-1, 1), align_corners=True).permute(0, 2, 3, 1).contiguous()
