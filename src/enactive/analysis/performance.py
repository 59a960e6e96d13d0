"""How high each policy climbs."""

import numpy as np
import pandas as pd
from scipy import stats

CONFIDENCE = 0.95


def performance(episodes: pd.DataFrame) -> pd.DataFrame:
    """A row for each network and seed, from a row for each episode with its floor, reward and steps.

    `low` and `high` are Student's interval for the mean floor over towers, which says nothing about other seeds.
    """
    groups = episodes.groupby(["network", "seed"], sort=False)
    floors = groups["floor"]
    margin = floors.sem() * stats.t.ppf((1 + CONFIDENCE) / 2, floors.size() - 1)
    columns = {
        "towers": floors.size(),
        "mean_floor": floors.mean(),
        "low": np.maximum(floors.mean() - margin, 0),
        "high": floors.mean() + margin,
        "max_floor": floors.max(),
        "mean_reward": groups["reward"].mean(),
        "mean_steps": groups["steps"].mean(),
    }
    return pd.DataFrame(columns).reset_index()
