"""A band of sixteen columns of pixels, and the rays that are followed through it side by side.

The camera tilts by shearing, so a wall has one depth in a column and a floor has one depth in a row. A pixel holds
its depth and a code: the atlas index of its texel, shifted up a byte, over its light.
"""

from typing import NamedTuple

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.rendering.lanes import LANES, Lanes, bits_of, from_bits, ints, largest, smallest, where
from enactive.tower.rules import MAX_IMAGE_SIZE
from enactive.tower.state import MAX_ROOMS, Record, record

MAX_PROPS = 1024  # A ray that lines up several doorways sees into only a few rooms.
NEAR = 1e-3

# Something that stands in a room. (`eye_right`, `eye_ahead`) is the camera in the prop's own axes; its texture
# repeats `stretch` times per unit of height, from the top. It may show in columns `first` to `last`.
PROP = record(
    ints="shape slot first last",
    floats="eye_right eye_ahead sin cos half_x half_z base top stretch",
    flags="shadow",
)

# `depth` and `code` are the band's pixels, row by row; it begins at `column`. Per row: `slope` is the height that its
# rays gain per unit of depth, `run` the inverse, and `detail` how many pixels a unit of floor covers one unit below the
# camera. The camera stands at (x, y, z), in `room` or in the doorway on its `side`. Once a room has been seen in a
# frame, `room_props` has the range of its props, and `room_pits` a bit for each tile that has no ground.
CANVAS = record(
    ("depth", "f4", (MAX_IMAGE_SIZE * LANES,)),
    ("code", "i4", (MAX_IMAGE_SIZE * LANES,)),
    *((name, "f4", (MAX_IMAGE_SIZE,)) for name in ("slope", "run", "detail")),
    ("props", PROP, (MAX_PROPS,)),
    ("room_props", "i8", (MAX_ROOMS, 2)),
    ("room_pits", "i8", (MAX_ROOMS,)),
    ints="size theme room side column prop_count",
    floats="x y z sin cos focal horizon boom sun_x sun_z sun_climb sun_height",
)


class Rays(NamedTuple):
    """Each column's ray gains (x, z) per unit of depth, and only its rows from `top` to `bottom` can still be seen."""

    x: Lanes
    z: Lanes
    top: Lanes
    bottom: Lanes


def new_canvas() -> np.ndarray:
    """[1] CANVAS, aligned to a cache line."""
    raw = np.zeros(CANVAS.itemsize + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][: CANVAS.itemsize].view(CANVAS)


@scalar
def at_least(value: Lanes, low: Lanes) -> Lanes:
    """NaN gives the bound, here and in `at_most`."""
    return where(value > low, value, low)


@scalar
def at_most(value: Lanes, high: Lanes) -> Lanes:
    return where(value < high, value, high)


@scalar
def between(value: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return at_most(at_least(value, low), high)


@scalar
def signed(size: float, sign: Lanes) -> Lanes:
    """`math.copysign`, for a positive size."""
    return from_bits(bits_of(size) | bits_of(sign) & 0x80000000)


@scalar
def only(rays: Rays, chosen: Lanes) -> Rays:
    """The others have no row left to paint."""
    return Rays(rays.x, rays.z, rays.top, where(chosen, rays.bottom, rays.top))


@scalar
def row_at(canvas: Record, rays: Rays, height: Lanes, depth: Lanes) -> Lanes:
    """The first row, of those that can still be seen, whose ray passes under this point."""
    row = canvas.horizon + 0.5 - (height - canvas.y) * (canvas.focal / depth)
    return ints(between(row, rays.top, rays.bottom))


@scalar
def rows(first: Lanes, last: Lanes) -> range:
    """All the rows that lie from `first` to `last` in any column."""
    return range(smallest(where(last > first, first, MAX_IMAGE_SIZE)), largest(where(last > first, last, 0)))
