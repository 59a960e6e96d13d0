"""A two-dimensional t-SNE map of the raw activations."""

import numpy as np
import pandas as pd
from openTSNE import TSNE
from sklearn.utils.extmath import randomized_svd

from enactive.analysis import CONSTANT_CODE, OK
from enactive.analysis.codes import SEED, centred, check_code, sample_frames

PERPLEXITY = 70  # The paper's.
NEIGHBOURS_PER_PERPLEXITY = 3  # openTSNE's rule, which caps the perplexity of a small sample.
FEWEST_FRAMES = 10
# Half the time of openTSNE's 250 + 500 steps at angle 0.5, for a KL divergence about 2% higher.
EXAGGERATED_STEPS, FREE_STEPS, BARNES_HUT_ANGLE = 125, 275, 0.7
START_SPREAD, START_JITTER = 1e-4, 1e-6  # The jitter parts frames whose codes are identical.


def tsne(code: np.ndarray) -> pd.DataFrame:
    """The place of each of `sample_frames` on the map. With nothing to map, all lie at the origin."""
    check_code(code)
    frames = sample_frames(len(code))
    points = centred(code[frames])
    places, status = np.zeros((len(frames), 2)), OK
    if not points.any():
        status = CONSTANT_CODE
    elif len(frames) < FEWEST_FRAMES:
        status = f"fewer than {FEWEST_FRAMES} frames"
    else:
        places = _embed(points)
    return pd.DataFrame({"frame": frames, "x": places[:, 0], "y": places[:, 1], "status": status})


def _embed(points: np.ndarray) -> np.ndarray:
    # The start is the first two principal components; a code of one unit has only one.
    directions, sizes, _ = randomized_svd(points, n_components=2, random_state=SEED)
    components = directions * sizes
    start = np.random.default_rng(SEED).normal(scale=START_JITTER, size=(len(points), 2))
    start[:, : components.shape[1]] += components * (START_SPREAD / components[:, 0].std())
    method = TSNE(
        perplexity=min(PERPLEXITY, (len(points) - 1) // NEIGHBOURS_PER_PERPLEXITY),
        early_exaggeration_iter=EXAGGERATED_STEPS,
        n_iter=FREE_STEPS,
        theta=BARNES_HUT_ANGLE,
        negative_gradient_method="bh",
        neighbors="exact",
        initialization=start,
        random_state=SEED,
    )
    return np.asarray(method.fit(points))
