"""Where the camera stands. It is always in open space that the agent's head has a clear line to."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.geometry import clamp, inside_solid, opposite, to_doorway
from enactive.tower.rules import CEILING, DOOR_HALF_WIDTH, DOOR_HEIGHT, LEAF_RECESS, TILE
from enactive.tower.state import NOTHING, Door, Record

FIELD_OF_VIEW = math.radians(70)
EYE_HEIGHT = 1.5
BOOM_HEIGHT, BOOM_LENGTH, BOOM_TILT = 2.0, 2.5, math.radians(10)
CLEARANCE = 0.15  # Less than the body's radius, so there is always room for the camera over the body.
BOOM_STEPS, BOOM_REFINEMENTS = 10, 6  # A step is shorter than two clearances, so it cannot skip a leaf.
LOWEST = 0.3  # The camera stays over the floor while the body sinks into a pit.
LEAST_DETAIL = 0.3


@scalar
def _doorway_at(world: Record, room: Record, x: float, z: float, margin: float) -> int:
    """The side whose wall this point is within `margin` of or beyond, if any."""
    for side in range(4):
        if to_doorway(world, room, side, x, z)[0] > -margin:
            return side
    return NOTHING


@scalar
def _is_clear(world: Record, room: Record, x: float, y: float, z: float) -> bool:
    side = _doorway_at(world, room, x, z, CLEARANCE)
    if side == NOTHING:
        return not inside_solid(room, x, y, z, CLEARANCE)
    leaf = room.doors[side]
    out, along = to_doorway(world, room, side, x, z)
    if leaf.kind == Door.NONE or abs(along) > DOOR_HALF_WIDTH - CLEARANCE or y > DOOR_HEIGHT - CLEARANCE:
        return False
    if abs(out - LEAF_RECESS) < CLEARANCE:
        return leaf.lift == 1
    if out > TILE - LEAF_RECESS - CLEARANCE:
        return out < TILE and world.rooms[leaf.neighbour].doors[opposite(side)].lift == 1
    return True


@scalar
def _boom(world: Record, canvas: Record) -> float:
    """How far the camera can back away from the body before something is in its way."""
    body, room = world.body, world.rooms[world.body.room]
    length, step, refinements = 0.0, BOOM_LENGTH / BOOM_STEPS, 0
    while length < BOOM_LENGTH and refinements <= BOOM_REFINEMENTS:
        trial = length + step
        clear = _is_clear(world, room, body.x - trial * canvas.sin, canvas.y, body.z - trial * canvas.cos)
        if clear:
            length = trial
        if refinements > 0 or not clear:
            step, refinements = step / 2, refinements + 1
    return length


@scalar
def place_camera(world: Record, canvas: Record, size: int) -> None:
    body, room, third_person = world.body, world.rooms[world.body.room], world.settings.agent_perspective == 1
    canvas.sin, canvas.cos = math.sin(body.heading), math.cos(body.heading)
    ceiling = CEILING if _doorway_at(world, room, body.x, body.z, CLEARANCE) == NOTHING else DOOR_HEIGHT
    canvas.y = clamp(body.y + (BOOM_HEIGHT if third_person else EYE_HEIGHT), LOWEST, ceiling - 2 * CLEARANCE)
    canvas.boom = _boom(world, canvas) if third_person else 0.0
    canvas.x, canvas.z = body.x - canvas.boom * canvas.sin, body.z - canvas.boom * canvas.cos
    canvas.room, canvas.side = body.room, _doorway_at(world, room, canvas.x, canvas.z, 0.0)

    focal = size / 2 / math.tan(FIELD_OF_VIEW / 2)
    # On a boundary between rows, so that no ray is exactly level.
    horizon = float(round(size / 2 - focal * math.tan(BOOM_TILT) * third_person))
    if canvas.size != size or canvas.horizon != horizon:
        canvas.size, canvas.focal, canvas.horizon = size, focal, horizon
        for row in range(size):
            slope = (horizon - row - 0.5) / focal
            canvas.slope[row], canvas.run[row] = slope, 1 / slope
            # A floor seen at a slant is squeezed in depth alone; this lies between blur and shimmer.
            canvas.detail[row] = focal * abs(slope) * clamp(1.2 * math.sqrt(abs(slope)), LEAST_DETAIL, 1.0)
