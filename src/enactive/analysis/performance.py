"""How well each policy does."""

import pandas as pd

from enactive.analysis.seeds import half_interval


def margin(groups: pd.api.typing.SeriesGroupBy) -> pd.Series:
    """Half of Student's interval for each group's mean."""
    return half_interval(groups.sem(), groups.size())


def performance(episodes: pd.DataFrame, score: str) -> pd.DataFrame:
    """A row for each network and seed, from a row for each episode: the mean of each column but `episode`.

    `low` and `high` are Student's interval for the mean `score` over episodes, which says nothing about other seeds.
    """
    groups = episodes.drop(columns="episode").groupby(["network", "seed"], sort=False)
    means, half = groups.mean().add_prefix("mean_"), margin(groups[score])
    mean = means.pop(f"mean_{score}")
    first = {"episodes": groups.size(), f"mean_{score}": mean, "low": mean - half, "high": mean + half}
    return pd.DataFrame({**first, f"max_{score}": groups[score].max()}).join(means).reset_index()
