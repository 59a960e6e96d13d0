"""Which units to silence, and what silencing did."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from enactive.analysis.codes import SEED, check_code
from enactive.analysis.performance import margin
from enactive.analysis.selectivity import preference

SHARE = 1 / 2


def chosen_units(code: np.ndarray, doors: np.ndarray) -> dict[str, np.ndarray]:
    """Equally large sets of units. `doors` marks the frames that show one."""
    check_code(code, doors=doors)
    busiest = np.argsort(-(code > 0).mean(0), kind="stable")
    orders = {
        "most active": busiest,
        "least active": busiest[::-1],
        "most door-selective": np.argsort(-np.abs(preference(rankdata(code, axis=0), doors)), kind="stable"),
        "random": np.random.default_rng(SEED).permutation(code.shape[1]),
    }
    return {name: order[: int(SHARE * len(order))] for name, order in orders.items()}


def behaviour_changes(episodes: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """A row for each condition: its floors less the baseline's in the same towers, with a 95% interval over towers."""
    usual = episodes[episodes["condition"] == baseline].set_index("tower")["floor"]
    groups = episodes.assign(change=episodes["floor"] - episodes["tower"].map(usual)).groupby("condition", sort=False)
    change, reach = groups["change"].mean(), margin(groups["change"])
    means = {"mean_floor": groups["floor"].mean(), "mean_doors": groups["doors"].mean()}
    columns = {"towers": groups.size(), **means, "floor_change": change, "low": change - reach, "high": change + reach}
    return pd.DataFrame(columns).reset_index()
