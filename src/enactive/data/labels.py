"""A user's table with a row for each frame, as a spreadsheet saves it: its concepts, actions and episodes."""

import csv
import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from enactive.data.sheets import EMPTY, MOST_TITLE_LINES, column_name, read_text, usual_delimiter

MOST_BYTES = 64 << 20
MOST_LABELS = MOST_OPTIONS = 64
WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0}
ROW_NUMBER_NAMES = {"", "frame", "index", "row", "id", "unnamed:_0"}  # pandas and R save theirs with no name.
ROLES = {
    "episode": ("episode", "episodes", "episode_id", "episode_number", "trial"),
    "step": ("step", "steps", "t", "time", "timestep", "time_step"),
    "action": ("action", "actions"),
    "reward": ("reward", "rewards"),
    "concept": ("concept", "concepts", "label", "labels", "class", "category"),
}
LEVELS = ("low", "middle", "high")  # Thirds of a continuous action's range.


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass
class LabelTable:
    """Each array has a row for each frame."""

    origin: str
    frames: int
    labels: dict[str, np.ndarray] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)  # Columns of other text, such as file names or remarks.
    branches: dict[str, list[str]] = field(default_factory=dict)
    actions: list[np.ndarray] = field(default_factory=list)  # The option chosen, for each branch.
    episode: np.ndarray | None = None
    step: np.ndarray | None = None
    reward: np.ndarray | None = None


def label_name(text: str) -> str:
    """In lower case with underscores: "Level Door" is `level_door`."""
    name = column_name(text.replace("/", " ").replace("\\", " "))
    return "".join(filter(str.isprintable, name)).lstrip(".") or "_"


def reserved(name: str) -> str | None:
    """What a column or an array of this name holds, if that is not activations or one label."""
    name = column_name(name)
    return "action" if name.startswith("action_") else next((role for role in ROLES if name in ROLES[role]), None)


def number(cell: str) -> float | None:
    """The number that a cell stands for, or None if it is text or empty."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return WORDS.get(cell.casefold())


def read_labels(path: Path) -> LabelTable:
    return parse_labels(read_text(path, MOST_BYTES), str(path))


class _Column:
    def __init__(self, origin: str, name: str, place: int, rows: list[Row]) -> None:
        self.origin, self.name, self.rows = origin, name, rows
        self.cells = [row.cells[place] if place < len(row.cells) else "" for row in rows]
        self.values = {cell: number(cell) for cell in dict.fromkeys(self.cells)}

    def refuse(self, wrong: set[str], wanted: str) -> None:
        for row, cell in zip(self.rows, self.cells, strict=True) if wrong else ():
            if cell in wrong:
                found = f"{cell[:40]!r} is not {wanted}" if cell else f"the cell is empty; it must hold {wanted}"
                raise ValueError(f"{self.origin}, line {row.line}, column {self.name!r}: {found}")

    def numbers(self) -> np.ndarray:
        self.refuse(
            {cell for cell, value in self.values.items() if value is None or not np.isfinite(value)}, "a number"
        )
        return np.array([self.values[cell] for cell in self.cells], float)

    def switches(self) -> np.ndarray:
        wanted = "a label value; write 1 or 0 (or TRUE or FALSE, yes or no) in every row of a label's column"
        self.refuse({cell for cell, value in self.values.items() if value not in (0, 1)}, wanted)
        return self.numbers() > 0

    def choices(self) -> tuple[list[str], np.ndarray]:
        """The distinct names or numbers, whatever their case, and the place of each row's among them."""
        self.refuse(set(EMPTY) & self.values.keys(), "a name or a number")
        if None in self.values.values():
            names, places = np.unique([label_name(cell) for cell in self.cells], return_inverse=True)
            return names.tolist(), places
        values, places = np.unique(self.numbers() + 0, return_inverse=True)
        return [f"{value:.15g}" for value in values], places

    def concepts(self) -> dict[str, np.ndarray]:
        """A label for each name. An empty cell has none."""
        names = {
            cell: ""
            if cell in EMPTY
            else label_name(cell)
            if value is None or cell.isalpha()
            else f"{self.name}_{value:g}"
            for cell, value in self.values.items()
        }
        if len(distinct := sorted(set(names.values()) - {""})) > MOST_LABELS:
            raise ValueError(
                f"{self.origin}, column {self.name!r} names {len(distinct):,} concepts; the limit is {MOST_LABELS}"
            )
        named = np.array([names[cell] for cell in self.cells])
        return {name: named == name for name in distinct}

    def counts_up(self) -> bool:
        values = [self.values[cell] for cell in self.cells]
        return any(values == list(range(first, first + len(values))) for first in (0, 1))


