"""`enactive report`: figures and one HTML file from the tables in a folder."""

from pathlib import Path

from enactive.data.files import whole
from enactive.data.results import REPORT
from enactive.report.evidence import Evidence
from enactive.report.outline import SECTIONS
from enactive.report.outline_gaze import GAZE
from enactive.report.outline_tasks import TASKS
from enactive.report.page import build_page
from enactive.report.people import build_people
from enactive.report.verdicts import FIGURES, build_verdicts


def report(folder: Path | str) -> Path:
    """Write `figures/*.svg` and `report.html` from whichever tables the folder has, and return the report's path."""
    folder = Path(folder)
    evidence = Evidence(folder)
    if "recordings" in evidence.tables or "scores" in evidence.tables:
        outline = GAZE if "recordings" in evidence.tables else TASKS
        (page, figures), names = build_people(evidence, outline), [exhibit.name for exhibit in outline.exhibits]
    elif "claims" in evidence.tables:
        (page, figures), names = build_verdicts(evidence), list(FIGURES)
    else:
        (page, figures), names = build_page(evidence), [section.name for section in SECTIONS]
    for name in names:
        path = folder / "figures" / f"{name}.svg"
        if name in figures:
            with whole(path) as draft:
                draft.write_bytes(figures[name])
        else:
            path.unlink(missing_ok=True)
    with whole(folder / REPORT) as draft:
        draft.write_text(page, encoding="utf-8")
    return folder / REPORT
