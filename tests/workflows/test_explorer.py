"""What Python prepares for the explorer. tests/report/test_explorer_page.py tests what the page does with it."""

import io
import json
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import pdist
from sklearn.metrics import roc_auc_score

from enactive.analysis.codes import sample_frames
from enactive.analysis.concept_mapping import PrototypeMapping
from enactive.analysis.dimension import aligned_places
from enactive.analysis.selectivity import top_frames
from enactive.data.inputs import read_sources
from enactive.data.recording import Recording, write_recording
from enactive.data.results import Exhibits, decode_picture, write_results
from enactive.data.scenes import LEVELS, read_scenes, write_scenes
from enactive.data.sources import Behaviour, History, Network, Source
from enactive.data.tables import read_table
from enactive.tower.expert import Expert
from enactive.tower.rendering.top_down import AGENT, draw_map
from enactive.workflows import explorer
from enactive.workflows.explorer import choose_frames, prepare_scenes
from enactive.workflows.explorer_codes import Choice, activations, features, shown_units
from enactive.workflows.explorer_floors import prepare_floors
from enactive.workflows.pictures import choose_pictures


def files_of(strip):
    return [part.tobytes() for part in np.split(strip.content, strip.ends[:-1])]


def behaviour(about, floor, history=None):
    nothing = np.zeros(len(floor), int)
    actions = np.arange(len(floor))[:, None] % 3
    branches = {"turn": ["none", "left", "right"]}
    return Behaviour(about, branches, actions, 1.0 * nothing, nothing, floor, nothing > 0, nothing > 0, history)


@pytest.fixture(scope="module")
def planted(planted_study):
    return read_scenes(planted_study)[0], read_sources([planted_study / "recording.h5"])[0]


def test_a_scene_holds_what_the_recording_and_the_tables_do(planted, planted_study):
    scene, source = planted
    assert scene.frames.tolist() == list(range(480)) and (scene.timeline.clip, scene.timeline.cut) == (480, 0)
    assert set(scene.labels) == {"level_door", "green_door"}  # No frame shows a puzzle.
    with Recording(source.path) as recording:
        np.testing.assert_array_equal([decode_picture(file) for file in files_of(scene.pictures)], recording["images"])
    frames, (names, which) = read_table(planted_study, "frames"), dict(scene.timeline.actions).values()
    assert [names[each] for each in which] == frames["combination"].to_list()
    for code, network in zip(scene.codes, source.networks, strict=True):
        mapped = read_table(planted_study, "tsne").query(f"network == '{code.name}'")
        np.testing.assert_allclose(code.places, mapped[["x", "y"]], rtol=1e-6)
        np.testing.assert_array_equal(code.strongest.values[:, 0], network.code.max(0))
        np.testing.assert_array_equal(code.weakest.frames[:, 0], network.code.argmin(0))
        areas = [roc_auc_score(source.labels[scene.labels[1]], unit) for unit in network.code.T]
        np.testing.assert_allclose(code.selectivity[:, 1], 2 * np.array(areas) - 1, atol=0.0051)


def test_rounding_keeps_each_activation_near_and_exactly_the_active_ones_above_zero():
    code = np.random.default_rng(0).normal(size=(50, 4)) ** 5 * [1e-20, 1, 1e6, 0]
    kept = activations(code, np.arange(50), np.arange(4))
    np.testing.assert_array_equal(kept.levels > 0, code.T > 0)
    assert (np.abs(kept.levels * (kept.peaks / LEVELS)[:, None] - code.T).max(1) <= kept.peaks / LEVELS * 1.001).all()


def test_top_frames_are_apart_in_time_and_unlike_and_may_run_out():
    code, times = np.array([[1, 5, 4, 3, 2], [9, 0, 0, 0, 1.0]]).T, np.array([0, 1, 2, 10, 11])
    assert top_frames(code, times, np.arange(5), 3, spacing=3).tolist() == [[1, 3, -1], [0, 4, -1]]
    assert top_frames(code, times, np.array([0, 1, 1, 2, 3]), 3, spacing=1)[0].tolist() == [1, 3, 4]


