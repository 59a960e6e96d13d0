"""Activations in the files that people keep them in: .npy, .npz, HDF5, .mat and CSV. Nothing is unpickled."""

import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

import h5py
import numpy as np
import pandas as pd

from enactive.data.activations import MOST_FRAMES, checked_code, shape_problem
from enactive.data.labels import ROW_NUMBER_NAMES, number, reserved
from enactive.data.sheets import MOST_TITLE_LINES, column_name, read_text, usual_delimiter

MATLAB_NUMBERS = ("double", "single", "logical", "sparse", *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)))


class Stored(NamedTuple):
    """So that a size can be checked before any value is read."""

    shape: tuple[int, ...]
    read: Callable[[], np.ndarray]


def read_codes(path: Path, key: str | None = None) -> dict[str, np.ndarray]:
    """The array `key`, or else every matrix in the file, as [frames, units] by its name there ("" if it has none)."""
    suffix = path.suffix.lower()
    opener = _hdf5 if h5py.is_hdf5(path) else OPENERS.get(suffix)
    if opener is None:
        kinds = "it must be a recording, or activations as .npy, .npz, HDF5, .mat or CSV"
        raise ValueError(f"{path} is not a readable HDF5 file" if suffix in (".h5", ".hdf5") else f"{path}: {kinds}")
    with opener(path) as stored:
        listed = ", ".join(f"{name} {each.shape}" for name, each in islice(stored.items(), 30)) or "nothing"
        if key is not None and key not in stored:
            raise ValueError(f"{path} has no array of numbers named {key!r}; it has {listed.strip()}")
        wide = [
            name for name, each in stored.items() if sum(side > 1 for side in each.shape) > 1 and not reserved(name)
        ]
        chosen = [key] if key is not None else wide or list(stored) * (len(stored) == 1)
        if len({stored[name].shape[:1] for name in chosen}) != 1:
            problem = "matrices of different lengths, so name one as FILE:NAME" if chosen else "no matrix of numbers"
            raise ValueError(f"{path} holds {problem}; it has {listed}")
        places = {name: f"{path}:{name}" if name else str(path) for name in chosen}
        for name in chosen:
            if shape := shape_problem(stored[name].shape):
                raise ValueError(f"{places[name]} {shape}")
        return {name: checked_code(stored[name].read(), places[name]) for name in chosen}


