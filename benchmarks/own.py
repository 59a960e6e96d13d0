"""Users' own worlds, networks and files, at the usual size and ten times it: python benchmarks/own.py

Training is on MiniGrid from pixels, beside Stable-Baselines3 with the same batches, in alternating rounds.
"""

import statistics
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
from commands import measure
from scipy.io import savemat

from enactive.data.inputs import read_sources
from enactive.data.recording import write_recording

ENV, STEPS, ROUNDS = "minigrid:MiniGrid-DoorKey-5x5-v0", 6144, 3
OURS = f"""
import pandas as pd, tempfile
from enactive.workflows.train import train_agent
wrapper = "minigrid.wrappers:RGBImgPartialObsWrapper"
log = pd.read_csv(train_agent(tempfile.mkdtemp(dir="."), env="{ENV}", wrappers=wrapper, steps={STEPS}) / "metrics.csv")
timed = log.iloc[-1] - log.iloc[0]
open("rate", "w").write(str(timed["step"] / timed["seconds"]))
"""
THEIRS = f"""
import time, gymnasium
from minigrid.wrappers import ImgObsWrapper, RGBImgPartialObsWrapper
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import DummyVecEnv
envs = DummyVecEnv([lambda: ImgObsWrapper(RGBImgPartialObsWrapper(gymnasium.make("{ENV}")))] * 64)
model = PPO("CnnPolicy", envs, n_steps=32, batch_size=256, n_epochs=1).learn(2048)
start = time.perf_counter()
model.learn({STEPS} - 2048, reset_num_timesteps=False)
open("rate", "w").write(str(({STEPS} - 2048) / (time.perf_counter() - start)))
"""
EXTRACT = """
from torch import nn
from enactive.workflows.extract import extract
model = nn.Sequential(nn.Conv2d(3, 32, 8, 4), nn.ReLU(), nn.Conv2d(32, 64, 4, 2), nn.ReLU())
extract(model, ["1", "3"], "{0}.h5", "{0}-out.h5", pool={{"1": "flatten", "3": 2}})
"""


def rate(script: str) -> float:
    measure("-c", script)
    return float(np.loadtxt("rate"))


def write_hdf5(name: str, code: np.ndarray) -> None:
    with h5py.File(name, "w") as file:
        file["code"] = code


WRITERS = {
    "npy": np.save,
    "npz": np.savez_compressed,
    "hdf5": write_hdf5,
    "mat": lambda name, code: savemat(name, {"code": code}),
    "csv": lambda name, code: np.savetxt(name, code, "%.7g", ","),
}


def main() -> None:
    ours, theirs = map(statistics.median, zip(*((rate(OURS), rate(THEIRS)) for _ in range(ROUNDS)), strict=True))
    print(f"MiniGrid: {ours:,.0f} steps/s, Stable-Baselines3 {theirs:,.0f}, ratio {ours / theirs:.2f}", flush=True)
    random = np.random.default_rng(0)
    for frames in (4000, 40_000):
        with write_recording(path := Path(f"{frames}.h5"), {"kind": "stimuli"}) as writer:
            for _ in range(frames // 500):
                images = random.integers(256, size=(500, 16, 16, 3), dtype=np.uint8).repeat(4, 1).repeat(4, 2)
                writer.append({"images": images, "episode": np.zeros(500, int)})
        print("extract from {}: {:.1f} s, {:.0f} MB".format(path, *measure("-c", EXTRACT.format(frames))), flush=True)
    for frames in (4000, 40_000):
        steps, code = np.arange(frames), random.normal(size=(frames, 256)).astype(np.float32)
        table = {"episode": steps // 100, "step": steps % 100, "action": steps % 5, "concept": steps % 7}
        pd.DataFrame(table).to_csv("labels.csv", index=False)
        for suffix, write in WRITERS.items():
            write(f"code.{suffix}", code)
            start = time.perf_counter()
            read_sources(f"code.{suffix}", "labels.csv")
            print(f"read {frames:,} x 256 as {suffix}, with a table: {time.perf_counter() - start:.2f} s", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        main()
