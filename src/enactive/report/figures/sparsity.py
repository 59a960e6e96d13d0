"""Which units are active, how many at once, and how that changed in training."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.ticker import MaxNLocator, PercentFormatter

from enactive.report import published
from enactive.report.evidence import Evidence
from enactive.report.figures.style import (
    INK,
    PALETTE,
    Style,
    grid,
    legend,
    network_styles,
    panels,
    series_styles,
    short,
    steps_axis,
)

DEAD = PALETTE[5]
PUBLISHED_LINES: dict[str, Style] = {
    "published agent": {"color": INK, "linestyle": "--", "linewidth": 1},
    "published untrained": {"color": INK, "linestyle": ":", "linewidth": 1},
}


def units(evidence: Evidence) -> Figure:
    layers = list(evidence.rows("units").groupby(["network", "layer"], sort=False))
    order = list(dict.fromkeys(layer for (_, layer), _ in layers))
    layers.sort(key=lambda item: order.index(item[0][1]))
    figure, axes = panels([name for (name, _), _ in layers], 2.9, most_columns=4)
    for ax, ((_, layer), own) in zip(axes, layers, strict=True):
        image = _unit_grid(ax, own)
        ax.set_xlabel(f"{short(layer)}: {own['dead'].sum()} dead of {len(own)}")
    figure.colorbar(image, ax=axes, label="Share of frames active", format=PercentFormatter(1), shrink=0.75)
    return figure


def _unit_grid(ax: Axes, own: pd.DataFrame) -> AxesImage:
    side = math.ceil(math.sqrt(len(own)))
    cells = np.full(side * math.ceil(len(own) / side), np.nan)
    cells[: len(own)] = own["active_fraction"]
    image = ax.imshow(cells.reshape(-1, side), cmap="cividis", vmin=0, vmax=1, interpolation="none")
    row, column = np.divmod(own.loc[own["dead"], "unit"].to_numpy(), side)
    ax.plot(column, row, "x", color=DEAD, markersize=min(8, 80 / side), markeredgewidth=min(1.2, 20 / side))
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)
    return image


def active_counts(evidence: Evidence) -> Figure:
    counts = evidence.by("network", "active_counts")
    styles = network_styles(evidence, counts)
    figure, axes = grid(len(counts), 1, 0.9 + 0.8 / len(counts), sharex=True)
    for (ax,), (name, own) in zip(axes, counts.items(), strict=True):
        size = evidence.row("sparsity", network=name)["units"]
        frames = own.set_index("active_units")["frames"].reindex(range(size + 1), fill_value=0)
        ax.stairs(frames, (np.arange(size + 2) - 0.5) / size, fill=True, color=styles[name]["color"], linewidth=0)
        ax.set_title(f"{name} ({evidence.health(name)})")
        ax.set_ylabel("Frames")
        for share, style in zip(published.ACTIVE_FRACTION, PUBLISHED_LINES.values(), strict=True):
            ax.axvline(share, **style)
    ax.set(xlim=(-0.01, 1.01), xlabel="Share of units active in a frame")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    legend(figure, PUBLISHED_LINES)
    return figure


def history(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "sparsity_history")
    layers = sorted(set(evidence.rows("sparsity_history")["layer"]), key=lambda layer: (layer != "visual", layer))
    styles = series_styles(layers)
    titles = {"active_fraction": "Share of units active", "gini": "Gini coefficient", "dead_units": "Dead units"}
    figure, axes = grid(len(networks), 4, 2.7)
    for (name, checkpoints), (competence, *others) in zip(networks.items(), axes, strict=True):
        scored = checkpoints[checkpoints["status"] == "ok"].drop_duplicates("step")
        competence.plot(scored["step"], scored[f"mean_{evidence.score}"], color="black", marker="o")
        competence.set_title(f"Competence: mean {evidence.score}")
        competence.set_ylim(bottom=0 if evidence.in_tower else None)
        if len(networks) > 1:
            competence.set_ylabel(short(name), fontweight="bold")
        for ax, (column, title) in zip(others, titles.items(), strict=True):
            for layer, own in checkpoints.groupby("layer"):
                ax.plot(own["step"], own[column], **styles[layer], clip_on=False)
            ax.set(title=title, ylim=(0, checkpoints["units"].max() if column == "dead_units" else 1))
            ax.sharex(competence)
        others[0].yaxis.set_major_formatter(PercentFormatter(1))
        others[2].yaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        for ax in (competence, *others):
            steps_axis(ax)
    legend(figure, {f"{short(layer)} code": style for layer, style in styles.items()})
    return figure
