import math
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from enactive.tower.floor_files import MAX_BYTES
from enactive.tower.generation.drawing import DOORS, ITEMS, TILES
from enactive.tower.settings import TowerSettings
from enactive.tower.state import MAX_THINGS, Door, Ending, Kind, Theme, Tile
from enactive.tower.worlds import BRANCHES, Worlds

ROOT = Path(__file__).parents[2]
SIMPLE = (ROOT / "examples/floors/key-and-door.txt").read_text()
EVERYTHING = (ROOT / "examples/floors/everything.txt").read_text()


def begin(path, content, **settings):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    worlds = Worlds(1)
    worlds.begin(0, TowerSettings(floor_file=path, **{"tower_seed": 0} | settings))
    return worlds


@pytest.fixture
def path(tmp_path):
    return tmp_path / "maze.txt"


def with_line(number, text):
    lines = SIMPLE.splitlines()
    lines[number - 1] = text
    return "\n".join(lines)


def test_the_example_is_built_as_drawn(path):
    world = begin(path, SIMPLE).records[0]
    first, second = world["rooms"][:2]
    assert (world["room_count"], world["room_size"], world["look"]["theme"]) == (2, 3, Theme.ANCIENT)
    assert [(room["x"], room["z"]) for room in (first, second)] == [(0, 0), (0, 20)]
    assert first["doors"]["kind"].tolist() == [Door.LOCKED, Door.NONE, Door.ENTRANCE, Door.NONE]
    assert second["doors"]["kind"].tolist() == [Door.EXIT, Door.NONE, Door.ORDINARY, Door.NONE]
    things = first["things"][: first["thing_count"]][["kind", "x", "z"]].tolist()
    assert things == [(Kind.BLOCK, -5, 5), (Kind.KEY, -5, 5), (Kind.ORB, 5, 5)]
    assert world["look"][["sun_bearing", "sun_elevation", "sun_strength"]].tolist() == approx(
        (math.radians(135), math.radians(50), 5)
    )


def test_the_other_example_and_the_manual_cover_everything(path):
    rooms = begin(path, EVERYTHING).records[0]["rooms"]
    assert set(np.unique(rooms["tiles"])) == set(Tile)
    assert set(np.unique(rooms["doors"]["kind"])) == set(Door)
    assert set(np.unique(rooms["things"]["kind"])) == set(Kind)
    manual = (ROOT / "docs/floor-files.md").read_text()
    assert [mark for mark in [*TILES, *ITEMS, *DOORS] if f"`{mark}`" not in manual] == []
    drawn = re.search(r"```text\n(.*?)```", manual, re.DOTALL)[1]
    assert begin(path, drawn).save() == begin(path, SIMPLE).save()


def test_header_keys_override_the_settings(path):
    header = "enactive-floor 1\ntheme: future\nsun: none\nscatter: yes\nstart: 4 -1.5 -90\n"
    world = begin(path, header + SIMPLE[SIMPLE.index("map:") :]).records[0]
    assert world["look"][["theme", "sun_strength", "ambient"]].tolist() == (Theme.FUTURE, 0, 0.5)
    assert world["body"][["x", "z", "heading"]].tolist() == approx((4, -1.5, 1.5 * math.pi))
    assert 0 < abs(world["rooms"][0]["things"][2]["x"] - 5) <= 1


def test_doors_in_rooms_of_four_are_second_from_the_west_and_south(stage):
    game = stage("# # # # # # / # . . . . # / # . . . . # / # . . . . X / # . . . . # / # # E # # #", "size: 4")
    assert (game.body["x"], game.body["z"]) == (-2.5, -6)
    game.put(5, -2.5, heading=90)
    assert game.play(15, move=1) == [1]


def test_leaving_ends_the_episode_and_the_next_can_be_a_tower(room, tower):
    game, fresh = room(starting_floor=7), tower()
    assert game.play(30, move=1) == [1]
    assert (game.world["floor"], game.ending) == (8, Ending.TOP)
    game.worlds.begin(0, TowerSettings(tower_seed=0))
    game.world["towers"] = fresh.world["towers"]
    assert game.worlds.save() == fresh.worlds.save()


@pytest.mark.parametrize(
    "saved",
    [
        SIMPLE.replace("\n", "\r\n"),
        "\ufeff" + SIMPLE,
        SIMPLE.replace("\n", "  \t\n"),
        "\n" + SIMPLE.replace("\n", "\n\n"),
        SIMPLE.rstrip(),
        SIMPLE.replace("  ", "\t"),
        SIMPLE.replace("\n#", "\n    #"),
        SIMPLE.replace("theme: ancient", "Theme : Ancient ; sandy, café").replace("map", "MAP").replace("enac", "Enac"),
    ],
    ids=["crlf", "bom", "trailing", "blank-lines", "no-last-newline", "tabs", "indented", "case"],
)
def test_files_as_people_save_them_give_the_same_floor(path, saved):
    assert begin(path, saved).save() == begin(path, SIMPLE).save()


def test_an_edit_is_noticed_at_once(path):
    assert begin(path, SIMPLE).records["rooms"]["tiles"][0, 0, 2, 0] == Tile.LOW_STACK
    assert begin(path, SIMPLE.replace("1k", "3k")).records["rooms"]["tiles"][0, 0, 2, 0] == Tile.TALL_BLOCK


