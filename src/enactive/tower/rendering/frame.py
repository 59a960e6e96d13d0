"""Whole frames, band by band: first each pixel's texel and light, then its colour."""

import math
from typing import Any

import numpy as np
from numba import int64
from numba.extending import intrinsic
from numpy import uint32, uint64

from enactive.tower.compiled import kernel, scalar
from enactive.tower.rendering.camera import place_camera
from enactive.tower.rendering.canvas import Rays
from enactive.tower.rendering.lanes import LANES, counting_from, floats, gather, ints, load, store, store_colours
from enactive.tower.rendering.light import light_gains, shaded
from enactive.tower.rendering.props import add_avatar
from enactive.tower.rendering.rooms import paint_rooms
from enactive.tower.rendering.shapes import paint_props
from enactive.tower.rendering.surfaces import SEGMENT_OF_SLOT, SLOT_BITS
from enactive.tower.state import NOTHING, Record

FAR = 1e6
TAKEN, DRAWN = 0, 1
PATIENCE = 30_000  # Looks at the other threads' last frames, which end sooner than a sleeping thread would wake.


@scalar
def _begin(world: Record, canvas: Record, size: int) -> None:
    look = world.look
    place_camera(world, canvas, size)
    canvas.theme, canvas.prop_count = look.theme, 0
    canvas.sun_x, canvas.sun_z = math.sin(look.sun_bearing), math.cos(look.sun_bearing)
    canvas.sun_climb, canvas.sun_height = math.tan(look.sun_elevation), math.sin(look.sun_elevation)
    for index in range(world.room_count):
        canvas.room_props[index, 0] = NOTHING
    add_avatar(world, canvas)


@scalar
def _paint_band(world: Record, canvas: Record, atlas: np.ndarray, avatar_props: int) -> None:
    across = (counting_from(canvas.column) + (0.5 - canvas.size / 2)) / canvas.focal
    rays = Rays(canvas.sin + across * canvas.cos, canvas.cos - across * canvas.sin, ints(0), ints(canvas.size))
    for row in range(canvas.size):
        store(canvas.depth, row * LANES, floats(FAR))
    paint_rooms(world, canvas, rays, atlas)
    paint_props(canvas, rays, atlas, 0, avatar_props)


@scalar
def _draw(world: Record, size: int, canvas: Record, atlas: np.ndarray, outputs: tuple) -> None:
    image, depths, segments = outputs
    _begin(world, canvas, size)
    avatar_props, gains = canvas.prop_count, light_gains(world.look)
    for start in range(0, size, LANES):
        column = canvas.column = min(start, size - LANES)  # The last band overlaps the one before.
        _paint_band(world, canvas, atlas, avatar_props)
        for row in range(size):
            codes = load(canvas.code, row * LANES)
            store_colours(image, 3 * (row * size + column), shaded(gains, gather(atlas, codes >> 8), codes))
        for row in range(size if depths.size else 0):
            store(depths, row * size + column, load(canvas.depth, row * LANES))
        for row in range(size if segments.size else 0):
            for lane in range(LANES):
                slot = uint32(canvas.code[uint64(row * LANES + lane)]) >> SLOT_BITS + 8
                segments[uint64(row * size + column + lane)] = SEGMENT_OF_SLOT[slot]


@intrinsic
def _count(typing: Any, counts: Any, which: Any, more: Any) -> Any:
    """Add to a count that threads share, and return what it was."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        data = context.make_array(counts)(context, builder, values[0]).data
        return builder.atomic_rmw("add", builder.gep(data, [values[1]]), values[2], "seq_cst")

    return int64(counts, int64, int64), generate


@kernel
def draw(
    worlds: np.ndarray,
    order: np.ndarray,
    counts: np.ndarray,
    size: int,
    canvases: np.ndarray,
    atlas: np.ndarray,
    images: np.ndarray,
    depths: np.ndarray,
    segments: np.ndarray,
) -> bool:
    """Draw [N] worlds into [N, pixels * 3] images, and into [N, pixels] depths and segments unless those are empty.

    Threads that share `counts`, which start at zero, each take the next world in `order` until none is left. Returns
    whether all have been drawn. `canvases`, of length one, is the calling thread's scratch.
    """
    ticket = _count(counts, TAKEN, 1)
    while ticket < len(order):
        index = order[ticket]
        _draw(worlds[index], size, canvases[0], atlas, (images[index], depths[index], segments[index]))
        _count(counts, DRAWN, 1)
        ticket = _count(counts, TAKEN, 1)
    for _ in range(PATIENCE):  # noqa: SIM110 (Numba has no generators here)
        if _count(counts, DRAWN, 0) == len(order):
            return True
    return False
