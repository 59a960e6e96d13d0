"""A user's table with named columns, as a spreadsheet saves it. Every refusal names the file, line and column."""

import csv
import io
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

DELIMITERS = "\t;|,"  # The comma comes last because it may be a decimal mark between the others.
MOST_BYTES, MOST_TITLE_LINES = 1 << 30, 50
EMPTY = ["", "NA", "N/A", "NaN", "nan", "n/a", "#N/A"]


def read_text(path: Path, most_bytes: int = MOST_BYTES) -> str:
    if not path.is_file():
        raise ValueError(f"{path}: no such file")
    if path.stat().st_size > most_bytes:
        raise ValueError(f"{path} is larger than {most_bytes >> 20} MB, which is the most for such a table")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise ValueError(f'{path} is not UTF-8 text (byte {error.start}); save it as "CSV UTF-8"') from None


def usual_delimiter(lines: Sequence[str], otherwise: str) -> str:
    """The mark that most of the later lines hold, clear of any titles."""
    body = lines[len(lines) // 2 :]
    return next((mark for mark in DELIMITERS if 2 * sum(mark in line for line in body) > len(body)), otherwise)


def column_name(cell: str) -> str:
    """In lower case with underscores: "Level Door" is `level_door`."""
    return re.sub(r"[\s_-]+", "_", cell.strip().removeprefix("# ").casefold())  # numpy.savetxt adds "# ".


@dataclass(frozen=True)
class Sheet:
    """`cells` is indexed by line number."""

    path: Path
    cells: pd.DataFrame

    def __contains__(self, name: str) -> bool:
        return name in self.cells

    def refuse(self, name: str, wrong: pd.Series, wanted: str) -> None:
        """Raise for the first row that is `wrong`, if any."""
        if wrong.any():
            cell = self.cells[name][line := wrong.idxmax()]
            found = "the cell is empty" if pd.isna(cell) else f"it holds {str(cell)[:40]!r}"
            raise ValueError(f"{self.path}, line {line}, column {name}: {found}, but it must be {wanted}")

    def numbers(self, name: str, *, optional: bool = False) -> pd.Series:
        """NaN stands for an empty cell or a missing column, if those are allowed."""
        if name not in self and optional:
            return pd.Series(np.nan, self.cells.index)
        cells = self.cells[name]
        if cells.dtype.kind not in "iuf":
            text = cells.astype("str").str.strip().str.replace(",", ".").str.replace("\N{MINUS SIGN}", "-")
            cells = cells.where(~text.isin(EMPTY))
            values = pd.to_numeric(text, errors="coerce").astype(float)
        else:
            values = cells.astype(float)
        self.refuse(name, ~np.isfinite(values) & (cells.notna() | (not optional)), "a number")
        return values

    def words(self, name: str, *, optional: bool = False) -> pd.Series:
        """Trimmed, with "" for an empty cell or a missing column, if those are allowed."""
        words = (self.cells[name] if name in self else pd.Series("", self.cells.index)).fillna("").str.strip()
        if not optional:
            self.refuse(name, words == "", "filled in")
        return words.str.replace(r"^(\d+)[.,]0+$", r"\1", regex=True)  # A code that was saved as a number.

    def choices(self, name: str, meanings: Mapping[str, object]) -> pd.Series:
        """What each cell means, whatever its case and spaces."""
        found = self.words(name, optional=True).str.casefold().str.replace(r"\s+", "", regex=True).map(meanings)
        self.refuse(name, found.isna(), "one of " + ", ".join(filter(None, meanings)))
        return found


def read_sheet(
    path: Path,
    layouts: Sequence[Collection[str]],
    aliases: Mapping[str, str] | None = None,
    numeric: Collection[str] = (),
) -> Sheet:
    """The header is the first line with all the names of any layout. Columns named in `numeric` are read faster."""
    text, known = read_text(path), {name: name for layout in layouts for name in layout} | dict(aliases or {})
    known = {name.replace("_", ""): meant for name, meant in known.items()}
    for number, line in enumerate(islice(io.StringIO(text), MOST_TITLE_LINES)):
        for delimiter in DELIMITERS if len(line) < csv.field_size_limit() else "":
            names = [
                column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            ]
            names = [known.get(name.replace("_", ""), name) for name in names]
            if any(set(layout) <= set(names) for layout in layouts):
                return _below(path, text, number, delimiter, names, numeric)
    needed = "; or ".join(", ".join(layout) for layout in layouts)
    raise ValueError(f"{path} has no header that names the columns {needed}")


def _below(path: Path, text: str, header: int, delimiter: str, names: list[str], numeric: Collection[str]) -> Sheet:
    if twice := [name for name in names if name and names.count(name) > 1]:
        raise ValueError(f"{path}, line {header + 1}: two columns are named {twice[0]}")
    spare = len(names)  # One more column, to notice a row that has too many cells.
    try:
        cells = pd.read_csv(
            io.BytesIO(text.split("\n", header + 1)[-1].encode() if text.count("\n") > header else b""),
            sep=delimiter,
            names=range(spare + 1),
            dtype={place: str for place, name in enumerate([*names, ""]) if name not in numeric},
            keep_default_na=False,
            na_values={place: EMPTY if name in numeric else [""] for place, name in enumerate([*names, ""])},
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except ValueError as error:
        raise ValueError(f"{path} is not a readable table below its header ({str(error).strip()})") from None
    if not isinstance(cells.index, pd.RangeIndex) or cells[spare].notna().any():
        line = header + 2 + int(cells[spare].notna().argmax())
        raise ValueError(f"{path}, line {line}: there are more cells than the header has names")
    cells = cells.set_axis(cells.index + header + 2).dropna(how="all").set_axis([*names, ""], axis=1).drop(columns="")
    if cells.empty:
        raise ValueError(f"{path} has a header but no rows")
    return Sheet(path, cells)
