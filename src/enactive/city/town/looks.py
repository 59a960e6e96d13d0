"""What tells one house from another."""

from typing import NamedTuple

import numpy as np

WALLS = (
    *("#f3eee2", "#f0d9a0", "#efc04a", "#e39552", "#c4593f", "#963f36", "#eab0a8"),
    *("#b79ac4", "#a9cbe3", "#5683b3", "#6fb3a8", "#b4c98c", "#5f8a5c", "#a6a39c", "#8a6748"),
)
TILES = ("#b5522f", "#7a3328", "#4a5260", "#558a78", "#b8995a", "#38363a")
ACCENTS = ("#b3261e", "#1f4f9c", "#1e6b43", "#e5a812", "#3a2a22", "#7a2f78", "#12808c")
CHOICES: dict[str, tuple] = {
    "wall": WALLS,
    "cladding": ("plaster", "brick", "boards", "stone", "timber"),
    "roof": ("eaves", "gable", "hip", "mansard", "stepped", "gambrel", "barrel", "flat"),
    "floors": (1, 2, 3),
    "feature": ("porch", "balcony", "shop", "turret", "oriel", "portico", "gablet", "veranda"),
    "tiles": TILES,
    "accent": ACCENTS,
    "bays": (3, 4, 5),
    "windows": ("plain", "shutters", "arched", "flowers"),
    "fence": ("none", "hedge", "pickets", "wall"),
}
STRIKING = 5  # The first five are seen from afar, and count double.
LANDMARKS = ("steeple", "dome", "windmill")  # Each is the feature of one house.
CANDIDATES = 4000
BAY, STOREY, DEPTH = 2.9, 3.0, 9.0


class Look(NamedTuple):
    wall: str
    cladding: str
    roof: str
    floors: int
    feature: str
    tiles: str
    accent: str
    bays: int
    windows: str
    fence: str

    @property
    def width(self) -> float:
        return self.bays * BAY + 0.8

    @property
    def height(self) -> float:
        """Of the walls."""
        return self.floors * STOREY + 0.5

    @property
    def door(self) -> float:
        """Metres to the right of the middle."""
        return 0.0 if self.bays % 2 else -BAY / 2


def distinct_looks(count: int, random: np.random.Generator) -> list[Look]:
    """Each is the candidate that is least like any before it. The first few are landmarks."""
    candidates = random.integers([len(values) for values in CHOICES.values()], size=(CANDIDATES, len(CHOICES)))
    weights = np.where(np.arange(len(CHOICES)) < STRIKING, 2, 1)
    nearest, looks = np.full(CANDIDATES, weights.sum()), []
    for _ in range(count):
        chosen = candidates[nearest.argmax()]
        differs = candidates != chosen
        nearest = np.minimum(nearest, differs @ weights * (differs[:, :STRIKING].sum(axis=1) >= 2))
        looks.append(Look(*(values[place] for values, place in zip(CHOICES.values(), chosen, strict=True))))
    for place, feature in enumerate(LANDMARKS):
        looks[place] = looks[place]._replace(feature=feature, floors=2, roof="hip", bays=5 - 2 * (place == 2))
    return looks
