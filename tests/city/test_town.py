import json
import shutil
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import trimesh
from PIL import Image
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist

from enactive.city.gaze.scene import Scene
from enactive.city.gaze.setup import Axes
from enactive.city.town.layout import lay_out
from enactive.cli.main import main

GLTF = Axes(up="+y", north="-z", handedness="right", length_unit="m")


@pytest.mark.parametrize("seed", [0, 1])
def test_a_town_has_200_houses_along_joined_streets_facing_every_way(seed):
    town, hamlet = lay_out(200, np.random.default_rng(seed))
    houses = town.houses()
    assert len(houses) == 200 and (town.bounds.east, town.bounds.north) == (250, 225)
    assert 400 < np.ptp(houses["east"]) < 500 and 360 < np.ptp(houses["north"]) < 450
    counts = houses["orientation"].value_counts()
    assert sorted(counts.index) == list(range(0, 360, 30)) and counts.min() >= 8
    ends, count = town.streets.reshape(-1, 2), len(town.streets)
    assert connected_components((cdist(ends, ends) < 0.01).reshape(count, 2, count, 2).any(axis=(1, 3)))[0] == 1
    middles = np.linspace(town.streets[:, 0], town.streets[:, 1], 200).reshape(-1, 2)
    assert cdist(houses[["view_east", "view_north"]], middles).min(axis=1).max() < 3.5
    striking = [plot.look[:5] for plot in town.plots + hamlet.plots]
    assert min(sum(a != b for a, b in zip(*pair, strict=True)) for pair in combinations(striking, 2)) >= 2


def test_each_viewpoint_sees_its_own_house_squarely(built_town):
    houses, scene = pd.read_csv(built_town / "houses.csv"), Scene(built_town / "town.glb", GLTF)
    eyes = np.column_stack([houses["view_east"], houses["view_north"], np.full(len(houses), 1.7)])
    for aside in (-10, 0, 10):
        turn = np.radians(houses["orientation"] + aside)
        hits = scene.cast(eyes, np.column_stack([np.sin(turn), np.cos(turn), 0 * turn]))
        assert hits.met.min() >= 0 and 8 < hits.distances.min() < hits.distances.max() < 22
        assert [scene.houses[met] for met in hits.met] == [f"house_{number}" for number in houses["house"]]


def test_the_scene_and_the_north_up_map_have_each_house_where_the_table_says(built_town):
    houses, meshes = pd.read_csv(built_town / "houses.csv"), trimesh.load_scene(built_town / "town.glb").geometry
    bounds, picture = json.loads((built_town / "plan.json").read_text())["bounds"], Image.open(built_town / "map.png")
    scale, coloured = picture.width / (bounds["east"] - bounds["west"]), 0
    for house in houses.itertuples():
        x, _, z = meshes[f"house_{house.house}"].bounds.mean(axis=0)
        assert np.hypot(x - house.east, -z - house.north) < 2.5
        found = np.array(picture.getpixel(((x - bounds["west"]) * scale, (bounds["north"] + z) * scale)))
        tiles = np.array(list(bytes.fromhex(house.tiles[1:])))
        coloured += np.abs(found / found.sum() - tiles / tiles.sum()).max() < 0.02
    assert coloured > 90  # A chimney or a tower may be in the way.


def test_the_same_seed_restores_what_is_missing_and_keeps_what_was_edited(built_town, tmp_path):
    town = shutil.copytree(built_town, tmp_path / "town")
    (town / "consent.txt").write_text("Ours.")
    for name in (lost := ("town.glb", "houses.csv", "trials.csv", "practice/plan.json")):
        (town / name).unlink()
    main(f"city new --seed 3 --houses 100 --out {town}".split())
    assert all((town / name).read_bytes() == (built_town / name).read_bytes() for name in lost)
    assert (town / "consent.txt").read_text() == "Ours."
    with pytest.raises(SystemExit, match="seed is 3 there and 4 now"):
        main(f"city new --seed 4 --houses 100 --out {town}".split())


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("new --out new --houses 5000", "from 100 to 400"),
        ("new --out new --seed -1", "seed is -1"),
        ("new --out new --trials 35", "multiple of 6"),
        ("new --out new --houses 100 --trials 60", "need 120 to"),
        ("serve absent", "absent holds no town"),
        ("export absent --out new", "absent holds no town"),
        ("trials absent.csv --out new.csv", "no such file"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(command, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=cause):
        main(["city", *command.split()])
    assert not list(tmp_path.iterdir())
