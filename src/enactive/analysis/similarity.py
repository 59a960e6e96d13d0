"""How alike two codes of the same frames are."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from enactive.analysis import CONSTANT_CODE, OK
from enactive.analysis.codes import centred, check_code, check_lengths, ratio, sample_frames

FRAMES = 1000


def similarity(codes: Mapping[tuple[str, str], np.ndarray]) -> pd.DataFrame:
    """A row for each ordered pair of (network, layer).

    `cka` is linear centred kernel alignment (Kornblith et al. 2019). `rsa` is Spearman's correlation between the two
    codes' correlation distances (Kriegeskorte et al. 2008).
    """
    check_lengths(**{" ".join(key): code for key, code in codes.items()})
    kernels, orders = zip(*(_signatures(code) for code in codes.values()), strict=True)
    cka, rsa = (each @ each.T for each in (np.array(kernels), np.array(orders)))
    rows = [
        (*first, *second, cka[one, two], rsa[one, two], OK if cka[one, one] and cka[two, two] else CONSTANT_CODE)
        for (one, first), (two, second) in product(enumerate(codes), repeat=2)
    ]
    return pd.DataFrame(rows, columns=["network", "layer", "other_network", "other_layer", "cka", "rsa", "status"])


def _signatures(code: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two vectors of length 1, whose products with another code's are the two measures."""
    check_code(code)
    frames = code[sample_frames(len(code), FRAMES)].astype(np.float64)
    points, ranks = centred(frames).astype(np.float64), rankdata(correlation_distances(frames))
    return _unit((points @ points.T).ravel()), _unit(ranks - ranks.mean())


def correlation_distances(patterns: np.ndarray) -> np.ndarray:
    """1 - Pearson's r between the rows of [N, D], for each pair above the diagonal. A flat row is at 1 from all."""
    patterns = _unit(patterns - patterns.mean(1, keepdims=True))
    return (1 - patterns @ patterns.T)[np.triu_indices(len(patterns), 1)]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return ratio(vectors, np.linalg.norm(vectors, axis=-1, keepdims=True))
