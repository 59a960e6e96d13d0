"""A folder's `setup.toml`: the axes, handedness and units of its logs and of its scene. None is ever guessed."""

import tomllib
from pathlib import Path
from typing import Literal, Self, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from enactive.data.files import check_version
from enactive.data.sheets import read_text

SETUP, VERSION = "setup.toml", 1
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
Axis = Literal["+x", "-x", "+y", "-y", "+z", "-z"]


class Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Axes(Table):
    up: Axis
    north: Axis
    handedness: Literal["left", "right"]
    length_unit: Literal["m", "cm", "mm"]

    def basis(self, ahead: Axis) -> np.ndarray:
        """Its rows are the directions to the right of `ahead`, ahead, and up."""
        forward, up = (np.eye(3)["xyz".index(axis[1])] * int(f"{axis[0]}1") for axis in (ahead, self.up))
        return np.array([np.cross(forward, up) * (1 if self.handedness == "right" else -1), forward, up])

    def to_compass(self, points: np.ndarray) -> np.ndarray:
        """[..., 3] as (east, north, up) in metres."""
        return points @ self.basis(self.north).T * METRES[self.length_unit]

    @model_validator(mode="after")
    def _level(self) -> Self:
        for name in ("north", "forward"):
            if getattr(self, name, "  ")[1] == self.up[1]:
                raise ValueError(f"{name} and up lie along the same axis")
        return self


class Logs(Axes):
    forward: Axis
    time_unit: Literal["s", "ms", "us", "ns"]
    gaze: Literal["head", "world", "none"]
    standing_speed: float = Field(0.5, gt=0)


class Bounds(Table):
    """The edges of a north-up picture, in metres east and north of the origin."""

    west: float
    east: float
    south: float
    north: float


class Setup(Table):
    version: int = VERSION
    logs: Logs | None = None
    scene: Axes | None = None
    map: Bounds | None = None


Read = TypeVar("Read", bound=Table)


def read_toml(path: Path, model: type[Read], version: int) -> Read:
    try:
        content = tomllib.loads(read_text(path, 1 << 20))
        if isinstance(content.get("version"), int):
            check_version(path, content["version"], version)
        return model(**content)
    except tomllib.TOMLDecodeError as error:
        raise ValueError(f"{path}: {error}") from None
    except ValidationError as error:
        first = error.errors()[0]
        problem = "must be stated" if first["type"] == "missing" else first["msg"].removeprefix("Value error, ")
        raise ValueError(f"{path}: {'.'.join(map(str, first['loc']))}: {problem}") from None


def read_setup(folder: Path) -> Setup:
    return read_toml(folder / SETUP, Setup, VERSION) if (folder / SETUP).exists() else Setup()
