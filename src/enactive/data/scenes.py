"""What the explorer shows of each recording or stimulus set, and its file. See docs/explorer.md.

F frames are shown, in the file's order, and an array of frames holds places among those F. S of them are a random
sample. U units are shown of each network, and there are L labels, A classes of action and K checkpoints.
"""

import json
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Self
from zipfile import BadZipFile

import numpy as np
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError, model_validator

from enactive.data.files import check_version, whole

EXPLORER = "explorer.npz"
VERSION = 1
LEVELS = 63  # An activation is kept as a whole number from -LEVELS to LEVELS of its unit's peak.


def _readable(array: np.ndarray) -> np.ndarray:
    if array.dtype.name not in ("bool", "uint8", "int8", "int32", "float32"):
        raise ValueError(f"the page cannot read an array of {array.dtype}")
    return array


Array = Annotated[np.ndarray, AfterValidator(_readable)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", arbitrary_types_allowed=True)


class Strip(Part):
    """WebP files end to end."""

    content: Array
    ends: Array

    @classmethod
    def of(cls, files: Sequence[bytes]) -> Self:
        ends = np.cumsum([len(file) for file in files], dtype=np.int32)
        return cls(content=np.frombuffer(b"".join(files), np.uint8), ends=ends)


class Names(Part):
    names: list[str]
    which: Array  # [F]


class Activations(Part):
    levels: Array  # [U, frames]. Exactly the active ones are above zero.
    peaks: Array  # [U]
    brightest: float  # The size of activation that is drawn at full colour.
    active: Array  # [frames] how many of all units are active, shown or not.
    shares: Array  # [U] of frames in which each is active, shown or not.


class Extremes(Part):
    frames: Array  # [U, n], and -1 where there are too few.
    values: Array  # [U, n], not rounded to levels.


class Features(Part):
    """The prototype read-out: dot products of `directions * step` are its likeness of two frames."""

    directions: Array  # [R, F]
    step: float
    quantile: float
    tie: float


class Code(Part):
    name: str
    width: int
    units: Array  # [U] their numbers in the network.
    activations: Activations
    values: Array | None  # [F]
    strongest: Extremes
    weakest: Extremes
    selectivity: Array  # [U, L + A]
    places: Array  # [S, 2] on the t-SNE map.
    clusters: Array  # [F]
    features: Features


class Floors(Part):
    """The floors that most frames were seen on."""

    titles: list[str]
    plans: Strip  # An empty file where the floor could not be built again.
    which: Array  # [F], and -1 on any other floor.
    poses: Array  # [F, 3] right and down as shares of the plan, and the heading in radians clockwise from up.


class Timeline(Part):
    clip: int  # The first so many frames are shown without a gap.
    cut: int  # How many more frames the clip's last episode has.
    previews: Strip  # The first frames again, drawn larger.
    episode: Array  # [F]
    rewards: Array  # [F]
    exits: Array  # [F]
    actions: Names
    action_classes: Names
    floor: Array | None  # [F]
    floors: Floors | None


class Curve(Part):
    name: str
    share: bool  # Whether it is written as a percentage.
    values: Array  # [K], NaN where unknown.


class Checkpoint(Part):
    step: int
    activations: Activations
    places: Array  # [H, 2]


class Training(Part):
    """The first network at each checkpoint, on the same H frames."""

    frames: Array  # [H]
    checkpoints: list[Checkpoint]
    curves: list[Curve]


class Scene(Part):
    source: str
    total: int  # Frames in the file.
    frames: Array  # [F] their numbers in the file.
    sample: Array  # [S]
    spacing: int  # Two frames in one list of the best are at least this far apart in the file.
    kinds: Array  # [F] the same number where pictures are the same. Such a list has one of each kind.
    pictures: Strip
    aspect: float  # Width over height.
    labels: list[str]  # The commonest first.
    shown: Array  # [L, F]
    codes: list[Code]
    timeline: Timeline | None
    training: Training | None

    @model_validator(mode="after")
    def _fits(self) -> Self:
        arrays = [self.pictures.ends, self.shown]
        arrays += [each for code in self.codes for each in (code.activations.levels, code.features.directions)]
        if not self.codes or any(array.shape[-1:] != self.frames.shape for array in arrays):
            raise ValueError("its arrays differ in their number of frames")
        return self


def write_scenes(folder: Path, scenes: Iterable[Scene]) -> None:
    """One JSON text, in which `{"array": name}` stands for each of the file's other arrays."""
    arrays: dict[str, Any] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        arrays[name := f"array{len(arrays)}"] = array
        return {"array": name}

    text = json.dumps([scene.model_dump() for scene in scenes], default=set_aside)
    arrays |= {"version": VERSION, "scenes": np.frombuffer(text.encode(), np.uint8)}
    with whole(folder / EXPLORER) as draft:
        np.savez_compressed(draft, **arrays)


def read_scenes(folder: Path) -> list[Scene]:
    path = folder / EXPLORER
    if not path.is_file():
        return []
    try:
        with path.open("rb") as stream, np.lib.npyio.NpzFile(stream, allow_pickle=False) as stored:
            version = int(stored["version"])
            scenes = _scenes(stored) if version <= VERSION else []
    except (ValueError, TypeError, KeyError, EOFError, OSError, NotImplementedError, BadZipFile, zlib.error) as error:
        reason = error.errors()[0]["msg"] if isinstance(error, ValidationError) else error
        raise ValueError(f"{path} is damaged ({reason}); delete it for a report without the explorer") from None
    check_version(path, version, VERSION)
    return scenes


def _scenes(stored: np.lib.npyio.NpzFile) -> list[Scene]:
    found = json.loads(
        stored["scenes"].tobytes(), object_hook=lambda part: stored[part["array"]] if "array" in part else part
    )
    return [Scene.model_validate(scene) for scene in found]
