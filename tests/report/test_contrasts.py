"""Tables in which every comparison goes the published way, and the edit that undoes each."""

import pytest

from enactive.report.contrasts import contrasts
from enactive.report.evidence import Evidence
from enactive.report.findings import Outcome

AGREES, WEAKER, DIFFERS, UNKNOWN = Outcome
ACTORS = "network in ('agent', 'curious')"
AS_PUBLISHED = [
    ("sparsity", "units > 0", {"active_fraction": 0.8, "dead_units": 0}),
    ("sparsity", ACTORS, {"active_fraction": 0.04}),
    ("performance", "network == 'curious'", {"low": 9.0}),
    *((table, "shift >= 0", {"shift": 2.0, "low": 1.9, "high": 2.1}) for table in ("invariance", "robustness")),
    *((table, ACTORS, {"shift": 0.25, "low": 0.2, "high": 0.3}) for table in ("invariance", "robustness")),
    ("concept_means", "examples > 0", {"accuracy": 0.65}),
    ("concept_means", "network == 'autoencoder'", {"accuracy": 0.55}),
]


def judged(small_study, *edits):
    evidence = Evidence(small_study[0])
    for table, where, cells in (*AS_PUBLISHED, *edits):
        evidence.tables[table].loc[evidence.tables[table].eval(where), list(cells)] = list(cells.values())
    return {finding.section: finding for finding in contrasts(evidence, "agent-seed4.h5")[0]}


def test_all_five_can_hold(small_study):
    found = judged(small_study)
    assert [finding.outcome for finding in found.values()] == [AGREES] * 5
    assert "65.0% from five, against 55.0% for the autoencoder's" in found["concepts"].text


@pytest.mark.parametrize(
    ("section", "table", "where", "cells", "outcome"),
    [
        ("active-counts", "sparsity", "network == 'classifier'", {"active_fraction": 0.05}, DIFFERS),
        ("active-counts", "sparsity", ACTORS, {"dead_units": 200}, UNKNOWN),
        ("invariance", "invariance", "network == 'untrained'", {"low": 0.25}, DIFFERS),
        ("invariance", "invariance", "intervention == 'theme'", {"high": 1.1}, WEAKER),
        ("performance", "performance", "network == 'curious'", {"low": 0.0}, DIFFERS),
        ("performance", "sparsity", "network == 'curious'", {"active_fraction": 0.8}, WEAKER),
        ("concepts", "concept_means", "examples == 1", {"accuracy": 0.51}, DIFFERS),
        ("concepts", "concept_means", "network == 'classifier' and method == 'prototype'", {"accuracy": 0.8}, WEAKER),
        ("robustness", "robustness", "network == 'classifier'", {"low": 0.29}, DIFFERS),
    ],
)
def test_outcomes_follow_the_tables(small_study, section, table, where, cells, outcome):
    assert judged(small_study, (table, where, cells))[section].outcome is outcome


def test_without_controls_the_claims_are_listed_as_untested(planted_study):
    found, untested = contrasts(Evidence(planted_study), "recording.h5")
    assert not found and len(untested) == 5
