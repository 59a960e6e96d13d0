"""The kernels as an operation of PyTorch, with its gradient."""

from typing import Any

import numba
import numpy as np
import torch
from torch import Tensor

from enactive.learning.convolutions import kernels
from enactive.learning.convolutions.arithmetic import HAS_BFLOAT16
from enactive.learning.convolutions.plans import FIRST, FIRST_STRIDE, SECOND, SECOND_STRIDE, output_side, plan

PIXELS_PER_THREAD = 16_000  # With fewer, waking a thread costs more than it saves.


def as_array(numbers: Tensor) -> np.ndarray:
    return (numbers.view(torch.uint16) if numbers.dtype == torch.bfloat16 else numbers).numpy(force=True)


def _shares(images: Tensor) -> int:
    """How many of torch's threads to use. Numba runs on the same pool where both have OpenMP."""
    threads = torch.get_num_threads()
    shares = min(threads, len(images), images[..., 0].numel() // PIXELS_PER_THREAD, numba.config.NUMBA_NUM_THREADS)
    if shares > 1:
        numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
        if torch.get_num_threads() != threads:  # Numba overwrites it when it starts its pool.
            torch.set_num_threads(threads)
    return max(shares, 1)


def _run(serial: Any, shared: Any, shares: int, *arguments: Any) -> None:
    if shares > 1:
        shared(shares, *arguments)
    else:
        serial(0, 1, *arguments)  # No pool is touched, so a forked process can do this.


class _Convolutions(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, images: Tensor, centred: bool, dtype: torch.dtype, *weights: Tensor) -> Tensor:
        count, height, width, channels = images.shape
        ahead, context.plan = plan(height, width, channels, 4 // dtype.itemsize)
        down, across = output_side(height), output_side(width)
        hidden = torch.empty((count, SECOND_STRIDE**2 * (down + 1) * (across + 1) * FIRST), dtype=dtype)
        outputs = torch.empty((count, down, across, SECOND), dtype=dtype)
        lines = images.numpy().reshape(count, height, width * channels)
        context.maps = lines, np.zeros((count, ahead.length), np.float32), as_array(hidden)
        maps = *context.maps, as_array(outputs).reshape(count, down * across * SECOND)
        numbers = tuple(as_array(each).ravel() for each in weights)
        _run(kernels.forward, kernels.forward_shared, _shares(images), ahead, maps, numbers, channels, centred)
        context.save_for_backward(images, outputs, weights[2])
        return outputs

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, gradients: Tensor) -> tuple[Tensor | None, ...]:
        images, outputs, second = context.saved_tensors
        shares, (_, _, hidden) = _shares(images), context.maps
        shapes = (2 * FIRST_STRIDE, 2 * FIRST_STRIDE, images.shape[3], FIRST), (*second.shape[:0:-1], SECOND)
        totals = [
            torch.zeros((shares, *shape))
            for shape in (shapes[0], (hidden.shape[1] // FIRST, FIRST), shapes[1], outputs.shape[2:])
        ]
        maps = *context.maps, *(as_array(each.contiguous().flatten(2)) for each in (outputs, gradients))
        rows = tuple(each.flatten(1).numpy() for each in totals)
        _run(kernels.backward, kernels.backward_shared, shares, context.plan, maps, as_array(second).ravel(), rows)
        found = (each.sum(0).permute(3, 2, 0, 1) if each.ndim > 3 else each.sum((0, 1)) for each in totals)
        return None, None, None, *found


def convolve_on_cpu(images: Tensor, centred: bool, *weights: Tensor) -> Tensor:
    """[B, height, width, 32] after the second ELU, from uint8 images and each layer's float32 filters and bias.

    If `centred`, each image's mean colour is taken away first. Under autocast, products are of bfloat16.
    """
    mixed = HAS_BFLOAT16 and torch.is_autocast_enabled("cpu") and torch.get_autocast_dtype("cpu") == torch.bfloat16
    return _Convolutions.apply(images.contiguous(), centred, torch.bfloat16 if mixed else torch.float32, *weights)
