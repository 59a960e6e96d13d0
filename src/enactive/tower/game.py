"""One step of the game: doors, pick-ups, the puzzle, the clock, rewards and endings."""

import numpy as np

from enactive.tower.chance import Purpose, below, open_stream
from enactive.tower.compiled import kernel, scalar
from enactive.tower.enemies import move_enemies
from enactive.tower.generation.floor import build_floor, open_floor
from enactive.tower.geometry import ground_at, opposite, thing_distance, to_doorway, touches
from enactive.tower.motion import move_body
from enactive.tower.rules import (
    BODY_HEIGHT,
    BODY_RADIUS,
    CUBE_SIZE,
    DOOR_HEIGHT,
    DOOR_REACH,
    DOOR_SECONDS,
    FATAL_HEIGHT,
    FLOOR_TIME,
    GRAVITY,
    LEAF_RECESS,
    MAX_KEYS,
    NUMBERED_TOWERS,
    ORB_TIME,
    PIT_BOTTOM,
    STARTING_TIME,
    TICK,
    TICKS_PER_STEP,
    TOWERS,
)
from enactive.tower.state import NOTHING, Door, Ending, Kind, Record
from enactive.tower.things import move_things

FLOOR_REWARD = 1.0
CONTACT = BODY_RADIUS + 0.01
SIGNS = (0, 1, -1)  # What the options of a three-way branch mean: none, one way, the other.


@scalar
def _set_open(world: Record, leaf: Record, is_open: bool) -> None:
    """A leaf pays as it opens, and takes that back if it shuts."""
    world.reward += world.settings.door_reward * (int(is_open) - int(leaf.open))
    leaf.open = is_open


@scalar
def _use_doors(world: Record, room: Record) -> None:
    body = world.body
    for side in range(4):
        leaf = room.doors[side]
        if leaf.kind == Door.NONE:
            continue
        out, along = to_doorway(world, room, side, body.x, body.z)
        near = (out - LEAF_RECESS) ** 2 + along**2 < DOOR_REACH**2 and body.y < DOOR_HEIGHT
        if leaf.kind == Door.ONE_WAY:
            _set_open(world, leaf, near)
        elif leaf.kind == Door.BARRED:
            _set_open(world, leaf, near and (leaf.open or out > LEAF_RECESS))
        elif leaf.kind == Door.EXIT:
            world.climbed |= out > LEAF_RECESS - CONTACT
        elif near and not leaf.open and (leaf.kind == Door.ORDINARY or (leaf.kind == Door.LOCKED and world.keys > 0)):
            world.keys -= leaf.kind == Door.LOCKED
            _set_open(world, leaf, True)


@scalar
def _slide(leaf: Record) -> None:
    leaf.lift = min(max(leaf.lift + (TICK if leaf.open else -TICK) / DOOR_SECONDS, 0.0), 1.0)


@scalar
def _run_puzzle(world: Record, room: Record, cube: Record) -> None:
    """The cube drops into a pit, comes home when the pad is stepped on, and solves the room over its target."""
    body = world.body
    if cube.bottom < 0 or not ground_at(world, room, cube.x, cube.z):
        cube.speed_y -= GRAVITY * TICK
        cube.bottom = max(cube.bottom + cube.speed_y * TICK, PIT_BOTTOM)
    for index in range(room.thing_count):
        plate = room.things[index]
        if plate.kind == Kind.PAD and touches(plate, body.x, body.z, BODY_RADIUS, body.y, body.y + BODY_HEIGHT):
            cube.x, cube.z, cube.bottom, cube.speed_y = cube.home_x, cube.home_z, 0.0, 0.0
        elif plate.kind == Kind.TARGET and cube.bottom == 0 and thing_distance(plate, cube.x, cube.z)[0] < 0:
            room.solved = True
            for side in range(4):
                if room.doors[side].kind == Door.PUZZLE or room.doors[side].kind == Door.ORDINARY:
                    _set_open(world, room.doors[side], True)
    cube.top = cube.bottom + CUBE_SIZE


