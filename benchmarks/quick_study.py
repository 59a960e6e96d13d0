"""Time, memory and results of `enactive study quick`: python benchmarks/quick_study.py FOLDER [SEED...]

Each seed gets an empty kernel cache, so compilation is included. The studies are left in FOLDER.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

CACHES = ("ENACTIVE_CACHE", "NUMBA_CACHE_DIR")


def measure(out: Path, seed: str) -> dict[str, object]:
    out.mkdir(parents=True)  # A study that is already there would take no time.
    command = [sys.executable, "-m", "enactive", "study", "quick", "--out", out, "--seed", seed, "--device", "cpu"]
    with tempfile.TemporaryDirectory() as cache:
        start = time.perf_counter()
        _, status, usage = os.wait4(subprocess.Popen(command, env=os.environ | dict.fromkeys(CACHES, cache)).pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit(f"the study of seed {seed} failed")
    floors = pd.read_csv(out / "tables" / "performance.csv", index_col="network")
    return {
        "seed": seed,
        "seconds": seconds,
        "training_seconds": pd.read_csv(out / "tables" / "learning.csv")["seconds"].iloc[-1],
        "peak_gb": usage.ru_maxrss / 2**20,
        **floors["mean_floor"],
        **floors.loc["agent", ["low", "high"]],
    }


if __name__ == "__main__":
    folder, *seeds = sys.argv[1:] or sys.exit(__doc__)
    rows = [measure(Path(folder) / f"seed{seed}", seed) for seed in seeds or "012"]
    print(pd.DataFrame(rows).round(2).to_string(index=False))
