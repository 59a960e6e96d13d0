"""The mission graph: which rooms a floor has, and what must be done before what.

It is a tree rooted at the start room. Locks and puzzles lie only on the way to the end, each key before its lock,
so no order of play can leave the agent without a key that it needs.
"""

from enum import IntEnum

import numpy as np

from enactive.tower.chance import below
from enactive.tower.compiled import scalar
from enactive.tower.state import NOTHING, Record, Role

START, END = 0, 1


class Rewrite(IntEnum):
    PLAIN = 0
    KEY_AND_LOCK = 1
    PUZZLE = 2
    FORK = 3
    RETURN = 4
    ROOM_BEFORE_KEY = 5


# (first floor, rewrite), applied in this order.
SCHEDULE = np.array(
    [
        (2, Rewrite.PLAIN),
        (5, Rewrite.KEY_AND_LOCK),
        (10, Rewrite.PUZZLE),
        (20, Rewrite.FORK),
        (30, Rewrite.PLAIN),
        (30, Rewrite.PLAIN),
        (30, Rewrite.KEY_AND_LOCK),
        (40, Rewrite.RETURN),
        (40, Rewrite.ROOM_BEFORE_KEY),
        (50, Rewrite.FORK),
        (50, Rewrite.PLAIN),
        (60, Rewrite.PLAIN),
        (60, Rewrite.PUZZLE),
        (80, Rewrite.FORK),
        (80, Rewrite.PLAIN),
        (90, Rewrite.KEY_AND_LOCK),
        (90, Rewrite.ROOM_BEFORE_KEY),
    ]
)


@scalar
def add_room(world: Record, role: Role, parent: int) -> int:
    room = world.rooms[world.room_count]
    room.role, room.parent = role.value, parent
    world.room_count += 1
    return world.room_count - 1


@scalar
def is_gate(world: Record, index: int) -> bool:
    """Whether the way into this room is locked or lies behind a puzzle."""
    room = world.rooms[index]
    return index != START and (room.role == Role.LOCK or world.rooms[room.parent].role == Role.PUZZLE)


@scalar
def _insert_before(world: Record, index: int, role: Role) -> None:
    world.rooms[index].parent = add_room(world, role, world.rooms[index].parent)


@scalar
def _measure(world: Record) -> None:
    """Give each room its depth in the tree and its zone, the number of gates on the way to it."""
    for index in range(world.room_count):
        room, ancestor = world.rooms[index], index
        room.depth = room.zone = 0
        while ancestor != START:
            room.depth += 1
            room.zone += is_gate(world, ancestor)
            ancestor = world.rooms[ancestor].parent


@scalar
def _leads_to_end(world: Record, index: int) -> bool:
    ancestor = END
    while ancestor != START and ancestor != index:
        ancestor = world.rooms[ancestor].parent
    return ancestor == index


@scalar
def _matches(world: Record, rewrite: int, index: int) -> bool:
    """Whether the rewrite fits the edge that leads to this room."""
    room = world.rooms[index]
    parent = world.rooms[room.parent]
    if rewrite == Rewrite.KEY_AND_LOCK or rewrite == Rewrite.PUZZLE:
        return _leads_to_end(world, index)
    if rewrite == Rewrite.FORK:
        if parent.role != Role.PLAIN and parent.role != Role.KEY:
            return False
        return parent.parent != START and world.rooms[parent.parent].role != Role.PUZZLE
    if rewrite == Rewrite.RETURN:
        return parent.depth > 1 and (parent.zone > 0 or world.rooms[END].zone == 0)
    if rewrite == Rewrite.ROOM_BEFORE_KEY and world.settings.allowed_rooms > 0:
        return room.role == Role.KEY
    return True


@scalar
def _apply(world: Record, rewrite: int) -> None:
    settings = world.settings
    if rewrite == Rewrite.PUZZLE and settings.allowed_rooms < 2:
        rewrite = Rewrite.KEY_AND_LOCK.value if settings.allowed_rooms == 1 else Rewrite.PLAIN.value
    if (rewrite == Rewrite.RETURN and settings.allowed_floors < 2) or (
        rewrite == Rewrite.FORK and settings.allowed_floors < 1
    ):
        rewrite = Rewrite.PLAIN.value
    chosen, matches = NOTHING, 0
    for index in range(END, world.room_count):
        if _matches(world, rewrite, index):
            matches += 1
            if below(world.dice, matches) == 0:
                chosen = index
    if chosen == NOTHING:
        return
    if rewrite == Rewrite.KEY_AND_LOCK:
        _insert_before(world, chosen, Role.KEY if settings.allowed_rooms > 0 else Role.PLAIN)
        _insert_before(world, chosen, Role.LOCK if settings.allowed_rooms > 0 else Role.PLAIN)
    elif rewrite == Rewrite.FORK:
        room = world.rooms[chosen]
        room.parent = world.rooms[room.parent].parent
    elif rewrite == Rewrite.PUZZLE:
        _insert_before(world, chosen, Role.PUZZLE)
    else:
        _insert_before(world, chosen, Role.LEVER if rewrite == Rewrite.RETURN else Role.PLAIN)


@scalar
def draw_mission(world: Record) -> None:
    """Fill an empty floor with rooms that have a role, a parent, a depth and a zone."""
    add_room(world, Role.START, NOTHING)
    if world.floor == 0:
        return
    add_room(world, Role.END, START)
    for entry in range(len(SCHEDULE)):
        if SCHEDULE[entry, 0] <= world.floor:
            _measure(world)
            _apply(world, SCHEDULE[entry, 1])
    _measure(world)
