"""One column's ray, followed from room to doorway to room. It stops at a wall, so nothing shows through one."""

import math

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.geometry import SIDE_X, SIDE_Z, half_room, has_ground, opposite, tile_index, to_doorway
from enactive.tower.rendering.canvas import (
    AMBIENT,
    NEAR,
    flat,
    light_facing,
    light_ground,
    light_level,
    row_at,
    upright,
)
from enactive.tower.rendering.props import add_things
from enactive.tower.rendering.shapes import paint_props
from enactive.tower.rendering.surfaces import FRAME_HALF_WIDTH, FRAME_HEIGHT, Surface, frame_slot, slot_of
from enactive.tower.rules import CEILING, DOOR_HALF_WIDTH, DOOR_HEIGHT, LEAF_RECESS, PIT_BOTTOM, TILE
from enactive.tower.state import NOTHING, Door, Record

CEILING_LIGHT, DOORWAY_LIGHT, DOOR_LIGHT = AMBIENT + 6.0, AMBIENT - 14.0, AMBIENT + 55.0
PIT_LIGHT = AMBIENT / 2  # Dark enough to tell from the floor across a room.
TILE_OFFSET = 8  # Keeps texture coordinates above zero in the doorways west and south of a room.


@scalar
def _tiled(
    world: Record, room: Record, canvas: Record, surface: Surface, height: float, near: float, far: float, light: float
) -> None:
    """A level strip whose texture repeats with the room's tiles."""
    corner = world.room_size / 2 + TILE_OFFSET
    u, v = (canvas.x - room.x) * (1 / TILE) + corner, (canvas.z - room.z) * (1 / TILE) + corner
    mapping = (u, v, canvas.ray_x * (1 / TILE), canvas.ray_z * (1 / TILE))
    flat(canvas, height, near, far, slot_of(surface, canvas.theme), mapping, TILE, light)


@scalar
def _along_tile(world: Record, room: Record, canvas: Record, side: int, depth: float) -> float:
    """How far across its tile, from 0 to 1, the ray is when it meets something that faces `side`."""
    along = canvas.x - room.x + depth * canvas.ray_x if side % 2 == 0 else canvas.z - room.z + depth * canvas.ray_z
    tiles = along * (1 / TILE) + world.room_size / 2 + TILE_OFFSET
    return tiles - int(tiles)


@scalar
def _leave_square(canvas: Record, x: float, z: float, half: float) -> tuple[float, int]:
    """The depth at which the ray leaves the square around (x, z), and by which side."""
    to_x = (math.copysign(half, canvas.ray_x) + x - canvas.x) / canvas.ray_x
    to_z = (math.copysign(half, canvas.ray_z) + z - canvas.z) / canvas.ray_z
    if to_x < to_z:
        return to_x, 1 if canvas.ray_x > 0 else 3
    return to_z, 0 if canvas.ray_z > 0 else 2


@scalar
def _paint_ground(world: Record, room: Record, canvas: Record, near: float, far: float) -> None:
    """Walk the ray over the tiles, and paint each run of ground or of pit when it ends."""
    start, light = near, light_level(canvas)
    row = tile_index(world, canvas.z + near * canvas.ray_z - room.z)
    column = tile_index(world, canvas.x + near * canvas.ray_x - room.x)
    while room.has_pits:
        x, z = room.x + (column + 0.5) * TILE - half_room(world), room.z + (row + 0.5) * TILE - half_room(world)
        edge, side = _leave_square(canvas, x, z, TILE / 2)
        ground, row, column = has_ground(room.tiles[row, column]), row + SIDE_Z[side], column + SIDE_X[side]
        at_wall = not (0 <= row < world.room_size and 0 <= column < world.room_size)
        edge = far if at_wall else max(edge, start)
        if ground != (at_wall or has_ground(room.tiles[row, column])):
            if ground:
                _tiled(world, room, canvas, Surface.FLOOR, 0.0, start, edge, light)
            else:
                bottom = canvas.bottom
                if start > near:  # The ground in front hides all that lies under its edge.
                    canvas.bottom = row_at(canvas, 0.0, start)
                u, slot = _along_tile(world, room, canvas, side, edge), slot_of(Surface.MASONRY, canvas.theme)
                upright(canvas, edge, PIT_BOTTOM, 0.0, slot, u, 0.0, 1 / TILE, PIT_LIGHT)
                _tiled(world, room, canvas, Surface.ABYSS, PIT_BOTTOM, start, edge, 0.0)
                canvas.bottom = bottom
            start = edge
        if at_wall:
            break
    _tiled(world, room, canvas, Surface.FLOOR, 0.0, start, far, light)
    light_ground(canvas, room, half_room(world), near, far, light)


