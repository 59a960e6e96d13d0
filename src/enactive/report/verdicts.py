"""The page of a study with many seeds: a verdict on each claim, and what each control changed."""

from collections import Counter
from contextlib import suppress

import pandas as pd

from enactive.report.embedded import data_url
from enactive.report.evidence import Evidence, Missing
from enactive.report.figures import seeds
from enactive.report.figures.style import render
from enactive.report.page import fill

FIGURES = {"seeds-claims": seeds.claims, "seeds-conditions": seeds.conditions, "seeds-history": seeds.history}
BADGES = {"held": "agrees", "not held": "differs", "inconclusive": "unknown"}
SHARES = ("active_fraction", "never_active_fraction", "dead_fraction", "pairs_1", "pairs_5", "prototype_5")
TASKS = {
    "mean_floor": "floor {:.1f}",
    "mean_reward": "reward {:.3g}",
    "f1": "F1 {:.2f}",
    "variance_explained": "{:.0%} repainted",
}


def shown(value: float, measure: str, signed: bool = False) -> str:
    """A share as a percentage, and a difference of shares in points."""
    if pd.isna(value):
        return ""
    sign = "+" * signed
    text = f"{100 * value:{sign}.1f}{'' if signed else '%'}" if measure in SHARES else f"{value:{sign}.2f}"
    return text.replace("-", "\N{MINUS SIGN}")


def controls(evidence: Evidence) -> list[dict[str, object]]:
    """Each condition's sparsity, beside what it must be read with."""
    rows = []
    for name, own in evidence.by("condition", "contrasts").items():
        means = evidence.rows("measures", condition=name, network="trained").groupby("measure")["value"].mean()
        contrasts = own.set_index("measure")
        rows.append(
            {
                "name": name,
                "active": contrasts.loc["active_fraction"],
                "never": contrasts.loc["never_active_fraction", "mean"],
                "dead": contrasts.loc["dead_fraction", "mean"],
                "competence": ", ".join(form.format(means[each]) for each, form in TASKS.items() if each in means),
                "clipped": means.get("clipped_fraction"),
                "importance": means.get("importance"),
            }
        )
    return rows


def build_verdicts(evidence: Evidence) -> tuple[str, dict[str, bytes]]:
    figures = {}
    for name, draw in FIGURES.items():
        with suppress(Missing):
            figures[name] = render(draw, evidence)
    claims = evidence.rows("claims")
    tested, rows = claims[claims["seeds"] > 0].fillna({"reason": "", "against": ""}), controls(evidence)
    page = fill(
        "verdicts.html",
        evidence,
        claims=[list(tests.itertuples()) for _, tests in tested.groupby("claim", sort=False)],
        tally=Counter(tested["verdict"]),
        untested=claims[~claims["claim"].isin(tested["claim"])].groupby("reason", sort=False)["claim"].unique().items(),
        controls=rows,
        by_name={row["name"]: row for row in rows},
        conditions=list(evidence.rows("conditions").fillna("").itertuples()),
        recipes=set(tested["recipe"]),
        figures={name: data_url(svg, "image/svg+xml") for name, svg in figures.items()},
        badges=BADGES,
        meanings=seeds.MEANINGS,
        shown=shown,
        whose=seeds.WHOSE,
        in_tower=evidence.in_tower,
    )
    return page, figures
