"""Put the findings, figures and tables together as one HTML page that needs nothing else."""

from collections import Counter, defaultdict
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, TypeVar

from jinja2 import Environment, PackageLoader, StrictUndefined

from enactive.data.tables import table_path
from enactive.report import contrasts, findings
from enactive.report.embedded import data_url, gallery
from enactive.report.evidence import Evidence, Missing
from enactive.report.explorer import explorer
from enactive.report.figures.style import PALETTE, render
from enactive.report.outline import CHAPTERS, SECTIONS

ATTACHED_BYTES = 150_000  # Tables up to this size travel inside the page; larger ones stay in the folder.

Part = TypeVar("Part")


def fill(template: str, evidence: Evidence, **parts: Any) -> str:
    environment = Environment(
        loader=PackageLoader("enactive.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    attachments = {name: _attachment(evidence, name) for name in sorted(evidence.tables)}
    return environment.get_template(template).render(version=version("enactive"), attachments=attachments, **parts)


def build_page(evidence: Evidence) -> tuple[str, dict[str, bytes]]:
    """The page, and the SVG of each section that the folder has the tables for."""
    figures = {}
    left_out: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for section in SECTIONS:
        try:
            figures[section.name] = render(section.draw, evidence)
        except Missing as missing:
            left_out[section.needs].append((section.title, str(missing)))
    chapters = {title: [each for each in sections if each.name in figures] for title, sections in CHAPTERS.items()}
    page = fill(
        "report.html",
        evidence,
        recordings=evidence.recordings,
        networks=evidence.maybe("networks").to_dict("records"),
        **_findings(evidence),
        explorer=explorer(evidence),
        gallery=_if_possible(gallery, evidence),
        palette=PALETTE,
        chapters={title: sections for title, sections in chapters.items() if sections},
        figures={name: data_url(svg, "image/svg+xml") for name, svg in figures.items()},
        comparisons={each.name: _if_possible(each.compare, evidence) for each in SECTIONS if each.compare},
        left_out=left_out,
        omitted=list(evidence.maybe("omitted").groupby(["analysis", "reason"], sort=False)["subject"]),
    )
    return page, figures


def _findings(evidence: Evidence) -> dict[str, Any]:
    networks = evidence.maybe("networks")
    judged, descriptions = {}, {}
    untested: list[str] = []
    for source in networks.loc[networks["role"] == "actor", "source"]:
        if "tower" in evidence.recordings.get(source, {}):  # The published claims are about a tower.
            compared, untested = contrasts.contrasts(evidence, source)
            judged[source] = findings.findings(evidence, source) + compared
    for name in networks.loc[~networks["source"].isin(judged), "network"]:
        sparsity = findings.description(evidence, name) if len(evidence.maybe("sparsity", network=name)) else ""
        if text := f"{sparsity} {contrasts.concept_description(evidence, name)}".strip():
            descriptions[name] = text
    return {
        "findings": judged,
        "tallies": {source: Counter(each.outcome for each in found) for source, found in judged.items()},
        "outcomes": list(findings.Outcome),
        "full_gap": findings.FULL_GAP,
        "some_gap": findings.SOME_GAP,
        "descriptions": descriptions,
        "untested": untested,
    }


def _if_possible(build: Callable[[Evidence], Part], evidence: Evidence) -> Part | None:
    try:
        return build(evidence)
    except Missing:
        return None


def _attachment(evidence: Evidence, name: str) -> str | None:
    path = table_path(evidence.folder, name)
    return data_url(path.read_bytes(), "text/csv") if path.stat().st_size <= ATTACHED_BYTES else None
