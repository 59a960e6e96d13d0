"""One recording, whichever headset made it. T is samples."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from enactive.city.gaze.setup import Logs

LOST, SKY, OTHER = -3, -2, -1  # What a sample met, if no house.
HOUSE_NAME = re.compile(r"(?:house[ _.-]?)?(\d{1,9})(?!\d)", re.IGNORECASE)
FEWEST_SAMPLES, PAUSE_SECONDS = 30, 1.0


class Hits(NamedTuple):
    """[T] an index into `houses`, or LOST, SKY or OTHER; and [T] metres to what was met, or NaN."""

    met: np.ndarray
    distances: np.ndarray
    houses: list[str]


def house_number(name: str) -> int | None:
    """`073_0_3` and `House 73` are both house 73."""
    found = HOUSE_NAME.match(name)
    return int(found[1]) if found else None


def named_hits(names: pd.Series, distances: np.ndarray, lost: np.ndarray, sky: np.ndarray) -> Hits:
    places, distinct = pd.factorize(names.where(~lost & ~sky, ""), sort=True)
    is_house = np.array([house_number(name) is not None for name in distinct])
    met = np.select([lost, sky], [LOST, SKY], np.where(is_house, is_house.cumsum() - 1, OTHER)[places])
    return Hits(met, np.where(lost | sky, np.nan, distances), distinct[is_house].tolist())


@dataclass(frozen=True)
class Samples:
    seconds: np.ndarray
    positions: np.ndarray  # [T, 3]
    heads: np.ndarray  # [T, 3, 3], whose columns point to the head's right, ahead and up.
    eyes: np.ndarray  # [T, 3] unit vectors along those three, NaN where the gaze was lost.
    logs: Logs
    hits: Hits | None = None
    ray_error: float = np.nan  # The median angle, in degrees, to the rays that the headset logged.
    controls: dict[str, np.ndarray] = field(default_factory=dict)  # Logged [M, 3] (right, up, distance), by name.

    @cached_property
    def period(self) -> float:
        """Seconds from sample to sample. It is a mean, since coarse timestamps repeat, and leaves pauses out."""
        gaps = np.diff(self.seconds)
        return float(gaps[gaps < PAUSE_SECONDS].sum() / max(1, (gaps < PAUSE_SECONDS).sum()))

    @cached_property
    def lost(self) -> np.ndarray:
        return np.isnan(self.eyes[:, 0])

    @cached_property
    def headings(self) -> np.ndarray:
        """Degrees clockwise from north."""
        return np.degrees(np.arctan2(self.heads[:, 0, 1], self.heads[:, 1, 1])) % 360

    @cached_property
    def on_screen(self) -> np.ndarray:
        """[T, 2] right and up on a plane one unit ahead of the eyes: the lab's u and v, less 0.5."""
        return self.eyes[:, [0, 2]] / np.where(self.eyes[:, 1:2] > 0, self.eyes[:, 1:2], np.nan)

    @cached_property
    def rays(self) -> np.ndarray:
        return self.in_world(self.eyes)

    def in_world(self, eyes: np.ndarray) -> np.ndarray:
        return np.einsum("tij,tj->ti", self.heads, eyes)

    def count(self, seconds: float) -> int:
        """The samples in a span of time."""
        return max(1, round(seconds / self.period))


def unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, np.nan)


def eyes_through(on_screen: np.ndarray) -> np.ndarray:
    return unit(np.insert(on_screen, 1, 1, axis=1))


def head_axes(logs: Logs, turns: Rotation) -> np.ndarray:
    return logs.basis(logs.north) @ turns.as_matrix() @ logs.basis(logs.forward).T


def check_clock(samples: Samples, name: str) -> Samples:
    if len(samples.seconds) < FEWEST_SAMPLES:
        raise ValueError(f"{name} is cut short: it has only {len(samples.seconds)} samples")
    if (back := np.diff(samples.seconds) < 0).any():
        raise ValueError(f"{name}: its clock runs backwards at sample {back.argmax() + 2}")
    if not 1e-4 < samples.period < 0.25:
        raise ValueError(f"{name}: its samples do not come 4 to 10,000 times a second; is the time's unit right?")
    return samples
