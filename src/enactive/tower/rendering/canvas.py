"""One column of pixels, and the vertical runs of texture that are painted into it.

The camera tilts by shearing, so a wall has one depth in a column and a floor has one depth in a row. A pixel holds
its depth and a code: the atlas index of its texel, shifted up a byte, over its light.

These loops are what the renderer spends its time in. They run over whole blocks of rows, in 32 bits and with no
branch, so that LLVM turns each into vector instructions with no scalar remainder.
"""

import math

import numpy as np
from numpy import float32, int32

from enactive.tower.compiled import scalar
from enactive.tower.geometry import clamp
from enactive.tower.rendering.surfaces import SLOT_BITS, TEXTURE_SIZE, WINDOW_HALF_WIDTH, WINDOW_SILL, WINDOW_TOP
from enactive.tower.rules import MAX_IMAGE_SIZE, TILE
from enactive.tower.state import MAX_ROOMS, Record, record

MAX_PROPS = 1024  # A ray that lines up several doorways sees into only a few rooms.
LANE_BITS = 4
LANES = 1 << LANE_BITS
NEAR = 1e-3

# Light runs from 0, black, through all of the ambient light to all of the sun as well.
AMBIENT, SUNLIT = 128, 254
SHARPNESS = 1.6  # Texels to a pixel, at most.
FOOT_SHADE, SHADE_PER_UNIT = 0.82, 0.17  # Uprights darken toward the floor, and on into blackness down a pit.
CORNER_SHADE, CORNER_FADE = 0.7, 0.25  # The floor darkens toward the walls.
SHADOW = 150  # Out of 256.
PENUMBRA = 0.2

# Something that stands in a room. (`eye_right`, `eye_ahead`) is the camera in the prop's own axes; its texture
# repeats `stretch` times per unit of height, from the top. It may show in columns `first` to `last`.
PROP = record(
    ints="shape slot first last",
    floats="eye_right eye_ahead sin cos half_x half_z base top stretch",
    flags="shadow",
)

# Per row: `slope` is the height that its ray gains per unit of depth, `run` the inverse, and `detail` how many pixels
# a unit of floor covers one unit below the camera. The camera stands at (x, y, z), in `room` or in the doorway on its
# `side`. The column's ray gains (ray_x, ray_z) per unit of depth; only rows `top` to `bottom` can still be seen.
CANVAS = record(
    *((name, "f4", (MAX_IMAGE_SIZE,)) for name in ("depth", "row", "slope", "run", "detail")),
    ("code", "i4", (MAX_IMAGE_SIZE,)),
    ("props", PROP, (MAX_PROPS,)),
    ("room_props", "i8", (MAX_ROOMS, 2)),
    ints="size theme room side column top bottom prop_count",
    floats="x y z sin cos focal horizon boom ray_x ray_z sun_x sun_z sun_climb sun_height",
)


def new_canvas() -> np.ndarray:
    """[1] CANVAS, aligned to a cache line."""
    raw = np.zeros(CANVAS.itemsize + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][: CANVAS.itemsize].view(CANVAS)


@scalar
def row_at(canvas: Record, height: float, depth: float) -> int:
    """The first row, of those that can still be seen, whose ray passes under this point."""
    row = canvas.horizon - (height - canvas.y) * (canvas.focal / depth)
    return int(clamp(row + 0.5, float(canvas.top), float(canvas.bottom)))


@scalar
def _blocks(first: int, last: int) -> range:
    return range(first >> LANE_BITS, (last + LANES - 1) >> LANE_BITS if last > first else 0)


@scalar
def _between(value: float32, low: float32, high: float32) -> float32:
    value = value if value > low else low
    return value if value < high else high


@scalar
def _level(texels: float32) -> float32:
    """The size of the copy of a texture to read: the power of two at or under `texels`."""
    bits = float32(_between(texels, float32(1), float32(TEXTURE_SIZE))).view(int32)
    return int32(bits & 0x7F800000).view(float32)


@scalar
def _texel(size: float32, place: float32) -> int32:
    """The row or column of a repeating texture. `place` is in repeats, and not negative."""
    return int32(int32(place * size) & (int32(size) - 1))


