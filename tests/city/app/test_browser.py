"""Scripted participants in real Chromium. Set ENACTIVE_SCREENSHOTS to a folder to keep a picture of each screen."""

import io
import os
import re
import shutil
import sqlite3
import subprocess
import tarfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import trimesh
from PIL import Image

from enactive.cli.main import main
from enactive.workflows.city import export, next_commands
from enactive.workflows.score import score

pytestmark = pytest.mark.slow
EMULATOR, PATIENCE = "iwer@2.5.0", 120_000
SCREENSHOTS = os.environ.get("ENACTIVE_SCREENSHOTS")
SIZE = {"width": 1280, "height": 720} if SCREENSHOTS else {"width": 720, "height": 480}
THUMB = (40, 30)
# Keeps a small copy of each photo that the page shows, since a prime is gone before a screenshot could be taken.
WATCHER = """
window.twoFrames = async () => { for (const _ of [1, 2]) await new Promise(requestAnimationFrame) };
window.thumb = (image) => {
  const pen = new OffscreenCanvas(40, 30).getContext("2d", { willReadFrequently: true });
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, 0, 0, 40, 30);
  return [...pen.getImageData(0, 0, 40, 30).data];
};
new MutationObserver(() => {
  const shown = [...document.querySelectorAll(".stage img")];
  if (shown.some((image) => !image.complete || !image.naturalWidth)) throw new Error("a photo was not ready");
  if (document.querySelector("[data-screen=prime]")) window.prime = thumb(shown[0]);
}).observe(document, { childList: true, subtree: true });
"""


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def town_with_photos(built_town, browser, server_of, tmp_path_factory):
    """With the real photos, as the lab's page takes them."""
    folder = shutil.copytree(built_town, tmp_path_factory.mktemp("photographed") / "town")
    server = server_of(folder)
    try:
        page = browser.new_page()
        page.goto(server.lab_page)
        page.wait_for_selector("[data-screen=lab], [data-screen=failed]", timeout=10 * PATIENCE)
        assert page.inner_text("h1") == "Participants"
        page.close()
    finally:
        server.kill()
    return folder


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    """Meta's Immersive Web Emulation Runtime, as a Quest 3."""
    if not shutil.which("npm"):
        pytest.skip("the WebXR emulator comes from npm")
    folder = tmp_path_factory.mktemp("emulator")
    subprocess.run(["npm", "pack", EMULATOR], cwd=folder, check=True, capture_output=True)
    with tarfile.open(next(folder.glob("*.tgz"))) as package:
        source = package.extractfile("package/build/iwer.min.js").read().decode()
    device = "new IWER.XRDevice(IWER.metaQuest3, { stereoEnabled: true })"
    return f"{source}\n;window.device = {device}; device.installRuntime({{ forceInstall: true }});"