@scalar
def _paint_room(world: Record, index: int, canvas: Record, atlas: np.ndarray, near: float) -> tuple[float, int]:
    """Returns the depth at which the ray meets a wall, and the side if it goes on into a doorway there."""
    room = world.rooms[index]
    far, side = _leave_square(canvas, room.x, room.z, half_room(world))
    far = max(far, near)
    _tiled(world, room, canvas, Surface.CEILING, CEILING, near, far, CEILING_LIGHT)
    _paint_ground(world, room, canvas, near, far)

    door, low, through = room.doors[side].kind, 0.0, False
    along = to_doorway(world, room, side, canvas.x + far * canvas.ray_x, canvas.z + far * canvas.ray_z)[1]
    if door != Door.NONE and abs(along) < FRAME_HALF_WIDTH:
        u = 0.5 + (along if side == 0 or side == 3 else -along) / (2 * FRAME_HALF_WIDTH)
        low, through = FRAME_HEIGHT, abs(along) < DOOR_HALF_WIDTH
        upright(canvas, far, DOOR_HEIGHT * through, low, frame_slot(door), u, low, 1 / FRAME_HEIGHT, DOOR_LIGHT)
    slot = slot_of(Surface.WINDOW if door == Door.NONE else Surface.WALL, canvas.theme)
    light = light_facing(canvas, float(-SIDE_X[side]), float(-SIDE_Z[side]))
    upright(canvas, far, low, CEILING, slot, _along_tile(world, room, canvas, side, far), CEILING, 1 / CEILING, light)

    if canvas.room_props[index, 0] == NOTHING:
        canvas.room_props[index, 0] = canvas.prop_count
        add_things(world, room, canvas)
        canvas.room_props[index, 1] = canvas.prop_count
    paint_props(canvas, atlas, canvas.room_props[index, 0], canvas.room_props[index, 1])
    return far, side if through else NOTHING


@scalar
def _paint_doorway(world: Record, index: int, side: int, canvas: Record, near: float) -> tuple[float, int]:
    """Returns the depth at which the ray ends or leaves the doorway, and the room that it enters, if any."""
    room, leaf = world.rooms[index], world.rooms[index].doors[side]
    out, along = to_doorway(world, room, side, canvas.x, canvas.z)
    out_gain = canvas.ray_x * SIDE_X[side] + canvas.ray_z * SIDE_Z[side]
    along_gain = canvas.ray_x if side % 2 == 0 else canvas.ray_z
    outward, per_out = math.copysign(1.0, out_gain) > 0, 1 / out_gain
    jamb = max((math.copysign(DOOR_HALF_WIDTH, along_gain) - along) / along_gain, near)
    far, onward = max(((TILE if outward else 0.0) - out) * per_out, near), leaf.neighbour if outward else index
    if jamb < far:
        far, onward = jamb, NOTHING

    for order in range(2):  # The two leaves, in the order that the ray meets them.
        own = (order == 0) == outward
        depth = ((LEAF_RECESS if own else TILE - LEAF_RECESS) - out) * per_out
        if near < depth < far and (own or leaf.neighbour != NOTHING):
            met = leaf if own else world.rooms[leaf.neighbour].doors[opposite(side)]
            across = (along + depth * along_gain) / (2 * DOOR_HALF_WIDTH)
            u, low = 0.5 + (across if (side == 0 or side == 3) == outward else -across), met.lift * DOOR_HEIGHT
            slot = frame_slot(met.kind) + 1
            upright(canvas, depth, low, DOOR_HEIGHT, slot, u, low + DOOR_HEIGHT, 1 / DOOR_HEIGHT, DOOR_LIGHT)
            if met.lift == 0:
                far, onward = depth, NOTHING

    _tiled(world, room, canvas, Surface.FLOOR, 0.0, near, far, DOORWAY_LIGHT)
    if canvas.y < DOOR_HEIGHT:
        _tiled(world, room, canvas, Surface.MASONRY, DOOR_HEIGHT, near, far, 0.8 * DOORWAY_LIGHT)
    if far == jamb:
        u, slot = _along_tile(world, room, canvas, side + 1, far), slot_of(Surface.MASONRY, canvas.theme)
        upright(canvas, far, 0.0, DOOR_HEIGHT, slot, u, TILE, 1 / TILE, DOORWAY_LIGHT)
    return far, onward


@scalar
def paint_rooms(world: Record, canvas: Record, atlas: np.ndarray) -> None:
    index, side, depth = canvas.room, canvas.side, NEAR
    while index != NOTHING and canvas.top < canvas.bottom:
        if side == NOTHING:
            depth, side = _paint_room(world, index, canvas, atlas, depth)
            if side == NOTHING:
                return
        else:
            depth, index = _paint_doorway(world, index, side, canvas, depth)
            side = NOTHING
        canvas.top, canvas.bottom = row_at(canvas, DOOR_HEIGHT, depth), row_at(canvas, 0.0, depth)
