"""Floors written by hand in a text file, for controlled stimuli. docs/floor-files.md gives the format."""

import functools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from enactive.tower.game import build_written
from enactive.tower.generation.drawing import Drawing, Mistake, read_rooms
from enactive.tower.generation.look import AMBIENT, SUNLESS_AMBIENT
from enactive.tower.geometry import half_room, tile_index
from enactive.tower.rules import BODY_RADIUS, MAX_TILES
from enactive.tower.state import Kind, Theme, Tile

VERSION_LINE = "enactive-floor 1"
MAX_BYTES = 65_536
COMMENT = ";"
MIN_TILES = 3
SWITCH = {"yes": True, "no": False}
ANGLE, ANYWHERE = (-360.0, 360.0), (-math.inf, math.inf)


@dataclass(frozen=True)
class WrittenFloor:
    """A checked floor file. What it leaves as None comes from the settings, or from the entrance."""

    rooms: np.ndarray
    size: int = MIN_TILES
    pillars: bool = False
    scatter: bool = False
    theme: Theme | None = None
    sun: tuple[float, ...] | None = None
    """Bearing and elevation in degrees, and strength."""
    start: tuple[float, ...] | None = None
    """East and north of the centre of the entrance's room, and a heading in degrees."""


def _one_of(options: Mapping[str, Any], text: str) -> Any:
    if text not in options:
        raise ValueError(f"it must be one of {', '.join(options)}")
    return options[text]


def _numbers(text: str, **ranges: tuple[float, float]) -> tuple[float, ...]:
    try:
        numbers = dict(zip(ranges, map(float, text.split()), strict=True))
    except ValueError:
        raise ValueError(f"it must be {len(ranges)} numbers with spaces between: {' '.join(ranges)}") from None
    for name, (low, high) in ranges.items():
        if not low <= numbers[name] <= high:
            raise ValueError(f"its {name} must be from {low:g} to {high:g}")
    return tuple(numbers.values())


def _sun(text: str) -> tuple[float, ...]:
    return (0.0, 90.0, 0.0) if text == "none" else _numbers(text, bearing=ANGLE, elevation=(0, 90), strength=(0, 10))


HEADERS: dict[str, Callable[[str], Any]] = {
    "size": functools.partial(_one_of, {str(size): size for size in range(MIN_TILES, MAX_TILES + 1)}),
    "theme": functools.partial(_one_of, {theme.name.lower(): theme for theme in Theme}),
    "sun": _sun,
    "pillars": functools.partial(_one_of, SWITCH),
    "scatter": functools.partial(_one_of, SWITCH),
    "start": functools.partial(_numbers, east=ANYWHERE, north=ANYWHERE, heading=ANGLE),
}


def _read_header(lines: dict[int, str]) -> tuple[dict[str, Any], dict[str, int]]:
    """Each key's value, and the line of each key and of `map`, which ends the header."""
    (first, version), *rest = lines.items() or [(1, "")]
    if version.lower().split() != VERSION_LINE.split():
        raise Mistake(first, f"a floor file begins with {VERSION_LINE!r}, not {version[:40]!r}")
    values: dict[str, Any] = {}
    numbers: dict[str, int] = {}
    for number, line in rest:
        key, _, text = (part.strip() for part in line.lower().partition(":"))
        if key in numbers:
            raise Mistake(number, f"{key} was already given on line {numbers[key]}")
        numbers[key] = number
        if key == "map" and not text:
            return values, numbers
        if key not in HEADERS:
            keys = ", ".join(HEADERS)
            raise Mistake(number, f"{line[:40]!r} is neither 'map:' alone nor 'key: value' with a key from {keys}")
        try:
            values[key] = HEADERS[key](text)
        except ValueError as error:
            raise Mistake(number, f"{key} is {text[:40]!r}: {error}") from None
    raise Mistake(max(lines), "the file ends with no 'map:' line")


def _check_start(floor: WrittenFloor, east: float, north: float, line: int) -> None:
    shape, room = SimpleNamespace(room_size=floor.size), floor.rooms[0]
    reach = half_room(shape) - BODY_RADIUS
    if max(abs(east), abs(north)) > reach:
        raise Mistake(line, f"start is outside the entrance's room: east and north must be from {-reach} to {reach}")
    tile = tile_index(shape, north), tile_index(shape, east)
    if room["tiles"][tile] != Tile.FLAT or room["items"][tile] != Kind.NONE:
        raise Mistake(line, "start must be on a tile of plain ground: .")


@functools.lru_cache(maxsize=64)
def _parse(content: bytes) -> WrittenFloor:
    """Keyed on the bytes, so that a reset pays for parsing only when the file has changed."""
    try:
        text = content.decode(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise Mistake(content.count(b"\n", 0, error.start) + 1, "this is not UTF-8 text; save it as UTF-8") from None
    stripped = (line.partition(COMMENT)[0].strip() for line in text.splitlines())
    lines = {number: line for number, line in enumerate(stripped, 1) if line}
    values, numbers = _read_header(lines)
    drawn = [number for number in lines if number > numbers["map"]]
    if not drawn:
        raise Mistake(numbers["map"], "there is no drawing under 'map:'")
    drawing = Drawing([lines[number].split() for number in drawn], drawn, values.get("size", WrittenFloor.size))
    floor = WrittenFloor(read_rooms(drawing, values.get("pillars", WrittenFloor.pillars)), **values)
    floor.rooms.flags.writeable = False
    if floor.start:
        _check_start(floor, floor.start[0], floor.start[1], numbers["start"])
    return floor


def read_floor(path: Path) -> WrittenFloor:
    """Read and check a floor file. Every mistake is a ValueError that names the file, the line and the cause."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValueError(f"{path}: the floor file cannot be read ({error.strerror})") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path}: a floor file can have at most {MAX_BYTES} bytes")
    try:
        return _parse(content)
    except Mistake as mistake:
        raise ValueError(f"{path}, {mistake}") from None


def begin_written(worlds: np.ndarray, index: int, floor: WrittenFloor) -> None:
    """Start an episode on a written floor, in a world that has its settings and whose rooms are all zeros."""
    world = worlds[index]
    world["rooms"][: len(floor.rooms)] = floor.rooms
    world["room_count"], world["room_size"], world["tier"] = len(floor.rooms), floor.size, 0
    build_written(worlds, index, floor.pillars, floor.scatter)
    look, body = world["look"], world["body"]
    if floor.theme is not None:
        look["theme"] = floor.theme
    if floor.sun:
        look["sun_bearing"], look["sun_elevation"] = np.radians(floor.sun[:2])
        look["sun_strength"], look["sun_colour"] = floor.sun[2], 1.0
        look["ambient"] = AMBIENT if floor.sun[2] else SUNLESS_AMBIENT
    if floor.start:
        body["x"], body["z"] = floor.start[:2]
        body["heading"] = body["facing"] = math.radians(floor.start[2] % 360)