@pytest.mark.parametrize(("width", "least"), [(1, 0.98), (40, 0.98), (900, 0.95)])
def test_dot_products_of_the_features_find_what_the_prototype_read_out_does(width, least):
    random = np.random.default_rng(0)
    code = (random.normal(size=(600, 12)) @ random.normal(size=(12, width)) + random.normal(size=(600, width))) ** 2
    sample, examples = np.arange(0, 600, 2), np.array([4, 50, 122])
    kept = features(code, Choice(np.arange(600), sample, 1, np.arange(600)))
    directions = kept.directions.T * kept.step
    likeness = directions @ directions[examples].mean(0)
    mapping = PrototypeMapping().fit(code[sample], np.isin(sample, examples).astype(int))
    np.testing.assert_allclose(likeness, mapping.decision_function(code) + mapping.threshold_, atol=1 - least)


@pytest.mark.parametrize("in_time", [True, False])
def test_a_long_file_is_sampled_within_the_room_and_within_the_t_sne_map(in_time):
    needed = np.arange(0, 40_000, 400)
    frames, sample, clip = choose_frames(40_000, 3000, needed, in_time)
    assert 2000 <= len(frames) <= 3000 and {*sample, *needed, *range(clip)} <= set(frames)
    assert set(sample) <= set(sample_frames(40_000)) and sample.max() > 39_000
    assert clip > 1400 if in_time else len(sample) == 2000


def test_a_wide_code_shows_the_units_that_vary_most():
    code = np.random.default_rng(0).normal(size=(30, 2000)) * np.where(np.arange(2000) % 4, 1, 100)
    assert (shown_units(code, 12) % 4 == 0).all() and len(shown_units(code, 12)) == 384
    assert shown_units(code[:, :384], 12).tolist() == list(range(384))


def test_checkpoints_that_differ_by_a_rotation_are_drawn_alike():
    random = np.random.default_rng(0)
    turns = np.linspace(0, 2 * np.pi, 40, endpoint=False)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    codes = np.array([size * circle @ np.linalg.qr(random.normal(size=(6, 2)))[0].T + 3 for size in (1, 9, 0.1)])
    places = aligned_places(codes)
    np.testing.assert_allclose(places, places[[2, 2, 2]], atol=1e-4)
    np.testing.assert_allclose(pdist(places[0]), pdist(circle), atol=1e-4)
    assert not aligned_places(np.ones((2, 5, 1))).any()


def test_another_environment_has_no_floors_and_its_scene_keeps_to_the_budget(tmp_path, monkeypatch):
    random, about = np.random.default_rng(0), {"env": "Maze-v0", "colours": 1}
    images = random.integers(40, size=(600, 12, 20, 4), dtype=np.uint8) + np.uint8([0, 0, 0, 200])
    with write_recording(tmp_path / "maze.h5", about) as writer:
        writer.append({"images": images})
    code = random.normal(size=(600, 200)).astype(np.float32)
    history = History(
        np.array([0, 9]),
        np.full(2, np.nan),
        np.array([np.nan, 2.5]),
        {"visual": np.stack([-np.ones((200, 200)), code[::3]])},
    )
    networks = [Network("agent", "actor", code), Network("one unit", "other", code[:, :1])]
    source = Source(
        tmp_path / "maze.h5", networks, recorded=True, behaviour=behaviour(about, np.zeros(600, int), history)
    )
    monkeypatch.setattr(explorer, "BUDGET", 150_000)
    (scene,) = prepare_scenes([], [source], {})
    write_scenes(tmp_path, [scene])
    assert 100_000 < (tmp_path / "explorer.npz").stat().st_size < 200_000
    assert scene.timeline.floor is None and scene.timeline.floors is None
    assert scene.timeline.clip + scene.timeline.cut == 600 > len(scene.frames)
    picture = decode_picture(files_of(scene.pictures)[0])
    assert picture.shape == (12, 20, 3) and picture.min() > 180  # The newest of the stack.
    curves = {curve.name: curve.values.tolist() for curve in scene.training.curves}
    assert curves["Mean reward in training"][1] == 2.5 and curves["Dead units"] == [200, 0]
    assert curves["Likeness to the last code (CKA)"] == pytest.approx([0, 1])
    last = scene.training.checkpoints[-1].activations
    np.testing.assert_array_equal(last.levels.T > 0, code[scene.frames[scene.training.frames]] > 0)


