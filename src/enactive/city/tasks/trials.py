"""Lists of trials: making a balanced one from any table of houses, and reading one back against its houses."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from enactive.city.tasks.answers import BLOCK, DETAILS, SHOWN, SIDES, TASKS, TIMED, TIMES, UNLIMITED
from enactive.city.tasks.geometry import STEP, apart, on_grid, pointing_angles
from enactive.data.sheets import read_sheet

COLUMNS = [*BLOCK, *DETAILS, "correct"]
HOUSES_SHOWN = {
    "absolute": ("house",),
    "relative": ("prime", "correct_target", "wrong_target"),
    "pointing": ("prime", "target"),
}
ANGLES = {"absolute": ("correct_angle", "wrong_angle"), "pointing": ("pointing_angle", "wrong_pointing_angle")}
SECTORS, DIFFERENCES = 360 // STEP, np.arange(STEP, 181, STEP)
ALIKE = 10  # Degrees within which two houses face the same way.
NEAREST = 30.0  # Metres. A closer prime may show in the target's photo.
FAR = 80.0  # From here on a prime lies in much the same direction from the target and from its photo's viewpoint.
FEWEST_HOUSES, MOST_HOUSES, MOST_BLOCK_TRIALS, MOST_TRIALS = 12, 2000, 120, 2000
SWAPS, NEVER = 3000, 1e9
Trial = dict[str, Any]


def check_block(count: int) -> None:
    if count % len(DIFFERENCES) or not 0 < count <= MOST_BLOCK_TRIALS:
        raise ValueError(f"trials is {count}; a block must hold a multiple of 6 trials, from 6 to {MOST_BLOCK_TRIALS}")


def make_trials(houses: pd.DataFrame, count: int, random: np.random.Generator) -> pd.DataFrame:
    """Six blocks of `count` trials. Each has every angle between the two choices equally often, on either key."""
    check_block(count)
    if not (fewest := max(FEWEST_HOUSES, 2 * count)) <= len(houses) <= MOST_HOUSES:
        raise ValueError(f"blocks of {count} trials need {fewest} to {MOST_HOUSES:,} houses, not {len(houses):,}")
    if len(odd := houses.index[(houses.index % 1 != 0) | (houses.index < 0) | (houses.index >= 1e9)]):
        raise ValueError(f"a house's number must be a whole number of up to nine digits, not {odd[0]:g}")
    maker = _Maker(houses, count, random)
    rows = [
        {"task": task, "time": time, "correct": side} | trial
        for task, block in zip(TASKS, (maker.absolute, maker.relative, maker.pointing), strict=True)
        for time in (TIMED, UNLIMITED)
        for side, trial in zip(maker.sides(), block(), strict=True)
    ]
    return _typed(pd.DataFrame(rows))


def _typed(table: pd.DataFrame) -> pd.DataFrame:
    return table[COLUMNS].astype({name: "Int64" for names in HOUSES_SHOWN.values() for name in names})


class _Maker:
    """Houses are places in the table. Of those that suit a trial, the least used is taken."""

    def __init__(self, houses: pd.DataFrame, count: int, random: np.random.Generator) -> None:
        self.houses, self.random = houses, random
        self.numbers, self.orientations = houses.index.to_numpy(), houses["orientation"].to_numpy() % 360
        self.differences = DIFFERENCES.repeat(count // len(DIFFERENCES))
        self.turns = apart(pd.DataFrame(self.orientations[:, None] - self.orientations), 0).to_numpy()
        self.alike = (self.turns <= ALIKE) & ~np.eye(len(houses), dtype=bool)
        self.uses, self.asked = np.zeros(len(houses)), np.zeros(len(houses), bool)
        self.paired = np.eye(len(houses))  # How often a prime has met a house.
        self.primes = self._primes(count // 2)

    def sides(self) -> list[str]:
        return [("up", "down")[trial % 2] for trial in range(len(self.differences))]

    def _take(self, costs: np.ndarray) -> int:
        house = int((costs + self.uses + self.random.random(len(costs))).argmin())
        self.uses[house] += 1
        return house

    def _primes(self, count: int) -> np.ndarray:
        """Each twice. They are spread over the orientations, and each can have a relative trial at every angle."""
        complete = np.all([(on_grid(pd.DataFrame(self.turns)) == angle).any(axis=1) for angle in DIFFERENCES], axis=0)
        able = self.random.permutation(np.flatnonzero((self.alike & complete).any(axis=1)))
        if len(able) < count:
            raise ValueError(
                f"the relative task needs {count} primes, but only {len(able)} houses have another that faces the "
                f"same way within {ALIKE} degrees, and others that are turned from it by each of 30, 60 ... 180 degrees"
            )
        sectors = pd.Series(on_grid(pd.Series(self.orientations[able])) % 360)
        primes = able[np.argsort(sectors.groupby(sectors).cumcount().to_numpy(), kind="stable")[:count]]
        self.uses[primes] += 4
        return primes.repeat(2)

    def _arrows(self) -> tuple[np.ndarray, np.ndarray]:
        """For each trial, where the right arrow should point and the turn to the wrong one.

        Both kinds of arrow are spread evenly around the dial, so that the arrows alone say nothing.
        """
        count = len(self.differences)
        turns = self.differences * np.resize([1, -1, -1, 1], count)
        aims = self.random.permutation(np.resize(self.random.permutation(SECTORS), count)) * STEP

        def unevenness() -> int:
            return (Counter(((aims + turns) % 360).tolist()) - Counter(aims.tolist())).total()

        least = unevenness()
        for pair in self.random.integers(count, size=(SWAPS, 2)):
            if not least:
                break
            aims[pair] = aims[pair[::-1]]
            if (now := unevenness()) <= least:
                least = now
            else:
                aims[pair] = aims[pair[::-1]]
        return aims, turns

    def absolute(self) -> Iterator[Trial]:
        for aim, turn in zip(*self._arrows(), strict=True):
            off = on_grid(apart(pd.Series(self.orientations), aim)).to_numpy()
            house = self._take(off + NEVER * self.asked)
            self.asked[house] = True
            right = self.orientations[house]
            yield {"house": self.numbers[house], "correct_angle": right, "wrong_angle": round((right + turn) % 360, 6)}

    def relative(self) -> Iterator[Trial]:
        grid = on_grid(pd.DataFrame(self.turns)).to_numpy()
        for prime, difference in zip(self.random.permutation(self.primes), self.differences, strict=True):
            met = STEP * self.paired[prime]
            right = self._take(met + NEVER * ~(self.alike[prime] & (grid == difference).any(axis=1)))
            wrong = self._take(met + NEVER * (grid[right] != difference) + NEVER / 2 * (self.turns[prime] <= ALIKE))
            self.paired[prime, [right, wrong]] += 1
            yield dict(zip(HOUSES_SHOWN["relative"], self.numbers[[prime, right, wrong]], strict=True))

    def pointing(self) -> Iterator[Trial]:
        aims, turns = self._arrows()
        targets, places = pd.Series(self.numbers), self.houses[["east", "north"]].to_numpy()
        angles = np.array([pointing_angles(self.houses, 0 * targets + targets[p], targets) for p in self.primes])
        away = np.linalg.norm(places[self.primes, None] - places, axis=2)
        near = away < NEAREST
        # [trials, primes, targets]: how badly a pair suits a trial.
        costs = STEP * np.round(np.abs((angles - aims[:, None, None] + 180) % 360 - 180) / STEP) + NEVER * near
        costs += 180 * (away < FAR)
        _, chosen = linear_sum_assignment(costs.min(axis=2) + self.random.random(costs.shape[:2]))
        for trial, (place, turn) in enumerate(zip(chosen, turns, strict=True)):
            prime = self.primes[place]
            if near[place].all():
                raise ValueError(f"no house is {NEAREST:g} m from house {self.numbers[prime]:g}; are places in metres?")
            target = self._take(costs[trial, place] + 360 * self.paired[prime])
            self.paired[prime, target] += 1
            right = round(angles[place, target])
            shown = {"prime": self.numbers[prime], "target": self.numbers[target]}
            yield shown | {"pointing_angle": right % 360, "wrong_pointing_angle": (right + turn) % 360}


def read_trials(path: Path, houses: pd.DataFrame) -> pd.DataFrame:
    """A list whose right answers disagree with the houses is refused."""
    sheet = read_sheet(path, [COLUMNS], SHOWN)
    if len(sheet.cells) > MOST_TRIALS:
        raise ValueError(f"{path} has {len(sheet.cells):,} trials; the limit is {MOST_TRIALS:,}")
    tasks = sheet.choices("task", {task: task for task in TASKS})
    table = pd.DataFrame({"task": tasks, "time": sheet.choices("time", TIMES)})
    for name in DETAILS:
        used = tasks.map(lambda task, name=name: name in HOUSES_SHOWN[task] + ANGLES.get(task, ()))
        table[name] = sheet.numbers(name, optional=True).where(used)
        if name.endswith("angle"):
            sheet.refuse(name, used & table[name].isna(), "a number")
        else:
            sheet.refuse(name, used & ~table[name].isin(houses.index), "the number of a house in this town")

    def facing(name: str) -> pd.Series:
        return table[name].map(houses["orientation"])

    towards = pointing_angles(houses, table["prime"], table["target"])
    for name, wrong, wanted in (
        ("correct_angle", apart(table["correct_angle"], facing("house")) > 1, "the house's orientation"),
        ("target", table["target"] == table["prime"], "another house than the prime"),
        ("pointing_angle", apart(table["pointing_angle"], towards) > 1, "the angle from the target to the prime"),
        ("correct_target", apart(facing("correct_target"), facing("prime")) > ALIKE, "a house that faces as the prime"),
        ("wrong_target", apart(facing("wrong_target"), facing("prime")) <= ALIKE, "a house that faces another way"),
        *(
            (other, apart(table[one], table[other]) <= ALIKE, "unlike the right angle")
            for one, other in ANGLES.values()
        ),
    ):
        sheet.refuse(name, wrong, wanted)
    return _typed(table.assign(correct=sheet.choices("correct", SIDES))).reset_index(drop=True)


def write_trials(trials: pd.DataFrame, path: Path) -> None:
    trials.to_csv(path, index=False, lineterminator="\n", float_format="%g")
