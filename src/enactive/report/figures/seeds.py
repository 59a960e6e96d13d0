"""Figures of a study with many seeds. Every seed is a point or a line."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from enactive.report import published
from enactive.report.evidence import Evidence
from enactive.report.figures.style import GREY, INK, PALETTE, WASH, Style, grid, legend, panels, short, steps_axis

SEEN: dict[str, Style] = {"agent": {"color": PALETTE[1], "marker": "s"}, "expert": {"color": PALETTE[0], "marker": "o"}}
SEEN["random"] = SEEN["expert"]
WHOSE = {"agent": "the agent's", "expert": "the expert's", "random": "a random policy's"}
POINT: Style = {"linestyle": "", "markersize": 4, "alpha": 0.75, "clip_on": False}
MEANINGS = {
    "mean_floor": "mean floor",
    "mean_reward": "mean reward",
    "value_rise": "change in value on the approach",
    "value_drop": "value on finished less failed floors",
    "active_fraction": "share of units active",
    "own_actions": "sum of squared correlations",
    "other_actions": "sum of squared correlations",
    "door_r": "highest correlation",
    "distance_ratio": "distance ratio",
    "light_to_door": "shift, over that for a door",
    "theme_to_door": "shift, over that for a door",
    "pairs_1": "accuracy",
    "pairs_5": "accuracy",
    "prototype_5": "accuracy",
    "checkpoint_cka": "CKA with the final code",
    "seed_cka": "CKA between seeds",
    "noise_shift": "relative shift",
    "theme_shift": "relative shift",
}
COLUMNS = {
    "active_fraction": "Units active",
    "never_active_fraction": "Never active",
    "dead_fraction": "Units dead",
    "gini": "Gini coefficient",
}


def _bands(ax: Axes, names: list[str]) -> None:
    for place in range(0, len(names), 2):
        ax.axhspan(place - 0.5, place + 0.5, color=WASH, zorder=0)
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.5, -0.5)


def _frames(evidence: Evidence) -> dict[str, Style]:
    seen = set(evidence.rows("measures")["seen"])
    return {f"on {WHOSE[name]} frames": style | {"linestyle": ""} for name, style in SEEN.items() if name in seen}


def conditions(evidence: Evidence) -> Figure:
    table = evidence.rows("measures")
    baselines = table[(table["condition"] == "agent") & (table["network"] != "trained")]
    table = pd.concat([baselines.assign(condition="untrained or random"), table[table["network"] == "trained"]])
    names = list(table["condition"].unique())
    columns = COLUMNS | {f"mean_{evidence.score}": f"Mean {evidence.score}"}
    figure, axes = grid(1, len(columns), 1.1 + 0.32 * len(names), sharey=True)
    for ax, (measure, title) in zip(axes[0], columns.items(), strict=True):
        for seen, rows in table[table["measure"] == measure].groupby("seen"):
            heights = rows["condition"].map(names.index) + {"agent": -0.17, "expert": 0.17, "random": 0.17}.get(seen, 0)
            ax.plot(rows["value"], heights, **SEEN.get(seen, {"color": INK, "marker": "D"}), **POINT)
        ax.set_title(title)
        ax.locator_params(axis="x", nbins=2 if measure in COLUMNS else 4)
        ax.set_xlim(None if measure == "mean_reward" else 0, 1 if measure in COLUMNS else None)
        _bands(ax, [short(name) for name in names])
    for ax in axes[0, :3]:
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    axes[0, 0].axvline(published.ACTIVE_FRACTION[0], color=GREY, linestyle="--", linewidth=1)
    styles = _frames(evidence)
    legend(figure, styles | {"published agent": {"color": GREY, "linestyle": "--"}})
    return figure


def history(evidence: Evidence) -> Figure:
    found = evidence.by("condition", "history")
    styles: dict[str, Style] = {
        "active_fraction": {"color": PALETTE[0]},
        "dead_fraction": {"color": PALETTE[5], "linestyle": ":"},
    }
    floor: Style = {"color": GREY, "linestyle": "--"}
    figure, axes = panels(found, 1.9, 4, sharey=True)
    lowest, highest = evidence.rows("history")["training_score"].agg(["min", "max"]).fillna(0)
    lowest, highest = (0, max(10, highest)) if evidence.in_tower else (lowest, highest)
    for ax, table in zip(axes, found.values(), strict=True):
        for _, rows in table.groupby("seed"):
            for column, style in styles.items():
                ax.plot(rows["step"], rows[column], **style, linewidth=1, clip_on=False)
            ax.plot(rows["step"], (rows["training_score"] - lowest) / (highest - lowest or 1), **floor, linewidth=0.8)
        ax.set_ylim(0, 1)
        ax.yaxis.set_major_formatter(PercentFormatter(1))
        steps_axis(ax)
    named = {COLUMNS[column]: style for column, style in styles.items()}
    legend(figure, named | {f"{evidence.score.title()} in training, from {lowest:.3g} to {highest:.3g}": floor})
    return figure


def claims(evidence: Evidence) -> Figure:
    found, tests = evidence.by("claim", "claim_seeds"), evidence.rows("claims")
    figure, axes = panels(found, 1.45, 3)
    for ax, (claim, points) in zip(axes, found.items(), strict=True):
        rows = tests[(tests["claim"] == claim) & (tests["seeds"] > 0)]
        for place, row in enumerate(rows.itertuples()):
            own = points.loc[(points["recipe"] == row.recipe) & (points["seen"] == row.seen), "value"]
            ax.plot(own, np.full(len(own), place - 0.12), **SEEN.get(row.seen, {"color": INK, "marker": "D"}), **POINT)
            ax.hlines(place + 0.18, row.low, row.high, color=INK, linewidth=1.2)
        ax.axvline(row.bar, color=PALETTE[5], linewidth=1)
        if not np.isnan(row.published):
            ax.axvline(row.published, color=GREY, linestyle="--", linewidth=1)
        ax.set_title(textwrap.fill(f"{row.number}. {claim}", 36), fontweight="bold")
        less, side = f" less {row.against}" * isinstance(row.against, str), "above" if row.above else "below"
        ax.set_xlabel(f"{MEANINGS[row.measure]}{less}: claimed {side}", fontsize=7)
        ax.locator_params(axis="x", nbins=4)
        _bands(ax, [short(name) for name in rows["recipe"]])
    styles = _frames(evidence)
    lines = {
        "95% interval": {"color": INK},
        "bar": {"color": PALETTE[5]},
        "published": {"color": GREY, "linestyle": "--"},
    }
    legend(figure, styles | lines)
    return figure
