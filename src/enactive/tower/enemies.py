"""Patrollers and chasers, and the shots that they lob."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.geometry import ground_at, half_room, inside_solid, thing_distance, to_doorway, touches
from enactive.tower.motion import keep_in_room
from enactive.tower.rules import (
    BODY_HEIGHT,
    CHASE_SPEED,
    GRAVITY,
    LOOK_TICKS,
    PIT_BOTTOM,
    SHOT_ANGLE,
    SHOT_RADIUS,
    SHOTS_PER_ROBOT,
    SIGHT,
    STEP_UP,
    TICK,
    TILE,
)
from enactive.tower.state import Door, Kind, Record

SEARCH_TURN = math.pi / 4  # A chaser that sees nobody turns this far before it looks again.


@scalar
def _exposed(world: Record, room: Record) -> bool:
    """Robots overlook an agent in a doorway or on the tile inside the entrance, which makes every spawn safe."""
    for side in range(4):
        out, along = to_doorway(world, room, side, world.body.x, world.body.z)
        if out > 0 or (room.doors[side].kind == Door.ENTRANCE and out > -TILE and abs(along) < TILE / 2):
            return False
    return True


@scalar
def _look(world: Record, room: Record, index: int) -> None:
    """If the agent is in sight, lob a shot at where it now stands; a chaser also sets off toward it."""
    robot, body = room.things[index], world.body
    east, north = body.x - robot.x, body.z - robot.z
    distance = math.sqrt(east**2 + north**2)
    ahead = east * math.sin(robot.yaw) + north * math.cos(robot.yaw) > 0
    seen = ahead and distance < SIGHT and _exposed(world, room)
    if robot.kind == Kind.CHASER:
        robot.yaw = math.atan2(east, north) if seen else (robot.yaw + SEARCH_TURN) % math.tau
        robot.speed_x, robot.speed_z = (
            seen * CHASE_SPEED * math.sin(robot.yaw),
            seen * CHASE_SPEED * math.cos(robot.yaw),
        )
    if seen:
        robot.timer = (robot.timer + 1) % SHOTS_PER_ROBOT
        shot = room.things[index + 1 + robot.timer]
        drop = robot.top - BODY_HEIGHT / 2
        level_speed = distance * math.sqrt(GRAVITY / (2 * (drop + distance * math.tan(SHOT_ANGLE))))
        shot.present, shot.x, shot.z = True, robot.x, robot.z
        shot.bottom, shot.top = robot.top - SHOT_RADIUS, robot.top + SHOT_RADIUS
        shot.speed_x, shot.speed_z = level_speed * east / distance, level_speed * north / distance
        shot.speed_y = level_speed * math.tan(SHOT_ANGLE)


@scalar
def _chase(world: Record, room: Record, robot: Record) -> None:
    """Chasers hover, so pits do not stop them, but blocks do."""
    robot.x += robot.speed_x * TICK
    robot.z += robot.speed_z * TICK
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.solid and touches(thing, robot.x, robot.z, robot.half_x, STEP_UP, robot.top):
            distance, away_x, away_z = thing_distance(thing, robot.x, robot.z)
            robot.x += away_x * (robot.half_x - distance)
            robot.z += away_z * (robot.half_x - distance)
    keep_in_room(world, room, robot)


@scalar
def _fly(world: Record, room: Record, shot: Record) -> None:
    rise = (shot.speed_y - GRAVITY * TICK / 2) * TICK
    shot.x, shot.z = shot.x + shot.speed_x * TICK, shot.z + shot.speed_z * TICK
    shot.bottom, shot.top, shot.speed_y = shot.bottom + rise, shot.top + rise, shot.speed_y - GRAVITY * TICK
    shot.present = not (
        max(abs(shot.x - room.x), abs(shot.z - room.z)) > half_room(world) - SHOT_RADIUS
        or shot.bottom < (0.0 if ground_at(world, room, shot.x, shot.z) else PIT_BOTTOM)
        or inside_solid(room, shot.x, shot.bottom + SHOT_RADIUS, shot.z, SHOT_RADIUS)
    )


@scalar
def move_enemies(world: Record, room: Record) -> None:
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.kind < Kind.PATROLLER or not thing.present:
            continue
        if thing.kind == Kind.SHOT:
            _fly(world, room, thing)
            continue
        if thing.kind == Kind.CHASER:
            _chase(world, room, thing)
        else:
            thing.yaw = math.atan2(thing.travel_x, thing.travel_z) + (0.0 if thing.outbound else math.pi)
        if world.ticks % LOOK_TICKS == 0:
            _look(world, room, index)
