"""What the explorer shows of one network: its units, its t-SNE map, and the features that concepts are taught on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from enactive.analysis.clusters import PAPER_K, k_means
from enactive.analysis.codes import ratio, sample_frames
from enactive.analysis.embedding import tsne
from enactive.analysis.prototypes import TIE, Prototypes
from enactive.analysis.selectivity import preferences, top_frames
from enactive.data.scenes import LEVELS, Activations, Code, Extremes, Features
from enactive.data.sources import Network

ALL_UNITS = 4096  # Shown for one file, shared among its networks as far as the next two allow.
FEWEST_UNITS, MOST_UNITS = 384, 1024
MOST_FEATURES = 256
STRONGEST, WEAKEST = 12, 6
BRIGHTEST = 0.99  # The quantile of a network's activations, by size, that is drawn at full colour.


class Choice(NamedTuple):
    """Frames by their numbers in the file."""

    frames: np.ndarray
    sample: np.ndarray
    spacing: int
    kinds: np.ndarray  # A number for each frame, the same where the pictures are.


def shown_units(code: np.ndarray, networks: int) -> np.ndarray:
    """All units, or of a wide code those that vary most, in order."""
    most = np.clip(ALL_UNITS // networks, FEWEST_UNITS, MOST_UNITS)
    spread = code[sample_frames(len(code))].std(0, dtype=np.float64)
    return np.sort(np.argsort(-spread, kind="stable")[:most])


def activations(code: np.ndarray, frames: np.ndarray, units: np.ndarray) -> Activations:
    shown = code[np.ix_(frames, units)].T
    sizes = np.abs(shown)
    levels = np.round(LEVELS * ratio(shown, sizes.max(1, keepdims=True)))
    return Activations(
        levels=np.where(shown > 0, levels.clip(1), levels).astype(np.int8),
        peaks=sizes.max(1).astype(np.float32),
        brightest=float(np.quantile(sizes[sizes > 0], BRIGHTEST)) if sizes.any() else 1.0,
        active=(code[frames] > 0).sum(1, dtype=np.int32),
        shares=(code > 0).mean(0)[units].astype(np.float32),
    )


def features(code: np.ndarray, choice: Choice) -> Features:
    """The prototype read-out, with the sample as its unlabelled frames."""
    space = Prototypes(code[choice.sample])
    directions = space.compact(code[choice.frames], MOST_FEATURES).T
    step = float(np.abs(directions).max()) / np.iinfo(np.int8).max or 1.0
    rounded = np.round(directions / step).astype(np.int8)
    return Features(directions=rounded, step=step, quantile=space.setting.quantile, tie=TIE)


def _extremes(shown: np.ndarray, frames: np.ndarray) -> Extremes:
    return Extremes(frames=frames, values=np.take_along_axis(shown.T, frames, 1).astype(np.float32))


def prepare_code(
    network: Network,
    units: np.ndarray,
    choice: Choice,
    events: Sequence[np.ndarray],
    tables: Mapping[str, pd.DataFrame],
) -> Code:
    code, shown = network.code, network.code[np.ix_(choice.frames, units)]
    if "tsne" in tables:
        mapped, clustered = (tables[name].set_index(["network", "frame"]) for name in ("tsne", "frame_clusters"))
        places, clusters = mapped.loc[network.name].loc[choice.sample], clustered.loc[network.name, "cluster"]
    else:
        places, clusters = tsne(code[choice.sample]), k_means(code, [PAPER_K])[PAPER_K]
    return Code(
        name=network.name,
        width=code.shape[1],
        units=units.astype(np.int32),
        activations=activations(code, choice.frames, units),
        values=None if network.values is None else network.values[choice.frames].astype(np.float32),
        strongest=_extremes(shown, top_frames(shown, choice.frames, choice.kinds, STRONGEST, choice.spacing)),
        weakest=_extremes(shown, top_frames(-shown, choice.frames, choice.kinds, WEAKEST, choice.spacing)),
        selectivity=preferences(code[:, units], events).round(2).astype(np.float32),
        places=places[["x", "y"]].to_numpy(np.float32),
        clusters=np.asarray(clusters, np.int32)[choice.frames],
        features=features(code, choice),
    )
