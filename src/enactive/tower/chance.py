"""Random streams that are functions of their keys alone (SplitMix64; Steele, Lea and Flood 2014)."""

from enum import IntEnum

import numpy as np

from enactive.tower.compiled import scalar
from enactive.tower.state import Record


class Purpose(IntEnum):
    """Each draws on a stream of its own, so that no setting of the look can change a layout."""

    PLAN = 0
    CONTENTS = 1
    THEME = 2
    LIGHT = 3


@scalar
def _next(stream: Record) -> np.uint64:
    stream.state += np.uint64(0x9E3779B97F4A7C15)
    bits = stream.state
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@scalar
def open_stream(world: Record, purpose: Purpose) -> None:
    """Point `world.dice` at the start of this floor's stream for `purpose`."""
    world.dice.state = np.uint64((world.tower << 16) + (world.floor << 8) + purpose.value)
    world.dice.state = _next(world.dice)


@scalar
def uniform(stream: Record, low: float, high: float) -> float:
    return low + (high - low) * float(_next(stream) >> np.uint64(11)) / 2.0**53


@scalar
def below(stream: Record, count: int) -> int:
    return int(uniform(stream, 0.0, float(count)))


@scalar
def happens(stream: Record, probability: float) -> bool:
    return uniform(stream, 0.0, 1.0) < probability


@scalar
def weighted(stream: Record, weights: np.ndarray) -> int:
    """An index, in proportion to its weight."""
    chosen, total = 0, 0.0
    for index in range(len(weights)):
        total += weights[index]
        if weights[index] > 0 and happens(stream, weights[index] / total):
            chosen = index
    return chosen
