"""Each outcome must follow the tables: the planted study shows every claim, and an edited cell undoes one."""

import pytest

from enactive.report.evidence import Evidence
from enactive.report.findings import Outcome, compare_gaps, findings

AGREES, WEAKER, DIFFERS, UNKNOWN = Outcome


@pytest.fixture
def evidence(planted_study):
    evidence = Evidence(planted_study)
    edit(evidence, "sparsity", active_fraction=0.05)
    return evidence


def edit(evidence, table, where="network == 'agent'", **cells):
    rows = evidence.tables[table]
    for column, value in cells.items():
        rows.loc[rows.eval(where), column] = value


def found(evidence):
    return {finding.section: finding for finding in findings(evidence, "recording.h5")}


def test_planted_effects_go_the_published_way(evidence):
    results = found(evidence)
    assert [finding.outcome for finding in results.values()] == [AGREES] * 7
    assert "floor 6.5 on average (95% interval 5.9 to 7.1)" in results["performance"].text
    assert "12 of 12 exits" in results["exits"].text
    for part in ("5.0% of the agent's", "2 in the agent", "floor 6.5"):
        assert part in results["units"].text


@pytest.mark.parametrize(
    ("section", "table", "cells", "outcome", "words"),
    [
        ("performance", "performance", {"mean_floor": 3.0, "low": 2.5}, WEAKER, "floor 3.0"),
        ("performance", "performance", {"low": 0.8}, DIFFERS, "not clearly"),
        ("exits", "value_changes", {"low": -0.01}, DIFFERS, "\N{MINUS SIGN}0.01"),
        ("exits", "value_changes", {"status": "fewer than two exits"}, UNKNOWN, "fewer than two"),
        ("run", "outcome_values", {"where": "outcome == 'failed'", "mean_value": 1.25}, DIFFERS, "1.25"),
        ("run", "outcome_values", {"where": "outcome == 'failed'", "outcome": "cut short"}, UNKNOWN, "failed no floor"),
        ("units", "sparsity", {"active_fraction": 0.35}, WEAKER, "35.0%"),
        ("units", "sparsity", {"active_fraction": 0.49}, DIFFERS, "hardly differ"),
        ("units", "sparsity", {"active_fraction": 0.9}, DIFFERS, "the other way"),
        ("units", "sparsity", {"dead_units": 17}, UNKNOWN, "collapsed"),
        ("units", "performance", {"low": 0.0}, UNKNOWN, "not been shown to learn"),
        ("sum-of-squares", "action_association", {"chance": 9.0}, DIFFERS, "does not exceed"),
        ("door-lags", "label_peaks", {"where": "network == 'untrained'", "highest_r": 1.0}, DIFFERS, "hardly differ"),
        ("action-geometry", "geometry", {"distance_ratio_commonest": 1.2}, DIFFERS, "the other way"),
        ("action-geometry", "geometry", {"status": "the code is constant"}, UNKNOWN, "constant"),
    ],
)
def test_outcomes_follow_the_tables(evidence, section, table, cells, outcome, words):
    edit(evidence, table, **cells)
    finding = found(evidence)[section]
    assert finding.outcome is outcome
    assert words in finding.text


def test_without_scores_sparsity_still_stands_beside_what_is_known_of_competence(evidence):
    del evidence.tables["performance"]
    results = found(evidence)
    assert results["performance"].outcome is UNKNOWN
    assert "the highest floor in its recording is 3" in results["units"].text


@pytest.mark.parametrize(("agent", "outcome"), [(0, AGREES), (2, AGREES), (2.1, WEAKER), (7, WEAKER), (7.5, DIFFERS)])
def test_the_gap_is_measured_in_the_published_direction(agent, outcome):
    assert compare_gaps((agent, 8), (1, 9))[0] is outcome
    assert compare_gaps((-agent, -8), (9, 1))[0] is outcome
