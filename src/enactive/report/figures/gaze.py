"""Figures of what people looked at, and where they went."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.image import imread
from matplotlib.ticker import PercentFormatter

from enactive.data.results import MAP
from enactive.report.evidence import Evidence
from enactive.report.figures.style import FAINT, GREY, INK, PALETTE, grid, legend, panels, short

KINDS = {"house": PALETTE[0], "other": PALETTE[2], "sky": PALETTE[4], "lost": GREY}
MOST_NAMED, MOST_PATHS = 30, 40
LABEL = {"facecolor": "white", "edgecolor": "none", "pad": 1, "alpha": 0.85}
HEAT_BIN = (0.02, 0.1)


def _city(evidence: Evidence, ax: Axes, title: str) -> None:
    for edges in evidence.maybe("map").itertuples():
        if (evidence.folder / MAP).is_file():
            extent = (edges.west, edges.east, edges.south, edges.north)
            ax.imshow(imread(evidence.folder / MAP), extent=extent, alpha=0.35, zorder=0)
    ax.set(title=title, xlabel="East, m", ylabel="North, m", aspect="equal")


def shares(evidence: Evidence) -> Figure:
    table = evidence.rows("recordings").sort_values("lost_fraction", ascending=False)
    figure, ((ax,),) = grid(1, 1, 1.1 + 0.2 * min(len(table), MOST_NAMED))
    named, before = len(table) <= MOST_NAMED, np.zeros(len(table))
    for kind, colour in KINDS.items():
        ax.barh(range(len(table)), table[f"{kind}_fraction"], 0.8 if named else 1, before, color=colour)
        before += table[f"{kind}_fraction"]
    ax.set_yticks(range(len(table) * named), map(short, table["participant"][: len(table) * named]))
    ax.set(xlim=(0, 1), xlabel="Share of samples", ylabel="Participant")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    legend(figure, {kind: {"color": colour, "linewidth": 7} for kind, colour in KINDS.items()})
    return figure


def validation(evidence: Evidence) -> Figure:
    table = evidence.rows("validation")
    figure, ((early, late),) = grid(1, 2, 2.8, sharey=True)
    for ax, column, label in ((early, "minutes", "the session began"), (late, "since_calibration", "a calibration")):
        ax.plot(table[column], table["error"], "o", color=PALETTE[0], alpha=0.6)
        ax.set_xlabel(f"Minutes since {label}")
    early.set(ylabel="Error, degrees", ylim=(0, None))
    return figure


def paths(evidence: Evidence) -> Figure:
    figure, ((walked, covered),) = grid(1, 2, 4.9, sharex=True, sharey=True)
    for place, rows in enumerate(list(evidence.by("participant", "paths").values())[:MOST_PATHS]):
        walked.plot(rows["east"], rows["north"], color=PALETTE[place % 7], linewidth=0.9, rasterized=True)
    cells = evidence.rows("cells")
    dots = covered.scatter(
        cells["east"], cells["north"], 26, cells["seconds"], marker="s", norm="log", linewidths=0, rasterized=True
    )
    figure.colorbar(dots, label="Seconds, all participants", shrink=0.6, format="%g")
    _city(evidence, walked, "Paths")
    _city(evidence, covered, "Time in each 10 m cell")
    return figure


def houses(evidence: Evidence) -> Figure:
    table, dwell = evidence.rows("houses"), evidence.rows("dwell")
    figure, ((city, scatter),) = grid(1, 2, 4.6)
    city.scatter(
        table["east"],
        table["north"],
        3 + 200 * table["seconds"] / table["seconds"].max(),
        PALETTE[0],
        alpha=0.7,
        linewidths=0,
    )
    _city(evidence, city, "Dwell on each house, as area")
    scatter.plot(dwell["mean_distance"], dwell["seconds"], ".", color=PALETTE[0], alpha=0.5, rasterized=True)
    scatter.set(xlabel="Mean viewing distance, m", ylabel="Dwell, s", yscale="log", title="Each participant's houses")
    scatter.yaxis.set(major_formatter="{x:g}", minor_formatter="")
    return figure


def graph(evidence: Evidence) -> Figure:
    people = evidence.rows("recordings", in_graph=True)["participant"]
    table, edges = evidence.rows("houses").set_index("collider"), evidence.rows("edges")
    pairs = edges[edges["participant"].isin(people)].groupby(["collider", "other"]).size()
    ends = np.stack([table.loc[pairs.index.get_level_values(end), ["east", "north"]] for end in (0, 1)], axis=1)
    figure, ((city, degrees),) = grid(1, 2, 4.6, width_ratios=[3, 2])
    city.add_collection(
        LineCollection(list(ends), colors=GREY, linewidths=0.15 + 0.6 * pairs / len(people), rasterized=True)
    )
    shown, landmarks = table[table["degree"] > 0], table[table["landmark"]]
    city.plot(shown["east"], shown["north"], ".", color=PALETTE[0])
    city.plot(landmarks["east"], landmarks["north"], "D", color=PALETTE[5], markersize=6)
    for name, row in landmarks.iterrows():
        city.annotate(
            short(name), (row["east"], row["north"]), (5, 4), textcoords="offset points", fontsize=7, bbox=LABEL
        )
    _city(evidence, city, "Houses gazed at in turn")
    degrees.hist(
        [shown.loc[~shown["landmark"], "degree"], landmarks["degree"]], 15, stacked=True, color=[PALETTE[0], PALETTE[5]]
    )
    degrees.set(xlabel="Degree, mean over participants", ylabel="Houses")
    legend(figure, {"landmark": {"color": PALETTE[5], "marker": "D", "linestyle": ""}})
    return figure


def movement(evidence: Evidence) -> Figure:
    states = evidence.by("state", "movement")
    figure, axes = grid(1, 3, 2.3, sharey=True)
    labels = {"right": "Mean gaze, to the right", "up": "Mean gaze, upward", "right_sd": "Spread from side to side"}
    for ax, (column, label) in zip(axes[0], labels.items(), strict=True):
        for place, rows in enumerate(states.values()):
            ax.plot(rows[column], np.full(len(rows), place), "o", color=PALETTE[0], alpha=0.6)
            ax.plot(rows[column].mean(), place, "|", color=INK, markersize=13)
        ax.axvline(0, color=FAINT, zorder=0)
        ax.set(xlabel=label, yticks=range(len(states)), yticklabels=list(states), ylim=(len(states) - 0.5, -0.5))
    return figure


def heat(evidence: Evidence) -> Figure:
    sets = evidence.by("points", "heat")
    figure, axes = panels(sets, 3.4, 3, sharex=True, sharey=True)
    for ax, (name, rows) in zip(axes, sets.items(), strict=True):
        edges = [
            np.arange(rows[column].min() - step / 2, rows[column].max() + step, step)
            for column, step in zip(("right", "ln_distance"), HEAT_BIN, strict=True)
        ]
        ax.hist2d(
            rows["right"],
            rows["ln_distance"],
            edges,
            weights=rows["share"],
            cmap="Blues",
            norm=PowerNorm(0.5),
            rasterized=True,
        )
        peaks = evidence.rows("heat_peaks", points=name)
        ax.plot(peaks["right"], peaks["ln_distance"], "x", color=PALETTE[5], markersize=7)
        ax.set(xlabel="Gaze, to the right", xlim=(-0.5, 0.5), ylim=(-0.5, 6))
    axes[0].set_ylabel("Distance, m")
    axes[0].set_yticks(np.log(metres := [1, 3, 10, 30, 100, 300]), map(str, metres))
    return figure
