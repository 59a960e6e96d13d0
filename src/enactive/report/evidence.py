"""What a folder holds for the report to show."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from enactive.data.results import Pictures, decode_picture, read_pictures, read_recordings
from enactive.data.tables import TABLES, read_table, table_path


class Missing(LookupError):
    """The folder lacks something that one part of the report needs. That part is left out."""


class Evidence:
    """The tables, pictures and recordings' descriptions in a folder."""

    def __init__(self, folder: Path) -> None:
        if not folder.is_dir():
            raise ValueError(f"{folder} is not a folder; give the folder of a study or an analysis")
        self.folder = folder
        self.recordings = read_recordings(folder)
        self.tables = {name: read_table(folder, name) for name in TABLES if table_path(folder, name).is_file()}
        if not self.tables:
            raise ValueError(f"{folder} has no tables to report on; run `enactive study` or `enactive analyze` first")
        self._pictures = read_pictures(folder)

    def rows(self, name: str, **where: Any) -> pd.DataFrame:
        """The rows of a table whose columns have the given values. There is at least one, or `Missing` is raised."""
        if name not in self.tables:
            raise Missing(f"no tables/{name}.csv")
        table = self.maybe(name, **where)
        if table.empty:
            wanted = "".join(f" with {column} {value}" for column, value in where.items())
            raise Missing(f"no rows{wanted} in tables/{name}.csv")
        return table

    def row(self, name: str, **where: Any) -> pd.Series:
        return self.rows(name, **where).iloc[0]

    def maybe(self, name: str, **where: Any) -> pd.DataFrame:
        """As `rows`, but an empty table stands for a missing one."""
        table = self.tables[name] if name in self.tables else pd.DataFrame(columns=TABLES[name])
        for column, value in where.items():
            table = table[table[column] == value]
        return table

    def by(self, key: str, name: str, **where: Any) -> dict[Any, pd.DataFrame]:
        """`rows`, split by one column in order of first appearance."""
        return dict(iter(self.rows(name, **where).groupby(key, sort=False)))

    def network(self, role: str, source: str) -> str:
        """The name of a recording's "actor" or its "untrained" baseline."""
        return self.row("networks", role=role, source=source)["network"]

    def source(self, network: str) -> str:
        return self.row("networks", network=network)["source"]

    @property
    def in_tower(self) -> bool:
        scored = any("mean_floor" in self.maybe(name) for name in ("performance", "learning"))
        return scored or any("tower" in about for about in self.recordings.values())

    @property
    def score(self) -> str:
        """What an episode is judged by."""
        return "floor" if self.in_tower else "reward"

    def mean_score(self, network: str) -> float | None:
        """A network's competence, if a study has scored it."""
        return next(iter(self.maybe("performance", network=network).get(f"mean_{self.score}", ())), None)

    def health(self, network: str) -> str:
        """What must stand beside any show of a network's sparsity."""
        mean, dead = self.mean_score(network), self.row("sparsity", network=network)["dead_units"]
        painted, named = (self.maybe(table, network=network) for table in ("reconstruction", "class_scores"))
        if mean is not None:
            return f"mean {self.score} {mean:{'.1f' if self.in_tower else '.3g'}}, {dead} dead"
        if len(painted):
            return f"{painted['variance_explained'].iloc[0]:.0%} of variance repainted, {dead} dead"
        if len(named):
            return f"F1 {named['f1'].min():.2f} to {named['f1'].max():.2f}, {dead} dead"
        return f"competence not scored, {dead} dead"

    def first_recording(self) -> str:
        """The name of the recording that the pictures are from."""
        return next(iter(self.recordings), None) or self.row("frames")["source"]

    def pictures(self) -> Pictures:
        if self._pictures is None:
            raise Missing("no pictures.npz")
        return self._pictures

    def plate(self, name: str) -> dict[str, np.ndarray]:
        """The named rows of frames that a stimulus set kept for show."""
        rows = {key.partition("/"): row for key, row in self.pictures().plates.items()}
        if not (found := {row: decode_picture(each) for (plate, _, row), each in rows.items() if plate == name}):
            raise Missing(f"no {name} in pictures.npz")
        return found