@pytest.mark.parametrize(
    ("line", "text", "cause"),
    [
        (1, "enactive-floor 2", "begins with 'enactive-floor 1'"),
        (3, "colour: red", "with a key from size, theme"),
        (3, "theme: gothic", "one of ancient, moorish"),
        (3, "size: 6", "one of 3, 4, 5"),
        (4, "theme: modern", "already given on line 3"),
        (4, "sun: 10 20", "3 numbers"),
        (4, "sun: 10 95 1", "elevation must be from 0 to 90"),
        (5, "start: nan 0 0", "east must be"),
        (5, "start: 0 inf 0", "outside the entrance's room"),
        (5, "start: -5 5 0", "plain ground"),
        (8, "#...#", "spaces between"),
        (9, "# . . . # # # # #", "9 marks and the first has 5"),
        (9, "# . ? . #", r"'\?' \(mark 3\) is not a tile"),
        (9, "# . # . #", "is not a tile"),
        (9, ". . . . #", "is in a wall"),
        (7, "# X # # #", "middle of a room's wall"),
        (7, "# # D # #", "room on both sides"),
        (11, "# # X # #", "outer wall"),
        (11, "# # > # #", "must point through"),
        (11, "# # Z # #", "no cube in either room"),
        (8, "# . _ . #", "inside a door"),
        (9, "# _k . . #", "cannot hold it"),
        (9, "# 1c t . #", "cannot hold it"),
        (9, "# c . . #", "cube in a room with no target"),
        (9, "# t . p #", "target in a room with no cube"),
        (9, "# c t c #", "second cube"),
        (9, "# c t 3 #", "shares a room with a cube"),
        (9, "# => . . #", "needs '='"),
        (9, "# . = . #", "no ferry"),
        (9, "# . . P> #", r"needs '\.'"),
        (9, "# . P^ . #", "no door there"),
        (13, "# . . . E", None),
    ],
)
def test_a_mistake_is_reported_with_its_file_line_and_cause(path, line, text, cause):
    expected = rf"maze\.txt, line {line}: .*{cause}" if cause else r"maze\.txt, line 15: .*second entrance"
    with pytest.raises(ValueError, match=expected):
        begin(path, with_line(line, text))


def corridor(rooms):
    rows = ["#" + " # # # #" * rooms, "#" + " . . . #" * rooms, "E" + " . . . D" * (rooms - 1) + " . . . X"]
    return "\n".join(["enactive-floor 1", "map:", *rows, rows[1], rows[0]])


def crowded(orbs):
    tiles = ["2o"] * orbs + ["2"] * (20 - orbs)
    rows = [f"# {' '.join(tiles[first : first + 5])} #" for first in range(0, 20, 5)]
    return "\n".join(["enactive-floor 1", "size: 5", "map:", "# " * 7, *rows, "# . . . . . #", "# # # E # # #"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: a floor file begins with"),
        ("enactive-floor 1\nsize: 3", "line 2: the file ends with no 'map:'"),
        ("enactive-floor 1\nmap:\n", "line 2: there is no drawing"),
        (with_line(15, "# # # # #"), "line 7: the map has no entrance"),
        (with_line(15, ""), "line 14: the number of rows in the map is 8"),
        (with_line(11, "# # v # #"), "line 10: .* no door leads into"),
        (with_line(3, "; café").encode("cp1252"), "line 3: this is not UTF-8"),
        (corridor(25), "line 6: the map has 25 rooms; the most is 24"),
        (crowded(9), "line 9: .* 49 things; the most is 48"),
        (SIMPLE.ljust(MAX_BYTES + 1), "at most 65536 bytes"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_file_that_is_wrong_as_a_whole_is_refused(path, content, message):
    with pytest.raises(ValueError, match=rf"maze\.txt.*{message}"):
        begin(path, content)


def test_files_at_the_limits_are_built(path):
    assert begin(path, corridor(24)).records["room_count"] == 24
    assert begin(path, crowded(8)).records["rooms"]["thing_count"][0, 0] == MAX_THINGS
    assert begin(path, SIMPLE.ljust(MAX_BYTES)).records["room_count"] == 2


@pytest.mark.parametrize("name", ["missing.txt", ""])
def test_a_file_that_cannot_be_read_leaves_the_world_as_it_was(tower, tmp_path, name):
    worlds = tower().worlds
    before = worlds.save()
    with pytest.raises(ValueError, match="cannot be read"):
        worlds.begin(0, TowerSettings(floor_file=tmp_path / name))
    assert worlds.save() == before


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 12), st.sampled_from([*TILES, *ITEMS, *DOORS, "#", ""]))))
def test_any_slip_is_refused_or_gives_a_playable_floor(tmp_path_factory, slips):
    header, drawing = EVERYTHING.split("map:\n")
    rows = [line.split() for line in drawing.splitlines()]
    for row, column, mark in slips[:3]:
        rows[row][column] = mark
    try:
        worlds = begin(tmp_path_factory.getbasetemp() / "slip.txt", header + "map:\n" + "\n".join(map(" ".join, rows)))
    except ValueError as error:
        assert re.search(r"slip\.txt, line \d+: ", str(error))
        return
    for actions in np.random.default_rng(0).integers(BRANCHES, size=(50, 1, 4)):
        worlds.step(actions)
    assert np.isfinite(worlds.records["body"][["x", "y", "z"]].tolist()).all()
