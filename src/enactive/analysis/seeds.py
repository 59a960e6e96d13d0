"""Inference with the seed as the unit of replication."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

CONFIDENCE = 0.95
HELD, NOT_HELD, INCONCLUSIVE = "held", "not held", "inconclusive"


class Estimate(NamedTuple):
    """A mean over seeds and Student's interval, which is NaN with fewer than two."""

    measured: float
    low: float
    high: float
    seeds: int


def half_interval(standard_error: Any, count: Any) -> Any:
    """Student's, for one mean of `count` values or for a column of them."""
    return standard_error * stats.t.ppf((1 + CONFIDENCE) / 2, count - 1)


def estimate(values: np.ndarray) -> Estimate:
    """From one value for each seed, such as the difference between two conditions that share it."""
    count = len(values)
    mean = float(np.mean(values)) if count else math.nan
    margin = half_interval(stats.sem(values), count) if count > 1 else math.nan
    return Estimate(mean, mean - margin, mean + margin, count)


def verdict(found: Estimate, bar: float, *, above: bool) -> str:
    """Held if the whole interval lies on the claimed side of the bar, and not held if it lies on the other."""
    if found.low > bar or found.high < bar:
        return HELD if (found.low > bar) == above else NOT_HELD
    return INCONCLUSIVE


def pairwise_by_seed(pairs: np.ndarray) -> np.ndarray:
    """[S] jackknife pseudo-values of the mean of a symmetric [S, S] measure between three or more seeds.

    Pairs share seeds, so their spread understates the error of their mean. The spread of these values does not.
    """
    count = len(pairs)
    others = (pairs.sum(1) - pairs.diagonal()) / (count - 1)
    return others.mean() + 2 * (count - 1) / (count - 2) * (others - others.mean())
