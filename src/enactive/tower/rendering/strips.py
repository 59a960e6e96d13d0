"""The runs of texture that are painted into a band, a row of sixteen pixels at a time.

Depths, heights and the like may be one number or one for each column.
"""

import numpy as np
from numpy import float32

from enactive.tower.compiled import scalar
from enactive.tower.rendering.canvas import Rays, at_least, at_most, between, row_at, rows
from enactive.tower.rendering.lanes import LANES, Lanes, bits_of, floats, from_bits, gather, ints, load, store, where
from enactive.tower.rendering.light import AMBIENT, SUNLIT, Sunshine, light_ground
from enactive.tower.rendering.surfaces import SLOT_BITS, TEXTURE_SIZE, Surface, slot_of
from enactive.tower.rules import MAX_TILES, PIT_BOTTOM, TILE
from enactive.tower.state import Record

SHARPNESS = 1.6  # Texels to a pixel, at most.
FOOT_SHADE, SHADE_PER_UNIT = 0.82, 0.17  # Uprights darken toward the floor, and on into blackness down a pit.
SHADOW = 150  # Out of 256.
TILE_OFFSET = 8  # Keeps texture coordinates above zero in the doorways west and south of a room.


@scalar
def _paint(canvas: Record, row: int, within: Lanes, depth: Lanes, code: Lanes) -> None:
    old = load(canvas.depth, row * LANES)
    shown = within & (depth < old)
    store(canvas.depth, row * LANES, where(shown, depth, old))
    store(canvas.code, row * LANES, where(shown, code, load(canvas.code, row * LANES)))


@scalar
def _level(texels: Lanes) -> Lanes:
    """The size of the copy of a texture to read: the power of two at or under `texels`."""
    return from_bits(bits_of(between(texels, 1.0, TEXTURE_SIZE)) & 0x7F800000)


@scalar
def _texel(size: Lanes, place: Lanes) -> Lanes:
    """The row or column of a repeating texture. `place` is in repeats, and not negative."""
    return ints(place * size) & ints(size) - 1


@scalar
def _texture_column(slot: int, u: Lanes, pixels: Lanes) -> tuple[Lanes, Lanes]:
    """Where column `u` (0 to 1) of a texture starts in the atlas, and its size, if one repeat covers `pixels`."""
    size = _level(pixels * SHARPNESS)
    return (slot << SLOT_BITS) + ints((size + ints(between(u, 0.0, 0.9999) * size)) * size), size


@scalar
def upright(canvas: Record, rays: Rays, depth: Lanes, span: tuple, texture: tuple, light: Lanes) -> None:
    """A vertical strip over the heights `span`, low to high.

    `texture` is its slot, its column u, the height that it hangs from, and its repeats to a unit of height.
    """
    slot, u, top, stretch = texture
    first, last = row_at(canvas, rays, span[1], depth), row_at(canvas, rays, span[0], depth)
    start, size = _texture_column(slot, u, canvas.focal / stretch / depth)
    v_level, v_slope = floats((top - canvas.y) * stretch), -depth * stretch
    light_level, light_slope = light * (FOOT_SHADE + SHADE_PER_UNIT * canvas.y), light * SHADE_PER_UNIT * depth
    for row in rows(first, last):
        slope = canvas.slope[np.uint64(row)]
        lit = ints(between(light_level + light_slope * slope, 0.0, light))
        code = start + _texel(size, v_level + v_slope * slope) << 8 | lit
        _paint(canvas, row, (first <= row) & (last > row), depth, code)


