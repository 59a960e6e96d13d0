"""The pages of the human studies. Each exhibit has sentences computed from the tables, a figure and a table."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure

from enactive.report.embedded import data_url
from enactive.report.evidence import Evidence, Missing
from enactive.report.figures.style import render
from enactive.report.page import fill

MOST_ROWS = 60


@dataclass(frozen=True)
class Exhibit:
    name: str
    title: str
    needs: str
    say: Callable[[Evidence], Iterator[str]]
    reading: str
    draw: Callable[[Evidence], Figure] | None = None
    table: str | None = None
    columns: Sequence[tuple[str, str, str]] = ()  # Each column's name, heading and format; "p" is that of a p-value.


@dataclass(frozen=True)
class Page:
    title: str
    lead: str
    exhibits: Sequence[Exhibit]


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _cell(value: object, form: str) -> str:
    if pd.isna(value):
        return ""
    text = p_value(value) if form == "p" and isinstance(value, float | int) else format(value, form)
    return text.replace("-", "\N{MINUS SIGN}") if form else text


def _table(evidence: Evidence, exhibit: Exhibit) -> dict[str, object] | None:
    if exhibit.table is None or (rows := evidence.maybe(exhibit.table)).empty:
        return None
    columns = [column for column in exhibit.columns if rows[column[0]].notna().any()]
    cells = [[_cell(row[name], form) for name, _, form in columns] for row in rows[:MOST_ROWS].to_dict("records")]
    return {"headings": [heading for _, heading, _ in columns], "rows": cells, "more": len(rows) - len(cells)}


def build_people(evidence: Evidence, page: Page) -> tuple[str, dict[str, bytes]]:
    shown, left_out = [], []
    figures: dict[str, bytes] = {}
    for exhibit in page.exhibits:
        try:
            shown.append((exhibit, list(exhibit.say(evidence)), _table(evidence, exhibit)))
        except Missing:
            left_out.append(exhibit)
            continue
        with suppress(Missing):
            figures |= {exhibit.name: render(exhibit.draw, evidence)} if exhibit.draw else {}
    pictures = {name: data_url(svg, "image/svg+xml") for name, svg in figures.items()}
    return fill("people.html", evidence, page=page, shown=shown, left_out=left_out, figures=pictures), figures
