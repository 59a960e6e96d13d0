"""The test of each published claim, and the contrast of each control. docs/studies.md states the rules in words.

Where a gap between two networks was published, the bar is half of it.
"""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import pandas as pd

from enactive.analysis.seeds import INCONCLUSIVE, Estimate, estimate, pairwise_by_seed, verdict
from enactive.report import published
from enactive.workflows.replication.plan import Plan
from enactive.workflows.world import World

TRAINED, CODE, PLAYED = "trained", "code.npy", "episodes"
FLOOR_MARGIN, ACCURACY_MARGIN, CKA_MARGIN = 1.0, 0.02, 0.1  # For claims of "as good as".
STABLE_CKA, COLLAPSED, IGNORED = 0.8, 0.5, 0.5
SPARSITY = ("active_fraction", "gini", "never_active_fraction", "dead_fraction")
CONTRASTED = dict.fromkeys(SPARSITY, "expert") | {"mean_floor": PLAYED}
FRAMES = ("agent", "expert")
Alike = Mapping[str, pd.DataFrame]  # For each condition with three or more seeds, the CKA of each seed with each.


@dataclass(frozen=True)
class Test:
    """`measure` of a judged agent, or of the `subject`, less that of `against`: a baseline, condition or measure."""

    number: int
    claim: str
    measure: str
    seen: tuple[str, ...]
    against: str | None = None
    bar: float = 0.0
    above: bool = True
    published: float = math.nan
    subject: str | None = None
    primary: bool = False


def _gap(number: int, claim: str, measure: str, against: str, pair: tuple[float, ...], **more: object) -> Test:
    gap = pair[0] - pair[1]
    keywords = {"seen": FRAMES, "bar": gap / 2, "above": gap > 0, "published": gap, **more}
    return Test(number, claim, measure, against=against, **keywords)  # type: ignore[arg-type]


ACTIVE, TOWERS, STIMULI = published.ACTIVE_FRACTION[0], (PLAYED,), ("stimuli",)
_, CURIOUS, AUTOENCODER, CLASSIFIER = published.PAIRS
TESTS = [
    Test(1, "The agent climbs higher than a random policy", "mean_floor", TOWERS, "random"),
    Test(
        1,
        "It reaches the published floor",
        "mean_floor",
        TOWERS,
        None,
        published.MEAN_FLOOR - FLOOR_MARGIN,
        True,
        published.MEAN_FLOOR,
    ),
    Test(2, "Its value rises before an exit", "value_rise", ("agent",)),
    Test(2, "Its value is lower on a floor that it fails", "value_drop", ("agent",)),
    _gap(3, "Its code turns sparse", "active_fraction", "untrained", published.ACTIVE_FRACTION, primary=True),
    *(
        _gap(4, f"It is sparser than the {name}", "active_fraction", name, (ACTIVE, theirs), primary=True)
        for name, theirs in zip(("autoencoder", "classifier"), published.CONTROLS_ACTIVE, strict=True)
    ),
    _gap(5, "Its clusters go with its actions", "own_actions", "untrained", published.SUM_OF_SQUARES),
    _gap(
        5,
        "They go with another seed's actions too",
        "other_actions",
        "untrained",
        published.SUM_OF_SQUARES,
        published=math.nan,
    ),
    _gap(6, "Its clusters go with level doors", "door_r", "untrained", published.DOOR_R),
    _gap(7, "Frames with the same action lie close", "distance_ratio", "untrained", published.DISTANCE_RATIO),
    Test(8, "Its code ignores the lighting", "light_to_door", STIMULI, None, IGNORED, False),
    Test(8, "Its code ignores the textures", "theme_to_door", STIMULI, None, IGNORED, False),
    Test(9, "Curiosity alone climbs higher than a random policy", "mean_floor", TOWERS, "random", subject="curious"),
    _gap(
        9,
        "Curiosity alone gives a sparse code",
        "active_fraction",
        "untrained",
        published.CURIOUS_ACTIVE,
        subject="curious",
    ),
    Test(10, "One example names a concept", "pairs_1", STIMULI, None, 0.5 + ACCURACY_MARGIN, subject="curious"),
    _gap(
        10,
        "Five beat the autoencoder's code",
        "pairs_5",
        "autoencoder",
        (CURIOUS, AUTOENCODER),
        subject="curious",
        seen=STIMULI,
    ),
    Test(
        10,
        "Five match the classifier's code",
        "pairs_5",
        STIMULI,
        "classifier",
        -ACCURACY_MARGIN,
        True,
        CURIOUS - CLASSIFIER,
        "curious",
    ),
    Test(
        10,
        "They match it under our read-out too",
        "prototype_5",
        STIMULI,
        "classifier",
        -ACCURACY_MARGIN,
        subject="curious",
    ),
    Test(11, "The code is stable over the second half of training", "checkpoint_cka", ("expert",), None, STABLE_CKA),
    Test(11, "Seeds agree as well as the classifier's do", "seed_cka", ("expert",), "classifier", -CKA_MARGIN),
    Test(11, "Noise moves it less than the classifier's", "noise_shift", STIMULI, "classifier", above=False),
    Test(11, "An unseen theme moves it less than the classifier's", "theme_shift", STIMULI, "classifier", above=False),
]


