"""The look that all figures share, and their way to SVG."""

import io
import math
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, cast

import matplotlib.style
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter

from enactive.report.evidence import Evidence

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
PALETTE = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#1a1a1a", "#f0e442")
MARKERS = "os^Dv<>P"  # A second cue, for print in grey.
INK, GREY, FAINT, WASH = "#1f2933", "#7b8794", "#d5dae0", "#f4f6f8"
WIDTH = 10.0  # Inches.
NAME_LINE = 26  # Characters.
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

Style = dict[str, Any]  # The options of a matplotlib line.


@contextmanager
def styled() -> Iterator[None]:
    """Our settings, whatever the user's own are."""
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # The viewer's fonts draw the text.
        yield


class Drawing(Figure):
    """A figure that a notebook shows by itself, with no backend chosen."""

    def _repr_svg_(self) -> str:
        stream = io.StringIO()
        with styled():
            self.savefig(stream, format="svg", metadata={"Date": None, "Creator": None})
        return stream.getvalue()


def render(draw: Callable[[Evidence], Figure], evidence: Evidence) -> bytes:
    """A figure as SVG."""
    with styled():
        return cast(Drawing, draw(evidence))._repr_svg_().encode()


def grid(rows: int, columns: int, height: float, **options: Any) -> tuple[Figure, np.ndarray]:
    """A figure of full width and [rows, columns] axes; `height` is one row's, in inches."""
    figure = Drawing(figsize=(WIDTH, rows * height), layout="constrained")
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


def series_styles(names: Iterable[str]) -> dict[str, Style]:
    """A colour and a marker for each name in turn. Past the palette's end, the markers move on by one."""
    count = len(PALETTE)
    return {
        name: {"color": PALETTE[place % count], "marker": MARKERS[(place + place // count) % count]}
        for place, name in enumerate(names)
    }


def network_styles(evidence: Evidence, shown: Iterable[str]) -> dict[str, Style]:
    """The style of each network shown, which is the same in every figure. An untrained network is grey."""
    networks = evidence.rows("networks")
    styles = series_styles(dict.fromkeys([*networks["network"], *shown]))
    for name in networks.loc[networks["role"] == "untrained", "network"]:
        styles[name]["color"] = GREY
    return {name: styles[name] for name in shown}


def legend(figure: Figure, styles: Mapping[str, Style], columns: int = 6) -> None:
    """One legend under the whole figure."""
    handles = [Line2D([], [], **{"markersize": 5, **style}) for style in styles.values()]
    drawn = figure.legend(handles, ["-"] * len(handles), loc="outside lower center", ncols=columns)
    for text, name in zip(drawn.get_texts(), styles, strict=True):
        text.set_text(name)  # Passed as a label, a name that starts with "_" would be dropped.


def short(name: str) -> str:
    """A user's name in at most two lines. Past that its middle goes, since names tend to differ at an end."""
    if len(name) > 2 * NAME_LINE:
        name = f"{name[: NAME_LINE - 1]}\N{HORIZONTAL ELLIPSIS}{name[-NAME_LINE:]}"
    if len(name) <= NAME_LINE:
        return name
    gaps = [end for end in range(len(name) - NAME_LINE, NAME_LINE + 1) if name[end - 1] in " -_"]
    end = min(gaps, key=lambda end: name[end - 1] == "_", default=NAME_LINE)
    return f"{name[:end]}\n{name[end:]}"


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


def rows_height(rows: int, series: int) -> float:
    """Inches for `dot_rows`, with its axis and a legend."""
    return 0.9 + rows * max(0.28, 0.1 * series)


def dot_rows(
    ax: Axes,
    table: pd.DataFrame,
    row: str,
    value: str,
    styles: Mapping[str, Style],
    *,
    series: str = "network",
    interval: bool = False,
    chance: str | None = None,
) -> None:
    """A band for each value of the column `row`, with a dot for each series and perhaps a line from `low` to `high`."""
    places = {name: place for place, name in enumerate(table[row].unique())}
    for number, (name, style) in enumerate(styles.items()):
        own = table[table[series] == name]
        if own.empty:  # An unclipped line with no points would be laid out at the figure's corner.
            continue
        heights = own[row].map(places) + 0.8 * ((number + 0.5) / len(styles) - 0.5)
        ax.plot(own[value], heights, **style, linestyle="", markersize=4.5, clip_on=False)
        if interval:
            ax.hlines(heights, own["low"], own["high"], color=style["color"], linewidth=0.9)
        if chance:
            ax.plot(own[chance], heights, "|", color=INK, markersize=5)
    for place in range(0, len(places), 2):
        ax.axhspan(place - 0.5, place + 0.5, color=WASH, zorder=0)
    ax.set_yticks(range(len(places)), [short(name) for name in places])
    ax.set_ylim(len(places) - 0.5, -0.5)


def plate(rows: Mapping[str, np.ndarray], upright: bool = False) -> Figure:
    """Named rows of frames, as they were seen. `upright` turns each row, of square frames, into a column."""
    count = max(row.shape[1] // len(row) for row in rows.values())
    if upright:
        figure, axes = grid(1, len(rows), WIDTH * count / len(rows) + 0.2)
    else:
        figure, axes = grid(len(rows), 1, WIDTH * max(len(row) / row.shape[1] for row in rows.values()) + 0.35)
    for ax, (name, row) in zip(axes.flat, rows.items(), strict=True):
        ax.imshow(np.vstack(np.hsplit(row, count)) if upright else row, interpolation="none")
        ax.set_title(short(name))
        ax.set_axis_off()
    return figure
