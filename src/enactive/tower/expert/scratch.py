"""A scratch world in which to try actions, and snapshots of it.

Worlds are copied as rows of 64-bit words, because a kernel that assigns whole records takes minutes to compile.
"""

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.state import MAX_ROOMS, ROOM, THING, WORLD, Record

WORD = 8
ROOMS_START = WORLD.fields["rooms"][1] // WORD  # type: ignore[index]
THINGS_START = ROOM.fields["things"][1] // WORD  # type: ignore[index]
THINGS_END = THINGS_START + ROOM["things"].itemsize // WORD
THING_WORDS, ROOM_WORDS, WORLD_WORDS = THING.itemsize // WORD, ROOM.itemsize // WORD, WORLD.itemsize // WORD
ROOMS_END = ROOMS_START + MAX_ROOMS * ROOM_WORDS
SNAPSHOT_WORDS = WORLD_WORDS - (MAX_ROOMS - 1) * ROOM_WORDS  # A world with one room.


def as_words(records: np.ndarray) -> np.ndarray:
    """[N, WORLD_WORDS], sharing memory with [N] contiguous worlds."""
    return records.view(np.uint64).reshape(len(records), WORLD_WORDS)


@scalar
def _copy(source: np.ndarray, start: int, target: np.ndarray, to: int, count: int) -> None:
    for word in range(count):  # Unsigned indices cannot wrap, which lets the loop be vectorised.
        target[np.uint64(to + word)] = source[np.uint64(start + word)]


@scalar
def _copy_room(source: np.ndarray, start: int, target: np.ndarray, to: int, things: int) -> None:
    _copy(source, start, target, to, THINGS_START + things * THING_WORDS)
    _copy(source, start + THINGS_END, target, to + THINGS_END, ROOM_WORDS - THINGS_END)


@scalar
def imitate(world: Record, words: np.ndarray, scratch: Record, scratch_words: np.ndarray) -> None:
    """Make the scratch world a copy in which only the agent's room has things, since no others can reach it."""
    _copy(words, 0, scratch_words, 0, ROOMS_START)
    _copy(words, ROOMS_END, scratch_words, ROOMS_END, WORLD_WORDS - ROOMS_END)
    for index in range(world.room_count):
        start = ROOMS_START + index * ROOM_WORDS
        things = world.rooms[index].thing_count if index == world.body.room else 0
        _copy_room(words, start, scratch_words, start, things)
        scratch.rooms[index].thing_count = things


@scalar
def save(words: np.ndarray, room: int, things: int, snapshot: np.ndarray) -> None:
    _copy(words, 0, snapshot, 0, ROOMS_START)
    _copy_room(words, ROOMS_START + room * ROOM_WORDS, snapshot, ROOMS_START, things)
    _copy(words, ROOMS_END, snapshot, ROOMS_START + ROOM_WORDS, WORLD_WORDS - ROOMS_END)


@scalar
def load(words: np.ndarray, room: int, things: int, snapshot: np.ndarray) -> None:
    _copy(snapshot, 0, words, 0, ROOMS_START)
    _copy_room(snapshot, ROOMS_START, words, ROOMS_START + room * ROOM_WORDS, things)
    _copy(snapshot, ROOMS_START + ROOM_WORDS, words, ROOMS_END, WORLD_WORDS - ROOMS_END)


@scalar
def _mix(digest: float, value: float) -> float:
    return digest * 0.9375 + value  # The factor makes the order count, and forgets too slowly to hide a change.


@scalar
def fingerprint(world: Record) -> float:
    """A number that differs between any two states in which the same action might not be right."""
    body, room = world.body, world.rooms[world.body.room]
    digest = float(world.tower % 9973 + world.floor + world.ticks + world.settings.clock)
    for row in range(world.room_size):
        for column in range(world.room_size):
            digest = _mix(digest, float(room.tiles[row, column]))
    for index in range(room.thing_count):
        thing = room.things[index]
        digest = _mix(digest, thing.present * (thing.x + 2 * thing.z + 3 * thing.top + 5 * thing.yaw + 7))
    for side in range(4):
        digest = _mix(digest, room.doors[side].lift + room.doors[side].kind)
    for value in (body.x, body.y, body.z, body.speed_x, body.speed_y, body.speed_z, body.heading, float(world.keys)):
        digest = _mix(digest, value)
    return digest
