"""The visual encoder of Clay et al., which every learner shares."""

import math

import torch
from torch import Tensor, nn
from torch.nn.functional import conv2d, elu_

from enactive.learning.config import Recipe

UNITS = 256
CONTRAST = 6.0  # Brings a centred image's spread near 1.
# Brightness varies far more than hue in most images, and would drown it. The retina evens them out in the same way.
HUE_GAIN, BRIGHTNESS_GAIN = 3.0, 0.2
TRUNCATED_VARIANCE = 1.3  # Makes up for the variance that a normal loses when cut at two deviations.


def swish_layers(inputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, UNITS), nn.SiLU(), nn.Linear(UNITS, UNITS), nn.SiLU())


class VisualEncoder(nn.Module):
    """From uint8 images [B, height, width, channels] to the visual code [B, 256]."""

    def __init__(self, shape: tuple[int, ...], recipe: Recipe) -> None:
        super().__init__()
        self.scaling = recipe.image_scaling
        self.first, self.second = nn.Conv2d(shape[2], 16, 8, 4), nn.Conv2d(16, 32, 4, 2)
        height, width = ((((side - 8) // 4 + 1) - 4) // 2 + 1 for side in shape[:2])
        self.dense = swish_layers(32 * height * width)

    def forward(self, images: Tensor) -> Tensor:
        # Channels stay last in memory throughout, which is how images arrive and what convolutions run fastest on.
        pixels, weight = images.float(), self.first.weight / 255  # Scaling filters is cheaper than scaling images.
        if self.scaling != "unit":
            rows = pixels.flatten(2)  # Whole rows use vector instructions; three channels do not.
            mean = rows.mean(1).unflatten(1, pixels.shape[2:]).mean(1)
            rows.sub_(mean.repeat(1, pixels.shape[2])[:, None])
            weight = CONTRAST * weight
        if self.scaling == "opponent" and weight.shape[1] > 1:
            weight = HUE_GAIN * weight + (BRIGHTNESS_GAIN - HUE_GAIN) * weight.mean(1, keepdim=True)
        hidden = conv2d(pixels.permute(0, 3, 1, 2), weight, self.first.bias, self.first.stride)
        hidden = elu_(self.second(elu_(hidden)))
        return self.dense(hidden.permute(0, 2, 3, 1).flatten(1))


def initialise(layer: nn.Linear | nn.Conv2d, role: str, recipe: Recipe, generator: torch.Generator) -> None:
    """`role` is hidden, policy or value."""
    if recipe.initialisation == "orthogonal":
        gain = {"hidden": math.sqrt(2), "policy": 0.01, "value": 1.0}[role]
        nn.init.orthogonal_(layer.weight, gain, generator)
    elif isinstance(layer, nn.Conv2d) or role == "value":
        nn.init.xavier_uniform_(layer.weight, generator=generator)
    else:
        sigma = math.sqrt(TRUNCATED_VARIANCE * (0.01 if role == "policy" else 1) / layer.in_features)
        nn.init.trunc_normal_(layer.weight, 0, sigma, -2 * sigma, 2 * sigma, generator)
    if layer.bias is not None:
        nn.init.zeros_(layer.bias)
