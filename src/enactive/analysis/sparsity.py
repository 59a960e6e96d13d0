"""How few units of a code are active. A unit is active in a frame if its activation is above zero."""

import numpy as np
import pandas as pd

from enactive.analysis.codes import check_code, ratio, varies

GINI_OFFSET = 1e-7  # The paper's; it makes an all-zero code perfectly even.
OFTEN = 0.4  # The paper counts the units active in more than this share of frames.


def gini(code: np.ndarray) -> float:
    """Gini coefficient of |activation|, pooled over frames and units: 0 if all are equal, near 1 if one holds all."""
    sizes = np.abs(code, dtype=np.float64).ravel()
    sizes.sort()
    sizes += GINI_OFFSET
    count = len(sizes)
    weights = np.arange(1 - count, count, 2, dtype=np.float64)  # 2i - n - 1 for i = 1..n
    return max(0.0, float(weights @ sizes / (count * sizes.sum())))


def sparseness(code: np.ndarray, *, axis: int) -> np.ndarray:
    """Vinje and Gallant's (1 - mean(r)^2 / mean(r^2)) / (1 - 1/n) of r = |activation| along `axis`.

    Along frames (0) it is each unit's lifetime sparseness; along units (1), each frame's population sparseness.
    It is 1 where a single response is not zero, and 0 where all are equal, all zero included.
    """
    sizes = np.abs(code, dtype=np.float64)
    count = sizes.shape[axis]
    mean = sizes.mean(axis=axis)
    evenness = ratio(mean**2, np.square(sizes, out=sizes).mean(axis=axis), otherwise=1.0)
    return ((1 - evenness) * count / max(count - 1, 1)).clip(0, 1)


def sparsity(code: np.ndarray) -> pd.DataFrame:
    """One row that sums up a [T, D] code."""
    check_code(code)
    active, alive = code > 0, varies(code)
    per_frame, per_unit = active.sum(axis=1), active.mean(axis=0)
    row = {
        "units": code.shape[1],
        "active_fraction": active.mean(),
        "mean_active": per_frame.mean(),
        "min_active": per_frame.min(),
        "max_active": per_frame.max(),
        "active_variance": per_frame.var(),
        "units_ever_active": (per_unit > 0).sum(),
        "units_often_active": (per_unit > OFTEN).sum(),
        "busiest_unit_fraction": per_unit.max(),
        "dead_units": (~alive).sum(),
        "gini": gini(code),
        "lifetime_sparseness": sparseness(code, axis=0)[alive].mean() if alive.any() else 0.0,
        "population_sparseness": sparseness(code, axis=1).mean(),
    }
    return pd.DataFrame([row])


def unit_activity(code: np.ndarray) -> pd.DataFrame:
    """One row per unit of a [T, D] code."""
    check_code(code)
    return pd.DataFrame(
        {
            "unit": np.arange(code.shape[1]),
            "active_fraction": (code > 0).mean(axis=0),
            "mean": code.mean(axis=0, dtype=np.float64),
            "peak": code.max(axis=0),
            "lifetime_sparseness": sparseness(code, axis=0),
            "dead": ~varies(code),
        }
    )


def active_counts(code: np.ndarray) -> pd.DataFrame:
    """How many frames have each number of active units."""
    check_code(code)
    active_units, frames = np.unique((code > 0).sum(axis=1), return_counts=True)
    return pd.DataFrame({"active_units": active_units, "frames": frames})


def sparsity_over_training(codes: np.ndarray, steps: np.ndarray) -> pd.DataFrame:
    """`sparsity` at each checkpoint. codes: [K, F, D], the same F frames through K checkpoints. steps: [K]."""
    rows = [sparsity(code).assign(step=step) for code, step in zip(codes, steps, strict=True)]
    return pd.concat(rows, ignore_index=True)