class Person:
    """Clicks and types, and knows only what is on the screen."""

    def __init__(self, browser, server, condition, script=""):
        self.page, self.condition, self.problems, self.choices = browser.new_page(viewport=SIZE), condition, [], []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("pageerror", self.problems.append)
        self.page.on("request", lambda sent: server.address in sent.url or self.problems.append(sent.url))
        self.page.add_init_script(WATCHER + script)
        self.page.goto(server.lab_page)
        self.page.select_option("select", condition)
        with self.page.expect_response("**/lab/participants") as added:
            self.page.click("text=Add a participant")
        key = self.page.inner_text(f"tr:has-text('{added.value.json()['code']}') a")
        self.keep("lab")
        self.page.goto(server.address)
        self.page.fill("#key", key.lower())
        self.keep("key")
        self.page.keyboard.press("Enter")

    def keep(self, name):
        if SCREENSHOTS and not (path := Path(SCREENSHOTS, f"{name}.png")).exists():
            self.page.screenshot(path=path)

    def screen(self, after=None):
        """The next screen that waits for the participant, and its step."""
        waiting = """after => {
          const { screen, step } = document.querySelector("main").dataset;
          return screen && !["key", "saving", "loading", "pause", "prime"].includes(screen)
            && (step === undefined || step !== after) && [screen, step];
        }"""
        found = self.page.wait_for_function(waiting, arg=after, polling=20).json_value()
        self.page.evaluate("twoFrames()")  # A key that is pressed before a trial can be seen is no answer.
        return found

    def go(self, choose=lambda task: "up", until=lambda screen: False):
        screen, step = self.screen()
        while screen != "end" and not until(screen):
            assert screen != "failed", self.page.inner_text("main")
            if screen in ("absolute", "relative", "pointing"):
                practice, side = "Practice" in self.page.inner_text("footer"), choose(screen)
                if practice:
                    self.keep(screen)
                else:
                    self.choices.append(side)
                self.page.keyboard.press(f"Arrow{side.title()}")
            else:
                for group in self.page.locator("fieldset").all():
                    group.get_by_label("2").check()
                self.keep(f"{self.condition}-{step}-{screen}")
                in_town = "Now, the town" in self.page.inner_text("main")
                self.page.locator("button").first.click()
                if screen == "ready" and in_town:
                    getattr(self, self.condition)()
                elif screen == "ready":
                    self.page.wait_for_selector(f"main:not([data-step='{step}'])")
            screen, step = self.screen(step)
        self.keep(screen)
        assert self.problems == []

    def walk(self):
        self.page.wait_for_selector("canvas")
        self.page.keyboard.down("w")
        self.keep("walk")
        self.page.wait_for_selector(".banner:visible")
        self.page.keyboard.up("w")
        self.page.keyboard.down("ArrowRight")
        self.page.evaluate("twoFrames()")
        self.page.keyboard.up("ArrowRight")
        self.keep("walk-north")
        self.page.keyboard.press("Enter")

    def headset(self):
        """Walks on with the head turned a quarter to the left, after three flicks to the right that undo that."""
        self.page.wait_for_selector("[data-screen=headset]", state="attached")
        self.page.evaluate("""async () => {
          await twoFrames();
          device.quaternion.set(0, Math.SQRT1_2, 0, Math.SQRT1_2);
          const { left, right } = device.controllers;
          for (const x of [1, 0, 1, 0, 1, 0]) { right.updateAxes("thumbstick", x, 0); await twoFrames(); }
          left.updateAxes("thumbstick", 0, -1);
        }""")
        self.keep("headset")
        while self.page.evaluate("!!device.activeSession"):
            if SCREENSHOTS:
                self.page.screenshot(path=Path(SCREENSHOTS, "headset-north.png"))
            self.page.evaluate("""async () => {
              const { right } = device.controllers;
              for (const value of [1, 0]) { right.updateButtonValue("trigger", value); await twoFrames(); }
            }""")

    def map(self):
        for house in (10, 10, 40):
            self.page.locator(".house polygon").nth(house - 1).click()
            self.page.wait_for_selector(".photo img")
        self.clicked = self.page.evaluate("thumb(document.querySelector('.photo img'))")
        self.keep("map")
        self.guess_on_map()

    def guess_on_map(self):
        self.page.locator("[type=range]").fill("350")
        self.keep("map-north")
        self.page.click("button")


@pytest.fixture
def person(browser):
    yield lambda *arguments: Person(browser, *arguments)
    for context in browser.contexts:
        context.close()


