"""Whether the learners that do not act have learned their own tasks."""

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from enactive.report.evidence import Evidence
from enactive.report.figures.style import (
    FAINT,
    PALETTE,
    Style,
    dot_rows,
    grid,
    legend,
    panels,
    plate,
    series_styles,
    steps_axis,
)

SCORES = {"precision": "precision", "recall": "recall", "f1": "F1", "balanced_accuracy": "balanced accuracy"}


def learning(evidence: Evidence) -> Figure:
    logs = evidence.by("network", "control_learning")
    figure, axes = panels(logs, 2.6, most_columns=3)
    styles: dict[str, Style] = {"training": {"color": FAINT}, "validation": {"color": PALETTE[0], "marker": "o"}}
    for ax, (name, log) in zip(axes, logs.items(), strict=True):
        checked = log.dropna(subset="validation_loss")
        ax.plot(log["step"], log["loss"], **styles["training"])
        ax.plot(checked["step"], checked["validation_loss"], **styles["validation"])
        ending = "levelled off" if log["levelled_off"].iloc[-1] else "stopped before it levelled off"
        ax.set_title(f"{name}: {ending}", fontweight="bold")
        ax.set(ylabel="Loss", yscale="log")
        low, high = ax.get_ylim()
        ticks = (1, 2, 5) if high < 300 * low else (1,)
        ax.yaxis.set(major_locator=LogLocator(subs=ticks), minor_formatter=NullFormatter())
        ax.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        steps_axis(ax)
    legend(figure, styles)
    return figure


def reconstructions(evidence: Evidence) -> Figure:
    figure = plate(evidence.plate("reconstructions"))
    notes = [
        f"{row.network}: {row.variance_explained:.0%} of the pixels' variance explained over the stimulus set"
        for row in evidence.rows("reconstruction").itertuples()
    ]
    figure.supxlabel("\n".join(notes), fontsize="medium")
    return figure


def classes(evidence: Evidence) -> Figure:
    networks, styles = evidence.by("network", "class_scores"), series_styles(SCORES.values())
    figure, axes = grid(len(networks), 1, 3.2)
    for (ax,), (name, own) in zip(axes, networks.items(), strict=True):
        scores = own.rename(columns=SCORES).assign(row=own["label"] + own["frames"].map(" ({:,} frames)".format))
        dot_rows(ax, scores.melt("row", list(styles), "score", "value"), "row", "value", styles, series="score")
        ax.set(title=name, xlim=(0, 1.01), xlabel="Score on the stimulus set")
    legend(figure, styles)
    return figure
