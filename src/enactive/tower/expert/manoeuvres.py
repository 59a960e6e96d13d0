"""The short runs of actions from which plans are made."""

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.expert.records import MAX_PLAN
from enactive.tower.expert.scratch import fingerprint
from enactive.tower.game import play_step
from enactive.tower.state import Ending, Record

# Actions as (move, camera, strafe).
STAND, FORWARD, BACK = (0, 0, 0), (1, 0, 0), (2, 0, 0)
BEAR_LEFT, BEAR_RIGHT, TURN_LEFT, TURN_RIGHT = (1, 1, 0), (1, 2, 0), (0, 1, 0), (0, 2, 0)
STEP_RIGHT, STEP_LEFT, SLANT_RIGHT, SLANT_LEFT = (0, 0, 1), (0, 0, 2), (1, 0, 1), (1, 0, 2)

# A manoeuvre may jump, holds `first` for `first_steps`, and then holds `rest` until it has taken `steps` and has
# landed. `toll` adds to its steps, so that the expert walks where it looks unless something else is much better.
MANOEUVRE = np.dtype(
    [("jump", "i8"), ("first", "i8", 3), ("first_steps", "i8"), ("rest", "i8", 3), ("steps", "i8"), ("toll", "f8")]
)
WALKS = [
    (0, FORWARD, 2, FORWARD, 2, 0.0),
    *[(0, bear, steps, FORWARD, 2, 0.4 * steps) for bear in (BEAR_LEFT, BEAR_RIGHT) for steps in (1, 2)],
    *[(0, turn, 2, STAND, 2, 0.0) for turn in (TURN_LEFT, TURN_RIGHT)],
]
JUMPS_AND_PAUSES = [
    *[(1, FORWARD, steps, STAND, 1, 1.0) for steps in (3, 5, 7, 20)],
    (1, STAND, 3, FORWARD, 1, 1.0),
    *[(1, bear, 2, FORWARD, 1, 1.0) for bear in (BEAR_LEFT, BEAR_RIGHT)],
    *[(0, action, 1, STAND, 1, 0.3) for action in (FORWARD, TURN_LEFT, TURN_RIGHT)],
    *[(0, STAND, steps, STAND, steps, 0.0) for steps in (3, 10)],
]
DODGES = [
    *[(0, action, 2, action, 2, 3.0) for action in (BACK, STEP_RIGHT, STEP_LEFT, SLANT_RIGHT, SLANT_LEFT)],
    *[(1, action, 1, action, 1, 5.0) for action in (STAND, BACK, STEP_RIGHT, STEP_LEFT, SLANT_RIGHT, SLANT_LEFT)],
]
ESCAPE_STEPS = 10  # Longer than a jump, and than most shots are aloft.
ESCAPES = [(0, action, 1, action, ESCAPE_STEPS, 0.0) for action in (STAND, FORWARD, BACK, STEP_RIGHT, STEP_LEFT)]

MANOEUVRES = np.array(WALKS + JUMPS_AND_PAUSES + DODGES + ESCAPES, MANOEUVRE)
# Where each group begins. The search tries one group from a state, and comes back for the next only if it must.
STAGE_STARTS = np.cumsum([0, len(WALKS), len(JUMPS_AND_PAUSES), len(DODGES)])
STAGES = len(STAGE_STARTS) - 1
MAX_STEPS = 24  # Of one manoeuvre.


@scalar
def perform(world: Record, index: int, plan: Record, record: bool) -> int:
    """Play a manoeuvre, or as much as the agent survives, and return its steps. `record` adds them to the plan."""
    manoeuvre, room = MANOEUVRES[index], world.body.room
    for step in range(MAX_STEPS):
        action = manoeuvre.first if step < manoeuvre.first_steps else manoeuvre.rest
        move, camera, jump, strafe = action[0], action[1], manoeuvre.jump * (step == 0), action[2]
        if record and plan.length < MAX_PLAN:
            stored = plan.actions[plan.length]
            stored[0], stored[1], stored[2], stored[3] = move, camera, jump, strafe
            plan.expected[plan.length] = fingerprint(world)
            plan.length += 1
        play_step(world, move, camera, jump, strafe)
        over = world.climbed or world.ending != Ending.NONE or world.body.room != room
        if over or (step + 1 >= manoeuvre.steps and world.body.grounded):
            return step + 1
    return MAX_STEPS
