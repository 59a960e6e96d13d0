"""Figures of the three spatial tasks."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from enactive.report.evidence import Evidence
from enactive.report.figures.style import GREY, INK, grid, legend, panels, series_styles, short

TASKS = ("absolute", "relative", "pointing")
EFFECTS = {
    "angle": "Angle between the two choices, degrees",
    "alignment": "Photo's angle from north, degrees",
    "distance": "Distance between the houses, m",
    "familiarity": "Familiarity, ln(1 + seconds or clicks)",
}


def _as_accuracy(ax: Axes) -> None:
    ax.axhline(0.5, color=GREY, linestyle="--", linewidth=0.8, zorder=0)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _samples(table: pd.DataFrame) -> pd.Series:
    """Each row's group and visit, in words."""
    words = table["group"].fillna("") + (", visit " + table["visit"]).fillna("") if "visit" in table else table["group"]
    return words.fillna("").str.removeprefix(", ").replace("", "all")


def accuracy(evidence: Evidence) -> Figure:
    means, scores = (table.assign(sample=_samples(table)) for table in map(evidence.rows, ("accuracy", "scores")))
    styles, times = series_styles(means["sample"].unique()), sorted(means["time"].unique())
    figure, axes = panels(means["task"].unique(), 3.2, 3, sharey=True)
    for ax, (task, blocks) in zip(axes, means.groupby("task", sort=False), strict=True):
        for row in blocks.itertuples():
            style, width = styles[row.sample], 0.8 / len(styles)
            place = times.index(row.time) + width * (list(styles).index(row.sample) + 0.5) - 0.4
            own = scores.loc[
                (scores[["task", "time", "sample"]] == [task, row.time, row.sample]).all(axis=1), "accuracy"
            ]
            spread = 0.5 * width * (np.arange(len(own)) * 0.618 + 0.5) % (0.5 * width) - 0.25 * width
            ax.plot(place + spread, own, **style, linestyle="", alpha=0.4, rasterized=len(own) > 200)
            ax.plot([place] * 2, [row.low, row.high], color=INK)
            ax.plot(place, row.accuracy, "_", color=INK, markersize=14, markeredgewidth=1.6)
        ax.set(xticks=range(len(times)), xticklabels=times, xlim=(-0.5, len(times) - 0.5))
        _as_accuracy(ax)
    axes[0].set_ylabel("Right answers")
    if len(styles) > 1:
        legend(figure, {short(name): style | {"linestyle": ""} for name, style in styles.items()})
    return figure


def effects(evidence: Evidence) -> Figure:
    table = evidence.rows("curves").assign(sample=_samples)
    samples, shown, styles = table["sample"].unique(), table["effect"].unique(), series_styles(TASKS)
    figure, axes = grid(len(samples), len(shown), 3.0, sharey=True)
    for (sample, effect, task), rows in table.groupby(["sample", "effect", "task"]):
        ax = axes[list(samples).index(sample), list(shown).index(effect)]
        ax.plot(rows["level"], rows["accuracy"], **styles[task])
        ax.fill_between(rows["level"], rows["low"], rows["high"], color=styles[task]["color"], alpha=0.15, linewidth=0)
        ax.set_xlabel(EFFECTS[effect], fontsize=7.5)
        if effect in ("angle", "alignment"):
            ax.set_xticks(range(0, 181, 30))
    for ax in axes.flat:
        _as_accuracy(ax)
    for ax, sample in zip(axes[:, 0], samples, strict=True):
        ax.set(ylabel="Right answers", title=short(sample) * (len(samples) > 1), ylim=(-0.02, 1.02))
    legend(figure, {task: styles[task] for task in TASKS if task in set(table["task"])})
    return figure


def scales(evidence: Evidence) -> Figure:
    found, styles = evidence.by("scale", "scale_points"), series_styles(TASKS)
    figure, axes = panels(found, 2.8, 3, sharey=True)
    for ax, table in zip(axes, found.values(), strict=True):
        for task, rows in table.groupby("task"):
            ax.plot(rows["score"], rows["accuracy"], **styles[task], linestyle="", alpha=0.6)
        ax.set_xlabel("Score")
        _as_accuracy(ax)
    axes[0].set_ylabel("Right answers")
    legend(figure, {task: styles[task] | {"linestyle": ""} for task in evidence.by("task", "scale_points")})
    return figure
