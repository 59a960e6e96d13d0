"""How much light falls on a surface, and the colour that it makes of a texel."""

import math
from typing import NamedTuple

from enactive.tower.compiled import scalar
from enactive.tower.rendering.canvas import Rays, at_least, at_most, between
from enactive.tower.rendering.lanes import Lanes, floats, ints, where
from enactive.tower.rendering.surfaces import GLOWING, WINDOW_HALF_WIDTH, WINDOW_SILL, WINDOW_TOP
from enactive.tower.rules import TILE
from enactive.tower.state import Door, Record

# Light runs from 0, black, through all of the ambient light to all of the sun as well.
AMBIENT, SUNLIT = 128, 254
EXPOSURE, SUN_SCALE, GAMMA = 1.2, 0.2, 2.2
CORNER_SHADE, CORNER_FADE = 0.7, 0.25  # The floor darkens toward the walls.
PENUMBRA = 0.2


class Sunshine(NamedTuple):
    """A room, mirrored so that the sun lies toward +x and +z: the camera from its centre, and the rays' gains.

    `gain_x` and `gain_z` are the light that a window adds, in the wall on that side; a wall with a door has none.
    """

    x: Lanes
    z: Lanes
    ray_x: Lanes
    ray_z: Lanes
    sun_x: Lanes
    sun_z: Lanes
    per_x: Lanes
    per_z: Lanes
    climb: Lanes
    wall: Lanes
    shade: Lanes
    gain_x: Lanes
    gain_z: Lanes


@scalar
def light_facing(canvas: Record, normal_x: Lanes, normal_z: Lanes) -> Lanes:
    """The light on an upright surface. Indoors the sun arrives mostly by bouncing, so every side gets some."""
    facing = normal_x * canvas.sun_x + normal_z * canvas.sun_z
    return AMBIENT + (SUNLIT - AMBIENT) * (0.22 + 0.33 * facing)


@scalar
def light_level(canvas: Record) -> float:
    """The light on a surface that faces up."""
    return AMBIENT + (SUNLIT - AMBIENT) * (0.08 + 0.25 * canvas.sun_height)


@scalar
def sunshine(canvas: Record, rays: Rays, room: Record, wall: float) -> Sunshine:
    flip_x, flip_z, shade = math.copysign(1.0, canvas.sun_x), math.copysign(1.0, canvas.sun_z), light_level(canvas)
    sun_x, sun_z = floats(abs(canvas.sun_x)), floats(abs(canvas.sun_z))
    return Sunshine(
        floats(flip_x * (canvas.x - room.x)),
        floats(flip_z * (canvas.z - room.z)),
        flip_x * rays.x,
        flip_z * rays.z,
        sun_x,
        sun_z,
        1 / sun_x,
        1 / sun_z,
        floats(canvas.sun_climb),
        floats(wall),
        floats(shade),
        floats((SUNLIT - shade) * (room.doors[1 if flip_x > 0 else 3].kind == Door.NONE)),
        floats((SUNLIT - shade) * (room.doors[0 if flip_z > 0 else 2].kind == Door.NONE)),
    )


@scalar
def light_ground(room: Sunshine, depth: Lanes) -> Lanes:
    """A room's floor is darker by the walls, and bright where the sun comes through a window."""
    east, north = room.x + room.ray_x * depth, room.z + room.ray_z * depth
    to_x, to_z = (room.wall - east) * room.per_x, (room.wall - north) * room.per_z
    way = at_most(to_x, to_z)
    tiles = (where(to_x < to_z, north + way * room.sun_z, east + way * room.sun_x) + room.wall) * (1 / TILE)
    across = WINDOW_HALF_WIDTH - abs(tiles - ints(tiles) - 0.5) * TILE
    up = (WINDOW_TOP - WINDOW_SILL) / 2 - abs(way * room.climb - (WINDOW_TOP + WINDOW_SILL) / 2)
    sun = between(at_most(across, up) * (1 / PENUMBRA), 0.0, 1.0)
    corner = between(CORNER_SHADE + CORNER_FADE * (room.wall - at_least(abs(east), abs(north))), 0.0, 1.0)
    return ints(room.shade * corner + sun * where(to_x < to_z, room.gain_x, room.gain_z))


@scalar
def _sun_gain(look: Record, channel: int, ambient: float) -> Lanes:
    lit = EXPOSURE * (look.ambient + SUN_SCALE * look.sun_strength * look.sun_colour[channel]) ** (1 / GAMMA)
    return floats((lit - ambient) / (SUNLIT - AMBIENT))


@scalar
def light_gains(look: Record) -> tuple:
    """What a step of light adds on the screen's gamma curve: up to the ambient, and over it to red, green and blue."""
    ambient = EXPOSURE * look.ambient ** (1 / GAMMA)
    red, green, blue = _sun_gain(look, 0, ambient), _sun_gain(look, 1, ambient), _sun_gain(look, 2, ambient)
    return floats(ambient / AMBIENT), red, green, blue


@scalar
def _channel(texels: Lanes, shift: int, gain: Lanes) -> Lanes:
    return at_most(ints((texels >> shift & 0xFF) * where(texels & 0xFF == GLOWING, 1.0, gain)), 255)


@scalar
def shaded(gains: tuple, texels: Lanes, codes: Lanes) -> Lanes:
    """Colours, with red in the lowest byte."""
    ambient, red, green, blue = gains
    light = floats(codes & 0xFF)
    sun = at_least(light - AMBIENT, 0.0)
    base = (light - sun) * ambient
    low = _channel(texels, 24, base + sun * red) | _channel(texels, 16, base + sun * green) << 8
    return low | _channel(texels, 8, base + sun * blue) << 16
