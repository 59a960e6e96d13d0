"""Whether frames of one class lie close together in a code: the paper's Table 1, CDI and CCI."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.metrics import euclidean_distances

from enactive.analysis import CONSTANT_CODE, OK
from enactive.analysis.codes import SEED, centred, check_code, ratio, varies

EXACT_FRAMES = 5_000  # Up to here every pair of frames is measured.
SAMPLE_BUDGET = 12_000  # Beyond it, frames are drawn from each class: this many in all, in equal shares.
BLOCK = 512  # Rows of the distance matrix that exist at once.
COMMONEST = 4  # Table 1 averages its first four classes apart from the last two.
ROUNDING = 1e-12  # A mean correlation distance below this is rounding error.

Classes = Mapping[str, np.ndarray]  # [T] bool for each name. Classes may overlap.


def mean_distances(points: np.ndarray, members: np.ndarray) -> np.ndarray:
    """[C, C] mean Euclidean distance between two different frames, one from each class. members: [T, C] bool."""
    if len(points) > EXACT_FRAMES:
        # Each class keeps its first frames in one random order, so rare classes stay whole and samples overlap.
        order = np.random.default_rng(SEED).permutation(len(points))
        members = members[order]
        members &= members.cumsum(axis=0) <= max(2, SAMPLE_BUDGET // members.shape[1])
        kept = members.any(axis=1)
        points, members = points[order[kept]], members[kept]
    points, weights = points.astype(np.float64), members.astype(np.float64)
    totals = np.zeros((members.shape[1],) * 2)
    for start in range(0, len(points), BLOCK):
        later = np.triu(euclidean_distances(points[start : start + BLOCK], points[start:]), k=1)
        totals += weights[start : start + BLOCK].T @ later @ weights[start:]
    return ratio(totals + totals.T, _pairs(weights))


def mean_correlation_distances(code: np.ndarray, members: np.ndarray) -> np.ndarray:
    """As `mean_distances`, for 1 - Pearson's r across units. Exact at any size, since the mean of r is bilinear.

    A frame in which all units are equal has no pattern: its r is 1 with another such frame and 0 with the rest.
    """
    patterns = code.astype(np.float64)
    patterns -= patterns[:, :1].copy()
    patterns -= patterns.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("td,td->t", patterns, patterns))
    patterns /= np.where(lengths > 0, lengths, 1)[:, None]
    weights = members.astype(np.float64)
    sums = np.column_stack([weights.T @ patterns, weights.T @ (lengths == 0)])
    return 1 - ratio(sums @ sums.T - weights.T @ weights, _pairs(weights), otherwise=1.0)


def class_geometry(code: np.ndarray, classes: Classes) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row per class with its distance and variance ratio, and one row that sums up all classes.

    A ratio compares the class with all frames: below 1 the class is tight. Where it has no value it is given as 1,
    and the summary leaves that class out. The summary takes `classes` to be in order of frequency.
    """
    members = _with_all_frames(code, classes)
    points = centred(code)
    distances = mean_distances(points, members)
    table = _ratios(points, members, distances).assign(name=list(classes))
    usable = (table["status"] == OK).to_numpy()
    commonest = np.arange(len(classes)) < COMMONEST
    summary: dict[str, float | str] = {}
    absent = np.nan if usable.sum() > 1 else 1.0  # With few kinds of action there are no rarest ones.
    for measure in ("distance_ratio", "variance_ratio"):
        for suffix, chosen in {"": usable, "_commonest": usable & commonest, "_rarest": usable & ~commonest}.items():
            summary[measure + suffix] = table.loc[chosen, measure].mean() if chosen.any() else absent
    summary |= {
        "classes": int(usable.sum()),
        "cdi": _separation(distances, usable),
        "cci": _separation(mean_correlation_distances(code, members), usable),
        "status": OK if usable.sum() > 1 else "fewer than two classes" if varies(code).any() else CONSTANT_CODE,
    }
    return table, pd.DataFrame([summary])


def label_geometry(code: np.ndarray, labels: Classes) -> pd.DataFrame:
    """The ratios of the frames that show each label (`present`), and of those that do not."""
    sides = {f"{present} {name}": shown == present for name, shown in labels.items() for present in (True, False)}
    members = _with_all_frames(code, sides)
    points = centred(code)
    table = _ratios(points, members, mean_distances(points, members))
    return table.assign(label=[name for name in labels for _ in range(2)], present=[True, False] * len(labels))


def _with_all_frames(code: np.ndarray, classes: Classes) -> np.ndarray:
    """[T, C + 1] membership, whose last class is every frame."""
    members = np.stack(list(classes.values()), axis=1).astype(bool)
    check_code(code, classes=members)
    return np.column_stack([members, np.ones(len(code), bool)])


def _pairs(weights: np.ndarray) -> np.ndarray:
    """[C, C] ordered pairs of different frames."""
    sizes = weights.sum(axis=0)
    return np.outer(sizes, sizes) - weights.T @ weights


def _ratios(points: np.ndarray, members: np.ndarray, distances: np.ndarray) -> pd.DataFrame:
    frames = members.sum(axis=0)[:-1]
    variances = np.array([points[own].var(axis=0, dtype=np.float64).mean() if own.any() else 0 for own in members.T])
    reasons = {"never occurs": frames == 0, "one frame only": frames == 1, CONSTANT_CODE: variances[-1] == 0}
    status = np.select(list(reasons.values()), list(reasons), OK)
    within = np.diag(distances)
    return pd.DataFrame(
        {
            "frames": frames,
            "distance_ratio": np.where(status == OK, ratio(within[:-1], within[-1], otherwise=1.0), 1.0),
            "variance_ratio": np.where(status == OK, ratio(variances[:-1], variances[-1]), 1.0),
            "status": status,
        }
    )


def _separation(distances: np.ndarray, usable: np.ndarray) -> float:
    """(Mean distance between classes - mean within them) / mean over all frames: CDI or CCI, by the distance used."""
    overall, classes = distances[-1, -1], distances[:-1, :-1][np.ix_(usable, usable)]
    if len(classes) < 2 or overall < ROUNDING:
        return 0.0
    return float((classes[np.triu_indices(len(classes), k=1)].mean() - np.diag(classes).mean()) / overall)
