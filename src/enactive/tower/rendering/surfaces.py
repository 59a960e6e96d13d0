"""What a pixel can show, where its texture lies in the atlas, and which class it belongs to."""

from enum import IntEnum

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.state import Door, Theme

TEXTURE_SIZE = 256
# A slot holds a texture at every power-of-two size s, column by column: texel (u, v) is at (s + u) * s + v.
SLOT_BITS = 17
# A texel is 0xRRGGBB00, or has GLOWING as its low byte if it ignores the light. Zero is a hole.
GLOWING = 0xFF

# Windows are painted on the walls and let the sun fall on the floor, so the art and the light share these.
WINDOW_HALF_WIDTH, WINDOW_SILL, WINDOW_TOP = 0.8, 3.4, 7.2
FRAME_HALF_WIDTH, FRAME_HEIGHT = 1.4, 5.2


class Surface(IntEnum):
    WALL = 0
    WINDOW = 1
    FLOOR = 2
    CEILING = 3
    MASONRY = 4
    BLOCK = 5
    PLATFORM = 6
    PILLAR = 7
    ABYSS = 8  # From here on, a surface is the same in every theme.
    KEY = 9
    ORB = 10
    CUBE = 11
    TARGET = 12
    PAD = 13
    ARM = 14
    FLAMER = 15
    PATROLLER = 16
    CHASER = 17
    VISOR = 18
    FLAME = 19
    SHOT = 20
    HAIR = 21
    FACE = 22
    COAT = 23
    TROUSERS = 24
    PACK = 25


class Segment(IntEnum):
    """The class of a pixel. A door's class covers its frame, sign and leaf."""

    WALL = 0
    ORDINARY_DOOR = 1
    LOCKED_DOOR = 2
    PUZZLE_DOOR = 3
    ONE_WAY_DOOR = 4
    BARRED_DOOR = 5
    ENTRANCE_DOOR = 6
    EXIT_DOOR = 7
    FLOOR = 8
    CEILING = 9
    PIT = 10
    PILLAR = 11
    BLOCK = 12
    PLATFORM = 13
    ARM = 14
    KEY = 15
    ORB = 16
    CUBE = 17
    TARGET = 18
    PAD = 19
    ENEMY = 20
    FIRE = 21
    AVATAR = 22


THEMES, THEMED = len(Theme), Surface.ABYSS.value
FIRST_DOOR_SLOT = THEMED * (THEMES - 1) + len(Surface)
SLOTS = FIRST_DOOR_SLOT + 2 * (len(Door) - 1)


@scalar
def slot_of(surface: Surface, theme: int) -> int:
    return surface.value * THEMES + theme if surface.value < THEMED else surface.value + THEMED * (THEMES - 1)


@scalar
def frame_slot(door: int) -> int:
    """The leaf of the same kind of door is in the next slot."""
    return FIRST_DOOR_SLOT + 2 * (door - 1)


def _segment_of_slot() -> np.ndarray:
    grouped = {
        Segment.WALL: (Surface.WINDOW, Surface.MASONRY),
        Segment.PIT: (Surface.ABYSS,),
        Segment.ENEMY: (Surface.FLAMER, Surface.PATROLLER, Surface.CHASER, Surface.VISOR),
        Segment.FIRE: (Surface.FLAME, Surface.SHOT),
        Segment.AVATAR: (Surface.HAIR, Surface.FACE, Surface.COAT, Surface.TROUSERS, Surface.PACK),
    }
    named = {surface.name: segment for segment, surfaces in grouped.items() for surface in surfaces}
    named |= Segment.__members__
    table = np.zeros(SLOTS, np.uint8)
    for surface in Surface:
        table[[slot_of(surface, theme) for theme in Theme]] = named[surface.name]
    for door in list(Door)[1:]:
        table[frame_slot(door) : frame_slot(door) + 2] = Segment[f"{door.name}_DOOR"]
    return table


SEGMENT_OF_SLOT = _segment_of_slot()
