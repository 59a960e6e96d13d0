"""Flat, painted faces, drawn in a frame that can be moved: x is to the right, y ahead and z up."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple, Self

Point = tuple[float, float, float]
Outline = Sequence[tuple[float, float]]  # Convex and anticlockwise.


class Surface(IntEnum):
    """The pattern that app/page/shaders.js draws on a face."""

    PLAIN = 0
    BRICK = 1
    BOARDS = 2
    STONE = 3
    TILES = 4
    GLASS = 5
    GRASS = 6
    COBBLES = 7
    PAVING = 8
    LEAVES = 9
    PICKETS = 10


class Paint(NamedTuple):
    colour: str
    surface: Surface = Surface.PLAIN


class Face(NamedTuple):
    corners: list[Point]
    paint: Paint


class Obstacle(NamedTuple):
    """A rectangle that a walker cannot enter."""

    east: float
    north: float
    half_width: float
    half_depth: float
    bearing: float


def rectangle(left: float, right: float, low: float, high: float) -> Outline:
    return [(left, low), (right, low), (right, high), (left, high)]


def circle(radius: float, sides: int, x: float = 0.0, y: float = 0.0) -> Outline:
    turns = (math.tau * (side + 0.5) / sides for side in range(sides))
    return [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]


@dataclass(frozen=True)
class Sketch:
    faces: list[Face] = field(default_factory=list)
    obstacles: list[Obstacle] = field(default_factory=list)
    east: float = 0.0
    north: float = 0.0
    bearing: float = 0.0

    def moved(self, x: float, y: float, turn: float = 0.0) -> Self:
        """A frame at (x, y), turned clockwise, that draws into the same lists."""
        ((east, north, _),) = self._placed([(x, y, 0)])
        return replace(self, east=east, north=north, bearing=self.bearing + turn)

    def _placed(self, points: Sequence[Point]) -> list[Point]:
        sin, cos = math.sin(math.radians(self.bearing)), math.cos(math.radians(self.bearing))
        return [(self.east + x * cos + y * sin, self.north - x * sin + y * cos, z) for x, y, z in points]

    def face(self, corners: Sequence[Point], paint: Paint) -> None:
        self.faces.append(Face(self._placed(list(dict.fromkeys(corners))), paint))

    def level(self, outline: Outline, z: float, paint: Paint) -> None:
        self.face([(x, y, z) for x, y in outline], paint)

    def upright(self, outline: Outline, y: float, paint: Paint) -> None:
        """An outline in x and z."""
        self.face([(x, y, z) for x, z in outline], paint)

    def loft(self, rings: Sequence[tuple[Outline, float]], paint: Paint) -> None:
        """A skin over level outlines at rising heights, closed wherever it could be looked into."""
        for (lower, low), (upper, high) in pairwise(rings):
            for one, two in pairwise([*range(len(lower)), 0]):
                self.face([(*lower[one], low), (*lower[two], low), (*upper[two], high), (*upper[one], high)], paint)
        for outline, z in (rings[0], rings[-1]):
            if z > 0 and len(set(outline)) > 2:
                self.level(outline, z, paint)

    def box(self, outline: Outline, low: float, high: float, paint: Paint) -> None:
        self.loft([(outline, low), (outline, high)], paint)

    def turned(self, profile: Outline, sides: int, paint: Paint) -> None:
        """A solid about the frame's origin, from its (radius, z) at rising heights."""
        self.loft([(circle(radius, sides), z) for radius, z in profile], paint)

    def swept(self, line: Outline, near: float, far: float, paint: Paint) -> None:
        """A line in x and z, drawn out along y."""
        for (x0, z0), (x1, z1) in pairwise(line):
            self.face([(x0, near, z0), (x1, near, z1), (x1, far, z1), (x0, far, z0)], paint)

    def block(self, left: float, right: float, near: float, far: float) -> None:
        middle = self.moved((left + right) / 2, (near + far) / 2)
        self.obstacles.append(Obstacle(middle.east, middle.north, (right - left) / 2, (far - near) / 2, self.bearing))
