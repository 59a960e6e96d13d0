"""Which units to silence, and what silencing did."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from enactive.analysis.codes import SEED, check_code
from enactive.analysis.performance import margin
from enactive.analysis.selectivity import preference

SHARE = 1 / 2


def chosen_units(code: np.ndarray, labels: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Equally large sets of units, among them those that best tell each of the `labels`."""
    check_code(code, **labels)
    busiest, ranks = np.argsort(-(code > 0).mean(0), kind="stable"), rankdata(code, axis=0)
    orders = {"most active": busiest, "least active": busiest[::-1]}
    for name, shown in labels.items():
        orders[f"most {name}-selective"] = np.argsort(-np.abs(preference(ranks, shown)), kind="stable")
    orders["random"] = np.random.default_rng(SEED).permutation(code.shape[1])
    return {name: order[: int(SHARE * len(order))] for name, order in orders.items()}


def behaviour_changes(episodes: pd.DataFrame, baseline: str, score: str) -> pd.DataFrame:
    """A row for each condition: its `score` less the baseline's in the same episodes, with a 95% interval over them."""
    usual = episodes[episodes["condition"] == baseline].set_index("episode")[score]
    groups = episodes.assign(change=episodes[score] - episodes["episode"].map(usual)).groupby("condition", sort=False)
    change, reach = groups["change"].mean(), margin(groups["change"])
    columns = {"episodes": groups.size(), "measure": score, "mean": groups[score].mean(), "change": change}
    return pd.DataFrame(columns | {"low": change - reach, "high": change + reach}).reset_index()
