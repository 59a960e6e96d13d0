"""What textures are painted with. A mask is [row, column] from 0 to 1; u runs right and v down, both from 0 to 1."""

from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw

from enactive.tower.rendering.surfaces import TEXTURE_SIZE

Colour = tuple[float, float, float]

V, U = (np.mgrid[:TEXTURE_SIZE, :TEXTURE_SIZE] + 0.5) / TEXTURE_SIZE


def scatter(seed: int, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number from -1 to 1 for each pair of integers. A hash, so that no release of NumPy can change the art."""
    bits = (first.astype(np.int64) * 73856093 ^ second.astype(np.int64) * 19349663 ^ seed * 83492791) & 0x7FFFFFFF
    for _ in range(2):
        bits = (bits ^ bits >> 15) * 0x2C1B3C6D & 0x7FFFFFFF
    return bits / 2**30 - 1


def noise(seed: int, across: int = 4, down: int = 4, octaves: int = 5) -> np.ndarray:
    """Smooth noise around zero that tiles, whose largest blotches number `across` by `down`."""
    total = np.zeros_like(U)
    for octave in range(octaves):
        columns, rows = across << octave, down << octave
        (x, column), (y, row) = np.modf(U * columns), np.modf(V * rows)
        for right, share_x in ((0, 1 - x), (1, x)):
            for below, share_y in ((0, 1 - y), (1, y)):
                corner = scatter(seed * 8 + octave, (column + right) % columns, (row + below) % rows)
                total += corner * share_x * share_y * 0.7**octave
    return total


def inside(distance: np.ndarray, softness: float = 1 / TEXTURE_SIZE) -> np.ndarray:
    """The mask of where a signed distance is negative."""
    return np.clip(0.5 - distance / softness, 0, 1)


def disc(u: float, v: float, radius: float, aspect: float = 1.0) -> np.ndarray:
    """`aspect` is the height of the surface over its width, so that the disc is round on it."""
    return inside(np.hypot(U - u, (V - v) * aspect) - radius)


def box(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return inside(np.maximum(np.maximum(left - U, U - right), np.maximum(top - V, V - bottom)))


def band(top: float, bottom: float) -> np.ndarray:
    return box(-1, top, 2, bottom)


def border(outer: float, inner: float) -> np.ndarray:
    """A square ring between two distances from the edge."""
    return box(outer, outer, 1 - outer, 1 - outer) - box(inner, inner, 1 - inner, 1 - inner)


def polygon(corners: Sequence[tuple[float, float]]) -> np.ndarray:
    fine = 4 * TEXTURE_SIZE
    image = Image.new("L", (fine, fine))
    ImageDraw.Draw(image).polygon([(u * fine, v * fine) for u, v in corners], fill=255)
    return np.asarray(image.reduce(4)) / 255


def cells(columns: int, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates from -0.5 to 0.5 within each cell of a grid."""
    return U * columns % 1 - 0.5, V * rows % 1 - 0.5


class Texture:
    """Colours from 0 to 1, with masks of what glows and of what is solid. Painting methods return the texture."""

    def __init__(self, colour: Colour) -> None:
        self.colour = np.full((TEXTURE_SIZE, TEXTURE_SIZE, 3), colour, float)
        self.glow = np.zeros_like(U)
        self.solid = np.ones_like(U)

    def paint(self, mask: np.ndarray, colour: "Colour | Texture", glow: bool = False) -> "Texture":
        self.colour += mask[..., None] * ((colour.colour if isinstance(colour, Texture) else colour) - self.colour)
        self.glow += mask * (glow - self.glow)
        return self

    def shade(self, gain: np.ndarray) -> "Texture":
        self.colour *= gain[..., None]
        return self

    def roughen(self, seed: int, amount: float, across: int = 4, down: int = 4) -> "Texture":
        return self.shade(1 + amount * noise(seed, across, down))

    def emboss(self, mask: np.ndarray, depth: float = 0.3, width: int = 2) -> "Texture":
        """Raise a shape, as if lit from the top left. A negative depth sinks it."""
        return self.shade(1 + depth * (np.roll(mask, (-width, -width), (0, 1)) - np.roll(mask, (width, width), (0, 1))))

    def inlay(self, mask: np.ndarray, colour: "Colour | Texture", depth: float = 0.3) -> "Texture":
        return self.paint(mask, colour).emboss(mask, depth)

    def cut(self, mask: np.ndarray) -> "Texture":
        self.solid = mask
        return self


def bricks(
    colour: Colour,
    joint: Colour,
    columns: int,
    rows: int,
    *,
    stagger: float = 0.5,
    gap: float = 1.2,
    vary: float = 0.08,
) -> Texture:
    """Courses of bricks, slabs or planks with joints `gap` texels either side of each edge."""
    y, row = np.modf(V * rows)
    x, column = np.modf(U * columns + stagger * row)
    edge = np.minimum(np.minimum(x, 1 - x) / columns, np.minimum(y, 1 - y) / rows)
    face = inside(gap / TEXTURE_SIZE - edge)
    faces = Texture(colour).shade(1 + vary * scatter(columns + rows, column % columns, row))
    return Texture(joint).paint(face, faces).emboss(face, 0.12, 1)
