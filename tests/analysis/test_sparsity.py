import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from enactive.analysis.sparsity import active_counts, gini, sparseness, sparsity, sparsity_over_training, unit_activity

# Unit 0 is always active, unit 1 once, unit 2 never although it varies, and unit 3 is dead above zero.
CODE = np.array([[1, 0, -0.1, 2], [3, 4, -0.2, 2], [2, 0, -0.1, 2], [2, 0, -0.2, 2]], np.float32)
codes = arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1e6, 1e6, width=32))


def test_summary_by_hand():
    row = sparsity(CODE).iloc[0]
    # The frames have 2, 3, 2 and 2 active units: mean 9/4, and variance (3 * 1/16 + 9/16) / 4.
    assert (row["mean_active"], row["min_active"], row["max_active"], row["active_variance"]) == (2.25, 2, 3, 0.1875)
    assert row["active_fraction"] == 9 / 16
    assert (row["units_ever_active"], row["units_often_active"], row["busiest_unit_fraction"]) == (3, 2, 1)
    assert row["dead_units"] == 1
    assert active_counts(CODE).to_numpy().tolist() == [[2, 3], [3, 1]]


def test_a_unit_is_dead_only_if_it_does_not_vary():
    assert unit_activity(CODE)["dead"].tolist() == [False, False, False, True]
    faint = np.array([[-1e-36, 1e-44], [-2e-36, 0]], np.float32)
    assert unit_activity(faint)["dead"].tolist() == [False, False]
    assert unit_activity(faint)["active_fraction"].tolist() == [0, 0.5]


def test_a_unit_active_in_exactly_40_percent_is_not_often_active():
    assert sparsity(np.array([[1.0], [1], [0], [0], [0]]))["units_often_active"].item() == 0


@given(codes)
def test_gini_is_half_the_relative_mean_difference(code):
    sizes = np.abs(code.astype(float)).ravel() + 1e-7
    assert gini(code) == pytest.approx(np.abs(sizes[:, None] - sizes).mean() / (2 * sizes.mean()), abs=1e-9)


def test_sparseness_by_hand():
    # Unit 0: mean 2 and mean square 4.5, so (1 - 4/4.5) / (3/4). Unit 2 by its sizes: (1 - 0.0225/0.025) / (3/4).
    expected = [4 / 27, 1, 2 / 15, 0]
    assert sparseness(CODE, axis=0) == pytest.approx(expected)
    assert sparseness(CODE.T, axis=1) == pytest.approx(expected)
    assert sparseness(CODE * np.float32(1e-30), axis=0) == pytest.approx(expected)
    assert sparsity(CODE)["lifetime_sparseness"].item() == pytest.approx(np.mean(expected[:3]))


@given(codes)
def test_no_code_gives_nan_or_leaves_the_range(code):
    row = sparsity(code).iloc[0]
    assert np.isfinite(row).all()
    assert row[["active_fraction", "gini", "lifetime_sparseness", "population_sparseness"]].between(0, 1).all()


def test_a_silent_code_is_dead_and_not_sparse():
    row = sparsity(np.zeros((5, 3))).iloc[0]
    assert row["dead_units"] == 3
    assert row[["gini", "lifetime_sparseness", "population_sparseness"]].tolist() == pytest.approx([0, 0, 0], abs=1e-12)


def test_each_checkpoint_gets_a_row():
    table = sparsity_over_training(np.stack([CODE, -CODE]), np.array([0, 50]))
    assert table[["step", "active_fraction"]].to_numpy().tolist() == [[0, 9 / 16], [50, 4 / 16]]


@pytest.mark.parametrize("code", [np.zeros(3), np.zeros((0, 3)), np.array([[np.nan]])])
def test_what_is_not_a_code_is_refused(code):
    with pytest.raises(ValueError, match="a code must"):
        sparsity(code)
