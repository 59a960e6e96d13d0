"""Our own read-out of a concept, from a few positive frames and unlabelled ones. T frames, D units, C concepts.

Ranks give every unit the same range. Whitening keeps what most units share, such as the light, from ruling the
comparison. Drawing each frame toward its neighbours removes what is peculiar to it, so five examples speak for many.
"""

from typing import NamedTuple

import numpy as np

from enactive.analysis.codes import sample_frames, singular

REFERENCE_FRAMES = 2000
FRAMES_PER_NEIGHBOUR = 25  # With few unlabelled frames a neighbourhood must still be a small part of them.
TIE = 1e-5  # Frames that tie at the threshold count as seen if they are like the examples at all.
PULL = 0.75  # How far a frame moves to the mean of its neighbours.


class Setting(NamedTuple):
    """Chosen on this project's stimulus set, by benchmarks/prototype_setting.py."""

    shrinkage: float = 0.5  # Added to each direction's variance, as a share of their mean.
    neighbours: int = 20
    rounds: int = 2
    quantile: float = 0.7  # Of the unlabelled frames' likeness, above which the concept is seen.


class Prototypes:
    """Learns from unlabelled frames [T, D] how to compare any two. `reference` holds their places."""

    def __init__(self, unlabelled: np.ndarray, setting: Setting = Setting()) -> None:  # noqa: B008
        self.setting, sample = setting, unlabelled[sample_frames(len(unlabelled), REFERENCE_FRAMES)]
        self.neighbours = max(1, min(setting.neighbours, len(sample) // FRAMES_PER_NEIGHBOUR))
        self.levels = np.sort(np.abs(sample.T), axis=1)
        ranks = self._ranks(sample)
        self.mean = ranks.mean(0)
        spread, axes = _principal_axes(ranks - self.mean)
        self.whitening = axes / np.sqrt(spread + setting.shrinkage * (spread.sum() / len(axes) or 1))
        self.stages = [_unit((ranks - self.mean) @ self.whitening)]
        for _ in range(setting.rounds):
            self.stages.append(self._drawn(self.stages[-1], self.stages[-1]))
        self.reference = self.stages.pop()

    def place(self, code: np.ndarray) -> np.ndarray:
        """Each frame as a direction. Frames do not affect one another."""
        places = []
        for part in np.split(code, range(REFERENCE_FRAMES, len(code), REFERENCE_FRAMES)):
            points = _unit((self._ranks(part) - self.mean) @ self.whitening)
            for stage in self.stages:
                points = self._drawn(points, stage)
            places.append(points)
        return np.concatenate(places)

    def compact(self, code: np.ndarray, most: int) -> np.ndarray:
        """`place`, along the `most` axes that best keep dot products with the reference; exact if it has no more."""
        axes = singular(self.reference)[2][:most]
        return self.place(code) @ axes.T

    def concepts(self, examples: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From the places of each concept's examples [C, n, ...], its prototype and its threshold for `place @ it`."""
        centres = examples.mean(1)
        levels = np.quantile(centres @ self.reference.T, self.setting.quantile, axis=1)
        return centres, levels + np.where(levels > TIE, -TIE, TIE)

    def _ranks(self, code: np.ndarray) -> np.ndarray:
        found = [np.searchsorted(levels, values) for levels, values in zip(self.levels, np.abs(code.T), strict=True)]
        return np.array(found, np.float32).T / self.levels.shape[1]

    def _drawn(self, points: np.ndarray, reference: np.ndarray) -> np.ndarray:
        likeness = points @ reference.T
        near = likeness >= np.partition(likeness, -self.neighbours, axis=1)[:, -self.neighbours, None]
        return _unit((1 - PULL) * points + PULL * _unit(near.astype(np.float32) @ reference))


def _principal_axes(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Variances and axes [D, at most T], from whichever product of the points with themselves is smaller."""
    wide = points.shape[1] > len(points)
    spread, axes = np.linalg.eigh((points @ points.T if wide else points.T @ points) / len(points))
    if wide:
        spread, axes = spread[1:], _unit(axes.T[1:] @ points).T  # Centred points span one direction fewer.
    return spread.clip(0), axes


def _unit(points: np.ndarray) -> np.ndarray:
    return points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
