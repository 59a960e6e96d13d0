"""Beginning an episode part of the way through a puzzle, for a curriculum. The rules and rewards stay as they are."""

import math

import numpy as np

from enactive.tower.rules import BODY_RADIUS, MAX_KEYS, TILE
from enactive.tower.state import Door, Kind, Record, Role

LAST_PUSH = 0.3  # With a whole head start, the cube is this far from solving the puzzle.
NEAREST, FARTHEST = 1.5, 6.0  # From the cube's centre to the body.
TRIES = 20
STAIR = 0.01
PASSABLE = (Door.ORDINARY, Door.LOCKED)
LEAST_PATIENCE, MOST_PATIENCE = 40, 240  # Steps to solve the puzzle in, with a whole head start and with nearly none.
WAY_OUT = 150  # Further steps, once it is solved.


def give_head_start(world: Record, share: float) -> None:
    """Do all that comes before the floor's first puzzle, and move its cube `share` of the way to the target.

    At 1 the body is behind the cube and faces the target. As `share` falls, it may stand farther off, at any side, and
    face any way. Nothing changes on a floor with no puzzle, or where a pit or a robot could make this unsafe.
    """
    rooms, before = world["rooms"], _rooms_before_puzzles(world)
    index = next((each for each in before if rooms["role"][each] == Role.PUZZLE), None)
    if index is None:
        return
    room, things = rooms[index], rooms[index]["things"][: rooms[index]["thing_count"]]
    if room["has_pits"] or things["deadly"].any():
        return
    cube, target = (things[np.argmax(things["kind"] == kind)] for kind in (Kind.CUBE, Kind.TARGET))
    goal, centre = (np.array([each["x"], each["z"]]) for each in (target, room))
    way = goal - (cube["x"], cube["z"])
    place = goal - way * (1 - share * (1 - (target["half_x"] + LAST_PUSH) / np.abs(way).max()))
    random, reach = np.random.default_rng([world["tower"], world["floor"]]), world["room_size"] * TILE / 2 - BODY_RADIUS
    for side, heading, far in (1 - share) * random.uniform((-math.pi, -math.pi, 0), (math.pi, math.pi, 1), (TRIES, 3)):
        bearing = math.atan2(*way) + side
        stand = place - (NEAREST + far * (FARTHEST - NEAREST)) * np.array([math.sin(bearing), math.cos(bearing)])
        if np.abs(stand - centre).max() < reach and _clear_of_pads(things, stand):
            body = world["body"]
            (cube["x"], cube["z"]), (body["x"], body["z"]), body["room"] = place, stand, index
            body["heading"] = body["facing"] = (bearing + heading) % math.tau
            _use_up(world, before)
            return


def attempts_over(records: np.ndarray, shares: np.ndarray, steps: np.ndarray) -> np.ndarray:
    """[N] which episodes with a head start to cut short, so that there are many attempts."""
    spare = np.where(shares > 0, MOST_PATIENCE + shares * (LEAST_PATIENCE - MOST_PATIENCE) - steps, np.inf)
    late = spare <= 0
    late[late] = (spare[late] <= -WAY_OUT) | ~records["rooms"]["solved"][late].any(1)
    return late | (shares > 0) & (records["floor"] > records["settings"]["starting_floor"])


def next_head_start(world: Record, share: float) -> float:
    """A staircase, on which a third of the attempts succeed: less after a solved puzzle, and more after a failure."""
    solved = world["floor"] > world["settings"]["starting_floor"] or world["rooms"]["solved"].any()
    return round(min(max(share + (-2 * STAIR if solved else STAIR), STAIR), 1.0), 6)


def _rooms_before_puzzles(world: Record) -> list[int]:
    """Those that can be reached from the entrance without solving one, nearest first."""
    found = [int(world["body"]["room"])]
    for index in found:
        leaves = world["rooms"]["doors"][index].tolist()
        found += [beyond for kind, beyond, *_ in leaves if kind in PASSABLE and beyond not in found]
    return found


def _use_up(world: Record, before: list[int]) -> None:
    """Open their doors and take their keys and orbs, so that nothing is left to earn but by way of the puzzle."""
    for room in (world["rooms"][index] for index in before):
        leaves, kinds = room["doors"], room["things"]["kind"]
        passed = (leaves["kind"] == Door.ORDINARY) | (leaves["kind"] == Door.LOCKED)
        leaves["open"][passed], leaves["lift"][passed] = True, 1
        room["things"]["present"][(kinds == Kind.KEY) | (kinds == Kind.ORB)] = False
        world["keys"] += (kinds == Kind.KEY).sum() - (leaves["kind"] == Door.LOCKED).sum()
    world["keys"] = np.clip(world["keys"], 0, MAX_KEYS)  # A floor written by hand may have any number.


def _clear_of_pads(things: np.ndarray, stand: np.ndarray) -> bool:
    pads = things[things["kind"] == Kind.PAD]
    return bool((np.hypot(pads["x"] - stand[0], pads["z"] - stand[1]) > 2 * pads["half_x"] + BODY_RADIUS).all())
