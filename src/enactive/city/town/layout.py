"""Where the houses stand, and where each is photographed from."""

from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from enactive.city.gaze.setup import Bounds
from enactive.city.tasks.geometry import STEP
from enactive.city.town import streets
from enactive.city.town.looks import DEPTH, LANDMARKS, Look, distinct_looks
from enactive.city.town.streets import KERB, bearing, heading

SIZE, SIZE_HOUSES = np.array([500, 450]), 200  # Another number of houses gets the same area for each.
SLACK = 50.0  # The most by which the streets may fall short of the width or the height that they are allowed.
MARGIN = 14.0  # Between the outermost street and the hedge around the town.
HOUSES_A_STREET, ATTEMPTS = 3.0, 100
SIDE_GARDEN, FRONT_GARDEN, VIEW_BEYOND_MIDDLE = 1.6, 4.2, 3.4
HAMLET_HOUSES, HAMLET_SIDE, HAMLET_REACH = 18, 27.0, 85.0


@dataclass(frozen=True)
class Plot:
    look: Look
    front: np.ndarray  # The point in the middle of the street that the house stands opposite.
    orientation: int  # The bearing from there to the house, which its photo looks along.

    @property
    def setback(self) -> float:
        """From the middle of the street to the front wall. A tall house stands further back, to fit its photo."""
        return KERB + FRONT_GARDEN + 1.2 * (self.look.floors - 1) + 7.0 * (self.look.feature in LANDMARKS)

    def at(self, right: float, ahead: float) -> np.ndarray:
        return self.front + np.array([right, ahead]) @ heading(np.array([self.orientation + 90, self.orientation]))

    @property
    def centre(self) -> np.ndarray:
        return self.at(0, self.setback + DEPTH / 2)

    @property
    def viewpoint(self) -> np.ndarray:
        return self.at(0, -VIEW_BEYOND_MIDDLE)

    def outline(self, beside: float, near: float) -> np.ndarray:
        """[4, 2] corners, from `near` the street's middle to the back wall."""
        half, far = self.look.width / 2 + beside, self.setback + DEPTH + beside
        return np.array([self.at(*corner) for corner in ((-half, near), (half, near), (half, far), (-half, far))])

    @property
    def garden(self) -> np.ndarray:
        return self.outline(SIDE_GARDEN, KERB + 0.3)


@dataclass(frozen=True)
class Layout:
    bounds: Bounds
    streets: np.ndarray
    plots: list[Plot]  # House 1 is the first.

    @property
    def start(self) -> np.ndarray:
        """The junction nearest to the middle."""
        junctions = self.streets.reshape(-1, 2)
        return junctions[np.linalg.norm(junctions, axis=1).argmin()]

    def houses(self) -> pd.DataFrame:
        rows = [(*plot.centre, plot.orientation, *plot.viewpoint) for plot in self.plots]
        columns = ["east", "north", "orientation", "view_east", "view_north"]
        return pd.DataFrame(rows, pd.RangeIndex(1, len(rows) + 1, name="house"), columns).round(2)


def lay_out(count: int, random: np.random.Generator) -> tuple[Layout, Layout]:
    """The town, and a hamlet to practise in, whose houses look like none of the town's."""
    looks = distinct_looks(count + HAMLET_HOUSES, random)
    return _town(looks[:count], random), _hamlet(looks[count:])


def _town(looks: list[Look], random: np.random.Generator) -> Layout:
    reach = np.round(SIZE * np.sqrt(len(looks) / SIZE_HOUSES) / 10) * 5
    for _ in range(ATTEMPTS):
        network = streets.network(reach - MARGIN, round(len(looks) / HOUSES_A_STREET), random)
        if (np.ptp(network, axis=(0, 1)) < 2 * (reach - MARGIN) - SLACK).any():
            continue
        plots = _along(network, looks, reach, random)
        facing = np.bincount([plot.orientation // STEP for plot in plots], minlength=360 // STEP)
        if len(plots) == len(looks) and facing.min() >= facing.mean() / 2:
            plots.sort(key=lambda plot: -plot.centre[1])
            return Layout(Bounds(west=-reach[0], east=reach[0], south=-reach[1], north=reach[1]), network, plots)
    raise ValueError(f"this seed gives no town of {len(looks)} houses that face every way; try another")


def _hamlet(looks: list[Look]) -> Layout:
    network = streets.ring(HAMLET_SIDE)
    sides = [(side, 0) for side in network] + [(side, 180) for side in network[::2]]
    plots = [
        Plot(look, side.mean(axis=0), round(bearing(side.mean(axis=0)) + turn) % 360)
        for look, (side, turn) in zip(looks, sides, strict=True)
    ]
    return Layout(
        Bounds(west=-HAMLET_REACH, east=HAMLET_REACH, south=-HAMLET_REACH, north=HAMLET_REACH), network, plots
    )


def _along(network: np.ndarray, looks: list[Look], reach: np.ndarray, random: np.random.Generator) -> list[Plot]:
    """Each side of each street takes a house in turn, at the first place from one end where it fits."""
    sides = random.permutation(np.concatenate([network, network[:, ::-1]]))
    plots: list[Plot] = []
    reached, gardens = random.uniform(5, 12, len(sides)), np.empty((0, 4, 2))
    for _, (side, (start, end)) in product(range(4), enumerate(sides)):
        way = (end - start) / streets.LENGTH
        while len(plots) < len(looks) and reached[side] < streets.LENGTH - 3:
            plot = Plot(looks[len(plots)], start + way * reached[side], round(bearing(way) + 90) % 360)
            reached[side] += 2
            if _fits(garden := plot.garden, gardens, network, reach):
                plots.append(plot)
                gardens = np.concatenate([gardens, garden[None]])
                reached[side] += plot.look.width
                break
    return plots


def _fits(garden: np.ndarray, others: np.ndarray, network: np.ndarray, reach: np.ndarray) -> bool:
    if (np.abs(garden) > reach - 2).any() or overlaps(garden, others).any():
        return False
    rim = garden + np.linspace(0, 1, 5)[:, None, None] * (np.roll(garden, 1, axis=0) - garden)
    return bool(streets.distances(rim.reshape(-1, 2), network).min() > KERB + 0.2)


def overlaps(shape: np.ndarray, rectangles: np.ndarray) -> np.ndarray:
    """[R] whether a [P, 2] convex shape meets each of [R, 4, 2] rectangles. All sides lie on the grid."""
    axes = heading(np.arange(0.0, 180, STEP)).T
    own, others = shape @ axes, rectangles @ axes
    return ((own.min(axis=0) < others.max(axis=1)) & (others.min(axis=1) < own.max(axis=0))).all(axis=1)
