"""From the drawing in a floor file to rooms with doors, tiles and items. Kernels trust whatever passes here."""

from itertools import product
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np

from enactive.tower.generation.furniture import things_needed
from enactive.tower.generation.tiles import holds_items
from enactive.tower.geometry import SIDE_X, SIDE_Z, door_tile, opposite
from enactive.tower.state import MAX_ROOMS, MAX_THINGS, NOTHING, ROOM, Door, Kind, Record, Role, Tile

WALL = "#"
TILES = {
    ".": Tile.FLAT,
    "1": Tile.LOW_STACK,
    "2": Tile.HIGH_STACK,
    "3": Tile.TALL_BLOCK,
    "4": Tile.TURNING_STACK,
    "R": Tile.RISING,
    "A": Tile.ARM,
    "F": Tile.FLAMER,
    "C": Tile.CHASER,
    "P>": Tile.PATROL_EAST,
    "P^": Tile.PATROL_NORTH,
    "_": Tile.PIT,
    "I": Tile.ISLAND,
    "S": Tile.SINKING,
    "B": Tile.BOBBING,
    "=>": Tile.FERRY_EAST,
    "=^": Tile.FERRY_NORTH,
    "=": Tile.FERRY_LANE,
}
ITEMS = {"k": Kind.KEY, "o": Kind.ORB, "c": Kind.CUBE, "t": Kind.TARGET, "p": Kind.PAD}
ARROWS = ("^", ">", "v", "<")  # One-way doors, by the side that they lead out of.
DOORS = {"D": Door.ORDINARY, "L": Door.LOCKED, "Z": Door.PUZZLE, "E": Door.ENTRANCE, "X": Door.EXIT}
DOORS |= dict.fromkeys(ARROWS, Door.ONE_WAY)
# The side toward which a shuttle runs, and the tile that it needs there.
SHUTTLES = {
    Tile.PATROL_NORTH: (0, "."),
    Tile.PATROL_EAST: (1, "."),
    Tile.FERRY_NORTH: (0, "="),
    Tile.FERRY_EAST: (1, "="),
}
# The cube collides only with walls and the agent, so its room has nothing else that is solid.
PUZZLE_TILES = (".", "_", "F", "C", "P>", "P^")

Place = tuple[int, int]
"""Row from the top and column from the left. A room's place is that of its south-west tile."""


class Mistake(Exception):
    """Something wrong on one line of a floor file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")


class Drawing(NamedTuple):
    """`rows` of marks, the line of the file that each is on, and the tiles along a room's side."""

    rows: list[list[str]]
    lines: list[int]
    size: int

    def at(self, place: Place) -> str:
        row, column = place
        return self.rows[row][column] if 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row]) else WALL

    def mistake(self, place: Place, cause: str) -> Mistake:
        return Mistake(self.lines[place[0]], f"{self.at(place)!r} (mark {place[1] + 1}) {cause}")

    def tiles_of(self, room: Place) -> dict[tuple[int, int], Place]:
        """The place of each tile, by its row from the south and its column from the west."""
        return {(row, column): (room[0] - row, room[1] + column) for row, column in product(range(self.size), repeat=2)}

    def threshold(self, room: Place, side: int) -> Place:
        """The tile inside the door on `side`."""
        return self.tiles_of(room)[door_tile(SimpleNamespace(room_size=self.size), side)]

    def doorway(self, room: Place, side: int) -> Place:
        return _toward(self.threshold(room, side), side)


def _toward(place: Place, side: int, marks: int = 1) -> Place:
    return place[0] - marks * SIDE_Z[side], place[1] + marks * SIDE_X[side]


def _split(mark: str) -> tuple[str, Kind]:
    """A mark's tile and its item. An item alone lies on flat ground."""
    return (mark[:-1] or ".", ITEMS[mark[-1]]) if mark[-1] in ITEMS else (mark, Kind.NONE)


