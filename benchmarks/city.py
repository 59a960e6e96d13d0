"""Making a town, serving 30 walkers at once, and exporting their 30 minutes each: python benchmarks/city.py

The walkers send what a browser sends, as fast as the server takes it. A real one sends two messages a second.
"""

import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pandas as pd
from commands import measure
from PIL import Image

WALKERS, MESSAGES, POSES = 30, 200, 15
SAMPLES, SEAT = 30 * 60 * 30, "0" * 16


def command(name: str, *words: object) -> None:
    print("{}: {:.1f} s, {:.0f} MB".format(name, *measure("-m", "enactive", "city", *map(str, words))), flush=True)


def post(client: httpx.Client, path: str, **content: object) -> float:
    start = time.perf_counter()
    client.post(path, json={"seat": SEAT, **content}).raise_for_status()
    return time.perf_counter() - start


def send_poses(client: httpx.Client, starts: range) -> list[float]:
    """The seconds that each message took."""
    batches = (
        [(n, n % 997 / 7, 1.7, n % 991 / 7, 0, 0.6, 0, 0.8, 0.0167) for n in range(s, s + starts.step)] for s in starts
    )
    return [post(client, "log", step=3, seconds=poses[-1][0] / 30, poses=poses) for poses in batches]


def walker(lab: httpx.Client) -> httpx.Client:
    """One who has consented, read the welcome and practised."""
    key = lab.post("lab/participants", json={"conditions": ["walk"]}).json()["key"]
    client = httpx.Client(base_url=lab.base_url, headers={"Authorization": f"Bearer {key}"}, timeout=60)
    post(client, "open")
    post(client, "answer", step=0, answer={"kind": "consent", "agreed": True})
    post(client, "answer", step=1, answer={"kind": "text"})
    post(client, "log", step=2, seconds=120)
    post(client, "answer", step=2, answer={"kind": "explore"})
    return client


def main(town: Path) -> None:
    command("new", "new", "--out", town)
    for place in (town, town / "practice"):
        (place / "photos").mkdir()
        for house in pd.read_csv(place / "houses.csv")["house"]:
            Image.new("L", (1, 1)).save(place / "photos" / f"{house}.jpg")
    serve = [sys.executable, "-m", "enactive", "city", "serve", town, "--port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            address, key = server.stdout.readline().strip().split("lab.html#")
            lab = httpx.Client(base_url=f"{address}api/", headers={"Authorization": f"Bearer {key}"}, timeout=60)
            clients = [walker(lab) for _ in range(WALKERS)]
            with ThreadPoolExecutor(WALKERS) as pool:
                start = time.perf_counter()
                found = pool.map(lambda client: send_poses(client, range(0, MESSAGES * POSES, POSES)), clients)
                seconds = [each for own in found for each in own]
            rate, cuts = len(seconds) / (time.perf_counter() - start), statistics.quantiles(seconds, n=100)
            print(f"serve: {rate:.0f} messages/s; median {1000 * cuts[49]:.0f} ms, 99% under {1000 * cuts[98]:.0f} ms")
            for client in clients:
                send_poses(client, range(MESSAGES * POSES, SAMPLES, 1500))
        finally:
            server.terminate()
    print(f"database: {(town / 'participants.sqlite').stat().st_size / WALKERS / 2**20:.1f} MB a walker")
    command("export", "export", town, "--out", town.with_name("data"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name, "town"))
