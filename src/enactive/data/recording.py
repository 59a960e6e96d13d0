"""A recording: what an agent saw and did, frame by frame, and what networks made of it. See docs/formats.md."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath
from typing import Any

import h5py
import numpy as np

from enactive.data.files import check_version, whole

FORMAT = "enactive-recording"
VERSION = 1
CHUNK_BYTES = 1 << 16


def as_picture(images: np.ndarray, colours: int) -> np.ndarray:
    """With three channels last: of a stack only the newest image, and grey as three equal ones."""
    return images[..., -3:] if colours == 3 and images.shape[-1] >= 3 else images[..., -1:].repeat(3, axis=-1)


class RecordingWriter:
    """Streams named arrays to an HDF5 file, so that memory does not grow with the number of frames."""

    def __init__(self, file: h5py.File, colours: int) -> None:
        self._file, self.colours = file, colours

    def append(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Add rows to each named array. A name is a path such as `networks/agent/layers/visual`."""
        for name, rows in arrays.items():
            if name not in self._file:
                shape = rows.shape[1:]
                for group in reversed(PurePosixPath(name).parents[:-1]):  # So that names come back in this order.
                    if str(group) not in self._file:
                        self._file.create_group(str(group), track_order=True)
                self._file.create_dataset(
                    name,
                    shape=(0, *shape),
                    maxshape=(None, *shape),
                    dtype=rows.dtype,
                    chunks=(max(1, CHUNK_BYTES // rows[0].nbytes), *shape),
                    compression="gzip" if rows.dtype == np.uint8 else None,
                    compression_opts=1 if rows.dtype == np.uint8 else None,
                )
            stored = self._file[name]
            stored.resize(len(stored) + len(rows), axis=0)
            stored[-len(rows) :] = rows

    def copy(self, recording: "Recording") -> None:
        """All that it holds, before anything is appended."""
        for name in recording.names("/"):
            self._file.copy(recording[name], name)


@contextmanager
def write_recording(path: Path, about: Mapping[str, Any]) -> Iterator[RecordingWriter]:
    """Write a recording whole or not at all. `about` is stored as JSON."""
    if path.exists():
        raise ValueError(f"{path} already exists; choose another name or delete it")
    # Through a Python file, a full disk is an ordinary OSError and not a failure inside the HDF5 library.
    with whole(path) as draft, draft.open("wb+") as stream, h5py.File(stream, "w", track_order=True) as file:
        file.attrs.update(format=FORMAT, version=VERSION, about=json.dumps(about))
        yield RecordingWriter(file, about.get("colours", 3))


def is_recording(path: Path) -> bool:
    with suppress(OSError), h5py.File(path, "r") as file:
        return str(file.attrs.get("format")) == FORMAT
    return False


class Recording:
    """A recording opened for reading. Arrays are read on demand: `recording["images"][:10]`."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self._opened: dict[str, h5py.Dataset] = {}
        if not self.path.is_file():
            raise ValueError(f"{self.path}: no such file")
        try:
            self._file = h5py.File(self.path, "r")
        except OSError as error:
            raise ValueError(f"{self.path} is not a readable HDF5 file ({error})") from None
        try:
            if self._file.attrs.get("format") != FORMAT:
                raise ValueError(f"{self.path} is an HDF5 file but not a recording made by `enactive record`")
            check_version(self.path, int(self._file.attrs["version"]), VERSION)
            self.about: dict[str, Any] = json.loads(self._file.attrs["about"])
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> "Recording":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._file.close()

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def groups(self) -> h5py.Dataset:
        """The tower or the episode of each frame. Frames that share one resemble each other."""
        return self["tower" if "tower" in self else "episode"]

    def __contains__(self, name: str) -> bool:
        return name in self._file

    def __getitem__(self, name: str) -> h5py.Dataset:
        if name not in self._opened:
            if name not in self._file:
                raise ValueError(f"{self.path} has no array named {name!r}")
            self._opened[name] = self._file[name]  # An open array keeps the chunks that it has unpacked.
        return self._opened[name]

    def picture(self, frame: int) -> np.ndarray:
        return as_picture(self["images"][frame], self.about.get("colours", 3))

    def names(self, group: str) -> list[str]:
        """The entries of a group such as `labels` or `networks/agent/layers`; none if it is absent."""
        return list(self._file[group]) if group in self._file else []
