"""`enactive train agent` beside tuned Stable-Baselines3 on ViZDoom, in alternating rounds of fresh processes.

    python benchmarks/training.py [--rounds 5] [--avx2]

Both take 16 worlds, a horizon of 64, minibatches of 256 and 3 epochs, and their first updates are not timed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd
import peers

# What each library may use on a processor with neither AVX-512 nor bfloat16.
AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma,+bmi2",
}


def run(arguments: list[object], variables: dict[str, str], folder: str) -> str:
    command = [sys.executable, *map(str, arguments)]
    return subprocess.check_output(
        command, env=os.environ | variables, cwd=folder, text=True, stderr=subprocess.DEVNULL
    )


def ours(size: int, variables: dict[str, str]) -> float:
    updates = peers.WARM_UPDATES + peers.TIMED_UPDATES * (1 if size > 120 else 3)
    flags = {"image-size": size, "envs": peers.ENVS, "horizon": peers.HORIZON, "minibatch": peers.MINIBATCH}
    flags |= {"epochs": peers.EPOCHS, "steps": updates * peers.ENVS * peers.HORIZON, "device": "cpu", "out": "run"}
    with tempfile.TemporaryDirectory() as folder:
        run(
            ["-m", "enactive", "train", "agent", *(f"--{name}={each}" for name, each in flags.items())],
            variables,
            folder,
        )
        log = pd.read_csv(Path(folder) / "run" / "metrics.csv")
    timed = log.iloc[-1] - log.iloc[peers.WARM_UPDATES - 1]
    return timed["step"] / timed["seconds"]


def theirs(size: int, variables: dict[str, str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        return float(run([Path(peers.__file__).resolve(), size], variables | peers.TUNED_ALLOCATOR, folder).split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--avx2", action="store_true", help="cap the instruction set of both")
    options = parser.parse_args()
    variables = AVX2 if options.avx2 else {}
    print("| image | enactive, steps/s | Stable-Baselines3 | ratio | its range |\n|---|---|---|---|---|")
    for size in (168, 64):
        rounds = [(ours(size, variables), theirs(size, variables)) for _ in range(options.rounds)]
        (own, other), ratios = map(statistics.median, zip(*rounds, strict=True)), [a / b for a, b in rounds]
        spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
        print(f"| {size} px | {own:,.0f} | {other:,.0f} | {statistics.median(ratios):.2f} | {spread} |", flush=True)


if __name__ == "__main__":
    main()
