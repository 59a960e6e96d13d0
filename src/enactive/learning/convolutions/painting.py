"""The autoencoder's last ELU, its squared error and the gradient of both, in one pass over the pixels."""

from typing import Any

import numpy as np
import torch
from numpy import float32
from torch import Tensor

from enactive.learning.convolutions.arithmetic import elu, kernel, mean_colour, narrowed, widened
from enactive.learning.convolutions.layers import as_array


@kernel
def _errors(painted: Any, images: Any, places: Any, channels: int, centred: bool, gradients: Any) -> float:
    count, size = painted.shape
    wanted, inside, squares = np.zeros(size, float32), np.zeros(size, float32), np.zeros(size, float32)
    inside[places] = 1
    means, scale = np.zeros(images.shape[2], float32), float32(2 / images.size)
    for index in range(count):
        image, row, slopes = images[index], painted[index], gradients[index]
        if centred:
            mean_colour(image, channels, means)
        for y in range(len(image)):
            targets = places[y * len(means) :]
            for x in range(len(means)):
                wanted[targets[x]] = float32(image[y, x]) - means[x]
        for place in range(size):
            value = elu(widened(row[place]))
            error = (value - wanted[place] * float32(1 / 255)) * inside[place]
            squares[place] += error * error
            slopes[place] = narrowed(scale * error * (float32(1) if value > 0 else value + float32(1)), row[place])
    return squares.astype(np.float64).sum() / images.size


class _Error(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, painted: Tensor, images: Tensor, places: np.ndarray, centred: bool) -> Tensor:
        context.slopes, pixels = torch.empty_like(painted), images.flatten(2).numpy()
        found = _errors(as_array(painted), pixels, places, images.shape[3], centred, as_array(context.slopes))
        return torch.tensor(found, dtype=torch.float32)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        return context.slopes if gradient == 1 else context.slopes * gradient, None, None, None


def painting_error(painted: Tensor, images: Tensor, places: np.ndarray, centred: bool) -> Tensor:
    """The mean of (ELU(painted[:, places]) - images / 255)^2, for uint8 images, less their mean colour if `centred`."""
    return _Error.apply(painted.flatten(1).contiguous(), images.contiguous(), places, centred)
