"""The one thing that each house is remembered by, drawn in the house's frame."""

import math
from collections.abc import Callable

from enactive.city.town.houses import BEAM, GLASS, LAYER, WHITE, door, ridged, tiles, walls, window
from enactive.city.town.looks import BAY, DEPTH, STOREY, Look
from enactive.city.town.shapes import Paint, Sketch, Surface, circle, rectangle

COPPER, GOLD, SAIL = Paint("#5aa58f"), Paint("#e2b53c"), Paint("#d9583b")


def _post(sketch: Sketch, x: float, y: float, radius: float, height: float) -> None:
    sketch.box(circle(radius, 6, x, y), 0, height, WHITE)
    sketch.block(x - radius, x + radius, y - radius, y + radius)


def _railing(sketch: Sketch, left: float, right: float, y: float, floor: float, colour: str) -> None:
    sketch.box(rectangle(left, right, y, y + 0.08), floor + 0.9, floor + 1.0, Paint(colour))
    bars = round((right - left) / 0.3)
    for x in (left + (right - left - 0.1) * bar / bars for bar in range(bars + 1)):
        sketch.upright(rectangle(x, x + 0.1, floor, floor + 0.9), y, Paint(colour))


def _porch(sketch: Sketch, look: Look) -> None:
    ridged(sketch.moved(look.door, -2.0), look._replace(wall=look.accent, cladding="boards"), 1.6, 1.6, 2.8, 1.2)
    for side in (-1, 1):
        _post(sketch, look.door + 1.35 * side, -1.85, 0.13, 2.8)


def _balcony(sketch: Sketch, look: Look) -> None:
    half = 1.5 * BAY - 0.3
    sketch.box(rectangle(-half, half, -1.5, 0), STOREY, STOREY + 0.25, WHITE)
    _railing(sketch, -half, half, -1.5, STOREY + 0.25, look.accent)
    for side in (-1, 1):
        _railing(sketch.moved(side * half, 0, 90), 0, 1.5, 0, STOREY + 0.25, look.accent)
        _post(sketch, side * (half - 0.15), -1.3, 0.14, STOREY)


def _shop(sketch: Sketch, look: Look) -> None:
    stripes, half = look.bays * 5, look.width / 2 - 0.4
    for stripe in range(stripes):
        left, right = (half * (2 * edge / stripes - 1) for edge in (stripe, stripe + 1))
        paint = WHITE if stripe % 2 else Paint(look.accent)
        sketch.face([(left, -1.7, 2.7), (right, -1.7, 2.7), (right, 0, 3.45), (left, 0, 3.45)], paint)
        sketch.upright(rectangle(left, right, 2.35, 2.7), -1.7, paint)
    sketch.block(half - 3, half, -1.3, 0)
    sketch.box(rectangle(half - 3, half, -1.3, -0.4), 0, 0.7, Paint("#a9824f", Surface.BOARDS))
    for crate, colour in enumerate(("#d9442b", "#f0b428", "#7fb23a")):
        left = half - 2.9 + 0.95 * crate
        sketch.box(rectangle(left, left + 0.85, -1.2, -0.5), 0.7, 0.92, Paint(colour, Surface.LEAVES))


def _turret(sketch: Sketch, look: Look) -> None:
    tower, top = sketch.moved(-look.width / 2 + 0.9, 0.1), look.height + 1.4
    tower.block(-1.9, 1.9, -1.9, 1.9)
    tower.turned([(2.0, -0.1), (2.0, top)], 8, walls(look))
    tower.turned([(2.4, top), (0, top + 2.9)], 8, tiles(look))
    for floor in range(look.floors):
        window(tower.moved(0, -1.85), look._replace(windows="arched"), floor * STOREY + 1.5)


def _oriel(sketch: Sketch, look: Look) -> None:
    bay, top = sketch.moved(BAY * (look.bays - 1) / 2, 0), look.height - 0.4
    outline = [(-1.6, 0.0), (-1.1, -1.3), (1.1, -1.3), (1.6, 0.0)]
    bay.block(-1.6, 1.6, -1.3, 0)
    bay.box(outline, 0, top, Paint(look.accent, Surface.BOARDS))
    bay.loft([([(1.15 * x, 1.15 * y) for x, y in outline], top), ([(0, 0)] * 4, top + 1)], tiles(look))
    for floor in range(look.floors):
        window(bay.moved(0, -1.3), look._replace(windows="plain"), floor * STOREY + 1.15)


