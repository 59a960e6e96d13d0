import pandas as pd
import pytest

from enactive.analysis.performance import performance


def test_the_interval_is_students():
    floors = {"network": ["agent"] * 3 + ["random"] * 3, "floor": [4, 5, 6, 0, 0, 0]}
    others = {"seed": 1, "doors": 3, "reward": 2.0, "steps": 10, "episode": [1, 2, 3] * 2}
    agent, random = performance(pd.DataFrame(floors | others), "floor").to_dict("records")
    margin = 4.3027 / 3**0.5  # t for two degrees of freedom, and a deviation of 1.
    assert (agent["low"], agent["mean_floor"], agent["high"]) == pytest.approx((5 - margin, 5, 5 + margin), abs=1e-3)
    assert (agent["episodes"], agent["max_floor"], agent["mean_doors"]) == (3, 6, 3)
    assert (random["low"], random["high"]) == (0, 0)
