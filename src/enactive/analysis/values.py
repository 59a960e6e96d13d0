"""How a value estimate moves around exits, and in stages that the agent finished or failed.

A stage is a level of a game, or any part of an episode that is left by an exit.
"""

import numpy as np
import pandas as pd

from enactive.analysis import OK
from enactive.analysis.codes import check_lengths, episode_runs, lagged_frames
from enactive.analysis.seeds import half_interval

EXIT_LAGS = np.arange(-20, 11)  # Lag 0 is the frame whose action takes the exit; lag 1 is the first on the next stage.
EARLY, LATE, AFTER = range(-15, -10), range(-4, 1), range(1, 6)  # Five frames each, so no one frame decides.
FINISHED, FAILED, CUT_SHORT = "finished", "failed", "cut short"


def value_around_exits(values: np.ndarray, exits: np.ndarray, episode: np.ndarray) -> pd.DataFrame:
    """The mean and quartiles of the value at each lag that some exit has within its episode. All arrays are [T]."""
    around = _around_exits(values, exits, episode).dropna(axis=1, how="all")
    columns = {
        "exits": around.count(),
        "mean": around.mean(),
        "lower_quartile": around.quantile(0.25),
        "upper_quartile": around.quantile(0.75),
    }
    return pd.DataFrame(columns).rename_axis("lag").reset_index()


def value_changes(values: np.ndarray, exits: np.ndarray, episode: np.ndarray) -> pd.DataFrame:
    """The change in value on the `approach` to an exit, and `after` it, with a t interval over exits.

    An exit counts only if both windows lie inside its episode.
    """
    around = _around_exits(values, exits, episode)
    early, late, after = (around[list(lags)].mean(axis=1, skipna=False) for lags in (EARLY, LATE, AFTER))
    rows = []
    for phase, changes in {"approach": (late - early).dropna(), "after": (after - late).dropna()}.items():
        count = len(changes)
        mean = changes.mean() if count else 0.0
        margin = half_interval(changes.sem(), count) if count > 1 else 0.0
        status = OK if count > 1 else "fewer than two exits"
        rows.append((phase, count, int((changes > 0).sum()), mean, mean - margin, mean + margin, status))
    return pd.DataFrame(rows, columns=["phase", "exits", "rising", "change", "low", "high", "status"])


def stage_outcomes(stage: np.ndarray, exits: np.ndarray, terminated: np.ndarray, episode: np.ndarray) -> np.ndarray:
    """[T] how the visit to each frame's stage ended: by its exit, with the game lost, or by an outside limit."""
    check_lengths(stage=stage, exits=exits, terminated=terminated, episode=episode)
    last = np.append((np.diff(stage) != 0) | (np.diff(episode_runs(episode)) != 0) | exits[:-1], True)
    outcomes = np.select([exits[last], terminated[last]], [FINISHED, FAILED], CUT_SHORT)
    return outcomes[np.cumsum(last) - last]


def value_by_outcome(values: np.ndarray, outcomes: np.ndarray) -> pd.DataFrame:
    """The mean value over the frames of each of `stage_outcomes` that occurs."""
    frames = pd.DataFrame({"outcome": outcomes, "value": values.astype(np.float64)})
    return frames.groupby("outcome", as_index=False).agg(frames=("value", "size"), mean_value=("value", "mean"))


def _around_exits(values: np.ndarray, exits: np.ndarray, episode: np.ndarray) -> pd.DataFrame:
    """A row per exit and a column per lag, empty outside the exit's episode."""
    check_lengths(values=values, exits=exits, episode=episode)
    frames, inside = lagged_frames(np.flatnonzero(exits), EXIT_LAGS, episode)
    return pd.DataFrame(np.where(inside, values[frames].astype(np.float64), np.nan), columns=EXIT_LAGS)
