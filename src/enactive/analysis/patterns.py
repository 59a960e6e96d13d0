"""Fast Concept Mapping (Clay et al. 2021): a concept is the units that are most often on together in its examples.

Shapes: T frames, D units, K patterns. A pattern's `order` is its number of units: 1, 2 or 3.
"""

import math

import numpy as np

SIZE, THRESHOLD = 10, 0.2  # The published number of patterns, and share of their weight that must be present.
LEADERS = 16  # The patterns among this many of the busiest units give a count that the best ones must reach.
MOST_CANDIDATES = 1 << 28


def unit_means(code: np.ndarray) -> np.ndarray:
    return code.mean(0, dtype=np.float64)


def binarise(code: np.ndarray, means: np.ndarray) -> np.ndarray:
    """[T, D] whether each unit is on. The absolute values matter: a swish unit also signals below zero."""
    return np.abs(code) > np.abs(means)


def best_patterns(
    examples: np.ndarray, order: int, size: int, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The `size` patterns most often on in the binary examples [n, D], best first: units [K, order] and counts [K].

    Ties are settled by lot, so no unit is favoured for its number. A pattern that is never on is left out.
    """
    on = examples.astype(np.float32)
    busy = on.sum(0)
    always = np.flatnonzero(busy == len(on))
    if math.comb(len(always), order) >= 4 * size:  # All of these tie for first place, and need not be listed.
        return _lots(always, order, size, random), np.full(size, len(on))
    leaders = np.sort(_frequent(on[:, np.argsort(-busy)[:LEADERS]], order, 1)[1])
    patterns, counts = _frequent(on, order, leaders[-size] if len(leaders) >= size else 1)
    best = np.argsort(-counts + random.random(len(counts)))[:size]
    return patterns[best], counts[best].astype(int)


def _lots(units: np.ndarray, order: int, size: int, random: np.random.Generator) -> np.ndarray:
    found: dict[frozenset[int], None] = {}
    while len(found) < size:
        drawn = map(frozenset, units[random.integers(len(units), size=(2 * size, order))].tolist())
        found |= dict.fromkeys(pattern for pattern in drawn if len(pattern) == order)
    return np.array([sorted(pattern) for pattern in list(found)[:size]])


def _frequent(on: np.ndarray, order: int, least: float) -> tuple[np.ndarray, np.ndarray]:
    """Every pattern that is on in at least `least` examples. So is each of its parts, so they grow a unit at a time."""
    units = np.flatnonzero(on.sum(0) >= least)
    on = on[:, units]
    patterns, counts = np.arange(len(units))[:, None], on.sum(0)
    for _ in range(order - 1):
        if len(patterns) * len(units) > MOST_CANDIDATES:
            raise ValueError(
                f"{len(units):,} units are on too often to search for patterns of {order}; use fewer units"
            )
        joint = on.T[patterns].prod(1) @ on
        rows, added = np.nonzero((joint >= least) & (np.arange(len(units)) > patterns[:, -1:]))
        patterns, counts = np.column_stack([patterns[rows], added]), joint[rows, added]
    return units[patterns], counts


def evidence(bits: np.ndarray, patterns: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """[T] the share of the patterns' counts that is on in each frame of `bits`, which is [D, T]. No patterns give 0."""
    return counts.astype(float) @ bits[patterns].all(1) / max(counts.sum(), 1)
