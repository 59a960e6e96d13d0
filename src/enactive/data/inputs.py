"""All that one analysis is given: recordings, files or arrays of activations, and a table about their frames."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from enactive.data.activations import checked_code
from enactive.data.arrays import read_codes
from enactive.data.labels import LabelTable, parse_labels, read_labels
from enactive.data.recording import is_recording
from enactive.data.sources import MOST_NETWORKS, Behaviour, Network, Source, read_recording

Inputs = Path | str | Sequence[Path | str] | Mapping[str, np.ndarray]
Labels: TypeAlias = Path | str | pd.DataFrame | None
GAP = 1.5  # Of the usual time from one row to the next. Across a longer one, no lag is taken.
UNORDERED = "its rows are not known to be in time order; give the table a column `step`, or add --ordered"


def read_sources(files: Inputs, labels: Labels = None, ordered: bool = False) -> list[Source]:
    """Read every file. The table `labels` describes the frames of each, and overrides a recording's of the same name.

    A file's one array is named by its stem, and one of several as `stem/name`. So are the networks of several
    recordings. `ordered` says that the table's rows are successive steps.
    """
    if not 0 < len(given := [files] if isinstance(files, str | Path) else files) <= MOST_NETWORKS:
        raise ValueError(f"give 1 to {MOST_NETWORKS} recordings or files of activations to analyse, not {len(given)}")
    if isinstance(given, Mapping):
        sources = [_plain(Path(name), {name: checked_code(np.asarray(code), name)}) for name, code in given.items()]
    else:
        sources = list(_read([_located(file) for file in given]))
    names = [(network.name, source.path) for source in sources for network in source.networks]
    _check_distinct(names)
    if len(names) > MOST_NETWORKS:
        raise ValueError(f"the files hold {len(names)} networks, but one analysis takes at most {MOST_NETWORKS}")
    if labels is None:
        if ordered:
            raise ValueError("ordered is about the rows of a table; give that with --labels")
        _check_upright(sources)
        return sources
    table = _in_memory(labels) if isinstance(labels, pd.DataFrame) else read_labels(Path(labels))
    return [_described(source, table, ordered) for source in sources]


def _in_memory(labels: pd.DataFrame) -> LabelTable:
    """Row numbers keep a row whose cells are all empty."""
    return parse_labels(labels.reset_index(drop=True).to_csv(lineterminator="\n"), "the table of labels")


def _located(file: Path | str) -> tuple[Path, str | None]:
    """A file, and the array in it if it is given as FILE:NAME."""
    path, (before, _, key) = Path(file), str(file).rpartition(":")
    if not path.exists() and before and Path(before).is_file():
        path = Path(before)
    elif not path.is_file():
        folder = "is a folder; name the files in it, or make a set of its images with `enactive stimuli --images`"
        raise ValueError(f"{path} {folder}" if path.is_dir() else f"{path}: no such file")
    if not path.name.isprintable():
        raise ValueError(f"the name {str(path)!r} has characters that cannot be shown in a report; rename the file")
    return path, None if path == Path(file) else key.lstrip("/")


def _read(files: list[tuple[Path, str | None]]) -> Iterator[Source]:
    _check_distinct([(path.stem if key is None else f"{path.stem}/{key}", path) for path, key in files])
    recordings = [path for path, key in files if key is None and is_recording(path)]
    for path, key in files:
        if key is None and path in recordings:
            yield read_recording(path, prefix=f"{path.stem}/" if len(recordings) > 1 else "")
        else:
            codes = read_codes(path, key)
            alone, name = (
                key is None and len(codes) == 1,
                path.name if key is None else f"{path.name}:{key.replace('/', '.')}",
            )
            yield _plain(
                path.with_name(name),
                {path.stem if alone else f"{path.stem}/{each}": code for each, code in codes.items()},
            )


def _plain(path: Path, codes: dict[str, np.ndarray]) -> Source:
    return Source(path, [Network(name, "other", code) for name, code in codes.items()])


def _check_distinct(names: list[tuple[str, Path]]) -> None:
    name, count = Counter(name for name, _ in names).most_common(1)[0]
    if count > 1:
        paths = " and ".join(str(path) for other, path in names if other == name)
        raise ValueError(f"{paths} would share the name {name!r} in the results; rename one, or give it only once")


def _check_upright(sources: list[Source]) -> None:
    for one, other in permutations(sources, 2):
        frames, units = one.networks[0].code.shape
        if not one.recorded and frames < units == other.frames:
            shapes = f"{frames:,} rows and {units:,} columns, and {other.path} has {units:,} frames"
            raise ValueError(f"{one.path} has {shapes}, so it may be transposed; if not, analyse it alone")


def _described(source: Source, table: LabelTable, ordered: bool) -> Source:
    rows, (frames, units) = table.frames, source.networks[0].code.shape
    if rows != frames:
        advice = f"its {units:,} columns would match, so it may be transposed" if rows == units else "they must match"
        raise ValueError(
            f"{table.origin} has {rows:,} rows of labels but {source.path} has {frames:,} frames; {advice}"
        )
    source = replace(source, labels=source.labels | table.labels, ignored_columns=table.ignored)
    if source.recorded:
        return source
    runs, disorder = _runs(table, ordered)
    never = np.zeros(frames, bool)
    behaviour = Behaviour(
        about={"action_names": table.branches},
        branches=table.branches,
        actions=np.array(table.actions, int).reshape(-1, frames).T,
        rewards=np.zeros(frames) if table.reward is None else table.reward,
        episode=runs,
        floor=never.astype(int),
        exits=never,
        terminated=never,
        history=None,
        disorder=disorder,
    )
    several, acted = table.episode is not None and table.episode.any(), table.actions or disorder != UNORDERED
    return replace(source, behaviour=behaviour if acted else None, towers=table.episode if several else None)


def _runs(table: LabelTable, ordered: bool) -> tuple[np.ndarray, str]:
    """[T] a number for each unbroken run of rows, and why they cannot be taken as steps in time, if that is so."""
    episode = np.zeros(table.frames, int) if table.episode is None else table.episode
    breaks, disorder = np.diff(episode) != 0, "" if ordered or table.step is not None else UNORDERED
    if breaks.sum() > episode.max():
        disorder = "the rows of one episode are not together; sort the table and the activations by episode and step"
    elif table.step is not None and not breaks.all():
        lapses = np.diff(table.step)
        if (back := ~breaks & (lapses <= 0)).any():
            disorder = f"its step does not rise within an episode at frame {back.argmax() + 1} (counted from 0)"
        breaks |= lapses > GAP * np.median(lapses[~breaks])
    if ordered and disorder:
        raise ValueError(f"{table.origin} is said to be ordered, but {disorder}")
    return episode if disorder else np.concatenate([[0], breaks.cumsum()]), disorder
