"""Time and peak memory of all analyses and concepts, and of the report, on synthetic recordings of 256 units.

    python benchmarks/analysis.py [--frames 4000 40000] [--networks 1 2] [--repeats 3]

Each measurement is a fresh process, and the times leave out its imports.
"""

import argparse
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

UNITS, CAUSES = 256, 12
FLOOR_FRAMES, EPISODE_FRAMES = 90, 720
CHECKPOINTS, HISTORY_FRAMES, PREVIEW_FRAMES = 12, 1_000, 300
LABELS = ["no_door", "level_door", "green_door", "key_door", "other_door", "key", "orb", "puzzle"]
ACTION_NAMES = {
    "move": ["none", "forward", "back"],
    "camera": ["none", "left", "right"],
    "jump": ["no", "yes"],
    "strafe": ["none", "right", "left"],
}


def write_synthetic(path: Path, frames: int, networks: int) -> None:
    """A recording of the quick study's shape, whose codes are swish layers over a few slowly drifting causes."""
    from scipy.signal import lfilter

    from enactive.data.recording import write_recording

    random = np.random.default_rng(0)
    causes = lfilter([0.44], [1, -0.9], random.normal(size=(frames, CAUSES)), axis=0)

    def layer(gain: float, bias: float) -> np.ndarray:
        drive = gain * (causes @ random.normal(size=(CAUSES, UNITS)) / CAUSES**0.5 + bias)
        return (drive / (1 + np.exp(-drive))).astype(np.float32)

    def pictures(count: int, size: int) -> np.ndarray:
        return random.integers(256, size=(count, 4, 4, 3), dtype=np.uint8).repeat(size // 4, 1).repeat(size // 4, 2)

    step = np.arange(frames) % EPISODE_FRAMES
    lost, last = step == EPISODE_FRAMES - 1, step % FLOOR_FRAMES == FLOOR_FRAMES - 1
    actions = [causes[:, 0] > -1.3, np.digitize(causes[:, 1], [0, 0.7]), causes[:, 2] > 1, 2 * (causes[:, 3] > 1.3)]
    arrays = {
        "images": pictures(frames, 64),
        "preview": pictures(PREVIEW_FRAMES, 256),
        "actions": np.stack(actions, axis=1),
        "rewards": (last & ~lost).astype(np.float32),
        "episode": np.arange(frames) // EPISODE_FRAMES,
        "terminated": lost,
        "floor": step // FLOOR_FRAMES,
        "exits": last & ~lost,
        "history/step": np.arange(CHECKPOINTS) * 100_000,
        "history/mean_floor": np.linspace(0, 7, CHECKPOINTS),
        **{f"labels/{name}": causes[:, number] > 1.2 for number, name in enumerate(LABELS)},
    }
    for name in ("visual", "vector"):
        biases = np.linspace(0, -1.2, CHECKPOINTS)
        arrays[f"history/layers/{name}"] = np.stack([layer(5, bias)[:HISTORY_FRAMES] for bias in biases])
    for network, gain, bias in [("agent", 5, -1.2), ("untrained", 0.1, 0)][:networks]:
        arrays[f"networks/{network}/values"] = gain * (step % FLOOR_FRAMES / FLOOR_FRAMES + 0.1 * causes[:, 0])
        arrays |= {f"networks/{network}/layers/{name}": layer(gain, bias) for name in ("visual", "vector")}
    with write_recording(path, {"actor": "agent", "action_names": ACTION_NAMES}) as writer:
        writer.append(arrays)


def measure(recording: Path, folder: Path) -> tuple[float, float, float]:
    """Seconds of analysis, seconds of report, and this process's peak memory in MB."""
    from enactive.workflows.analyze import write_analysis
    from enactive.workflows.report import report

    start = time.perf_counter()
    write_analysis(recording, folder, stimuli=recording)
    analysed = time.perf_counter()
    report(folder)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss  # Bytes on macOS, and KB elsewhere.
    return analysed - start, time.perf_counter() - analysed, peak / (2**20 if sys.platform == "darwin" else 2**10)


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--frames", type=int, nargs="+", default=[4_000, 40_000])
    parser.add_argument("--networks", type=int, nargs="+", choices=[1, 2], default=[1, 2])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    print("| frames | networks | analysis, s | report, s | peak memory, MB |\n|---|---|---|---|---|")
    for frames in options.frames:
        for networks in options.networks:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                in_fresh_process(write_synthetic, folder / "recording.h5", frames, networks)
                rounds = [in_fresh_process(measure, folder / "recording.h5", folder) for _ in range(options.repeats)]
            analysis, report, memory = map(statistics.median, zip(*rounds, strict=True))
            print(f"| {frames:,} | {networks} | {analysis:.1f} | {report:.1f} | {memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
