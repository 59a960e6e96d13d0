"""A small city, and a walk through it whose every glance is known."""

import numpy as np
import pandas as pd
import pytest

# As (east, north): the person stands at the origin, with a house 20 m to the north, east and south of them.
HOUSES = {"house_1": (0, 20), "house_2": (20, 0), "house_3": (0, -20)}
# (samples, the head's bearing, the eyes' angle to the right of it or None if lost, what is met)
GLANCES = [
    (30, 0, 0, "house_1"),
    (5, 0, None, ""),
    (10, 0, 0, "house_1"),
    (20, 70, 20, "house_2"),
    (6, 180, 0, "house_3"),
    (15, 270, 0, ""),
    (12, 0, 0, "house_1"),
    (9, 0, None, ""),
    (13, 200, -20, "house_3"),
]
SETUPS = {
    "unity": {"up": "+y", "north": "-x", "forward": "+z", "handedness": "left", "length_unit": "m", "time_unit": "s"},
    "openxr": {
        "up": "+y",
        "north": "-z",
        "forward": "-z",
        "handedness": "right",
        "length_unit": "mm",
        "time_unit": "ms",
    },
    "unreal": {"up": "+z", "north": "+x", "forward": "+x", "handedness": "left", "length_unit": "cm", "time_unit": "s"},
}


@pytest.fixture
def walk():
    rows = [row[1:] for row in GLANCES for _ in range(row[0])]
    table = pd.DataFrame(rows, columns=["bearing", "eyes", "hit"]).astype({"eyes": float})
    return table.assign(seconds=100 + np.arange(len(table)) / 30)


@pytest.fixture
def lab_logs(walk):
    """Writes the walk as the Seahaven lab's files. `change` edits the dict of each stream's lines first."""

    def write(folder, code="0042", change=None):
        yaw, lost = (walk["bearing"] - 90) % 360, walk["eyes"].isna()
        across, ray = np.tan(np.radians(walk["eyes"])), np.radians(yaw + walk["eyes"])
        lines = {
            "positions": [
                f"0.00, 2.00, 0.00, 0.00, {y:.2f}, 0.00, {t:.2f}, 7" for y, t in zip(yaw, walk["seconds"], strict=True)
            ],
            "EyesOnScreen": np.where(lost, "(0.0, 0.0)", [f"({0.5 + u:.6f}, 0.5)" for u in across]).tolist(),
            "EyeBoxPos": np.where(
                lost, "(0.0, 0.0, 0.0)", [f"({160 * np.sin(a)}, 2, {160 * np.cos(a)})" for a in ray]
            ).tolist(),
            "ViewedHouses": [
                f"{f'00{hit[-1]}_0,15' if hit else 'NH,0' if gone else 'NH,200'},{t:.2f}"
                for hit, gone, t in zip(walk["hit"], lost, walk["seconds"], strict=True)
            ],
        }
        if change:
            change(lines)
        folder.mkdir(exist_ok=True)
        for stream, own in lines.items():
            (folder / f"{stream}_VP{code}.txt").write_bytes("\r\n".join([*own, ""]).encode())
        return folder

    return write


@pytest.fixture
def plain_logs(walk):
    """Writes the walk as a plain table in an engine's axes, each worked out by hand, beside its setup."""

    def write(folder, engine, gaze="head"):
        # The head turns clockwise from its rest, as seen from above; only in Unity does that face east.
        half = np.radians(walk["bearing"] - 90 * (engine == "unity")) / 2
        angle = np.radians(walk["eyes"]) + 2 * half * (gaze == "world")
        sin, cos, zero = np.sin(angle), np.cos(angle), 0 * half
        place, turn, eye = {
            "unity": ((0, 2, 0), (zero, np.sin(half), zero), (sin, zero, cos)),
            "openxr": ((0, 2000, 0), (zero, -np.sin(half), zero), (sin, zero, -cos)),
            "unreal": ((0, 0, 200), (zero, zero, np.sin(half)), (cos, sin, zero)),
        }[engine]
        names = ["time", "x", "y", "z", "qx", "qy", "qz", "qw", "gaze_x", "gaze_y", "gaze_z", "hit", "distance"]
        times = walk["seconds"] * (1000 if engine == "openxr" else 1)
        columns = times, *place, *turn, np.cos(half), *eye, walk["hit"], 7.5 * max(place)
        folder.mkdir(exist_ok=True)
        pd.DataFrame(dict(zip(names, columns, strict=True))).to_csv(folder / "ann.csv", index=False)
        logs = "\n".join(f'{key} = "{value}"' for key, value in (SETUPS[engine] | {"gaze": gaze}).items())
        scene = 'up = "+y"\nnorth = "-z"\nhandedness = "right"\nlength_unit = "m"'
        (folder / "setup.toml").write_text(f"[logs]\n{logs}\n[scene]\n{scene}\n", encoding="utf-8")
        return folder

    return write


@pytest.fixture
def city(tmp_path):
    """Writes the houses, 10 m cubes, and a tree behind one of them, in glTF's axes."""
    trimesh = pytest.importorskip("trimesh")

    def write(suffix):
        scene = trimesh.Scene()
        for name, (east, north) in (HOUSES | {"tree": (0, 40)}).items():
            placing = trimesh.transformations.translation_matrix((east, 5, -north))
            scene.add_geometry(trimesh.creation.box((10, 10, 10)), name, name, transform=placing)
        scene.export(tmp_path / f"city{suffix}")
        return tmp_path / f"city{suffix}"

    return write


@pytest.fixture
def seahaven(reference_data):
    return reference_data.parent / "seahaven"


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes most of a command's time."""
    for command in ("gaze", "score"):
        monkeypatch.setattr(f"enactive.workflows.{command}.report", lambda folder: None)


@pytest.fixture(scope="session")
def built_town(tmp_path_factory):
    """The smallest town, with the whole list of trials. Tests that change it use a copy."""
    from enactive.workflows.city import new

    new(folder := tmp_path_factory.mktemp("built") / "town", seed=3, houses=100)
    return folder
