import itertools
import math

import numpy as np
import pytest
from pytest import approx

from enactive.tower.expert import Expert
from enactive.tower.settings import TowerSettings
from enactive.tower.state import Door, Ending, Kind
from enactive.tower.worlds import BRANCHES, Worlds

OPEN = "/".join([". . . . ."] * 5)


def test_the_camera_turns_18_degrees_a_step_and_left_is_anticlockwise(room):
    game = room()
    game.play(camera=2)
    assert math.degrees(game.body["heading"]) == approx(18)
    game.play(3, camera=1)
    assert math.degrees(game.body["heading"]) == approx(360 - 36)
    assert (game.body["x"], game.body["z"]) == (0, -3.5)


def test_velocity_closes_a_fifth_of_the_gap_each_tick(room):
    game = room()
    game.play(move=1)
    assert game.body["speed_z"] == approx(6 * (1 - 0.8**5))
    assert game.body["z"] == approx(-3.5 + sum(0.02 * 6 * (1 - 0.8**tick) for tick in range(1, 6)))


@pytest.mark.parametrize(
    ("heading", "move", "strafe", "east", "north"),
    [(0, 1, 0, 0, 0.6), (0, 2, 0, 0, -0.6), (0, 0, 1, 0.6, 0), (0, 1, 2, -0.6, 0.6), (90, 1, 1, 0.6, -0.6)],
)
def test_each_axis_runs_at_six_units_a_second_relative_to_the_camera(room, heading, move, strafe, east, north):
    game = room(OPEN)
    game.put(0, 0, heading)
    game.play(10, move=move, strafe=strafe)
    x, z = game.body["x"], game.body["z"]
    game.play(move=move, strafe=strafe)
    assert (game.body["x"] - x, game.body["z"] - z) == approx((east, north), abs=1e-4)


def test_a_jump_follows_its_parabola_and_cannot_be_repeated_in_the_air(room):
    game, heights = room(), []
    for step in range(9):
        game.play(jump=int(step < 8))
        heights.append(game.body["y"])
    # 15 t - 35 t^2 / 2 peaks at 3.21 and is back at zero after 0.857 s.
    assert heights == approx([max(15 * t - 17.5 * t**2, 0) for t in np.arange(1, 10) / 10])
    assert game.body["grounded"]


@pytest.mark.parametrize(("strafe", "distance"), [(0, 4.35), (1, 4.35 * math.sqrt(2))])
def test_the_length_of_a_running_jump(room, strafe, distance):
    game = room(OPEN)
    game.put(-10, -10)
    game.play(10, move=1, strafe=strafe)
    x, z = game.body["x"], game.body["z"]
    game.play(move=1, jump=1, strafe=strafe)
    game.play(8, move=1, strafe=strafe)
    # 0.9 s at 4.8, and about 0.1 more while slowing from 6 and speeding up again.
    assert math.hypot(game.body["x"] - x, game.body["z"] - z) == approx(distance, rel=0.03)


@pytest.mark.parametrize(("tile", "half_width", "top"), [("1", 1.5, 0.8), ("2", 1.8, 1.8), ("3", 1.8, 3.0)])
def test_a_block_stops_a_walk_and_can_be_jumped_onto(room, tile, half_width, top):
    game = room(f". . . / . {tile} . / . . .")
    game.play(10, move=1)
    assert (game.body["z"], game.body["y"]) == approx((-half_width - 0.25, 0))
    game.play(move=1, jump=1)
    game.play(4, move=1)
    game.play(8)
    assert game.body["y"] == approx(top)


def test_a_walk_into_a_pit_is_fatal(room):
    game = room(". . . / . _ . / . . .")
    assert game.play(15, move=1) == []
    assert game.ending == Ending.FELL
    assert -3.4 < game.body["y"] < -3


@pytest.mark.parametrize(("strafe", "ending"), [(0, Ending.FELL), (1, Ending.NONE)])
def test_a_whole_tile_of_pit_is_cleared_only_by_a_strafe_jump(room, strafe, ending):
    game = room(". . . . . / . . . . . / . . _ . . / . . . . . / . . . . .")
    game.put(0, -10, -45 * strafe)
    while game.body["z"] < -3.0:
        game.play(move=1, strafe=strafe)
    game.put(0, -2.6, -45 * strafe)
    game.play(move=1, jump=1, strafe=strafe)
    game.play(12, move=1, strafe=strafe)
    assert game.ending == ending


@pytest.mark.parametrize(("tile", "low", "high"), [("S", -2, 0), ("B", -1.5, 1.5), ("R", 0.1, 4.6)])
def test_a_platform_carries_the_body_between_its_ends(room, tile, low, high):
    game, heights = room(f". . . / . {tile} . / . . ."), []
    platform = game.thing(Kind.PLATFORM)
    game.put(0, 0, y=platform["top"])
    for _ in range(200):
        game.play()
        assert game.body["y"] == platform["top"]
        heights.append(game.body["y"])
    assert 0.75 <= platform["rate"] <= 1.25
    # It turns round 0.1 short of each end.
    assert (min(heights), max(heights)) == approx((low + 0.1, high - 0.1), abs=0.02)


def test_a_mover_closes_on_its_end_exponentially(room):
    game = room(". . . / . R . / . . .")
    platform = game.thing(Kind.PLATFORM)
    platform["phase"], platform["outbound"], platform["rate"] = 0, True, 1
    game.play(10)
    assert platform["top"] == approx(0.1 + 4.5 * (1 - 0.98**50))


