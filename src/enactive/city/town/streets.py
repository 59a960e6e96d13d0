"""Streets that run only along the 30-degree grid, yet form no lattice. They are [S, 2, 2]: the two ends of each."""

from itertools import combinations, product

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import pdist, squareform

LENGTH = 62.0  # From junction to junction.
ROAD, KERB = 2.8, 4.4  # From the middle of a street to the edge of the road, and of the pavement.
SHARPEST = np.cos(np.radians(45))  # No house fits between streets that meet at 30 degrees.
DETOURS = (3.2, 4.0, 5.0)  # Streets are taken out under each of these limits in turn, so that no block grows long.


def heading(bearings: np.ndarray | float) -> np.ndarray:
    """[..., 2] unit vectors, as (east, north)."""
    return np.stack([np.sin(np.radians(bearings)), np.cos(np.radians(bearings))], axis=-1)


def bearing(vector: np.ndarray) -> float:
    return float(np.degrees(np.arctan2(vector[0], vector[1])) % 360)


def distances(points: np.ndarray, streets: np.ndarray) -> np.ndarray:
    """[P] from each of [P, 2] points to the middle line of the nearest street."""
    along, offsets = streets[:, 1] - streets[:, 0], points[:, None] - streets[:, 0]
    shares = ((offsets * along).sum(-1) / np.square(along).sum(-1)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * along, axis=-1).min(axis=1)


def ring(side: float) -> np.ndarray:
    """Twelve streets around a green."""
    corners = heading(15.0 + 30 * np.arange(13)) * side / (2 * np.sin(np.radians(15)))
    return np.stack([corners[:-1], corners[1:]], axis=1)


def network(reach: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """About `count` connected streets, within `reach` east and north of the origin."""
    sides = _tiling(random)
    sides = sides[(np.abs(sides) <= reach).all(axis=(1, 2))]
    junctions, ends = np.unique(sides.reshape(-1, 2).round(3) + 0.0, axis=0, return_inverse=True)
    ends = random.permutation(np.unique(np.sort(ends.reshape(-1, 2)), axis=0))
    kept = np.ones(len(ends), bool)
    for allowed, only_sharp, street in product(DETOURS, (True, False), range(len(ends))):
        if kept[street] and (_is_sharp(junctions, ends[kept], ends[street]) if only_sharp else kept.sum() > count):
            kept[street] = False
            dead_end = np.bincount(ends[kept].ravel(), minlength=len(junctions))[ends[street]].min() < 2
            kept[street] = (dead_end and not only_sharp) or _worst_detour(junctions, ends[kept]) > allowed
    return junctions[ends[kept]]


def _tiling(random: np.random.Generator) -> np.ndarray:
    """The sides of a twelvefold tiling by rhombi: one for each crossing in six sets of lines (de Bruijn 1981)."""
    ways, shifts, sides = heading(30.0 * np.arange(6)), random.uniform(-0.5, 0.5, 6), []
    lines = np.array(list(product(range(-3, 4), repeat=2)))
    for pair in map(list, combinations(range(6), 2)):
        crossings = np.linalg.solve(ways[pair], (lines + shifts[pair]).T).T
        strips = np.ceil(crossings @ ways.T - shifts)
        strips[:, pair] = lines
        corners = ((strips - 0.5) @ ways)[:, None] + np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) @ ways[pair]
        sides.append(np.stack([corners, np.roll(corners, 1, axis=1)], axis=2).reshape(-1, 2, 2))
    return np.concatenate(sides) * LENGTH


def _is_sharp(junctions: np.ndarray, ends: np.ndarray, street: np.ndarray) -> bool:
    both = np.concatenate([ends, ends[:, ::-1]])
    for here, there in (street, street[::-1]):
        others = both[(both[:, 0] == here) & (both[:, 1] != there), 1]
        if ((junctions[others] - junctions[here]) @ (junctions[there] - junctions[here]) > SHARPEST * LENGTH**2).any():
            return True
    return False


def _worst_detour(junctions: np.ndarray, ends: np.ndarray) -> float:
    """The most streets by which a route between two junctions exceeds the straight line; infinite if there is none."""
    joined, used = np.zeros((len(junctions),) * 2), np.unique(ends)
    joined[tuple(ends.T)] = 1
    routes = shortest_path(joined[np.ix_(used, used)], directed=False)
    return float((routes - squareform(pdist(junctions[used])) / LENGTH).max())
