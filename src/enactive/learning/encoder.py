"""The visual encoder of Clay et al., which every learner shares."""

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_avg_pool2d, conv2d, elu_

from enactive.learning.config import Encoding

UNITS = 256
CONTRAST = 6.0  # Brings a centred image's spread near 1.
# Brightness varies far more than hue in most images, and would drown it. The retina evens them out in the same way.
HUE_GAIN, BRIGHTNESS_GAIN = 3.0, 0.2
POOLED_GRID = 4


def swish_layers(inputs: int, units: int = UNITS, depth: int = 2) -> nn.Sequential:
    widths = [inputs, *[units] * (depth - 1)]
    return nn.Sequential(*(layer for width in widths for layer in (nn.Linear(width, units), nn.SiLU())))


def mean_colour(pixels: Tensor) -> Tensor:
    """[B, 1, width, channels] for float images. Whole rows use vector instructions; three channels do not."""
    mean = pixels.flatten(2).mean(1).unflatten(1, pixels.shape[2:]).mean(1)
    return mean.repeat(1, pixels.shape[2]).view(-1, 1, *pixels.shape[2:])


class VisualEncoder(nn.Module):
    """From uint8 images [B, height, width, channels] to the visual code [B, units]."""

    def __init__(self, shape: tuple[int, ...], recipe: Encoding, units: int = UNITS, depth: int = 2) -> None:
        super().__init__()
        self.scaling = recipe.image_scaling
        self.first, self.second = nn.Conv2d(shape[2], 16, 8, 4), nn.Conv2d(16, 32, 4, 2)
        height, width = ((((side - 8) // 4 + 1) - 4) // 2 + 1 for side in shape[:2])
        self.dense = swish_layers(32 * height * width, units, depth)

    def forward(self, images: Tensor) -> Tensor:
        return self.dense(_flat(self.convolve(images)))

    def convolve(self, images: Tensor) -> Tensor:
        # Channels stay last in memory throughout, which is how images arrive and what convolutions run fastest on.
        pixels = images.to(torch.float32, copy=True)
        weight = self.first.weight / 255  # Scaling filters is cheaper than scaling images.
        if self.scaling != "unit":
            pixels.sub_(mean_colour(pixels))
            weight = CONTRAST * weight
        if self.scaling == "opponent" and weight.shape[1] > 1:
            weight = HUE_GAIN * weight + (BRIGHTNESS_GAIN - HUE_GAIN) * weight.mean(1, keepdim=True)
        hidden = conv2d(pixels.permute(0, 3, 1, 2), weight, self.first.bias, self.first.stride)
        return elu_(self.second(elu_(hidden)))

    def layers(self, images: Tensor) -> dict[str, Tensor]:
        """The second convolution averaged over a coarse grid, the first dense layer, and the code."""
        maps = self.convolve(images)
        dense = self.dense[:2](_flat(maps))
        pooled = adaptive_avg_pool2d(maps.cpu(), min(POOLED_GRID, *maps.shape[2:]))  # MPS pools only even parts.
        return {"convolution": _flat(pooled), "dense": dense, "visual": self.dense[2:](dense)}


def _flat(maps: Tensor) -> Tensor:
    return maps.permute(0, 2, 3, 1).flatten(1)
