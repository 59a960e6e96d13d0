"""How far an errand is from done, in units of walking on open ground.

The estimate only guides the search. What can really be walked or jumped is left to the game to say.
"""

import math

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.expert.pushing import CONTACT
from enactive.tower.expert.records import FAR, Task
from enactive.tower.geometry import SIDE_X, SIDE_Z, clamp, half_room, thing_distance, tile_index, to_doorway
from enactive.tower.rules import BODY_RADIUS, FLAME_LENGTH, PICKUP_HOVER, PUSH_SHARE, STEP_UP
from enactive.tower.state import NOTHING, Kind, Record, Tile

# The toll of crossing one unit of each kind of tile, and of the things on it.
TILE_TOLLS = np.ones(len(Tile))
TILE_TOLLS[[Tile.ISLAND, Tile.SINKING, Tile.ARM, Tile.PATROL_EAST, Tile.PATROL_NORTH]] = 2.0
TILE_TOLLS[Tile.BOBBING] = 3.0
TILE_TOLLS[[Tile.FERRY_EAST, Tile.FERRY_NORTH, Tile.FERRY_LANE]] = 5.0
TILE_TOLLS[Tile.PIT] = 60.0
OBSTACLE_TOLL, FLAME_TOLL, PUZZLE_TOLL = 2.0, 4.0, 8.0

TURN_TOLL = 1.5  # For each radian by which the agent faces away from its way.
CLIMB_RANGE = 3.0  # Height gained this near to a raised key or orb counts as progress.
PUSH_ZONE_LENGTH, PUSH_ZONE_HALF_WIDTH = 2.4, 0.65  # Behind the cube.
PUSH_ZONE_BONUS = 4.0
PUSH_TOLERANCE = 0.25
STOPPED_SPEED = 2.0  # A faster body would carry the cube past the end of its push.
SETTLED = 0.01  # A distance that falls by less has converged.


@scalar
def _cells(world: Record) -> int:
    return int(2 * half_room(world))


@scalar
def cell_of(world: Record, offset: float) -> int:
    """The row or column at `offset` from the centre of the room; beyond a wall, the nearest."""
    return min(max(int(offset + half_room(world)), 0), _cells(world) - 1)


@scalar
def _mark(world: Record, room: Record, desk: Record, thing: Record, margin: float, toll: float) -> None:
    """Charge for the cells within `margin` of a thing."""
    reach, corner = thing.half_x + thing.half_z + margin, 0.5 - half_room(world)
    east, north = thing.x - room.x, thing.z - room.z
    for row in range(cell_of(world, north - reach), cell_of(world, north + reach) + 1):
        for column in range(cell_of(world, east - reach), cell_of(world, east + reach) + 1):
            if thing_distance(thing, room.x + corner + column, room.z + corner + row)[0] < margin:
                desk.toll[row, column] = max(desk.toll[row, column], toll)


@scalar
def _set_tolls(world: Record, room: Record, desk: Record) -> None:
    corner = 0.5 - half_room(world)
    for row in range(_cells(world)):
        for column in range(_cells(world)):
            tile = room.tiles[tile_index(world, corner + row), tile_index(world, corner + column)]
            desk.toll[row, column] = TILE_TOLLS[tile]
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.kind == Kind.FLAMER:
            _mark(world, room, desk, thing, FLAME_LENGTH, FLAME_TOLL)
        elif thing.kind == Kind.CUBE or (thing.kind == Kind.PAD and desk.errand.task == Task.PUSH):
            _mark(world, room, desk, thing, BODY_RADIUS, PUZZLE_TOLL)
        elif thing.solid and thing.kind != Kind.ARM and max(thing.top, thing.travel_y) > STEP_UP:
            _mark(world, room, desk, thing, BODY_RADIUS, OBSTACLE_TOLL + max(thing.home_top, 0.0) / 2)


@scalar
def _sweep(desk: Record, cells: int, southward: bool, westward: bool) -> bool:
    """One pass of the fast sweeping method (Zhao 2005). Returns whether any distance fell."""
    distance, changed = desk.distance, False
    for north in range(cells):
        row = cells - 1 - north if southward else north
        for east in range(cells):
            column = cells - 1 - east if westward else east
            across = min(distance[row, max(column - 1, 0)], distance[row, min(column + 1, cells - 1)])
            along = min(distance[max(row - 1, 0), column], distance[min(row + 1, cells - 1), column])
            toll, found = desk.toll[row, column], min(across, along)
            if found >= distance[row, column]:
                continue
            if abs(across - along) < toll:
                found = (across + along + math.sqrt(2 * toll**2 - (across - along) ** 2)) / 2
            else:
                found += toll
            if found < distance[row, column] - SETTLED:
                distance[row, column], changed = found, True
    return changed


