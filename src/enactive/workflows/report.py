"""`enactive report`: figures and one HTML file from the tables in a folder."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from matplotlib.figure import Figure

from enactive.data.files import whole
from enactive.data.results import REPORT
from enactive.report.evidence import Evidence, Missing
from enactive.report.figures.style import styled
from enactive.report.outline import SECTIONS
from enactive.report.outline_gaze import GAZE
from enactive.report.outline_tasks import TASKS
from enactive.report.page import build_page
from enactive.report.people import build_people
from enactive.report.verdicts import FIGURES, build_verdicts


def figures(folder: Path | str) -> dict[str, Figure]:
    """The report's figures by name, as matplotlib's. A notebook draws the one that a cell ends with."""
    evidence, drawn = Evidence(Path(folder)), {}
    for name, draw in _layout(evidence)[1].items():
        with styled(), suppress(Missing):
            drawn[name] = draw(evidence)
    return drawn


def _layout(
    evidence: Evidence,
) -> tuple[Callable[[Evidence], tuple[str, dict[str, bytes]]], dict[str, Callable[[Evidence], Figure]]]:
    """What builds the folder's kind of page, and what draws each figure that such a page can have."""
    if "recordings" in evidence.tables or "scores" in evidence.tables:
        outline = GAZE if "recordings" in evidence.tables else TASKS
        return lambda evidence: build_people(evidence, outline), {
            each.name: each.draw for each in outline.exhibits if each.draw
        }
    if "claims" in evidence.tables:
        return build_verdicts, dict(FIGURES)
    return build_page, {section.name: section.draw for section in SECTIONS}


def report(folder: Path | str) -> Path:
    """Write `figures/*.svg` and `report.html` from whichever tables the folder has, and return the report's path."""
    folder = Path(folder)
    evidence = Evidence(folder)
    build, names = _layout(evidence)
    page, drawn = build(evidence)
    for name in names:
        path = folder / "figures" / f"{name}.svg"
        if name in drawn:
            with whole(path) as draft:
                draft.write_bytes(drawn[name])
        else:
            path.unlink(missing_ok=True)
    with whole(folder / REPORT) as draft:
        draft.write_text(page, encoding="utf-8")
    return folder / REPORT
