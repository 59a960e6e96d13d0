"""The explorer in Chromium, held to the arrays that it was made from."""

import base64
import io
import re
from itertools import combinations

import gymnasium
import numpy as np
import pytest
from PIL import Image
from sklearn.metrics import roc_auc_score

from enactive.analysis.concept_mapping import PrototypeMapping
from enactive.data.inputs import read_sources
from enactive.data.recording import Recording, write_recording
from enactive.data.results import write_results
from enactive.data.sources import Behaviour, History, Network, Source
from enactive.data.tables import read_table
from enactive.workflows.analyze import write_analysis
from enactive.workflows.pictures import choose_pictures
from enactive.workflows.pieces import gather
from enactive.workflows.report import report
from enactive.workflows.tabulate import roster

pytestmark = pytest.mark.slow

FRAMES = 480
NAME, LABEL = "<img src=x onerror=alert(1)> {{ 7 }}", "<!--<script>\"'&amp;"
TAUGHT = "</script><b>mine"


def pictured(make_recording, folder):
    """The planted recording with places on real floors, a history of every second frame, and names that are markup."""

    def change(arrays):
        env, random = gymnasium.make("enactive/Tower-v0", pixels=False), np.random.default_rng(1)
        starts = np.array([env.reset(options={"tower_seed": 5, "starting_floor": n})[1]["pose"] for n in range(4)])
        pose = starts[arrays["floor"]]
        walked = np.arange(FRAMES) % 30 / 5
        pose[:, 0], pose[:, 2] = pose[:, 0] + walked * np.sin(pose[:, 3]), pose[:, 2] + walked * np.cos(pose[:, 3])
        code = arrays["networks/agent/layers/visual"]
        arrays |= {"pose": pose, "tower": 5 + 0 * arrays["floor"], "preview": arrays["images"][:20].repeat(2, 1)}
        arrays["history/layers/visual"] = np.stack([np.abs(code[::2]), -np.abs(code[::2]), code[::2]])
        arrays[f"labels/{LABEL}"] = arrays.pop("labels/green_door")
        arrays[f"networks/{NAME}/layers/visual"] = code @ random.normal(size=(32, 50)) + 9 * random.random((FRAMES, 50))

    return make_recording(folder / "walk.h5", frames=FRAMES, change=change)


@pytest.fixture(scope="module")
def study(make_recording, tmp_path_factory):
    folder = tmp_path_factory.mktemp("explored")
    write_analysis(pictured(make_recording, folder), folder)
    (source,) = read_sources([folder / "walk.h5"])
    with Recording(source.path) as recording:
        images = recording["images"][:]
    source.path.unlink()  # The report needs only the folder's stored pieces.
    report(folder)
    return folder, source, images


@pytest.fixture
def page(open_report, study):
    return open_report(study[0])


def part(page, name):
    return page.locator(f"[role=tabpanel]:visible [data-part={name}]")


def view(page, title):
    page.get_by_role("tab", name=title).click()


def facts(within):
    return dict(zip(within.locator("dt").all_inner_texts(), within.locator("dd").all_inner_texts(), strict=True))


def frames_in(within):
    return within.locator("[data-frame]").evaluate_all("all => all.map(each => Number(each.dataset.frame))")


def paged(page, read):
    """What `read` gives on each page."""
    pages = int(re.search(r"of (\d+)", part(page, "pager").text_content())[1])
    found = [read()]
    for _ in range(pages - 1):
        part(page, "pager").get_by_text("Next").click()
        found.append(read())
    return found


def pixels(picture):
    address = picture.evaluate("each => each.src ?? each.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB")).astype(int)


def warm_units(canvas, count):
    """The units that are drawn yellow rather than blue or dark."""
    side, drawn = int(np.ceil(np.sqrt(count))), pixels(canvas)
    middles = ((np.arange(side) + 0.55) * len(drawn) / side).astype(int)
    red, _, blue = drawn[np.ix_(middles, middles)].reshape(-1, 3)[:count].T
    return np.flatnonzero(red > blue).tolist()


