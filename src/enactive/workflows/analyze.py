"""`enactive analyze` and `enactive concepts`: tables and a report from recordings, stimuli or activations."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np
import pandas as pd

from enactive.data.files import claim
from enactive.data.recording import Recording
from enactive.data.results import (
    CLIP_QUALITY,
    LOSSLESS,
    REPORT,
    STILL_QUALITY,
    VERSION,
    Pictures,
    encode_picture,
    is_analysed,
    write_results,
)
from enactive.data.sources import Source, read_sources
from enactive.workflows.comparisons import comparison_jobs, concept_jobs
from enactive.workflows.pieces import Pieces, gather
from enactive.workflows.presets import REPEATS, Protocol
from enactive.workflows.report import report
from enactive.workflows.tabulate import paper_jobs, roster

__all__ = ["REPORT", "analyze", "concepts", "is_analysed", "write_analysis"]

CLIP_FRAMES = 300
MOST_REPEATS = 1000


def analyze(files: Sequence[Path | str], out: Path | str, labels: Path | str | None = None) -> dict[str, pd.DataFrame]:
    """Analyse recordings or .npy activations into the folder `out`, report on them, and return the tables by name.

    `out` must be new, empty, or the result of analysing the same files. These are read afresh every time.
    """
    sources, folder = read_sources(files, labels), Path(out)
    with claim(folder, "analysis", VERSION, _files(sources)):
        tables = _write(folder, [*paper_jobs(sources), *comparison_jobs(sources)], sources, sources)
        report(folder)
    return tables


def concepts(
    files: Sequence[Path | str],
    out: Path | str,
    labels: Path | str | None = None,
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


def write_analysis(recording: Path, folder: Path, stimuli: Path | None = None) -> None:
    """Save all that `report` needs into a folder that the caller holds. `is_analysed` is true once this has ended.

    The paper's analyses read the recording; the comparisons of networks and the concepts read the stimulus set.
    """
    recorded, compared = read_sources([recording]), read_sources([stimuli]) if stimuli else []
    jobs = [*paper_jobs(recorded), *comparison_jobs(compared), *concept_jobs(compared, "held-out", REPEATS, True)]
    _write(folder, jobs, recorded, compared)


def _files(sources: Sequence[Source]) -> dict[str, Any]:
    return {"files": [str(source.path.resolve()) for source in sources]}


def _write(
    folder: Path, jobs: list[Pieces], sources: Sequence[Source], compared: Sequence[Source]
) -> dict[str, pd.DataFrame]:
    tables = gather([roster(sources), *jobs])
    first = next((source for source in sources if source.behaviour), None)
    pictures = _pictures(first, tables["cluster_examples"]) if first else None
    if changed := next((source for source in compared if source.pixel_shifts), None):
        pictures = replace(pictures or Pictures([], {}, {}), plates=_plates(changed))
    recordings = {source.path.name: source.behaviour.about for source in sources if source.behaviour}
    write_results(folder, tables, pictures, recordings)
    return tables


def _plates(source: Source) -> dict[str, bytes]:
    with Recording(source.path) as stored:
        rows = [f"{plate}/{row}" for plate in stored.names("plates") for row in stored.names(f"plates/{plate}")]
        return {row: encode_picture(np.hstack(stored[f"plates/{row}"][:]), LOSSLESS) for row in rows}


def _pictures(source: Source, examples: pd.DataFrame) -> Pictures | None:
    """The start of the run, and the frames that stand for each cluster."""
    frames = examples.loc[examples["network"].isin([network.name for network in source.networks]), "frame"]
    with Recording(source.path) as recording:
        if "images" not in recording:
            return None
        images = recording["images"]
        film = recording["preview" if "preview" in recording else "images"]
        clip = [encode_picture(film[frame], CLIP_QUALITY) for frame in range(min(CLIP_FRAMES, len(film), len(images)))]
        stills = {frame: encode_picture(images[frame], STILL_QUALITY) for frame in sorted(set(frames))}
    return Pictures(clip, {network.name: network.code[: len(clip)] for network in source.networks}, stills)
