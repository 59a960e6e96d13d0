"""The frames that a report shows."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from enactive.data.recording import Recording
from enactive.data.results import LOSSLESS, STILL_QUALITY, Exhibits, Pictures, encode_picture
from enactive.data.sources import Source
from enactive.workflows.explorer import has_images, prepare_scenes


def choose_pictures(
    sources: Sequence[Source], compared: Sequence[Source], tables: Mapping[str, pd.DataFrame]
) -> Exhibits:
    return Exhibits(_pictures(sources, compared, tables), prepare_scenes(sources, compared, tables))


def _pictures(
    sources: Sequence[Source], compared: Sequence[Source], tables: Mapping[str, pd.DataFrame]
) -> Pictures | None:
    first = next((source for source in sources if source.behaviour and source.recorded), None)
    if first and not has_images(first):  # The figures take any stored pictures to hold the first recording's.
        return None
    stills, plates = (
        _stills(first, tables["cluster_examples"]) if first else {},
        next(filter(None, (_plates(source) for source in compared if source.recorded)), {}),
    )
    return Pictures(stills, plates) if stills or plates else None


def _plates(source: Source) -> dict[str, bytes]:
    with Recording(source.path) as stored:
        rows = [f"{plate}/{row}" for plate in stored.names("plates") for row in stored.names(f"plates/{plate}")]
        return {row: encode_picture(np.hstack(stored[f"plates/{row}"][:]), LOSSLESS) for row in rows}


def _stills(source: Source, examples: pd.DataFrame) -> dict[int, bytes]:
    """The frames that stand for each cluster."""
    frames = examples.loc[examples["network"].isin([network.name for network in source.networks]), "frame"]
    with Recording(source.path) as recording:
        return {frame: encode_picture(recording.picture(frame), STILL_QUALITY) for frame in sorted(set(frames))}
