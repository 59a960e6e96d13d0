"""From a room's tiles and items to the things that stand, move and shoot in it."""

import math

import numpy as np

from enactive.tower.chance import happens, uniform
from enactive.tower.compiled import scalar
from enactive.tower.geometry import half_room, has_ground, tile_centre
from enactive.tower.rules import (
    CEILING,
    CUBE_SIZE,
    FLAME_LENGTH,
    FLAMER_TURN_RATE,
    PICKUP_RADIUS,
    PIT_BOTTOM,
    ROBOT_RADIUS,
    SHOT_RADIUS,
    SHOTS_PER_ROBOT,
    TILE,
)
from enactive.tower.state import NOTHING, Kind, Record, Role, Tile

MOVER_RATE, SHUTTLE_RATE, RATE_SPREAD = 1.0, 0.5, 0.25  # Per second.
ARM_SPIN = (math.radians(55), math.radians(225))
STACK_SPIN = math.radians(45)
ROBOT_HEIGHT = 1.5
PILLAR_RADIUS = 0.45
PILLAR_CHANCE = 0.25  # Of pillars that stand free in the room, and not in its corners.
SCATTER = 1.0  # How far an item on open ground may lie from the centre of its tile.
CUBE_SCATTER = 0.6  # Leaves room to stand behind the cube on its own tile.
PLATE_HEIGHT = 0.06
PILLARS = 4

# How many things `furnish` makes of each kind of tile.
TILE_THINGS = np.ones(len(Tile), np.int64)
TILE_THINGS[[Tile.FLAT, Tile.PIT, Tile.FERRY_LANE]] = 0
TILE_THINGS[[Tile.HIGH_STACK, Tile.TURNING_STACK, Tile.ARM, Tile.FLAMER]] = 2
TILE_THINGS[[Tile.CHASER, Tile.PATROL_EAST, Tile.PATROL_NORTH]] = 1 + SHOTS_PER_ROBOT


@scalar
def things_needed(tiles: np.ndarray, items: np.ndarray, pillars: bool) -> int:
    """The most things that `furnish` can make of a room. It must not be given one that needs over MAX_THINGS."""
    count = PILLARS * pillars
    for row in range(tiles.shape[0]):
        for column in range(tiles.shape[1]):
            count += TILE_THINGS[tiles[row, column]] + (items[row, column] != 0)
    return count


@scalar
def _add(room: Record, kind: Kind, x: float, z: float, width: float, base: float, top: float) -> Record:
    """Append a thing with a square footprint."""
    thing = room.things[room.thing_count]
    room.thing_count += 1
    thing.kind, thing.present, thing.anchor = kind.value, True, NOTHING
    thing.x, thing.z, thing.bottom, thing.top = x, z, base, top
    thing.home_x, thing.home_z, thing.home_top = x, z, top
    thing.half_x = thing.half_z = width / 2
    thing.solid = kind == Kind.CUBE or Kind.PILLAR.value <= kind.value <= Kind.ARM.value
    thing.deadly = kind.value >= Kind.FLAMER.value
    thing.is_round = kind in (Kind.KEY, Kind.ORB, Kind.PILLAR) or (thing.deadly and kind != Kind.FLAME)
    return thing


@scalar
def _set_moving(dice: Record, thing: Record, east: float, up: float, north: float, rate: float) -> None:
    thing.travel_x, thing.travel_y, thing.travel_z = east, up, north
    thing.rate = rate * uniform(dice, 1 - RATE_SPREAD, 1 + RATE_SPREAD)
    thing.phase, thing.outbound = uniform(dice, 0.0, 1.0), happens(dice, 0.5)


@scalar
def _set_spinning(dice: Record, thing: Record, rate: float) -> None:
    thing.yaw, thing.spin = uniform(dice, 0.0, math.tau), rate if happens(dice, 0.5) else -rate


@scalar
def _add_terrain(dice: Record, room: Record, tile: int, x: float, z: float) -> None:
    """The last thing added is the one on which an item would rest."""
    if tile == Tile.LOW_STACK:
        _add(room, Kind.BLOCK, x, z, 3.0, 0.0, 0.8)
    elif tile == Tile.HIGH_STACK:
        _add(room, Kind.BLOCK, x, z, 3.6, 0.0, 0.8)
        _add(room, Kind.BLOCK, x, z, 2.2, 0.8, 1.8)
    elif tile == Tile.TALL_BLOCK:
        _add(room, Kind.BLOCK, x, z, 3.6, 0.0, 3.0)
    elif tile == Tile.TURNING_STACK:
        _add(room, Kind.BLOCK, x, z, 3.8, 0.0, 1.8)
        _set_spinning(dice, _add(room, Kind.PLATFORM, x, z, 1.8, 1.8, 4.0), STACK_SPIN)
    elif tile == Tile.RISING:
        _set_moving(dice, _add(room, Kind.PLATFORM, x, z, 3.0, 0.0, 0.1), 0.0, 4.5, 0.0, MOVER_RATE)
    elif tile == Tile.ARM:
        _add(room, Kind.PILLAR, x, z, 0.7, 0.0, 1.4)
        arm = _add(room, Kind.ARM, x, z, 0.35, 0.45, 1.0)
        arm.half_z = TILE / 2 - 0.2
        _set_spinning(dice, arm, uniform(dice, *ARM_SPIN))
    elif tile == Tile.ISLAND:
        _add(room, Kind.BLOCK, x, z, 3.0, PIT_BOTTOM, 0.0)
    elif tile == Tile.SINKING:
        _set_moving(dice, _add(room, Kind.PLATFORM, x, z, TILE - 0.04, PIT_BOTTOM, 0.0), 0.0, -2.0, 0.0, MOVER_RATE)
    elif tile == Tile.BOBBING:
        _set_moving(dice, _add(room, Kind.PLATFORM, x, z, 3.0, PIT_BOTTOM, -1.5), 0.0, 3.0, 0.0, MOVER_RATE)
    elif tile == Tile.FERRY_EAST or tile == Tile.FERRY_NORTH:
        north = TILE * (tile - Tile.FERRY_EAST.value)
        _set_moving(dice, _add(room, Kind.PLATFORM, x, z, 3.5, 0.4, 1.0), TILE - north, 0.0, north, SHUTTLE_RATE)


