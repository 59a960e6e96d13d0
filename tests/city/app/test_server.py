"""The server as a browser meets it, and what it then exports."""

import io
import json
import shutil
import socket
from collections import Counter
from contextlib import ExitStack, closing
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient
from PIL import Image

from enactive.city.app.protocol import read_protocol
from enactive.city.app.server import listen, make_app
from enactive.city.app.steps import make_steps
from enactive.city.app.store import DATABASE, Store
from enactive.city.town.folder import read_places
from enactive.cli.main import main
from enactive.workflows.city import export, next_commands


class Lab:
    def __init__(self, client, store, script):
        self.client, self.store, self.script = client, store, script

    def call(self, method, path, headers=(), **options):
        headers = {"Authorization": f"Bearer {self.store.lab_key}", **dict(headers)}
        return self.client.request(method, f"/api/lab/{path}", headers=headers, **options)

    def enrol(self, *conditions):
        return self.script(self.client, self.call("POST", "participants", json={"conditions": conditions}).json())


@pytest.fixture
def start(town, script):
    """Starts the app on the town as it then is, with one trial in each block."""
    town.shorten(1)
    with ExitStack() as stack:

        def start(**settings):
            town.set(**settings)
            store = stack.enter_context(closing(Store(town.folder / DATABASE)))
            app = make_app(store, read_protocol(town.folder), read_places(town.folder))
            return Lab(stack.enter_context(TestClient(app)), store, script)

        yield start


def real_trial(step):
    return step["kind"] == "trial" and not step["practice"]


def test_visits_go_through_export_gaze_and_score(start, town, tmp_path, no_report):
    lab = start(visits=3, hours_between_visits=0)
    people = [lab.enrol(condition) for condition in ("walk", "headset", "map")]
    assert [person.go()["kind"] for person in people] == ["end"] * 3
    tables = export(town.folder, out := tmp_path / "data")
    assert tables["participants"]["direction"].tolist() == ["view", "head", ""]
    assert tables["visits"][["visit", "north_error"]].to_numpy().tolist() == [[1, 90], [2, 90], [3, 90]] * 3
    for person, (_, rows) in zip(people, tables["answers"].groupby("participant"), strict=True):
        assert list(zip(rows["decision"], rows["reaction_time"], strict=True)) == person.choices
    # Seven hovers of 0.2 s in each of three visits; and (6 + (8 - 3)) / 2, since the second item is reversed.
    assert tables["clicks"].iloc[0].tolist() == ["P003", 7, 21, 21, pytest.approx(4.2)]
    assert (
        tables["questionnaire"]["confidence"].tolist() == [5.5] * 3 and tables["questionnaire"]["unwell"].isna().all()
    )
    assert [path.read_text() for path in out.glob("consent/*")] == [(town.folder / "consent.txt").read_text()]

    for command in next_commands(out, tables):
        main(command[1:])
    walks = pd.read_csv(tmp_path / "data-reports/gaze/tables/recordings.csv")
    assert walks[["participant", "direction"]].to_numpy().tolist() == [["P001", "head"], ["P002", "head"]]
    np.testing.assert_allclose(walks[["samples", "rate", "path_length", "last_heading"]], [[273, 30, 9, 90]] * 2, 1e-3)
    scores, answers = pd.read_csv(tmp_path / "data-reports/tasks/tables/scores.csv"), tables["answers"]
    assert len(scores) == 18 and scores["correct"].sum() == (answers["decision"] == answers["correct"]).sum()


def test_the_browser_is_told_the_same_whichever_choice_is_right(town):
    protocol, lists = (
        read_protocol(town.folder),
        {name: place.trials() for name, place in read_places(town.folder).items()},
    )
    swap = {"correct_angle": "wrong_angle", "pointing_angle": "wrong_pointing_angle", "correct_target": "wrong_target"}
    swapped = {
        name: rows.rename(columns=swap | {other: one for one, other in swap.items()}).replace(
            {"up": "down", "down": "up"}
        )
        for name, rows in lists.items()
    }
    one, other = (make_steps(protocol, each, "walk", 0, np.random.default_rng(0)) for each in (lists, swapped))
    assert sum(a["row"]["correct"] != b["row"]["correct"] for a, b in zip(one, other, strict=True) if "row" in a) == 219
    assert json.dumps([(step["show"], step.get("photos")) for step in one]) == json.dumps(
        [(step["show"], step.get("photos")) for step in other]
    )


