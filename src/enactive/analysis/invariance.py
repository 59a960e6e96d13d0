"""How far a code or an output moves when one thing about a frame is changed."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from enactive.analysis import OK
from enactive.analysis.codes import SEED, ratio

RESAMPLES = 1000


def relative_shifts(distances: Mapping[str, np.ndarray], yardstick: str, episodes: np.ndarray) -> pd.DataFrame:
    """Each change's mean distance over the yardstick's, with a 95% interval from resampling whole episodes."""
    _, places = np.unique(episodes, return_inverse=True)
    count = places.max() + 1
    draws = np.random.default_rng(SEED).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    weights = np.vstack([np.ones(count), draws])
    totals = {change: weights @ np.bincount(places, each) for change, each in distances.items()}
    status, rows = OK if totals[yardstick][0] > 0 else f"the change {yardstick} does not move it", []
    for change in (change for change in totals if change != yardstick):
        shift, *resampled = ratio(totals[change], totals[yardstick])
        rows.append((change, shift, *np.quantile(resampled, [0.025, 0.975]), status))
    return pd.DataFrame(rows, columns=["intervention", "shift", "low", "high", "status"])
