"""Whether clusters go with events (an action taken, a thing in view), at the same time or a few frames apart.

The measure is Pearson's r between two indicators: frame t is in the cluster, and the event holds at t + lag. A positive
lag puts the event after the frame. The paper wraps its lags around the run; here a pair must lie in one episode.
"""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from enactive.analysis import OK
from enactive.analysis.codes import check_lengths, lagged_frames, ratio

LAGS = np.arange(-10, 11)
NEAR_LAGS = np.arange(-2, 3)  # What the authors' code averages for its bars; their text speaks of ten frames.
SHIFTS = 199
SHIFT_MARGIN = 0.1  # Share of the run, at either end, that is too near the true alignment to stand for chance.
CHANCE_QUANTILE = 0.95
FEWEST_PAIRS = 0.1  # Share of the frames. Where few episodes outlast a lag, their few pairs give a large r by chance.

Events = Mapping[str, np.ndarray]  # [T] bool for each name.


class _Correlator:
    """Holds the cluster indicators at every lag, so that each set of events costs one matrix product."""

    def __init__(self, clusters: np.ndarray, k: int, episode: np.ndarray, lags: np.ndarray) -> None:
        check_lengths(clusters=clusters, episode=episode)
        # Row t describes the frames t - lag that pair with an event at t. Counts are exact in float32.
        source, paired = lagged_frames(np.arange(len(clusters)), -lags, episode)
        self._members = ((clusters[source][..., None] == np.arange(k)) & paired[..., None]).astype(np.float32)
        self._in_cluster = self._members.sum(axis=0, dtype=np.float64)[..., None]  # [L, K, 1]
        self.pairs = self._in_cluster.sum(axis=1, keepdims=True)  # [L, 1, 1]
        self.enough = self.pairs >= FEWEST_PAIRS * len(clusters)

    def correlate(self, events: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """r, [L, K, E], for [T, E] events, and where it is defined. It is 0 without variation or `enough` pairs."""
        both = np.tensordot(self._members, events, axes=(0, 0)).astype(np.float64)
        in_event = both.sum(axis=1, keepdims=True)
        spread = np.sqrt(self._in_cluster * (self.pairs - self._in_cluster) * in_event * (self.pairs - in_event))
        spread *= self.enough
        return ratio(self.pairs * both - self._in_cluster * in_event, spread), spread > 0

    def by_chance(self, events: np.ndarray) -> Iterator[np.ndarray]:
        """r with the events rotated in time: each series keeps its own rhythm and loses its link to the other."""
        for share in np.linspace(SHIFT_MARGIN, 1 - SHIFT_MARGIN, SHIFTS):
            yield self.correlate(np.roll(events, round(share * len(events)), axis=0))[0]


def lagged_correlation(clusters: np.ndarray, k: int, events: Events, episode: np.ndarray) -> pd.DataFrame:
    """One row per lag, cluster and event. clusters, episode: [T]."""
    correlator = _Correlator(clusters, k, episode, LAGS)
    r, defined = correlator.correlate(_columns(events, clusters))
    table = pd.MultiIndex.from_product([LAGS, range(k), events], names=["lag", "cluster", "event"]).to_frame(False)
    pairs = np.broadcast_to(correlator.pairs, r.shape).astype(int)
    status = np.where(np.broadcast_to(correlator.enough, r.shape).ravel(), _status(defined), "too few pairs of frames")
    return table.assign(r=r.ravel(), pairs=pairs.ravel(), status=status)


def near_correlation(clusters: np.ndarray, k: int, events: Events, episode: np.ndarray | None) -> pd.DataFrame:
    """One row per cluster and event: the mean r over `NEAR_LAGS`, or with no `episode` the r within each frame."""
    if episode is None:
        correlator = _Correlator(clusters, k, np.zeros(len(clusters)), np.array([0]))
    else:
        correlator = _Correlator(clusters, k, episode, NEAR_LAGS)
    r, defined = correlator.correlate(_columns(events, clusters))
    table = pd.MultiIndex.from_product([range(k), events], names=["cluster", "event"]).to_frame(False)
    return table.assign(r=r.mean(axis=0).ravel(), status=_status(defined.any(axis=0)))


def sum_of_squares(near: pd.DataFrame) -> pd.DataFrame:
    """Each cluster's squared `near_correlation`s, added over events. The paper's one figure is the column's sum."""
    squares = near.assign(sum_of_squares=near["r"] ** 2)
    return squares.groupby("cluster", as_index=False)["sum_of_squares"].sum()


def overall_association(clusters: np.ndarray, k: int, events: Events, episode: np.ndarray) -> pd.DataFrame:
    """One row: the sum of squares over all clusters and events, and the level that chance stays below."""
    correlator, columns = _Correlator(clusters, k, episode, NEAR_LAGS), _columns(events, clusters)
    r, defined = correlator.correlate(columns)
    real, *shifted = (np.square(each.mean(axis=0)).sum() for each in (r, *correlator.by_chance(columns)))
    row = {"sum_of_squares": real, "chance": np.quantile(shifted, CHANCE_QUANTILE)}
    return pd.DataFrame([row]).assign(status=_status(defined.any()))


def peak_correlation(clusters: np.ndarray, k: int, events: Events, episode: np.ndarray) -> pd.DataFrame:
    """One row per event: its lowest and highest r over clusters and `LAGS`, and the highest that chance gives."""
    correlator, columns = _Correlator(clusters, k, episode, LAGS), _columns(events, clusters)
    r, defined = correlator.correlate(columns)
    lag, cluster = np.unravel_index(np.where(defined, r, -np.inf).reshape(-1, len(events)).argmax(axis=0), r.shape[:2])
    shifted = [each.max(axis=(0, 1)) for each in correlator.by_chance(columns)]
    ever = defined.any(axis=(0, 1))
    return pd.DataFrame(
        {
            "event": list(events),
            "lowest_r": r.min(axis=(0, 1)),
            "highest_r": r.max(axis=(0, 1)),
            "cluster": cluster,
            "lag": np.where(ever, LAGS[lag], 0),
            "chance": np.quantile(shifted, CHANCE_QUANTILE, axis=0),
            "status": _status(ever),
        }
    )


def _columns(events: Events, clusters: np.ndarray) -> np.ndarray:
    columns = np.stack(list(events.values()), axis=1).astype(bool)
    check_lengths(clusters=clusters, events=columns)
    return columns.astype(np.float32)


def _status(defined: np.ndarray | np.bool_) -> np.ndarray:
    return np.where(np.ravel(defined), OK, "the cluster or the class holds no frames or all of them")