@scalar
def cutout(canvas: Record, rays: Rays, atlas: np.ndarray, depth: Lanes, span: tuple, slot: int, u: Lanes) -> None:
    """A vertical strip of a picture with holes, which just fits `span`."""
    low, high = span
    first, last = row_at(canvas, rays, high, depth), row_at(canvas, rays, low, depth)
    start, size = _texture_column(slot, u, canvas.focal * (high - low) / depth)
    v_level, v_slope = (high - canvas.y) / (high - low), -depth / (high - low)
    for row in rows(first, last):
        index = start + _texel(size, v_level + v_slope * canvas.slope[np.uint64(row)])
        solid = (first <= row) & (last > row) & (gather(atlas, index) != 0)
        _paint(canvas, row, solid, depth, index << 8 | (AMBIENT + SUNLIT) // 2)


@scalar
def _flat_rows(canvas: Record, rays: Rays, height: float, near: Lanes, far: Lanes) -> tuple[Lanes, Lanes]:
    near_row, far_row = row_at(canvas, rays, height, near), row_at(canvas, rays, height, far)
    return at_most(near_row, far_row), at_least(near_row, far_row)


@scalar
def _flat_texel(detail: Lanes, u: Lanes, v: Lanes) -> Lanes:
    size = _level(detail)
    return ints((size + _texel(size, u)) * size) + _texel(size, v)


@scalar
def flat(canvas: Record, rays: Rays, height: float, span: tuple, texture: tuple, width: float, light: float) -> None:
    """A level strip over the depths `span`, near to far. One repeat of its texture is about `width` wide.

    `texture` is its slot, its (u, v) at the camera, and their gain per unit of depth; both stay above zero.
    """
    slot, u, v, u_gain, v_gain = texture
    first, last = _flat_rows(canvas, rays, height, span[0], span[1])
    rise, scale = floats(height - canvas.y), floats(SHARPNESS * width / abs(height - canvas.y))
    base = slot << SLOT_BITS + 8 | int(light)
    for row in rows(first, last):
        depth = rise * canvas.run[np.uint64(row)]
        texel = _flat_texel(scale * canvas.detail[np.uint64(row)], u + u_gain * depth, v + v_gain * depth)
        _paint(canvas, row, (first <= row) & (last > row), depth, base + (texel << 8))


@scalar
def ground(canvas: Record, rays: Rays, span: tuple, texture: tuple, sun: Sunshine, pits: int, tiles: int) -> None:
    """A room's floor, as `flat` with one repeat to a tile. Over `pits`, rays go on down to the black abyss."""
    slot, u, v, u_gain, v_gain = texture
    first, last = _flat_rows(canvas, rays, 0.0, span[0], span[1])
    rise, scale = floats(-canvas.y), floats(SHARPNESS * TILE / canvas.y)
    deeper, abyss = float32(1 - PIT_BOTTOM / canvas.y), slot_of(Surface.ABYSS, 0) << SLOT_BITS + 8
    for row in rows(first, last):
        depth = rise * canvas.run[np.uint64(row)]
        east, north = u + u_gain * depth, v + v_gain * depth
        texel = _flat_texel(scale * canvas.detail[np.uint64(row)], east, north)
        code = (slot << SLOT_BITS) + texel << 8 | light_ground(sun, depth)
        if pits:
            sunk = in_pit(pits, tile_at(north, tiles), tile_at(east, tiles))
            depth, code = where(sunk, depth * deeper, depth), where(sunk, abyss, code)
        _paint(canvas, row, (first <= row) & (last > row), depth, code)


@scalar
def tile_at(place: Lanes, tiles: int) -> Lanes:
    """The row or column of a room's tiles at a texture coordinate of its floor; beyond a wall, the nearest."""
    return between(ints(place) - TILE_OFFSET, 0, tiles - 1)


@scalar
def in_pit(pits: int, row: Lanes, column: Lanes) -> Lanes:
    return pits >> (row * MAX_TILES + column & 31) & 1 != 0


@scalar
def shadow(canvas: Record, rays: Rays, height: float, near: Lanes, far: Lanes) -> None:
    """Darken whatever level surface has been painted at this height, between two depths."""
    first, last = _flat_rows(canvas, rays, height, near, far)
    rise = floats(height - canvas.y)
    for row in rows(first, last):
        code, gap = load(canvas.code, row * LANES), rise * canvas.run[np.uint64(row)] - load(canvas.depth, row * LANES)
        shown = (first <= row) & (last > row) & (abs(gap) < 0.01)
        store(canvas.code, row * LANES, where(shown, code & ~0xFF | (code & 0xFF) * SHADOW >> 8, code))
