"""A band's rays, followed from room to doorway to room. Each stops at a wall, so nothing shows through one."""

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.geometry import SIDE_X, SIDE_Z, half_room, has_ground, opposite, to_doorway
from enactive.tower.rendering.canvas import NEAR, Rays, at_least, at_most, only, row_at, signed
from enactive.tower.rendering.lanes import Lanes, anywhere, floats, ints, largest, where
from enactive.tower.rendering.light import AMBIENT, light_facing, sunshine
from enactive.tower.rendering.props import add_things
from enactive.tower.rendering.shapes import paint_props
from enactive.tower.rendering.strips import TILE_OFFSET, flat, ground, in_pit, tile_at, upright
from enactive.tower.rendering.surfaces import FRAME_HALF_WIDTH, FRAME_HEIGHT, Surface, frame_slot, slot_of
from enactive.tower.rules import CEILING, DOOR_HALF_WIDTH, DOOR_HEIGHT, LEAF_RECESS, MAX_TILES, PIT_BOTTOM, TILE
from enactive.tower.state import NOTHING, Door, Record

CEILING_LIGHT, DOORWAY_LIGHT, DOOR_LIGHT = AMBIENT + 6.0, AMBIENT - 14.0, AMBIENT + 55.0
PIT_LIGHT = AMBIENT / 2  # Dark enough to tell from the floor across a room.
PLACES = 5  # A ray's place is its room x PLACES, plus 1 + the side if it is in one of that room's doorways.


@scalar
def _tiling(world: Record, room: Record, canvas: Record, rays: Rays, surface: Surface) -> tuple:
    """The texture, as `flat` takes it, of a level surface that repeats with the room's tiles."""
    corner = world.room_size / 2 + TILE_OFFSET
    u, v = (canvas.x - room.x) * (1 / TILE) + corner, (canvas.z - room.z) * (1 / TILE) + corner
    return slot_of(surface, canvas.theme), u, v, rays.x * (1 / TILE), rays.z * (1 / TILE)


@scalar
def _along_tile(tiling: tuple, eastward: Lanes, depth: Lanes) -> Lanes:
    """How far across its tile, from 0 to 1, a ray is when it meets a wall that runs east, or else north."""
    _, u, v, u_gain, v_gain = tiling
    tiles = where(eastward, u + depth * u_gain, v + depth * v_gain)
    return tiles - ints(tiles)


@scalar
def _paint_pits(canvas: Record, rays: Rays, tiling: tuple, near: Lanes, far: Lanes, pits: int, tiles: int) -> None:
    """Walk the rays over the tiles, and paint the far wall of each run of pits."""
    _, u, v, u_gain, v_gain = tiling
    row, column = tile_at(v + near * v_gain, tiles), tile_at(u + near * u_gain, tiles)
    east, north, per_u, per_v = ints(signed(1.0, u_gain)), ints(signed(1.0, v_gain)), 1 / u_gain, 1 / v_gain
    inside, start, slot = rays.top < rays.bottom, near, slot_of(Surface.MASONRY, canvas.theme)
    while anywhere(inside):
        to_x = (column + (east > 0) + (TILE_OFFSET - u)) * per_u
        to_z = (row + (north > 0) + (TILE_OFFSET - v)) * per_v
        sunk, sideways = inside & in_pit(pits, row, column), to_x < to_z
        row, column = where(sideways, row, row + north), where(sideways, column + east, column)
        inside = inside & (row >= 0) & (row < tiles) & (column >= 0) & (column < tiles)
        edge = where(inside, at_least(at_most(to_x, to_z), start), far)
        ends = sunk & ~(inside & in_pit(pits, row, column))
        if anywhere(ends):  # The ground in front hides all that lies under its edge.
            seen = only(Rays(rays.x, rays.z, rays.top, row_at(canvas, rays, 0.0, start)), ends)
            texture = slot, _along_tile(tiling, ~sideways, edge), 0.0, 1 / TILE
            upright(canvas, seen, edge, (floats(PIT_BOTTOM), 0.0), texture, floats(PIT_LIGHT))
        start = where(sunk, start, edge)


@scalar
def _paint_wall(world: Record, room: Record, side: int, canvas: Record, rays: Rays, depth: Lanes, u: Lanes) -> Lanes:
    """Returns which rays pass through its door."""
    door, start = room.doors[side].kind, to_doorway(world, room, side, canvas.x, canvas.z)[1]
    along = start + depth * (rays.x if side % 2 == 0 else rays.z)
    framed = (abs(along) < FRAME_HALF_WIDTH) & (door != Door.NONE) & (rays.top < rays.bottom)
    through = framed & (abs(along) < DOOR_HALF_WIDTH)
    if anywhere(framed):
        across = 0.5 + along * ((1 if side == 0 or side == 3 else -1) / (2 * FRAME_HALF_WIDTH))
        texture = frame_slot(door), across, FRAME_HEIGHT, 1 / FRAME_HEIGHT
        upright(canvas, only(rays, framed), depth, (DOOR_HEIGHT * through, FRAME_HEIGHT), texture, floats(DOOR_LIGHT))
    slot = slot_of(Surface.WINDOW if door == Door.NONE else Surface.WALL, canvas.theme)
    light = light_facing(canvas, floats(-SIDE_X[side]), floats(-SIDE_Z[side]))
    upright(canvas, rays, depth, (FRAME_HEIGHT * framed, CEILING), (slot, u, CEILING, 1 / CEILING), light)
    return through


