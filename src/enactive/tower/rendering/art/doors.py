"""Door frames and leaves. Each kind has its own colour and its own sign, the same in every theme."""

import numpy as np

from enactive.tower.rendering.art.brushes import Colour, Texture, U, V, box, disc, inside, polygon
from enactive.tower.rendering.surfaces import FRAME_HALF_WIDTH, FRAME_HEIGHT
from enactive.tower.rules import DOOR_HALF_WIDTH, DOOR_HEIGHT
from enactive.tower.state import Door

COLOURS: dict[Door, Colour] = {
    Door.ORDINARY: (0.06, 0.72, 0.22),
    Door.LOCKED: (0.72, 0.15, 0.06),
    Door.PUZZLE: (0.36, 0.12, 1.0),
    Door.ONE_WAY: (0.06, 0.49, 0.72),
    Door.BARRED: (0.42, 0.04, 0.08),
    Door.ENTRANCE: (0.45, 0.45, 0.47),
    Door.EXIT: (1.0, 0.7, 0.0),
}
INK, CHALK = (0.08, 0.07, 0.07), (1.0, 1.0, 0.96)


def key_shape() -> np.ndarray:
    bow = disc(0.5, 0.26, 0.24) - disc(0.5, 0.26, 0.1)
    return np.maximum.reduce([bow, box(0.42, 0.4, 0.58, 0.98), box(0.5, 0.66, 0.76, 0.77), box(0.5, 0.85, 0.8, 0.98)])


def _sign(door: Door) -> np.ndarray:
    arrow = polygon([(0.5, 0.02), (0.96, 0.52), (0.66, 0.52), (0.66, 0.98), (0.34, 0.98), (0.34, 0.52), (0.04, 0.52)])
    return {
        Door.ORDINARY: disc(0.5, 0.5, 0.45) - disc(0.5, 0.5, 0.26),
        Door.LOCKED: key_shape(),
        Door.PUZZLE: box(0.05, 0.05, 0.95, 0.95) - box(0.19, 0.19, 0.81, 0.81) + box(0.33, 0.33, 0.67, 0.67),
        Door.ONE_WAY: arrow.T[:, ::-1],
        Door.BARRED: inside(abs(abs(U - 0.5) - abs(V - 0.5)) - 0.14) * box(0.05, 0.05, 0.95, 0.95),
        Door.ENTRANCE: arrow[::-1],
        Door.EXIT: arrow,
    }[door]


def _placed(mask: np.ndarray, v: float, width: float, height: float) -> np.ndarray:
    """A mask shrunk to `width` by `height`, and centred at the height `v`."""
    across, down = (U - 0.5) / width + 0.5, (V - v) / height + 0.5
    rows, columns = (np.clip(place * len(mask), 0, len(mask) - 1).astype(int) for place in (down, across))
    return mask[rows, columns] * ((abs(across - 0.5) < 0.5) & (abs(down - 0.5) < 0.5))


def door_art(door: Door) -> tuple[Texture, Texture]:
    """The frame, with the sign over the opening, and the leaf, with the sign again."""
    colour, sign = COLOURS[door], _sign(door)
    ink = INK if door == Door.EXIT else CHALK
    dark = (0.55 * colour[0], 0.55 * colour[1], 0.55 * colour[2])
    width, lintel = 2 * FRAME_HALF_WIDTH, 1 - DOOR_HEIGHT / FRAME_HEIGHT
    post = 0.5 - DOOR_HALF_WIDTH / width

    frame = Texture(dark).inlay(box(0.035, 0.02, 0.965, 2), colour).roughen(51, 0.05)
    frame.inlay(
        box(post - 0.04, lintel - 0.022, 1.04 - post, 2) + box(-1, 0.95, 2, 2) * (abs(U - 0.5) > 0.54 - post), dark
    )
    frame.paint(_placed(sign, lintel / 2, 1.3 / width, 1.3 / FRAME_HEIGHT), ink, glow=True)

    leaf = (
        Texture(dark).inlay(box(0.08, 0.04, 0.92, 0.58) + box(0.08, 0.63, 0.92, 0.96), colour).roughen(52, 0.06, 8, 2)
    )
    leaf.emboss(box(0.2, 0.7, 0.8, 0.89), -0.3)
    return frame, leaf.paint(_placed(sign, 0.31, 1.2 / (2 * DOOR_HALF_WIDTH), 1.2 / DOOR_HEIGHT), ink, glow=True)