@scalar
def survey(world: Record, desk: Record) -> None:
    """Fill `desk.distance` with the cost of the way from each cell to the errand's place."""
    errand, room, cells = desk.errand, world.rooms[world.body.room], _cells(world)
    _set_tolls(world, room, desk)
    east, north = errand.x - room.x + half_room(world) - 0.5, errand.z - room.z + half_room(world) - 0.5
    for row in range(cells):
        for column in range(cells):
            gap = math.sqrt((column - east) ** 2 + (row - north) ** 2)
            desk.distance[row, column] = gap * desk.toll[row, column] if gap < 0.99 else FAR
    desk.distance[cell_of(world, errand.z - room.z), cell_of(world, errand.x - room.x)] = 0.0
    sweeps = quiet = 0
    while quiet < 2:
        quiet = 0 if _sweep(desk, cells, sweeps & 1 == 1, sweeps & 2 == 2) else quiet + 1
        sweeps += 1


@scalar
def _distance_at(world: Record, room: Record, desk: Record, x: float, z: float) -> float:
    """The map, interpolated, and continued into the doorways: downhill in the one to leave by."""
    last, corner = _cells(world) - 1, 0.5 - half_room(world)
    east, north = x - room.x - corner, z - room.z - corner
    inner_east, inner_north = clamp(east, 0.0, float(last)), clamp(north, 0.0, float(last))
    row, column = min(int(inner_north), last - 1), min(int(inner_east), last - 1)
    right, up, distance = inner_east - column, inner_north - row, desk.distance
    total = (1 - up) * ((1 - right) * distance[row, column] + right * distance[row, column + 1])
    total += up * ((1 - right) * distance[row + 1, column] + right * distance[row + 1, column + 1])
    total += abs(east - inner_east) + abs(north - inner_north)
    if desk.errand.task == Task.LEAVE:
        total -= 2 * max(to_doorway(world, room, desk.errand.side, x, z)[0] + 0.5, 0.0)
    return total


@scalar
def _turn_to(body: Record, east: float, north: float) -> float:
    return TURN_TOLL * abs((math.atan2(east, north) - body.heading + math.pi) % math.tau - math.pi)


@scalar
def _walk(world: Record, room: Record, desk: Record) -> float:
    x, z = world.body.x, world.body.z
    east = _distance_at(world, room, desk, x - 0.5, z) - _distance_at(world, room, desk, x + 0.5, z)
    north = _distance_at(world, room, desk, x, z - 0.5) - _distance_at(world, room, desk, x, z + 0.5)
    return _distance_at(world, room, desk, x, z) + _turn_to(world.body, east, north)


@scalar
def _push(world: Record, room: Record, desk: Record) -> tuple[float, bool]:
    errand, body, cube = desk.errand, world.body, room.things[desk.errand.cube]
    east, north = float(SIDE_X[errand.side]), float(SIDE_Z[errand.side])
    ahead = (errand.cube_x - cube.x) * east + (errand.cube_z - cube.z) * north
    astray = abs((errand.cube_x - cube.x) * north - (errand.cube_z - cube.z) * east)
    behind = (cube.x - body.x) * east + (cube.z - body.z) * north
    aside = abs((cube.x - body.x) * north - (cube.z - body.z) * east)
    remaining = (abs(ahead) + 2 * astray) / PUSH_SHARE
    if 0 < behind < PUSH_ZONE_LENGTH and aside < PUSH_ZONE_HALF_WIDTH and body.y < STEP_UP:
        remaining += behind - CONTACT + aside + _turn_to(body, east, north)
    else:
        remaining += PUSH_ZONE_BONUS + _walk(world, room, desk)
    stopped = math.hypot(body.speed_x, body.speed_z) < STOPPED_SPEED
    return remaining, room.solved or (stopped and abs(ahead) < PUSH_TOLERANCE and astray < 2 * PUSH_TOLERANCE)


@scalar
def estimate(world: Record, desk: Record) -> tuple[float, bool]:
    """How much of the errand remains, and whether it is done. FAR marks a state from which not to go on."""
    errand, body, room = desk.errand, world.body, world.rooms[desk.errand.room]
    if world.climbed:
        return 0.0, True
    if body.room != errand.room:
        arrived = errand.task == Task.LEAVE and body.room == room.doors[errand.side].neighbour
        return 0.0 if arrived else FAR, arrived
    if errand.task == Task.PUSH:
        return (FAR, False) if room.things[errand.cube].bottom < 0 else _push(world, room, desk)
    remaining, done = _walk(world, room, desk), errand.task == Task.IDLE
    if errand.task == Task.FETCH:
        thing = room.things[errand.thing]
        height = max(thing.bottom - PICKUP_HOVER, 0.0)
        near = math.hypot(thing.x - body.x, thing.z - body.z) < CLIMB_RANGE
        remaining, done = remaining + height - near * clamp(body.y, 0.0, height), not thing.present
    elif errand.task == Task.RESET and errand.cube != NOTHING:
        cube = room.things[errand.cube]
        done = cube.x == cube.home_x and cube.z == cube.home_z
    return remaining, done
