"""t-SNE maps of the code, coloured in turn by action, content, floor and cluster."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import BoundaryNorm
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from matplotlib.ticker import MaxNLocator

from enactive.data.results import decode_picture
from enactive.report import published
from enactive.report.evidence import Evidence, Missing
from enactive.report.figures.style import FAINT, GREY, INK, PALETTE, Style, grid, legend, note, panels, short

HEIGHT = 4.6
BACKGROUND = "#c3c9d0"
NOTHING_SHOWN = "no_door"  # A label of absence, which is left grey.
MOST_COLOURED = 7
THUMBNAILS = 2  # For each cluster.
THUMBNAIL_POINTS = 58


def by_action(evidence: Evidence) -> Figure:
    maps = _maps(evidence, "frames")
    combinations = evidence.rows("action_combinations")
    named = combinations.loc[combinations["action"] == combinations["combination"], "action"].unique()
    colours = dict(zip(named[:MOST_COLOURED], PALETTE, strict=False))
    figure, axes = _panels(maps)
    for ax, (name, places) in zip(axes, maps.items(), strict=True):
        source = evidence.source(name)
        places = places.merge(evidence.rows("frames", source=source), on="frame")
        _points(ax, places, c=places["action"].map(colours).fillna(BACKGROUND).to_list())
        doors = evidence.maybe("frame_labels", source=source, label=published.LEVEL_DOOR)["frame"]
        _points(ax, places[places["frame"].isin(doors)], s=22, facecolors="none", edgecolors=INK, linewidths=0.35)
    ring = {"level door in view": {"color": INK, "marker": "o", "fillstyle": "none", "linestyle": "", "markersize": 7}}
    names = {short(name): colour for name, colour in colours.items()} | {"other actions": BACKGROUND}
    legend(
        figure, _dots(names) | (ring if len(evidence.maybe("labels", label=published.LEVEL_DOOR)) else {}), columns=3
    )
    return figure


def by_content(evidence: Evidence) -> Figure:
    maps = _maps(evidence, "labels")
    counts = evidence.rows("labels")
    shown = counts[(counts["frames"] > 0) & (counts["label"] != NOTHING_SHOWN)].drop_duplicates("label")
    commonest_first = shown.sort_values("frames", ascending=False, kind="stable")["label"].iloc[:MOST_COLOURED]
    colours = dict(zip(commonest_first, PALETTE, strict=False))
    figure, axes = _panels(maps)
    for ax, (name, places) in zip(axes, maps.items(), strict=True):
        _points(ax, places, color=BACKGROUND)
        for label, colour in colours.items():
            frames = evidence.maybe("frame_labels", source=evidence.source(name), label=label)["frame"]
            _points(ax, places[places["frame"].isin(frames)], color=colour)
    names = {short(label): colour for label, colour in colours.items()}
    legend(figure, _dots(names | {"none of these": BACKGROUND}), columns=4)
    return figure


def by_floor(evidence: Evidence) -> Figure:
    if not evidence.in_tower:
        raise Missing("only the tower has floors")
    maps, floors = _maps(evidence, "frames"), evidence.rows("frames")["floor"]
    steps = BoundaryNorm(np.arange(floors.min() - 0.5, floors.max() + 1), colormaps["viridis"].N)
    figure, axes = _panels(maps)
    for ax, (name, places) in zip(axes, maps.items(), strict=True):
        places = places.merge(evidence.rows("frames", source=evidence.source(name)), on="frame")
        _points(ax, places, c=places["floor"], cmap="viridis", norm=steps)
    ticks = MaxNLocator(integer=True, min_n_ticks=1)
    figure.colorbar(ax.collections[0], ax=axes, label="Floor", ticks=ticks, shrink=0.7, aspect=30).minorticks_off()
    return figure


def by_cluster(evidence: Evidence) -> Figure:
    maps = evidence.by("network", "tsne")
    figure, axes = _panels(maps)
    for ax, name in zip(axes, maps, strict=True):
        _clusters(ax, evidence, name)
    _cluster_legend(figure)
    return figure


def with_frames(evidence: Evidence) -> Figure:
    """The actor's map between two columns of frames, each joined to its place."""
    actor, stills = evidence.network("actor", evidence.first_recording()), evidence.pictures().stills
    mapped = evidence.rows("cluster_examples", network=actor).merge(evidence.rows("tsne", network=actor), on="frame")
    examples = mapped.groupby("cluster").head(THUMBNAILS).sort_values("x", kind="stable")
    figure, ((left, ax, right),) = grid(1, 3, 6.2, width_ratios=[1, 7, 1])
    _clusters(ax, evidence, actor)
    half = len(examples) // 2
    for side, own in ((left, examples.iloc[:half]), (right, examples.iloc[half:])):
        for place, row in enumerate(own.sort_values("y").itertuples()):
            frame = decode_picture(stills[row.frame])
            box = AnnotationBbox(
                OffsetImage(frame, zoom=THUMBNAIL_POINTS / max(frame.shape[:2])),
                (row.x, row.y),
                xybox=(0.5, (place + 0.5) / len(own)),
                boxcoords=side.transAxes,
                pad=0.1,
                bboxprops={"edgecolor": PALETTE[row.cluster], "linewidth": 3},
                arrowprops={"arrowstyle": "-", "color": GREY, "linewidth": 0.7},
            )
            ax.add_artist(box).set_in_layout(False)
    ax.plot(examples["x"], examples["y"], "o", color=INK, markerfacecolor="white", markersize=5, zorder=4)
    for each in (left, ax, right):
        each.set_axis_off()
    _cluster_legend(figure)
    return figure


def _maps(evidence: Evidence, table: str) -> dict[str, pd.DataFrame]:
    """The maps of the networks whose source has rows in `table`."""
    sources = set(evidence.rows(table)["source"])
    return {name: own for name, own in evidence.by("network", "tsne").items() if evidence.source(name) in sources}


def _panels(maps: dict[str, pd.DataFrame]) -> tuple[Figure, list[Axes]]:
    figure, axes = panels(maps, HEIGHT) if len(maps) <= 4 else panels(maps, HEIGHT * 2 / 3, most_columns=3)
    for ax, places in zip(axes, maps.values(), strict=True):
        ax.set(xticks=[], yticks=[], box_aspect=0.9 if len(maps) == 1 else None)
        ax.spines[:].set(visible=True, color=FAINT)
        if (status := places["status"].iloc[0]) != "ok":
            note(ax, f"no map: {status}")
    return figure, axes


def _points(ax: Axes, places: pd.DataFrame, s: float = 7, linewidths: float = 0, **style: Any) -> None:
    ax.scatter(places["x"], places["y"], s=s, linewidths=linewidths, rasterized=True, **style)


def _clusters(ax: Axes, evidence: Evidence, network: str) -> None:
    places = evidence.rows("tsne", network=network).merge(evidence.rows("frame_clusters", network=network), on="frame")
    _points(ax, places, c=[PALETTE[cluster] for cluster in places["cluster"]])


def _cluster_legend(figure: Figure) -> None:
    legend(figure, _dots({f"cluster {cluster}": PALETTE[cluster] for cluster in range(published.K)}))


def _dots(colours: dict[str, str]) -> dict[str, Style]:
    return {name: {"color": colour, "marker": "o", "linestyle": ""} for name, colour in colours.items()}
