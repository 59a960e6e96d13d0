"""A town to serve, a server that can be killed, and participants who speak to it as the page does."""

import math
import re
import secrets
import shutil
import subprocess
import sys
import time

import httpx
import pandas as pd
import pytest
from PIL import Image

QUICK = {"minutes": 0.05, "practice_minutes": 0.01, "practice_trials": 1, "prime_seconds": 0.05, "pause_seconds": 0}


class Town:
    def __init__(self, source, folder):
        self.folder = shutil.copytree(source, folder)
        self.set(**QUICK)

    def set(self, **settings):
        path = self.folder / "experiment.toml"
        for name, value in settings.items():
            path.write_text(re.sub(rf"(?m)^{name} = \S+", f"{name} = {value!r}", path.read_text()))

    def shorten(self, each):
        """To so many trials in each block."""
        trials = pd.read_csv(self.folder / "trials.csv")
        trials.groupby(["task", "time"]).sample(each, random_state=0).to_csv(self.folder / "trials.csv", index=False)


@pytest.fixture(scope="session")
def town_with_photos(built_town, tmp_path_factory):
    """Each photo is a grey dot whose width is the house's number."""
    folder = shutil.copytree(built_town, tmp_path_factory.mktemp("dots") / "town")
    for place in (folder, folder / "practice"):
        (place / "photos").mkdir()
        for house in pd.read_csv(place / "houses.csv")["house"]:
            Image.new("L", (house, 1), 128).save(place / "photos" / f"{house}.jpg")
    return folder


@pytest.fixture
def town(town_with_photos, tmp_path):
    return Town(town_with_photos, tmp_path / "town")


class Server:
    """`enactive city serve` in a process of its own. It comes back on the port that it first had."""

    def __init__(self, folder, *flags):
        self.command, self.port = [sys.executable, "-m", "enactive", "city", "serve", folder, *flags], "0"
        self.start()

    def start(self):
        self.process = subprocess.Popen([*self.command, "--port", self.port], stdout=subprocess.PIPE, text=True)
        self.lab_page = self.process.stdout.readline().strip()
        self.address, self.key = self.lab_page.split("/lab.html#")
        self.port = self.address.rpartition(":")[2]

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def enrol(self, condition):
        headers, wanted = {"Authorization": f"Bearer {self.key}"}, {"conditions": [condition]}
        return httpx.post(f"{self.address}/api/lab/participants", json=wanted, headers=headers, timeout=60).json()


@pytest.fixture(scope="session")
def server_of():
    return Server


@pytest.fixture
def serve():
    servers = []
    yield lambda *arguments: servers.append(Server(*arguments)) or servers[-1]
    for server in servers:
        if server.process.returncode is None:
            server.kill()


class Script:
    """A participant with no browser. It walks east from the origin at 1 m/s, and remembers all that it sent and saw."""

    def __init__(self, client, who):
        self.client, self.code, self.key = client, who["code"], who["key"]
        self.seen, self.choices, self.retries = [], [], 0
        self.open()

    def call(self, method, path, **content):
        headers = {"Authorization": f"Bearer {self.key}"}
        for _ in range(600):
            try:
                return self.client.request(method, f"/api/{path}", headers=headers, json=content or None)
            except httpx.TransportError:
                self.retries += 1
                time.sleep(0.2)
        raise AssertionError("the server never came back")

    def open(self):
        self.seat = secrets.token_hex(8)
        self.call("POST", "open", seat=self.seat).raise_for_status()

    def step(self):
        return self.call("GET", "step").raise_for_status().json()

    def send(self, path, step, **content):
        return self.call("POST", path, seat=self.seat, step=step["number"], **content)

    def answer(self, step, **answer):
        return self.send("answer", step, answer={"kind": step["kind"], **answer})

    def explore(self, step):
        half, total = math.sqrt(0.5), round(30 * step["seconds"]) + 1
        for first in range(0, total, 15):
            samples = range(first, min(first + 15, total))
            poses = [(sample, sample / 30, 1.7, 0, 0, -half, 0, half, 0.02) for sample in samples]
            events = [
                {
                    "number": 1000 * step["number"] + first + place,
                    "event": event,
                    "seconds": first / 30 + 0.1 * place,
                    "house": 7,
                }
                for place, event in enumerate(("hover", "click", "leave"))
            ]
            logged = {"events": events} if step["condition"] == "map" else {"poses": poses}
            self.send("log", step, seconds=samples[-1] / 30, **logged).raise_for_status()
        return {"north": 90} if step["guess"] else {}

    def choose(self, step):
        choice = {"decision": secrets.choice(["up", "down"]), "reaction_time": (1 + step["number"]) / 1000}
        if not step["practice"]:
            self.choices.append(tuple(choice.values()))
        return choice | {"input": "key"}

    def go(self, until=lambda step: False):
        """Returns the step at which it stopped."""
        answers = {
            "consent": lambda step: {"agreed": True},
            "explore": self.explore,
            "trial": self.choose,
            "questionnaire": lambda step: {"ratings": [6, 3, None]},
        }
        while (step := self.step())["kind"] != "end" and not step.get("remaining") and not until(step):
            self.seen.append(step)
            self.answer(step, **answers.get(step["kind"], lambda step: {})(step)).raise_for_status()
        return step


@pytest.fixture
def script():
    return Script
