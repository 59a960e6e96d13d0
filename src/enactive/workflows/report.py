"""`enactive report`: figures and one HTML file from the tables in a folder."""

from pathlib import Path

from enactive.data.files import whole
from enactive.data.results import REPORT
from enactive.report.evidence import Evidence
from enactive.report.outline import SECTIONS
from enactive.report.page import build_page


def report(folder: Path | str) -> Path:
    """Write `figures/*.svg` and `report.html` from whichever tables the folder has, and return the report's path."""
    folder = Path(folder)
    page, figures = build_page(Evidence(folder))
    for section in SECTIONS:
        path = folder / "figures" / f"{section.name}.svg"
        if section.name in figures:
            with whole(path) as draft:
                draft.write_bytes(figures[section.name])
        else:
            path.unlink(missing_ok=True)
    with whole(folder / REPORT) as draft:
        draft.write_text(page, encoding="utf-8")
    return folder / REPORT
