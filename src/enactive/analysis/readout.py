"""What a linear read-out gets from a code, on episodes that it was not fitted on."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import GroupKFold

from enactive.analysis import OK
from enactive.analysis.codes import SEED, check_code, sample_frames, standardised

FOLDS, SHUFFLES = 5, 5
PENALTIES = np.array([0.03, 0.1, 0.3, 1, 3, 10, 100])  # For each training frame, on standardised units.
FEWEST = 10  # Frames with a target, and with and without a label.
NEUTRAL = {"balanced accuracy": 0.5, "r squared": 0.0, "mean cosine": 0.0}


def linear_readout(code: np.ndarray, targets: Mapping[str, np.ndarray], groups: np.ndarray) -> pd.DataFrame:
    """A row for each target: a label, a number, or radians if its name ends in `direction`. NaN marks no target.

    `shuffled` is the mean score when the targets are dealt to other frames.
    """
    check_code(code, groups=groups)
    frames = sample_frames(len(code))
    points, groups = standardised(code[frames]), groups[frames]
    rows: dict[str, dict] = {}
    alike: dict[bytes, dict[str, np.ndarray]] = {}  # Targets that are known in the same frames share their fits.
    for name, values in targets.items():
        alike.setdefault(np.isfinite(values[frames]).tobytes(), {})[name] = values[frames]
    for mask, own in alike.items():
        known = np.frombuffer(mask, bool)
        rows |= _read(points[known], {name: values[known] for name, values in own.items()}, groups[known])
    return pd.DataFrame([{"target": name, **rows[name]} for name in targets])


def _measure(name: str, values: np.ndarray) -> str:
    return "balanced accuracy" if values.dtype == bool else "mean cosine" if name.endswith("direction") else "r squared"


def _read(points: np.ndarray, targets: dict[str, np.ndarray], groups: np.ndarray) -> dict[str, dict]:
    random, rows, versions = np.random.default_rng(SEED), {}, {}
    for name, values in targets.items():
        measure, status = _measure(name, values), _problem(values, groups) or OK
        rows[name] = {"measure": measure, "score": NEUTRAL[measure], "shuffled": NEUTRAL[measure], "status": status}
        if status == OK:
            numbers = np.exp(1j * values) if measure == "mean cosine" else values
            versions[name] = np.stack([numbers, *(random.permutation(numbers) for _ in range(SHUFFLES))], 1)
    if versions:
        wanted = np.hstack(list(versions.values())).astype(complex)
        guessed, usual = (np.split(each, len(versions), axis=1) for each in _cross_validated(points, wanted, groups))
        for name, *parts in zip(versions, versions.values(), guessed, usual, strict=True):
            real, *shuffled = _scores(_measure(name, targets[name]), *parts)
            rows[name] |= {"score": real, "shuffled": np.mean(shuffled)}
    return rows


def _problem(values: np.ndarray, groups: np.ndarray) -> str | None:
    if len(values) < FEWEST or (values.dtype == bool and min(values.sum(), (~values).sum()) < FEWEST):
        return f"fewer than {FEWEST} frames have it, or lack it"
    if values.min() == values.max():
        return "it never varies"
    if len(np.unique(groups[values] if values.dtype == bool else groups)) < 2:
        return "it occurs in one episode only"
    return None


def _cross_validated(points: np.ndarray, wanted: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each frame's prediction by a fit on other groups, and the mean of the targets that this fit saw."""
    guessed, usual = np.empty_like(wanted), np.empty_like(wanted)
    for fitted, held in GroupKFold(min(FOLDS, len(np.unique(groups)))).split(points, groups=groups):
        model = RidgeCV(PENALTIES * len(fitted), alpha_per_target=True).fit(points[fitted], wanted[fitted].view(float))
        guessed[held] = np.ascontiguousarray(model.predict(points[held]), float).view(complex)
        usual[held] = wanted[fitted].mean(0)
    return guessed, usual


def _scores(measure: str, wanted: np.ndarray, guessed: np.ndarray, usual: np.ndarray) -> np.ndarray:
    if measure == "mean cosine":
        return np.cos(np.angle(guessed) - np.angle(wanted)).mean(0)
    if measure == "r squared":
        return 1 - np.square(guessed.real - wanted).mean(0) / wanted.var(0)
    seen = guessed.real > usual.real  # Halfway between the classes is too high a bar for a rare one.
    return ((seen & wanted).sum(0) / wanted.sum(0) + (~seen & ~wanted).sum(0) / (~wanted).sum(0)) / 2
