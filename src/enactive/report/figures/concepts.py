"""How well concepts are named from a few examples."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter

from enactive.report.evidence import Evidence
from enactive.report.figures.style import GREY, dot_rows, grid, legend, network_styles, rows_height
from enactive.report.published import EXAMPLES

METHODS = {"pairs": "Pairs, as published", "prototype": "Prototype, our read-out"}


def by_concept(evidence: Evidence) -> Figure:
    table = evidence.rows("concepts", examples=EXAMPLES)
    styles = network_styles(evidence, table["network"])
    figure, (axes,) = grid(1, 2, rows_height(table["concept"].nunique(), len(styles)), sharex=True, sharey=True)
    for ax, (method, title) in zip(axes, METHODS.items(), strict=True):
        dot_rows(ax, table[table["method"] == method], "concept", "accuracy", styles, interval=True)
        ax.axvline(0.5, color=GREY, linestyle=":")
        ax.set(title=title, xlabel=f"Accuracy from {EXAMPLES} examples")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend(figure, styles)
    return figure


def by_examples(evidence: Evidence) -> Figure:
    evidence.rows("concept_means", examples=1)
    styles = network_styles(evidence, evidence.rows("concept_means")["network"])
    figure, (axes,) = grid(1, 2, 3.0, sharey=True)
    for ax, (method, title) in zip(axes, METHODS.items(), strict=True):
        for name, own in evidence.by("network", "concept_means", method=method).items():
            ax.plot(own["examples"], own["accuracy"], **styles[name])
        ax.set(title=title, xlabel="Examples", xscale="log")
        ax.set_xticks([1, 2, 5, 10, 20, 50], ["1", "2", "5", "10", "20", "50"])
        ax.xaxis.set_minor_locator(NullLocator())
        _accuracy_axis(ax)
    legend(figure, styles)
    return figure


def by_setting(evidence: Evidence) -> Figure:
    table = evidence.rows("concept_sweeps")
    styles, sweeps = network_styles(evidence, table["network"]), table.groupby(["method", "setting"], sort=False)
    figure, (axes,) = grid(1, sweeps.ngroups, 2.8, sharey=True)
    for ax, ((method, setting), sweep) in zip(axes, sweeps, strict=True):
        for name, own in sweep.groupby("network", sort=False):
            ax.plot(own["value"], own["accuracy"], **styles[name], markersize=2.5)
        ax.set(title=method.capitalize(), xlabel="Patterns kept" if setting == "size" else "Threshold")
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=setting == "size"))
        _accuracy_axis(ax)
    legend(figure, styles)
    return figure


def _accuracy_axis(ax: Axes) -> None:
    ax.axhline(0.5, color=GREY, linestyle=":")
    ax.yaxis.set(major_locator=MaxNLocator(6, steps=[1, 2, 5, 10]), major_formatter=PercentFormatter(1, decimals=0))
    if ax.get_subplotspec().is_first_col():  # type: ignore[union-attr]
        ax.set_ylabel("Mean accuracy over concepts")
