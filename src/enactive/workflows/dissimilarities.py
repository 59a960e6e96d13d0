"""`enactive rdms`: how unlike each two frames or concepts are in each code, for rsatoolbox."""

from pathlib import Path
from typing import Any, Literal

import numpy as np

from enactive.analysis.codes import FRAME_SAMPLE, sample_frames
from enactive.analysis.similarity import FRAMES, correlation_distances
from enactive.data.files import whole
from enactive.data.inputs import Inputs, Labels, read_sources


def dissimilarities(
    files: Inputs,
    labels: Labels = None,
    *,
    by: Literal["frame", "label"] = "frame",
    frames: int = FRAMES,
    out: Path | str | None = None,
) -> Any:
    """An `rsatoolbox.rdm.RDMs` of correlation distances, with a matrix for each network and layer.

    It is between at most `frames` frames, or between each label's mean pattern. `out` is a new HDF5 file for it.
    """
    try:
        from rsatoolbox.rdm import RDMs
    except ImportError:
        raise ValueError("this needs rsatoolbox; install enactive with its `rsatoolbox` extra") from None
    if by not in ("frame", "label") or not 2 <= frames <= FRAME_SAMPLE:
        raise ValueError(f"by must be 'frame' or 'label', and frames from 2 to {FRAME_SAMPLE:,}")
    if out and Path(out).exists():
        raise ValueError(f"{out} already exists; choose another name or delete it")
    first, *others = sources = read_sources(files, labels)
    for other in others:
        if other.frames != first.frames or (first.recorded and other.recorded):
            raise ValueError(f"{first.path} and {other.path} are not of the same frames; export them one at a time")
    shown = {name: each for source in sources for name, each in source.labels.items() if each.any()}
    if by == "label" and len(shown) < 2:
        raise ValueError(f"{first.path} has {len(shown)} labels that occur, and it needs two; see --labels")
    sample = sample_frames(first.frames, frames)
    codes = [
        (network.name, *layer) for source in sources for network in source.networks for layer in network.layers.items()
    ]
    patterns = (
        np.array([code[each].mean(0, float) for each in shown.values()])
        if by == "label"
        else code[sample].astype(float)
        for *_, code in codes
    )
    of_frames = {"frame": sample, **{f"shows_{name}": each[sample] for name, each in shown.items()}}
    rdms = RDMs(
        np.array([correlation_distances(each) for each in patterns]),
        dissimilarity_measure="correlation",
        rdm_descriptors={"network": [each[0] for each in codes], "layer": [each[1] for each in codes]},
        pattern_descriptors={"label": list(shown)} if by == "label" else of_frames,
    )
    if out:
        with whole(Path(out)) as draft:
            rdms.save(str(draft), file_type="hdf5")
    return rdms