@scalar
def texture_column(slot: int, u: float, pixels: float) -> tuple[int, float32]:
    """Where column `u` (0 to 1) of a texture starts in the atlas, and its size, if one repeat covers `pixels`."""
    size = _level(float32(pixels * SHARPNESS))
    return (slot << SLOT_BITS) + (int(size) + int(clamp(u, 0.0, 0.9999) * size)) * int(size), size


@scalar
def upright(
    canvas: Record, depth: float, low: float, high: float, slot: int, u: float, top: float, stretch: float, light: float
) -> None:
    """A vertical strip from `low` to `high`. Its texture hangs from the height `top`, `stretch` repeats to a unit."""
    first, last = row_at(canvas, high, depth), row_at(canvas, low, depth)
    if last <= first:
        return
    start, size = texture_column(slot, u, canvas.focal / (depth * stretch))
    distance, begin, end, full = float32(depth), float32(first), float32(last), float32(light)
    v_level, v_slope = float32((top - canvas.y) * stretch), float32(-depth * stretch)
    light_level = float32(light * (FOOT_SHADE + SHADE_PER_UNIT * canvas.y))
    light_slope = float32(light * SHADE_PER_UNIT * depth)
    for block in _blocks(first, last):
        for lane in range(LANES):
            row = np.uint64(block * LANES + lane)
            slope, old_depth, old_code = canvas.slope[row], canvas.depth[row], canvas.code[row]
            shown = (canvas.row[row] >= begin) & (canvas.row[row] < end) & (distance < old_depth)
            index = start + _texel(size, v_level + v_slope * slope)
            code = int32(index << 8 | int32(_between(light_level + light_slope * slope, float32(0), full)))
            canvas.depth[row] = distance if shown else old_depth
            canvas.code[row] = code if shown else old_code


@scalar
def _flat_rows(canvas: Record, height: float, near: float, far: float) -> tuple[int, int]:
    near_row, far_row = row_at(canvas, height, near), row_at(canvas, height, far)
    return min(near_row, far_row), max(near_row, far_row)


@scalar
def flat(
    canvas: Record, height: float, near: float, far: float, slot: int, mapping: tuple, width: float, light: float
) -> None:
    """A level strip between two depths. One repeat of its texture is about `width` wide.

    `mapping` is the texture's (u, v) at the camera, and their gain per unit of depth; both stay above zero.
    """
    first, last = _flat_rows(canvas, height, near, far)
    if last <= first:
        return
    rise, begin, end = float32(height - canvas.y), float32(first), float32(last)
    u, v, u_gain, v_gain = float32(mapping[0]), float32(mapping[1]), float32(mapping[2]), float32(mapping[3])
    scale, base = float32(SHARPNESS * width / abs(height - canvas.y)), int32(slot << (SLOT_BITS + 8) | int(light))
    for block in _blocks(first, last):
        for lane in range(LANES):
            row = np.uint64(block * LANES + lane)
            distance, old_depth, old_code = rise * canvas.run[row], canvas.depth[row], canvas.code[row]
            shown = (canvas.row[row] >= begin) & (canvas.row[row] < end) & (distance < old_depth)
            size = _level(scale * canvas.detail[row])
            # In floats, which hold these integers exactly. Numba would widen integer arithmetic to 64 bits.
            column, down = float32(_texel(size, u + u_gain * distance)), float32(_texel(size, v + v_gain * distance))
            code = int32(base + int32(((size + column) * size + down) * float32(256)))
            canvas.depth[row] = distance if shown else old_depth
            canvas.code[row] = code if shown else old_code


