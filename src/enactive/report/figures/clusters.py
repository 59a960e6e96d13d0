"""Clusters of the code, and how they go with actions and with what is in view."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from enactive.report import published
from enactive.report.evidence import Evidence
from enactive.report.figures.style import (
    FAINT,
    GREY,
    INK,
    Style,
    grid,
    legend,
    network_styles,
    note,
    panels,
    series_styles,
    short,
    stacked,
)

CLUSTERS = series_styles(f"cluster {cluster}" for cluster in range(published.K))
CHANCE: Style = {"color": INK, "linestyle": "--", "linewidth": 1}
DARK_CELL = 0.55  # The |r| from which a cell is dark enough to need white figures.


def choice_of_k(evidence: Evidence) -> Figure:
    tried, sizes = evidence.by("network", "choice_of_k"), evidence.by("network", "clusters")
    styles = network_styles(evidence, tried)
    figure, ((within, silhouette, shares),) = grid(1, 3, 2.9)
    for name, own in tried.items():
        scored = own[own["status"] == "ok"]
        within.plot(own["k"], own["within_variance"], **styles[name])
        silhouette.plot(scored["k"], scored["silhouette"], **styles[name])
    for ax, title in ((within, "Variance left within clusters"), (silhouette, "Silhouette (higher is better)")):
        ax.axvline(published.K, color=GREY, linestyle=":", linewidth=1)
        ax.set(title=title, xlabel="Number of clusters, k")
    silhouette.sharex(within)
    within.set_ylim(bottom=0)
    _grouped_bars(shares, sizes, "share", styles)
    shares.set(title=f"Share of frames at k = {published.K}", xlabel="Cluster")
    for ax in (within, shares):
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    _network_legend(figure, styles)
    return figure


def action_lags(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "action_lags")
    columns = max(own["action"].nunique() for own in networks.values())
    figure, axes = grid(len(networks), columns, 2.4, sharex=True, sharey=True)
    for (name, own), row in zip(networks.items(), axes, strict=True):
        for ax, (action, curves) in zip(row, own.groupby("action", sort=False), strict=False):
            _lag_curves(ax, curves, markers=False)
            ax.set_title(stacked(action), fontsize=8)
        row[0].set_ylabel(f"{short(name)}\nr")
    for ax in axes[-1]:
        ax.set_xlabel("Lag (frames)")
    legend(figure, CLUSTERS)
    return figure


def action_bars(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "cluster_actions")
    figure, axes = panels(networks, 2.3, most_columns=1, sharey=True)
    for ax, own in zip(axes, networks.values(), strict=True):
        groups = {f"cluster {cluster}": bars for cluster, bars in own.groupby("cluster")}
        _grouped_bars(ax, groups, "r", CLUSTERS)
        actions = own["action"].unique()
        ax.set_xticks(range(len(actions)), map(stacked, actions))
        ax.axhline(0, color=GREY, linewidth=0.8)
        ax.set_ylabel("Mean r")
    legend(figure, CLUSTERS)
    return figure


def sum_of_squares(evidence: Evidence) -> Figure:
    clusters = evidence.by("network", "sum_of_squares")
    styles = network_styles(evidence, clusters)
    figure, ((by_cluster, by_k),) = grid(1, 2, 2.9)
    _grouped_bars(by_cluster, clusters, "sum_of_squares", styles)
    by_cluster.set(title=f"Each cluster at k = {published.K}", xlabel="Cluster", ylabel="Sum of squared r")
    for name, own in evidence.by("network", "action_association").items():
        by_k.plot(own["k"], own["sum_of_squares"], **styles[name])
        by_k.plot(own["k"], own["chance"], **CHANCE | {"color": styles[name]["color"]})
    by_k.axvline(published.K, color=GREY, linestyle=":", linewidth=1)
    by_k.set(title="All clusters, at every k", xlabel="Number of clusters, k")
    by_k.set_ylim(bottom=0)
    _network_legend(figure, styles | {"chance": CHANCE})
    return figure


def door_lags(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "label_lags", label=published.LEVEL_DOOR)
    figure, axes = panels(networks, 3.0, sharey=True)
    for ax, (name, curves) in zip(axes, networks.items(), strict=True):
        _lag_curves(ax, curves, markers=True)
        for level in evidence.maybe("label_peaks", network=name, label=published.LEVEL_DOOR, status="ok")["chance"]:
            ax.axhline(level, **CHANCE)
        ax.set(xlabel="Lag (frames)", ylabel="r with a level door in view")
    legend(figure, CLUSTERS | {"chance": CHANCE}, columns=7)
    return figure


def labels(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "cluster_labels")
    most = max(own["label"].nunique() for own in networks.values())
    figure, axes = panels(networks, 1.0 + 0.26 * most)
    for ax, own in zip(axes, networks.values(), strict=True):
        names = list(own["label"].unique())
        cells = own.assign(r=own["r"].where(own["status"] == "ok")).pivot(index="label", columns="cluster", values="r")
        r = cells.loc[names].to_numpy()
        ax.imshow(r, cmap="RdBu_r", vmin=-1, vmax=1, aspect="auto", interpolation="none")
        for (row, column), value in np.ndenumerate(r):
            text = "\N{EN DASH}" if np.isnan(value) else f"{value:z.2f}".replace("-", "\N{MINUS SIGN}")
            ax.text(column, row, text, ha="center", va="center", color="white" if abs(value) > DARK_CELL else INK)
        ax.set_yticks(range(len(names)), map(short, names))
        ax.set(xlabel="Cluster", xticks=cells.columns)
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0)
    return figure


def action_geometry(evidence: Evidence) -> Figure:
    return _ratios(evidence, evidence.by("network", "action_geometry"), "action")


def label_geometry(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "label_geometry", present=True)
    return _ratios(
        evidence, {name: own.assign(label=own["label"].map(short)) for name, own in networks.items()}, "label"
    )


def _ratios(evidence: Evidence, networks: dict[str, pd.DataFrame], kind: str) -> Figure:
    """Each class's distance and variance ratio as a dot, against the line at 1."""
    rows = pd.concat(networks.values())
    places = {name: place for place, name in enumerate(rows[kind].unique())}
    styles = network_styles(evidence, networks)
    figure, (axes,) = grid(1, 2, 1.2 + 0.28 * len(places), sharey=True)
    for ax, (column, title) in zip(
        axes, {"distance_ratio": "Distance", "variance_ratio": "Variance"}.items(), strict=True
    ):
        for name, own in networks.items():
            valued = own[own["status"] == "ok"]
            ax.plot(valued[column], valued[kind].map(places), linestyle="", markersize=6, **styles[name])
        ax.axvline(1, color=INK, linewidth=0.8)
        ax.grid(axis="y", color=FAINT, linewidth=0.6)
        ax.set(title=f"{title} ratio", xlabel="Within the class, relative to all frames")
        ax.margins(x=0.1)
    void = {name: own["status"].iloc[0] for name, own in rows.groupby(kind) if (own["status"] != "ok").all()}
    axes[0].set_yticks(range(len(places)), [f"{name} ({void[name]})" if name in void else name for name in places])
    axes[0].set_ylim(len(places) - 0.5, -0.5)
    _network_legend(figure, {name: style | {"linestyle": ""} for name, style in styles.items()})
    return figure


def _lag_curves(ax: Axes, curves: pd.DataFrame, *, markers: bool) -> None:
    ax.axhline(0, color=FAINT, linewidth=1)
    ax.axvline(0, color=FAINT, linewidth=1)
    for cluster, own in curves[curves["status"] == "ok"].groupby("cluster"):
        ax.plot(own["lag"], own["r"], markevery=1 if markers else 5, **CLUSTERS[f"cluster {cluster}"])
    ax.set_xticks(curves["lag"].unique()[::5])
    if (curves["status"] != "ok").all():
        note(ax, "no value")


def _grouped_bars(ax: Axes, groups: dict[str, pd.DataFrame], column: str, styles: dict[str, Style]) -> None:
    """At each whole number, one bar from each group: the group's rows in order."""
    width = 0.8 / len(groups)
    for place, (name, own) in enumerate(groups.items()):
        middles = np.arange(len(own)) - 0.4 + (place + 0.5) * width
        ax.bar(middles, own[column], width=0.92 * width, color=styles[name]["color"])
        ax.set_xticks(range(len(own)))


def _network_legend(figure: Figure, styles: dict[str, Style]) -> None:
    legend(figure, {short(name): style for name, style in styles.items()}, columns=4)