def tab_to(page, target):
    for _ in range(60):
        if target.evaluate("each => each === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("the Tab key does not reach it")


def test_picture_map_action_value_and_units_keep_step(page, study):
    folder, source, images = study
    actions, arrows = read_table(folder, "frames")["combination"], []
    assert pixels(part(page, "picture")).shape == (32, 16, 3)
    part(page, "seen").check()
    for frame in (0, 29, 31, 77):
        part(page, "scrub").fill(str(frame))
        shown = facts(part(page, "facts"))
        assert (shown["Frame"], shown["Floor"], shown["Action"]) == (str(frame), str(frame // 30), actions[frame])
        assert shown["Value"] == f"{1 + 0.02 * (frame % 30):.2f}"
        assert np.abs(pixels(part(page, "picture")).mean(2) - images[frame].mean(2)).mean() < 8
        grids = part(page, "grids").locator("figure").all()
        for grid, network in zip(grids, source.networks, strict=True):
            assert f"{(network.code[frame] > 0).sum()} of {network.code.shape[1]} units active" in grid.inner_text()
        assert warm_units(grids[0].locator("canvas"), 32) == np.flatnonzero(source.networks[0].code[frame] > 0).tolist()
        arrows.append(np.argwhere((pixels(part(page, "map")) == (213, 94, 0)).all(2)).mean(0))
    heading = gymnasium.make("enactive/Tower-v0", pixels=False).reset(options={"tower_seed": 5})[1]["pose"][3]
    walked = arrows[1] - arrows[0]
    np.testing.assert_allclose(walked / np.linalg.norm(walked), [-np.cos(heading), np.sin(heading)], atol=0.02)


def test_playing_runs_into_the_next_episode_and_stops_on_leaving(page):
    part(page, "scrub").fill("118")
    page.keyboard.press("Space")
    page.locator("[data-part=facts] dd", has_text=re.compile(r"^1[2-9]\d$")).wait_for()
    assert part(page, "episode").input_value() == "1 (120 frames)"
    view(page, "Units")
    view(page, "Episode")
    assert part(page, "play").inner_text() == "Play"


def test_pointing_at_a_t_sne_point_shows_its_frame(page, study):
    folder, _, images = study
    view(page, "t-SNE")
    part(page, "network").select_option("untrained")
    places = read_table(folder, "tsne").query("network == 'untrained'")[["x", "y"]].to_numpy()
    on_canvas = 0.5 + 0.94 * (places - (places.min(0) + places.max(0)) / 2) / np.ptp(places, axis=0).max() * (1, -1)
    side = part(page, "points").bounding_box()["width"]
    for frame in (*places.argmin(0), *places.argmax(0)):
        part(page, "points").hover(position=dict(zip("xy", side * on_canvas[frame], strict=True)))
        assert facts(part(page, "card"))["Frame"] == str(frame)
        assert pixels(part(page, "card").locator("img")).mean() == pytest.approx(images[frame].mean(), abs=3)
    page.mouse.down()
    page.mouse.up()
    part(page, "card").get_by_text("See in episode").click()
    assert facts(part(page, "facts"))["Frame"] == str(frame)


def test_each_colouring_counts_its_groups_and_a_cluster_can_be_browsed(page, study):
    folder, source, _ = study
    clusters = read_table(folder, "frame_clusters").query("network == 'agent'")["cluster"]
    expected = {
        "action": read_table(folder, "frames")["action"].value_counts().to_dict(),
        "concept": {name: source.labels[name].sum() for name in ("level_door", LABEL)},
        "floor": {f"floor {floor}": 120 for floor in range(4)},
        "cluster": {f"cluster {cluster}": count for cluster, count in clusters.value_counts().items()},
    }
    view(page, "t-SNE")
    for colouring, counts in expected.items():
        part(page, "colouring").select_option(colouring)
        names, found = (part(page, "legend").locator(tag).all_inner_texts() for tag in ("span", "small"))
        assert dict(zip(names, map(int, found), strict=True)) == counts
    part(page, "legend").get_by_text("cluster 2").click()
    members = np.concatenate(paged(page, lambda: frames_in(part(page, "members"))))
    assert sorted(members) == np.flatnonzero(clusters == 2).tolist()
    drawn = pixels(part(page, "points"))
    assert (drawn == (0, 158, 115)).all(2).any() and not (drawn == (0, 114, 178)).all(2).any()


def test_a_clicked_unit_shows_its_frames_its_selectivity_and_its_places(page, study):
    _, source, _ = study
    unit, grid = source.networks[0].code[:, 21], part(page, "grids").locator("canvas").first
    cell = grid.bounding_box()["width"] / 6
    grid.click(position={"x": 3.5 * cell, "y": 3.5 * cell})  # Unit 21 fires at level doors.
    assert part(page, "summary").inner_text() == f"Unit 21 of agent is active in {(unit > 0).mean():.0%} of all frames."
    strongest = frames_in(part(page, "strongest"))
    assert strongest[0] == unit.argmax() and source.labels["level_door"][strongest[:6]].all()
    assert frames_in(part(page, "weakest"))[0] == unit.argmin()
    names, numbers = (part(page, "selectivity").locator(cell).all_inner_texts() for cell in ("th", "td:last-child"))
    other = 2 * roc_auc_score(source.labels[LABEL], unit) - 1
    assert (
        dict(zip(names, numbers, strict=True)).items()
        >= {
            "level_door": "+1.00",
            LABEL: f"{other:+.2f}".replace("-", "\N{MINUS SIGN}"),
        }.items()
    )
    floors = part(page, "floors").locator("canvas")
    assert set(floors.evaluate_all("all => all.map(each => each.ariaLabel)")) == {
        f"Tower 5, floor {floor}: active in {(unit[source.behaviour.floor == floor] > 0).sum()} of 120"
        for floor in range(4)
    }
    firing = pixels(floors.first)
    part(page, "unit").select_option("31")  # It is dead.
    assert (firing[..., 2] < 20).any() and not (pixels(floors.first)[..., 2] < 20).any()


def test_sliding_through_checkpoints_changes_the_code(page, study):
    view(page, "Checkpoints")
    code, drawn = study[1].networks[0].code, []
    for stage, (floor, active) in enumerate([("\N{EN DASH}", 32), ("1", 0), ("3", 4)]):
        part(page, "stage").fill(str(stage))
        assert part(page, "step").inner_text() == f"agent after {1000 * stage:,} steps"
        assert part(page, "curves").locator("b").first.inner_text() == floor
        assert part(page, "count").inner_text().startswith(f"{active} of 32 ")
        drawn.append(pixels(part(page, "points")))
    visited = set()
    for key in ("ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"):
        part(page, "points").press(key)
        visited.add(frame := int(facts(part(page, "card"))["Frame"]))
        assert warm_units(part(page, "now"), 32) == np.flatnonzero(code[frame] > 0).tolist()
    assert len(visited) > 1 and (drawn[0] != drawn[2]).any()


@pytest.mark.parametrize("count", [1, 5])
def test_a_taught_concept_finds_what_the_prototype_read_out_does(page, study, count):
    _, source, _ = study
    view(page, "Teach")
    part(page, "filter").select_option("frames with level_door")
    part(page, "check").select_option("level_door")
    for place in range(count):
        part(page, "offer").locator("button").nth(place).click()
    part(page, "name").fill("door")
    examples, rows = frames_in(part(page, "examples")), part(page, "found").locator("> div").all()
    marks, doors = np.isin(np.arange(FRAMES), examples), source.labels["level_door"]
    assert marks.sum() == count and doors[examples].all()
    shown = [(frames_in(row), row.locator("p").inner_text()) for row in rows]
    view(page, "t-SNE")
    part(page, "colouring").select_option("taught: door")
    part(page, "legend").locator("button").click()
    for network, (best, tally) in zip(source.networks, shown, strict=True):
        margins = PrototypeMapping().fit(network.code, marks.astype(int)).decision_function(network.code)
        part(page, "network").select_option(network.name)
        found = np.isin(np.arange(FRAMES), np.concatenate(paged(page, lambda: frames_in(part(page, "members")))))
        assert (np.abs(margins[found != (margins > 0)]) < 0.005).all()  # Rounding moves only frames at the threshold.
        assert found.sum() == (margins > 0).sum()
        assert f"finds {(found & doors & ~marks).sum()} of {(doors & ~marks).sum()} frames with level_door" in tally
        apart = np.abs(np.arange(FRAMES)[:, None] - examples).min(1) >= 10
        assert apart[best].all() and margins[best[0]] > margins[apart].max() - 0.005
        assert (np.diff(margins[best]) < 0.005).all()


def test_a_sixth_example_is_refused_and_each_concept_keeps_its_own(page):
    view(page, "Teach")
    offered = part(page, "offer").locator("button")
    for place in range(6):
        offered.nth(place).click()
    assert "Five examples are the most" in part(page, "status").inner_text()
    offered.nth(0).click()
    part(page, "new").click()
    assert not frames_in(part(page, "examples")) and not part(page, "answer").is_visible()
    part(page, "concept").select_option("concept 1")
    assert frames_in(part(page, "examples")) == frames_in(part(page, "offer"))[1:5]


def test_every_view_works_by_keyboard_alone(page):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    tab_to(page, part(page, "scrub"))
    press("End", "ArrowLeft")
    assert facts(part(page, "facts"))["Frame"] == "118"
    press("Tab", "ArrowDown", "ArrowRight", "Enter")
    assert part(page, "summary").inner_text().startswith("Unit 7 of agent")
    tab_to(page, part(page, "strongest").locator("button").first)
    press("ArrowDown", "Enter")
    assert facts(part(page, "card"))["Frame"] == str(frames_in(part(page, "strongest"))[6])

    page.get_by_role("tab", selected=True).focus()
    press("ArrowLeft")
    tab_to(page, part(page, "points"))
    visited = set()
    for key in ("ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"):
        press(key)
        visited.add(chosen := facts(part(page, "card"))["Frame"])
    assert len(visited) > 1
    press("Tab", "ArrowDown", "Enter", "ArrowDown", "Space")
    assert part(page, "group").inner_text().startswith(part(page, "legend").locator("span").nth(2).inner_text() + ":")
    tab_to(page, part(page, "card").get_by_text("Use as example"))
    press("Enter")
    assert frames_in(part(page, "examples")) == [int(chosen)]
    tab_to(page, part(page, "offer").locator("button").first)
    press("ArrowRight", "Space", "ArrowRight", "Space")
    assert frames_in(part(page, "examples"))[1:] == frames_in(part(page, "offer"))[1:3]

    page.get_by_role("tab", selected=True).focus()
    press("ArrowLeft", "Tab", "Tab", "ArrowRight")
    assert part(page, "step").inner_text() == "agent after 1,000 steps"


def test_names_stay_text_and_every_view_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    view(page, "Teach")
    part(page, "name").fill(TAUGHT)
    part(page, "check").select_option(LABEL)
    part(page, "offer").locator("button").first.click()
    assert all(name in part(page, "answer").inner_text() for name in (TAUGHT, LABEL, NAME))
    view(page, "t-SNE")
    part(page, "colouring").select_option(f"taught: {TAUGHT}")
    assert part(page, "legend").locator("span").all_inner_texts() == [TAUGHT]
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize("vision", ["protanopia", "deuteranopia", "tritanopia"])
def test_colour_blind_readers_can_tell_groups_and_signs_apart(page, vision):
    def seen(target):
        picture = np.asarray(Image.open(io.BytesIO(target.screenshot())).convert("RGB")).astype(int)
        return picture[len(picture) // 2, picture.shape[1] // 2]

    page.context.new_cdp_session(page).send("Emulation.setEmulatedVisionDeficiency", {"type": vision})
    view(page, "t-SNE")
    for colouring in ("action", "cluster", "floor"):
        part(page, "colouring").select_option(colouring)
        marks = [
            (seen(each), each.evaluate("i => i.style.clipPath")) for each in part(page, "legend").locator("i").all()
        ]
        for (colour, shape), (other, other_shape) in combinations(marks, 2):
            assert np.linalg.norm(colour - other) > (60 if shape == other_shape else 25)
    view(page, "Units")
    above, below = (seen(part(page, "selectivity").locator(sign).first) for sign in (".above", ".below"))
    assert np.linalg.norm(above - below) > 100


def test_other_environments_and_stimulus_sets_get_the_views_that_they_can_fill(open_report, tmp_path):
    random, count = np.random.default_rng(0), 60
    for name in ("maze", "things"):
        with write_recording(tmp_path / f"{name}.h5", {"colours": 1}) as writer:
            writer.append({"images": np.tile(random.integers(255, size=(6, 12, 20, 2), dtype=np.uint8), (10, 1, 1, 1))})
    nothing, wide = np.zeros(count, int), random.normal(size=(count, 1500))
    history = History(np.array([0]), np.array([np.nan]), np.array([np.nan]), {"visual": np.ones((1, count, 1))})
    branches = {"turn": ["none", "left"]}
    run = Behaviour(
        {}, branches, nothing[:, None], wide[:, 0], np.arange(count) // 59, nothing, *[nothing > 0] * 2, history
    )
    sources = [
        Source(tmp_path / "things.h5", [Network("wide", "other", wide)], {"cat": wide[:, 0] > 0}, recorded=True),
        Source(tmp_path / "maze.h5", [Network("dead", "actor", np.ones((count, 1)))], recorded=True, behaviour=run),
    ]
    write_results(tmp_path, gather([roster(sources)]), choose_pictures([], sources, {}), {})
    page = open_report(report(tmp_path).parent)
    assert not part(page, "map").is_visible() and list(facts(part(page, "facts"))) == ["Frame", "Action", "Reward"]
    box = part(page, "picture").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(20 / 12, abs=0.02)
    part(page, "episode").select_option(index=1)
    for source, titles, colourings, tally in [
        ("maze.h5", ["Episode", "t-SNE", "Units", "Checkpoints"], ["action", "cluster"], "dead finds 0 of 59"),
        ("things.h5", ["t-SNE", "Units"], ["concept", "cluster"], "wide finds 17 of 59"),
    ]:
        page.select_option("#explorer-source", source)
        page.locator("#explorer[aria-busy=false]").wait_for()
        assert page.get_by_role("tab").all_inner_texts() == [*titles, "Teach a concept"]
        for title in [*titles, "Teach"]:
            view(page, title)
            assert not re.search("NaN|undefined|null|Infinity", page.inner_text("#explorer"))
        part(page, "offer").locator("button").first.click()
        assert tally in part(page, "found").inner_text()
        kinds = [frame % 6 for name in ("examples", "found") for frame in frames_in(part(page, name))]
        assert len(set(kinds)) == len(kinds)  # There are only six pictures.
        view(page, "t-SNE")
        assert part(page, "colouring").locator("option").all_inner_texts() == [*colourings, "taught: concept 1"]
    view(page, "Units")
    assert sorted(frame % 6 for frame in frames_in(part(page, "strongest"))) == list(range(6))
    assert "the 1,024 that vary most, of 1,500" in part(page, "key").inner_text()
