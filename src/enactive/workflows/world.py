"""The world that a learner is trained in: the tower, or a user's environment. Imports nothing heavy."""

import json
import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from enactive.data.code import allow
from enactive.learning.config import Named
from enactive.tower.rules import MAX_IMAGE_SIZE, MIN_IMAGE_SIZE
from enactive.tower.settings import Choices, TowerSettings

MAX_IMAGE_BYTES = 16 << 30
MOST_STEPS = 30_000  # Of an episode that is played to be scored, or in another environment.
TOWER, RENDER = "enactive/Tower-v0", "render"
OWN_FIELDS = ("env_options", "wrappers", "pixels", "labels_from", "action_levels")


class World(Choices):
    env: Named = TOWER
    """Any Gymnasium environment with images, as ID or module:ID (docs/own-worlds.md)."""
    image_size: int = Field(168, ge=MIN_IMAGE_SIZE, le=MAX_IMAGE_SIZE)
    """Pixels along the longer side of what the network sees. Another environment's images are only ever shrunk."""
    env_options: tuple[Annotated[str, Field(pattern=r"^\w+=")], ...] = ()
    """Keywords for another environment, each as name=value."""
    wrappers: tuple[Named, ...] = ()
    """Wrappers to put around it, each as module:Class."""
    pixels: str | None = None
    """The key of its image, if it has several; or `render`, to see only what it draws."""
    labels_from: tuple[Named, ...] = ()
    """Keys of its info, or functions as module:name, that say what a frame shows."""
    action_levels: int = Field(7, ge=2, le=256)
    """Evenly spaced values to choose from along each axis of its actions, if they are a Box."""
    tower: TowerSettings = TowerSettings(rewards="paper")

    @field_validator("env_options", "wrappers", "labels_from", mode="before")
    @classmethod
    def _several(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            return [f"{name}={json.dumps(value, default=_not_plain)}" for name, value in given.items()]
        return [given] if isinstance(given, str) or callable(given) else given

    @field_validator("env")
    @classmethod
    def _has_one_name(cls, env: str) -> str:
        return TOWER if env == f"enactive:{TOWER}" else env

    @model_validator(mode="after")
    def _has_no_idle_setting(self) -> Self:
        for name in OWN_FIELDS if self.in_tower else {"tower", "practice_floors"} & set(type(self).model_fields):
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(
                    f"{name} is for {'another environment' if self.in_tower else 'the tower'}, not {self.env}"
                )
        return self

    @property
    def in_tower(self) -> bool:
        return self.env == TOWER

    @property
    def world(self) -> "World":
        """Without the settings of any learner."""
        return World(**{name: getattr(self, name) for name in World.model_fields})

    @property
    def score(self) -> str:
        """What an episode is judged by."""
        return "floor" if self.in_tower else "reward"

    @property
    def stand_in(self) -> str:
        """Who acts where no agent does."""
        return "expert" if self.in_tower else "random"

    @property
    def options(self) -> dict[str, Any]:
        return {name: _option(value) for name, value in (each.split("=", 1) for each in self.env_options)}

    @property
    def code(self) -> set[str]:
        return {self.env, *self.wrappers, *self.labels_from, getattr(self, "encoder", None) or ""}

    def allowed(self, stored: "World | None" = None) -> Self:
        """The user gave it, but for what it took from a `stored` one, so its code may be in the working folder."""
        allow(self.code - (stored.code if stored else set()))
        return self

    def check_images(self, count: int, what: str, shape: tuple[int, ...] = ()) -> Self:
        needed = count * math.prod(shape or (self.image_size, self.image_size, 3))
        if needed > MAX_IMAGE_BYTES:
            limit = MAX_IMAGE_BYTES >> 30
            raise ValueError(f"{what} of {self.image_size} px take {needed >> 30} GiB; the limit is {limit} GiB")
        return self

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """With some fields changed. Those of `tower`, given as a dict, are laid over the ones here."""
        tower = self.tower.changed(dict(changes.get("tower", {})))
        if tower.floor_file:
            tower = tower.changed({"floor_file": tower.floor_file.resolve()})
        return type(self)(**{**dict(self), **changes, "tower": tower})


def _not_plain(value: Any) -> None:
    raise ValueError(f"a {type(value).__name__} cannot be stored with a run; register an environment that has it")


def _option(text: str) -> Any:
    """A number, a list and so on as JSON has them, also with Python's True, False and None; or else the text."""
    try:
        return json.loads({"True": "true", "False": "false", "None": "null"}.get(text, text))
    except ValueError:
        return text
