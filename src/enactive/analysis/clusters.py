"""k-means on the raw activations, and the evidence for choosing k."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances, silhouette_score

from enactive.analysis import CONSTANT_CODE, OK
from enactive.analysis.codes import SEED, centred, check_code, sample_frames

PAPER_K = 6
TRIED_K = range(2, 13)
RESTARTS = 4  # The same for every k, so that more effort at one k cannot look like an elbow.
EXAMPLES = 6
EXAMPLE_SPACING = 20  # Frames between two examples of a cluster, so that they are not one moment six times.


def k_means(code: np.ndarray, ks: Iterable[int] = TRIED_K) -> dict[int, np.ndarray]:
    """For each k, the [T] cluster of every frame, numbered from the largest.

    Centres are fitted to `sample_frames`. A code with fewer than k distinct frames leaves the last clusters empty.
    """
    check_code(code)
    points = centred(code)
    sample = points[sample_frames(len(points))]
    distinct = len(np.unique(sample, axis=0))
    found = {}
    for k in ks:
        clusters = KMeans(min(k, distinct), n_init=RESTARTS, random_state=SEED).fit(sample).predict(points)
        by_size = np.argsort(-np.bincount(clusters), kind="stable")
        found[k] = np.argsort(by_size)[clusters]
    return found


def choice_of_k(code: np.ndarray, clusterings: Mapping[int, np.ndarray]) -> pd.DataFrame:
    """For each k, the share of the code's variance left within clusters, and the mean silhouette (higher is better)."""
    check_code(code)
    chosen = sample_frames(len(code))
    points = centred(code)[chosen]
    distances = euclidean_distances(points)
    total = _scatter(points)
    rows = []
    for k, every_frame in clusterings.items():
        clusters = every_frame[chosen]
        used = np.unique(clusters)
        within = sum(_scatter(points[clusters == cluster]) for cluster in used)
        if len(used) == 1:
            rows.append((k, 1.0, 0.0, CONSTANT_CODE))
        elif len(used) < k or len(used) == len(points):
            rows.append((k, within / total, 0.0, "too few distinct frames"))
        else:
            rows.append((k, within / total, silhouette_score(distances, clusters, metric="precomputed"), OK))
    return pd.DataFrame(rows, columns=["k", "within_variance", "silhouette", "status"])


def cluster_sizes(clusters: np.ndarray, k: int) -> pd.DataFrame:
    frames = np.bincount(clusters, minlength=k)
    return pd.DataFrame({"cluster": np.arange(k), "frames": frames, "share": frames / len(clusters)})


def cluster_examples(code: np.ndarray, clusters: np.ndarray) -> pd.DataFrame:
    """The frames nearest each cluster's centre, nearest first, kept apart in time."""
    check_code(code, clusters=clusters)
    points = centred(code)
    rows = []
    for cluster in np.unique(clusters):
        frames = np.flatnonzero(clusters == cluster)
        members = points[frames]
        frames = frames[np.argsort(np.square(members - members.mean(axis=0)).sum(axis=1), kind="stable")]
        for _ in range(EXAMPLES):
            if len(frames):
                rows.append((cluster, frames[0]))
                frames = frames[np.abs(frames - frames[0]) >= EXAMPLE_SPACING]
    return pd.DataFrame(rows, columns=["cluster", "frame"])


def _scatter(points: np.ndarray) -> float:
    """The summed squared distance of points from their mean."""
    return float(points.var(axis=0, dtype=np.float64).sum() * len(points))
