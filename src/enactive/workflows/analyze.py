"""`enactive analyze` and `enactive concepts`: tables and a report from recordings, stimuli or activations."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import pandas as pd

from enactive.data.files import claim
from enactive.data.inputs import Inputs, Labels, read_sources
from enactive.data.results import (
    REPORT,
    VERSION,
    is_analysed,
    write_results,
)
from enactive.data.sources import Source
from enactive.workflows.comparisons import NoConcepts, comparison_jobs, concept_jobs
from enactive.workflows.pictures import choose_pictures
from enactive.workflows.pieces import Pieces, gather, omitted
from enactive.workflows.presets import REPEATS, Protocol
from enactive.workflows.report import figures, report
from enactive.workflows.tabulate import paper_jobs, roster

__all__ = ["REPORT", "analyze", "concepts", "figures", "is_analysed", "write_analysis"]

MOST_REPEATS = 1000


def analyze(files: Inputs, out: Path | str, labels: Labels = None, *, ordered: bool = False) -> dict[str, pd.DataFrame]:
    """Analyse recordings or activations into the folder `out`, report on them, and return the tables by name.

    `out` must be new, empty, or the result of analysing the same files. These are read afresh every time. `files`
    may also map names to arrays, and `labels` may be a DataFrame. `ordered` says that its rows are successive steps.
    """
    sources, folder = read_sources(files, labels, ordered), Path(out)
    with claim(folder, "analysis", VERSION, _files(sources)):
        tables = _write(folder, [*paper_jobs(sources), *comparison_jobs(sources)], sources, sources)
        report(folder)
    return tables


def concepts(
    files: Inputs,
    out: Path | str,
    labels: Labels = None,
    protocol: Protocol = "held-out",
    *,
    repeats: int = REPEATS,
    sweep: bool = True,
) -> dict[str, pd.DataFrame]:
    """As `analyze`, for how well each label is named from a few examples. Without `sweep`, only from five."""
    if protocol not in get_args(Protocol):
        raise ValueError(f"there is no protocol {protocol!r}; choose {' or '.join(get_args(Protocol))}")
    if not 1 <= repeats <= MOST_REPEATS:
        raise ValueError(f"repeats is {repeats}; it must be from 1 to {MOST_REPEATS:,}")
    sources, folder = read_sources(files, labels), Path(out)
    jobs = concept_jobs(sources, protocol, repeats, sweep)
    with claim(
        folder, "concepts", VERSION, _files(sources) | {"protocol": protocol, "repeats": repeats, "sweep": sweep}
    ):
        tables = gather([roster(sources), *jobs])
        write_results(folder, tables, None, {})
        report(folder)
    return tables


def write_analysis(recording: Path, folder: Path, stimuli: Path | None = None, notes: Pieces | None = None) -> None:
    """Save all that `report` needs into a folder that the caller holds. `is_analysed` is true once this has ended.

    The paper's analyses read the recording; the comparisons of networks and the concepts read the stimulus set.
    """
    recorded, compared = read_sources([recording]), read_sources([stimuli]) if stimuli else []
    jobs = [*paper_jobs(recorded), *comparison_jobs(compared), notes or iter(())]
    try:
        jobs += concept_jobs(compared, "held-out", REPEATS, True)
    except NoConcepts:
        jobs.append(
            iter([omitted(compared[0].path.name, "concepts", "no label is in enough frames of enough episodes")])
        )
    _write(folder, jobs, recorded, compared)


def _files(sources: Sequence[Source]) -> dict[str, Any]:
    return {"files": [str(source.path.resolve()) for source in sources]}


def _write(
    folder: Path, jobs: list[Pieces], sources: Sequence[Source], compared: Sequence[Source]
) -> dict[str, pd.DataFrame]:
    tables = gather([roster(sources), *jobs])
    recordings = {
        source.path.name: source.behaviour.about for source in sources if source.behaviour and source.recorded
    }
    write_results(folder, tables, choose_pictures(sources, compared, tables), recordings)
    return tables
