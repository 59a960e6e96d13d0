"""The logs of the Seahaven lab, as Unity wrote them: a file for each stream, with no header, aligned by line."""

import io
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.spatial.transform import Rotation

from enactive.city.gaze.samples import Samples, check_clock, eyes_through, head_axes, named_hits, unit
from enactive.city.gaze.setup import Bounds, Logs
from enactive.data.sheets import read_text

# The lab counts a step under 0.05 m in 0.033 s as standing.
LOGS = Logs(
    up="+y",
    north="-x",
    forward="+z",
    handedness="left",
    length_unit="m",
    time_unit="s",
    gaze="head",
    standing_speed=1.5,
)
MAP = Bounds(west=535, east=985, south=-680, north=-180)
STREAMS = {"positions": 8, "EyesOnScreen": 2, "EyeBoxPos": 3, "ViewedHouses": 3}  # With the values on each line.
CONTROLS = {"3DHeatmapRandomPos": "shuffled positions", "3DHeatmapRandomGaze": "random gaze"}
FILE_NAME = re.compile(rf"({'|'.join([*STREAMS, *CONTROLS])})_VP(\w+)\.txt", re.IGNORECASE)
NO_HOUSE, SKY_DISTANCE = "NH", 200
# How far the files of one recording may disagree: in length, in which samples are lost, in time, and in direction.
SPARE_ROWS, SPARE_SHARE, SPARE_SECONDS, SPARE_DEGREES = 1, 0.005, 0.1, 1.0


def find_logs(paths: Iterable[Path]) -> dict[str, dict[str, list[Path]]]:
    """Each participant's files, by stream."""
    spelled = {name.casefold(): name for name in (*STREAMS, *CONTROLS)}
    found: dict[str, dict[str, list[Path]]] = defaultdict(lambda: defaultdict(list))
    for path in paths:
        if parts := FILE_NAME.fullmatch(path.name):
            found[parts[2]][spelled[parts[1].casefold()]].append(path)
    return found


def _read(path: Path, width: int, labelled: bool = False) -> pd.DataFrame:
    """A last line that was left half written is dropped."""
    text = read_text(path).rstrip().replace("(", "").replace(")", "")
    try:
        cells = pd.read_csv(io.StringIO(text), header=None, dtype={0: str} if labelled else None, low_memory=False)
    except ValueError as error:
        raise ValueError(f"{path.name} is not a readable log ({str(error).strip()})") from None
    if cells.shape[1] != width:
        raise ValueError(f"{path.name} has {cells.shape[1]} values on a line, but it should have {width}")
    for column in cells.columns[labelled:]:
        cells[column] = pd.to_numeric(cells[column], errors="coerce").astype(float)
    broken = ~np.isfinite(cells.iloc[:, int(labelled) :]).all(axis=1) | cells[0].isna()
    if broken.iloc[:-1].any():
        raise ValueError(f"{path.name}, sample {broken.argmax() + 1}: a value is missing or is no number")
    return cells[~broken]


def read_seahaven(files: dict[str, list[Path]], *, logged_hits: bool) -> Samples:
    for stream in ("positions", "EyesOnScreen", *["ViewedHouses"] * logged_hits):
        if stream not in files:
            raise ValueError(
                f"there is no {stream} file{', and no scene to cast rays on' * (stream == 'ViewedHouses')}"
            )
    for first, *others in files.values():
        if others:
            raise ValueError(f"{first} and {others[0]} are the same stream")
    streams = {
        name: _read(files[name][0], width, name == "ViewedHouses")
        for name, width in STREAMS.items()
        if name in files and (logged_hits or name != "ViewedHouses")
    }
    lengths = {name: len(rows) for name, rows in streams.items()}
    shortest, longest = min(lengths, key=lengths.__getitem__), max(lengths, key=lengths.__getitem__)
    if lengths[longest] - lengths[shortest] > SPARE_ROWS:
        raise ValueError(
            f"{shortest} is cut short: it has {lengths[shortest]:,} samples, and {longest} has {lengths[longest]:,}"
        )
    streams = {name: rows.iloc[: lengths[shortest]] for name, rows in streams.items()}
    pose, screen = streams["positions"].to_numpy(), streams["EyesOnScreen"].to_numpy()
    turns = Rotation.from_euler("YXZ", pose[:, [4, 3, 5]], degrees=True)  # Unity turns about z, then x, then y.
    eyes = eyes_through(np.where(screen.any(axis=1, keepdims=True), screen - 0.5, np.nan))
    samples = Samples(pose[:, 6] - pose[:1, 6], LOGS.to_compass(pose[:, :3]), head_axes(LOGS, turns), eyes, LOGS)
    check_clock(samples, "positions")
    if "EyeBoxPos" in streams:
        samples = replace(samples, ray_error=_ray_error(samples, streams["EyeBoxPos"].to_numpy()))
    if "ViewedHouses" in streams:
        names, distances, seconds = (streams["ViewedHouses"][column] for column in range(3))
        lost, sky = (((names == NO_HOUSE) & (distances == each)).to_numpy() for each in (0, SKY_DISTANCE))
        late = np.abs(seconds - seconds.iloc[0] - samples.seconds).max()
        if late > SPARE_SECONDS or (lost != samples.lost).mean() > SPARE_SHARE:
            raise ValueError("ViewedHouses is out of step with the other files; give a scene, to cast the rays again")
        samples = replace(samples, hits=named_hits(names, distances.to_numpy(), lost | samples.lost, sky))
    controls = {name: _read(files[stream][0], 3).to_numpy() for stream, name in CONTROLS.items() if stream in files}
    usable = {name: rows[(rows[:, 2] > 0) & (rows[:, 2] != SKY_DISTANCE)] for name, rows in controls.items()}
    return replace(samples, controls={name: rows - (0.5, 0.5, 0) for name, rows in usable.items()})


def _ray_error(samples: Samples, targets: np.ndarray) -> float:
    """The log has a point on each ray."""
    logged, own = unit(LOGS.to_compass(targets) - samples.positions), samples.rays
    both = targets.any(axis=1) & ~samples.lost
    chords = np.linalg.norm((logged - own)[both], axis=1)
    error = float(np.degrees(2 * np.arcsin(np.median(chords) / 2))) if both.any() else np.nan
    if error > SPARE_DEGREES or (targets.any(axis=1) == samples.lost).mean() > SPARE_SHARE:
        raise ValueError(f"EyeBoxPos is out of step with the other files: its rays lie {error:.2f} degrees from theirs")
    return error
