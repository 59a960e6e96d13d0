"""Whether every floor can be finished, how well the scripted expert plays, and how hard the puzzles are.

    python benchmarks/expert.py [--floors 2000] [--towers 100] [--puzzles 2000]

It runs on one core. Everything but the speed is the same in every run.
"""

import argparse
import time
from collections import Counter
from typing import NamedTuple

import numpy as np

from enactive.tower.expert import Expert
from enactive.tower.geometry import from_doorway
from enactive.tower.rules import FLOORS, STARTING_TIME, TICKS_PER_STEP, TILE
from enactive.tower.settings import TowerSettings
from enactive.tower.state import Door, Ending, Role
from enactive.tower.worlds import BRANCHES, Worlds

BAND = 10
MAX_STEPS = 6000  # With the clock off, a floor that takes longer counts as a failure.
IDLE_STEPS = range(3, 60, 3)  # Waiting at the entrance changes where everything that moves is met.
PUZZLE_BATCH = 250
PUZZLE_FLOORS = (range(10, 15), range(15, FLOORS))  # The first are the easiest: small rooms with flat ground.


class Run(NamedTuple):
    ending: Ending
    floor: int
    steps: int
    thinking: float  # Seconds.


def play(settings: TowerSettings, expert: Expert, idle: int = 0) -> Run:
    worlds, steps, thinking = Worlds(1), 0, 0.0
    worlds.begin(0, settings)
    for _ in range(idle):
        worlds.step(np.zeros((1, len(BRANCHES)), np.int64))
    while worlds.records["ending"][0] == Ending.NONE and (settings.clock or steps < MAX_STEPS):
        start = time.perf_counter()
        actions = expert.act(worlds.records)
        thinking += time.perf_counter() - start
        worlds.step(actions)
        steps += 1
    return Run(Ending(worlds.records["ending"][0]), int(worlds.records["floor"][0]), steps, thinking)


def one_floor(tower: int) -> TowerSettings:
    floor = tower % FLOORS
    return TowerSettings(tower_seed=tower, starting_floor=floor, total_floors=floor + 1, clock=False)


def report_floors(count: int, expert: Expert) -> None:
    runs = [play(one_floor(tower), expert) for tower in range(count)]
    finished = {tower: run for tower, run in enumerate(runs) if run.ending == Ending.TOP}
    print(f"Clock off: finished {len(finished)} of {count} floors ({len(finished) / count:.2%})")
    for tower in sorted(set(range(count)) - set(finished)):
        cause = {Ending.NONE: "stuck"}.get(runs[tower].ending, runs[tower].ending.name.lower())
        idle = next((idle for idle in IDLE_STEPS if play(one_floor(tower), expert, idle).ending == Ending.TOP), None)
        proof = "NOT SHOWN TO BE SOLVABLE" if idle is None else f"finished after {idle} idle steps at the entrance"
        print(f"  tower {tower}, floor {tower % FLOORS}: {cause} at step {runs[tower].steps}; {proof}")
    print("Steps to finish a floor:\n  floors  median  mean   max")
    for first in range(0, FLOORS, BAND):
        steps = [run.steps for tower, run in finished.items() if first <= tower % FLOORS < first + BAND]
        if steps:
            print(f"  {first:2}-{first + BAND - 1:<2} {np.median(steps):8.0f} {np.mean(steps):5.0f} {max(steps):5}")
    speed = sum(run.steps for run in runs) / sum(run.thinking for run in runs)
    print(f"Expert.act on one world: {speed:,.0f} steps/s")


def report_climbs(count: int, expert: Expert) -> None:
    runs = [play(TowerSettings(tower_seed=tower), expert) for tower in range(count)]
    floors = [run.floor for run in runs]
    endings = ", ".join(f"{name} {total}" for name, total in Counter(run.ending.name.lower() for run in runs).items())
    print(
        f"Against the clock, {count} towers: mean floor {np.mean(floors):.1f}, median {np.median(floors):.0f}, "
        f"range {min(floors)}-{max(floors)} (endings: {endings})"
    )


def stand_in_puzzle(worlds: Worlds, index: int) -> int:
    """Move the agent to the tile inside a door of the floor's first puzzle room, and return that room."""
    world = worlds.records.view(np.recarray)[index]
    rooms, body = world.rooms.view(np.recarray), worlds.records["body"][index]
    body["room"] = puzzle = int(np.argmax(rooms.role == Role.PUZZLE))
    side = int(np.argmax(rooms.doors.kind[puzzle] == Door.ORDINARY))
    body["x"], body["z"] = from_doorway(world, rooms[puzzle], side, -TILE / 2, 0.0)
    return puzzle


def report_puzzles(count: int, floors: range) -> None:
    random, solved = np.random.default_rng(0), 0
    for first in range(0, count, PUZZLE_BATCH):
        worlds, puzzles = Worlds(min(PUZZLE_BATCH, count - first)), []
        for index in range(len(worlds)):
            tower = first + index
            worlds.begin(index, TowerSettings(tower_seed=tower, starting_floor=floors[tower % len(floors)]))
            puzzles.append(stand_in_puzzle(worlds, index))
        for _ in range(STARTING_TIME // TICKS_PER_STEP):
            worlds.step(random.integers(BRANCHES, size=(len(worlds), len(BRANCHES))))
        solved += int(worlds.records["rooms"]["solved"][np.arange(len(worlds)), puzzles].sum())
    print(
        f"Random play, a full clock from inside the room, floors {floors[0]}-{floors[-1]}: "
        f"solved {solved} of {count} puzzles ({solved / count:.2%})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--floors", 2000), ("--towers", 100), ("--puzzles", 2000)):
        parser.add_argument(name, type=int, default=default)
    arguments = parser.parse_args()
    if min(vars(arguments).values()) < 1:
        parser.error("every count must be at least 1")
    expert = Expert()
    play(one_floor(0), expert)  # Compiles.
    report_floors(arguments.floors, expert)
    report_climbs(arguments.towers, expert)
    for floors in PUZZLE_FLOORS:
        report_puzzles(arguments.puzzles, floors)


if __name__ == "__main__":
    main()
