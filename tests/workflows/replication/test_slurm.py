import subprocess
import sys
import time

import pytest

from enactive.workflows.replication.plan import read_plan
from enactive.workflows.train import train_agent

pytestmark = pytest.mark.slurm


def test_a_pre_empted_job_goes_on_and_ends_with_the_weights_of_an_unbroken_run(tiny_plan, tmp_path):
    plan, out = tiny_plan("seeds = [0]", '[slurm]\npartition = "usual"\nminutes = 20', steps=200_000), tmp_path / "out"
    run = out / "runs" / "agent-seed0"
    with subprocess.Popen([sys.executable, "-m", "enactive", "study", plan, "--out", out, "--slurm"]) as study:
        while not (run / "checkpoint.safetensors").exists() and study.poll() is None:
            time.sleep(0.2)
        subprocess.run(["sbatch", "--partition=urgent", "--wait", "--output=/dev/null", "--wrap=sleep 1"], check=True)
        assert not (run / "weights.safetensors").exists()
    assert study.returncode == 0 and (out / "report.html").exists()
    logs = "".join(path.read_text() for path in (out / "jobs" / "slurm").glob("*_log.*"))
    assert "PREEMPTION" in logs or "REQUEUE" in logs
    unbroken = train_agent(tmp_path / "unbroken", threads=1, **dict(read_plan(plan).conditions["agent"].config))
    assert (run / "weights.safetensors").read_bytes() == (unbroken / "weights.safetensors").read_bytes()
