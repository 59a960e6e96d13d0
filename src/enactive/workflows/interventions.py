"""The same moments drawn again with one thing changed, and how far each network's code and output move."""

import math
from collections.abc import Iterator

import numpy as np

from enactive.learning.capture import BATCH, capture
from enactive.learning.network import Network
from enactive.tower.doors import nearest_door
from enactive.tower.moment import Moment
from enactive.tower.rules import TILE
from enactive.tower.state import Theme
from enactive.workflows.world import World

MOMENTS, PER_TOWER, SHOWN = 384, 2, 4
NOISE_VARIANCE = 0.005  # The paper's, on pixels from 0 to 1.
DOOR_SHARE = 0.01  # Of the pixels that must change when the door goes, so that it was in plain view.


def unseen_theme(world: World) -> Theme | None:
    """The last theme that training does not show. By floor, Future begins on floor 70."""
    settings = world.tower
    pool = settings.theme_pool if settings.visual_theme == 2 else 1 << settings.default_theme
    if settings.visual_theme == 1:
        pool = 0b11 if settings.starting_floor < 20 else ~0
    return next((theme for theme in reversed(Theme) if not pool >> theme & 1), None)


class Interventions:
    """Gathers moments in which a shut door is in plain view ahead."""

    def __init__(self, world: World) -> None:
        self.size, self.theme = world.image_size, unseen_theme(world)
        self.moments: list[Moment] = []
        self.kept: dict[str, list] = {"none": [], "door": [], "vectors": [], "tower": []}

    def offer(self, moment: Moment, vector: np.ndarray, tower: int) -> None:
        if len(self.moments) == MOMENTS or self.kept["tower"].count(tower) == PER_TOWER:
            return
        (side,), (distance,), _ = nearest_door(np.asarray(moment.state)[None], ahead=True)
        door = next((each for each in moment.doors() if each.side == side and each.shut), None)
        if not (door and distance >= TILE):
            return
        before, after = moment.draw(self.size), moment.without_door(door).draw(self.size)
        if np.mean(before.segmentation != after.segmentation) >= DOOR_SHARE:
            self.moments.append(moment)
            for name, value in {"none": before.image, "door": after.image, "vectors": vector, "tower": tower}.items():
                self.kept[name].append(value)

    def measured(self, networks: dict[str, Network]) -> Iterator[dict[str, np.ndarray]]:
        """Rows for a stimulus set. `other_frame`, a frame from another tower, is the yardstick for every change."""
        kept, random = {name: np.array(values) for name, values in self.kept.items()}, np.random.default_rng(0)
        if len(set(kept["tower"])) < 2:
            return
        others = np.array([random.choice(np.flatnonzero(kept["tower"] != tower)) for tower in kept["tower"]])
        for start in range(0, len(others), BATCH):
            own, other = np.arange(len(others))[start : start + BATCH], others[start : start + BATCH]
            images = self._versions(kept, own, other, random)
            arrays = {"shifts/tower": kept["tower"][own], **_distances("shifts/pixels", images)}
            for name, network in networks.items():
                seen = {
                    change: capture(
                        network, {"image": each, "vector": kept["vectors"][own]}, ("layers/visual", "output")
                    )
                    for change, each in images.items()
                }
                for measure, part in (("code", "layers/visual"), ("output", "output")):
                    found = {change: each[part] for change, each in seen.items()}
                    arrays |= _distances(f"networks/{name}/shifts/{measure}", found)
            if start == 0:
                arrays |= {
                    f"plates/changes/{change}": each[:: -(-len(each) // SHOWN)] for change, each in images.items()
                }
            yield arrays

    def _versions(
        self, kept: dict[str, np.ndarray], own: np.ndarray, other: np.ndarray, random: np.random.Generator
    ) -> dict[str, np.ndarray]:
        plain, moments = kept["none"][own], [self.moments[place] for place in own]
        noisy = plain + random.normal(0, 255 * math.sqrt(NOISE_VARIANCE), plain.shape)
        changed = {"light": [_lit_as(each, self.moments[place]) for each, place in zip(moments, other, strict=True)]}
        if self.theme is not None:
            changed["theme"] = [each.with_theme(int(self.theme)) for each in moments]
        return {
            "none": plain,
            "noise": noisy.round().clip(0, 255).astype(np.uint8),
            **{name: np.array([each.draw(self.size).image for each in group]) for name, group in changed.items()},
            "door": kept["door"][own],
            "other_frame": kept["none"][other],
        }


def _lit_as(moment: Moment, other: Moment) -> Moment:
    look = other.state.look
    angles = {"bearing": math.degrees(look.sun_bearing) % 360, "elevation": math.degrees(look.sun_elevation)}
    return moment.with_light(strength=look.sun_strength, colour=look.sun_colour, ambient=look.ambient, **angles)


def _distances(group: str, versions: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    before = versions["none"].astype(np.float64)
    return {
        f"{group}/{change}": np.linalg.norm((after - before).reshape(len(before), -1), axis=1)
        for change, after in versions.items()
        if change != "none"
    }
