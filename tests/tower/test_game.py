import numpy as np
import pytest
from pytest import approx

from enactive.tower.settings import TowerSettings
from enactive.tower.state import Door, Ending, Kind, Role
from enactive.tower.worlds import BRANCHES, Worlds

NORTH = 0


def two_rooms(door, middle=". . ."):
    """The door is at z = 7.5 to 12.5, and the exit at 27.5."""
    far = "# # X # # / # . . . # / # . . . # / # . . . #"
    return f"{far} / # # {door} # # / # . . . # / # {middle} # / # . . . # / # # E # #"


@pytest.mark.parametrize("floor", [0, 50])
def test_the_clock_runs_for_600_steps(tower, floor):
    game = tower(starting_floor=floor)
    assert game.play(599) == []
    assert (game.world["time"], game.ending) == (5, Ending.NONE)
    game.play()
    assert (game.world["time"], game.ending) == (0, Ending.TIME)


def test_the_clock_can_be_stopped(tower):
    game = tower(clock=False)
    game.play(700)
    assert (game.world["time"], game.ending) == (3000, Ending.NONE)


def test_an_orb_gives_500_once(room):
    game = room(". . . / . o . / . . .")
    game.play(10, move=1)
    game.play(10, move=2)
    assert game.world["time"] == 3000 - 20 * 5 + 500


def walk_out(game):
    """Step into the exit of a floor of one room."""
    side = list(game.world["rooms"][0]["doors"]["kind"]).index(Door.EXIT)
    game.put(7.5 * np.sin(side * np.pi / 2), 7.5 * np.cos(side * np.pi / 2), 90 * side)
    return game.play(move=1)


def test_a_floor_pays_once_adds_1000_and_clears_the_keys(tower):
    game = tower()
    game.world["keys"] = 2
    assert walk_out(game) == [1]
    assert (game.world["floor"], game.world["time"], game.world["keys"]) == (1, 3995, 0)
    assert game.play(5) == []


def test_an_exit_on_the_last_tick_of_the_clock_counts(tower):
    game = tower()
    game.world["time"] = 5
    assert walk_out(game) == [1]
    assert (game.world["time"], game.ending) == (1000, Ending.NONE)


def test_the_last_floor_ends_the_episode_and_pays_nothing_after(tower):
    game = tower(total_floors=1)
    assert walk_out(game) == [1]
    assert game.ending == Ending.TOP
    assert game.play(5, move=1) == []
    assert (game.world["floor"], game.world["climbed"]) == (1, False)


@pytest.mark.parametrize(
    ("rewards", "paid"), [("dense", [0.1, 0.1, 0.1, 1]), ("sparse", [1]), ("paper", [1, 0.1, 0.1, 0.1, 1])]
)
def test_what_a_key_two_leaves_an_orb_and_the_exit_pay(stage, rewards, paid):
    rows = two_rooms("L", ". k .").replace("# . . . # / # . . . # / # # L", "# . o . # / # . . . # / # # L")
    game = stage(rows, rewards=rewards)
    assert game.play(80, move=1) == paid
    assert (game.world["keys"], game.ending) == (0, Ending.TOP)


def test_a_doorway_pays_on_the_first_crossing_only(stage):
    game = stage(two_rooms("D"))
    assert game.play(35, move=1) == [0.1, 0.1]
    assert game.play(35, move=2) + game.play(35, move=1) == []


def test_a_lock_needs_a_key_and_uses_one(stage):
    game = stage(two_rooms("L"))
    assert game.play(40, move=1) == []
    assert game.body["z"] == approx(7.5 + 0.3 - 0.25)
    game.world["keys"] = 2
    game.play(20, move=1)
    assert (game.world["keys"], game.body["room"]) == (1, 1)


def test_a_sixth_key_is_left_lying(room):
    game = room(". . . / . k . / . . .")
    game.world["keys"] = 5
    assert game.play(10, move=1) == []
    assert game.thing(Kind.KEY)["present"]
    assert game.worlds.vectors().tolist() == [[0, 0, 0, 0, 0, 1, 2950, 0]]


