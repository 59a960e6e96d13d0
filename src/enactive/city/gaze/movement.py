"""Where a person went, and where their eyes were while they turned, walked and stood."""

import numpy as np
import pandas as pd
from scipy.ndimage import maximum_filter1d

from enactive.city.gaze.houses import runs
from enactive.city.gaze.samples import Samples

TURN_DEGREES, TURN_SECONDS = 20, 10 / 30
JUMP_SPEED = 50.0  # Metres a second. Nobody walked a faster step; they were put somewhere else.
CELL, PATH_SECONDS = 10.0, 2.0


def steps(samples: Samples) -> np.ndarray:
    """[T] level metres since the sample before; 0 at the start and at a jump."""
    lengths = np.r_[0, np.linalg.norm(np.diff(samples.positions[:, :2], axis=0), axis=1)]
    return np.where(lengths > JUMP_SPEED * samples.period, 0, lengths)


def turning(samples: Samples) -> dict[str, np.ndarray]:
    """[T] which samples lie near the peak of a turn: the end of its fastest span."""
    span, headings = samples.count(TURN_SECONDS), np.unwrap(samples.headings, period=360)
    change, near = np.zeros(len(headings)), {}
    change[span:] = headings[span:] - headings[:-span]
    for name, turned in (("right turn", change), ("left turn", -change)):
        peaks = np.zeros(len(headings), bool)
        for fast, start, length in zip(*runs(turned > TURN_DEGREES), strict=True):
            peaks[start + turned[start : start + length].argmax()] |= fast
        near[name] = maximum_filter1d(peaks, 2 * span + 1, mode="constant")
    return near | {"no turn": ~near["right turn"] & ~near["left turn"]}


def gaze_by_movement(samples: Samples) -> pd.DataFrame:
    """The mean and the spread of the gaze on the screen, in each state that occurs."""
    walking, valid = steps(samples) >= samples.logs.standing_speed * samples.period, ~np.isnan(samples.on_screen[:, 0])
    states = turning(samples) | {"walking": walking, "standing": ~walking}
    rows = [
        (state, len(points), *points.mean(0), *points.std(0))
        for state, within in states.items()
        if len(points := samples.on_screen[within & valid])
    ]
    return pd.DataFrame(rows, columns=["state", "samples", "right", "up", "right_sd", "up_sd"])


def path(samples: Samples) -> pd.DataFrame:
    some = slice(None, None, samples.count(PATH_SECONDS))
    return pd.DataFrame(
        {"seconds": samples.seconds[some], "east": samples.positions[some, 0], "north": samples.positions[some, 1]}
    )


def cells(samples: Samples, west: float, north: float) -> pd.DataFrame:
    """The middle of each visited square of a grid that starts at this corner, and the time spent there."""
    across, down = np.floor((samples.positions[:, :2] - (west, north)) * (1, -1) / CELL).T
    middles = pd.DataFrame({"east": west + (across + 0.5) * CELL, "north": north - (down + 0.5) * CELL})
    return (middles.value_counts(sort=False) * samples.period).rename("seconds").reset_index()