def _find_rooms(drawing: Drawing) -> list[Place]:
    size, pitch, width = drawing.size, drawing.size + 1, len(drawing.rows[0])
    rule = f"with size {size} it must be {pitch + 1}, {2 * pitch + 1}, {3 * pitch + 1} and so on"
    for line, marks in zip(drawing.lines, drawing.rows, strict=True):
        if len(marks) < pitch or len(marks) % pitch != 1:
            raise Mistake(line, f"the number of marks in this row is {len(marks)}; {rule}, with spaces between them")
        if len(marks) != width:
            raise Mistake(line, f"this row has {len(marks)} marks and the first has {width}; fill it out with {WALL}")
    if len(drawing.rows) < pitch or len(drawing.rows) % pitch != 1:
        raise Mistake(drawing.lines[-1], f"the number of rows in the map is {len(drawing.rows)}; {rule}")
    cells = product(range(size, len(drawing.rows), pitch), range(1, width, pitch))
    rooms = [cell for cell in cells if any(drawing.at(place) != WALL for place in drawing.tiles_of(cell).values())]
    if len(rooms) > MAX_ROOMS:
        raise Mistake(drawing.lines[rooms[MAX_ROOMS][0]], f"the map has {len(rooms)} rooms; the most is {MAX_ROOMS}")
    return rooms


def _check_marks(drawing: Drawing, rooms: list[Place]) -> None:
    inside = {place for room in rooms for place in drawing.tiles_of(room).values()}
    doorways = {drawing.doorway(room, side) for room in rooms for side in range(4)}
    for place in product(range(len(drawing.rows)), range(len(drawing.rows[0]))):
        mark = drawing.at(place)
        if place in inside:
            if _split(mark)[0] not in TILES:
                raise drawing.mistake(place, f"is not a tile ({' '.join(TILES)}), an item ({' '.join(ITEMS)}) or both")
        elif mark != WALL and mark not in DOORS:
            raise drawing.mistake(place, f"is in a wall, so it must be {WALL} or a door ({' '.join(DOORS)})")
        elif mark != WALL and place not in doorways:
            raise drawing.mistake(place, "must be in the middle of a room's wall (of 4, second from the west or south)")


def _check_tile(drawing: Drawing, place: Place, thresholds: list[Place]) -> None:
    mark, item = _split(drawing.at(place))
    tile = TILES[mark]
    if place in thresholds and (tile, item) != (Tile.FLAT, Kind.NONE):
        raise drawing.mistake(place, "is inside a door, where the tile must be plain ground: .")
    if (item != Kind.NONE and not holds_items(tile)) or (item >= Kind.CUBE and tile != Tile.FLAT):
        raise drawing.mistake(place, f"puts the {item.name.lower()} on a tile that cannot hold it")
    if tile in SHUTTLES:
        side, needed = SHUTTLES[tile]
        end = _toward(place, side)
        if drawing.at(end) != needed or end in thresholds:
            raise drawing.mistake(place, f"needs {needed!r} on the tile that it points to, and no door there")
    ferries = [_split(drawing.at(_toward(place, side, -1)))[0] == "=" + ARROWS[side] for side in range(2)]
    if tile == Tile.FERRY_LANE and not any(ferries):
        raise drawing.mistake(place, "is a lane with no ferry that points to it")


def _check_puzzle(drawing: Drawing, places: list[Place]) -> None:
    parts: dict[Kind, Place] = {}
    for place in places:
        item = _split(drawing.at(place))[1]
        if item >= Kind.CUBE and parts.setdefault(item, place) != place:
            raise drawing.mistake(place, f"is the second {item.name.lower()} in its room")
    for item, needed in product(parts, (Kind.CUBE, Kind.TARGET)):
        if needed not in parts:
            raise drawing.mistake(parts[item], f"is a {item.name.lower()} in a room with no {needed.name.lower()}")
    for place in places if parts else ():
        if _split(drawing.at(place))[0] not in PUZZLE_TILES:
            raise drawing.mistake(place, f"shares a room with a cube, where tiles must be {' '.join(PUZZLE_TILES)}")