def test_one_way_leaves_take_back_their_pay_and_bar_the_way_back(stage):
    game = stage(two_rooms("^"))
    assert game.play(40, move=1) == [0.1, -0.1, 0.1, -0.1]
    assert game.play(40, move=2) == []
    assert game.body["z"] == approx(12.5 - 0.3 + 0.25)


def test_the_entrance_never_opens(room):
    game = room()
    assert game.play(30, move=2) == []
    assert game.body["z"] == approx(-7.55)


def test_the_cube_moves_at_two_fifths_of_a_run_and_stops_at_the_wall(room):
    game = room("t . . / . c . / . . .")
    cube = game.thing(Kind.CUBE)
    game.play(10, move=1)
    before = cube["z"]
    game.play(10, move=1)
    assert (cube["x"], cube["z"] - before) == approx((0, 2.4), abs=1e-3)
    assert game.play(40, move=1) == []
    assert (cube["z"], game.body["z"]) == approx((6.75, 5.75))


def test_the_cube_on_its_target_opens_the_puzzle_door(stage):
    game = stage(two_rooms("Z", ". c t"))
    leaf, cube = game.world["rooms"][0]["doors"][NORTH], game.thing(Kind.CUBE)
    game.put(0, 5)
    assert game.play(20, move=1) == []
    assert not leaf["open"]
    game.put(-3, 0, heading=90)
    assert game.play(40, move=1) == [0.1]
    assert leaf["open"]
    assert cube["x"] == approx(4, abs=0.1)  # The edge of a target 2 wide at 5.


def test_the_pad_brings_the_cube_back_even_from_a_pit(room):
    game = room("t . . / . c _ / p . .")
    cube = game.thing(Kind.CUBE)
    game.put(-2, 0, heading=90)
    while cube["bottom"] == 0:
        game.play(move=1)
    game.put(-2, 0)
    game.play(20)
    assert (cube["bottom"], cube["x"]) == approx((-7, 2.5), abs=0.3)
    game.put(-5, -5)
    game.play()
    assert (cube["x"], cube["z"], cube["bottom"], cube["top"]) == (0, 0, 0, 1.5)


def test_random_play_solves_under_one_puzzle_in_a_hundred(floors):
    worlds, random = floors([10] * 400), np.random.default_rng(0)
    rooms, body, rows = worlds.records["rooms"], worlds.records["body"], np.arange(400)
    body["room"] = puzzle = (rooms["role"] == Role.PUZZLE).argmax(axis=1)
    bearing = (rooms["doors"]["kind"][rows, puzzle] == Door.ORDINARY).argmax(axis=1) * np.pi / 2
    body["x"], body["z"] = (
        rooms["x"][rows, puzzle] + 5 * np.sin(bearing),
        rooms["z"][rows, puzzle] + 5 * np.cos(bearing),
    )
    for _ in range(600):
        worlds.step(random.integers(BRANCHES, size=(400, 4)))
    things = rooms["things"][rows, puzzle]
    cubes = things[things["kind"] == Kind.CUBE]
    assert (cubes["x"] != cubes["home_x"]).sum() > 20  # It does find the cube.
    assert rooms["solved"].sum() < 4


def test_a_saved_state_plays_on_in_the_same_way(floors):
    worlds, copy, random = floors([35, 95]), Worlds(2), np.random.default_rng(0)
    copy.restore(worlds.save())
    for actions in random.integers(BRANCHES, size=(100, 2, 4)):
        worlds.step(actions)
        copy.step(actions)
    assert copy.save() == worlds.save()


@pytest.mark.parametrize("actions", [[[3, 0, 0, 0]], [[0, 0, 2, 0]], [[-1, 0, 0, 0]], [[0, 0, 0]], [[0.0, 0, 0, 0]]])
def test_bad_actions_are_refused(tower, actions):
    with pytest.raises(ValueError, match="action"):
        tower().worlds.step(np.array(actions))


def test_a_world_can_be_named_from_the_end(floors):
    worlds, settings = floors([95, 95]), TowerSettings(tower_seed=3)
    worlds.begin(0, settings)
    worlds.begin(-1, settings)
    assert worlds.records[:1].tobytes() == worlds.records[1:].tobytes()
