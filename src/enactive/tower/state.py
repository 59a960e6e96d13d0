"""The whole state of a world as one NumPy record, so that copying its bytes copies the world."""

from enum import IntEnum
from typing import Any

import numpy as np

from enactive.tower.rules import MAX_TILES

Record = Any
"""One element of a structured array, whose fields kernels read as attributes."""

MAX_ROOMS = 24
MAX_THINGS = 48
NOTHING = -1


class Role(IntEnum):
    PLAIN = 0
    START = 1
    END = 2
    KEY = 3
    LOCK = 4
    PUZZLE = 5
    LEVER = 6  # Where a one-way return begins.


class Door(IntEnum):
    NONE = 0
    ORDINARY = 1
    LOCKED = 2
    PUZZLE = 3
    ONE_WAY = 4
    BARRED = 5  # The far end of a one-way passage.
    ENTRANCE = 6
    EXIT = 7


class Tile(IntEnum):
    FLAT = 0
    LOW_STACK = 1
    HIGH_STACK = 2
    TALL_BLOCK = 3
    TURNING_STACK = 4
    RISING = 5
    ARM = 6
    FLAMER = 7
    CHASER = 8
    PATROL_EAST = 9  # Patrols and ferries shuttle to the next tile in their direction.
    PATROL_NORTH = 10
    PIT = 11  # This tile and those below it have no ground.
    ISLAND = 12
    SINKING = 13
    BOBBING = 14
    FERRY_EAST = 15
    FERRY_NORTH = 16
    FERRY_LANE = 17


class Kind(IntEnum):
    NONE = 0
    KEY = 1
    ORB = 2
    CUBE = 3
    TARGET = 4
    PAD = 5
    PILLAR = 6
    BLOCK = 7
    PLATFORM = 8
    ARM = 9
    FLAMER = 10
    FLAME = 11
    PATROLLER = 12
    CHASER = 13
    SHOT = 14


class Theme(IntEnum):
    ANCIENT = 0
    MOORISH = 1
    INDUSTRIAL = 2
    MODERN = 3
    FUTURE = 4


class Ending(IntEnum):
    NONE = 0
    TIME = 1
    FELL = 2
    KILLED = 3
    TOP = 4


def record(*nested: tuple, ints: str = "", floats: str = "", flags: str = "") -> np.dtype:
    """A record type. All numbers are 64 bits wide, so that Numba compiles each helper once."""
    plain = [(name, kind) for names, kind in ((ints, "i8"), (floats, "f8"), (flags, "?")) for name in names.split()]
    return np.dtype([*nested, *plain], align=True)


# A random stream (see chance.py).
STREAM = record(("state", "u8"))

# An upright box or cylinder from `bottom` to `top`. A mover eases `phase` between 0, at (home_x, home_top, home_z),
# and 1, further on by `travel`. A thing with an `anchor` goes where that thing of the same room goes.
THING = record(
    ints="kind anchor timer",
    floats="x z bottom top half_x half_z yaw spin home_x home_top home_z travel_x travel_y travel_z rate phase "
    "speed_x speed_y speed_z",
    flags="present solid is_round deadly outbound",
)

# The leaf at one room's end of a doorway. `lift` runs from 0, shut, to 1. Sides are north, east, south, west.
LEAF = record(ints="kind neighbour", floats="lift", flags="open")

# `tiles` and `items` are [row from the south, column from the west]. `parent` and `zone` belong to the mission graph.
ROOM = record(
    ("doors", LEAF, (4,)),
    ("things", THING, (MAX_THINGS,)),
    ("tiles", "i1", (MAX_TILES, MAX_TILES)),
    ("items", "i1", (MAX_TILES, MAX_TILES)),
    ints="role parent zone depth rank cell_x cell_z thing_count",
    floats="x z",
    flags="has_pits solved",
)

# `heading` is the camera's; the avatar turns `facing` toward its travel and swings its legs by `stride`.
BODY = record(ints="room support", floats="x y z speed_x speed_y speed_z heading facing stride", flags="grounded")

LOOK = record(("sun_colour", "f8", (3,)), ints="theme", floats="ambient sun_strength sun_bearing sun_elevation")

SETTINGS = record(
    ints="tower_seed starting_floor total_floors lighting_type visual_theme default_theme theme_pool "
    "agent_perspective allowed_rooms allowed_modules allowed_floors",
    floats="key_reward door_reward orb_reward",
    flags="clock",
)

# `towers` draws each episode's tower; `dice` is whichever stream generation is reading. `room_size` is in tiles.
# `reward` and `climbed` describe the latest step.
WORLD = record(
    ("settings", SETTINGS),
    ("towers", STREAM),
    ("dice", STREAM),
    ("body", BODY),
    ("look", LOOK),
    ("rooms", ROOM, (MAX_ROOMS,)),
    ints="tower floor time keys ending ticks room_size tier room_count",
    floats="reward",
    flags="climbed",
)
