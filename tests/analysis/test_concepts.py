import numpy as np
import pandas as pd
import pytest

from enactive.analysis.concepts import concept_tables, plan
from enactive.data.labels import read_labels

TOWERS = np.arange(400) // 10


def accuracies(code, labels, protocol="held-out", groups=None, repeats=100):
    splits, _ = plan(labels, np.arange(len(code)) if groups is None else groups, protocol, repeats)
    tables = concept_tables(code, labels, splits, published=protocol == "published", sweep=False)
    return tables["concept_means"].set_index("method")["accuracy"]


def test_a_split_keeps_each_tower_on_one_side_and_drops_what_cannot_be_tested():
    labels = {"common": np.arange(400) % 3 == 0, "one_tower": TOWERS == 7, "never": TOWERS < 0}
    splits, usable = plan(labels, TOWERS, "held-out", 25)
    assert usable == ["common"] and sum(split.repeats for split in splits) == 25
    for known, tested, _ in splits:
        assert not set(TOWERS[known]) & set(TOWERS[tested]) and len(known) == len(tested) == 200


def test_a_code_that_only_names_the_tower_fools_the_published_protocol_alone():
    code, labels = np.eye(40).repeat(6, axis=1)[TOWERS], {"thing": TOWERS % 8 == 0}
    assert accuracies(code, labels, "published")["pairs"] > 0.6
    assert accuracies(code, labels, groups=TOWERS)["pairs"] == 0.5


def test_a_perfect_code_scores_one_and_noise_a_half():
    shown, noise = np.arange(400) % 3 == 0, np.random.default_rng(0).normal(size=(400, 30))
    perfect = accuracies(np.outer(shown, np.ones(8)), {"thing": shown}, repeats=10)
    assert perfect.drop("random").tolist() == [1] * 5
    np.testing.assert_allclose(accuracies(noise, {"thing": shown}, repeats=30), 0.5, atol=0.03)


def test_sweeps_pass_through_the_default_setting():
    random, shown = np.random.default_rng(0), np.arange(100) % 3 == 0
    code, labels = random.normal(size=(100, 20)) + np.outer(shown, np.arange(20) < 8) * 2, {"thing": shown}
    tables = concept_tables(code, labels, plan(labels, np.arange(100), "held-out", 10)[0])
    pairs = tables["concepts"].query("method == 'pairs'").set_index("examples")["accuracy"]
    curve = (
        tables["concept_sweeps"].query("method == 'pairs' and setting == 'threshold'").set_index("value")["accuracy"]
    )
    assert curve[0.2] == pytest.approx(pairs[5]) and curve[0] == 0.5
    assert pairs[10] > pairs[1] and 50 not in pairs.index  # There are only 34 positives.


@pytest.mark.parametrize(
    ("name", "published"),
    [("agent_reward", 0.589), ("agent_curiosity", 0.645), ("autoencoder", 0.552), ("classifier", 0.652)],
)
def test_the_authors_codes_give_the_published_means(reference_data, name, published):
    code, labels = np.load(reference_data / f"{name}.npy"), read_labels(reference_data / "labels.csv").labels
    found = pd.DataFrame({protocol: accuracies(code, labels, protocol) for protocol in ("published", "held-out")})
    assert found.loc["pairs", "published"] == pytest.approx(published, abs=0.01)
    assert found.loc["random", "published"] == pytest.approx(0.504, abs=0.01)
    if name.startswith("agent"):
        assert found.loc["prototype", "held-out"] > found.loc["pairs", "held-out"] + 0.03
    if name == "agent_curiosity":
        assert found.loc["prototype", "held-out"] >= 0.68
