import itertools
from collections import Counter

import numpy as np
import pytest

from enactive.tower.generation.furniture import things_needed
from enactive.tower.settings import TowerSettings
from enactive.tower.state import MAX_ROOMS, MAX_THINGS, Door, Kind, Role, Theme, Tile
from enactive.tower.worlds import Worlds

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]  # East and north, for each side.

# First floor, rooms, keys and puzzles, as in Obstacle Tower.
SCHEDULE = [(0, 1, 0, 0), (1, 2, 0, 0), (2, 3, 0, 0), (5, 5, 1, 0), (10, 6, 1, 1), (30, 10, 2, 1), (40, 12, 2, 1)]
SCHEDULE += [(50, 13, 2, 1), (60, 15, 2, 2), (80, 16, 2, 2), (90, 19, 3, 2)]
FIRST_FLOORS = {
    2: {Tile.LOW_STACK, Tile.HIGH_STACK, Tile.TALL_BLOCK, Tile.TURNING_STACK},
    7: {Tile.SINKING, Tile.RISING},
    15: {Tile.PIT, Tile.ISLAND, Tile.ARM},
    22: {Tile.BOBBING},
    30: {Tile.FLAMER, Tile.FERRY_EAST, Tile.FERRY_NORTH, Tile.FERRY_LANE},
    45: {Tile.PATROL_EAST, Tile.PATROL_NORTH},
    90: {Tile.CHASER},
}


def rooms_of(world):
    return world["rooms"][: world["room_count"]]


def count(world, kind):
    return int((world["rooms"]["things"]["kind"] == kind).sum())


def test_rooms_keys_puzzles_and_returns_arrive_on_schedule(floors):
    for floor, world in zip(itertools.cycle(range(100)), floors(list(range(100)) * 3).records, strict=False):
        _, rooms, keys, puzzles = max(band for band in SCHEDULE if band[0] <= floor)
        doors = Counter(rooms_of(world)["doors"]["kind"].ravel().tolist())
        assert rooms <= world["room_count"] <= rooms + 3 * (floor >= 40)
        assert count(world, Kind.KEY) == doors[Door.LOCKED] == keys
        assert {count(world, kind) for kind in (Kind.CUBE, Kind.TARGET, Kind.PAD)} == {puzzles} == {doors[Door.PUZZLE]}
        assert doors[Door.ONE_WAY] == doors[Door.BARRED] == (floor >= 40)
        assert doors[Door.ENTRANCE] == doors[Door.EXIT] == 1


@pytest.mark.parametrize(
    ("modules", "sizes"),
    [
        (2, {0: {3}, 14: {3}, 15: {3, 4}, 29: {3, 4}, 30: {4}, 44: {4}, 45: {4, 5}, 59: {4, 5}, 60: {5}, 99: {5}}),
        (1, {24: {3}, 25: {3, 4}, 49: {3, 4}, 50: {4}, 99: {4}}),
        (0, {99: {3}}),
    ],
)
def test_room_sizes_by_floor(floors, modules, sizes):
    assert {floor: set(floors([floor] * 16, allowed_modules=modules).records["room_size"]) for floor in sizes} == sizes


def test_each_tile_first_appears_on_its_floor(floors):
    known = {Tile.FLAT}
    for floor, new in FIRST_FLOORS.items():
        assert set(np.unique(floors([floor - 1] * 60).records["rooms"]["tiles"])) == known
        known |= new
        assert set(np.unique(floors([floor] * 60).records["rooms"]["tiles"])) == known


def test_patrollers_keep_to_key_rooms_below_floor_60_and_orbs_begin_on_floor_2(floors):
    def roles(floor, kind):
        rooms = floors([floor] * 60).records["rooms"]
        return set(rooms["role"][(rooms["things"]["kind"] == kind).any(axis=-1)])

    assert roles(59, Kind.PATROLLER) == {Role.KEY}
    assert roles(60, Kind.PATROLLER) == set(Role)
    assert not roles(1, Kind.ORB)
    assert roles(2, Kind.ORB)


def test_easy_modules_have_no_enemies_and_none_means_flat(floors):
    assert not floors([99] * 20, allowed_modules=0).records["rooms"]["tiles"].any()
    assert floors([99] * 20, allowed_modules=1).records["rooms"]["things"]["kind"].max() == Kind.ARM


