"""Both layers for a share of a batch. Images are [B, height, width x channels] bytes, and maps are [B, numbers]."""

import functools
from typing import Any

import numba
import numpy as np
from numpy import float32, uint32

from enactive.learning.convolutions.arithmetic import (
    LANES,
    elu,
    helper,
    kernel,
    mean_colour,
    multiply,
    narrowed,
    widened,
    word,
)
from enactive.learning.convolutions.plans import FIRST, SECOND, Backward, Forward

Array = np.ndarray
CACHE_LINE = 64


@helper
def _scratch(count: int, dtype: Any) -> Array:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(count + CACHE_LINE, dtype)
    return spare[(CACHE_LINE - np.int64(spare.ctypes.data) % CACHE_LINE) // spare.itemsize :][:count]


@helper
def _arranged(weights: Array, places: Array, dtype: Any) -> Array:
    out, order = _scratch(places.size, dtype), places.ravel()
    for index in range(len(out)):
        out[index] = narrowed(weights[np.uint64(order[index])], out[index])
    return out.reshape(len(places), -1)


@helper
def _load(pixels: Array, image: Array, means: Array) -> None:
    for y in range(len(pixels) // len(means)):
        out = pixels[y * len(means) :]
        for x in range(len(means)):
            out[x] = narrowed(float32(image[y, x]) - means[x], out[x])


@helper
def _activate(out: Array, sums: Array) -> None:
    for index in range(len(out)):
        out[index] = narrowed(elu(sums[index]), out[index])


@helper
def _deactivate(out: Array, gradients: Array, outputs: Array, totals: Array) -> None:
    """Gradients before an ELU, from those after it. They are also added to `totals`, for the bias."""
    for index in range(len(out)):
        output = widened(outputs[index])
        gradient = widened(gradients[index]) * (float32(1) if output > float32(0) else output + float32(1))
        totals[index] += gradient
        out[index] = narrowed(gradient, out[index])


@helper
def _pair(words: Array, first: Array, second: Array) -> None:
    for index in range(len(words)):
        words[index] = word(first[index], second[index])


@kernel
def forward(share: int, shares: int, plan: Forward, maps: tuple, weights: tuple, channels: int, centred: bool) -> None:
    images, colours, hidden, outputs = maps
    first, first_bias, second, second_bias = weights
    first = _arranged(first, plan.first_weights, hidden.dtype)
    second = _arranged(second, plan.second_weights, hidden.dtype)
    pixels, sums = _scratch(plan.height * plan.length, hidden.dtype), _scratch(hidden.shape[1], float32)
    for index in range(len(images) * share // shares, len(images) * (share + 1) // shares):
        if centred:
            mean_colour(images[index], channels, colours[index])
        _load(pixels, images[index], colours[index])
        multiply(sums, first_bias, pixels, first, plan.first_tiles, plan.first_steps)
        _activate(hidden[index], sums)
        multiply(sums, second_bias, hidden[index], second, plan.second_tiles, plan.second_steps)
        _activate(outputs[index], sums)


@kernel
def backward(share: int, shares: int, plan: Backward, maps: tuple, second: Array, totals: tuple) -> None:
    """`gradients` and `outputs` are [B, rows, numbers] here. Each of `totals` has a row for each share."""
    images, colours, hidden, outputs, gradients = maps
    first_total, first_bias, second_total, second_bias = totals
    kind, pack, (_, down, line) = hidden.dtype, 4 // hidden.itemsize, outputs.shape
    weights, nothing = _arranged(second, plan.hidden_weights, kind), np.zeros(LANES, float32)
    sums, bordered = _scratch(hidden.shape[1], float32), _scratch((down + 2) * (line + 2 * SECOND), kind)
    pixels = _scratch(pack * plan.height * plan.length, kind).reshape(pack, -1)
    early = _scratch(pack * len(sums), kind).reshape(pack, -1)  # Each image's gradients before the two ELUs.
    late = np.zeros((pack, SECOND // LANES, down * line // 2), kind)
    left, right = _scratch(max(pixels.shape[1], len(sums)), uint32), _scratch(len(sums), uint32)
    stop = len(images) * (share + 1) // shares
    for start in range(len(images) * share // shares, stop, pack):
        for member, index in enumerate(range(start, start + pack)):
            if index == stop:  # The last image has no partner.
                early[member], late[member] = 0, 0
                break
            _load(pixels[member], images[index], colours[index])
            for y in range(down):
                out = bordered[(y + 1) * (line + 2 * SECOND) + SECOND :][:line]
                _deactivate(out, gradients[index, y], outputs[index, y], second_bias[share])
                for group in range(SECOND // LANES):
                    _split(late[member, group, y * line // 2 :], out[group * LANES :], line // SECOND)
            multiply(sums, nothing, bordered, weights, plan.hidden_tiles, plan.hidden_steps)
            _deactivate(early[member], sums, hidden[index], first_bias[share])
        _pair(left[: len(sums)], hidden[start], hidden[min(start + pack, stop) - 1])
        _pair(right[: down * line], late[0].ravel(), late[-1].ravel())
        paired = right[: down * line].view(kind).reshape(SECOND // LANES, -1)
        multiply(second_total[share], second_total[share], left, paired, plan.second_tiles, plan.second_steps)
        _pair(left[: pixels.shape[1]], pixels[0], pixels[-1])
        _pair(right, early[0], early[-1])
        paired = right.view(kind).reshape(FIRST // LANES, -1)
        multiply(first_total[share], first_total[share], left, paired, plan.first_tiles, plan.first_steps)


@helper
def _split(out: Array, numbers: Array, places: int) -> None:
    """One group of lanes from each place of the output."""
    for place in range(places):
        for lane in range(LANES):
            out[np.uint64(place * LANES + lane)] = numbers[np.uint64(place * SECOND + lane)]


@functools.partial(kernel, parallel=True)
def forward_shared(shares: int, plan: Forward, maps: tuple, weights: tuple, channels: int, centred: bool) -> None:
    for share in numba.prange(shares):
        forward(np.int64(share), shares, plan, maps, weights, channels, centred)


@functools.partial(kernel, parallel=True)
def backward_shared(shares: int, plan: Backward, maps: tuple, second: Array, totals: tuple) -> None:
    for share in numba.prange(shares):
        backward(np.int64(share), shares, plan, maps, second, totals)
