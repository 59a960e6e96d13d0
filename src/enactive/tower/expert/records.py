"""What the expert keeps: a plan for each world, and one desk on which all plans are worked out."""

from enum import IntEnum

from enactive.tower.rules import ACTIONS, MAX_TILES, TILE
from enactive.tower.state import MAX_ROOMS, record

MAX_PLAN = 160  # Steps.
MAX_NODES = 3000
CELLS = int(MAX_TILES * TILE)  # Along a side of the map that the body is steered by. Its cells are one unit wide.
CUBE_CELL = 0.5
CUBE_CELLS = int(MAX_TILES * TILE / CUBE_CELL)
FAR = 1e9


class Task(IntEnum):
    LEAVE = 0  # By the door on `side`.
    FETCH = 1  # The key or the orb that is `thing`.
    RESET = 2  # Step on the pad, which is `thing`.
    PUSH = 3  # The cube toward `side`, as far as (cube_x, cube_z).
    IDLE = 4  # Nothing leads to the exit.


# The body heads for (x, z). `cube` is the room's cube while it can be pushed, and NOTHING otherwise.
ERRAND = record(ints="task room side thing cube", floats="x z cube_x cube_z")

# `actions[step]` is valid only in the state whose fingerprint is `expected[step]`.
PLAN = record(("actions", "i1", (MAX_PLAN, len(ACTIONS))), ("expected", "f8", (MAX_PLAN,)), ints="step length")

# A state that `manoeuvre` reaches from `parent`, `steps` after the start. Its next `stage` of manoeuvres is untried.
NODE = record(ints="parent manoeuvre steps stage", floats="effort remaining", flags="done")

DESK = record(
    ("errand", ERRAND),
    ("nodes", NODE, (MAX_NODES,)),
    ("priority", "f8", (MAX_NODES,)),
    ("trail", "i8", (MAX_PLAN,)),
    ("toll", "f8", (CELLS, CELLS)),
    ("distance", "f8", (CELLS, CELLS)),
    ("visits", "i8", (CELLS, CELLS)),
    ("cube_toll", "f8", (4, CUBE_CELLS, CUBE_CELLS)),
    ("cube_distance", "f8", (4, CUBE_CELLS, CUBE_CELLS)),
    ("queue", "i8", (MAX_ROOMS,)),
    ("first_side", "i8", (MAX_ROOMS,)),
)
