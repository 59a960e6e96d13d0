"""The pages that a new user follows, and the examples beside them, run as they are written."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "XDG_STATE_HOME": str(folder / "state")}
    return subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout


def follow(page, folder):
    """Commands first, then the Python as one script, whose output is returned. A block that names a file is saved."""
    script = ""
    for kind, code in re.findall(r"```(\w*)\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL):
        if kind == "sh":  # `make demo` would install a second copy first.
            run(["sh", "-ec", code.replace("make demo", "enactive study quick --out results/quick")], folder)
        elif named := re.match(r"# (\w+\.py)\n", code):
            (folder / named[1]).write_text(code, "utf-8")
        elif kind == "python":
            script += code
    return run([sys.executable, "-c", script], folder)


def clearly_learned(study):
    scores = pd.read_csv(study / "tables" / "performance.csv").set_index("network")
    return scores["low"]["agent"] > scores["high"]["random"] and (study / "report.html").exists()


def test_the_tutorial(tmp_path):
    assert re.search(r"relu +0\.\d+", follow("tutorial.md", tmp_path))
    assert clearly_learned(tmp_path / "results" / "forage")


def test_own_networks(tmp_path):
    follow("own-networks.md", tmp_path)
    assert set(pd.read_csv(tmp_path / "compared" / "tables" / "concepts.csv")["network"]) == {
        "agent",
        "untrained",
        "mine",
    }
    assert (tmp_path / "runs" / "wide" / "weights.safetensors").exists()


def test_minigrid_and_vizdoom_are_learned_from_pixels(tmp_path):
    follow("own-worlds.md", shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    for name, label in (("minigrid", "key"), ("doom", "monster_left")):
        assert clearly_learned(tmp_path / "results" / name)
        assert label in set(pd.read_csv(tmp_path / "results" / name / "tables" / "concepts.csv")["concept"])


def test_dinov2_names_the_towers_concepts(tmp_path):
    run([sys.executable, ROOT / "examples" / "dinov2.py", tmp_path, "25"], tmp_path)
    means = pd.read_csv(tmp_path / "concepts" / "tables" / "concept_means.csv").set_index(["network", "method"])
    assert means["accuracy"]["dinov2", "prototype"] > 0.55 and ("agent", "prototype") in means.index
