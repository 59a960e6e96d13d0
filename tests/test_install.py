"""The package, installed away from its source, runs a study. Its dependencies come from this environment."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
STUDY = "study quick --out found --steps 2048 --image-size 36 --frames 200 --towers 2 "
STUDY += "--per-label 20 --control-frames 500 --control-steps 500"


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_a_study(source, tmp_path):
    site = tmp_path / "site"
    environment = os.environ | {"PYTHONPATH": str(site), "ENACTIVE_CACHE": str(tmp_path / "cache")}

    def run(*command):
        return subprocess.run(
            command, cwd=tmp_path, env=environment, check=True, stdout=subprocess.PIPE, text=True
        ).stdout

    wanted = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", "dist", ROOT)
        (wanted,) = (tmp_path / "dist").glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", site, wanted)
    assert Path(run(sys.executable, "-c", "import enactive; print(enactive.__file__)").strip()).is_relative_to(site)
    report = Path(run(site / "bin" / "enactive", *STUDY.split()).strip())
    assert report == tmp_path / "found" / "report.html" and "What was found" in report.read_text(encoding="utf-8")
