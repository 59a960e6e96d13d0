"""The frames that a report shows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from enactive.data.recording import Recording
from enactive.data.results import CLIP_QUALITY, LOSSLESS, STILL_QUALITY, Pictures, encode_picture
from enactive.data.sources import Source

CLIP_FRAMES = 300


def choose_pictures(
    sources: Sequence[Source], compared: Sequence[Source], tables: Mapping[str, pd.DataFrame]
) -> Pictures | None:
    first = next((source for source in sources if source.behaviour and source.recorded), None)
    pictures = _pictures(first, tables["cluster_examples"]) if first else None
    if changed := next((source for source in compared if source.pixel_shifts), None):
        pictures = replace(pictures or Pictures([], {}, {}), plates=_plates(changed))
    return pictures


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