def seed_cka(alike: Alike, condition: str, among: str) -> pd.Series:
    """By seed, of those that the condition `among` has too. Each value hangs on all the seeds that were counted."""
    own, other = (alike.get(name, pd.DataFrame()) for name in (condition, among))
    seeds = own.index.intersection(other.index)
    if len(seeds) < 3:
        return pd.Series(dtype=float)
    return pd.Series(pairwise_by_seed(own.loc[seeds, seeds].to_numpy()), seeds)


class _Measures:
    """Outside the tower, `words` puts the reward for the floor, and a random policy's frames for the expert's."""

    def __init__(self, table: pd.DataFrame, world: World, alike: Alike) -> None:
        self.alike = alike
        self.words = {"mean_floor": f"mean_{world.score}", "expert": world.stand_in}
        keys = ["condition", "network", "seen", "measure"]
        self.series = {key: rows.set_index("seed")["value"] for key, rows in table.groupby(keys)}

    def of(self, condition: str, measure: str, seen: str, against: str | None = None) -> pd.Series:
        """By seed. A difference has only the seeds that both sides have."""
        measure, seen = self.words.get(measure, measure), self.words.get(seen, seen)
        own = self.series.get((condition, TRAINED, seen, measure), pd.Series(dtype=float))
        if against is None:
            return own
        if measure == "seed_cka":
            return seed_cka(self.alike, condition, against) - seed_cka(self.alike, against, condition)
        whose = (condition, against) if against in ("untrained", "random") else (against, TRAINED)
        return (own - self.series.get((*whose, seen, measure), pd.Series(dtype=float))).dropna()

    def doubt(self, condition: str) -> str:
        """Why nothing can be concluded from a condition's code, if that is so."""
        if not estimate(self.of(condition, "mean_floor", PLAYED, "random")).low > 0:
            return f"{condition} has not been shown to learn"
        return f"most units of {condition} are dead" * bool(
            self.of(condition, "dead_fraction", "expert").mean() > COLLAPSED
        )


def _elsewhere(words: dict[str, str]) -> Iterator[Test]:
    """The tests for another environment. Those that it has no measure for say so, as in the tower."""
    for test in TESTS:
        if test.measure != "mean_floor" or test.against:
            claim, seen = (
                test.claim.replace("climbs higher", "earns more"),
                tuple(words.get(each, each) for each in test.seen),
            )
            yield replace(test, claim=claim, measure=words.get(test.measure, test.measure), seen=seen)


def _reason(test: Test, subject: str, found: Estimate, plan: Plan, measures: _Measures) -> str:
    needed = {subject, test.against} - {None, "untrained", "random"}
    if absent := sorted(map(str, needed - plan.conditions.keys())):
        return f"the study has no {' and no '.join(absent)}"
    if found.seeds < 2:
        return "one seed gives no verdict" if found.seeds else "it could not be measured"
    return "" if PLAYED in test.seen else measures.doubt(subject)


def claims(plan: Plan, table: pd.DataFrame, alike: Alike) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each test, recipe and set of frames; and a row for each seed of those."""
    measures, rows, points = _Measures(table, plan.base, alike), [], []
    judged = [name for name, condition in plan.conditions.items() if condition.role.judged]
    for test in TESTS if plan.base.in_tower else _elsewhere(measures.words):
        for recipe, seen in (
            (each, seen) for each in ([test.subject] if test.subject else judged) for seen in test.seen
        ):
            values = measures.of(recipe, test.measure, seen, test.against)
            found, key = estimate(values), {"number": test.number, "claim": test.claim, "recipe": recipe, "seen": seen}
            reason = _reason(test, recipe, found, plan, measures)
            outcome = INCONCLUSIVE if reason else verdict(found, test.bar, above=test.above)
            rule = {"measure": test.measure, "against": test.against or "", "above": test.above, "bar": test.bar}
            about = {"primary": test.primary, "published": test.published}
            rows.append(key | rule | about | found._asdict() | {"verdict": outcome, "reason": reason})
            points += [key | {"seed": seed, "value": value} for seed, value in values.items()]
    return pd.DataFrame(rows), pd.DataFrame(points, columns=["number", "claim", "recipe", "seen", "seed", "value"])


def contrasts(plan: Plan, table: pd.DataFrame) -> pd.DataFrame:
    """Each condition's means, and its differences from the one that it is compared with, seed by seed."""

    def rows() -> Iterator[dict[str, object]]:
        for name, condition in plan.conditions.items():
            against = "untrained" if name == condition.role.against else condition.role.against
            for measure, seen in CONTRASTED.items():
                if len(own := measures.of(name, measure, seen)):
                    baseline = "random" if (against, measure) == ("untrained", "mean_floor") else against
                    key = {
                        "condition": name,
                        "against": baseline,
                        "primary": condition.role.primary,
                        "measure": measures.words.get(measure, measure),
                    }
                    yield key | {"mean": own.mean()} | estimate(measures.of(name, measure, seen, baseline))._asdict()

    measures = _Measures(table, plan.base, {})
    return pd.DataFrame(rows())
