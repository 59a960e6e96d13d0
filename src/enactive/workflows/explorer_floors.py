"""The explorer's maps: a recording's floors, built again from their towers' numbers, and the agent's place on them."""

from collections import Counter
from typing import Any

import numpy as np

from enactive.data.recording import Recording
from enactive.data.results import LOSSLESS, encode_picture
from enactive.data.scenes import Floors, Strip
from enactive.data.sources import Behaviour

PLAN_SIDE = 384
PLAN_BYTES = 1500  # About what one takes.
SAME_PLACE = 1e-3  # Metres.
MARGIN = 4.0  # Metres, around a path that has no plan.


def prepare_floors(run: Behaviour, recording: Recording, frames: np.ndarray, budget: float) -> Floors | None:
    if not (run.in_tower and "pose" in recording and "tower" in recording):
        return None
    towers, poses = recording["tower"][:], recording["pose"][:]
    if poses.shape != (len(towers), 4):
        raise ValueError(f"{recording.path}: pose has shape {poses.shape}, but it must be [{len(towers):,}, 4]")
    visits = Counter(zip(towers[frames].tolist(), run.floor[frames].tolist(), strict=True))
    kept = sorted(visit for visit, _ in visits.most_common(max(1, int(budget / PLAN_BYTES))))
    plans, which, placed = [], np.full(len(frames), -1, np.int32), np.zeros((len(frames), 3), np.float32)
    for number, (tower, floor) in enumerate(kept):
        there = (towers == tower) & (run.floor == floor)
        plan, places = _plan(run.about["tower"], tower, floor, poses[there][:, [0, 2]])
        shown = there[frames]
        which[shown] = number
        placed[shown] = np.column_stack([places, poses[there, 3]])[np.isin(np.flatnonzero(there), frames)]
        plans.append(plan)
    titles = [f"Tower {tower}, floor {floor}" for tower, floor in kept]
    return Floors(titles=titles, plans=Strip.of(plans), which=which, poses=placed)


def _plan(about: dict[str, Any], tower: int, floor: int, path: np.ndarray) -> tuple[bytes, np.ndarray]:
    """The floor as the agent found it, and the path [N, 2] on that picture.

    There is no picture if the floor cannot be built, or does not begin where the path does: it is then another floor.
    """
    # Late, since the tower loads its compiler and most analyses need none.
    from enactive.tower.rendering.top_down import draw_map, on_map
    from enactive.tower.settings import TowerSettings
    from enactive.tower.worlds import Worlds

    stored = {name: value for name, value in about.items() if name in TowerSettings.model_fields}
    later = {} if floor == stored.get("starting_floor", 0) else {"starting_floor": floor, "head_start": 0}
    worlds = Worlds(1)
    try:
        worlds.begin(0, TowerSettings(**stored | later | {"tower_seed": tower}))
    except (ValueError, OSError):  # Such as a floor file that is gone.
        pass
    else:
        world = worlds.records.view(np.recarray)[0]
        if np.allclose(path[0], (world.body.x, world.body.z), atol=SAME_PLACE):
            return encode_picture(draw_map(world, PLAN_SIDE, agent=False), LOSSLESS), on_map(world, path)
    middle, side = (path.min(0) + path.max(0)) / 2, np.ptp(path, axis=0).max() + 2 * MARGIN
    return b"", 0.5 + (path - middle) * (1, -1) / side
