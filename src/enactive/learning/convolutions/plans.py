"""The convolutions and their gradients as matrix products, whose rows are found through tables of offsets.

Maps are [height, width, channels]. Going forward, a word pairs neighbouring channels; for a weight's gradient, which
sums over places and images, it pairs the same number of two images. `pack` is the numbers in a word.
"""

import functools
from typing import NamedTuple

import numpy as np

from enactive.learning.convolutions.arithmetic import LANES, TILE

FIRST, SECOND = 16, 32  # Each layer's filters.
FIRST_STRIDE, SECOND_STRIDE = 4, 2  # A filter is two strides wide.


def output_side(pixels: int) -> int:
    return (pixels // FIRST_STRIDE - 1) // SECOND_STRIDE - 1


class Forward(NamedTuple):
    """Tiles and steps as `multiply` takes them, and where each number of its `right` lies in a layer's weights."""

    first_tiles: np.ndarray
    first_steps: np.ndarray
    first_weights: np.ndarray
    second_tiles: np.ndarray
    second_steps: np.ndarray
    second_weights: np.ndarray
    height: int
    length: int
    """The rows of an image, and the numbers of each row, that any output depends on."""


class Backward(NamedTuple):
    """For each layer's weights, and for the hidden map from the output's gradient inside a border of zeros."""

    first_tiles: np.ndarray
    first_steps: np.ndarray
    second_tiles: np.ndarray
    second_steps: np.ndarray
    hidden_tiles: np.ndarray
    hidden_steps: np.ndarray
    hidden_weights: np.ndarray
    height: int
    length: int


def _grid(*axes: tuple[int, int]) -> np.ndarray:
    """The offset of each point of a grid, in order, from each axis's (count, stride)."""
    return functools.reduce(np.add.outer, (np.arange(count) * stride for count, stride in axes)).ravel()


def _tiles(rows: np.ndarray, places: np.ndarray, groups: int) -> np.ndarray:
    """The last row is repeated to fill a tile, so it is written again with the same result."""
    both = np.stack(np.broadcast_arrays(rows.reshape(-1, len(places) // groups), places.reshape(groups, -1)), 1)
    both = np.pad(both, ((0, 0), (0, 0), (0, -both.shape[2] % TILE)), "edge")
    return np.ascontiguousarray(both.reshape(groups, 2, -1, TILE).swapaxes(1, 2), np.int64)


def _by_filter(rows: np.ndarray, filters: int) -> np.ndarray:
    """Tiles that write [rows, filters]."""
    return _tiles(rows, _grid((filters // LANES, LANES), (len(rows), filters)), filters // LANES)


def _packed(places: np.ndarray, pack: int) -> np.ndarray:
    """From [groups, terms, LANES] to [groups, steps, LANES, pack]."""
    return np.ascontiguousarray(places.reshape(len(places), -1, pack, LANES).swapaxes(2, 3))


@functools.lru_cache(maxsize=16)
def plan(height: int, width: int, channels: int, pack: int) -> tuple[Forward, Backward]:
    down, across = output_side(height), output_side(width)
    tall, wide = SECOND_STRIDE * (down + 1), SECOND_STRIDE * (across + 1)  # The hidden map.
    rows, length = FIRST_STRIDE * (tall + 1), FIRST_STRIDE * (wide + 1) * channels
    forward: list[np.ndarray] = []
    backward: list[np.ndarray] = []
    for places, line, depth, stride, filters in (
        ((tall, wide), length, channels, FIRST_STRIDE, FIRST),
        ((down, across), wide * FIRST, FIRST, SECOND_STRIDE, SECOND),
    ):
        corners = _grid((places[0], stride * line), (places[1], stride * depth))
        window = _grid((2 * stride, line), (2 * stride * depth, 1))
        weights = np.arange(filters * len(window)).reshape(-1, LANES, depth, 2 * stride, 2 * stride)
        weights = _packed(weights.transpose(0, 3, 4, 2, 1), pack)
        forward += [_by_filter(corners // pack, filters), window[::pack] // pack, weights]
        backward += [_by_filter(window, filters), corners]

    # A hidden place lies under 2 x 2 outputs, through the weights of one of four groups: even or odd, down and across.
    bordered, line = (across + 2) * SECOND, wide * FIRST
    corners = _grid((down + 1, bordered), (across + 1, SECOND))
    hidden = _grid((2, line), (2, FIRST), (down + 1, 2 * line), (across + 1, 2 * FIRST))
    weights = np.arange(SECOND * FIRST * 16).reshape(SECOND, FIRST, 2, 2, 2, 2)[:, :, ::-1, :, ::-1]
    backward += [
        _tiles(corners // pack, hidden, 4),
        _grid((2, bordered), (2 * SECOND, 1))[::pack] // pack,
        _packed(weights.transpose(3, 5, 2, 4, 0, 1).reshape(4, -1, LANES), pack),
    ]
    return Forward._make([*forward, rows, length]), Backward._make([*backward, rows, length])
