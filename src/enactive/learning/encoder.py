"""The visual encoder of Clay et al., which every learner shares."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, conv2d, elu_

from enactive.learning.config import Encoding
from enactive.learning.convolutions.layers import convolve_on_cpu
from enactive.learning.convolutions.plans import FIRST, FIRST_STRIDE, SECOND, SECOND_STRIDE, output_side

UNITS = 256
CONTRAST = 6.0  # Brings a centred image's spread near 1.
# Brightness varies far more than hue in most images, and would drown it. The retina evens them out in the same way.
HUE_GAIN, BRIGHTNESS_GAIN = 3.0, 0.2
POOLED_GRID = 4


def swish_layers(inputs: int, units: int = UNITS, depth: int = 2, style: Encoding | None = None) -> nn.Sequential:
    """Dense layers, with the published swish unless `style` asks for something else."""
    layers, style = nn.Sequential(), style or Encoding()
    for width in [inputs, *[units] * (depth - 1)]:
        layers.extend([nn.Linear(width, units), *([nn.LayerNorm(units)] if style.layer_norm else [])])
        layers.append(nn.SiLU() if style.activation == "swish" else nn.ReLU())
    return layers


def mean_colour(pixels: Tensor) -> Tensor:
    """[B, 1, width, channels] for float images. Whole rows use vector instructions; three channels do not."""
    mean = pixels.flatten(2).mean(1).unflatten(1, pixels.shape[2:]).mean(1)
    return mean.repeat(1, pixels.shape[2]).view(-1, 1, *pixels.shape[2:])


def contrast(scaling: str) -> float:
    return (1 if scaling == "unit" else CONTRAST) / 255


def opposed(planes: Tensor, scaling: str) -> Tensor:
    """Images or filters [B, channels, height, width], with hue above brightness if that is asked and they have hue."""
    if scaling != "opponent" or planes.shape[1] != 3:
        return planes
    return HUE_GAIN * planes + (BRIGHTNESS_GAIN - HUE_GAIN) * planes.mean(1, keepdim=True)


class Encoder(nn.Module):
    """From uint8 images [B, height, width, channels] to the visual code [B, units]."""

    units: int
    scaling: str

    def silence(self, units: list[int]) -> None:
        """Hold these units of the code at zero from now on."""
        raise NotImplementedError

    def layers(self, images: Tensor) -> dict[str, Tensor]:
        """The code, named `visual`, after any earlier layers."""
        raise NotImplementedError


class VisualEncoder(Encoder):
    def __init__(self, shape: tuple[int, ...], recipe: Encoding, units: int = UNITS, depth: int = 2) -> None:
        super().__init__()
        self.scaling, self.units = recipe.image_scaling, units
        self.first = nn.Conv2d(shape[2], FIRST, 2 * FIRST_STRIDE, FIRST_STRIDE)
        self.second = nn.Conv2d(FIRST, SECOND, 2 * SECOND_STRIDE, SECOND_STRIDE)
        self.dense = swish_layers(SECOND * output_side(shape[0]) * output_side(shape[1]), units, depth, recipe)

    def forward(self, images: Tensor) -> Tensor:
        return self.dense(self.convolve(images).flatten(1))

    def convolve(self, images: Tensor) -> Tensor:
        """[B, height, width, channels], which is how images arrive and what convolutions run fastest on."""
        centred = self.scaling != "unit"
        filters = opposed(self.first.weight * contrast(self.scaling), self.scaling)  # Cheaper than scaling the images.
        others: Any = self.first.bias, self.second.weight, self.second.bias
        fits = images.shape[3] == filters.shape[1] and min(map(output_side, images.shape[1:3])) > 0
        if fits and images.is_cpu and (images.dtype, filters.dtype) == (torch.uint8, torch.float32):
            return convolve_on_cpu(images, centred, filters, *others)
        pixels = images.to(filters.dtype)
        pixels = pixels - mean_colour(pixels) if centred else pixels
        hidden = elu_(conv2d(pixels.permute(0, 3, 1, 2), filters, self.first.bias, FIRST_STRIDE))
        return elu_(self.second(hidden)).permute(0, 2, 3, 1)

    def silence(self, units: list[int]) -> None:
        for weights in self.dense[-2].parameters():
            weights[units] = 0

    def layers(self, images: Tensor) -> dict[str, Tensor]:
        """The second convolution averaged over a coarse grid, the first dense layer, and the code."""
        maps = self.convolve(images)
        half = len(self.dense) // 2
        dense = self.dense[:half](maps.flatten(1))
        # On the CPU, because MPS pools only even parts.
        pooled = adaptive_avg_pool2d(maps.cpu().permute(0, 3, 1, 2), min(POOLED_GRID, *maps.shape[1:3]))
        return {
            "convolution": pooled.permute(0, 2, 3, 1).flatten(1),
            "dense": dense,
            "visual": self.dense[half:](dense),
        }
