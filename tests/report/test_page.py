"""Whichever table is missing, the page is built from the others."""

import pytest

from enactive.data.tables import TABLES
from enactive.report import page
from enactive.report.evidence import Evidence


@pytest.mark.slow
@pytest.mark.parametrize("table", [name for name in TABLES if name != "omitted"])
def test_any_one_table_may_be_missing(small_study, monkeypatch, table):
    monkeypatch.setattr(page, "render", lambda draw, evidence: draw(evidence) and b"")  # Drawn, but not saved.
    evidence = Evidence(small_study[0])
    evidence.tables.pop(table, None)
    html, figures = page.build_page(evidence)
    assert figures
    assert f">{table}.csv" not in html