class Surveyor:
    """Knows the town from its scene, its photos and their viewpoints. It never opens the list of trials."""

    def __init__(self, folder):
        self.meshes = trimesh.load_scene(folder / "town.glb").geometry
        table = pd.read_csv(folder / "houses.csv", index_col="house")
        # Places are complex numbers as on a sheet of paper, with north up: east + north * i.
        middles = {house: self.meshes[f"house_{house}"].bounds.mean(axis=0) for house in table.index}
        self.places = {house: x - 1j * z for house, (x, _, z) in middles.items()}
        self.views = table["view_east"] + 1j * table["view_north"]
        self.photos = {
            house: np.array(Image.open(folder / "photos" / f"{house}.jpg").resize(THUMB, Image.BOX), float)
            for house in table.index
        }

    def recognise(self, pixels):
        seen = np.reshape(pixels, (*THUMB[::-1], 4))[..., :3]
        return min(self.photos, key=lambda house: np.square(self.photos[house] - seen).sum())

    def looking(self, house):
        return self.places[house] - self.views[house]

    def choose(self, page, task):
        shown = page.evaluate("""() => ({
          prime: window.prime,
          photos: [...document.querySelectorAll(".stage img")].map((image) => [image.y, thumb(image)]),
          dials: [...document.querySelectorAll(".dial .face")].map((face) => face.getBoundingClientRect().toJSON()),
        })""")
        houses = [self.recognise(pixels) for _, pixels in sorted(shown["photos"])]
        if task == "relative":
            wanted, offered = self.looking(self.recognise(shown["prime"])), [self.looking(house) for house in houses]
        else:
            wanted = 1j if task == "absolute" else self.places[self.recognise(shown["prime"])] - self.places[houses[0]]
            screen = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
            dials = sorted(shown["dials"], key=lambda box: box["y"])
            # Up on the screen is the way that the photo looks.
            offered = [drawn_arrow(screen, box) / 1j * self.looking(houses[0]) for box in dials]
        return ("up", "down")[np.abs(np.angle(np.array(offered) / wanted)).argmin()]


def drawn_arrow(screen, box):
    """From the middle of a dial to the middle of its red pixels, as right + up * i."""
    left, top = round(box["x"]), round(box["y"])
    red, green, _ = np.moveaxis(screen[top : round(box["bottom"]), left : round(box["right"])], 2, 0)
    rows, columns = np.nonzero(red - green > 100)
    return (left + columns.mean() - box["x"] - box["width"] / 2) - 1j * (
        top + rows.mean() - box["y"] - box["height"] / 2
    )


def test_each_condition_is_completed_and_reaches_a_report(town, serve, person, emulator, tmp_path):
    town.shorten(2)
    town.set(minutes=0.3, pause_seconds=0.1)
    server, people = serve(town.folder), []
    for condition in ("walk", "headset", "map"):
        people.append(person(server, condition, emulator * (condition == "headset")))
        people[-1].go()
        assert "Thank you!" in people[-1].page.inner_text("h1")
        people[-1].page.close()
    tables = export(town.folder, out := tmp_path / "data")
    for command in next_commands(out, tables):
        main(command[1:])
    reports = tmp_path / "data-reports"
    assert "where the head pointed" in (reports / "gaze/report.html").read_text(encoding="utf-8")
    assert "3 people answered 36 trials" in (reports / "tasks/report.html").read_text(encoding="utf-8")
    assert tables["answers"]["reaction_time"].between(0, 3).all() and tables["answers"]["showings"].eq(1).all()
    assert tables["clicks"][["house", "clicks"]].query("clicks > 0").to_numpy().tolist() == [[10, 2], [40, 1]]
    assert Surveyor(town.folder).recognise(people[2].clicked) == 40

    walks = pd.read_csv(reports / "gaze/tables/recordings.csv")
    np.testing.assert_allclose(walks["rate"], 30, atol=0.01)
    np.testing.assert_allclose([*walks["last_heading"], 350], tables["visits"]["north"], atol=0.05)
    for code, guess in zip(walks["participant"], walks["last_heading"], strict=True):
        poses = pd.read_csv(out / "poses" / f"{code}.csv")
        moved = poses.iloc[-1][["x", "z"]] - poses.iloc[0][["x", "z"]]
        bearing, metres = np.degrees(np.arctan2(moved["x"], -moved["z"])), np.hypot(moved["x"], moved["z"])
        # Both walked down the first street, the way they faced. Only the first then turned, to the right.
        turned = (guess - bearing + 180) % 360 - 180
        assert 3 < metres < 3 * 18.1 and (turned > 1 if code == "P001" else abs(turned) < 0.1)


