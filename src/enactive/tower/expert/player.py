"""The expert's face to Python: it follows a plan for each world, and plans again when the world departs from it."""

import numpy as np

from enactive.tower.compiled import kernel
from enactive.tower.expert.errands import choose_errand, choose_orb
from enactive.tower.expert.records import DESK, MAX_NODES, MAX_PLAN, PLAN
from enactive.tower.expert.scratch import SNAPSHOT_WORDS, as_words, fingerprint, imitate
from enactive.tower.expert.search import Bench, search
from enactive.tower.rules import ACTIONS, ORB_TIME, TICKS_PER_STEP
from enactive.tower.state import WORLD, Ending

ORB_STEPS = ORB_TIME // TICKS_PER_STEP // 3  # An orb this near pays for the way there and back.
ORB_NODES = 400


@kernel
def _act(
    worlds: np.ndarray,
    words: np.ndarray,
    plans: np.ndarray,
    scratch: np.ndarray,
    scratch_words: np.ndarray,
    snapshots: np.ndarray,
    desks: np.ndarray,
    actions: np.ndarray,
) -> None:
    for index in range(len(worlds)):
        world, plan, desk = worlds[index], plans[index], desks[0]
        if world.ending != Ending.NONE:
            continue
        if plan.step >= plan.length or plan.expected[plan.step] != fingerprint(world):
            plan.step = plan.length = 0
            bench = Bench(scratch[0], scratch_words[0], snapshots, desk, plan)
            for optional in (True, False):
                if plan.length > 0 or (optional and not choose_orb(world, desk)):
                    continue
                if not optional:
                    choose_errand(world, desk)
                imitate(world, words[index], scratch[0], scratch_words[0])
                search(bench, ORB_NODES if optional else MAX_NODES, ORB_STEPS if optional else MAX_PLAN, optional)
        if plan.step < plan.length:
            for branch in range(actions.shape[1]):
                actions[index, branch] = plan.actions[plan.step, branch]
            plan.step += 1


class Expert:
    """Plays from any state, whoever acted last. It never changes a world. One expert serves one thread."""

    def __init__(self) -> None:
        self._plans = np.zeros(0, PLAN)
        self._scratch = np.zeros(1, WORLD)
        self._snapshots = np.zeros((MAX_NODES, SNAPSHOT_WORDS), np.uint64)
        self._desk = np.zeros(1, DESK)

    def act(self, records: np.ndarray) -> np.ndarray:
        """[N, 4] actions for [N] worlds: move, camera, jump and strafe. A world whose episode is over gets zeros."""
        if not isinstance(records, np.ndarray) or records.dtype != WORLD or records.ndim != 1:
            raise ValueError("the expert needs a one-dimensional array of worlds, such as Worlds.records or a slice")
        records = np.ascontiguousarray(records)
        if len(self._plans) != len(records):
            self._plans = np.zeros(len(records), PLAN)
        actions = np.zeros((len(records), len(ACTIONS)), np.int64)
        scratch, words = self._scratch, as_words(records)
        _act(records, words, self._plans, scratch, as_words(scratch), self._snapshots, self._desk, actions)
        return actions