def _fill(drawing: Drawing, place: Place, room: Record, pillars: bool) -> None:
    tiles = drawing.tiles_of(place)
    sides = [side for side in range(4) if drawing.at(drawing.doorway(place, side)) != WALL]
    for index, tile_place in tiles.items():
        _check_tile(drawing, tile_place, [drawing.threshold(place, side) for side in sides])
        mark, room["items"][index] = _split(drawing.at(tile_place))
        room["tiles"][index] = TILES[mark]
    _check_puzzle(drawing, list(tiles.values()))
    count = things_needed(room["tiles"], room["items"], pillars)
    if count > MAX_THINGS:
        raise drawing.mistake(place, f"is the south-west tile of a room with {count} things; the most is {MAX_THINGS}")
    room["role"] = Role.PUZZLE if Kind.CUBE in room["items"] else Role.KEY if Kind.KEY in room["items"] else Role.PLAIN


def _entrance_first(drawing: Drawing, rooms: list[Place]) -> list[Place]:
    """The rooms in the order that a walk from the entrance finds them."""
    doors = [(room, drawing.doorway(room, side)) for room in rooms for side in range(4)]
    entrances = {door: room for room, door in doors if drawing.at(door) == "E"}
    if not entrances:
        raise Mistake(drawing.lines[0], "the map has no entrance; put an E in the middle of an outer wall")
    if len(entrances) > 1:
        raise drawing.mistake(max(entrances), "is a second entrance")
    order = list(entrances.values())
    for room in order:
        for side in range(4):
            beyond = _toward(room, side, drawing.size + 1)
            if drawing.at(drawing.doorway(room, side)) not in (WALL, ARROWS[opposite(side)]):
                order += [beyond] if beyond in rooms and beyond not in order else []
    for room in rooms:
        if room not in order:
            raise drawing.mistake(room, "is the south-west tile of a room that no door leads into from the entrance")
    return order


def _leaf(drawing: Drawing, places: list[Place], rooms: np.ndarray, index: int, side: int) -> tuple[Door, int]:
    """The kind of a room's leaf and its neighbour. Of two rooms, the one found first has the lock."""
    door, beyond = drawing.doorway(places[index], side), _toward(places[index], side, drawing.size + 1)
    mark, other = drawing.at(door), places.index(beyond) if beyond in places else NOTHING
    if mark == WALL:
        return Door.NONE, NOTHING
    kind = DOORS[mark]
    if kind in (Door.ENTRANCE, Door.EXIT):
        if other != NOTHING:
            raise drawing.mistake(door, "must be in an outer wall, but has a room on both sides")
        return kind, NOTHING
    if other == NOTHING:
        raise drawing.mistake(door, "needs a room on both sides")
    if kind == Door.ONE_WAY:
        if mark not in (ARROWS[side], ARROWS[opposite(side)]):
            raise drawing.mistake(door, "points along its wall, and must point through it")
        return Door.ONE_WAY if mark == ARROWS[side] else Door.BARRED, other
    owners = [room for room in (index, other) if kind != Door.PUZZLE or rooms["role"][room] == Role.PUZZLE]
    if not owners:
        raise drawing.mistake(door, "is a puzzle door with no cube in either room")
    return kind if index == min(owners) else Door.ORDINARY, other


def read_rooms(drawing: Drawing, pillars: bool) -> np.ndarray:
    """[rooms] of `state.ROOM`, ready for `open_floor`. The first has the entrance and lies at the origin."""
    places = _find_rooms(drawing)
    _check_marks(drawing, places)
    places = _entrance_first(drawing, places)
    rooms, pitch = np.zeros(len(places), ROOM), drawing.size + 1
    for place, room in zip(places, rooms, strict=True):
        _fill(drawing, place, room, pillars)
        room["cell_x"], room["cell_z"] = (place[1] - places[0][1]) // pitch, (places[0][0] - place[0]) // pitch
    for index, side in product(range(len(rooms)), range(4)):
        leaf = rooms["doors"][index, side]
        leaf["kind"], leaf["neighbour"] = _leaf(drawing, places, rooms, index, side)
    for role, door in ((Role.START, Door.ENTRANCE), (Role.END, Door.EXIT)):
        rooms["role"][(rooms["role"] == Role.PLAIN) & (rooms["doors"]["kind"] == door).any(axis=1)] = role
    return rooms