@contextmanager
def _readable(path: Path, kind: str, *errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors as error:
        raise ValueError(f"{path} is not {kind} ({error})") from None


@contextmanager
def _npy(path: Path) -> Iterator[dict[str, Stored]]:
    with _readable(path, "a whole .npy array of numbers, as numpy.save writes", ValueError, EOFError, OverflowError):
        mapped = np.lib.format.open_memmap(path, mode="r")
    yield {"": Stored(mapped.shape, lambda: mapped)}


@contextmanager
def _npz(path: Path) -> Iterator[dict[str, Stored]]:
    readable = partial(_readable, path, "a whole .npz file", ValueError, EOFError, BadZipFile, zlib.error)

    def read(name: str) -> np.ndarray:
        with readable(), ZipFile(path) as archive:
            return np.lib.format.read_array(archive.open(name), allow_pickle=False)

    stored, headers = {}, np.lib.format
    with readable(), ZipFile(path) as archive:
        for name in filter(lambda name: name.endswith(".npy"), archive.namelist()):
            with archive.open(name) as stream:
                short = headers.read_magic(stream) == (1, 0)
                shape, _, kind = (headers.read_array_header_1_0 if short else headers.read_array_header_2_0)(stream)
            if kind.kind in "biufc":
                stored[name.removesuffix(".npy")] = Stored(shape, partial(read, name))
    yield stored


@contextmanager
def _hdf5(path: Path) -> Iterator[dict[str, Stored]]:
    """MATLAB's version 7.3 is HDF5 with the axes reversed. An array that lives in another file is passed over."""
    stored = {}

    def note(name: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset) and item.shape and item.dtype.kind in "biufc" and name[0] != "#":
            made_as = item.attrs.get("MATLAB_class")
            if not (item.external or item.is_virtual or made_as == b"char"):
                stored[name] = (
                    Stored(item.shape[::-1], lambda: item[:].T) if made_as else Stored(item.shape, lambda: item[:])
                )

    with _readable(path, "a readable HDF5 file", OSError), h5py.File(path, "r") as file:
        file.visititems(note)
        yield stored


@contextmanager
def _mat(path: Path) -> Iterator[dict[str, Stored]]:
    from scipy.io import matlab

    errors = ValueError, TypeError, IndexError, OSError, zlib.error, matlab.MatReadError
    readable = partial(_readable, path, "a whole MATLAB file", *errors)

    def read(name: str) -> np.ndarray:
        with readable():
            array = matlab.loadmat(path, variable_names=[name])[name]
        return array if isinstance(array, np.ndarray) else array.toarray()

    with readable():
        found = matlab.whosmat(path)
    yield {name: Stored(shape, partial(read, name)) for name, shape, kind in found if kind in MATLAB_NUMBERS}


@contextmanager
def _csv(path: Path) -> Iterator[dict[str, Stored]]:
    """A row for each frame, below any titles and a header. A first column of row numbers is dropped."""
    lines = read_text(path).split("\n")
    filled = [row for row, line in enumerate(lines) if line.strip(' \t;|,"')]
    if len(filled) > MOST_FRAMES + MOST_TITLE_LINES:
        raise ValueError(f"{path} has {len(filled):,} rows, but the limit is {MOST_FRAMES:,} frames")
    mark = usual_delimiter([lines[row] for row in filled], " ")

    def cells(row: int) -> list[str]:
        return [cell.strip(' "') for cell in lines[row].split(None if mark == " " else mark)]

    def counts(row: int) -> tuple[int, int]:
        return sum(map(bool, cells(row))), sum(number(cell) is not None for cell in cells(row))

    usual = counts(filled[len(filled) // 2])[0] if filled else 0
    start = next((place for place, row in enumerate(filled[:MOST_TITLE_LINES]) if 2 * counts(row)[1] > usual), None)
    if start is None:
        raise ValueError(f"{path} holds no rows of numbers; a table of labels goes after --labels")
    first = [cell for cell in cells(filled[start]) if cell]
    named = start and counts(filled[start - 1])[0] >= len(first) - 1 > 0
    if not named and first == list(map(str, range(len(first)))):  # pandas numbers its columns.
        start += len(first) > 2 or not all(map(str.isdigit, cells(filled[-1])))
    header = [column_name(cell) for cell in cells(filled[start - 1])] if start else []
    body, text = filled[start:], "\n".join(lines[row] for row in filled[start:])
    with _readable(path, f"a table with equal rows below line {filled[start - 1] + 1 if start else 0}", ValueError):
        table = pd.read_csv(
            io.BytesIO((text if mark == "," else text.replace(",", ".")).encode()),
            sep=r"\s+" if mark == " " else mark,
            header=None,
            skipinitialspace=True,
            low_memory=False,
        )
    numbers = _numbers(path, table.set_axis([row + 1 for row in body]), header)
    yield {"": Stored(numbers.shape, lambda: numbers)}


def _numbers(path: Path, table: pd.DataFrame, header: list[str]) -> np.ndarray:
    """`table` is indexed by line number."""
    names = dict(enumerate(header))
    table = table.drop(columns=[place for place in table.columns[table.isna().all()] if not names.get(place)])
    if others := [name for name in header if reserved(name)]:
        raise ValueError(f"{path} has a column {others[0]!r}; keep only activations in it, and the rest in --labels")
    first = table.iloc[:, 0]
    counting = first.dtype.kind in "if" and len(first) > 2 and first.iloc[0] in (0, 1) and (first.diff()[1:] == 1).all()
    if counting or (len(header) > 1 and names.get(first.name) in ROW_NUMBER_NAMES):
        table = table.iloc[:, 1:]
    words = table.select_dtypes(exclude=["number", "bool"])
    parsed = {
        place: pd.to_numeric(
            words[place].str.strip().str.replace("\N{MINUS SIGN}", "-").str.replace(",", "."), errors="coerce"
        )
        for place in words
    }
    numbers = table.copy(deep=False)
    for place, column in parsed.items():
        numbers[place] = column
    values = numbers.to_numpy(float)
    if (bad := ~np.isfinite(values)).any():
        row, column = np.unravel_index(bad.argmax(), bad.shape)
        found = "is empty or NaN" if pd.isna(cell := table.iat[row, column]) else f"holds {str(cell)[:40]!r}"
        place = f"line {table.index[row]}, column {table.columns[column] + 1}"
        raise ValueError(f"{path}, {place}: the cell {found}, but it must be a finite number")
    return values


OPENERS = {".npy": _npy, ".npz": _npz, ".mat": _mat, ".csv": _csv, ".tsv": _csv, ".txt": _csv}
