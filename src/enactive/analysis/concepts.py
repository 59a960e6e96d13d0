"""How well a concept is named from a few examples: the protocols, the baselines and the sweeps.

Shapes: T frames, D units, R repeats. Every network meets the same splits and examples, since only the labels fix them.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.svm import SVC

from enactive.analysis.codes import SEED, check_code, ratio
from enactive.analysis.patterns import SIZE, THRESHOLD, best_patterns, binarise, evidence, unit_means
from enactive.analysis.prototypes import Prototypes

USUAL = 5
EXAMPLES = (1, 2, 3, 4, 5, 10, 15, 20, 50)
SIZES = (1, 2, 3, 4, 5, 10, 15, 20)
THRESHOLDS = np.arange(21) / 20
ORDERS = {"pairs": 2, "singles": 1, "triplets": 3}
SPLITS, TRIES = 10, 100
KEYS = ["concept", "method", "examples"]


class Split(NamedTuple):
    """Frames that a method may learn from, frames that it is tested on, and the repeats that use them."""

    known: np.ndarray
    tested: np.ndarray
    repeats: int


class Trial(NamedTuple):
    """One concept in one split. [R, n] places in `known`, and [R, tested] flags for the frames that are scored."""

    examples: np.ndarray
    counterexamples: np.ndarray
    positives: np.ndarray
    negatives: np.ndarray


def splits(shown: Mapping[str, np.ndarray], groups: np.ndarray, repeats: int) -> tuple[list[Split], list[str]]:
    """Random halves of the groups, and the concepts that every one of them has enough frames to teach and to test."""
    random, names = np.random.default_rng(SEED), np.unique(groups)
    halves = [np.isin(groups, random.permutation(names)[: len(names) // 2]) for _ in range(TRIES)]
    usable = np.array([[_enough(label[half], label[~half]) for label in shown.values()] for half in halves])
    shares = [len(part) for part in np.array_split(range(repeats), min(SPLITS, repeats))]
    best = np.argsort(-usable.sum(1), kind="stable")[: len(shares)]
    found = [
        Split(np.flatnonzero(halves[at]), np.flatnonzero(~halves[at]), share)
        for at, share in zip(best, shares, strict=True)
    ]
    return found, [name for column, name in enumerate(shown) if usable[best, column].all()]


def _enough(*parts: np.ndarray) -> bool:
    return all(USUAL <= part.sum() <= len(part) - USUAL for part in parts)


def plan(
    labels: Mapping[str, np.ndarray], groups: np.ndarray, protocol: str, repeats: int
) -> tuple[list[Split], list[str]]:
    """The published protocol learns from and tests on all frames. The held-out one keeps a group on one side."""
    if protocol == "held-out":
        return splits(labels, groups, repeats)
    frames = np.arange(len(groups))
    return [Split(frames, frames, repeats)], [name for name, shown in labels.items() if _enough(shown)]


def _trial(shown: np.ndarray, split: Split, count: int, published: bool, random: np.random.Generator) -> Trial:
    def draw(among: np.ndarray, many: int, again: bool) -> np.ndarray:
        places = np.flatnonzero(among)
        if again or many > len(places):
            return random.choice(places, (split.repeats, many))
        return places[random.random((split.repeats, len(places))).argpartition(many - 1)[:, :many]]

    known, tested = shown[split.known], shown[split.tested]
    positives, negatives = np.tile(tested, (split.repeats, 1)), np.tile(~tested, (split.repeats, 1))
    if published and tested.sum() < (~tested).sum():  # As many negatives as positives, drawn afresh.
        negatives[:] = False
        np.put_along_axis(negatives, draw(~tested, tested.sum(), False), True, axis=1)
    return Trial(draw(known, count, published), draw(~known, count, published), positives, negatives)


class _Reader:
    """One code in one split, prepared once for all concepts."""

    def __init__(self, code: np.ndarray, split: Split, random: np.random.Generator) -> None:
        known, tested = code[split.known], code[split.tested]
        means, self.random, self.space = unit_means(known), random, Prototypes(known)
        coins = np.random.default_rng(SEED).integers(2, size=code.shape, dtype=bool)
        self.known, self.tested = binarise(known, means), binarise(tested, means).T.copy()
        self.known_coins, self.tested_coins = coins[split.known], coins[split.tested].T.copy()
        sampled = len(known) > len(self.space.reference)
        self.known_places = self.space.place(known) if sampled else self.space.reference
        self.places = self.space.place(tested)

    def answers(self, trial: Trial, sweep: bool) -> Iterator[tuple[str, float, np.ndarray]]:
        """A method or a swept setting, that setting's value, and [R, tested] whether the concept is seen."""
        usual = trial.examples.shape[1] == USUAL
        for method, order in ORDERS.items() if usual else [("pairs", 2)]:
            found = [best_patterns(self.known[each], order, SIZE, self.random) for each in trial.examples]
            strength = np.array([evidence(self.tested, *each) for each in found])
            yield method, 0, strength >= THRESHOLD
            if sweep and usual:
                yield from ((f"{method} threshold", level, strength >= level) for level in THRESHOLDS)
                if order == 2:
                    yield from self._by_size(trial)
        centres, thresholds = self.space.concepts(self.known_places[trial.examples])
        yield "prototype", 0, centres @ self.places.T > thresholds[:, None]
        if usual:
            yield (
                "svm",
                0,
                np.array([self._svm(*each) for each in zip(trial.examples, trial.counterexamples, strict=True)]),
            )
            found = [best_patterns(self.known_coins[each], 2, SIZE, self.random) for each in trial.examples]
            yield "random", 0, np.array([evidence(self.tested_coins, *each) for each in found]) >= THRESHOLD

    def _by_size(self, trial: Trial) -> Iterator[tuple[str, float, np.ndarray]]:
        found = [best_patterns(self.known[each], 2, max(SIZES), self.random) for each in trial.examples]
        for size in SIZES:
            strength = np.array([evidence(self.tested, units[:size], counts[:size]) for units, counts in found])
            yield "pairs size", size, strength >= THRESHOLD

    def _svm(self, examples: np.ndarray, counterexamples: np.ndarray) -> np.ndarray:
        frames, shown = self.known[np.concatenate([examples, counterexamples])], np.repeat([1, 0], len(examples))
        with config_context(skip_parameter_validation=True, assume_finite=True):
            machine = SVC(kernel="linear", random_state=SEED).fit(frames.astype(float), shown)
        return (machine.dual_coef_[0] @ machine.support_vectors_).astype(np.float32) @ self.tested > -machine.intercept_


