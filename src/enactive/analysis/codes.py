"""What the analyses of a code share: its check, its conditioning and a seeded sample of its frames."""

import numpy as np
from scipy.linalg import svd

SEED = 0  # The paper's seed for k-means and t-SNE; ours for every sample too.
FRAME_SAMPLE = 4_000  # The paper's whole run. Work that grows faster than the frames uses at most this many.
NEGLIGIBLE = 1e-12  # Of the largest deviation: far below float32's resolution, and its square is not subnormal.


def check_code(code: np.ndarray, **per_frame: np.ndarray) -> None:
    """Raise unless `code` is a finite, non-empty [T, D] array and each named array has T rows."""
    if code.ndim != 2 or code.size == 0:
        raise ValueError(f"a code must be [frames, units] with at least one of each, not {code.shape}")
    if not np.isfinite(code).all():
        raise ValueError("a code must hold no NaN or infinity")
    check_lengths(code=code, **per_frame)


def check_lengths(**per_frame: np.ndarray) -> None:
    lengths = {name: len(array) for name, array in per_frame.items()}
    if len(set(lengths.values())) > 1:
        raise ValueError(f"each array needs one row a frame, but their lengths are {lengths}")


def varies(code: np.ndarray) -> np.ndarray:
    """[D] whether each unit takes more than one value. Exact, since a swish unit can signal at 1e-30."""
    return code.max(axis=0) > code.min(axis=0)


def centred(code: np.ndarray) -> np.ndarray:
    """The code as float32, moved to its mean and divided by one number so that it spans at most -1..1.

    Every ratio of Euclidean distances is unchanged. Without this, single-precision distances lose a code that varies
    little about a large mean, as an untrained network's does, and the squares of very small activations underflow.
    """
    points = code.astype(np.float64)
    points -= points[0].copy()  # First, so that a dead unit becomes exactly zero whatever its mean rounds to.
    points -= points.mean(axis=0)
    points /= max(points.max(), -points.min()) or 1.0
    single = points.astype(np.float32)
    single[np.abs(single) < NEGLIGIBLE] = 0
    return single


def sample_frames(frames: int, most: int = FRAME_SAMPLE) -> np.ndarray:
    """Indices of every frame, or of `most` drawn without replacement, in order. The same for every network."""
    return np.sort(np.random.default_rng(SEED).permutation(frames)[:most])


def episode_runs(episode: np.ndarray) -> np.ndarray:
    """[T] numbers that rise wherever `episode` changes, so that an id used twice never joins two episodes."""
    return np.concatenate([[0], np.cumsum(episode[1:] != episode[:-1])])


def lagged_frames(frames: np.ndarray, lags: np.ndarray, episode: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The frame at each lag from each of `frames`, [F, L], and whether it exists in the same episode, [F, L]."""
    runs = episode_runs(episode)
    wanted = frames[:, None] + lags
    reached = wanted.clip(0, len(runs) - 1)
    return reached, (reached == wanted) & (runs[reached] == runs[frames, None])


def ratio(numerator: np.ndarray, denominator: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    """Elementwise division that gives `otherwise` where the denominator is not positive."""
    result = np.full(np.broadcast(numerator, denominator).shape, otherwise)
    return np.divide(numerator, denominator, out=result, where=denominator > 0)


def singular(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The thin SVD. LAPACK's usual method can fail to converge where many rows are the same, as in a grid world."""
    return svd(matrix, full_matrices=False, lapack_driver="gesvd")


def standardised(code: np.ndarray) -> np.ndarray:
    """Each unit with mean 0 and variance 1, in float64. A dead unit is 0."""
    points = code.astype(np.float64) - code[0]
    return ratio(points - points.mean(0), points.std(0))
