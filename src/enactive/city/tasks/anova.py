"""Repeated-measures analysis of variance, with or without factors between people."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, stats
from statsmodels.regression.linear_model import OLS

COLUMNS = ["effect", "f", "df", "df_error", "p", "p_corrected", "partial_eta_squared", "participants"]


def _terms(factors: Sequence[str]) -> list[tuple[str, ...]]:
    return [term for size in range(len(factors) + 1) for term in combinations(factors, size)]


def _contrasts(levels: dict[str, Any], term: tuple[str, ...]) -> np.ndarray:
    """[contrasts, cells], orthonormal: differences along the factors of the term, and means along the others."""
    helmerts = {name: linalg.helmert(len(each), full=True) for name, each in levels.items()}
    return reduce(np.kron, (rows[1:] if name in term else rows[:1] for name, rows in helmerts.items()), np.ones((1, 1)))


def anova(scores: pd.DataFrame, within: Sequence[str], between: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each effect on `accuracy`, over each `person` who has every cell. Sums of squares are of type III.

    `p_corrected` is Greenhouse and Geisser's. The table is empty if there are too few people.
    """
    return pd.DataFrame(_effects(scores, within, between), columns=COLUMNS)


def _effects(scores: pd.DataFrame, within: Sequence[str], between: Sequence[str]) -> Iterator[tuple]:
    within, between = ([name for name in names if scores[name].nunique() > 1] for names in (within, between))
    if not within:
        return
    inner, outer = ({name: sorted(scores[name].unique()) for name in names} for names in (within, between))
    cells = scores.pivot(index=["person", *between], columns=within, values="accuracy")
    every = pd.MultiIndex.from_product(inner.values()) if len(within) > 1 else inner[within[0]]
    cells = cells.reindex(columns=every).dropna()
    if cells.empty:
        return
    members = np.ones((len(cells), 1))
    for name, levels in outer.items():
        own = cells.index.get_level_values(name).to_numpy()[:, None] == np.array(levels)
        members = (members[:, :, None] * own[:, None]).reshape(len(cells), -1)
    if len(cells) <= members.shape[1] or not members.any(axis=0).all():
        return
    for term in _terms(within):
        # One regression on the groups for each contrast within people, with their errors pooled.
        contrasted = cells.to_numpy() @ _contrasts(inner, term).T
        count = contrasted.shape[1]
        fit = OLS(contrasted.T.ravel(), np.kron(np.eye(count), members)).fit()
        if fit.ssr < 1e-20:  # All people agree, so there is nothing to test against.
            continue
        spread = (errors := fit.resid.reshape(count, -1)) @ errors.T
        sphericity = np.trace(spread) ** 2 / (count * np.square(spread).sum())
        for crossed in (each for each in _terms(between) if term or each):
            test = fit.f_test(np.kron(np.eye(count), _contrasts(outer, crossed)))
            f, df, df_error = float(test.fvalue), int(test.df_num), int(test.df_denom)
            corrected, share = stats.f.sf(f, sphericity * df, sphericity * df_error), f * df / (f * df + df_error)
            yield ":".join(term + crossed), f, df, df_error, float(test.pvalue), corrected, share, len(cells)