def test_a_step_opens_only_what_it_shows(start, town):
    lab = start()
    walker, reader = lab.enrol("walk"), lab.enrol("map")
    paths = ["walk/scene", "walk/plan", "map/picture", "map/plan", "map/photo/1"]

    def reachable(person):
        return [path for path in paths if person.call("GET", path).is_success]

    assert reachable(walker) == reachable(reader) == []
    for person, own in ((walker, paths[:2]), (reader, paths[2:])):
        person.go(lambda step: step.get("guess"))
        assert reachable(person) == own
        step = person.go(lambda step: real_trial(step) and step["task"] == "absolute")
        assert reachable(person) == [] and not {"row", "house", "correct"} & set(step)
    photo = reader.call("GET", f"trial/{step['number']}/house")
    assert Image.open(io.BytesIO(photo.content)).width in pd.read_csv(town.folder / "trials.csv")["house"].tolist()
    assert not {"etag", "last-modified", "content-disposition"} & set(photo.headers)
    assert reader.call("GET", f"trial/{step['number'] + 2}/house").status_code == 403
    assert {lab.client.get(f"/{name}").status_code for name in ("trials.csv", "houses.csv", DATABASE)} == {404}


def test_a_key_reaches_only_its_own_data(start):
    lab = start()
    one, other = lab.enrol("walk"), lab.enrol("walk")
    step = one.go(real_trial)
    other.seat = one.seat
    assert other.step()["kind"] == "consent" and other.answer(step, decision="up", reaction_time=1).status_code == 409
    assert one.step() == step
    for method, path in (("GET", "overview"), ("GET", "photos"), ("GET", "scene/town"), ("DELETE", "participants/2")):
        assert one.call(method, f"lab/{path}").status_code == 401
    for key in (one.code, "", lab.store.lab_key):
        one.key = key
        assert one.call("GET", "step").status_code == 401


def test_what_is_sent_twice_is_stored_once_and_a_new_window_takes_over(start, town, tmp_path):
    person = start().enrol("walk")
    step = person.go(lambda step: step.get("guess"))
    person.explore(step)
    assert person.step()["elapsed"] == 3 and person.step()["pose"][:2] == [90, 3]
    step = person.go(real_trial)
    for decision in ("up", "down"):
        assert person.answer(step, decision=decision, reaction_time=1).is_success
    old, following = person.seat, person.step()
    person.open()
    person.seat = old
    assert person.answer(following).status_code == 409 and person.step() == following
    assert export(town.folder, tmp_path / "data")["answers"]["decision"].tolist() == ["up"]
    assert len(pd.read_csv(tmp_path / "data/poses/P001.csv")) == 91


def test_answers_that_cannot_be_are_refused(start):
    person = start(visits=2, tasks_after="every").enrol("walk")
    assert "not been reached" in person.answer({"number": 1, "kind": "text"}).text
    step = person.go(lambda step: step.get("guess"))
    assert "not over" in person.answer(step, north=0).text
    assert "length 1" in person.send("log", step, poses=[[0] * 9]).text
    assert person.send("log", step, poses=[[0, 0, 0, 0, 0, 0, 0, 1, 0]] * 60_000).status_code == 413
    step = person.go(lambda step: step.get("limit"))
    assert "within the limit" in person.answer(step, decision="up", reaction_time=3.01).text
    assert person.answer(step, decision="up", reaction_time=1, name="Someone").status_code == 422
    assert person.answer(step, decision="timeout").is_success
    assert "only a timed trial" in person.answer(person.go(real_trial), decision="timeout").text
    step = person.go()
    assert step["remaining"] == pytest.approx(4 * 3600, abs=600) and "has not opened" in person.answer(step).text


