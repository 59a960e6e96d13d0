"""A recording from any headset, as one table with a row for each sample. docs/gaze.md has its columns."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from enactive.city.gaze.samples import Samples, check_clock, head_axes, named_hits, unit
from enactive.city.gaze.setup import METRES, SECONDS, Logs
from enactive.data.sheets import read_sheet

PLACE, TURN, EYE = ("x", "y", "z"), ("qx", "qy", "qz", "qw"), ("gaze_x", "gaze_y", "gaze_z")


def read_plain(path: Path, logs: Logs, *, logged_hits: bool) -> Samples:
    needed = ("time", *PLACE, *TURN, *EYE * (logs.gaze != "none"))
    sheet = read_sheet(path, [needed], numeric=(*needed, "distance"))
    if logged_hits and not ("hit" in sheet and "distance" in sheet):
        raise ValueError(f"{path} has no columns hit and distance, and there is no scene to cast rays on")
    seconds, places, turns = (
        np.column_stack([sheet.numbers(name) for name in names]) for names in (["time"], PLACE, TURN)
    )
    skewed = np.abs(np.linalg.norm(turns, axis=1) - 1) > 0.01
    sheet.refuse("qw", sheet.cells["qw"].notna() & skewed, "part of a quaternion of length 1")
    heads = head_axes(logs, Rotation.from_quat(turns))
    eyes = np.tile([0.0, 1.0, 0.0], (len(heads), 1))
    if logs.gaze != "none":
        given = unit(np.column_stack([sheet.numbers(name, optional=True) for name in EYE]))
        in_world = np.einsum("tji,tj->ti", heads, given @ logs.basis(logs.north).T)
        eyes = given @ logs.basis(logs.forward).T if logs.gaze == "head" else in_world
        if (eyes[:, 1] < 0).sum() > (eyes[:, 1] > 0).sum():
            raise ValueError(f"{path}: most of its gaze points behind the head; check forward and gaze in setup.toml")
    elapsed = (seconds[:, 0] - seconds[0]) * SECONDS[logs.time_unit]
    samples = check_clock(Samples(elapsed, logs.to_compass(places), heads, eyes, logs), str(path))
    if not logged_hits:
        return samples
    names, distances = sheet.words("hit", optional=True), sheet.numbers("distance", optional=True)
    sky = names.str.casefold().isin(["", "sky"])
    sheet.refuse("distance", ~sky & ~samples.lost & ~(distances > 0), "above 0 where something was hit")
    hits = named_hits(names, distances.to_numpy() * METRES[logs.length_unit], samples.lost, sky.to_numpy())
    return replace(samples, hits=hits)
