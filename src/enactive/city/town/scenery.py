"""All that is no house: ground, streets, gardens, trees and the hedge around the town."""

from itertools import product

import numpy as np

from enactive.city.town import streets
from enactive.city.town.layout import SIDE_GARDEN, Layout, Plot, overlaps
from enactive.city.town.shapes import Paint, Sketch, Surface, circle, rectangle
from enactive.city.town.streets import KERB, ROAD

GRASS, HEDGE = Paint("#7fa457", Surface.GRASS), Paint("#4a7440", Surface.LEAVES)
COBBLES, PAVING = Paint("#98938d", Surface.COBBLES), Paint("#cfc6b4", Surface.PAVING)
IRON, BARK = Paint("#2e3437"), Paint("#624a36")
FENCES = {  # Paint, height and thickness.
    "hedge": (HEDGE, 0.85, 0.6),
    "pickets": (Paint("#f4f1e8", Surface.PICKETS), 0.8, 0.06),
    "wall": (Paint("#a89f91", Surface.STONE), 0.65, 0.35),
}
CROWNS = ("#4f8040", "#62933f", "#7ba046", "#3f7346", "#94a544")
AREA_A_TREE, TREE_ROOM = 190.0, 3.6
TURF = 20.0  # The depth of one huge face is drawn so roughly that it would show through the streets.
WOODS = 25.0  # Trees go on this far beyond the hedge.


def draw_ground(sketch: Sketch, layout: Layout) -> None:
    turfs = int((layout.bounds.east + WOODS) // TURF) + 1
    for east, north in product(TURF * np.arange(-turfs, turfs), repeat=2):
        sketch.level(rectangle(east, east + TURF, north, north + TURF), -0.08, GRASS)
    for start, end in layout.streets:
        street, length = (
            sketch.moved(start[0], start[1], streets.bearing(end - start)),
            float(np.linalg.norm(end - start)),
        )
        for half, z, paint in ((KERB, -0.03, PAVING), (ROAD, 0.0, COBBLES)):
            street.level(rectangle(-half, half, 0, length), z, paint)
            for y in (0, length):
                street.level(circle(half, 24, 0, y), z, paint)
    edges = layout.bounds
    for turn, away, half in ((0, edges.north, edges.east), (90, edges.east, edges.north)):
        for side in (sketch.moved(0, 0, turn), sketch.moved(0, 0, turn + 180)):
            side.box(rectangle(-half, half, away - 1.5, away), -0.1, 2.2, HEDGE)
            side.block(-half - 5, half + 5, away - 1.5, away + 5)


def draw_garden(sketch: Sketch, plot: Plot) -> None:
    """In the frame of its house."""
    look, near = plot.look, KERB + 0.4 - plot.setback
    half = look.width / 2 + SIDE_GARDEN - 0.3
    sketch.level(rectangle(look.door - 0.8, look.door + 0.8, near - 0.6, 0), -0.05, PAVING)
    if look.fence in FENCES:
        paint, height, thickness = FENCES[look.fence]
        runs = [(-half, look.door - 1, near, near + thickness), (look.door + 1, half, near, near + thickness)]
        for run in (
            *runs,
            (-half, thickness - half, near + thickness, 1),
            (half - thickness, half, near + thickness, 1),
        ):
            sketch.box(rectangle(*run), -0.1, height, paint)
            sketch.block(*run)
    else:
        for side in (-1, 1):
            bush = sketch.moved(side * (half - 1), near + 1.2)
            bush.turned([(0.6, -0.1), (0.95, 0.5), (0.7, 1.1), (0, 1.4)], 7, HEDGE)
    if look.bays == 4:  # Which puts a lamp before one house in three.
        lamp = sketch.moved(half, near - 0.7)
        lamp.turned([(0.12, 0), (0.05, 1), (0.05, 3.2)], 5, IRON)
        lamp.turned([(0.12, 3.2), (0.24, 3.7)], 4, Paint("#fff3c9"))
        lamp.turned([(0.32, 3.7), (0, 3.95)], 4, IRON)


def tree_places(layout: Layout, random: np.random.Generator) -> np.ndarray:
    """[N, 2], clear of streets and gardens, so that no tree hides a house from its viewpoint."""
    inner = np.array([layout.bounds.east, layout.bounds.north])
    reach, gardens = inner + WOODS, np.array([plot.garden for plot in layout.plots])
    places = random.uniform(-reach, reach, (int(4 * reach.prod() / AREA_A_TREE), 2))
    places = places[streets.distances(places, layout.streets) > KERB + TREE_ROOM]
    crown = np.array(circle(TREE_ROOM, 12))
    return places[[not overlaps(place + crown, gardens).any() for place in places]]


def draw_tree(sketch: Sketch, random: np.random.Generator) -> None:
    size, leaves = random.uniform(0.7, 1.15), Paint(CROWNS[random.integers(len(CROWNS))], Surface.LEAVES)
    if random.random() < 0.25:
        profile, leaves = [(2.3, 1.6), (1.1, 4.6), (1.7, 4.5), (0, 9.5)], Paint("#35603f", Surface.LEAVES)
    else:
        profile = [(0, 2.2), (2.2, 2.9), (3.0, 4.7), (2.1, 6.7), (0, 7.6)]
    sketch.loft([(circle(0.32 * size, 4), -0.1), (circle(0.2 * size, 4), 3 * size)], BARK)
    sketch.turned([(radius * size, z * size) for radius, z in profile], 7, leaves)
    sketch.block(-0.2, 0.2, -0.2, 0.2)
