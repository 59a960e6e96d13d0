import cmath
import math

import numpy as np
import pandas as pd
import pytest

from enactive.city.tasks.geometry import read_houses
from enactive.city.tasks.trials import make_trials, read_trials
from enactive.workflows.city import trials as make_list


def between(one, other):
    return abs(math.degrees(cmath.phase(cmath.rect(1, math.radians(one - other)))))


def check(trials, houses):
    """The design, and every right answer, worked out with complex numbers."""
    facing, places = houses["orientation"], houses["north"] + 1j * houses["east"]
    differences = []
    for row in trials.itertuples():
        if row.task == "absolute":
            assert row.correct_angle == facing[row.house] % 360
            pair = row.correct_angle, row.wrong_angle
        elif row.task == "relative":
            assert len({row.prime, row.correct_target, row.wrong_target}) == 3
            assert between(facing[row.prime], facing[row.correct_target]) < 10.001
            pair = facing[row.correct_target], facing[row.wrong_target]
        else:
            way = places[row.prime] - places[row.target]
            assert between(math.degrees(cmath.phase(way)) - facing[row.target], row.pointing_angle) < 0.501
            assert abs(way) >= 80
            pair = row.pointing_angle, row.wrong_pointing_angle
        differences.append(30 * round(round(between(*pair), 6) / 30))
    cells = trials.assign(difference=differences).value_counts(["task", "time", "difference", "correct"])
    assert len(cells) == 3 * 2 * 6 * 2 and set(cells) == {3} and set(differences) == set(range(30, 181, 30))
    assert trials["house"].nunique() == 72 and trials["prime"].nunique() == 18
    assert set(trials.value_counts(["task", "time", "prime"])) == {2}
    assert not trials.drop(columns=["time", "correct", "wrong_pointing_angle", "wrong_target"]).duplicated().any()


def test_a_towns_trials_are_balanced_and_right(built_town):
    trials = pd.read_csv(built_town / "trials.csv")
    check(trials, pd.read_csv(built_town / "houses.csv", index_col="house"))
    # Someone who knows only which directions are usually right gains nothing.
    for right, wrong in (("correct_angle", "wrong_angle"), ("pointing_angle", "wrong_pointing_angle")):
        one, other = (np.bincount((trials[name].dropna() / 30).round().astype(int) % 12) for name in (right, wrong))
        assert np.maximum(one, other).sum() / 144 < 0.55


def test_seahavens_own_houses_give_such_a_list(seahaven, tmp_path):
    made = make_list(seahaven / "houses.csv", tmp_path / "trials.csv", seed=1)
    check(pd.read_csv(tmp_path / "trials.csv"), houses := read_houses(seahaven / "houses.csv"))
    pd.testing.assert_frame_equal(read_trials(tmp_path / "trials.csv", houses), made)


def test_a_list_is_never_overwritten(built_town):
    with pytest.raises(ValueError, match="exists"):
        make_list(built_town / "houses.csv", built_town / "trials.csv")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda houses: houses[:50], "need 72 to 2,000 houses, not 50"),
        (lambda houses: houses.assign(orientation=houses["orientation"] // 90 * 90), "turned from it by each of 30"),
        (lambda houses: houses.assign(east=houses["east"] / 1e3, north=houses["north"] / 1e3), "in metres"),
        (lambda houses: houses.rename(index={1: 1.5}), "not 1.5"),
    ],
)
def test_houses_that_allow_no_balanced_list_are_refused(built_town, change, cause):
    with pytest.raises(ValueError, match=cause):
        make_trials(change(read_houses(built_town / "houses.csv")), 36, np.random.default_rng(0))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: {"pointing_angle": (rows["pointing_angle"] + 180) % 360}, "line 146, column pointing_angle"),
        (lambda rows: {"correct_angle": rows["wrong_angle"]}, "the house's orientation"),
        (lambda rows: {"correct_target": rows["wrong_target"]}, "faces as the prime"),
        (lambda rows: {"wrong_angle": rows["correct_angle"]}, "unlike the right angle"),
        (lambda rows: {"house": rows["house"] + 500}, "a house in this town"),
        (lambda rows: {"correct": "left"}, "one of up, down"),
    ],
)
def test_a_list_that_disagrees_with_the_houses_is_refused(built_town, tmp_path, change, cause):
    rows = pd.read_csv(built_town / "trials.csv")
    rows.assign(**change(rows)).to_csv(tmp_path / "trials.csv", sep=";", decimal=",", index=False)
    with pytest.raises(ValueError, match=cause):
        read_trials(tmp_path / "trials.csv", read_houses(built_town / "houses.csv"))
