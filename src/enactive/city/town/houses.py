"""A house's walls, windows and roof. Its frame is in the middle of its front wall, and y runs into it."""

import math
from itertools import pairwise

from enactive.city.town.looks import BAY, DEPTH, STOREY, Look
from enactive.city.town.shapes import Outline, Paint, Sketch, Surface, circle, rectangle

WHITE, BEAM, PLINTH = Paint("#f7f4ec"), Paint("#43302a"), Paint("#8d8880", Surface.STONE)
GLASS, CHIMNEY = Paint("#33485c", Surface.GLASS), Paint("#9a5a44", Surface.BRICK)
CLADDINGS = {"brick": Surface.BRICK, "boards": Surface.BOARDS, "stone": Surface.STONE}
EAVES, RISE = 0.45, 3.8
LAYER = 0.04  # Between things that are painted on a wall, so that they do not flicker from afar.
# From the left eave to the ridge, as shares of the half span and of the rise.
PITCHED, GAMBREL = [(1.0, 0.0), (0.0, 1.0)], [(1.0, 0.0), (0.68, 0.66), (0.0, 1.0)]
BARREL = [(math.cos(step * math.pi / 10), 0.8 * math.sin(step * math.pi / 10)) for step in range(5)] + [(0.0, 0.8)]


def walls(look: Look) -> Paint:
    return Paint(look.wall, CLADDINGS.get(look.cladding, Surface.PLAIN))


def tiles(look: Look) -> Paint:
    return Paint(look.tiles, Surface.TILES)


def draw_house(sketch: Sketch, look: Look) -> None:
    half = look.width / 2
    sketch.block(-half, half, 0, DEPTH)
    sketch.box(rectangle(-half, half, 0, DEPTH), -0.1, look.height, walls(look))
    sketch.box(rectangle(-half - 0.08, half + 0.08, -0.08, DEPTH + 0.08), -0.1, 0.45, PLINTH)
    _facade(sketch, look, look.width, look.bays, look.door)
    _facade(sketch.moved(0, DEPTH, 180), look, look.width, look.bays)
    for side in (-1, 1):
        _facade(sketch.moved(side * half, DEPTH / 2, -90 * side), look, DEPTH, 2)
    _roof(sketch, look)


def _facade(sketch: Sketch, look: Look, width: float, bays: int, door_at: float | None = None) -> None:
    bay = (width - 0.8) / bays
    for floor in range(look.floors):
        for x in (bay * (place - (bays - 1) / 2) for place in range(bays)):
            if floor == 0 and door_at is not None and abs(x - door_at) < BAY / 2:
                door(sketch.moved(x, 0), look)
            else:
                window(sketch.moved(x, 0), look, floor * STOREY + 1.25)
    if look.cladding == "timber":
        for x in (bay * (place - bays / 2) for place in range(bays + 1)):
            sketch.upright(rectangle(x - 0.12, x + 0.12, 0, look.height), -LAYER / 2, BEAM)
        for z in (floor * STOREY + up for floor in range(look.floors) for up in (0.95, 3.2)):
            sketch.upright(rectangle(-width / 2, width / 2, z - 0.11, z + 0.11), -LAYER / 2, BEAM)


def _opening(half: float, low: float, high: float, arched: bool) -> Outline:
    if not arched:
        return rectangle(-half, half, low, high)
    turns = (step * math.pi / 5 for step in range(6))
    return [(-half, low), (half, low), *((half * math.cos(t), high - half * (0.8 - math.sin(t))) for t in turns)]


def window(sketch: Sketch, look: Look, sill: float) -> None:
    half, top, arched = 0.8 if look.windows == "plain" else 0.55, sill + 1.5, look.windows == "arched"
    if look.windows == "shutters":
        sketch.upright(rectangle(-1.2, 1.2, sill - 0.05, top + 0.05), -LAYER, Paint(look.accent, Surface.BOARDS))
    sketch.upright(_opening(half + 0.11, sill - 0.11, top + 0.11, arched), -2 * LAYER, WHITE)
    sketch.upright(_opening(half, sill, top, arched), -3 * LAYER, GLASS)
    sketch.upright(rectangle(-0.03, 0.03, sill, top + 0.1), -3.5 * LAYER, WHITE)
    sketch.upright(rectangle(-half, half, top - 0.53, top - 0.47), -3.5 * LAYER, WHITE)
    if look.windows == "flowers":
        sketch.box(rectangle(-0.75, 0.75, -0.35, 0), sill - 0.3, sill + 0.12, Paint(look.accent, Surface.LEAVES))