def concept_tables(
    code: np.ndarray,
    labels: Mapping[str, np.ndarray],
    chosen: Sequence[Split],
    *,
    published: bool = False,
    sweep: bool = True,
    examples: Sequence[int] | None = None,
) -> dict[str, pd.DataFrame]:
    """`concepts`, `concept_means` and, with `sweep`, `concept_sweeps`. Positives and negatives weigh the same."""
    check_code(code, **{f"label {name}": shown for name, shown in labels.items()})
    rates = defaultdict(list)
    fewest = {name: min(shown[split.known].sum() for split in chosen) for name, shown in labels.items()}
    for number, split in enumerate(chosen):
        reader = _Reader(code, split, np.random.default_rng([SEED, number]))
        for concept, shown in labels.items():
            for count in (count for count in examples or (EXAMPLES if sweep else [USUAL]) if count <= fewest[concept]):
                random = np.random.default_rng([SEED, number, count, *concept.encode()])
                trial = _trial(shown, split, count, published, random)
                for method, value, seen in reader.answers(trial, sweep):
                    found = [(seen & frames).sum(1) / frames.sum(1) for frames in (trial.positives, trial.negatives)]
                    rates[concept, method, count, value].append(found)
    repeats = pd.concat(
        {key: _scores(*np.hstack(found)) for key, found in rates.items()}, names=[*KEYS, "value", "repeat"]
    )
    return _summaries(repeats.reset_index(), len(labels))


def _scores(recall: np.ndarray, false_alarms: np.ndarray) -> pd.DataFrame:
    precision, f1 = ratio(recall, recall + false_alarms), 2 * recall / (1 + recall + false_alarms)
    return pd.DataFrame(
        {"accuracy": (1 + recall - false_alarms) / 2, "precision": precision, "recall": recall, "f1": f1}
    )


def _summaries(repeats: pd.DataFrame, concepts: int) -> dict[str, pd.DataFrame]:
    swept = repeats["method"].str.contains(" ")
    plain = repeats[~swept]
    each_try = plain.groupby([*KEYS[1:], "repeat"], sort=False)["accuracy"].agg(["mean", "size"])
    whole = each_try[each_try["size"] == concepts].rename(columns={"mean": "accuracy"}).reset_index()
    tables = {
        "concepts": _over_repeats(plain, KEYS, ["precision", "recall", "f1"]),
        "concept_means": _over_repeats(whole, KEYS[1:], []).assign(concepts=concepts),
    }
    if swept.any():
        sweeps = repeats[swept].groupby(["method", "value"], sort=False, as_index=False)["accuracy"].mean()
        tables["concept_sweeps"] = sweeps.assign(**sweeps["method"].str.extract("(?P<method>.*) (?P<setting>.*)"))
    return tables


def _over_repeats(table: pd.DataFrame, keys: list[str], others: list[str]) -> pd.DataFrame:
    """Means, and the range that holds 95% of the single repeats' accuracies."""
    groups = table.groupby(keys, sort=False)
    low, high = (groups["accuracy"].quantile(share) for share in (0.025, 0.975))
    return groups[["accuracy", *others]].mean().assign(low=low, high=high, repeats=groups.size()).reset_index()
