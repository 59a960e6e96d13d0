"""What to do next in the agent's room, worked out from the state alone."""

import math

from enactive.tower.compiled import scalar
from enactive.tower.expert.pushing import plan_push
from enactive.tower.expert.records import Task
from enactive.tower.geometry import from_doorway, opposite, to_doorway
from enactive.tower.rules import LEAF_RECESS, MAX_KEYS
from enactive.tower.state import NOTHING, Door, Kind, Record

HERE, UNREACHED = 4, 5  # In place of the side by which the way to a room begins.
EXIT, WORK, LOCK, NO_USE = range(4)  # Why a room is worth going to, best first. Keys are all fetched before a lock.
ORB_RANGE = 12.0


@scalar
def nearest(world: Record, room: Record, kind: int) -> int:
    """The index of the nearest thing of this kind that is in the room, or NOTHING."""
    best, least = NOTHING, math.inf
    for index in range(room.thing_count):
        thing = room.things[index]
        distance = (thing.x - world.body.x) ** 2 + (thing.z - world.body.z) ** 2
        if thing.present and thing.kind == kind and distance < least:
            best, least = index, distance
    return best


@scalar
def _locked(leaf: Record) -> bool:
    return leaf.kind == Door.LOCKED and not leaf.open


@scalar
def _leads_on(leaf: Record) -> bool:
    """Whether this leaf lets the agent out of its room, given a key."""
    return leaf.neighbour != NOTHING and leaf.kind != Door.BARRED and (leaf.open or leaf.kind != Door.PUZZLE)


@scalar
def _use_of(world: Record, desk: Record, index: int, reached: int) -> tuple[int, int, int]:
    """Why to go to a room, by which side to leave it, and the length of the queue with its neighbours added."""
    room, use, way_out = world.rooms[index], NO_USE, HERE
    has_key = world.keys < MAX_KEYS and nearest(world, room, Kind.KEY.value) != NOTHING
    if has_key or (not room.solved and nearest(world, room, Kind.CUBE.value) != NOTHING):
        use = WORK
    for side in range(4):
        leaf = room.doors[side]
        if leaf.kind == Door.EXIT:
            use, way_out = EXIT, side
        if not _leads_on(leaf):
            continue
        far = world.rooms[leaf.neighbour].doors[opposite(side)]
        if far.kind == Door.PUZZLE and not far.open:
            continue
        if _locked(leaf) or _locked(far):
            if world.keys > 0 and use > LOCK:
                use, way_out = LOCK, side
        elif desk.first_side[leaf.neighbour] == UNREACHED:
            desk.first_side[leaf.neighbour] = side if index == world.body.room else desk.first_side[index]
            desk.queue[reached] = leaf.neighbour
            reached += 1
    return use, way_out, reached


@scalar
def _next_side(world: Record, desk: Record) -> int:
    """The side by which to leave for the nearest room of most use; HERE to stay, or UNREACHED if there is none."""
    here = world.rooms[world.body.room]
    for side in range(4):
        leaf = here.doors[side]
        shut = (_locked(leaf) and world.keys == 0) or (leaf.kind == Door.PUZZLE and not leaf.open)
        if shut and to_doorway(world, here, side, world.body.x, world.body.z)[0] > LEAF_RECESS:
            return side  # The agent is in the doorway, on the wrong side of the leaf.
    for index in range(world.room_count):
        desk.first_side[index] = UNREACHED
    desk.queue[0], desk.first_side[world.body.room] = world.body.room, HERE
    best, best_side, visited, reached = NO_USE, UNREACHED, 0, 1
    while visited < reached:
        index = desk.queue[visited]
        use, way_out, reached = _use_of(world, desk, index, reached)
        if use < best:
            best, best_side = use, way_out if visited == 0 else desk.first_side[index]
        visited += 1
    return best_side


@scalar
def _go_to(errand: Record, room: Record, task: int, index: int) -> None:
    errand.task, errand.thing = task, index
    errand.x, errand.z = room.things[index].x, room.things[index].z


@scalar
def _start_errand(world: Record, errand: Record) -> None:
    room = world.rooms[world.body.room]
    errand.task, errand.room, errand.side = Task.IDLE.value, world.body.room, NOTHING
    errand.x, errand.z = world.body.x, world.body.z
    errand.cube = NOTHING if room.solved else nearest(world, room, Kind.CUBE.value)


@scalar
def choose_orb(world: Record, desk: Record) -> bool:
    """Set the errand to an orb, if time matters and one is near."""
    room = world.rooms[world.body.room]
    orb = nearest(world, room, Kind.ORB.value)
    if orb == NOTHING or not world.settings.clock:
        return False
    _start_errand(world, desk.errand)
    _go_to(desk.errand, room, Task.FETCH.value, orb)
    return math.hypot(desk.errand.x - world.body.x, desk.errand.z - world.body.z) < ORB_RANGE


@scalar
def choose_errand(world: Record, desk: Record) -> None:
    """Set the errand to the next one that the way to the exit needs."""
    errand, room = desk.errand, world.rooms[world.body.room]
    _start_errand(world, errand)
    side, key, pad = _next_side(world, desk), nearest(world, room, Kind.KEY.value), nearest(world, room, Kind.PAD.value)
    if side < HERE:
        errand.task, errand.side = Task.LEAVE.value, side
        errand.x, errand.z = from_doorway(world, room, side, -0.5, 0.0)
    elif side == HERE and key != NOTHING and world.keys < MAX_KEYS:
        _go_to(errand, room, Task.FETCH.value, key)
    elif side == HERE:
        target = room.things[nearest(world, room, Kind.TARGET.value)]
        if not plan_push(world, room, desk, target) and pad != NOTHING:
            _go_to(errand, room, Task.RESET.value, pad)