@scalar
def _add_robot(dice: Record, room: Record, tile: int, x: float, z: float) -> None:
    """A robot is followed in the room's list by its flame or by its shots."""
    index = room.thing_count
    kind = Kind.FLAMER if tile == Tile.FLAMER else Kind.CHASER if tile == Tile.CHASER else Kind.PATROLLER
    robot = _add(room, kind, x, z, 2 * ROBOT_RADIUS, 0.0, ROBOT_HEIGHT)
    if kind == Kind.FLAMER:
        _set_spinning(dice, robot, FLAMER_TURN_RATE)
        flame = _add(room, Kind.FLAME, x, z, 0.5, 0.6, 1.2)
        flame.half_z, flame.anchor = FLAME_LENGTH / 2, index
        return
    robot.yaw = uniform(dice, 0.0, math.tau)
    if kind == Kind.PATROLLER:
        north = TILE * (tile - Tile.PATROL_EAST.value)
        _set_moving(dice, robot, TILE - north, 0.0, north, SHUTTLE_RATE)
    for _ in range(SHOTS_PER_ROBOT):
        _add(room, Kind.SHOT, x, z, 2 * SHOT_RADIUS, 0.0, 0.0).present = False


@scalar
def _add_item(dice: Record, room: Record, item: int, x: float, z: float, anchor: int, scattered: bool) -> None:
    if anchor == NOTHING and scattered:
        scatter = SCATTER if item <= Kind.ORB else CUBE_SCATTER
        x, z = x + uniform(dice, -scatter, scatter), z + uniform(dice, -scatter, scatter)
    if item == Kind.CUBE:
        _add(room, Kind.CUBE, x, z, CUBE_SIZE, 0.0, CUBE_SIZE)
    elif item == Kind.TARGET:
        _add(room, Kind.TARGET, x, z, 2.0, 0.0, PLATE_HEIGHT)
    elif item == Kind.PAD:
        _add(room, Kind.PAD, x, z, 1.5, 0.0, PLATE_HEIGHT)
    else:  # It hovers over its anchor or over the ground; `move_things` sets its height.
        _add(room, Kind.KEY if item == Kind.KEY else Kind.ORB, x, z, 2 * PICKUP_RADIUS, 0.0, 0.0).anchor = anchor


@scalar
def _add_pillars(world: Record, room: Record) -> None:
    """Four pillars, in the corners or one tile in from them. The latter need ground all round."""
    inset = 1 if happens(world.dice, PILLAR_CHANCE) else 0
    reach = half_room(world) - max(inset * TILE, PILLAR_RADIUS)
    for north in range(2):
        for east in range(2):
            grounded = True
            for rows in range(inset + 1):
                for columns in range(inset + 1):
                    row = world.room_size - 1 - rows if north else rows
                    column = world.room_size - 1 - columns if east else columns
                    grounded &= has_ground(room.tiles[row, column])
            if grounded:
                x, z = room.x + (2 * east - 1) * reach, room.z + (2 * north - 1) * reach
                _add(room, Kind.PILLAR, x, z, 2 * PILLAR_RADIUS, 0.0, CEILING)


@scalar
def furnish(world: Record, room: Record, pillars: bool, scattered: bool) -> None:
    room.x, room.z = room.cell_x * (world.room_size + 1) * TILE, room.cell_z * (world.room_size + 1) * TILE
    for row in range(world.room_size):
        for column in range(world.room_size):
            tile, x, z = room.tiles[row, column], room.x + tile_centre(world, column), room.z + tile_centre(world, row)
            room.has_pits |= not has_ground(tile)
            pillars &= tile != Tile.CHASER
            if Tile.FLAMER <= tile <= Tile.PATROL_NORTH:
                _add_robot(world.dice, room, tile, x, z)
            else:
                _add_terrain(world.dice, room, tile, x, z)
            if room.items[row, column] != Kind.NONE:
                anchor = NOTHING if tile == Tile.FLAT else room.thing_count - 1
                _add_item(world.dice, room, room.items[row, column], x, z, anchor, scattered)
    if pillars and room.role != Role.PUZZLE:
        _add_pillars(world, room)
