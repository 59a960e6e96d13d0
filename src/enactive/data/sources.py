"""The inputs of an analysis, each with its networks and labels, and the reading of a recording as one."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from enactive.data.activations import real_numbers, shape_problem
from enactive.data.recording import Recording

ANALYSED_LAYER = "visual"
UNTRAINED, PIXELS = "untrained", "pixels"
MOST_NETWORKS = 12  # What the report's figures have room for.


@dataclass(frozen=True)
class Network:
    name: str
    role: str  # "actor" if it chose the recording's actions, "untrained" if it is the actor's baseline, else "other".
    code: np.ndarray  # [T, D]
    layer: str = "activations"  # The name of that one.
    other_layers: dict[str, np.ndarray] = field(default_factory=dict)
    skipped_layers: dict[str, str] = field(default_factory=dict)  # The reason for each.
    values: np.ndarray | None = None  # [T]
    predictions: dict[str, np.ndarray] = field(default_factory=dict)  # A classifier's [T] probabilities, by label.
    errors: np.ndarray | None = None  # An autoencoder's [T].
    shifts: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)  # [M] distances, by measure and change.

    @property
    def layers(self) -> dict[str, np.ndarray]:
        return self.other_layers | {self.layer: self.code}


@dataclass(frozen=True)
class History:
    """The same F frames through K checkpoints of the actor."""

    steps: np.ndarray  # [K]
    mean_floor: np.ndarray  # [K], NaN where no training episode had ended, or outside the tower.
    mean_reward: np.ndarray
    layers: dict[str, np.ndarray]  # [K, F, D]


@dataclass(frozen=True)
class Behaviour:
    """What happened. The arrays have T rows."""

    about: dict[str, Any]
    branches: dict[str, list[str]]
    actions: np.ndarray
    rewards: np.ndarray
    episode: np.ndarray
    floor: np.ndarray
    exits: np.ndarray
    terminated: np.ndarray
    history: History | None
    disorder: str = ""  # Why the rows cannot be taken to be in time order, if they cannot.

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
    recorded: bool = False  # Whether `path` is a `Recording`.

    @property
    def frames(self) -> int:
        return len(self.networks[0].code)


def read_recording(path: Path, prefix: str = "") -> Source:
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
            towers=_per_frame(recording, recording.groups.name[1:]),
            targets={name: _target(recording, f"targets/{name}") for name in recording.names("targets")},
            mean_image_errors=_if_present(recording, "mean_image_errors"),
            shift_towers=recording["shifts/tower"][:] if "shifts" in recording else None,
            pixel_shifts=_shifts(recording, "shifts/pixels"),
            recorded=True,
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
            if stored.dtype != np.uint8 or stored.ndim != 4 or len(stored) != rows:
                found = f"{stored.dtype} with shape {stored.shape}"
                raise ValueError(
                    f"{recording.path}: {name} is {found}, but it must be uint8 [frame, height, width, channels]"
                )


def _read_network(recording: Recording, name: str, prefix: str) -> Network:
    group = f"networks/{name}/layers"
    problems = {layer: shape_problem(recording[f"{group}/{layer}"].shape) for layer in recording.names(group)}
    analysed = recording.about.get("codes", {}).get(name, ANALYSED_LAYER)
    if analysed not in problems:
        raise ValueError(f"{recording.path}: {name!r} has no layer {analysed!r}, only {list(problems)}")
    if problems[analysed]:
        raise ValueError(f"{recording.path}: {group}/{analysed} {problems[analysed]}")
    layers = {layer: _per_frame(recording, f"{group}/{layer}", "unit") for layer in problems if not problems[layer]}
    own = f"networks/{name}"
    return Network(
        name=prefix + name,
        role="actor" if name == recording.about.get("actor") else UNTRAINED if name == UNTRAINED else "other",
        code=layers.pop(analysed),
        layer=analysed,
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
    in_tower, none = "tower" in recording.about, np.zeros(len(recording), int)
    return Behaviour(
        about=recording.about,
        branches=branches,
        actions=actions,
        rewards=_per_frame(recording, "rewards"),
        episode=_per_frame(recording, "episode").astype(int),
        floor=_per_frame(recording, "floor").astype(int) if in_tower else none,
        exits=(_per_frame(recording, "exits") if in_tower else none) > 0,
        terminated=_per_frame(recording, "terminated") > 0,
        history=_read_history(recording) if recording.names("history/layers") else None,
    )


def _read_history(recording: Recording) -> History:
    steps = recording["history/step"][:]
    means = [
        recording[name][:] if name in recording else steps * np.nan
        for name in ("history/mean_floor", "history/mean_reward")
    ]
    if any(each.shape != steps.shape for each in means):
        raise ValueError(f"{recording.path}: history/step and the means beside it differ in length")
    layers = {
        layer: _checked(recording, f"history/layers/{layer}", len(steps), ("checkpoint", "frame", "unit"))
        for layer in recording.names("history/layers")
        if not shape_problem(recording[f"history/layers/{layer}"].shape[1:])
    }
    return History(steps, means[0], means[1], layers)


def _per_frame(recording: Recording, name: str, *other_axes: str) -> np.ndarray:
    return _checked(recording, name, len(recording), ("frame", *other_axes))


def _checked(recording: Recording, name: str, rows: int, axes: tuple[str, ...]) -> np.ndarray:
    stored, place = recording[name], f"{recording.path}: {name}"
    if stored.ndim != len(axes) or len(stored) != rows:
        raise ValueError(f"{place} has shape {stored.shape}, but it must be [{', '.join(axes)}] with {rows:,} rows")
    return real_numbers(stored[:], place, axes=axes)
