"""Whole frames: every column's texels, then their light."""

import math

import numpy as np
from numpy import float32, int32, uint8, uint32

from enactive.tower.compiled import kernel, scalar
from enactive.tower.rendering.camera import place_camera
from enactive.tower.rendering.canvas import AMBIENT, LANES, SUNLIT
from enactive.tower.rendering.props import add_avatar
from enactive.tower.rendering.rooms import paint_rooms
from enactive.tower.rendering.shapes import paint_props
from enactive.tower.rendering.surfaces import GLOWING, SEGMENT_OF_SLOT, SLOT_BITS
from enactive.tower.state import NOTHING, Record

EXPOSURE, SUN_SCALE, GAMMA = 1.2, 0.2, 2.2
FAR = 1e6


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
def _paint_column(world: Record, canvas: Record, atlas: np.ndarray, column: int, avatar_props: int) -> None:
    across = (column + 0.5 - canvas.size / 2) / canvas.focal
    canvas.ray_x, canvas.ray_z = canvas.sin + across * canvas.cos, canvas.cos - across * canvas.sin
    canvas.column, canvas.top, canvas.bottom = column, 0, canvas.size
    for row in range(np.uint64((canvas.size + LANES - 1) // LANES * LANES)):
        canvas.depth[row] = FAR
    paint_rooms(world, canvas, atlas)
    canvas.top, canvas.bottom = 0, canvas.size
    paint_props(canvas, atlas, 0, avatar_props)


@scalar
def _sun_gain(look: Record, channel: int, ambient: float) -> float32:
    """What each step of light over the ambient adds to a channel, on the screen's gamma curve."""
    lit = EXPOSURE * (look.ambient + SUN_SCALE * look.sun_strength * look.sun_colour[channel]) ** (1 / GAMMA)
    return float32((lit - ambient) / (SUNLIT - AMBIENT))


@scalar
def _shaded(texel: uint32, shift: int, gain: float32) -> uint8:
    value = int32(float32(int32(texel >> shift & 0xFF)) * (float32(1) if texel & 0xFF == GLOWING else gain))
    return uint8(value if value < 255 else int32(255))


@scalar
def _shade(look: Record, texels: np.ndarray, image: np.ndarray) -> None:
    """From [pixels] of 0xRRGGBB over a byte of light, to [pixels * 3] bytes."""
    ambient = EXPOSURE * look.ambient ** (1 / GAMMA)
    red, green, blue = _sun_gain(look, 0, ambient), _sun_gain(look, 1, ambient), _sun_gain(look, 2, ambient)
    per_step = float32(ambient / AMBIENT)
    for pixel in range(len(texels)):
        texel = texels[pixel]
        light = float32(int32(texel & 0xFF))
        sun = light - float32(AMBIENT) if light > float32(AMBIENT) else float32(0)
        base = (light - sun) * per_step
        image[3 * pixel] = _shaded(texel, 24, base + sun * red)
        image[3 * pixel + 1] = _shaded(texel, 16, base + sun * green)
        image[3 * pixel + 2] = _shaded(texel, 8, base + sun * blue)


@kernel
def draw(
    worlds: np.ndarray,
    size: int,
    canvases: np.ndarray,
    atlas: np.ndarray,
    texels: np.ndarray,
    images: np.ndarray,
    depths: np.ndarray,
    segments: np.ndarray,
) -> None:
    """Draw [N] worlds into [N, pixels * 3] images, and into [N, pixels] depths and segments unless those are empty.

    `canvases`, of length one, and `texels`, [pixels], are the calling thread's scratch.
    """
    canvas, rows = canvases[0], np.uint64(size)
    for index in range(len(worlds)):
        world = worlds[index]
        _begin(world, canvas, size)
        avatar_props = canvas.prop_count
        for column in range(size):
            _paint_column(world, canvas, atlas, column, avatar_props)
            for row in range(rows):
                code = uint32(canvas.code[row])
                texels[row * rows + np.uint64(column)] = atlas[np.uint64(code >> 8)] | code & 0xFF
            if depths.size:
                for row in range(rows):
                    depths[index, row * rows + np.uint64(column)] = canvas.depth[row]
            if segments.size:
                for row in range(rows):
                    segments[index, row * rows + np.uint64(column)] = SEGMENT_OF_SLOT[
                        uint32(canvas.code[row]) >> (SLOT_BITS + 8)
                    ]
        _shade(world.look, texels, images[index])
