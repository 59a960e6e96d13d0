"""The 3D heat map of Clay et al. (2019): where on the screen, and how far away, the gaze falls."""

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import fft

from enactive.city.gaze.samples import Hits, Samples, eyes_through
from enactive.city.gaze.scene import Scene

# A point is (right, up, ln distance). Its neighbours lie within RADIUS, once the last is divided by DEPTH_SCALE.
RADIUS, DEPTH_SCALE, BIN = math.sqrt(0.05), 5.0, 0.02
LOW, HIGH = np.array([-1.0, -1.0, -0.5]), np.array([1.0, 1.0, 1.5])
GAZE = "gaze"


def point_sets(samples: Samples, hits: Hits, scene: Scene | None) -> Iterator[tuple[str, np.ndarray]]:
    """[M, 3] (right, up, distance) of the gaze and its controls, which are cast on the scene or were logged."""
    yield GAZE, np.column_stack([samples.on_screen, hits.distances])
    if scene is None:
        yield from samples.controls.items()
        return
    random = np.random.default_rng(0)
    elsewhere = scene.cast(random.permutation(samples.positions), samples.rays)
    yield "shuffled positions", np.column_stack([samples.on_screen, elsewhere.distances])
    anywhere = random.uniform(-0.5, 0.5, samples.on_screen.shape)
    found = scene.cast(samples.positions, samples.in_world(eyes_through(anywhere)))
    yield "random gaze", np.column_stack([anywhere, found.distances])


def heat_map(points: np.ndarray) -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The share of points in each (right, ln distance) bin, and the place that has the most neighbours."""
    points = points[points[:, 2] > 0]
    scaled = np.column_stack([points[:, :2], np.log(points[:, 2]) / DEPTH_SCALE])
    places = np.rint(scaled[((scaled > LOW) & (scaled < HIGH)).all(axis=1)] / BIN).astype(int)
    if not len(places):
        return None
    first, reach = places.min(0), math.ceil(RADIUS / BIN)
    shape = [fft.next_fast_len(int(side) + 2 * reach + 1) for side in places.max(0) - first]
    counts = np.bincount(np.ravel_multi_index(tuple((places - first).T), shape), minlength=math.prod(shape)).reshape(
        shape
    )
    offsets = np.meshgrid(*(fft.fftfreq(side, 1 / side) * BIN for side in shape), indexing="ij", sparse=True)
    ball = sum(each**2 for each in offsets) < RADIUS**2
    neighbours = np.rint(fft.irfftn(fft.rfftn(counts) * fft.rfftn(ball), shape)) * (counts > 0)
    right, up, depth = (np.argwhere(neighbours == neighbours.max()).mean(0) + first) * BIN
    peak = {"right": right, "up": up, "ln_distance": depth * DEPTH_SCALE, "distance": math.exp(depth * DEPTH_SCALE)}
    across, away = (flat := counts.sum(1)).nonzero()
    bins = {"right": (across + first[0]) * BIN, "ln_distance": (away + first[2]) * BIN * DEPTH_SCALE}
    return pd.DataFrame(bins).round(3).assign(share=flat[across, away] / len(places)), pd.DataFrame([peak])
