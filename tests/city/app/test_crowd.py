"""The real server, in a process of its own."""

import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pandas as pd
import pytest

from enactive.workflows.city import export

pytestmark = pytest.mark.slow


def test_thirty_at_once_lose_nothing_when_the_server_is_killed(town, serve, script, tmp_path):
    town.set(minutes=0.5)
    server = serve(town.folder)
    with httpx.Client(base_url=server.address, timeout=60, limits=httpx.Limits(max_keepalive_connections=0)) as client:
        people = [script(client, server.enrol(condition)) for condition in ("walk", "headset", "map") * 10]
        with ThreadPoolExecutor(len(people)) as pool:
            visits = [pool.submit(person.go) for person in people]
            # Once while they explore, and once halfway through the trials.
            for reached in (
                lambda one: any(step.get("guess") for step in one.seen),
                lambda one: len(one.choices) > 100,
            ):
                while sum(map(reached, people)) < 15 and not any(visit.done() for visit in visits):
                    time.sleep(0.05)
                server.kill()
                server.start()
            assert [visit.result()["kind"] for visit in visits] == ["end"] * 30
    server.kill()
    assert all(person.retries for person in people)
    tables = export(town.folder, tmp_path / "data")
    for person, (_, rows) in zip(people, tables["answers"].groupby("participant"), strict=True):
        assert [step["number"] for step in person.seen] == list(range(len(person.seen)))
        assert list(zip(rows["decision"], rows["reaction_time"], strict=True)) == person.choices and len(rows) == 216
    walks = [pd.read_csv(path) for path in (tmp_path / "data/poses").glob("*.csv")]
    assert [(30 * walk["x"]).round().tolist() for walk in walks] == [list(range(901))] * 20
    assert tables["clicks"][["clicks", "hovers"]].to_numpy().tolist() == [[61, 61]] * 10


def test_a_certificate_gives_https(town, serve, tmp_path):
    certificate, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=enactive -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    server = serve(town.folder, "--certificate", certificate, "--key", key)
    page = httpx.get(server.address, verify=ssl.create_default_context(cafile=certificate), timeout=60)
    assert server.address.startswith("https://127.0.0.1:") and "main.js" in page.text
