"""The analyses that compare codes, against hand arithmetic, planted structure and other libraries."""

import numpy as np
import pandas as pd
import pytest
import rsatoolbox
from sklearn.decomposition import PCA
from sklearn.metrics import roc_auc_score

from enactive.analysis.dimension import principal_components
from enactive.analysis.invariance import relative_shifts
from enactive.analysis.readout import linear_readout
from enactive.analysis.selectivity import selectivity
from enactive.analysis.silencing import behaviour_changes, chosen_units
from enactive.analysis.similarity import similarity
from enactive.analysis.tasks import class_scores, reconstruction

NOISE = np.random.default_rng(0).normal(size=(600, 12))
TOWERS = np.arange(600) // 20


def test_a_read_out_finds_what_is_there_and_nothing_once_shuffled():
    targets = {
        "label": NOISE[:, 0] > 0,
        "door_distance": np.where(NOISE[:, 5] > -1, 3 * NOISE[:, 1] + 7, np.nan),
        "door_direction": np.arctan2(NOISE[:, 2], NOISE[:, 3]),
        "half_known": NOISE[:, 4] + np.random.default_rng(1).normal(size=600),
        "never": TOWERS < 0,
        "one_tower": TOWERS == 3,
    }
    table = linear_readout(NOISE * 1e-20, targets, TOWERS).set_index("target")
    np.testing.assert_allclose(table["score"], [1, 1, 1, 0.5, 0.5, 0.5], atol=0.07)
    np.testing.assert_allclose(table["shuffled"], [0.5, 0, 0, 0, 0.5, 0.5], atol=0.07)
    assert (table["status"] == "ok").tolist() == [True] * 4 + [False] * 2


def test_a_read_out_cannot_pass_by_recognising_the_tower():
    code, label = np.eye(30)[TOWERS], {"label": TOWERS % 2 == 0}
    assert linear_readout(code, label, np.arange(600))["score"].item() == 1
    assert linear_readout(code, label, TOWERS)["score"].item() <= 0.55


def between(first, second):
    return similarity({("a", "x"): first, ("b", "x"): second}).iloc[1]


def test_cka_ignores_rotation_and_scale_and_matches_its_feature_form():
    rotation = np.linalg.qr(NOISE[:12])[0]
    assert between(NOISE, 5 * NOISE @ rotation + 3)["cka"] == pytest.approx(1)
    x, y = (each - each.mean(0) for each in (NOISE, np.tanh(NOISE[:, :5])))
    expected = np.linalg.norm(x.T @ y) ** 2 / np.linalg.norm(x.T @ x) / np.linalg.norm(y.T @ y)
    assert between(NOISE, np.tanh(NOISE[:, :5]))["cka"] == pytest.approx(expected, rel=1e-5)
    assert between(NOISE, np.ones((600, 3)))[["cka", "rsa", "status"]].tolist() == [0, 0, "the code is constant"]


def test_similarity_matches_rsatoolbox():
    codes = NOISE[:40], np.maximum(NOISE[:40] @ NOISE[100:112], 0)
    found = between(*codes)
    # Linear CKA is the whitened cosine of squared Euclidean distances (Diedrichsen et al. 2021).
    for column, distance, method in (("rsa", "correlation", "spearman"), ("cka", "euclidean", "cosine_cov")):
        matrices = [rsatoolbox.rdm.calc_rdm(rsatoolbox.data.Dataset(code), method=distance) for code in codes]
        assert found[column] == pytest.approx(rsatoolbox.rdm.compare(*matrices, method=method).item(), abs=1e-5)


@pytest.mark.parametrize("code", [NOISE * np.arange(12), NOISE[:7]])
def test_principal_components_match_scikit_learn(code):
    spectrum, _ = principal_components(code)
    np.testing.assert_allclose(spectrum["share"], PCA().fit(code).explained_variance_ratio_, atol=1e-6)


def test_the_effective_dimension_counts_equal_directions():
    summary = principal_components(np.vstack([np.eye(4, 9), -np.eye(4, 9)]))[1].iloc[0]
    assert summary[["effective_dimension", "components_for_90", "share_of_3"]].tolist() == pytest.approx([4, 4, 0.75])
    assert principal_components(np.ones((5, 3)))[1].iloc[0].tolist() == [0, 0, 0, 0, "the code is constant"]


def test_selectivity_is_twice_the_area_under_the_roc_curve_less_one():
    code, shown = NOISE.round(), NOISE[:, 3] < -0.7
    units, best = selectivity(code, {"thing": shown, "never": TOWERS < 0})
    np.testing.assert_allclose(units["selectivity"], [2 * roc_auc_score(shown, unit) - 1 for unit in code.T])
    assert best[["label", "unit"]].values.tolist() == [["thing", 3]]


def test_shifts_are_ratios_of_means_with_an_interval_over_towers():
    distances = {"steady": np.full(4, 1.0), "uneven": np.array([0, 0, 2, 2.0]), "far": np.full(4, 2.0)}
    table = relative_shifts(distances, "far", np.array([7, 7, 9, 9]))
    assert table[["shift", "low", "high"]].values.tolist() == [[0.5, 0.5, 0.5], [0.5, 0, 1]]


def test_silenced_sets_and_their_paired_effect():
    code = np.hstack([NOISE[:, :6], NOISE[:, 6:7] + 3, NOISE[:, 7:8] - 3])
    sets = chosen_units(code, {"door": NOISE[:, 2] > 0})
    assert [sets[name][0] for name in ("most active", "least active", "most door-selective")] == [6, 7, 2]
    episodes = pd.DataFrame({"condition": list("aabb"), "episode": [1, 2, 2, 1], "floor": [2, 9, 8, 1], "doors": 0})
    assert behaviour_changes(episodes, "a", "floor")[["change", "low", "high"]].values.tolist() == [[0] * 3, [-1] * 3]


def test_task_scores_by_hand():
    table = class_scores({"key": np.array([0.9, 0.8, 0.7, 0.1, 0.2])}, {"key": np.array([1, 0, 0, 1, 0], bool)})
    assert table.iloc[0].tolist() == ["key", 2, pytest.approx(1 / 3), 0.5, 0.4, pytest.approx(5 / 12)]
    assert reconstruction(np.array([1.0, 3.0]), np.array([8.0, 8.0]))["variance_explained"].item() == 0.75
