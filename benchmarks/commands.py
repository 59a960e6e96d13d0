"""How long the other commands take, and their peak memory: python benchmarks/commands.py [--device cpu]

Each is a fresh process with a warm kernel cache. A learner's rate leaves out its start and its first updates.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import chdir

import pandas as pd

FIRST_FRAME = "import enactive, gymnasium; gymnasium.make('enactive/Tower-v0').reset()"
LEARNERS = {
    "agent": "agent --steps 61440",
    "memory": "agent --steps 40960 --memory 128",
    "rnd": "agent --steps 30720 --motive curiosity",
    "icm": "agent --steps 30720 --motive curiosity --curiosity icm",
    "autoencoder": "autoencoder --frames 4000 --steps 20000",
    "classifier": "classifier --frames 4000 --steps 40000",
}


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds and MB."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(arguments)}")
    return time.perf_counter() - start, usage.ru_maxrss / 2**10


def main() -> None:
    for name, arguments in (("--help", ["-m", "enactive", "--help"]), ("a first frame", ["-c", FIRST_FRAME])):
        print(f"{name}: {statistics.median(measure(*arguments)[0] for _ in range(5)):.2f} s", flush=True)
    for name, words in LEARNERS.items():
        _, memory = measure("-m", "enactive", "train", *words.split(), "--out", name, *sys.argv[1:])
        log = pd.read_csv(f"{name}/metrics.csv")
        timed = log.iloc[-1] - log.iloc[2]
        print(f"train {name}: {timed['step'] / timed['seconds']:,.0f} steps/s, {memory:.0f} MB", flush=True)
    for frames in ("4000", "40000"):
        flags = "--frames", frames, "--out", f"{frames}.h5", *sys.argv[1:]
        print("record {}: {:.1f} s, {:.0f} MB".format(frames, *measure("-m", "enactive", "record", "agent", *flags)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
