"""`enactive analyze`: the paper's analyses of recordings or plain activations, and their report."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from enactive.data.files import claim
from enactive.data.recording import Recording
from enactive.data.results import (
    CLIP_QUALITY,
    REPORT,
    STILL_QUALITY,
    VERSION,
    Pictures,
    encode_picture,
    is_analysed,
    write_results,
)
from enactive.data.sources import Source, read_sources
from enactive.workflows.report import report
from enactive.workflows.tabulate import tabulate

__all__ = ["REPORT", "analyze", "is_analysed", "write_analysis"]

CLIP_FRAMES = 300


def analyze(files: Sequence[Path | str], out: Path | str, labels: Path | str | None = None) -> dict[str, pd.DataFrame]:
    """Analyse recordings or .npy activations into the folder `out`, report on them, and return the tables by name.

    `out` must be new, empty, or the result of analysing the same files. These are read afresh every time.
    """
    sources, folder = read_sources(files, labels), Path(out)
    settings = {"files": [str(source.path.resolve()) for source in sources]}
    with claim(folder, "analysis", VERSION, settings):
        tables = _write(sources, folder)
        report(folder)
    return tables


def write_analysis(files: Sequence[Path | str], folder: Path, labels: Path | str | None = None) -> None:
    """Save all that `report` needs into a folder that the caller holds. `is_analysed` is true once this has ended."""
    _write(read_sources(files, labels), folder)


def _write(sources: Sequence[Source], folder: Path) -> dict[str, pd.DataFrame]:
    tables = tabulate(sources)
    first = next((source for source in sources if source.behaviour), None)
    pictures = _pictures(first, tables["cluster_examples"]) if first else None
    recordings = {source.path.name: source.behaviour.about for source in sources if source.behaviour}
    write_results(folder, tables, pictures, recordings)
    return tables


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
