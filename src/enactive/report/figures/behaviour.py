"""The agent: its network, its learning, and what it did in the recording."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from enactive.data.results import decode_picture
from enactive.report import published
from enactive.report.evidence import Evidence, Missing
from enactive.report.figures.style import FAINT, GREY, INK, PALETTE, Style, grid, legend, panels, short, steps_axis

SHOWN_COMBINATIONS, SHOWN_BRANCHES, SHOWN_OPTIONS = 10, 5, 14
SHOWN_EPISODES = 30
BLUE, ORANGE = PALETTE[:2]


def network(evidence: Evidence) -> Figure:
    source = evidence.first_recording()
    actor, stills = evidence.network("actor", source), evidence.pictures().stills
    if source not in evidence.recordings:
        raise Missing("no results.json")
    about, units = evidence.recordings[source], evidence.row("networks", network=actor)["units"]
    doors = evidence.maybe("frame_labels", source=source, label=published.LEVEL_DOOR)["frame"]
    frame = decode_picture(stills[min(stills.keys() & set(doors) or stills)])
    figure, ((picture, ax),) = grid(1, 2, 2.7, width_ratios=[1, 3])
    picture.imshow(frame, interpolation="none")
    picture.set_title(f"A frame as seen: {frame.shape[1]} \N{MULTIPLICATION SIGN} {frame.shape[0]} px")
    branches = [f"{short(branch)} ({len(options)})" for branch, options in about["action_names"].items()]
    heads = "\n".join(branches) if len(branches) <= SHOWN_BRANCHES else f"{len(branches)} branches"
    vector = evidence.maybe("layer_sparsity", network=actor, layer="vector")
    streams = [(0.75, "Frame", "Convolutions,\ndense layers", f"Visual code\n{units} units", BLUE)]
    if len(vector):
        streams.append(
            (
                0.25,
                "Keys, time,\nfloor" if "tower" in about else "Other\nnumbers",
                "Dense layers",
                f"Vector code\n{vector['units'].iloc[0]} units",
                INK,
            )
        )
    for height, seen, layers, code, colour in streams:
        _box(ax, (0.07, height), seen, GREY)
        _box(ax, (0.31, height), layers, GREY)
        _box(ax, (0.57, height), code, colour)
        _arrow(ax, (0.135, height), (0.225, height))
        _arrow(ax, (0.395, height), (0.495, height))
        for target in (0.7, 0.2):
            _arrow(ax, (0.645, height), (0.8, target + (height - 0.5) / 6))
    _box(ax, (0.88, 0.7), f"Policy\n{heads}", GREY)
    _box(ax, (0.88, 0.2), "Value\nestimate", GREY)
    for each in (picture, ax):
        each.set_axis_off()
    return figure


def _box(ax: Axes, place: tuple[float, float], text: str, colour: str) -> None:
    frame = {"boxstyle": "round,pad=0.8", "facecolor": "white", "edgecolor": colour, "linewidth": 1.3}
    ax.text(*place, text, ha="center", va="center", bbox=frame, fontweight="bold" if colour == BLUE else "normal")


def _arrow(ax: Axes, start: tuple[float, float], end: tuple[float, float]) -> None:
    ax.annotate("", end, start, arrowprops={"arrowstyle": "-|>", "color": GREY})


def learning(evidence: Evidence) -> Figure:
    logs = evidence.by("network", "learning")
    titles = {"mean_floor": "Mean floor reached"} if evidence.in_tower else {}
    titles |= {"mean_reward": "Mean reward per episode", "entropy": "Policy entropy"}
    if "mean_intrinsic" in evidence.rows("learning"):
        titles["mean_intrinsic"] = "Curiosity per episode"
    figure, (axes,) = grid(1, len(titles), 2.7, sharex=True, width_ratios=[2] + [1] * (len(titles) - 1))
    styles: dict[str, Style] = {
        name: {"color": colour} for name, colour in zip(logs, (BLUE, *PALETTE[2:]), strict=False)
    }
    for ax, (column, title) in zip(axes, titles.items(), strict=True):
        for name, log in logs.items():
            ax.plot(log["step"], log[column], **styles[name], marker="o", markevery=[len(log) - 1])
        ax.set_title(title)
        steps_axis(ax)
    if (mean := evidence.mean_score("random")) is not None:
        styles["random policy"] = {"color": ORANGE, "linestyle": "--"}
        axes[0].axhline(mean, **styles["random policy"])
    legend(figure, styles)
    return figure


def performance(evidence: Evidence) -> Figure:
    episodes = evidence.by("network", "episodes")
    figure, axes = panels(episodes, 2.2, most_columns=3, sharex=True, sharey=True)
    scores = evidence.rows("episodes")[evidence.score]
    bins = np.arange(scores.max() + 2) - 0.5 if evidence.in_tower else np.histogram_bin_edges(scores, 20)
    for ax, (name, own) in zip(axes, episodes.items(), strict=True):
        ax.hist(
            own[evidence.score], list(bins), rwidth=0.8, color={"untrained": GREY, "random": ORANGE}.get(name, BLUE)
        )
        if (mean := evidence.mean_score(name)) is not None:
            ax.axvline(mean, color=INK, linestyle="--", linewidth=1)
        ax.set_xlabel("Floor reached" if evidence.in_tower else "Reward in the episode")
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=evidence.in_tower, min_n_ticks=1))
    axes[0].set_ylabel("Towers" if evidence.in_tower else "Episodes")
    return figure


def run(evidence: Evidence) -> Figure:
    sources = {name: rows for name, rows in evidence.by("source", "frames").items() if name in evidence.recordings}
    if not sources:
        raise Missing("no recording")
    titles = [*["Floor"] * evidence.in_tower, "Reward", "Value estimate"]
    figure, axes = grid(len(titles) * len(sources), 1, 1.45, sharex=True)
    for (source, every_frame), own in zip(sources.items(), axes.reshape(len(sources), -1), strict=True):
        frames = every_frame.iloc[: published.RUN_FRAMES]
        if len(starts := frames.drop_duplicates("episode")["frame"].iloc[1:]) > SHOWN_EPISODES:
            frames, starts = frames.iloc[: starts.iloc[SHOWN_EPISODES]], starts.iloc[:SHOWN_EPISODES]
        estimates = evidence.maybe("values", network=evidence.network("actor", source)).iloc[: len(frames)]
        rewarded = frames[frames["reward"] != 0]
        if evidence.in_tower:
            own[0].step(frames["frame"], frames["floor"], where="post", color=INK, linewidth=1)
            own[0].yaxis.set_major_locator(MaxNLocator(4, integer=True, min_n_ticks=1))
        own[-2].vlines(rewarded["frame"], 0, rewarded["reward"], color=INK, linewidth=0.7)
        own[-1].plot(estimates["frame"], estimates["value"], color=BLUE, linewidth=0.7)
        failed = frames[frames["outcome"] == "failed"].groupby("episode")["frame"].agg(["min", "max"])
        for ax, title in zip(own, titles, strict=True):
            ax.set_ylabel(title)
            ax.margins(x=0.005)
            for start in starts:
                ax.axvline(start, color=GREY, linestyle=":", linewidth=1)
            for first, last in failed.itertuples(index=False):
                ax.axvspan(first, last + 1, color=ORANGE, alpha=0.2, linewidth=0)
        if len(sources) > 1:
            own[0].set_title(short(source), fontweight="bold")
    axes[-1, 0].set_xlabel("Frame")
    styles: dict[str, Style] = {"new episode": {"color": GREY, "linestyle": ":"}}
    if evidence.in_tower:
        styles["floor on which the episode was lost"] = {"color": ORANGE, "alpha": 0.2, "linewidth": 8}
    legend(figure, styles)
    return figure


def exits(evidence: Evidence) -> Figure:
    curves = evidence.by("network", "exit_values")
    figure, axes = panels(curves, 2.7, sharex=True)
    for ax, curve in zip(axes, curves.values(), strict=True):
        ax.fill_between(curve["lag"], curve["lower_quartile"], curve["upper_quartile"], color=FAINT, linewidth=0)
        ax.plot(curve["lag"], curve["mean"], color=BLUE, marker="o")
        ax.axvline(0.5, color=INK, linestyle=":", linewidth=1)
        ax.set(xlabel=f"Frames from the exit ({curve['exits'].max()} exits)", ylabel="Value estimate")
    legend(figure, {"mean": {"color": BLUE, "marker": "o"}, "middle half of exits": {"color": FAINT, "linewidth": 8}})
    return figure


def actions(evidence: Evidence) -> Figure:
    sources = evidence.by("source", "action_frequencies")
    figure, axes = grid(len(sources), 2, 2.9)
    for (source, options), (by_branch, by_combination) in zip(sources.items(), axes, strict=True):
        combinations = evidence.rows("action_combinations", source=source)
        shown, options = combinations.iloc[:SHOWN_COMBINATIONS], options.nlargest(SHOWN_OPTIONS, "share").sort_index()
        places = [row + 0.6 * branch for row, branch in enumerate(options["branch"].factorize()[0])]
        by_branch.barh(places, options["share"], color=BLUE, tick_label=options["branch"] + ": " + options["option"])
        colours = [BLUE if own else GREY for own in shown["action"] == shown["combination"]]
        by_combination.barh(
            range(len(shown)), shown["share"], color=colours, tick_label=shown["combination"].map(short)
        )
        by_branch.set_title(f"By branch ({short(source)})" if len(sources) > 1 else "By branch")
        by_combination.set_title(f"Commonest of {len(combinations)} combinations")
        for ax in (by_branch, by_combination):
            ax.invert_yaxis()
            ax.set_xlabel("Share of frames")
            ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
            ax.locator_params(axis="x", nbins=5, steps=[1, 2, 5, 10])
    return figure