def door(sketch: Sketch, look: Look, step: float = 0.2) -> None:
    arched = look.windows == "arched"
    sketch.upright(_opening(0.82, step, step + 2.5, arched), -3 * LAYER, WHITE)
    sketch.upright(_opening(0.66, step, step + 2.35, arched), -4 * LAYER, Paint(look.accent))
    sketch.upright(rectangle(-0.35, 0.35, step + 1.4, step + 2.0), -5 * LAYER, GLASS)
    sketch.box(rectangle(-1.0, 1.0, -0.7, 0), step - 0.3, step, PLINTH)


def porthole(sketch: Sketch, z: float) -> None:
    sketch.upright(circle(0.62, 12, 0, z), -LAYER, WHITE)
    sketch.upright(circle(0.48, 12, 0, z), -2 * LAYER, GLASS)


def ridged(
    sketch: Sketch, look: Look, half: float, length: float, base: float, rise: float, shape: Outline = PITCHED
) -> None:
    """A roof whose ridge runs along y, with a gable at each end."""
    line = [(-half * out, base + rise * up) for out, up in shape]
    line += [(-x, z) for x, z in line[-2::-1]]
    over = [(x * (1 + 0.5 * EAVES / half), z + 0.12 * (z > base)) for x, z in line]
    sketch.swept(over, -EAVES, length + EAVES, tiles(look))
    sketch.level(rectangle(over[0][0], over[-1][0], 0, length), base, WHITE)
    for end in (sketch, sketch.moved(0, length, 180)):
        end.upright(line[::-1], 0, walls(look))
        for (x0, z0), (x1, z1) in pairwise(over):
            end.upright([(x0, z0 - 0.22), (x1, z1 - 0.22), (x1, z1), (x0, z0)], -EAVES, WHITE)
        if rise > 2.5:
            porthole(end, base + 0.36 * rise)


def _roof(sketch: Sketch, look: Look) -> None:
    half, base = look.width / 2, look.height

    def inset(by: float) -> Outline:
        return rectangle(-half + by, half - by, by, DEPTH - by)

    top = base + RISE
    match look.roof:
        case "eaves":
            ridged(sketch.moved(-half, DEPTH / 2, 90), look, DEPTH / 2, look.width, base, RISE + 1.2)
            top += 1.2
        case "gable" | "gambrel" | "barrel":
            shape = {"gable": PITCHED, "gambrel": GAMBREL, "barrel": BARREL}[look.roof]
            ridged(sketch, look, half, DEPTH, base, RISE, shape)
        case "stepped":
            sketch.swept([(-half, base), (0, top), (half, base)], 0.2, DEPTH - 0.2, tiles(look))
            for step in range(5):
                reach, low = half * (1 - step / 5.4), base + step * 0.9
                for near in (0, DEPTH - 0.4):
                    sketch.box(rectangle(-reach, reach, near, near + 0.4), low, low + 0.9, walls(look))
                    ledge = rectangle(-reach - 0.1, reach + 0.1, near + 0.03, near + 0.37)
                    sketch.box(ledge, low + 0.8, low + 0.98, WHITE)
            porthole(sketch, base + 1.5)
        case "hip":
            sketch.loft([(inset(-EAVES), base), (inset(DEPTH / 2), top + 1.2)], tiles(look))
            top += 1.2
        case "mansard":
            sketch.loft([(inset(-0.25), base), (inset(0.9), base + 2.7), (inset(DEPTH / 2), top)], tiles(look))
            for x in (BAY * (place - (look.bays - 2) / 2) for place in range(look.bays - 1)):
                sketch.box(rectangle(x - 0.65, x + 0.65, -0.1, 1.2), base + 0.4, base + 1.9, WHITE)
                sketch.upright(rectangle(x - 0.45, x + 0.45, base + 0.6, base + 1.7), -0.1 - LAYER, GLASS)
        case "flat":
            sketch.loft([(inset(0), base - 0.2), (inset(-0.4), base + 0.15), (inset(-0.4), base + 0.4)], WHITE)
            sketch.box(inset(0.1), base, base + 0.9, Paint(look.tiles))
            top = base + 1.5
    sketch.box(rectangle(half / 2 - 0.45, half / 2 + 0.45, 3.2, 4.0), base, top + 0.1, CHIMNEY)