@scalar
def _meet_things(world: Record, room: Record) -> None:
    body = world.body
    for index in range(room.thing_count):
        thing = room.things[index]
        if thing.kind == Kind.CUBE and not room.solved:
            _run_puzzle(world, room, thing)
        if thing.solid or not touches(thing, body.x, body.z, BODY_RADIUS, body.y, body.y + BODY_HEIGHT):
            continue
        if thing.deadly:
            world.ending = Ending.KILLED.value
        elif thing.kind == Kind.KEY and world.keys < MAX_KEYS:
            thing.present = False
            world.keys += 1
            world.reward += world.settings.key_reward
        elif thing.kind == Kind.ORB:
            thing.present = False
            world.time += ORB_TIME
            world.reward += world.settings.orb_reward


@scalar
def play_step(world: Record, move: int, camera: int, jump: int, strafe: int) -> None:
    """Hold an action for the ticks of one step, or until the floor or the episode ends.

    It changes the agent's room and the rooms next to it, and leaves the rest of the floor as it is.
    """
    world.reward, world.climbed = 0.0, False
    for _ in range(TICKS_PER_STEP):
        room = world.rooms[world.body.room]
        world.ticks += 1
        move_things(room, TICK)
        for side in range(4):
            leaf = room.doors[side]
            if leaf.neighbour != NOTHING:
                move_things(world.rooms[leaf.neighbour], TICK)
                move_enemies(world, world.rooms[leaf.neighbour])  # Or shots would hang in the air behind the agent.
                _slide(leaf)
                _slide(world.rooms[leaf.neighbour].doors[opposite(side)])
        move_enemies(world, room)
        move_body(world, SIGNS[move], -SIGNS[camera], jump == 1, SIGNS[strafe])
        _use_doors(world, room)
        _meet_things(world, room)
        if world.body.y < FATAL_HEIGHT:
            world.ending = Ending.FELL.value
        if world.climbed or world.ending != Ending.NONE:
            return


@kernel
def advance(worlds: np.ndarray, actions: np.ndarray) -> None:
    """Step each of [N] worlds whose episode is running, by its row of [N, 4] valid actions.

    A world that has climbed needs `build` before it is drawn or stepped again.
    """
    for index in range(len(worlds)):
        world, action = worlds[index], actions[index]
        if world.ending != Ending.NONE:
            world.reward, world.climbed = 0.0, False  # Its last step has been paid for.
            continue
        play_step(world, action[0], action[1], action[2], action[3])
        world.time -= TICKS_PER_STEP * world.settings.clock
        if world.climbed:
            world.reward += FLOOR_REWARD
            world.time += FLOOR_TIME
            world.floor += 1
            if world.floor >= world.settings.total_floors:
                world.ending = Ending.TOP.value
        if world.time <= 0 and world.ending == Ending.NONE:
            world.ending = Ending.TIME.value


@scalar
def begin_episode(world: Record) -> None:
    settings = world.settings
    drawn = NUMBERED_TOWERS + below(world.towers, TOWERS - NUMBERED_TOWERS)
    world.tower = drawn if settings.tower_seed < 0 else settings.tower_seed
    world.floor, world.time, world.ending = settings.starting_floor, STARTING_TIME, Ending.NONE.value
    world.reward, world.climbed = 0.0, False


@kernel
def build(worlds: np.ndarray, index: int, new_episode: bool) -> None:
    """Build the floor that one world has climbed to, or the first floor of a new episode.

    Its rooms must be all zeros. (Assigning a whole record here would take LLVM many minutes to compile.)
    """
    world = worlds[index]
    if new_episode:
        begin_episode(world)
    build_floor(world)


@kernel
def build_written(worlds: np.ndarray, index: int, pillars: bool, scattered: bool) -> None:
    """Start an episode of one floor, in a world whose rooms already have their cells, doors, tiles and items."""
    world = worlds[index]
    begin_episode(world)
    world.settings.total_floors = world.floor + 1
    open_stream(world, Purpose.CONTENTS)
    open_floor(world, pillars, scattered)