def test_conditions_and_block_orders_are_balanced(start):
    lab = start(practice_trials=0)
    people = [lab.store.enrol(["walk", "map"]) for _ in range(24)]
    assert len({(each.condition, each.block_order) for each in people}) == 24
    orders = []
    for who in (each for each in people if each.condition == "map"):
        lab.script(lab.client, {"code": who.code, "key": who.key})
        steps = [
            json.loads(row[0]) for row in lab.store.rows("SELECT content FROM steps WHERE participant = ?", who.id)
        ]
        orders.append([(step["row"]["task"], step["row"]["time"]) for step in steps if "row" in step])
    assert {tuple(task for task, _ in order[::2]) for order in orders[:6]} == set(
        permutations({t for t, _ in orders[0]})
    )
    assert set(Counter((place, block) for order in orders for place, block in enumerate(order)).values()) == {2}


def test_declining_ends_the_visit_and_erasing_leaves_nothing(start, town, tmp_path):
    lab = start()
    declines, leaves = lab.enrol("walk"), lab.enrol("walk")
    declines.answer(declines.step(), agreed=False)
    assert "will not take part" in declines.go()["text"] and not declines.seen
    leaves.go()
    export(town.folder, tmp_path / "data")
    assert (tmp_path / "data/poses/P002.csv").exists()
    lab.call("DELETE", "participants/2")
    assert export(town.folder, tmp_path / "data")["participants"]["status"].tolist() == ["declined"]
    assert not any(b"P002" in path.read_bytes() or "P002" in path.name for path in (tmp_path / "data").rglob("*.csv"))
    assert not any(leaves.key.encode() in path.read_bytes() for path in town.folder.glob(f"{DATABASE}*"))
    assert lab.enrol("map").code == "P003"


def test_an_edit_reaches_only_those_who_have_not_consented(start):
    lab = start()
    early, late = lab.enrol("map"), lab.enrol("map")
    early.go(lambda step: step["number"])
    early.client = late.client = start(minutes=1).client
    for person, seconds in ((early, 3), (late, 60)):
        person.open()
        assert person.go(lambda step: step.get("guess"))["seconds"] == seconds


def test_nobody_is_added_until_every_photo_is_taken_and_none_is_replaced(start, town):
    photos, jpeg = town.folder / "photos", {"Content-Type": "image/jpeg"}
    content, lab = shutil.move(photos / "5.jpg", photos / "kept").read_bytes(), start()
    assert lab.call("POST", "participants", json={"conditions": ["map"]}).status_code == 409
    assert [house["house"] for house in lab.call("GET", "photos").json()["town"]] == [5]
    assert lab.call("PUT", "photos/town/5", jpeg, content=b"text").status_code == 422
    assert all(lab.call("PUT", f"photos/town/{house}", jpeg, content=content).is_success for house in (5, 6))
    assert [Image.open(photos / f"{house}.jpg").width for house in (5, 6)] == [5, 6]
    assert lab.enrol("map").code == "P001"


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("experiment.toml", "visits = 1", "visits = 0", "visits: Input should be greater"),
        ("experiment.toml", "version = 1", "version = 2", "upgrade enactive"),
        ("instructions.toml", "\nagree =", "\nagreed =", "labels.agreed is not known"),
        ("questionnaire.csv", "unwell,", "lost,", "line 4, column item"),
        ("questionnaire.csv", "confidence,no", "=SUM(A1),no", "line 2, column scale"),
        ("questionnaire.csv", "no,7", "no,70", "from 2 to 11"),
        ("questionnaire.csv", "reversed", "inverted", "has a column inverted"),
        ("plan.json", '"start"', '"begin"', "is damaged"),
    ],
)
def test_a_faulty_file_is_named_before_anything_is_served(town, name, old, new, cause):
    (town.folder / name).write_text((town.folder / name).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(SystemExit, match=cause):
        main(["city", "serve", str(town.folder), "--port", "0"])


def test_it_listens_on_loopback_and_beyond_only_with_a_certificate(town):
    listener, address = listen("127.0.0.1", 0, None, None)
    with listener:
        port = listener.getsockname()[1]
        assert address == f"http://127.0.0.1:{port}" and listener.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
        for flags, cause in (
            (f"--port {port}", f"cannot listen on 127.0.0.1, port {port}"),
            ("--host 0.0.0.0", "needs --certificate"),
            (f"--certificate {town.folder / 'consent.txt'}", "not a PEM certificate"),
        ):
            with pytest.raises(SystemExit, match=cause):
                main(["city", "serve", str(town.folder), *flags.split()])
