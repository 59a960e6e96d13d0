"""The cube's route to its target: straight pushes along the axes, with room for the body behind it."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.expert.records import CUBE_CELL, FAR, Task
from enactive.tower.geometry import SIDE_X, SIDE_Z, ground_at, half_room, thing_distance
from enactive.tower.rules import BODY_RADIUS, CUBE_SIZE, FLAME_LENGTH, STEP_UP
from enactive.tower.state import Kind, Record

CONTACT = CUBE_SIZE / 2 + BODY_RADIUS  # From the cube's centre to that of a body that pushes it.
RUN_UP = 1.5  # The same for a body that is about to.
MARGIN = 0.9  # A push is not exact, so the route keeps this far from trouble where it can.
TARGET_INSET = 0.1
WALL_GAP = BODY_RADIUS + 0.1

# Tolls, in cells of plain pushing.
TURN_TOLL, RISK_TOLL, DANGER_TOLL = 16.0, 3.0, 60.0


@scalar
def _firm(world: Record, room: Record, x: float, z: float) -> bool:
    inside = max(abs(x - room.x), abs(z - room.z)) < half_room(world) - WALL_GAP
    return inside and ground_at(world, room, x, z)


@scalar
def _toll(world: Record, room: Record, x: float, z: float, side: int) -> float:
    """Of pushing the cube one cell from here toward `side`."""
    east, north = SIDE_X[side], SIDE_Z[side]
    body_x, body_z = x - CONTACT * east, z - CONTACT * north
    if not (_firm(world, room, x, z) and _firm(world, room, body_x, body_z)):
        return FAR
    roomy = (
        _firm(world, room, x + MARGIN * (east + north), z + MARGIN * (north + east))
        and _firm(world, room, x + MARGIN * (east - north), z + MARGIN * (north - east))
        and _firm(world, room, body_x - MARGIN * east, body_z - MARGIN * north)
    )
    toll = 1.0 if roomy else RISK_TOLL
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.kind == Kind.PAD:
            gap = thing_distance(thing, body_x, body_z)[0] - BODY_RADIUS
        elif thing.kind == Kind.FLAMER:
            gap = thing_distance(thing, body_x, body_z)[0] - FLAME_LENGTH
        elif thing.kind == Kind.PATROLLER:
            beyond_x = abs(body_x - thing.home_x - thing.travel_x / 2) - thing.travel_x / 2
            beyond_z = abs(body_z - thing.home_z - thing.travel_z / 2) - thing.travel_z / 2
            toll += RISK_TOLL * (max(beyond_x, beyond_z) < 2 * MARGIN)
            continue
        elif thing.solid and thing.kind != Kind.CUBE and thing.top > STEP_UP:
            gap = thing_distance(thing, body_x, body_z)[0] - CONTACT
        else:
            continue
        if gap < 0 and thing.kind == Kind.PAD:
            return FAR
        toll += DANGER_TOLL if gap < CUBE_CELL / 2 else RISK_TOLL if gap < MARGIN else 0.0
    return toll


@scalar
def _best_turn(desk: Record, row: int, column: int) -> tuple[float, int]:
    """The cost and the side of the best route that begins here, with the body yet to get behind the cube."""
    least, best = FAR, 0
    for side in range(4):
        cost = TURN_TOLL + desk.cube_distance[side, row, column]
        if cost < least:  # The toll one cell back tells whether there is room for a run-up.
            cost += min(desk.cube_toll[side, row - SIDE_Z[side], column - SIDE_X[side]], DANGER_TOLL)
        if cost < least:
            least, best = cost, side
    return least, best


@scalar
def _relax(desk: Record, cells: int) -> bool:
    """Extend every route back by one straight push. Returns whether any became cheaper."""
    distance, changed = desk.cube_distance, False
    for side in range(4):
        for lane in range(cells):
            for back in range(1, cells):
                along = cells - 1 - back if side < 2 else back
                row, column = (along, lane) if side % 2 == 0 else (lane, along)
                if desk.cube_toll[side, row, column] >= FAR:
                    continue
                next_row, next_column = row + SIDE_Z[side], column + SIDE_X[side]
                turning = _best_turn(desk, next_row, next_column)[0]
                cost = desk.cube_toll[side, row, column] + min(distance[side, next_row, next_column], turning)
                if cost < distance[side, row, column]:
                    distance[side, row, column], changed = cost, True
    return changed


@scalar
def plan_push(world: Record, room: Record, desk: Record, target: Record) -> bool:
    """Set the errand to the first straight push of the best route. Returns whether there is a route."""
    errand, cube, distance = desk.errand, room.things[desk.errand.cube], desk.cube_distance
    cells = int(2 * half_room(world) / CUBE_CELL)
    cube_row = int((cube.z - room.z + half_room(world)) / CUBE_CELL)
    cube_column = int((cube.x - room.x + half_room(world)) / CUBE_CELL)
    for row in range(cells):  # The grid passes through the cube, so that rounding cannot hide or invent a route.
        for column in range(cells):
            x, z = cube.x + (column - cube_column) * CUBE_CELL, cube.z + (row - cube_row) * CUBE_CELL
            arrived = max(abs(x - target.x), abs(z - target.z)) < target.half_x - TARGET_INSET
            for side in range(4):
                desk.cube_toll[side, row, column] = _toll(world, room, x, z, side)
                distance[side, row, column] = 0.0 if arrived else FAR
    while _relax(desk, cells):
        pass
    row, column = cube_row, cube_column
    least, side = _best_turn(desk, row, column)
    for facing in range(4):
        east, north = cube.x - CONTACT * SIDE_X[facing], cube.z - CONTACT * SIDE_Z[facing]
        if math.hypot(east - world.body.x, north - world.body.z) < MARGIN and distance[facing, row, column] < least:
            least, side = distance[facing, row, column], facing
    if cube.bottom < 0 or least >= FAR:
        return False
    while distance[side, row, column] > 0:
        row, column = row + SIDE_Z[side], column + SIDE_X[side]
        if _best_turn(desk, row, column)[0] <= distance[side, row, column]:
            break
    errand.task, errand.side = Task.PUSH.value, side
    errand.x, errand.z = cube.x - RUN_UP * SIDE_X[side], cube.z - RUN_UP * SIDE_Z[side]
    errand.cube_x, errand.cube_z = cube.x + (column - cube_column) * CUBE_CELL, cube.z + (row - cube_row) * CUBE_CELL
    return True