def _portico(sketch: Sketch, look: Look) -> None:
    top = min(look.height, 2 * STOREY + 0.5) - 0.5
    for x in (-3.3, -1.3, 1.3, 3.3):
        _post(sketch, look.door + x, -1.5, 0.28, top)
    sketch.box(rectangle(look.door - 3.7, look.door + 3.7, -1.9, 0), top, top + 0.45, WHITE)
    plain = look._replace(wall=WHITE.colour, cladding="plaster")
    ridged(sketch.moved(look.door, -1.9), plain, 3.7, 2.2, top + 0.45, 1.3)


def _gablet(sketch: Sketch, look: Look) -> None:
    front, top = sketch.moved(look.door, -1.3), look.height + 0.3
    front.block(-1.7, 1.7, 0, 1.3)
    contrast = look._replace(wall=WHITE.colour if look.wall != "#f3eee2" else look.accent, cladding="boards")
    front.box(rectangle(-1.7, 1.7, 0, 3), 0, top, walls(contrast))
    ridged(front, contrast, 1.7, 4.5, top, 2.6)
    door(front, look)
    for floor in range(1, look.floors):
        window(front, look, floor * STOREY + 1.25)


def _veranda(sketch: Sketch, look: Look) -> None:
    half = look.width / 2
    sketch.moved(0, 0, 90).swept([(0, 3.5), (2.3, 2.65)], -half, half, tiles(look))
    sketch.upright(rectangle(-half, half, 2.5, 2.68), -2.3, WHITE)
    for place in range(look.bays + 1):
        _post(sketch, BAY * (place - look.bays / 2), -2.1, 0.11, 2.7)
    for left, right in ((0.4 - half, look.door - BAY / 2), (look.door + BAY / 2, half - 0.4)):
        _railing(sketch, left, right, -2.1, 0, WHITE.colour)
        sketch.block(left, right, -2.1, -2.0)


def _steeple(sketch: Sketch, look: Look) -> None:
    front = sketch.moved(0, -2.0)
    front.block(-2.2, 2.2, 0, 2)
    front.box(rectangle(-2.2, 2.2, 0, 4.4), 0, 13, walls(look))
    front.loft([(rectangle(-2.5, 2.5, -0.3, 4.7), 13), ([(0, 2.2)] * 4, 18.5)], COPPER)
    door(front, look)
    window(front, look._replace(windows="arched"), 6)
    for turn in range(0, 360, 90):
        clock = front.moved(0, 2.2, turn).moved(0, -2.2)
        clock.upright(circle(1.4, 16, 0, 11), -LAYER, GOLD)
        clock.upright(circle(1.2, 16, 0, 11), -2 * LAYER, WHITE)
        clock.upright(rectangle(-0.07, 0.07, 10.9, 12.05), -3 * LAYER, BEAM)
        clock.upright(rectangle(-0.1, 0.75, 10.92, 11.08), -3 * LAYER, BEAM)


def _dome(sketch: Sketch, look: Look) -> None:
    _portico(sketch, look)
    middle, base = sketch.moved(0, DEPTH / 2), look.height + 5.5
    middle.turned([(3.5, look.height), (3.5, base)], 12, WHITE)
    arc = [(3.7 * math.cos(step * 0.28), base + 4.4 * math.sin(step * 0.28)) for step in range(6)]
    middle.turned(arc, 12, COPPER)
    middle.turned([(0.6, base + 4.2), (0.6, base + 5.4), (0, base + 7)], 6, GOLD)
    for turn in range(0, 360, 30):
        middle.moved(0, 0, turn).upright(rectangle(-0.45, 0.45, base - 2, base - 0.5), -3.45, GLASS)


def _windmill(sketch: Sketch, look: Look) -> None:
    middle, hub = sketch.moved(0, DEPTH / 2 - 1), 13.6
    middle.turned([(3.4, look.height), (2.2, hub + 0.6)], 8, Paint(WHITE.colour, Surface.BOARDS))
    middle.turned([(2.6, hub + 0.6), (1.8, hub + 2), (0, hub + 2.8)], 8, tiles(look))
    middle.box(rectangle(-0.3, 0.3, -4.4, 0), hub - 0.3, hub + 0.3, BEAM)
    for turn in (math.radians(35 + 90 * sail) for sail in range(4)):
        sin, cos = math.sin(turn), math.cos(turn)
        for outline, paint in ((rectangle(0, 6.4, -0.1, 0.1), BEAM), (rectangle(1.2, 6.4, 0.1, 1.4), SAIL)):
            middle.upright([(x * cos - z * sin, hub + x * sin + z * cos) for x, z in outline], -4.2, paint)


FEATURES: dict[str, Callable[[Sketch, Look], None]] = {
    draw.__name__.lstrip("_"): draw
    for draw in (_porch, _balcony, _shop, _turret, _oriel, _portico, _gablet, _veranda, _steeple, _dome, _windmill)
}
