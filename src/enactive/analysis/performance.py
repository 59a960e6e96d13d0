"""How high each policy climbs."""

import numpy as np
import pandas as pd
from scipy import stats

CONFIDENCE = 0.95


def margin(groups: pd.api.typing.SeriesGroupBy) -> pd.Series:
    """Half of Student's interval for each group's mean."""
    return groups.sem() * stats.t.ppf((1 + CONFIDENCE) / 2, groups.size() - 1)


def performance(episodes: pd.DataFrame) -> pd.DataFrame:
    """A row for each network and seed, from a row for each episode with its floor, doors, reward, steps and puzzles.

    `low` and `high` are Student's interval for the mean floor over towers, which says nothing about other seeds.
    """
    groups = episodes.groupby(["network", "seed"], sort=False)
    floors, half = groups["floor"], margin(groups["floor"])
    columns = {
        "towers": floors.size(),
        "mean_floor": floors.mean(),
        "low": np.maximum(floors.mean() - half, 0),
        "high": floors.mean() + half,
        "max_floor": floors.max(),
        "mean_doors": groups["doors"].mean(),
        "mean_reward": groups["reward"].mean(),
        "mean_steps": groups["steps"].mean(),
        "puzzles_met": groups["puzzles_met"].sum(),
        "puzzles_solved": groups["puzzles_solved"].sum(),
    }
    return pd.DataFrame(columns).reset_index()
