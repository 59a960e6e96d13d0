"""One tick of the body: an upright cylinder that runs, jumps, rides platforms and pushes the cube."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.geometry import (
    box_distance,
    clamp,
    from_doorway,
    half_room,
    has_ground,
    thing_distance,
    tile_centre,
    to_doorway,
    touches,
)
from enactive.tower.rules import (
    AIR_SPEED_SHARE,
    BODY_GRAVITY,
    BODY_HEIGHT,
    BODY_RADIUS,
    CEILING,
    DOOR_HALF_WIDTH,
    DOOR_HEIGHT,
    JUMP_SPEED,
    LEAF_RECESS,
    PIT_BOTTOM,
    PUSH_SHARE,
    RESPONSE,
    SPEED,
    STEP_UP,
    TICK,
    TILE,
    TURN_RATE,
)
from enactive.tower.state import NOTHING, Door, Kind, Record

# Less than the body's radius, so that no push can carry it through a leaf or round a doorpost.
MAX_SHIFT = 0.24
FOOT_RADIUS = 0.2  # Less than the body's, so that brushing a side is not standing on the top.
AVATAR_TURN_SHARE = 0.2
SLACK = 1e-6


@scalar
def _steer(body: Record, forward: int, turn: int, jump: bool, right: int) -> None:
    body.heading = (body.heading + turn * TURN_RATE * TICK) % math.tau
    sin, cos = math.sin(body.heading), math.cos(body.heading)
    speed = SPEED if body.grounded else SPEED * AIR_SPEED_SHARE
    body.speed_x += RESPONSE * (speed * (forward * sin + right * cos) - body.speed_x)
    body.speed_z += RESPONSE * (speed * (forward * cos - right * sin) - body.speed_z)
    if forward or right:
        travel = body.heading + math.atan2(right, forward)
        body.facing += AVATAR_TURN_SHARE * ((travel - body.facing + math.pi) % math.tau - math.pi)
        body.facing %= math.tau
    if jump and body.grounded:
        body.speed_y, body.grounded = JUMP_SPEED, False


@scalar
def _ride(body: Record, platform: Record) -> None:
    turn, east, north = platform.spin * TICK, body.x - platform.x, body.z - platform.z
    body.x += platform.speed_x * TICK + turn * north
    body.z += platform.speed_z * TICK - turn * east


@scalar
def keep_in_room(world: Record, room: Record, thing: Record) -> None:
    reach = half_room(world) - thing.half_x
    thing.x, thing.z = clamp(thing.x, room.x - reach, room.x + reach), clamp(thing.z, room.z - reach, room.z + reach)


@scalar
def _leave_solids(world: Record, room: Record) -> None:
    body = world.body
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.solid and touches(thing, body.x, body.z, BODY_RADIUS, body.y + STEP_UP, body.y + BODY_HEIGHT):
            distance, away_x, away_z = thing_distance(thing, body.x, body.z)
            if thing.kind == Kind.CUBE and not room.solved:
                push = min(BODY_RADIUS - distance, MAX_SHIFT) * PUSH_SHARE
                thing.x, thing.z = thing.x - away_x * push, thing.z - away_z * push
                keep_in_room(world, room, thing)
                distance, away_x, away_z = thing_distance(thing, body.x, body.z)
            body.x += away_x * (BODY_RADIUS - distance)
            body.z += away_z * (BODY_RADIUS - distance)


@scalar
def _nearest_ground(world: Record, room: Record) -> tuple[float, float, float]:
    """Signed distance from the body to the nearest tile with ground, and the direction away from it."""
    body, nearest = world.body, (math.inf, 0.0, 0.0)
    east, north = body.x - room.x, body.z - room.z
    if not room.has_pits or max(abs(east), abs(north)) > half_room(world):
        return -TILE, 0.0, 0.0
    for row in range(world.room_size):
        for column in range(world.room_size):
            if has_ground(room.tiles[row, column]):
                found = box_distance(
                    east - tile_centre(world, column), north - tile_centre(world, row), TILE / 2, TILE / 2
                )
                if found[0] < nearest[0]:
                    nearest = found
    return nearest


@scalar
def _confine(world: Record, room: Record) -> float:
    """Keep the body inside the room and its open doorways. Returns the height of the ceiling over it."""
    body, ceiling = world.body, CEILING
    for side in range(4):
        out, along = to_doorway(world, room, side, body.x, body.z)
        if out <= -BODY_RADIUS + SLACK:
            continue
        leaf, gap = room.doors[side], DOOR_HALF_WIDTH - abs(along)
        if leaf.kind == Door.NONE or gap <= 0 or body.y + BODY_HEIGHT > DOOR_HEIGHT + SLACK:
            out = -BODY_RADIUS
        else:
            ceiling, before_post = DOOR_HEIGHT, max(-out, 0.0)
            distance = math.sqrt(gap**2 + before_post**2)
            if distance < BODY_RADIUS:
                out -= before_post * (BODY_RADIUS / distance - 1)
                along -= math.copysign(gap * (BODY_RADIUS / distance - 1), along)
            if leaf.lift < 1 and abs(out - LEAF_RECESS) < BODY_RADIUS:
                out = LEAF_RECESS + math.copysign(BODY_RADIUS, out - LEAF_RECESS)
            if out > TILE / 2:
                body.room = leaf.neighbour
        body.x, body.z = from_doorway(world, room, side, out, along)
    return ceiling


@scalar
def footing(world: Record, room: Record) -> tuple[float, int]:
    """The height of what is under the body, and which thing that is, if any."""
    body, height, support = world.body, PIT_BOTTOM, NOTHING
    if body.y + STEP_UP >= 0 and _nearest_ground(world, room)[0] < FOOT_RADIUS:
        height = 0.0
    for index in range(room.thing_count):
        thing = room.things[index]
        underfoot = thing.solid and thing.top <= body.y + STEP_UP
        if underfoot and touches(thing, body.x, body.z, FOOT_RADIUS, height, CEILING):
            height, support = thing.top, index
    return height, support


@scalar
def _fall(world: Record, room: Record, ceiling: float) -> None:
    body = world.body
    ground, support = footing(world, room)
    body.y += (body.speed_y - BODY_GRAVITY * TICK / 2) * TICK
    body.speed_y -= BODY_GRAVITY * TICK
    if body.y + BODY_HEIGHT > ceiling:
        body.y, body.speed_y = ceiling - BODY_HEIGHT, min(body.speed_y, 0.0)
    # Feet stay on a platform that sinks under them.
    body.grounded = body.speed_y <= 0 and body.y <= ground + (STEP_UP if body.grounded else 0.0)
    body.y = max(body.y, ground)
    body.support = NOTHING
    if body.grounded:
        body.y, body.speed_y, body.support = ground, 0.0, support


@scalar
def move_body(world: Record, forward: int, turn: int, jump: bool, right: int) -> None:
    """`forward`, `turn` (clockwise) and `right` are -1, 0 or 1."""
    body, room = world.body, world.rooms[world.body.room]
    start_x, start_z = body.x, body.z
    _steer(body, forward, turn, jump, right)
    if body.support != NOTHING:
        _ride(body, room.things[body.support])
    body.x += body.speed_x * TICK
    body.z += body.speed_z * TICK
    _leave_solids(world, room)
    for _ in range(2 if body.y + STEP_UP < 0 else 0):  # The sides of a pit; two meet in its corners.
        distance, away_x, away_z = _nearest_ground(world, room)
        body.x += away_x * max(BODY_RADIUS - distance, 0.0)
        body.z += away_z * max(BODY_RADIUS - distance, 0.0)
    shift = math.sqrt((body.x - start_x) ** 2 + (body.z - start_z) ** 2)
    if shift > MAX_SHIFT:
        body.x = start_x + (body.x - start_x) * MAX_SHIFT / shift
        body.z = start_z + (body.z - start_z) * MAX_SHIFT / shift
    _fall(world, room, _confine(world, room))
    body.stride = body.stride + math.sqrt(body.speed_x**2 + body.speed_z**2) * TICK if forward or right else 0.0
