"""The inputs of an analysis, read and checked: recordings and .npy files, each with its networks and labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from enactive.data.activations import read_activations, real_numbers, shape_problem
from enactive.data.labels import LabelTable, read_labels
from enactive.data.recording import Recording

ANALYSED_LAYER = "visual"
UNTRAINED, PIXELS = "untrained", "pixels"
MOST_NETWORKS = 12  # What the report's figures have room for.


@dataclass(frozen=True)
class Network:
    name: str
    role: str  # "actor" if it chose the recording's actions, "untrained" if it is the actor's baseline, else "other".
    code: np.ndarray  # [T, D]
    other_layers: dict[str, np.ndarray] = field(default_factory=dict)
    skipped_layers: dict[str, str] = field(default_factory=dict)  # The reason for each.
    values: np.ndarray | None = None  # [T]
    predictions: dict[str, np.ndarray] = field(default_factory=dict)  # A classifier's [T] probabilities, by label.
    errors: np.ndarray | None = None  # An autoencoder's [T].
    shifts: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # [M] distances, by measure and change.


@dataclass(frozen=True)
class History:
    """The same F frames through K checkpoints of the actor."""

    steps: np.ndarray  # [K]
    mean_floor: np.ndarray  # [K], NaN where no training episode had ended.
    layers: dict[str, np.ndarray]  # [K, F, D]


@dataclass(frozen=True)
class Behaviour:
    """What happened, in time order. The arrays have T rows."""

    about: dict[str, Any]
    branches: dict[str, list[str]]
    actions: np.ndarray
    rewards: np.ndarray
    episode: np.ndarray
    floor: np.ndarray
    exits: np.ndarray
    terminated: np.ndarray
    history: History | None

    @property
    def in_tower(self) -> bool:
        """Elsewhere `floor` is always 0, and there are no `exits`."""
        return "tower" in self.about


@dataclass(frozen=True)
class Source:
    """One file: networks that saw the same T frames."""

    path: Path
    networks: list[Network]
    labels: dict[str, np.ndarray] = field(default_factory=dict)
    behaviour: Behaviour | None = None
    ignored_columns: list[str] = field(default_factory=list)  # Of the table of labels.
    towers: np.ndarray | None = None  # [T], if known.
    targets: dict[str, np.ndarray] = field(default_factory=dict)  # [T] numbers to read out, NaN where there is none.
    mean_image_errors: np.ndarray | None = None  # [T]
    shift_towers: np.ndarray | None = None  # [M], of the moments that were drawn again with one thing changed.
    pixel_shifts: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def frames(self) -> int:
        return len(self.networks[0].code)


def read_sources(files: Sequence[Path | str], labels: Path | str | None = None) -> list[Source]:
    """Read every file. The table `labels` describes the frames of each, and overrides a recording's of the same name.

    A .npy file's network is named by its stem. With several recordings, their networks are named `stem/network`.
    """
    paths = [Path(files)] if isinstance(files, str | Path) else [Path(file) for file in files]
    if not 0 < len(paths) <= MOST_NETWORKS:
        raise ValueError(f"give 1 to {MOST_NETWORKS} recordings or .npy files to analyse, not {len(paths)}")
    for path in paths:
        _check_file(path)
    _check_distinct([(path.stem, path) for path in paths])
    recordings = [path for path in paths if path.suffix.lower() != ".npy"]
    sources = [
        _read_recording(path, prefix=f"{path.stem}/" if len(recordings) > 1 else "")
        if path in recordings
        else Source(path, [Network(path.stem, "other", read_activations(path))])
        for path in paths
    ]
    names = [(network.name, source.path) for source in sources for network in source.networks]
    _check_distinct(names)
    if len(names) > MOST_NETWORKS:
        raise ValueError(f"the files hold {len(names)} networks, but one analysis takes at most {MOST_NETWORKS}")
    if labels is None:
        return sources
    table = read_labels(Path(labels))
    return [_with_labels(source, table, Path(labels)) for source in sources]


def _check_file(path: Path) -> None:
    if not path.is_file():
        raise ValueError(f"{path} is a folder; name the files in it" if path.is_dir() else f"{path}: no such file")
    if not path.name.isprintable():
        raise ValueError(f"the name {str(path)!r} has characters that cannot be shown in a report; rename the file")
    if path.suffix.lower() not in (".npy", ".h5", ".hdf5") and not h5py.is_hdf5(path):
        raise ValueError(f"{path} is neither a recording (.h5) nor activations (.npy); labels go after --labels")


def _check_distinct(names: list[tuple[str, Path]]) -> None:
    name, count = Counter(name for name, _ in names).most_common(1)[0]
    if count > 1:
        paths = " and ".join(str(path) for other, path in names if other == name)
        raise ValueError(f"{paths} would share the name {name!r} in the results; rename one, or give it only once")


def _with_labels(source: Source, table: LabelTable, path: Path) -> Source:
    rows, (frames, units) = len(next(iter(table.labels.values()))), source.networks[0].code.shape
    if rows != frames:
        advice = f"its {units:,} columns would match, so it may be transposed" if rows == units else "they must match"
        raise ValueError(f"{path} has {rows:,} rows of labels but {source.path} has {frames:,} frames; {advice}")
    return replace(source, labels=source.labels | table.labels, ignored_columns=table.ignored)


def _read_recording(path: Path, prefix: str) -> Source:
    with Recording(path) as recording:
        networks = [_read_network(recording, name, prefix) for name in recording.names("networks")]
        if not networks:
            raise ValueError(f"{path} holds no network's activations")
        labels = {name: _per_frame(recording, f"labels/{name}") > 0 for name in recording.names("labels")}
        _check_pictures(recording)
        networks.sort(key=lambda network: ["actor", "other", UNTRAINED].index(network.role))
        return Source(
            path,
            networks,
            labels,
            None if recording.about.get("kind") == "stimuli" else _read_behaviour(recording),
            towers=_per_frame(recording, "tower" if "tower" in recording else "episode"),
            targets={name: _target(recording, f"targets/{name}") for name in recording.names("targets")},
            mean_image_errors=_if_present(recording, "mean_image_errors"),
            shift_towers=recording["shifts/tower"][:] if "shifts" in recording else None,
            pixel_shifts=_shifts(recording, "shifts/pixels"),
        )


def _if_present(recording: Recording, name: str) -> np.ndarray | None:
    return _per_frame(recording, name) if name in recording else None


def _target(recording: Recording, name: str) -> np.ndarray:
    stored = recording[name]
    if stored.shape != (len(recording),) or stored.dtype.kind != "f":
        raise ValueError(f"{recording.path}: {name} must hold one floating-point number for each frame")
    return stored[:]


def _shifts(recording: Recording, group: str) -> dict[str, np.ndarray]:
    changes = recording.names(group)
    return {
        change: _checked(recording, f"{group}/{change}", len(recording["shifts/tower"]), ("moment",))
        for change in dict.fromkeys([*changes, "door", "other_frame"] if changes else [])
    }


def _check_pictures(recording: Recording) -> None:
    for name in ("images", "preview"):
        if name in recording:
            stored = recording[name]
            rows = len(recording) if name == "images" else max(len(stored), 1)
            if stored.dtype != np.uint8 or stored.shape[3:] != (3,) or len(stored) != rows:
                found = f"{stored.dtype} with shape {stored.shape}"
                raise ValueError(f"{recording.path}: {name} is {found}, but it must be uint8 [frame, height, width, 3]")


def _read_network(recording: Recording, name: str, prefix: str) -> Network:
    group = f"networks/{name}/layers"
    problems = {layer: shape_problem(recording[f"{group}/{layer}"].shape) for layer in recording.names(group)}
    if ANALYSED_LAYER not in problems:
        raise ValueError(f"{recording.path}: {name!r} has no layer {ANALYSED_LAYER!r}, only {list(problems)}")
    if problems[ANALYSED_LAYER]:
        raise ValueError(f"{recording.path}: {group}/{ANALYSED_LAYER} {problems[ANALYSED_LAYER]}")
    layers = {layer: _per_frame(recording, f"{group}/{layer}", "unit") for layer in problems if not problems[layer]}
    own = f"networks/{name}"
    return Network(
        name=prefix + name,
        role="actor" if name == recording.about.get("actor") else UNTRAINED if name == UNTRAINED else "other",
        code=layers.pop(ANALYSED_LAYER),
        other_layers=layers,
        skipped_layers={layer: problem for layer, problem in problems.items() if problem},
        values=_if_present(recording, f"{own}/values"),
        predictions={
            each: _per_frame(recording, f"{own}/predictions/{each}") for each in recording.names(f"{own}/predictions")
        },
        errors=_if_present(recording, f"{own}/errors"),
        shifts={each: _shifts(recording, f"{own}/shifts/{each}") for each in recording.names(f"{own}/shifts")},
    )


def _read_behaviour(recording: Recording) -> Behaviour:
    branches = recording.about.get("action_names", {})
    actions = _per_frame(recording, "actions", "branch").astype(int)
    options = np.array([len(names) for names in branches.values()])
    if actions.shape[1] != len(options) or (actions < 0).any() or (actions >= options).any():
        raise ValueError(f"{recording.path}: its actions do not fit its action_names, which are {branches}")
    return Behaviour(
        about=recording.about,
        branches=branches,
        actions=actions,
        rewards=_per_frame(recording, "rewards"),
        episode=_per_frame(recording, "episode").astype(int),
        floor=_per_frame(recording, "floor").astype(int),
        exits=_per_frame(recording, "exits") > 0,
        terminated=_per_frame(recording, "terminated") > 0,
        history=_read_history(recording) if recording.names("history/layers") else None,
    )


def _read_history(recording: Recording) -> History:
    steps, mean_floor = recording["history/step"][:], recording["history/mean_floor"][:]
    if mean_floor.shape != steps.shape:
        raise ValueError(f"{recording.path}: history/mean_floor and history/step differ in length")
    layers = {
        layer: _checked(recording, f"history/layers/{layer}", len(steps), ("checkpoint", "frame", "unit"))
        for layer in recording.names("history/layers")
        if not shape_problem(recording[f"history/layers/{layer}"].shape[1:])
    }
    return History(steps, mean_floor, layers)


def _per_frame(recording: Recording, name: str, *other_axes: str) -> np.ndarray:
    return _checked(recording, name, len(recording), ("frame", *other_axes))


def _checked(recording: Recording, name: str, rows: int, axes: tuple[str, ...]) -> np.ndarray:
    stored, place = recording[name], f"{recording.path}: {name}"
    if stored.ndim != len(axes) or len(stored) != rows:
        raise ValueError(f"{place} has shape {stored.shape}, but it must be [{', '.join(axes)}] with {rows:,} rows")
    return real_numbers(stored[:], place, axes=axes)