def test_a_ferry_carries_the_body_to_the_next_tile(room):
    game, places = room(". . . / => = _ / . . ."), []
    ferry = game.thing(Kind.PLATFORM)
    game.put(ferry["x"], 0, y=1)
    game.play()
    offset = game.body["x"] - ferry["x"]
    for _ in range(250):
        game.play()
        assert (game.body["x"] - ferry["x"], game.body["y"]) == approx((offset, 1))
        places.append(ferry["x"])
    assert (min(places), max(places)) == approx((-4.9, -0.1), abs=0.02)


def test_a_turning_top_carries_the_body_round(room):
    game = room(". . . / . 4 . / . . .")
    top = game.thing(Kind.PLATFORM)
    game.put(0, 0.5, y=4)
    game.play(20)  # A quarter turn at 45 degrees a second.
    assert (game.body["x"], game.body["z"]) == approx((0.5 * np.sign(top["spin"]), 0), abs=0.02)


def test_an_arm_pushes_and_does_not_kill(room):
    game = room(". . . / . A . / . . .")
    game.put(0, 1.5)
    game.play(100)
    assert 55 <= abs(math.degrees(game.thing(Kind.ARM)["spin"])) <= 225
    assert math.hypot(game.body["x"], game.body["z"]) > 2.3
    assert game.ending == Ending.NONE


def test_walls_and_lintels_stop_the_body(stage):
    game = stage(
        "# # # # # / # . . . # / # . . . # / # . . . # / # # D # # / # . . . # / # . . . # / # . . . # / # # E # #"
    )
    game.put(3, 0)
    game.play(30, move=1)
    assert game.body["z"] == approx(7.25)
    game.put(0, 9)
    for _ in range(20):
        game.play(jump=1)
        assert game.body["y"] + 1.74 <= 3.5 + 1e-9
    game.play(10, strafe=1)
    assert game.body["x"] == approx(0.875 - 0.25)


def assert_inside(records):
    """Every body is in its room, or in one of its doorways and clear of the posts and of a shut leaf."""
    body, size = records["body"], records["room_size"]
    rows, rooms = np.arange(len(records)), records["rooms"]
    assert all(np.isfinite(body[name]).all() for name in ("x", "y", "z", "speed_x", "speed_y", "speed_z"))
    assert ((body["room"] >= 0) & (body["room"] < records["room_count"])).all()
    assert (body["y"] + 1.74 <= 9 + 1e-6).all()
    east, north = body["x"] - rooms["x"][rows, body["room"]], body["z"] - rooms["z"][rows, body["room"]]
    leaves, door = rooms["doors"][rows, body["room"]], np.where(size == 4, -2.5, 0)
    for side, (across, along) in enumerate([(north, east), (east, north), (-north, east), (-east, north)]):
        out, leaf = across - 2.5 * size, leaves[:, side]
        in_doorway = (leaf["kind"] != Door.NONE) & (abs(along - door) < 0.875) & (body["y"] + 1.74 < 3.5 + 1e-5)
        assert ((out < -0.25 + 1e-5) | in_doorway).all()
        assert ((out < 0) | (abs(along - door) < 0.625 + 1e-5)).all()
        assert (out <= 2.5 + 1e-9).all()
        assert ((leaf["lift"] == 1) | (abs(out - 0.3) > 0.25 - 1e-5)).all()
        assert ((leaf["neighbour"] >= 0) | (out < 0.3)).all()


def held_actions(count, seed):
    """Random actions, each held for a time that differs by world, from one step to for ever."""
    random, change = np.random.default_rng(seed), np.resize([1, 0.3, 0.1, 0.03, 0], count)[:, None]
    actions = random.integers(BRANCHES, size=(count, 4))
    while True:
        actions = np.where(random.random(change.shape) < change, random.integers(BRANCHES, size=(count, 4)), actions)
        yield actions


@pytest.mark.parametrize("steps", [800, pytest.param(20_000, marks=pytest.mark.slow)])
def test_no_play_leaves_the_rooms(floors, steps):
    """The expert takes turns with random play, to bring it to doorways, platforms and cubes all over each floor."""
    worlds, expert, rooms = floors(range(100), clock=False), Expert(), set()
    for step, actions in enumerate(itertools.islice(held_actions(100, seed=0), steps)):
        worlds.step(expert.act(worlds.records) if step % 40 < 25 else actions)
        assert_inside(worlds.records)
        rooms |= set(enumerate(worlds.records["body"]["room"].tolist()))
        for index in worlds.records["ending"].nonzero()[0]:
            worlds.begin(index, TowerSettings(tower_seed=step, starting_floor=index, clock=False))
    assert len(rooms) > 300


@pytest.mark.parametrize(("door", "beside"), [("L", "A"), ("L", "R"), ("v", "A"), ("Z", "c")])
def test_no_squeeze_forces_a_shut_leaf(stage, door, beside):
    target = "t" if door == "Z" else "."
    game = stage(
        "# # # # # # # # # / # . . . # . . . # / # . . . D . . . # / # . . . # . . . # / "
        f"# # {door} # # # L # # / # {beside} . . # . . . # / # . . . L . . . # / # {target} . . # . . . # / "
        "# # E # # # # # #",
        clock=False,
    )
    worlds = Worlds(100)
    game.put(0, 7.2)
    if door == "Z":  # The cube jams the doorway, with the body between it and the leaf.
        game.thing(Kind.CUBE)["x"], game.thing(Kind.CUBE)["z"] = 0.3, 6.75
        game.thing(Kind.TARGET)["x"] = 100
    worlds.records[:] = game.worlds.records
    for actions in itertools.islice(held_actions(100, seed=1), 300):
        worlds.step(actions)
        assert_inside(worlds.records)
        assert (worlds.records["body"]["z"] < 7.5 + 0.3).all()
