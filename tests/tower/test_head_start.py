import gymnasium
import numpy as np
import pytest

from enactive.tower.doors import puzzles_here
from enactive.tower.expert import Expert
from enactive.tower.state import Kind

TOWER = "enactive/Tower-v0"


def gaps(worlds):
    """From each world's cube to its target."""
    things = worlds.records["rooms"]["things"]
    cubes, targets = (things[things["kind"] == kind] for kind in (Kind.CUBE, Kind.TARGET))
    return np.hypot(cubes["x"] - targets["x"], cubes["z"] - targets["z"])


def test_with_a_whole_head_start_running_ahead_solves_a_puzzle_that_is_in_line(floors):
    worlds = floors([10] * 40, head_start=1)
    inside, solved = puzzles_here(worlds.records)
    assert inside.all() and not solved.any()
    things = worlds.records["rooms"]["things"]
    cubes, targets = (things[things["kind"] == kind] for kind in (Kind.CUBE, Kind.TARGET))
    in_line = np.minimum(*(np.abs(cubes[axis] - targets[axis]) for axis in "xz")) < 0.4  # Others need a second push.
    for _ in range(15):
        worlds.step(np.tile([1, 0, 0, 0], (40, 1)))
        solved |= puzzles_here(worlds.records)[1]
    assert in_line.sum() > 10 and solved[in_line].all()


def test_the_cube_moves_in_proportion_and_the_expert_can_still_finish(floors):
    none, half, whole = (floors([12] * 12, head_start=share, clock=False, total_floors=13) for share in (0, 0.5, 1))
    np.testing.assert_allclose(gaps(half), (gaps(none) + gaps(whole)) / 2)
    expert = Expert()
    for _ in range(1000):
        half.step(expert.act(half.records))
        assert not half.records["reward"][~half.records["rooms"]["solved"].any(1)].any()  # Nothing else is left.
    assert (half.records["floor"] == 13).all()


def test_attempts_are_cut_short_and_the_head_start_follows_success():
    envs = gymnasium.make_vec(TOWER, 3, pixels=False, starting_floor=10, autoreset_mode="SameStep")
    envs.reset(options={"tower_seed": 1, "head_start": [0.5, 0.5, 0]})
    expert, cuts = Expert(), [[], [], []]
    for step in range(1, 500):
        _, _, terminated, truncated, info = envs.step(expert.act(envs.records) * [[0], [1], [0]])
        assert not terminated.any()
        for world in np.flatnonzero(truncated):
            cuts[world].append((step, info["final_info"]["head_start"][world]))
    assert cuts[0] == [(140, 0.5), (278, 0.51), (414, 0.52)]  # 240 - 200 x the head start.
    assert [share for _, share in cuts[1][:2]] == [0.5, 0.48] and not cuts[2]


@pytest.mark.parametrize("floor", [3, 28, 95])
def test_no_head_start_is_given_without_a_puzzle_or_among_dangers(floors, floor):
    usual, helped = (floors([floor] * 30, head_start=share).records for share in (0, 0.7))
    moved = usual["body"] != helped["body"]
    rooms = helped["rooms"][np.arange(30), helped["body"]["room"]]
    assert not moved.all() and (usual[~moved] == helped[~moved]).all()
    assert not (rooms["has_pits"] | rooms["things"]["deadly"].any(1))[moved].any()
