"""Make the weights that `enactive trained` unpacks: python examples/pack_weights.py FOLDER

They are seed 0 of the standard study's main conditions. What FOLDER lacks of those is trained first, on one thread.
"""

import shutil
import sys
from pathlib import Path

from enactive.learning.weights import read_tensors, write_tensors
from enactive.workflows.presets import WEIGHTS
from enactive.workflows.train import train_agent, train_control
from enactive.workflows.trained import PACKED

runs = {name: Path(sys.argv[1]) / "runs" / f"{name}-seed0" for name in ("agent", "autoencoder", "classifier")}
train_agent(runs["agent"], "standard", threads=1, keep_trail=True)
for name, run in runs.items():
    if name != "agent":
        train_control(name, run, runs["agent"], "standard", threads=1)
    tensors, about = read_tensors(run / WEIGHTS)
    halved = {key: each.half() if each.ndim > 1 else each for key, each in tensors.items()}
    write_tensors(PACKED / name / WEIGHTS, halved, about)
    shutil.copyfile(run / "run.json", PACKED / name / "run.json")