@scalar
def cutout(canvas: Record, atlas: np.ndarray, depth: float, low: float, high: float, slot: int, u: float) -> None:
    """A vertical strip of a picture with holes, which just fits between `low` and `high`."""
    start, size = texture_column(slot, u, canvas.focal * (high - low) / depth)
    v_level, v_slope = float32((high - canvas.y) / (high - low)), float32(-depth / (high - low))
    for row in range(np.uint64(row_at(canvas, high, depth)), np.uint64(row_at(canvas, low, depth))):
        index = start + _texel(size, v_level + v_slope * canvas.slope[row])
        if depth < canvas.depth[row] and atlas[np.uint64(index)] != 0:
            canvas.depth[row], canvas.code[row] = depth, int32(index << 8 | (AMBIENT + SUNLIT) // 2)


@scalar
def shadow(canvas: Record, height: float, near: float, far: float) -> None:
    """Darken whatever level surface has been painted at this height, between two depths."""
    first, last = _flat_rows(canvas, height, near, far)
    rise, begin, end = float32(height - canvas.y), float32(first), float32(last)
    for block in _blocks(first, last):
        for lane in range(LANES):
            row = np.uint64(block * LANES + lane)
            code, gap = canvas.code[row], abs(rise * canvas.run[row] - canvas.depth[row])
            shown = (canvas.row[row] >= begin) & (canvas.row[row] < end) & (gap < float32(0.01))
            canvas.code[row] = int32(code & ~0xFF | (code & 0xFF) * SHADOW >> 8) if shown else code


@scalar
def light_ground(canvas: Record, room: Record, half: float, near: float, far: float, light: float) -> None:
    """Relight a room's floor: darker by the walls, and bright where the sun comes through a window."""
    first, last = _flat_rows(canvas, 0.0, near, far)
    rise, begin, end, wall = float32(-canvas.y), float32(first), float32(last), float32(half)
    # Mirror the room so that the sun lies toward +x and +z. Only walls with no door have windows.
    flip_x, flip_z = math.copysign(1.0, canvas.sun_x), math.copysign(1.0, canvas.sun_z)
    x, x_gain = float32(flip_x * (canvas.x - room.x)), float32(flip_x * canvas.ray_x)
    z, z_gain = float32(flip_z * (canvas.z - room.z)), float32(flip_z * canvas.ray_z)
    sun_x, sun_z = float32(abs(canvas.sun_x)), float32(abs(canvas.sun_z))
    per_x, per_z, climb = float32(1) / sun_x, float32(1) / sun_z, float32(canvas.sun_climb)
    gain_x = float32((SUNLIT - light) * (room.doors[1 if flip_x > 0 else 3].kind == 0))
    gain_z = float32((SUNLIT - light) * (room.doors[0 if flip_z > 0 else 2].kind == 0))
    zero, one, shade = float32(0), float32(1), float32(light)
    for block in _blocks(first, last):
        for lane in range(LANES):
            row = np.uint64(block * LANES + lane)
            distance, code = rise * canvas.run[row], canvas.code[row]
            shown = (canvas.row[row] >= begin) & (canvas.row[row] < end) & (distance == canvas.depth[row])
            east, north = x + x_gain * distance, z + z_gain * distance
            to_x, to_z = (wall - east) * per_x, (wall - north) * per_z
            way = to_x if to_x < to_z else to_z
            tiles = ((north + way * sun_z if to_x < to_z else east + way * sun_x) + wall) * float32(1 / TILE)
            across = float32(WINDOW_HALF_WIDTH) - abs(tiles - float32(int32(tiles)) - float32(0.5)) * float32(TILE)
            up = float32((WINDOW_TOP - WINDOW_SILL) / 2) - abs(way * climb - float32((WINDOW_TOP + WINDOW_SILL) / 2))
            sun = _between((across if across < up else up) * float32(1 / PENUMBRA), zero, one)
            clear = wall - (abs(east) if abs(east) > abs(north) else abs(north))
            corner = _between(float32(CORNER_SHADE) + float32(CORNER_FADE) * clear, zero, one)
            lit = int32(shade * corner + sun * (gain_x if to_x < to_z else gain_z))
            canvas.code[row] = int32(code & ~0xFF | lit) if shown else code


@scalar
def light_facing(canvas: Record, normal_x: float, normal_z: float) -> float:
    """The light on an upright surface. Indoors the sun arrives mostly by bouncing, so every side gets some."""
    facing = normal_x * canvas.sun_x + normal_z * canvas.sun_z
    return AMBIENT + (SUNLIT - AMBIENT) * (0.22 + 0.33 * facing)


@scalar
def light_level(canvas: Record) -> float:
    """The light on a surface that faces up."""
    return AMBIENT + (SUNLIT - AMBIENT) * (0.08 + 0.25 * canvas.sun_height)
