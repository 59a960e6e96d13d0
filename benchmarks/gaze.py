"""Time and peak memory of `enactive gaze` at 30 Hz in a 200-house scene: python benchmarks/gaze.py [SEAHAVEN_LOGS]"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import trimesh
from commands import measure

from enactive.city.gaze.plain import read_plain
from enactive.city.gaze.scene import Scene
from enactive.city.gaze.setup import read_setup

AXES = 'up = "+y"\nnorth = "-z"\nhandedness = "right"\nlength_unit = "m"\n'


def write_city(path: Path) -> None:
    """Each house has 3,072 triangles."""
    scene, house = trimesh.Scene(), trimesh.creation.box((12, 16, 12)).subdivide().subdivide().subdivide().subdivide()
    for number in range(200):
        place = trimesh.transformations.translation_matrix((33 * (number % 15), 0, 33 * (number // 15)))
        scene.add_geometry(house.copy(), f"house_{number}", transform=place)
    scene.add_geometry(trimesh.creation.box((2000, 0.1, 2000)), "ground")
    scene.export(path)


def write_walk(folder: Path, minutes: int) -> None:
    count, random = 1800 * minutes, np.random.default_rng(0)
    yaw, eyes = random.normal(0, 0.03, count).cumsum(), random.normal(0, 0.1, (2, count))
    x, z = (np.abs((-0.1 * way(yaw)).cumsum() % 900 - 450) for way in (np.sin, np.cos))
    columns = {"time": np.arange(count) / 30, "x": x, "y": 1.7, "z": z, "qx": 0, "qy": np.sin(yaw / 2), "qz": 0}
    columns |= {"qw": np.cos(yaw / 2), "gaze_x": eyes[0], "gaze_y": eyes[1], "gaze_z": -1}
    folder.mkdir()
    pd.DataFrame(columns).round(5).to_csv(folder / "walker.csv", index=False)
    (folder / "setup.toml").write_text(f'[logs]\n{AXES}forward = "-z"\ntime_unit = "s"\ngaze = "head"\n[scene]\n{AXES}')


def main(scratch: Path) -> None:
    def command(name: str, folder: object, *flags: object) -> None:
        found = measure("-m", "enactive", "gaze", *map(str, (folder, "--out", scratch / name, *flags)))
        print("{}: {:.1f} s, {:.0f} MB".format(name, *found), flush=True)

    for logs in sys.argv[1:]:
        command("logged hits", logs)
    write_city(city := scratch / "city.glb")
    for minutes in (30, 300):
        write_walk(folder := scratch / str(minutes), minutes)
        command(f"{minutes} minutes with a scene and both controls", folder, "--scene", city)
        setup = read_setup(folder)
        samples, start = read_plain(folder / "walker.csv", setup.logs, logged_hits=False), time.perf_counter()
        Scene(city, setup.scene).cast(samples.positions, samples.rays)
        print(f"of that, loading the scene and casting the gaze: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
