"""One instant of one world, which can be read, changed and drawn again without touching the game."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from enactive.tower.doors import door_places
from enactive.tower.rendering.renderer import Frames, render
from enactive.tower.rendering.top_down import draw_map
from enactive.tower.rules import TILE
from enactive.tower.state import Door, Kind, Record, Theme

MAX_SUN = 10.0


class TowerObject(NamedTuple):
    """`kind` is a lower-case name of `state.Kind`. It stands at (x, z), from the height `bottom` to `top`."""

    kind: str
    room: int
    number: int
    x: float
    z: float
    bottom: float
    top: float


class TowerDoor(NamedTuple):
    """`kind` is a lower-case name of `state.Door`. Sides count from 0, north, clockwise."""

    kind: str
    side: int
    x: float
    z: float
    shut: bool


class Moment:
    """Each `with...` method returns a new moment that differs in that one thing."""

    def __init__(self, records: np.ndarray) -> None:
        self._records = records

    @property
    def state(self) -> Record:
        """The world's record (`state.WORLD`), with its fields as attributes: `state.body.x`, `state.keys`."""
        return self._records.view(np.recarray)[0]

    def objects(self) -> list[TowerObject]:
        """Everything that stands, moves or can be picked up on this floor."""
        return [
            TowerObject(
                Kind(thing.kind).name.lower(), index, number, *map(float, (thing.x, thing.z, thing.bottom, thing.top))
            )
            for index, room in enumerate(self.state.rooms[: self.state.room_count].view(np.recarray))
            for number, thing in enumerate(room.things[: room.thing_count].view(np.recarray))
            if thing.present
        ]

    def doors(self) -> list[TowerDoor]:
        """The doors of the room that the agent is in."""
        (x,), (z,) = door_places(self._records)
        return [
            TowerDoor(Door(leaf["kind"]).name.lower(), side, float(x[side]), float(z[side]), bool(leaf["lift"] == 0))
            for side, leaf in enumerate(self.state.rooms[self.state.body.room]["doors"])
            if leaf["kind"] != Door.NONE
        ]

    def draw(self, size: int = 168) -> Frames:
        """The image [size, size, 3], with the depth and the class of each pixel."""
        return Frames(*(part[0] for part in render(self._records, size, depth=True, segmentation=True)))  # type: ignore[index]

    def map(self, size: int = 512) -> np.ndarray:
        """The floor from above, [size, size, 3], with north at the top."""
        return draw_map(self.state, size)

    def with_theme(self, theme: str | int) -> Self:
        names = [each.name.lower() for each in Theme]
        if str(theme).lower() not in names and theme not in range(len(Theme)):
            raise ValueError(f"the theme is {theme!r}; it must be one of {', '.join(names)}, or its number")
        changed = self._copy()
        changed._records["look"]["theme"] = names.index(theme.lower()) if isinstance(theme, str) else theme
        return changed

    def with_light(
        self,
        *,
        strength: float | None = None,
        colour: Sequence[float] | None = None,
        bearing: float | None = None,
        elevation: float | None = None,
        ambient: float | None = None,
    ) -> Self:
        """Change the sun's strength (0 to 10), colour (three of 0 to 1) or place (degrees), or the ambient (0 to 1)."""
        changed, degree = self._copy(), math.pi / 180
        for name, value, highest, unit in (
            ("sun_strength", strength, MAX_SUN, 1),
            ("sun_colour", colour, 1, 1),
            ("sun_bearing", bearing, 360, degree),
            ("sun_elevation", elevation, 90, degree),
            ("ambient", ambient, 1, 1),
        ):
            if value is not None:
                field, values = changed._records["look"][name], np.asarray(value, float)
                if values.shape != field.shape[1:] or not ((values >= 0) & (values <= highest)).all():
                    amount = "three numbers" if field.ndim > 1 else "a number"
                    raise ValueError(f"{name.removeprefix('sun_')} is {value}; it must be {amount} from 0 to {highest}")
                field[0] = values * unit
        return changed

    def with_perspective(self, perspective: int) -> Self:
        """0 for first person and 1 for third."""
        if perspective not in (0, 1):
            raise ValueError(f"the perspective is {perspective!r}; it must be 0 (first person) or 1 (third)")
        changed = self._copy()
        changed._records["settings"]["agent_perspective"] = perspective
        return changed

    def without(self, *objects: TowerObject) -> Self:
        """Remove some of `objects()`, with their shadows. What rests on them stays where it is."""
        changed, known = self._copy(), self.objects()
        for each in objects:
            if each not in known:
                raise ValueError(f"{each!r} is not one of this moment's objects()")
            changed._records["rooms"]["things"]["present"][0, each.room, each.number] = False
        return changed

    def without_door(self, door: TowerDoor) -> Self:
        """Put wall in the place of one of `doors()`."""
        changed, body = self._copy(), self.state.body
        if door not in self.doors():
            raise ValueError(f"{door!r} is not one of this moment's doors()")
        if math.hypot(door.x - body.x, door.z - body.z) < TILE / 2:
            raise ValueError("the agent stands in or next to this door, so it cannot be walled up")
        changed._records["rooms"]["doors"]["kind"][0, body.room, door.side] = Door.NONE
        return changed

    def _copy(self) -> Self:
        return type(self)(self._records.copy())
