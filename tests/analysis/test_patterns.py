import csv
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from enactive.analysis.concept_mapping import FastConceptMapping, PrototypeMapping
from enactive.analysis.patterns import best_patterns, binarise, evidence


def test_a_unit_is_on_beyond_its_mean_on_either_side_of_zero():
    assert binarise(np.array([[-0.2, 0.05, 3.0, 1.0]]), np.array([0.1, -0.1, 2.0, 1.0])).tolist() == [[1, 0, 1, 0]]


@given(st.integers(0, 999), st.integers(1, 12), st.integers(1, 22), st.integers(1, 3), st.floats(0, 1))
def test_the_best_patterns_match_a_full_count(seed, examples, units, order, density):
    random = np.random.default_rng(seed)
    on = random.random((examples, units)) < density
    every = {units: on[:, units].all(1).sum() for units in combinations(range(units), order)}
    patterns, counts = best_patterns(on, order, 10, random)
    assert counts.tolist() == sorted((count for count in every.values() if count), reverse=True)[:10]
    assert [every[tuple(pattern)] for pattern in patterns] == counts.tolist()
    assert len({tuple(pattern) for pattern in patterns}) == len(patterns)


@pytest.mark.parametrize("on", [np.ones((2, 5), bool), np.array([[1] * 5, [0] * 5], bool)])
def test_ties_favour_no_pair(on):
    random = np.random.default_rng(0)
    drawn = Counter(tuple(best_patterns(on, 2, 1, random)[0][0]) for _ in range(2000))
    assert len(drawn) == 10 and min(drawn.values()) > 150 and max(drawn.values()) < 250


def test_evidence_is_the_share_of_the_counts_that_is_present():
    bits = np.array([[1, 1, 0], [1, 1, 1], [0, 1, 1]], bool).T
    assert evidence(bits, np.array([[0, 1], [1, 2]]), np.array([3, 1])).tolist() == [0.75, 1, 0.25]
    assert evidence(bits, np.zeros((0, 2), int), np.zeros(0, int)).tolist() == [0, 0, 0]


def planted(frames=400):
    random = np.random.default_rng(0)
    shown = random.random(frames) < 0.3
    code = random.exponential(size=(frames, 10)) * (random.random((frames, 10)) < 0.1)
    code[:, :6] += 5 * shown[:, None]
    return code, shown


@pytest.mark.parametrize("estimator", [FastConceptMapping(), FastConceptMapping(3), PrototypeMapping()])
def test_estimators_learn_from_five_positives_and_work_in_a_pipeline(estimator):
    code, shown = planted()
    examples = np.isin(np.arange(200), np.flatnonzero(shown)[:5])
    fitted = make_pipeline(FunctionTransformer(), clone(estimator)).fit(code[:200], np.where(examples, 1, -1))
    assert fitted.score(code[200:], shown[200:]) > (0.85 if isinstance(estimator, PrototypeMapping) else 0.9)
    assert (fitted.decision_function(code[200:]) >= 0).tolist() == fitted.predict(code[200:]).tolist()
    assert fitted.predict(code[200:201]) == fitted.predict(code[200:])[0]


@pytest.mark.parametrize("estimator", [FastConceptMapping(), PrototypeMapping()])
def test_estimators_refuse_bad_input_and_survive_a_dead_code(estimator):
    code, shown = planted()
    with pytest.raises(ValueError, match="some of both"):
        estimator.fit(code, np.ones(len(code)))
    with pytest.raises(ValueError, match="features"):
        estimator.fit(code, shown).predict(code[:, :5])
    assert not estimator.fit(np.zeros_like(code), shown).predict(np.zeros_like(code)).any()


def test_the_authors_runs_replay_exactly(reference_data):
    code = np.load(reference_data / "agent_curiosity.npy")
    labels = np.genfromtxt(reference_data / "labels.csv", delimiter=",", names=True)
    rows = list(csv.DictReader((reference_data / "replays.csv").read_text().splitlines()))
    for row in rows:
        # An example that was drawn twice counts twice.
        marks = np.bincount(np.array(row["example_rows"].split(), int), minlength=len(code))
        mapping = FastConceptMapping(threshold=float(row["threshold"])).fit(code, marks > 0, sample_weight=marks)
        recall = 100 * mapping.predict(code[labels[row["concept"]] == 1]).mean()
        assert recall == pytest.approx(float(row["authors_recall_pct"])), row
    assert len(rows) == 104