def test_who_knows_the_town_and_reads_the_drawn_arrows_scores_100_percent(town, serve, person, tmp_path, no_report):
    town.set(practice_minutes=0)
    expert, surveyor = person(serve(town.folder), "map"), Surveyor(town.folder)
    expert.map = expert.guess_on_map
    expert.go(lambda task: surveyor.choose(expert.page, task))
    export(town.folder, tmp_path / "data")
    scores = score(tmp_path / "data/answers.csv", tmp_path / "scores")["scores"]
    assert scores["correct"].tolist() == scores["trials"].tolist() == [36] * 6
    assert expert.choices.count("up") == 108


def test_a_photo_shows_the_scene_from_its_viewpoint_unmirrored(town_with_photos):
    surveyor = Surveyor(town_with_photos)
    scene = trimesh.util.concatenate(meshes := list(surveyor.meshes.values()))
    linear = np.concatenate([mesh.visual.vertex_attributes["color"][mesh.faces[:, 0], :3] for mesh in meshes])
    colours = 255 * (linear / 255) ** (1 / 2.2)
    right, up = np.meshgrid(np.linspace(-0.78, 0.78, THUMB[0]), np.linspace(0.93, -0.23, THUMB[1]))
    facing = pd.read_csv(town_with_photos / "houses.csv", index_col="house")["orientation"]
    for house, view in surveyor.views.items():
        level = 1j * np.exp(-1j * np.radians(facing[house])) * (1 - 1j * right.ravel())
        rays = np.column_stack([level.real, up.ravel(), -level.imag])
        met = scene.ray.intersects_first(np.tile([view.real, 1.7, -view.imag], (len(rays), 1)), rays)
        cast = np.where(met[:, None] < 0, (165, 195, 235), colours[met]).reshape(*THUMB[::-1], 3)
        assert surveyor.recognise(np.dstack([cast, cast[..., 0]])) == house
        assert np.square(cast - surveyor.photos[house]).sum() < np.square(cast[:, ::-1] - surveyor.photos[house]).sum()


def test_the_sun_crosses_the_south_and_walls_stop_a_walker(town, serve, browser):
    server, page = serve(town.folder), browser.new_page()
    page.goto(server.address)
    brightest = """async key => {
      const { Renderer, lens } = await import("./renderer.js"), { ask } = await import("./server.js");
      const renderer = new Renderer(await (await ask(key, "lab/scene/practice")).arrayBuffer());
      renderer.resize(48, 48);
      return [0, 0.5, 1].map((day) => {
        renderer.setDay(day);
        const whiteness = [0, 90, 180, 270].map((bearing) => {
          renderer.draw(new DOMMatrix().translate(0, 50, 0).rotate(0, -bearing, 0), lens(1, 0, 1));
          const pixels = new Uint8Array(48 * 48 * 4);
          renderer.gl.readPixels(0, 0, 48, 48, renderer.gl.RGBA, renderer.gl.UNSIGNED_BYTE, pixels);
          return pixels.filter((value, place) => place % 4 === 0 && value === 255).length;
        });
        return 90 * whiteness.indexOf(Math.max(...whiteness));
      });
    }"""
    assert page.evaluate(brightest, server.key) == [90, 180, 270]
    # A wall 0.1 m thick runs north and south, 5 m east of the start. The walker heads north-east, and slides along it.
    walked = """async () => {
      const body = new (await import("./body.js")).Body({ start: [0, 0, 45], obstacles: [[5, 0, 50, 0.05, 90]] });
      body.walk(0, 1, 20 * Math.SQRT2);
      return [body.x, body.z];
    }"""
    assert page.evaluate(walked) == pytest.approx([4.5, -20])
    page.close()