def parse_labels(text: str, origin: str) -> LabelTable:
    header, rows = _header_and_body(origin, _rows(text, origin))
    table, columns = LabelTable(origin, len(rows)), _columns(origin, header, rows)
    roles = {reserved(name) for name in columns}
    for name, column in columns.items():
        role, values = reserved(name), set(column.values.values())
        if name in ROW_NUMBER_NAMES and column.counts_up():
            continue
        if name == "frame" and "episode" in roles and "step" not in roles and None not in values:
            role = "step"
        if role in ("episode", "step", "reward"):
            if getattr(table, role) is not None:
                raise ValueError(f"{origin} has two columns that could be the {role}; remove or rename {name!r}")
            setattr(table, role, column.choices()[1] if role == "episode" else column.numbers())
        elif role == "action":
            _add_branch(table, column)
        elif role == "concept" and not values <= {0, 1}:
            _add_labels(table, column.concepts())
        elif values == {None}:
            table.ignored.append(name)
        elif name in ROW_NUMBER_NAMES:
            order = "row numbers must count up by one from 0 or 1; put the rows in the order of the activations"
            raise ValueError(f"{origin}, column {name or 'one'!r}: {order}")
        else:
            _add_labels(table, {name: column.switches()})
    if not table.labels:
        _add_repeated_names(table, columns)
    if not (table.labels or table.actions or table.episode is not None):
        raise ValueError(
            f"{origin} holds no labels: no column of labels as 0 and 1, of names, of actions or of episodes"
        )
    return table


def _columns(origin: str, header: Row, rows: list[Row]) -> dict[str, _Column]:
    columns: dict[str, _Column] = {}
    for place in range(max(len(row.cells) for row in (header, *rows))):
        name = column_name(header.cells[place]) if place < len(header.cells) else ""
        column, where = _Column(origin, name, place, rows), f"{origin}, line {header.line}, column {place + 1}"
        if not name and (not any(column.values) or column.counts_up()):
            continue
        if not name or not name.isprintable():
            raise ValueError(f"{where}: the column has values but no readable name in the header")
        if name in columns:
            raise ValueError(f"{where}: {name!r} names two columns; give each its own name")
        if len(columns) > 2 * MOST_LABELS:
            raise ValueError(f"{origin} has more than {MOST_LABELS} labels, which is the most that can be analysed")
        columns[name] = column
    return columns


def _add_labels(table: LabelTable, labels: dict[str, np.ndarray]) -> None:
    if twice := sorted(labels.keys() & table.labels.keys()):
        raise ValueError(f"{table.origin}: two columns both say which frames show {twice[0]!r}; keep one")
    table.labels |= labels
    if len(table.labels) > MOST_LABELS:
        raise ValueError(f"{table.origin} has more than {MOST_LABELS} labels, which is the most that can be analysed")


def _add_repeated_names(table: LabelTable, columns: dict[str, _Column]) -> None:
    """With no other labels, a column of text is taken for the concepts if its names repeat."""
    most = min(MOST_LABELS, table.frames // 2)
    repeated = [name for name in table.ignored if 1 < len({*map(label_name, columns[name].values)}) <= most]
    if len(repeated) > 1:
        raise ValueError(f"{table.origin}: the concepts could be in {' or '.join(repeated)}; name one column 'concept'")
    for name in repeated:
        table.ignored.remove(name)
        _add_labels(table, columns[name].concepts())


def _add_branch(table: LabelTable, column: _Column) -> None:
    (options, chosen), part = column.choices(), column.name.removeprefix("action_")
    if len(options) > MOST_OPTIONS:
        values = column.numbers()
        options, chosen = list(LEVELS), np.digitize(values, np.linspace(values.min(), values.max(), 4)[1:3])
    switch = options == ["0", "1"] and part.isidentifier() and part != column.name
    name = part if part.isidentifier() and part not in table.branches else column.name.replace("_", " ")
    table.branches[name] = ["no", "yes"] if switch else options
    table.actions.append(chosen)


def _rows(text: str, origin: str) -> list[Row]:
    """The rows that hold anything, with their cells trimmed."""
    delimiter = usual_delimiter([line for line in text.split("\n") if line.strip()], ",")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [Row(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise ValueError(f"{origin}, line {reader.line_num}: not a readable CSV table ({error})") from None
    return [row for row in rows if any(row.cells)]


def _header_and_body(origin: str, rows: list[Row]) -> tuple[Row, list[Row]]:
    """The body starts at the first well-filled row with a number in it, and the header is the fullest row above it.

    In a table of text the header is the first well-filled row that has a name that we know, or else the first of all.
    """
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = np.median(filled[len(rows) // 2 :]) if rows else 0
    full = [place for place in range(min(len(rows), MOST_TITLE_LINES)) if 2 * filled[place] > usual]
    numeric = {place for place in full if any(number(cell) is not None for cell in rows[place].cells)}
    if numeric and numeric >= set(full[len(full) // 2 :]):
        if not (start := min(numeric)):
            raise ValueError(f"{origin}, line {rows[0].line}: values start with no header above them; name each column")
        header = max(range(start), key=lambda above: (filled[above], above))
    else:
        known = (place for place in full[:5] if any(map(reserved, rows[place].cells)))
        header = next(known, full[0] if full else 0)
    if header + 1 >= len(rows):
        raise ValueError(f"{origin} holds no labels; it needs a header, then a row for each frame")
    return rows[header], rows[header + 1 :]
