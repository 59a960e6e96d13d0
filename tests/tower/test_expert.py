from pathlib import Path

import numpy as np
import pytest

from enactive.tower.expert import Expert
from enactive.tower.state import Ending, Kind
from enactive.tower.worlds import BRANCHES

EXAMPLES = Path(__file__).parents[2] / "examples" / "floors"


def finish(worlds, expert=None, steps=4000):
    """Let the expert play each world to the end of its floor, and return the actions that it took."""
    expert, records, taken = expert or Expert(), worlds.records, []
    records["settings"]["total_floors"] = records["floor"] + 1
    while (running := records["ending"] == Ending.NONE).any() and len(taken) < steps:
        actions = expert.act(records)
        worlds.step(actions)
        taken.append(actions[running])
    return np.concatenate(taken)


@pytest.mark.parametrize("towers", [1, pytest.param(10, marks=pytest.mark.slow)])
def test_it_finishes_floors_of_every_height_facing_where_it_goes(floors, towers):
    worlds = floors(list(range(100)) * towers, first_tower=50_000, clock=False)
    move, _, jump, strafe = finish(worlds).T
    assert (worlds.records["ending"] == Ending.TOP).mean() >= 0.99
    assert (move == 1).mean() > 0.85
    assert ((move == 2) | (strafe > 0)).mean() < 0.02
    assert jump.mean() < 0.05


@pytest.mark.parametrize("allowed", [{"allowed_rooms": 1}, {"allowed_modules": 0}, {"allowed_floors": 0}])
def test_it_finishes_under_other_settings(floors, allowed):
    worlds = floors([12, 45, 95], clock=False, **allowed)
    finish(worlds)
    assert (worlds.records["ending"] == Ending.TOP).all()


def test_it_crosses_an_empty_room_in_a_straight_line(room):
    actions = finish(room().worlds)
    assert actions.tolist() == [[1, 0, 0, 0]] * 20  # 11.04 units at 0.6 a step, and 0.48 lost in speeding up.


@pytest.mark.parametrize("name", ["key-and-door.txt", "everything.txt"])
def test_it_finishes_the_example_floors(tower, name):
    game = tower(floor_file=EXAMPLES / name)
    finish(game.worlds)
    assert game.ending == Ending.TOP


@pytest.mark.parametrize("clock", [True, False])
def test_it_fetches_an_orb_only_if_time_matters(room, clock):
    game = room(". . . / . . 2o / . . .", clock=clock)
    finish(game.worlds)
    assert (game.ending, game.thing(Kind.ORB)["present"]) == (Ending.TOP, not clock)


def test_it_passes_by_an_orb_that_cannot_be_reached(room):
    game = room("o _ . . . / _ _ . . . / _ _ . . . / . . . . . / . . . . .")
    finish(game.worlds)
    assert game.ending == Ending.TOP


@pytest.mark.parametrize(("x", "z", "base"), [(-6.75, 6.75, 0), (5, 0, -7)])
def test_it_resets_a_cube_that_is_cornered_or_lost(stage, x, z, base):
    game = stage(
        "# # X # # / # . . . # / # . . . # / # . . . # / # # Z # # / # . . t # / # . c _ # / # p . . # / # # E # #"
    )
    cube = game.thing(Kind.CUBE)
    cube["x"], cube["z"], cube["bottom"] = x, z, base
    finish(game.worlds)
    assert game.ending == Ending.TOP


def test_it_takes_over_after_any_other_policy(floors):
    worlds, expert, random = floors(list(range(5, 15)) * 4, clock=False), Expert(), np.random.default_rng(0)
    worlds.records["settings"]["total_floors"] = worlds.records["floor"] + 1
    for step in range(300):
        actions = expert.act(worlds.records)
        if step % 10 == 0:
            held = random.integers(BRANCHES, size=actions.shape)
        worlds.step(held if step % 30 >= 20 else actions)
    assert (worlds.records["ending"] == Ending.NONE).sum() > 10
    finish(worlds, expert)
    assert (worlds.records["ending"] == Ending.TOP).all()


def test_a_plan_is_dropped_when_the_world_departs_from_it(room):
    game, expert = room(), Expert()
    game.worlds.step(expert.act(game.worlds.records))
    game.body["heading"] = np.pi / 2
    assert expert.act(game.worlds.records)[0, 1] == 1  # Left, where the plan was to go straight on.


def test_it_changes_no_world_and_plays_each_as_it_would_alone(floors):
    worlds, together, alone = floors([3, 37, 96]), Expert(), Expert()
    for _ in range(60):
        before = worlds.records.tobytes()
        actions = together.act(worlds.records)
        assert worlds.records.tobytes() == before
        assert (alone.act(worlds.records[2:]) == actions[2:]).all()
        worlds.step(actions)
    assert actions.dtype == np.int64


def test_it_stays_alive_where_there_is_no_way_out(stage):
    game = stage("# # # # # / # _ _ _ # / # _ F _ # / # _ . _ # / # # E # #")
    finish(game.worlds)
    assert game.ending == Ending.TIME


def test_it_refuses_what_is_not_an_array_of_worlds(tower):
    for wrong in (tower().world, np.zeros(3), tower().worlds):
        with pytest.raises(ValueError, match="array of worlds"):
            Expert().act(wrong)
