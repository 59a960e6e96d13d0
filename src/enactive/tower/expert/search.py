"""Best-first search over manoeuvres, each played out by the game itself in a scratch world.

The game is deterministic, so a plan that the scratch world survives is one that the real world survives.
"""

import math
from typing import NamedTuple

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.expert.manoeuvres import MANOEUVRES, MAX_STEPS, STAGE_STARTS, STAGES, perform
from enactive.tower.expert.records import CELLS, FAR, MAX_PLAN
from enactive.tower.expert.scratch import load, save
from enactive.tower.expert.terrain import cell_of, estimate, survey
from enactive.tower.state import NOTHING, Ending, Record

STEP_COST = 0.25  # Less than the 0.6 units that a step covers, which makes the search greedy.
STAGE_DELAY = 1.0  # How much worse a state looks each time that a group of manoeuvres has been tried from it.
REVISIT_COST = 0.1  # For each state already found in the same cell. It drives the search out of dead ends.
PROGRESS, LOOK_AHEAD = 8.0, 12  # A plan need not finish its errand if it gains this much over this many steps.
SHORT_PLAN_COST = 20.0  # For each step by which a last resort falls short of LOOK_AHEAD.
LAST_RESORTS = 40


class Bench(NamedTuple):
    """The scratch world, as a record and as words, and a snapshot of it for each node."""

    world: Record
    words: np.ndarray
    snapshots: np.ndarray
    desk: Record
    plan: Record


@scalar
def _restore(bench: Bench, node: int) -> None:
    room = bench.desk.errand.room
    load(bench.words, room, bench.world.rooms[room].thing_count, bench.snapshots[node])


@scalar
def _add_node(bench: Bench, count: int, parent: int, manoeuvre: int, steps: int, effort: float) -> None:
    """Keep the scratch world's state as node `count`."""
    world, desk, node = bench.world, bench.desk, bench.desk.nodes[count]
    room = world.rooms[desk.errand.room]
    node.parent, node.manoeuvre, node.steps, node.effort, node.stage = parent, manoeuvre, steps, effort, 0
    node.remaining, node.done = estimate(world, desk)
    row, column = cell_of(world, world.body.z - room.z), cell_of(world, world.body.x - room.x)
    desk.priority[count] = STEP_COST * effort + node.remaining + REVISIT_COST * desk.visits[row, column]
    desk.visits[row, column] += 1
    if node.done:
        desk.priority[count] = STEP_COST * effort - FAR
    save(bench.words, desk.errand.room, room.thing_count, bench.snapshots[count])


@scalar
def _expand(bench: Bench, parent: int, count: int) -> int:
    """Try a node's next group of manoeuvres, and return the new number of nodes."""
    node = bench.desk.nodes[parent]
    for manoeuvre in range(STAGE_STARTS[node.stage], STAGE_STARTS[node.stage + 1]):
        _restore(bench, parent)
        steps = perform(bench.world, manoeuvre, bench.plan, False)
        if bench.world.ending == Ending.NONE:
            effort = node.effort + steps + MANOEUVRES[manoeuvre].toll
            _add_node(bench, count, parent, manoeuvre, node.steps + steps, effort)
            count += 1
    node.stage += 1
    bench.desk.priority[parent] += STAGE_DELAY if node.stage < STAGES else math.inf
    return count


@scalar
def _safe(bench: Bench, node: int) -> bool:
    """Whether a plan may end here: there is some simple way to stay alive afterwards."""
    for escape in range(STAGE_STARTS[STAGES], len(MANOEUVRES)):
        _restore(bench, node)
        if bench.world.climbed or bench.world.body.room != bench.desk.errand.room:
            return True
        perform(bench.world, escape, bench.plan, False)
        if bench.world.ending == Ending.NONE:
            return True
    return False


@scalar
def _most_promising(desk: Record, count: int) -> int:
    best, least = NOTHING, math.inf
    for node in range(count):
        if desk.priority[node] < least:
            best, least = node, desk.priority[node]
    return best


@scalar
def _last_resort(bench: Bench, count: int) -> int:
    """The safe state nearest to the goal, from which to look again; failing that, the longest stay of execution."""
    desk, longest = bench.desk, 0
    desk.priority[0] = math.inf
    for index in range(1, count):
        node = desk.nodes[index]
        desk.priority[index] = (
            node.remaining + STEP_COST * node.effort / 10 + SHORT_PLAN_COST * max(LOOK_AHEAD - node.steps, 0)
        )
        if node.steps > desk.nodes[longest].steps:
            longest = index
    for _ in range(min(LAST_RESORTS, count - 1)):
        best = _most_promising(desk, count)
        if _safe(bench, best):
            return best
        desk.priority[best] = math.inf
    return longest


@scalar
def _write_plan(bench: Bench, last: int) -> None:
    desk, depth = bench.desk, 0
    while last != 0:
        desk.trail[depth], last = desk.nodes[last].manoeuvre, desk.nodes[last].parent
        depth += 1
    _restore(bench, 0)
    for index in range(depth - 1, -1, -1):
        perform(bench.world, desk.trail[index], bench.plan, True)


@scalar
def search(bench: Bench, max_nodes: int, max_steps: int, optional: bool) -> None:
    """Fill an empty plan for the desk's errand. An optional errand is planned to its end or not at all."""
    desk = bench.desk
    survey(bench.world, desk)
    for row in range(CELLS):
        for column in range(CELLS):
            desk.visits[row, column] = 0
    _add_node(bench, 0, NOTHING, NOTHING, 0, 0.0)
    count, enough = 1, -math.inf if optional else desk.nodes[0].remaining - PROGRESS
    while count + len(MANOEUVRES) <= max_nodes:
        best = _most_promising(desk, count)
        if best == NOTHING or desk.priority[best] >= FAR:
            break
        node = desk.nodes[best]
        good = node.done or (node.remaining < enough and node.steps >= LOOK_AHEAD)
        if good and best != 0 and node.stage == 0 and _safe(bench, best):
            _write_plan(bench, best)
            return
        if node.steps > min(max_steps, MAX_PLAN - MAX_STEPS):
            desk.priority[best] = math.inf
        else:
            count = _expand(bench, best, count)
    if not optional:
        _write_plan(bench, _last_resort(bench, count))
