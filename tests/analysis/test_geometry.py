from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist, pdist

from enactive.analysis import geometry
from enactive.analysis.geometry import class_geometry, label_geometry, mean_correlation_distances

RANDOM = np.random.default_rng(0)
KIND = RANDOM.integers(6, size=600)  # More frames than one block.
CODE = RANDOM.normal(size=(6, 10))[KIND] + RANDOM.normal(size=(600, 10)) * (0.3 + KIND[:, None] / 3)
CLASSES = {f"kind {kind}": kind == KIND for kind in range(6)}


def test_ratios_match_scipy():
    table, summary = class_geometry(CODE, CLASSES)
    for measure, spread in {"distance": lambda x: pdist(x).mean(), "variance": lambda x: x.var(axis=0).mean()}.items():
        expected = np.array([spread(CODE[own]) / spread(CODE) for own in CLASSES.values()])
        assert table[f"{measure}_ratio"].to_numpy() == pytest.approx(expected)
        means = summary.filter(like=f"{measure}_ratio").iloc[0].tolist()
        assert means == pytest.approx([expected.mean(), expected[:4].mean(), expected[4:].mean()])


@pytest.mark.parametrize(("index", "metric"), [("cdi", "euclidean"), ("cci", "correlation")])
def test_separation_matches_scipy(index, metric):
    groups = [CODE[own] for own in CLASSES.values()]
    between = np.mean([cdist(one, other, metric).mean() for one, other in combinations(groups, 2)])
    within = np.mean([pdist(group, metric).mean() for group in groups])
    assert class_geometry(CODE, CLASSES)[1][index].item() == pytest.approx(
        (between - within) / pdist(CODE, metric).mean()
    )


def test_labels_may_overlap():
    labels = {"low": KIND < 3, "even": KIND % 2 == 0}
    for row in label_geometry(CODE, labels).itertuples():
        own = CODE[labels[row.label] == row.present]
        assert (row.frames, row.distance_ratio) == pytest.approx((len(own), pdist(own).mean() / pdist(CODE).mean()))


@pytest.mark.parametrize("code", [(CODE * 1e-30).astype(np.float32), CODE * 1e-6 + 1e3], ids=["faint", "offset"])
def test_scale_and_offset_change_nothing(code):
    for changed, plain in zip(class_geometry(code, CLASSES), class_geometry(CODE, CLASSES), strict=True):
        pd.testing.assert_frame_equal(changed, plain, rtol=1e-4)


def test_a_sample_keeps_rare_classes_whole_and_stays_near_the_exact_answer(monkeypatch):
    classes = {"rare": np.arange(600) < 3, "common": KIND > 0}
    exact = class_geometry(CODE, classes)[0]["distance_ratio"].to_numpy()
    monkeypatch.setattr(geometry, "EXACT_FRAMES", 100)
    monkeypatch.setattr(geometry, "SAMPLE_BUDGET", 750)
    table = class_geometry(CODE, classes)[0]
    assert table["frames"].tolist() == [3, (KIND > 0).sum()]
    assert table["distance_ratio"].to_numpy() == pytest.approx(exact, rel=0.04)
    assert (table["distance_ratio"] != exact).all()


def test_classes_without_a_value_are_named_and_left_out_of_the_means():
    table, summary = class_geometry(CODE, CLASSES | {"absent": KIND > 9, "single": np.arange(600) == 0})
    assert table[["status", "distance_ratio"]].iloc[6:].to_numpy().tolist() == [
        ["never occurs", 1],
        ["one frame only", 1],
    ]
    pd.testing.assert_frame_equal(summary, class_geometry(CODE, CLASSES)[1])


def test_a_constant_code_has_a_stated_result():
    table, summary = class_geometry(np.tile(CODE[0], (600, 1)), CLASSES)
    assert set(table["status"]) == set(summary["status"]) == {"the code is constant"}
    assert summary[["distance_ratio", "variance_ratio", "cdi", "cci"]].iloc[0].tolist() == [1, 1, 0, 0]


def test_frames_without_a_pattern_match_only_each_other():
    code = np.array([[0.1, 0.1, 0.1], [0, 0, 0], [1, 2, 3], [3, 2, 1]])
    flat = np.array([True, True, False, False])
    assert mean_correlation_distances(code, np.column_stack([flat, ~flat])) == pytest.approx(np.array([[0, 1], [1, 2]]))
