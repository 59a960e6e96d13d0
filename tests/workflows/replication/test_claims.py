"""The rules, on measures with planted effects and with none."""

import numpy as np
import pandas as pd
import pytest

from enactive.workflows.replication.claims import claims, contrasts
from enactive.workflows.replication.plan import File, unfold

PLAN = unfold(File(conditions=("autoencoder", "classifier", "kitten")))


def measures(active=0.05, floor=9.0, dead=0.0, seeds=5):
    """Seeds differ far more than the networks of one seed do."""
    random, rows = np.random.default_rng(0), []
    planted = {
        ("agent", "trained", "mean_floor"): floor,
        ("agent", "random", "mean_floor"): 0.1,
        ("agent", "trained", "dead_fraction"): dead,
        ("agent", "trained", "active_fraction"): active,
        ("agent", "untrained", "active_fraction"): 0.5,
        ("autoencoder", "trained", "active_fraction"): 0.9,
        ("classifier", "trained", "active_fraction"): 0.2,
        ("kitten", "trained", "active_fraction"): active + 0.02,
    }
    for seed in range(seeds):
        for (condition, network, name), value in planted.items():
            for seen in ["episodes"] if name == "mean_floor" else ["agent", "expert"]:
                rows.append((condition, seed, network, seen, name, value + 0.03 * seed + random.normal(0, 0.002)))
    return pd.DataFrame(rows, columns=["condition", "seed", "network", "seen", "measure", "value"])


@pytest.mark.parametrize(
    ("planted", "claim", "verdict", "reason"),
    [
        ({}, "Its code turns sparse", "held", ""),
        ({"active": 0.5}, "Its code turns sparse", "not held", ""),
        ({"active": 0.35}, "Its code turns sparse", "not held", ""),  # Less than half of the published gap.
        ({"active": 0.5 - 0.2299}, "Its code turns sparse", "inconclusive", ""),
        ({"floor": 0.1}, "Its code turns sparse", "inconclusive", "agent has not been shown to learn"),
        ({"dead": 0.9}, "Its code turns sparse", "inconclusive", "most units of agent are dead"),
        ({"seeds": 1}, "Its code turns sparse", "inconclusive", "one seed gives no verdict"),
        ({}, "It is sparser than the autoencoder", "held", ""),
        ({}, "It is sparser than the classifier", "not held", ""),
        ({"floor": 7.4}, "It reaches the published floor", "held", ""),
        ({"floor": 6.0}, "It reaches the published floor", "not held", ""),
        ({}, "Curiosity alone gives a sparse code", "inconclusive", "the study has no curious"),
    ],
)
def test_verdicts(planted, claim, verdict, reason):
    table, _ = claims(PLAN, measures(**planted), {})
    assert set(table.loc[table["claim"] == claim, ["verdict", "reason"]].itertuples(False)) == {(verdict, reason)}
    assert set(table["number"]) == set(range(1, 12))


def test_a_contrast_pairs_the_seeds_that_both_conditions_have():
    table = measures().query("condition != 'kitten' or seed >= 2")
    row = contrasts(PLAN, table).set_index(["condition", "measure"]).loc["kitten", "active_fraction"]
    assert (row["against"], row["seeds"], row["primary"]) == ("agent", 3, True)
    assert 0 < row["low"] < 0.02 < row["high"] < 0.04


@pytest.mark.parametrize(
    ("theirs", "seeds", "gap"), [([0, 1, 2], 3, 0.7 - 0.9), ([0, 1, 2, 3], 4, 0.35 - 0.9), ([1, 2, 7], 0, np.nan)]
)
def test_agreement_is_compared_on_the_seeds_that_both_conditions_have(theirs, seeds, gap):
    own = pd.DataFrame(0.0, range(5), range(5))  # Seeds 3 and 4 resemble no other.
    own.loc[:2, :2] = [[1, 0.6, 0.7], [0.6, 1, 0.8], [0.7, 0.8, 1]]
    table, _ = claims(PLAN, measures(), {"agent": own, "classifier": pd.DataFrame(0.9, theirs, theirs)})
    row = table.set_index("measure").loc["seed_cka"]
    assert (row["seeds"], row["measured"]) == (seeds, pytest.approx(gap, nan_ok=True))