def test_themes_by_floor_and_by_choice(floors):
    def themes(floor, **settings):
        return set(floors([floor] * 24, **settings).records["look"]["theme"])

    by_band = [{0}, {0, 1}, {1}, {1, 2}, {2}, {2, 3}, {3}, {3, 4}, {4}, {4}]
    assert [themes(10 * band) for band in range(10)] == [themes(10 * band + 9) for band in range(10)] == by_band
    assert themes(50, visual_theme=0, default_theme=1) == {Theme.MOORISH}
    assert themes(0, visual_theme=2, use_ancient=False, use_modern=False) == {1, 2, 4}


def test_the_three_kinds_of_light(floors):
    none, mild, extreme = (floors([0] * 200, lighting_type=kind).records["look"] for kind in range(3))
    assert (set(none["sun_strength"]), set(none["ambient"]), set(mild["ambient"])) == ({0}, {0.5}, {0.31})
    for look, elevation, strength in ((mild, (23, 77), (3, 7)), (extreme, (0, 90), (0, 10))):
        for values, (low, high) in ((np.degrees(look["sun_elevation"]), elevation), (look["sun_strength"], strength)):
            assert low <= values.min() < values.max() <= high
            assert np.ptp(values) > 0.9 * (high - low)
    assert (mild["sun_colour"] >= (0.65, 0.8, 0.8)).all()
    edges = [23, 77, 109, 164, 199, 243, 291, 337]
    assert set(np.digitize(np.degrees(mild["sun_bearing"]), edges)) == {1, 3, 5, 7}


def stranded_states(world):
    """Play out every order of rooms, keys, locks and puzzles. Returns the states from which the exit is lost."""
    rooms = rooms_of(world)
    kinds, beyond = rooms["doors"]["kind"].tolist(), rooms["doors"]["neighbour"].tolist()
    keys = {index for index, room in enumerate(rooms) if (room["things"]["kind"] == Kind.KEY).any()}
    cubes = {index for index, room in enumerate(rooms) if (room["things"]["kind"] == Kind.CUBE).any()}

    def moves(here, done, unlocked):
        if here in keys | cubes:
            yield here, done | {here}, unlocked
        for side, there in enumerate(beyond[here]):
            if there < 0 or kinds[here][side] == Door.BARRED:
                continue
            leaves = {here: kinds[here][side], there: kinds[there][(side + 2) % 4]}
            locks = {frozenset(leaves)} if Door.LOCKED in leaves.values() else set()
            solved = all(room in done for room, kind in leaves.items() if kind == Door.PUZZLE)
            if solved and len(unlocked | locks) <= len(done & keys):
                yield there, done, unlocked | locks

    states, sources = [(0, frozenset(), frozenset())], {}
    for state in states:
        for after in moves(*state):
            if after not in sources:
                states.append(after)
            sources.setdefault(after, []).append(state)
    assert {state[0] for state in states} == set(range(len(rooms)))
    winning = [state for state in states if Door.EXIT in kinds[state[0]]]
    lost = set(states) - set(winning)
    for state in winning:
        winning += lost & set(sources.get(state, []))
        lost -= set(sources.get(state, []))
    return lost


def test_the_search_notices_a_key_that_can_be_wasted(stage):
    rows = "# # X # # # # # # / # . . . # . . . # / # . . . # . . . # / # . . . # . . . # / # # L # # # # # # /"
    rows = rows.replace("# . . . # . . . #", "# . . . # # # # #")
    rows += "# . . . # . . . # / # . k . L . . . # / # . . . # . . . # / # # E # # # # # #"
    assert {state[0] for state in stranded_states(stage(rows).world)} == {0, 2}


def assert_well_built(world):
    rooms, size = rooms_of(world), world["room_size"]
    cells = list(zip(rooms["cell_x"].tolist(), rooms["cell_z"].tolist(), strict=True))
    assert len(set(cells)) == world["room_count"] <= MAX_ROOMS
    middle = (size - 1) // 2
    for index, room in enumerate(rooms):
        assert room["thing_count"] <= things_needed(room["tiles"], room["items"], True) <= MAX_THINGS
        for side, tile in enumerate([(size - 1, middle), (middle, size - 1), (0, middle), (middle, 0)]):
            leaf = room["doors"][side]
            assert leaf["kind"] == Door.NONE or (room["tiles"][tile], room["items"][tile]) == (Tile.FLAT, Kind.NONE)
            if leaf["neighbour"] >= 0:
                assert cells[leaf["neighbour"]] == (cells[index][0] + STEPS[side][0], cells[index][1] + STEPS[side][1])
                assert rooms[leaf["neighbour"]]["doors"][(side + 2) % 4]["neighbour"] == index


