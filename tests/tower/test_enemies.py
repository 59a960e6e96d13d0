import math

import numpy as np
import pytest
from pytest import approx

from enactive.tower.state import Ending, Kind


def arena(robot):
    return f". . . . . / . . . . . / . . {robot} . . / . . . . . / . . . . ."


def shots(game, room=0):
    return [shot for shot in game.things(Kind.SHOT, room) if shot["present"]]


def test_a_flamer_turns_75_degrees_a_second(room):
    game = room(arena("F"))
    flamer = game.thing(Kind.FLAMER)
    before = flamer["yaw"]
    game.play(10)
    assert math.cos(flamer["yaw"] - before) == approx(math.cos(math.radians(75)))


@pytest.mark.parametrize(("distance", "ending"), [(2.9, Ending.KILLED), (3.0, Ending.NONE)])
def test_a_flame_kills_within_its_reach(room, distance, ending):
    game = room(arena("F"))
    game.put(distance, 0)  # The nozzle, the flame and the body's radius: 0.3 + 2.4 + 0.25.
    assert game.play(50) == []
    assert game.ending == ending


def test_a_flame_can_be_jumped(room):
    game = room(arena("F"))
    flamer = game.thing(Kind.FLAMER)
    flamer["yaw"], flamer["spin"] = math.radians(-30), math.radians(75)
    game.put(0, 2.5)
    game.play(jump=1)
    game.play(9)
    assert (math.degrees(flamer["yaw"]), game.ending) == (approx(45), Ending.NONE)


@pytest.mark.parametrize("robot", ["F", "C", "P>"])
def test_touching_a_robot_kills(room, robot):
    game = room(arena(robot))
    thing = game.world["rooms"][0]["things"][0]
    game.put(thing["x"], thing["z"] - 0.6)
    game.play()
    assert game.ending == Ending.KILLED


def test_a_patroller_shuttles_between_two_tiles_facing_its_way(room):
    game, places = room(arena("P^")), []
    robot = game.thing(Kind.PATROLLER)
    for _ in range(250):
        game.play()
        assert math.cos(robot["yaw"]) == approx(1 if robot["outbound"] else -1)
        places.append(robot["z"])
    assert (min(places), max(places), robot["x"]) == approx((0.1, 4.9, 0), abs=0.02)


def facing_north(room, tiles=None):
    game = room(tiles or arena("P^"))
    robot = game.thing(Kind.PATROLLER)
    robot["phase"], robot["outbound"] = 0, True
    return game


def test_a_shot_is_lobbed_at_35_degrees_every_half_second_and_hits_a_body_that_stays(room):
    game = facing_north(room)
    game.put(8, 10)
    game.play(4)
    assert shots(game) == []
    game.play()
    (shot,) = shots(game)
    level = math.hypot(shot["speed_x"], shot["speed_z"])
    assert math.degrees(math.atan2(shot["speed_y"] + 14 * 0.02, level)) == approx(35)  # It has flown for one tick.
    game.play(5)
    assert len(shots(game)) == 2
    game.play(10)
    assert game.ending == Ending.KILLED


def test_shots_miss_a_body_that_keeps_moving(room):
    game = facing_north(room)
    game.put(-10, 10, heading=90)
    game.play(30, move=1)
    assert shots(game)
    assert game.ending == Ending.NONE


def test_a_robot_does_not_see_behind_it(room):
    game = facing_north(room)
    game.put(8, -3)
    game.play(15)
    assert shots(game) == []


@pytest.mark.parametrize(("north", "seen"), [(9.5, True), (10.5, False)])
def test_a_robot_sees_20_units(room, north, seen):
    game = room(". . . . . / . . . . . / . . . . . / . . . . . / C . . . .")
    game.thing(Kind.CHASER)["yaw"] = 0
    game.put(-10, north)
    game.play(5)
    assert bool(shots(game)) == seen


def test_a_block_stops_a_shot(room):
    game = facing_north(room, ". . . . . / . . 3 . . / . . . . . / . . P^ . . / . . . . .")
    game.put(0, 7.1)
    game.play(30)
    assert shots(game)
    assert game.ending == Ending.NONE


def test_a_chaser_follows(room):
    game = room(arena("C"))
    chaser = game.thing(Kind.CHASER)
    chaser["yaw"] = math.pi / 2
    game.put(12, 9)
    game.play(10)  # It looks after 0.5 s, and then runs for 0.5 s at 2.5.
    assert (chaser["x"], chaser["z"]) == approx((1.25 * 0.8, 1.25 * 0.6))


def test_shots_come_down_after_the_agent_has_left(stage):
    game = stage("# # # # # # # # # / # . . . # . . . # / # C . . D . . . # / # . . . # . . . # / # # E # # # # # #")
    game.thing(Kind.CHASER)["yaw"] = math.pi / 2
    game.put(6, 0, heading=90)
    game.play(5)
    assert shots(game)
    game.put(15, 0)
    game.body["room"] = 1
    game.play(20)
    assert shots(game) == []


@pytest.mark.parametrize("towers", [3, pytest.param(40, marks=pytest.mark.slow)])
def test_standing_still_at_the_entrance_is_safe_on_every_floor(floors, towers):
    for batch in range(towers):
        worlds = floors(range(100), first_tower=100 * batch)
        before = worlds.records["body"].copy()
        for _ in range(599):
            worlds.step(np.zeros((100, 4), int))
        assert (worlds.records["ending"] == Ending.NONE).all()
        assert all((worlds.records["body"][axis] == before[axis]).all() for axis in "xyz")
