"""A floor from above: rooms, pits, doors in their colours, things, and the agent as an arrowhead."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from enactive.tower.geometry import from_doorway, half_room, has_ground, tile_centre
from enactive.tower.rendering.art.doors import COLOURS
from enactive.tower.rules import DOOR_HALF_WIDTH, TILE
from enactive.tower.state import NOTHING, Door, Kind, Record

MAP_SIZES = range(36, 4097)
OVERSAMPLING = 2
ROCK, GROUND, PIT, AGENT = "#3b3f47", "#e9e4d8", "#0b0c0f", "#111111"
THING_COLOURS = {
    Kind.KEY: "#e0a400",
    Kind.ORB: "#14b8f0",
    Kind.CUBE: "#8f33c7",
    Kind.TARGET: "#8fdc8f",
    Kind.PAD: "#d91a1a",
    Kind.PILLAR: "#7d7a72",
    Kind.BLOCK: "#b3aa96",
    Kind.PLATFORM: "#8b9bb0",
    Kind.ARM: "#55524c",
    Kind.FLAME: "#ff9d1a",
}
DANGER = "#c2264b"
ARROWHEAD = ((0.0, 1.3), (0.85, -0.85), (0.0, -0.35), (-0.85, -0.85))


def _turned(x: float, z: float, yaw: float, corners: Sequence[tuple[float, float]]) -> list[tuple[float, float]]:
    sin, cos = math.sin(yaw), math.cos(yaw)
    return [(x + right * cos + ahead * sin, z + ahead * cos - right * sin) for right, ahead in corners]


def _rectangle(x: float, z: float, half_x: float, half_z: float, yaw: float = 0.0) -> list[tuple[float, float]]:
    return _turned(x, z, yaw, [(-half_x, -half_z), (half_x, -half_z), (half_x, half_z), (-half_x, half_z)])


def _in_doorway(world: Record, room: Record, side: int, deep: float, wide: float) -> list[tuple[float, float]]:
    return [from_doorway(world, room, side, *corner) for corner in ((0, -wide), (deep, -wide), (deep, wide), (0, wide))]


def _shapes(world: Record, room: Record) -> list[tuple[list[tuple[float, float]], str | tuple[int, ...]]]:
    shapes: list = [(_rectangle(room.x, room.z, half_room(world), half_room(world)), GROUND)]
    for row, column in np.ndindex(world.room_size, world.room_size):
        if not has_ground(room.tiles[row, column]):
            x, z = room.x + tile_centre(world, column), room.z + tile_centre(world, row)
            shapes.append((_rectangle(x, z, TILE / 2, TILE / 2), PIT))
    for side, leaf in enumerate(room.doors.view(np.recarray)):
        if leaf.kind != Door.NONE:
            colour = tuple(round(255 * channel) for channel in COLOURS[Door(leaf.kind)])
            shapes.append((_in_doorway(world, room, side, 1.4, 1.6), colour))
        if leaf.neighbour != NOTHING:
            shapes.append((_in_doorway(world, room, side, TILE / 2, DOOR_HALF_WIDTH), GROUND))
            if not leaf.open:
                shapes.append((_in_doorway(world, room, side, 1.4, 1.6), colour))
    for thing in sorted(room.things[: room.thing_count].view(np.recarray), key=lambda thing: thing.top):
        if thing.present:
            circle = [
                (thing.half_x * math.sin(angle), thing.half_x * math.cos(angle))
                for angle in np.linspace(0, math.tau, 17)
            ]
            square = _rectangle(thing.x, thing.z, thing.half_x, thing.half_z, thing.yaw)
            outline = _turned(thing.x, thing.z, 0.0, circle) if thing.is_round else square
            shapes.append((outline, THING_COLOURS.get(Kind(thing.kind), DANGER)))
    return shapes


def on_map(world: Record, points: ArrayLike) -> np.ndarray:
    """Where points [N, 2] of x and z lie on the floor's map: right and down, as shares of its side."""
    rooms = world.rooms[: world.room_count].view(np.recarray)
    middle = np.array([rooms.x.min() + rooms.x.max(), rooms.z.min() + rooms.z.max()]) / 2
    side = max(np.ptp(rooms.x), np.ptp(rooms.z)) + 2 * half_room(world) + TILE
    return 0.5 + (np.asarray(points, float) - middle) * (1, -1) / side


def draw_map(world: Record, size: int, *, agent: bool = True) -> np.ndarray:
    if size not in MAP_SIZES:
        raise ValueError(f"the map's size is {size}; it must be from {MAP_SIZES[0]} to {MAP_SIZES[-1]}")
    rooms, body, fine = world.rooms[: world.room_count].view(np.recarray), world.body, size * OVERSAMPLING
    image = Image.new("RGB", (fine, fine), ROCK)
    pen = ImageDraw.Draw(image)
    shapes = [shape for room in rooms for shape in _shapes(world, room)]
    if agent:
        shapes.append((_turned(body.x, body.z, body.heading, ARROWHEAD), AGENT))
    places = iter((fine * on_map(world, [corner for corners, _ in shapes for corner in corners])).tolist())
    for corners, colour in shapes:
        pen.polygon([tuple(next(places)) for _ in corners], colour)
    return np.array(image.reduce(OVERSAMPLING))