def test_reloads_a_lost_connection_and_a_killed_server_cost_no_answer(town, serve, person, tmp_path):
    town.shorten(3)
    town.set(practice_minutes=0, practice_trials=0, minutes=0.15)
    (town.folder / "consent.txt").write_text("<b>Größe</b> & <script>alert(1)</script>", encoding="utf-8")
    server = serve(town.folder)
    one = person(server, "walk")
    page = one.page
    assert page.inner_text("[data-screen=consent] p") == "<b>Größe</b> & <script>alert(1)</script>"
    one.go(until=lambda screen: screen == "ready")
    page.click("button")
    page.keyboard.down("w")
    page.wait_for_selector(".clock:text-matches('0:0[1-5]')")
    page.keyboard.up("w")
    page.keyboard.press("Escape")
    page.click("[data-screen=ready]:has-text('Paused') button")
    page.wait_for_selector(".clock:not(:empty)")
    page.reload()
    page.click("[data-screen=ready]:has-text('Paused') button")
    one.walk()
    page.wait_for_selector("[data-screen=text]")

    def trial():
        one.go(until=lambda screen: screen in ("absolute", "relative", "pointing"))
        return one.screen()[1]

    one.screen(after=trial())  # The first trial runs out.
    page.context.set_offline(True)
    page.keyboard.press("ArrowDown")
    page.wait_for_selector("#notice:visible")
    page.context.set_offline(False)
    page.wait_for_selector("footer:text('3 of 3')")
    trial()
    server.kill()
    page.keyboard.press("ArrowDown")
    page.wait_for_selector("#notice:visible")
    page.goto("about:blank")  # The answer is now only in the browser's storage.
    server.start()
    page.goto(server.address)
    trial()
    page.reload()
    page.click("[data-screen=resume] button")
    page.wait_for_selector(".choice")
    one.go()

    tables = export(town.folder, tmp_path / "data")
    answers = tables["answers"]
    assert tables["visits"][["minutes", "pauses"]].to_numpy().tolist() == [[0.15, 2]]
    assert answers["decision"].tolist() == ["timeout", "down", "down"] + ["up"] * 15
    assert answers["showings"].tolist() == [1, 1, 1, 2] + [1] * 14
    poses = pd.read_csv(tmp_path / "data/poses/P001.csv")
    assert (30 * poses["time"]).round().tolist() == list(range(len(poses))) and len(poses) > 270
    assert np.hypot(poses["x"].diff(), poses["z"].diff()).max() < 0.11


def test_a_second_window_takes_over_and_a_later_visit_opens_in_its_time(town, serve, person):
    town.set(visits=2, practice_minutes=0)
    server = serve(town.folder)
    one = person(server, "map")
    one.go(until=lambda screen: screen == "text")
    key, second = one.page.evaluate("sessionStorage.participant"), one.page.context.browser.new_page(viewport=SIZE)
    second.goto(f"{server.address}/#{key}")
    second.wait_for_selector("[data-screen=text]")
    one.page.click("button")
    one.page.wait_for_selector("text=opened in another window")
    one.page.reload()
    one.map = one.guess_on_map
    one.go(until=lambda screen: screen == "wait")
    one.keep("wait")
    assert re.search(r"next visit, which opens on \w+ \d+, \d{4}", one.page.inner_text("main"))
    one.page.reload()
    one.page.fill("#key", "WRONG")  # The page has forgotten the key.
    one.page.keyboard.press("Enter")
    one.page.wait_for_selector("text=That key is not known")
    with closing(sqlite3.connect(town.folder / "participants.sqlite")) as database, database:
        database.execute("UPDATE steps SET answered = answered - 4 * 3600")
    one.page.fill("#key", key)
    one.page.keyboard.press("Enter")
    one.page.wait_for_selector("[data-screen=ready]:has-text('Now, the town')")
