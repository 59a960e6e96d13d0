"""The small tables that set the published numbers beside ours."""

from dataclasses import dataclass, replace

import pandas as pd

from enactive.report import published
from enactive.report.evidence import Evidence
from enactive.report.published import LEVEL_DOOR, Measures

NO_VALUE = "\N{EN DASH}"


@dataclass(frozen=True)
class Comparison:
    networks: list[str]
    rows: list[tuple[str, list[str], list[str]]]  # A heading, the published cells, and a cell for each network.
    notes: list[str]  # Why a network has no value.
    theirs: tuple[str, ...] = ("agent", "untrained")


def number(value: float | None, form: str) -> str:
    return NO_VALUE if value is None or pd.isna(value) else format(value, form).replace("-", "\N{MINUS SIGN}")


def _as_published(value: float | None, form: str) -> str:
    """With the digits that were published, no more and no fewer."""
    if value is not None and form.endswith("%"):
        return f"{100 * value:g}%"
    return number(value, ",g")


def _beside(*parts: tuple[pd.DataFrame, Measures], networks: list[str] | None = None) -> Comparison:
    """Each part is a table with one row a network, and the measures to take from it."""
    names = networks or list(dict.fromkeys(name for table, _ in parts for name in table["network"]))
    rows, notes = [], []
    for table, measures in parts:
        if "status" in table:
            void = table["status"] != "ok"
            notes += [f"{row.network}: {row.status}" for row in table[void].itertuples()]
            table = table[~void]
        ours = table.drop_duplicates("network").set_index("network").reindex(names)
        for heading, column, form, pair in measures:
            rows.append(
                (heading, [_as_published(value, form) for value in pair], [number(v, form) for v in ours[column]])
            )
    return Comparison(names, rows, list(dict.fromkeys(notes)))


def size(evidence: Evidence) -> Comparison:
    return _beside((evidence.rows("networks"), published.SIZE))


def performance(evidence: Evidence) -> Comparison:
    return _beside((evidence.rows("performance"), published.PERFORMANCE if evidence.in_tower else published.REWARDS))


def sparsity(evidence: Evidence) -> Comparison:
    codes, vector = evidence.rows("sparsity"), evidence.maybe("layer_sparsity", layer="vector")
    scores, competence = (
        evidence.maybe("performance"),
        published.COMPETENCE if evidence.in_tower else published.REWARDS[:1],
    )
    parts = [(scores, competence)] * bool(len(scores)) + [(codes, published.SPARSITY)]
    if len(vector):
        parts.append((vector, published.VECTOR_SPARSITY))
    return _beside(*parts, networks=list(codes["network"]))


def choice_of_k(evidence: Evidence) -> Comparison:
    tried = evidence.rows("choice_of_k")
    best = tried.sort_values(["status", "silhouette"], key=_best_first, kind="stable").drop_duplicates("network")
    used = evidence.rows("choice_of_k", k=published.K)
    return _beside((used, published.USED_K), (best, published.BEST_K))


def _best_first(column: pd.Series) -> pd.Series:
    return column != "ok" if column.name == "status" else -column


def action_range(evidence: Evidence) -> Comparison:
    peaks = evidence.rows("action_peaks").groupby("network", sort=False, as_index=False)
    ranges = peaks.agg(
        highest_r=("highest_r", "max"),
        lowest_r=("lowest_r", "min"),
        status=("status", lambda each: "ok" if (each == "ok").any() else each.iloc[0]),
    )
    return _beside((ranges, published.ACTION_RANGE))


def association(evidence: Evidence) -> Comparison:
    return _beside((evidence.rows("action_association", k=published.K), published.ASSOCIATION))


def doors(evidence: Evidence) -> Comparison:
    return _beside((evidence.rows("label_peaks", label=LEVEL_DOOR), published.DOORS))


def geometry(evidence: Evidence) -> Comparison:
    return _beside((evidence.rows("geometry"), published.GEOMETRY))


def door_geometry(evidence: Evidence) -> Comparison:
    return _beside(
        (evidence.rows("label_geometry", label=LEVEL_DOOR, present=True), published.WITH_DOOR),
        (evidence.rows("label_geometry", label=LEVEL_DOOR, present=False), published.WITHOUT_DOOR),
    )


def learner_sparsity(evidence: Evidence) -> Comparison:
    return replace(_beside((evidence.rows("sparsity"), published.LEARNER_SPARSITY)), theirs=published.LEARNERS)


def dimension(evidence: Evidence) -> Comparison:
    return _beside((evidence.rows("dimension"), published.DIMENSION))


def concepts(evidence: Evidence) -> Comparison:
    parts = [
        (evidence.rows("concept_means", method=method, examples=published.EXAMPLES), measures)
        for method, measures in published.METHODS.items()
    ]
    return replace(_beside(*parts), theirs=published.LEARNERS)