@pytest.mark.parametrize("towers", [1, pytest.param(30, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("rooms", "modules", "plans"), list(itertools.product(range(3), repeat=3)))
def test_no_order_of_play_strands_the_agent_under_any_settings(floors, rooms, modules, plans, towers):
    numbers = [band[0] for band in SCHEDULE] + [20, 99]
    allowed = {"allowed_rooms": rooms, "allowed_modules": modules, "allowed_floors": plans}
    for world in floors(numbers * towers, first_tower=1000 * modules, **allowed).records:
        assert_well_built(world)
        assert not stranded_states(world)
        doors = rooms_of(world)["doors"]
        assert rooms == 2 or count(world, Kind.CUBE) == 0
        assert rooms >= 1 or count(world, Kind.KEY) == 0
        assert plans == 2 or (doors["neighbour"] >= 0).sum() == 2 * (world["room_count"] - 1)  # A tree.
        assert plans >= 1 or ((doors["kind"] != Door.NONE).sum(axis=1) == 2).all()  # A chain.


def test_things_needed_is_what_a_room_gets(floors):
    rooms = floors([99] * 20).records["rooms"].ravel()
    for room in rooms[rooms["thing_count"] > 0]:
        pillars = ((room["things"]["kind"] == Kind.PILLAR) & (room["things"]["top"] == 9)).sum()
        assert room["thing_count"] == things_needed(room["tiles"], room["items"], False) + pillars


def test_cubes_and_targets_are_placed_anywhere_but_inside_a_door(floors):
    items = floors([10] * 200).records["rooms"]["items"]
    for kind in (Kind.CUBE, Kind.TARGET, Kind.PAD):
        assert (items == kind).any(axis=(0, 1))[:3, :3].all()


def test_the_look_changes_nothing_else(floors):
    usual = floors(range(0, 100, 7)).records
    other = floors(range(0, 100, 7), visual_theme=2, lighting_type=2, agent_perspective=0, rewards="paper").records
    assert usual["look"].tobytes() != other["look"].tobytes()
    assert (usual["rooms"] == other["rooms"]).all()
    assert (usual["body"] == other["body"]).all()


@pytest.mark.parametrize("floor", [1, 10, 45, 99])
def test_a_floor_is_the_same_climbed_to_as_started_on(tower, floor):
    started, climbed = tower(starting_floor=floor), tower(starting_floor=floor - 1)
    climbed.play(7, move=1, camera=1, jump=1)
    index, side = np.argwhere(climbed.world["rooms"]["doors"]["kind"] == Door.EXIT)[0]
    room, size, (east, north) = climbed.world["rooms"][index], climbed.world["room_size"], STEPS[side]
    door = -2.5 * (size == 4)
    climbed.put(room["x"] + (east * size * 2.5 or door), room["z"] + (north * size * 2.5 or door), 90 * side)
    climbed.body["room"], climbed.body["speed_x"], climbed.body["speed_z"] = index, 6 * east, 6 * north
    assert climbed.play(move=1) == [1]
    carried = {"settings", "time", "reward", "climbed"}
    for name in set(started.world.dtype.names) - carried:
        assert np.all(climbed.world[name] == started.world[name]), name


def test_an_episode_does_not_depend_on_the_one_before(tower):
    used, fresh = tower(starting_floor=95, tower_seed=7), tower(starting_floor=12)
    used.play(40, move=1, jump=1)
    used.worlds.begin(0, TowerSettings(tower_seed=0, starting_floor=12))
    used.world["towers"] = fresh.world["towers"]
    assert used.worlds.records.tobytes() == fresh.worlds.records.tobytes()


def test_drawn_towers_follow_the_seed_and_are_never_numbered_ones():
    worlds, drawn = Worlds(3), []
    for index, seed in enumerate([5, 5, 6]):
        worlds.seed(index, seed)
    for _ in range(10):
        for index in range(3):
            worlds.begin(index, TowerSettings())
        drawn.append(worlds.records["tower"].copy())
    first, same, other = np.transpose(drawn).tolist()
    assert first == same
    assert len(set(first + other)) == 20
    assert min(first + other) >= 100_000
