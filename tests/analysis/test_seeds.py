import numpy as np
import pytest
from scipy import stats

from enactive.analysis.seeds import estimate, pairwise_by_seed, verdict


def test_the_interval_is_that_of_a_paired_t_test():
    first, second = np.random.default_rng(0).normal(size=(2, 5))
    assert estimate(first - second)[1:3] == pytest.approx(tuple(stats.ttest_rel(first, second).confidence_interval()))


@pytest.mark.parametrize(("effect", "held", "not_held"), [(0, 0, 1), (10, 1, 0), (5, 0.025, 0.025)])
def test_verdicts_on_planted_effects_and_on_none(effect, held, not_held):
    """The bar is 5. An effect that sits on it is called either way one time in forty."""
    studies = np.random.default_rng(0).normal(effect, 1, (1000, 5))
    found = np.array([verdict(estimate(seeds), 5, above=True) for seeds in studies])
    assert ((found == "held").mean(), (found == "not held").mean()) == pytest.approx((held, not_held), abs=0.015)
    assert verdict(estimate(-studies[0]), -5, above=False) == found[0]


def test_one_seed_gives_no_verdict():
    assert verdict(estimate(np.array([100.0])), 0, above=True) == "inconclusive"


def test_pseudo_values_are_the_jackknifes():
    pairs = np.corrcoef(np.random.default_rng(0).normal(size=(5, 9)))

    def mean(seeds):
        return np.mean([pairs[one, two] for one in seeds for two in seeds if one < two])

    expected = [5 * mean(range(5)) - 4 * mean({*range(5)} - {seed}) for seed in range(5)]
    np.testing.assert_allclose(pairwise_by_seed(pairs), expected)
