"""How high each policy climbs."""

import numpy as np
import pandas as pd
from scipy import stats

CONFIDENCE = 0.95


def margin(groups: pd.api.typing.SeriesGroupBy) -> pd.Series:
    """Half of Student's interval for each group's mean."""
    return groups.sem() * stats.t.ppf((1 + CONFIDENCE) / 2, groups.size() - 1)


def performance(episodes: pd.DataFrame) -> pd.DataFrame:
    """A row for each network and seed, from a row for each episode with its floor, doors, reward and steps.

    `low` and `high` are Student's interval for the mean floor over towers, which says nothing about other seeds.
    """
    groups = episodes.groupby(["network", "seed"], sort=False)
    floors = groups["floor"]
    columns = {
        "towers": floors.size(),
        "mean_floor": floors.mean(),
        "low": np.maximum(floors.mean() - margin(floors), 0),
        "high": floors.mean() + margin(floors),
        "max_floor": floors.max(),
        "mean_doors": groups["doors"].mean(),
        "mean_reward": groups["reward"].mean(),
        "mean_steps": groups["steps"].mean(),
    }
    return pd.DataFrame(columns).reset_index()
