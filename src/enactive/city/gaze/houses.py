"""What was looked at: dwell on each house (Clay et al. 2019), and gazes and their graph (Walter et al. 2022)."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from enactive.city.gaze.samples import LOST, Hits, Samples, house_number

GAZE_SECONDS = 8 / 30  # The shortest gaze. Any shorter gap is filled if the same thing lies on both sides.
LANDMARK_DEVIATIONS = 2
ENTROPY_SECONDS = 2.0


class Runs(NamedTuple):
    """Stretches of samples that met the same thing."""

    met: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray


def runs(values: np.ndarray) -> Runs:
    starts = np.flatnonzero(np.r_[True, values[1:] != values[:-1]])
    return Runs(values[starts], starts, np.diff(starts, append=len(values)))


def fill_gaps(met: np.ndarray, shortest: int) -> np.ndarray:
    things, _, lengths = runs(met)
    gaps = (things[1:-1] == LOST) & (lengths[1:-1] < shortest) & (things[:-2] == things[2:])
    things[1:-1][gaps] = things[:-2][gaps]
    return things.repeat(lengths)


def gazes(samples: Samples, hits: Hits) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each gaze on a house, and each pair of houses that were gazed at in turn with no long gap between."""
    shortest = samples.count(GAZE_SECONDS)
    things, starts, lengths = runs(fill_gaps(hits.met, shortest))
    long, names = lengths >= shortest, np.array(hits.houses, str)
    kept, turns = long & (things >= 0), things[long & ((things >= 0) | (things == LOST))]
    table = pd.DataFrame(
        {
            "collider": names[things[kept]],
            "start": samples.seconds[starts[kept]],
            "seconds": lengths[kept] * samples.period,
        }
    )
    pairs = Counter((min(pair), max(pair)) for pair in pairwise(turns) if LOST not in pair)
    edges = [(names[one], names[two], count) for (one, two), count in sorted(pairs.items()) if one != two]
    return table, pd.DataFrame(edges, columns=["collider", "other", "transitions"])


def dwell(samples: Samples, hits: Hits, gazed: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """A row for each house that any sample met. Dwell has no least duration and no filled gaps."""
    on = hits.met >= 0
    points = samples.positions[on] + samples.rays[on] * hits.distances[on, None]
    seen = pd.DataFrame({"distance": hits.distances[on], "east": points[:, 0], "north": points[:, 1]})
    table = seen.groupby(np.array(hits.houses, str)[hits.met[on]]).agg(
        samples=("distance", "size"),
        mean_distance=("distance", "mean"),
        distance_variance=("distance", "var"),
        east=("east", "median"),
        north=("north", "median"),
    )
    table["house"], table["seconds"] = table.index.map(house_number), table["samples"] * samples.period
    table["gazes"] = gazed["collider"].value_counts().reindex(table.index, fill_value=0)
    table["degree"] = pd.concat([edges["collider"], edges["other"]]).value_counts().reindex(table.index, fill_value=0)
    table["landmark"] = stands_out(table["degree"], table["gazes"] > 0)
    return table.rename_axis("collider").reset_index()


def stands_out(degrees: pd.Series, in_graph: pd.Series) -> pd.Series:
    return degrees > degrees[in_graph].mean() + LANDMARK_DEVIATIONS * degrees[in_graph].std()


def house_entropy(samples: Samples, hits: Hits) -> float:
    """Bits, of which houses a sliding window holds: the mean over the windows that hold any."""
    width = min(samples.count(ENTROPY_SECONDS), len(hits.met))
    weighted, totals = np.zeros((2, len(hits.met) - width + 1))
    bits = np.arange(width + 1) * np.log2(np.arange(width + 1).clip(1))
    for house in np.unique(hits.met[hits.met >= 0]):
        before = np.r_[0, np.cumsum(hits.met == house)]
        counts = before[width:] - before[:-width]
        weighted, totals = weighted + bits[counts], totals + counts
    held = totals > 0
    return float((np.log2(totals[held]) - weighted[held] / totals[held]).mean()) if held.any() else np.nan
