"""What each single unit tells about each label."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from enactive.analysis.codes import SEED, check_code, sample_frames

SHUFFLES = 20


def preference(ranks: np.ndarray, shown: np.ndarray) -> np.ndarray:
    """[D] 2 AUC - 1 from each unit's ranks [T, D]: 1 if it is always higher with the label, -1 if always lower."""
    return 2 * (ranks[shown].mean(0) - ranks[~shown].mean(0)) / len(ranks)


def preferences(code: np.ndarray, events: Sequence[np.ndarray]) -> np.ndarray:
    """[D, E] each unit's `preference` for each event [T], on the frames of `selectivity`. NaN for a constant event."""
    frames = sample_frames(len(code))
    ranks, found = rankdata(code[frames], axis=0), np.full((code.shape[1], len(events)), np.nan)
    for number, everywhere in enumerate(events):
        if (shown := everywhere[frames]).any() and not shown.all():
            found[:, number] = preference(ranks, shown)
    return found


def top_frames(code: np.ndarray, times: np.ndarray, kinds: np.ndarray, count: int, spacing: int) -> np.ndarray:
    """[D, count] the rows where each unit is highest, and -1 once none is left.

    They are at least `spacing` apart in `times` [T], and no two are of the same one of `kinds` [T].
    """
    left, found = np.array(code.T, np.float64, order="C"), np.empty((code.shape[1], count), np.int32)
    for place in range(count):
        best = left.argmax(1)
        found[:, place] = np.where(np.isfinite(left.max(1)), best, -1)
        left[(np.abs(times - times[best, None]) < spacing) | (kinds == kinds[best, None])] = -np.inf
    return found


def selectivity(code: np.ndarray, labels: Mapping[str, np.ndarray]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each unit and label, and a row for each label with its most selective unit.

    `chance` is what the best of all units gets 19 times in 20 when the label is shuffled. Constant labels are left out.
    """
    check_code(code)
    frames, random = sample_frames(len(code)), np.random.default_rng(SEED)
    ranks, units, best = rankdata(code[frames], axis=0), [], []
    for label, everywhere in labels.items():
        if (shown := everywhere[frames]).any() and not shown.all():
            found = preference(ranks, shown)
            luck = [np.abs(preference(ranks, random.permutation(shown))).max() for _ in range(SHUFFLES)]
            unit, chance = np.abs(found).argmax(), np.quantile(luck, 0.95)
            units.append(pd.DataFrame({"unit": np.arange(len(found)), "label": label, "selectivity": found}))
            best.append((label, unit, found[unit], chance, (np.abs(found) > chance).sum()))
    columns = ["label", "unit", "selectivity", "chance", "selective_units"]
    return pd.concat(units or [pd.DataFrame()], ignore_index=True), pd.DataFrame(best, columns=columns)
