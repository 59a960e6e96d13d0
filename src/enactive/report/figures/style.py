"""The look that all figures share, and their way to SVG."""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from enactive.report.evidence import Evidence

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#1a1a1a", "#f0e442")
MARKERS = "os^Dv<>P"  # A second cue, for print in grey.
INK, GREY, FAINT = "#1f2933", "#7b8794", "#d5dae0"
WIDTH = 10.0  # Inches.
LONGEST_NAME = 28
SETTINGS: dict[str, Any] = {
    "text.parse_math": False,  # A user's "$" is a dollar sign.
    "svg.fonttype": "none",  # Text stays text, to search and to edit.
    "svg.hashsalt": "enactive",  # The same tables give the same bytes.
    "savefig.dpi": 130,  # Of the parts that are pixels: dense points and frames.
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],
    "font.size": 8.5,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "text.color": INK,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "legend.frameon": False,
}


def render(draw: Callable[[Evidence], Figure], evidence: Evidence) -> bytes:
    """A figure as SVG, whatever the user's own matplotlib settings are."""
    stream = io.BytesIO()
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # The viewer's fonts draw the text.
        draw(evidence).savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
    return stream.getvalue()


def grid(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, np.ndarray]:
    """A figure of full width and [rows, columns] axes; `height` is one row's, in inches."""
    figure = Figure(figsize=(WIDTH, rows * height), layout="constrained")
    return figure, figure.subplots(rows, columns, squeeze=False, **options)


def panels(names: Iterable[str], height: float, most_columns: int = 2, **options: Any) -> tuple[Figure, list[Axes]]:
    """One titled panel for each name, wrapped into rows."""
    titles = list(names)
    columns = min(len(titles), most_columns)
    figure, axes = grid(math.ceil(len(titles) / columns), columns, height, **options)
    for spare in axes.flat[len(titles) :]:
        spare.remove()
    for title, ax in zip(titles, axes.flat, strict=False):
        ax.set_title(short(title), fontweight="bold")
    return figure, list(axes.flat[: len(titles)])


def network_styles(names: Iterable[str]) -> dict[str, dict[str, Any]]:
    """A colour and a marker for each network. The first is blue, and an untrained one is grey."""
    styles = {}
    for place, name in enumerate(names):
        colour = GREY if name.rpartition("/")[2] == "untrained" else PALETTE[place % len(PALETTE)]
        styles[name] = {"color": colour, "marker": MARKERS[(place + place // len(MARKERS)) % len(MARKERS)]}
    return styles


def cluster_styles(clusters: Iterable[int]) -> dict[str, dict[str, Any]]:
    return {f"cluster {each}": {"color": PALETTE[each], "marker": MARKERS[each]} for each in clusters}


def legend(figure: Figure, styles: Mapping[str, Mapping[str, Any]], columns: int = 6) -> None:
    """One legend under the whole figure. Each style holds the options of a line."""
    handles = [Line2D([], [], **({"markersize": 5} | dict(style))) for style in styles.values()]
    drawn = figure.legend(handles, ["-"] * len(handles), loc="outside lower center", ncols=columns)
    for text, name in zip(drawn.get_texts(), styles, strict=True):
        text.set_text(name)  # Passed as a label, a name that starts with "_" would be dropped.


def short(name: str) -> str:
    """A user's name, cut in the middle if it would crowd a figure."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}\N{HORIZONTAL ELLIPSIS}{name[-half:]}"


def stacked(action: str) -> str:
    """An action combination with one part a line."""
    return action.replace(" + ", "\n+ ")


def steps_axis(ax: Axes) -> None:
    ax.set_xlabel("Training steps")
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    ax.locator_params(axis="x", nbins=4)


def note(ax: Axes, text: str) -> None:
    """Say in the middle of a panel why it is empty."""
    ax.text(0.5, 0.6, text, transform=ax.transAxes, ha="center", va="center", color=GREY, style="italic")
