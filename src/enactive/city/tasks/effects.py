"""Accuracy and what goes with it. The person is the unit of replication wherever there are several."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import binom_test, proportion_confint
from statsmodels.stats.weightstats import DescrStatsW

from enactive.city.tasks.anova import anova
from enactive.city.tasks.answers import BLOCK, TASKS, UNLIMITED

CHANCE, BINS, FEWEST_PAIRS = 0.5, 5, 4
UNITS = {"angle": 30, "alignment": 30, "distance": 100, "familiarity": 1}  # A slope is for this much.
ON_GRID = ("angle", "alignment")
Row = dict[str, Any]


def _over_people(values: pd.Series, null: float = 0.0) -> Row:
    """The mean, with Student's 95% interval and a test against `null` if the people differ at all."""
    values = values.dropna()
    row = {"participants": len(values), "mean": values.mean(), "low": np.nan, "high": np.nan, "p": np.nan}
    if not values.std() > 1e-12:
        return row
    described = DescrStatsW(values)
    low, high = described.tconfint_mean()
    return row | {"low": low, "high": high, "p": described.ttest_mean(null)[1]}


def with_accuracy(scores: pd.DataFrame) -> pd.DataFrame:
    low, high = proportion_confint(scores["correct"], scores["trials"], method="wilson")
    return scores.assign(accuracy=scores["correct"] / scores["trials"], low=low, high=high)


def accuracy(scores: pd.DataFrame) -> pd.DataFrame:
    """Each block against chance: over people, or for a single person over trials."""
    rows = []
    for key, own in scores.groupby(names := ["group", "visit", *BLOCK]):
        row = _over_people(own["accuracy"], CHANCE)
        if len(own) == 1:
            only = own.iloc[0]
            row |= {
                "low": only["low"],
                "high": only["high"],
                "p": binom_test(int(only["correct"]), int(only["trials"])),
            }
        timeouts = own["timeouts"].sum(skipna=False) / own["trials"].sum()
        rows.append(dict(zip(names, key, strict=True)) | row | {"sd": own["accuracy"].std(), "timeouts": timeouts})
    table = pd.DataFrame(rows).rename(columns={"mean": "accuracy"})
    return table.sort_values("task", key=lambda tasks: tasks.map(TASKS.index), kind="stable")


def anovas(scores: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """Visit is a factor within people if all came every time. Else each person's first counts, and repeaters apart."""
    visits, repeated = scores.groupby("person")["visit"].nunique(), [*BLOCK, "visit"]
    order = pd.to_numeric(scores["visit"], errors="coerce").fillna(scores["visit"].rank(method="dense"))
    first = scores[order == order.groupby(scores["person"]).transform("min")]
    unlimited = first[first["time"] == UNLIMITED]
    tables = {"anova_unlimited": anova(unlimited, ["task"], ["group", "visit"]), "task_pairs": _task_pairs(unlimited)}
    if visits.min() == scores["visit"].nunique():
        return tables | {"anova": anova(scores, repeated, ["group"])}
    return tables | {
        "anova": anova(first, BLOCK, ["group", "visit"]),
        "anova_visits": anova(scores, repeated, ["group"]),
    }


def _task_pairs(scores: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for group, own in scores.groupby("group"):
        tasks = own.pivot(index="person", columns="task", values="accuracy")
        for one, other in combinations([task for task in TASKS if task in tasks], 2):
            rows.append({"group": group, "task": one, "other": other} | _over_people(tasks[one] - tasks[other]))
    return _corrected(rows)


def _corrected(rows: list[Row]) -> pd.DataFrame:
    """With Holm's correction for all of the table's tests."""
    table = pd.DataFrame(rows)
    if rows:
        tested = table["p"].dropna()
        table["p_holm"] = pd.Series(multipletests(tested, method="holm")[1] if len(tested) else [], tested.index, float)
    return table


def _fit(y: pd.Series, *columns: pd.Series) -> Any:
    """Least squares with an intercept, whose first coefficient is the first column's; None if they vary too little."""
    design = np.column_stack([*(column[y.index] for column in columns), np.ones(len(y))])
    return OLS(y.to_numpy(float), design).fit() if len(y) > np.linalg.matrix_rank(design) > len(columns) else None


def _tests(name: str, trials: pd.DataFrame) -> Iterator[Row]:
    """A slope or a contrast is found for each person, and then tested over people."""
    x = trials["x"] / UNITS[name]
    shapes = {"slope": [x]}
    if name == "angle":  # Multiples of 60 degrees are also the larger angles, so their gain is taken beyond the slope.
        shapes |= {"curvature": [x**2, x], "symmetry": [trials["x"] % 60 == 0, x]}
    for shape, columns in shapes.items():
        found = (_fit(own["right"], *columns) for _, own in trials.groupby("person"))
        fits = [fit for fit in found if fit is not None]
        row = {"test": shape} | _over_people(pd.Series([fit.params[0] for fit in fits], dtype=float))
        if len(fits) == 1 and fits[0].ssr > 1e-20:
            row |= dict(zip(("low", "high"), fits[0].conf_int()[0], strict=True)) | {"p": fits[0].pvalues[0]}
        if fits:
            yield row
    if name in ON_GRID:
        levels = trials.groupby(["person", "x"], as_index=False).agg(accuracy=("right", "mean"))
        for found_row in anova(levels, ["x"]).to_dict("records"):
            yield {"test": "any difference", "participants": found_row["participants"], "p": found_row["p_corrected"]}


def effects(trials: pd.DataFrame, predictors: dict[str, pd.Series]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Tests of each predictor on the unlimited trials, and accuracy at its levels or in its fifths."""
    tests, curves = [], []
    for name, values in predictors.items():
        known = trials.assign(x=values, right=trials["right"].astype(float)).dropna(subset="x")
        for (group, task), own in known[known["time"] == UNLIMITED].groupby(["group", "task"]):
            key = {"effect": name, "group": group, "task": task}
            tests += [key | row for row in _tests(name, own)]
            levels = own["x"] if name in ON_GRID else np.ceil(own["x"].rank(pct=True) * BINS)
            for _, rows in own.groupby(levels):
                level = {"level": rows["x"].mean(), "trials": len(rows)}
                curves.append(key | level | _over_people(rows.groupby("person")["right"].mean()))
    return _corrected(tests), pd.DataFrame(curves).rename(columns={"mean": "accuracy"})


def scale_correlations(scores: pd.DataFrame, scales: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Pearson's r of each scale with unlimited accuracy, and the points that it is of: one for each person."""
    keys = ["scale", "group", "task"]
    joined = scores[scores["time"] == UNLIMITED].merge(scales, on="participant")
    points, rows = joined.groupby([*keys, "person"], as_index=False)[["score", "accuracy"]].mean(), []
    for key, own in points.groupby(keys):
        if len(own) >= FEWEST_PAIRS and own["score"].std() > 0 and own["accuracy"].std() > 0:
            r, margin = own["score"].corr(own["accuracy"]), 1.96 / np.sqrt(len(own) - 3)
            low, high = np.tanh(np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)) + np.array([-margin, margin]))
            found = {"participants": len(own), "r": r, "low": low, "high": high}
            rows.append(
                dict(zip(keys, key, strict=True)) | found | {"p": _fit(own["accuracy"], own["score"]).pvalues[0]}
            )
    return _corrected(rows), points
