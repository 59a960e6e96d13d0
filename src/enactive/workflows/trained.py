"""`enactive trained`: the networks that come with enactive. examples/pack_weights.py makes them."""

import shutil
from pathlib import Path

from enactive.data.files import whole
from enactive.learning.training import SNAPSHOTS, WEIGHTS
from enactive.learning.weights import read_tensors, write_tensors
from enactive.workflows.presets import read_config
from enactive.workflows.runs import build_network

PACKED = Path(__file__).parents[1] / "weights"


def trained(out: Path | str) -> dict[str, Path]:
    """Unpack each into a run's folder under `out`, unless it is there already, and return those by name."""
    runs = {packed.parent.name: Path(out) / packed.parent.name for packed in sorted(PACKED.glob(f"*/{WEIGHTS}"))}
    for name, run in runs.items():
        same = (run / WEIGHTS).is_file() and (run / WEIGHTS).read_bytes() == (PACKED / name / WEIGHTS).read_bytes()
        if run.exists() and not same:
            raise ValueError(f"{run} already holds something else; choose another folder")
    for name, run in runs.items():
        if not run.exists():
            with whole(run) as draft:
                shutil.copytree(PACKED / name, draft, copy_function=shutil.copyfile)
                labels = read_tensors(draft / WEIGHTS)[1].get("labels", [])
                first = build_network(*read_config(draft), labels).state_dict()
                write_tensors(draft / SNAPSHOTS / f"{0:012d}.safetensors", first, {"step": 0, "labels": labels})
    return runs