def test_the_maps_are_of_the_floors_that_were_climbed_to(tmp_path):
    settings, expert, rows, plans, arrows = {"allowed_rooms": 1}, Expert(), [], {}, []
    env = gymnasium.make("enactive/Tower-v0", pixels=False, **settings).unwrapped
    _, info = env.reset(options={"tower_seed": 7})
    while (floor := info["current_floor"]) < 3:
        if floor not in plans:
            plans[floor] = draw_map(env.moment().state, 384, agent=False)
        if len(rows) % 20 == 0:
            arrow = (env.moment().map(384) == Image.new("RGB", (1, 1), AGENT).getpixel((0, 0))).all(2)
            arrows.append(np.argwhere(arrow).mean(0)[::-1] / 384)
        rows.append((floor, info["pose"]))
        *_, info = env.step(expert.act(env.records)[0])
    floor, pose = map(np.array, zip(*rows, strict=True))
    with write_recording(tmp_path / "walk.h5", {}) as writer:
        writer.append({"pose": pose, "tower": np.full(len(pose), 7)})
    frames = np.arange(0, len(pose), 20)
    with Recording(tmp_path / "walk.h5") as recording:
        found, moved, gone = (
            prepare_floors(behaviour({"tower": about}, floor + higher), recording, frames, 1e6)
            for about, higher in [(settings, 0), (settings, 40), ({"floor_file": str(tmp_path / "gone.txt")}, 0)]
        )
    assert found.titles == [f"Tower 7, floor {floor}" for floor in range(3)]
    np.testing.assert_array_equal([decode_picture(file) for file in files_of(found.plans)], list(plans.values()))
    np.testing.assert_array_equal(found.which, floor[frames])
    np.testing.assert_allclose(found.poses[:, :2], arrows, atol=0.015)
    for floors in (moved, gone):  # The path is still drawn, but on no plan.
        assert not len(floors.plans.content) and (np.abs(floors.poses[:, :2] - 0.5) < 0.5).all()


def test_files_without_images_have_no_scene(planted, make_recording, tmp_path):
    np.save(tmp_path / "mine.npy", np.eye(20))
    blind = make_recording(tmp_path / "blind.h5", change=lambda arrays: arrays.pop("images"))
    sources = read_sources([tmp_path / "mine.npy", blind])
    changed = replace(sources[0], pixel_shifts={"door": np.ones(3)})
    assert choose_pictures(sources, [changed], {}) == Exhibits(None, [])
    write_scenes(tmp_path, [planted[0]])
    write_results(tmp_path, {}, Exhibits(None, []), {})
    assert read_scenes(tmp_path) == []


def resaved(content, **changes):
    stream = io.BytesIO()
    np.savez(stream, **dict(np.load(io.BytesIO(content))) | changes)
    return stream.getvalue()


def text(value):
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"nonsense", "is damaged"),
        (lambda content: content[: len(content) // 2], "is damaged"),
        (lambda content: content[:5000] + bytes(200) + content[5200:], "is damaged"),
        (lambda content: resaved(content, array0=np.array([print])), "is damaged"),
        (lambda content: resaved(content, array0=np.zeros(3, np.int32)), "differ in their number of frames"),
        (lambda content: resaved(content, scenes=text([{"source": 1}])), "is damaged"),
        (lambda content: resaved(content, scenes=text(7), version=99), "has format version 99"),
    ],
)
def test_a_damaged_or_later_file_gets_one_line(planted_study, tmp_path, damage, message):
    (tmp_path / "explorer.npz").write_bytes(damage((planted_study / "explorer.npz").read_bytes()))
    with pytest.raises(ValueError, match=rf"^\S*explorer.npz .*{message}.*$"):
        read_scenes(tmp_path)
