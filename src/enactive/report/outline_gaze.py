"""The report of `enactive gaze`."""

from collections.abc import Iterator

import pandas as pd

from enactive.report.evidence import Evidence, Missing
from enactive.report.figures import gaze
from enactive.report.people import Exhibit, Page


def _mean(evidence: Evidence, measure: str, form: str) -> str:
    row = evidence.row("group", measure=measure)
    interval = f" (95% interval {row['low']:{form}} to {row['high']:{form}})" if pd.notna(row["low"]) else ""
    return f"{row['mean']:{form}}{interval}"


def _quality(evidence: Evidence) -> Iterator[str]:
    table = evidence.rows("recordings")
    count = f"{len(table)} recordings were analysed, of" if len(table) > 1 else "One recording was analysed, of"
    yield f"{count} {table['minutes'].sum():,.1f} minutes and {table['samples'].sum():,} samples in all."
    yield (
        f"The gaze was lost in {_mean(evidence, 'lost_fraction', '.1%')} of samples, and on a house in "
        f"{_mean(evidence, 'house_fraction', '.1%')}."
    )
    if (table["direction"] == "head").any():
        yield "These recordings have no eye direction, so “gaze” here is where the head pointed."
    if table["ray_error"].notna().any():
        yield f"Our rays lie a median {table['ray_error'].median():.3f} degrees from the logged ones."
    for row in evidence.maybe("problems").itertuples():
        yield f"Left out, for {row.participant}: {row.problem}."


def _validation(evidence: Evidence) -> Iterator[str]:
    checks = evidence.rows("validation")
    yield f"Over {len(checks)} checks the median error is {checks['error'].median():.2f} degrees."
    for measure, when in (
        ("error_at_start", "at the start"),
        ("error_at_end", "at the end"),
        ("drift_per_minute", "more for each minute since a calibration"),
    ):
        if len(evidence.maybe("group", measure=measure)):
            yield f"It is {_mean(evidence, measure, '.2f')} {when}."


def _paths(evidence: Evidence) -> Iterator[str]:
    yield (
        f"A participant went {_mean(evidence, 'path_length', ',.0f')} m, through {_mean(evidence, 'cells', ',.0f')} "
        "cells."
    )
    if len(evidence.rows("recordings")) > 1:
        yield (
            f"That is {_mean(evidence, 'coverage', '.0%')} of the {len(evidence.rows('cells')):,} that anyone visited."
        )
    yield f"Their last heading lay {_mean(evidence, 'north_error', '.0f')} degrees from north."


def _houses(evidence: Evidence) -> Iterator[str]:
    most = evidence.rows("houses").nlargest(1, "seconds").iloc[0]
    yield (
        f"A participant's gaze met {_mean(evidence, 'houses_hit', '.0f')} houses, for "
        f"{_mean(evidence, 'seconds_per_house', '.1f')} s "
        f"each, from a median {_mean(evidence, 'median_distance', '.1f')} m."
    )
    yield f"The longest dwell was on {most['collider']}: {most['seconds']:.1f} s a participant."


def _graph(evidence: Evidence) -> Iterator[str]:
    kept, table = evidence.rows("recordings", in_graph=True), evidence.rows("houses")
    if not kept["edges"].any():
        raise Missing("no edges")
    yield (
        f"In the {len(kept)} of {len(evidence.rows('recordings'))} recordings that lost under 30%, there were on "
        "average "
        f"{kept['gazes'].mean():,.0f} gazes on {kept['houses_gazed'].mean():.0f} houses, joined by "
        f"{kept['edges'].mean():,.0f} edges."
    )
    landmarks = table[table["landmark"]].sort_values("degree", ascending=False)["collider"]
    yield f"The landmarks are {', '.join(landmarks)}." if len(landmarks) else "No house stands out as a landmark."


def _movement(evidence: Evidence) -> Iterator[str]:
    means = evidence.rows("movement").groupby("state")[["right", "right_sd"]].mean()
    for column, what, states in (
        ("right", "The gaze's mean position to the right is", ("right turn", "left turn", "no turn")),
        ("right_sd", "Its spread from side to side is", ("walking", "standing")),
    ):
        yield (
            f"{what} "
            f"{', '.join(f'{means.loc[state, column]:.3f} ({state})' for state in states if state in means.index)}."
        )


def _heat(evidence: Evidence) -> Iterator[str]:
    peaks = evidence.rows("heat_peaks").groupby("points", sort=False)["distance"].median()
    yield (
        "The densest place lies at a distance of "
        f"{', '.join(f'{metres:.0f} m ({name})' for name, metres in peaks.items())}."
    )
    if len(peaks) == 1:
        yield "The controls need a scene to cast their rays on."


SCREEN = "Positions are on a plane one unit ahead of the eyes, so 0.1 is about 6 degrees."
GAZE = Page(
    "What people looked at",
    "Gaze in a virtual city, by the methods of Clay, König and König (2019) and Walter and colleagues (2022).",
    [
        Exhibit(
            "gaze-shares",
            "Recordings",
            "",
            _quality,
            "Each bar is one recording. “Other” is anything solid that is no house.",
            gaze.shares,
            "recordings",
            [
                ("participant", "Participant", ""),
                ("minutes", "Minutes", ".1f"),
                ("lost_fraction", "Lost", ".1%"),
                ("house_fraction", "On houses", ".1%"),
                ("houses_hit", "Houses hit", ",d"),
                ("gazes", "Gazes", ",d"),
                ("edges", "Edges", ",d"),
                ("path_length", "Path, m", ",.0f"),
                ("cells", "Cells", ",d"),
                ("north_error", "From north, degrees", ".0f"),
            ],
        ),
        Exhibit(
            "gaze-validation",
            "The tracker's error",
            "validation logs",
            _validation,
            "Each point is one check.",
            gaze.validation,
        ),
        Exhibit(
            "gaze-paths",
            "Paths and coverage",
            "",
            _paths,
            f"North is up, and at most {gaze.MOST_PATHS} paths are drawn. The last heading is a guess of north only "
            "if the session ended by asking for one.",
            gaze.paths,
        ),
        Exhibit(
            "gaze-houses",
            "Dwell and distance",
            "a house that was looked at",
            _houses,
            "Every sample on a house counts, with no gap filled. A house is drawn where the gaze met it.",
            gaze.houses,
        ),
        Exhibit(
            "gaze-graph",
            "The gaze graph",
            "a recording that lost under 30% and has gazes on two houses in turn",
            _graph,
            "A gaze lasts at least 267 ms. A landmark's degree is over two deviations above the mean.",
            gaze.graph,
        ),
        Exhibit(
            "gaze-movement",
            "Turning, walking and standing",
            "eye directions",
            _movement,
            f"Each point is a participant, and the bar is their mean. {SCREEN}",
            gaze.movement,
        ),
        Exhibit(
            "gaze-heat",
            "The 3D heat map",
            "eye directions that met something",
            _heat,
            "It is seen from above, and darker where more samples fall. Each cross is one participant's densest "
            f"place. {SCREEN}",
            gaze.heat,
        ),
    ],
)