@scalar
def _survey(world: Record, index: int, canvas: Record) -> None:
    """List what a room holds, when a frame's first ray enters it."""
    room, pits = world.rooms[index], 0
    canvas.room_props[index, 0] = canvas.prop_count
    add_things(world, room, canvas)
    canvas.room_props[index, 1] = canvas.prop_count
    for row in range(world.room_size * room.has_pits):
        for column in range(world.room_size):
            pits |= (not has_ground(room.tiles[row, column])) << row * MAX_TILES + column
    canvas.room_pits[index] = pits


@scalar
def _paint_room(world: Record, index: int, canvas: Record, rays: Rays, atlas: np.ndarray, near: Lanes) -> tuple:
    """Returns the depth at which each ray meets a wall, and its next place."""
    if canvas.room_props[index, 0] == NOTHING:
        _survey(world, index, canvas)
    room, half, pits = world.rooms[index], half_room(world), canvas.room_pits[index]
    to_x = (signed(half, rays.x) + (room.x - canvas.x)) / rays.x
    to_z = (signed(half, rays.z) + (room.z - canvas.z)) / rays.z
    far = at_least(at_most(to_x, to_z), near)
    sides = where(to_x < to_z, where(rays.x > 0, 1, 3), where(rays.z > 0, 0, 2))

    flat(canvas, rays, CEILING, (near, far), _tiling(world, room, canvas, rays, Surface.CEILING), TILE, CEILING_LIGHT)
    tiling = _tiling(world, room, canvas, rays, Surface.FLOOR)
    ground(canvas, rays, (near, far), tiling, sunshine(canvas, rays, room, half), pits, world.room_size)
    if pits:
        _paint_pits(canvas, rays, tiling, near, far, pits, world.room_size)
    onward, u = ints(NOTHING), _along_tile(tiling, sides & 1 == 0, far)
    for side in range(4):
        if anywhere((sides == side) & (rays.top < rays.bottom)):
            through = _paint_wall(world, room, side, canvas, only(rays, sides == side), far, u)
            onward = where(through, index * PLACES + 1 + side, onward)
    paint_props(canvas, rays, atlas, canvas.room_props[index, 0], canvas.room_props[index, 1])
    return far, onward


@scalar
def _paint_doorway(world: Record, index: int, side: int, canvas: Record, rays: Rays, near: Lanes) -> tuple:
    """Returns the depth at which each ray ends or leaves the doorway, and its next place."""
    room, leaf = world.rooms[index], world.rooms[index].doors[side]
    out, along = to_doorway(world, room, side, canvas.x, canvas.z)
    per_out, along_gain = 1 / (rays.x * SIDE_X[side] + rays.z * SIDE_Z[side]), rays.x if side % 2 == 0 else rays.z
    outward = per_out > 0
    jamb = at_least((signed(DOOR_HALF_WIDTH, along_gain) - along) / along_gain, near)
    end = at_least((TILE * outward - out) * per_out, near)
    far, onward = at_most(jamb, end), where(jamb < end, NOTHING, where(outward, leaf.neighbour, index) * PLACES)

    for own in range(1, -1 if leaf.neighbour != NOTHING else 0, -1):  # This room's leaf, then the next room's.
        met = leaf if own else world.rooms[leaf.neighbour].doors[opposite(side)]
        depth = ((LEAF_RECESS if own else TILE - LEAF_RECESS) - out) * per_out
        meets, low = (near < depth) & (depth < far), met.lift * DOOR_HEIGHT
        if met.lift < 1 and anywhere(meets):
            across = (along + depth * along_gain) * (1 / (2 * DOOR_HALF_WIDTH))
            u = 0.5 + where(outward == (side == 0 or side == 3), across, -across)
            texture = frame_slot(met.kind) + 1, u, low + DOOR_HEIGHT, 1 / DOOR_HEIGHT
            upright(canvas, only(rays, meets), depth, (floats(low), DOOR_HEIGHT), texture, floats(DOOR_LIGHT))
            if met.lift == 0:
                far, onward = where(meets, depth, far), where(meets, NOTHING, onward)

    flat(canvas, rays, 0.0, (near, far), _tiling(world, room, canvas, rays, Surface.FLOOR), TILE, DOORWAY_LIGHT)
    masonry = _tiling(world, room, canvas, rays, Surface.MASONRY)
    if canvas.y < DOOR_HEIGHT:
        flat(canvas, rays, DOOR_HEIGHT, (near, far), masonry, TILE, 0.8 * DOORWAY_LIGHT)
    texture = masonry[0], _along_tile(masonry, side % 2 == 1, far), TILE, 1 / TILE
    upright(canvas, only(rays, far == jamb), far, (floats(0.0), DOOR_HEIGHT), texture, floats(DOORWAY_LIGHT))
    return far, onward


@scalar
def paint_rooms(world: Record, canvas: Record, rays: Rays, atlas: np.ndarray) -> None:
    """Each turn takes all the rays that are in one place. A negative place is the end."""
    places, depths = ints(canvas.room * PLACES + 1 + canvas.side), floats(NEAR)
    while anywhere(places >= 0):
        place = largest(places)
        index, side, here = place // PLACES, place % PLACES - 1, places == place
        if side == NOTHING:
            far, onward = _paint_room(world, index, canvas, only(rays, here), atlas, depths)
        else:
            far, onward = _paint_doorway(world, index, side, canvas, only(rays, here), depths)
        top, bottom = row_at(canvas, rays, DOOR_HEIGHT, far), row_at(canvas, rays, 0.0, far)
        places, depths = where(here, where(top < bottom, onward, NOTHING), places), where(here, far, depths)
        rays = Rays(rays.x, rays.z, where(here, top, rays.top), where(here, bottom, rays.bottom))
