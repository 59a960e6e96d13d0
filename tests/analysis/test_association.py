import numpy as np
import pytest
from scipy.stats import pearsonr

from enactive.analysis.association import (
    lagged_correlation,
    near_correlation,
    overall_association,
    peak_correlation,
    sum_of_squares,
)

RANDOM = np.random.default_rng(0)
CLUSTERS = RANDOM.integers(3, size=200)
EVENTS = {"rare": RANDOM.random(200) < 0.2, "echo": np.roll(CLUSTERS == 1, 3)}
EPISODE = np.repeat([0, 1, 0, 2], [80, 4, 66, 50])  # One episode is shorter than the lags, and one id returns.


def slow_r(cluster, event, lag):
    pairs = [
        (CLUSTERS[t] == cluster, EVENTS[event][t + lag])
        for t in range(200)
        if 0 <= t + lag < 200 and len(set(EPISODE[min(t, t + lag) : max(t, t + lag) + 1])) == 1
    ]
    return pearsonr(*np.array(pairs, float).T).statistic, len(pairs)


def test_lagged_correlation_matches_a_slow_loop():
    table = lagged_correlation(CLUSTERS, 3, EVENTS, EPISODE)
    assert len(table) == 21 * 3 * 2
    for row in table.itertuples():
        assert (row.r, row.pairs) == pytest.approx(slow_r(row.cluster, row.event, row.lag))


def test_a_lag_that_few_episodes_outlast_gives_no_peak():
    episode = np.r_[np.zeros(12), 1 + np.arange(388) // 4]  # At lag 10 there are two pairs, and r would be 1.
    clusters, event = np.random.default_rng(1).integers(2, size=(2, 400))
    clusters[:2] = event[10:12] = 0, 1
    far = lagged_correlation(clusters, 2, {"event": event}, episode).query("lag == 10")
    assert set(far["pairs"]) == {2} and set(far["status"]) == {"too few pairs of frames"}
    assert peak_correlation(clusters, 2, {"event": event}, episode)["highest_r"].item() < 0.3


def test_a_positive_lag_puts_the_event_after_the_frame():
    peak = peak_correlation(CLUSTERS, 3, EVENTS, EPISODE).set_index("event").loc["echo"]
    assert (peak["cluster"], peak["lag"], peak["highest_r"]) == (1, 3, pytest.approx(1))
    assert peak["chance"] < 0.4


def test_a_link_across_the_ends_of_episodes_is_not_seen():
    step = np.arange(100) % 20
    arguments = (step == 19).astype(int), 2, {"start": step == 0}
    joined = lagged_correlation(*arguments, np.zeros(100)).set_index(["lag", "cluster"])
    apart = lagged_correlation(*arguments, np.arange(100) // 20).set_index(["lag", "cluster"])
    assert joined.loc[(1, 1), "r"] == pytest.approx(1)
    assert apart.loc[(1, 1), "r"] == 0
    assert apart.loc[(1, 1), "status"] != "ok"


def test_the_sum_of_squares_squares_the_mean_over_five_lags():
    means = np.array([[np.mean([slow_r(c, e, lag)[0] for lag in range(-2, 3)]) for e in EVENTS] for c in range(3)])
    near = near_correlation(CLUSTERS, 3, EVENTS, EPISODE)
    assert near["r"].to_numpy() == pytest.approx(means.ravel())
    assert sum_of_squares(near)["sum_of_squares"].to_numpy() == pytest.approx((means**2).sum(axis=1))
    assert overall_association(CLUSTERS, 3, EVENTS, EPISODE)["sum_of_squares"].item() == pytest.approx((means**2).sum())


def test_without_episodes_the_order_of_rows_does_not_matter():
    order = np.random.default_rng(1).permutation(200)
    table = near_correlation(CLUSTERS[order], 3, {name: own[order] for name, own in EVENTS.items()}, None)
    assert table["r"].tolist() == pytest.approx([slow_r(c, e, 0)[0] for c in range(3) for e in EVENTS])


def test_unrelated_slow_series_seldom_beat_chance():
    """Runs of about 15 equal frames would fool a null that shuffles single frames almost every time."""
    random, beaten = np.random.default_rng(2), 0
    for _ in range(60):
        clusters, events = random.integers(3, size=900)[
            (random.random((2, 900)) < 1 / 15).cumsum(axis=1) + np.array([[0], [450]])
        ]
        row = overall_association(clusters, 3, {"a": events == 0, "b": events == 1}, np.zeros(900)).iloc[0]
        beaten += row["sum_of_squares"] > row["chance"]
    assert 1 <= beaten <= 8  # 3 are expected.


@pytest.mark.parametrize("analyse", [lagged_correlation, near_correlation, overall_association, peak_correlation])
def test_constant_indicators_give_zero_and_say_why(analyse):
    events = {"never": np.zeros(200, bool), "always": np.ones(200, bool)}
    for table in (analyse(CLUSTERS, 3, events, EPISODE), analyse(np.zeros(200, int), 3, EVENTS, EPISODE)):
        assert (table.filter(regex="^r$|_r$|squares|chance") == 0).all(axis=None)
        assert (table["status"] != "ok").all()


def test_lengths_must_match():
    with pytest.raises(ValueError, match=r"'clusters': 200, 'events': 5"):
        lagged_correlation(CLUSTERS, 3, {"short": np.ones(5, bool)}, EPISODE)
