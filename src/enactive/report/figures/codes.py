"""Networks side by side on the same frames: what their codes hold, how alike they are, and what moves them."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter, PercentFormatter, StrMethodFormatter

from enactive.report.evidence import Evidence, Missing
from enactive.report.figures.style import (
    GREY,
    INK,
    PALETTE,
    Style,
    dot_rows,
    grid,
    legend,
    network_styles,
    plate,
    rows_height,
    short,
)

CHANGES = {
    "none": "as it was",
    "noise": "pixel noise",
    "light": "another light",
    "theme": "unseen theme",
    "door": "door removed",
    "other_frame": "another frame",
}
CHANCE: Style = {"color": INK, "marker": "|", "linestyle": "", "markersize": 7}
MOST_ANNOTATED = 13


def readout(evidence: Evidence) -> Figure:
    table = evidence.rows("readout", status="ok")
    measures, styles = evidence.by("measure", "readout", status="ok"), network_styles(evidence, table["network"])
    counts = [own["target"].nunique() for own in measures.values()]
    height = sum(rows_height(count, len(styles)) for count in counts) / len(counts)
    figure, axes = grid(len(measures), 1, height, height_ratios=counts)
    for (ax,), (measure, own) in zip(axes, measures.items(), strict=True):
        dot_rows(ax, own, "target", "score", styles, chance="shuffled")
        ax.set_xlabel(measure.capitalize())
    legend(figure, styles | {"shuffled targets": CHANCE})
    return figure


def selectivity(evidence: Evidence) -> Figure:
    best = evidence.rows("selectivity")
    styles = network_styles(evidence, best["network"])
    figure, ((top, count),) = grid(1, 2, rows_height(best["label"].nunique(), len(styles)), sharey=True)
    dot_rows(top, best.assign(strength=best["selectivity"].abs()), "label", "strength", styles, chance="chance")
    dot_rows(count, best, "label", "selective_units", styles)
    top.set(xlabel="Selectivity of the best unit", xlim=(0, 1))
    count.set(xlabel="Units above the chance level", xlim=(0, None))
    legend(figure, styles | {"chance": CHANCE})
    return figure


def spectrum(evidence: Evidence) -> Figure:
    networks = evidence.by("network", "spectrum")
    styles = network_styles(evidence, networks)
    figure, ((curves, ax),) = grid(1, 2, 3.0, width_ratios=[3, 2])
    for name, own in networks.items():
        curves.plot(own["component"], own["cumulative"], **styles[name], markevery=[0])
    curves.set(xscale="log", xlabel="Principal components", ylabel="Share of the variance", ylim=(0, 1.01))
    curves.xaxis.set(major_formatter=StrMethodFormatter("{x:g}"), minor_formatter=NullFormatter())
    curves.yaxis.set_major_formatter(PercentFormatter(1))
    sizes = evidence.rows("dimension")
    colours = [styles[name]["color"] for name in sizes["network"]]
    bars = ax.barh(
        range(len(sizes)), sizes["effective_dimension"], color=colours, tick_label=sizes["network"].map(short)
    )
    ax.bar_label(bars, fmt="%.1f", padding=3)
    ax.set_xlabel("Effective dimension")
    ax.invert_yaxis()
    legend(figure, styles)
    return figure


def similarity(evidence: Evidence) -> Figure:
    table = evidence.rows("similarity")
    layered = table["layer"].nunique() > 1
    one, two = (table[f"{side}network"] + (": " + table[f"{side}layer"] if layered else "") for side in ("", "other_"))
    names = list(one.unique())
    figure, (axes,) = grid(1, 2, min(5.4, 2.6 + 0.25 * len(names)), sharey=True)
    for ax, (column, title) in zip(axes, {"cka": "CKA", "rsa": "Representational similarity"}.items(), strict=True):
        cells = table[column].where(table["status"] == "ok").set_axis([one, two]).unstack().loc[names, names].to_numpy()
        image = ax.imshow(cells, cmap="cividis", vmin=0, vmax=1)
        labels = [short(name) for name in names]
        ax.set_xticks(range(len(names)), labels, rotation=50, ha="right", rotation_mode="anchor", fontsize=7)
        ax.set_yticks(range(len(names)), labels, fontsize=7)
        ax.set_title(title)
        for (row, place), value in np.ndenumerate(cells if len(names) <= MOST_ANNOTATED else []):
            if np.isfinite(value):
                ax.text(
                    place, row, f"{value:.2f}", ha="center", va="center", size=6, color="white" if value < 0.6 else INK
                )
    figure.colorbar(image, ax=axes, shrink=0.6)
    return figure


def changes(evidence: Evidence) -> Figure:
    return plate({CHANGES.get(name, name): row for name, row in evidence.plate("changes").items()}, upright=True)


def robustness(evidence: Evidence) -> Figure:
    table = evidence.rows("robustness", status="ok").replace({"intervention": CHANGES})
    styles = network_styles(evidence, table["network"])
    figure, (axes,) = grid(1, 2, rows_height(table["intervention"].nunique(), len(styles)), sharex=True, sharey=True)
    for ax, measure in zip(axes, ("code", "output"), strict=True):
        dot_rows(ax, table[table["measure"] == measure], "intervention", "shift", styles, interval=True)
        ax.axvline(1, color=GREY, linestyle=":")
        ax.set(title=f"The {measure}", xlabel="Distance moved, relative to another frame")
    ax.set_xlim(left=0)
    legend(figure, styles)
    return figure


def invariance(evidence: Evidence) -> Figure:
    table = evidence.rows("invariance", status="ok").replace({"intervention": CHANGES})
    if not (table["shift"] > 0).any():
        raise Missing("no code moves with light or theme")
    styles = network_styles(evidence, table["network"])
    figure, ((ax,),) = grid(1, 1, rows_height(table["intervention"].nunique(), len(styles)) + 0.3)
    dot_rows(ax, table, "intervention", "shift", styles, interval=True)
    ax.axvline(1, color=GREY, linestyle=":")
    ax.set(xlabel="Distance that the code moves, relative to removing the door", xlim=(0, None))
    legend(figure, styles)
    return figure


def silencing(evidence: Evidence) -> Figure:
    table = evidence.rows("silencing")
    figure, ((ax,),) = grid(1, 1, rows_height(len(table), 2))
    styles = {name: {"color": PALETTE[0], "marker": "o"} for name in table["network"]}
    dot_rows(ax, table, "condition", "change", styles, interval=True)
    counts = table["silenced_units"].fillna("").str.split().str.len()
    silenced = counts.map(", {} units silenced".format).where(counts > 0, "")
    ax.set_yticklabels(table["condition"] + silenced + " (" + table["measure"] + table["mean"].map(" {:.3g})".format))
    ax.axvline(0, color=GREY, linestyle=":")
    ax.set_xlabel(
        f"{'Floors' if evidence.in_tower else 'Reward'} gained or lost in the same {table['episodes'].iloc[0]} episodes"
    )
    return figure
