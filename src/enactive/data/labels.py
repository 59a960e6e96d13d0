"""A user's table of labels: a column per concept, a row per frame, as a spreadsheet saves it."""

import csv
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

from enactive.data.sheets import DELIMITERS, column_name, read_text

MOST_BYTES = 64 << 20
MOST_LABELS = 64
WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0}
ROW_NUMBER_NAMES = {"", "frame", "index", "row", "id", "unnamed:_0"}  # pandas and R save theirs with no name.


class Row(NamedTuple):
    line: int
    cells: list[str]


class LabelTable(NamedTuple):
    labels: dict[str, np.ndarray]  # [T] bool.
    ignored: list[str]  # Columns with no label value or number in any row, such as file names or remarks.


def read_labels(path: Path) -> LabelTable:
    """Names are put in lower case with underscores: "Level Door" is `level_door`."""
    header, rows = _header_and_body(path, _rows(path))
    width = max(len(row.cells) for row in (header, *rows))
    table = LabelTable({}, [])
    for column in range(width):
        name = column_name(_cell(header, column))
        cells = [_cell(row, column) for row in rows]
        if (not name and not any(cells)) or (name in ROW_NUMBER_NAMES and _counts_up(cells)):
            continue
        place = f"{path}, line {header.line}, column {column + 1}"
        if not name or not name.isprintable():
            raise ValueError(f"{place}: the column has values but no readable name in the header")
        values = {cell: _value(cell) for cell in set(cells)}
        if set(values.values()) == {None}:
            table.ignored.append(name)
            continue
        if name in table.labels:
            raise ValueError(f"{place}: {name!r} names two columns; give each label its own name")
        if len(table.labels) == MOST_LABELS:
            raise ValueError(f"{path} has more than {MOST_LABELS} labels, which is the most that can be analysed")
        for row, cell in zip(rows, cells, strict=True):
            if values[cell] not in (0, 1):
                raise ValueError(f"{path}, line {row.line}, column {name!r}: {_complaint(name, cell)}")
        table.labels[name] = np.array([values[cell] for cell in cells], dtype=bool)
    if not table.labels:
        raise ValueError(f"{path} has row numbers but no column of labels")
    return table


def _rows(path: Path) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    text = read_text(path, MOST_BYTES)
    lines = [line for line in text.split("\n") if line.strip()]
    body = lines[len(lines) // 2 :]  # Clear of any titles.
    delimiter = next((mark for mark in DELIMITERS if 2 * sum(mark in line for line in body) > len(body)), ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"{path}, line {reader.line_num}: not a readable CSV table ({error})") from None
    return [row for row in rows if any(row.cells)]


def _header_and_body(path: Path, rows: list[Row]) -> tuple[Row, list[Row]]:
    """The body starts at the first well-filled row with a number in it. The header is the fullest row above it."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = np.median(filled[len(rows) // 2 :]) if rows else 0
    for start, row in enumerate(rows):
        if 2 * filled[start] > usual and any(_value(cell) is not None for cell in row.cells):
            break
    else:
        raise ValueError(f"{path} holds no labels; it needs a header, then a row of 0s and 1s for each frame")
    if start == 0:
        raise ValueError(f"{path}, line {row.line}: values start with no header above them; name each column")
    header = max(range(start), key=lambda above: (filled[above], above))
    return rows[header], rows[header + 1 :]


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""


def _value(cell: str) -> float | None:
    """The number that a cell stands for, or None if it is text or empty."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return WORDS.get(cell.casefold())


def _counts_up(cells: list[str]) -> bool:
    return any(cells == [str(first + row) for row in range(len(cells))] for first in (0, 1))


def _complaint(name: str, cell: str) -> str:
    if name in ROW_NUMBER_NAMES:
        return "row numbers must count up by one from 0 or 1; put the rows in the order of the activations"
    found = f"{cell[:40]!r} is not a label value" if cell else "the cell is empty"
    return f"{found}; write 1 or 0 (or TRUE or FALSE, yes or no) in every row of a label's column"
