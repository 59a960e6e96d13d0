import itertools
import re
import subprocess
import sys
import time
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock

from enactive.cli.main import main
from enactive.data.recording import Recording
from enactive.learning import training
from enactive.learning.capture import capture
from enactive.workflows.replication import forecast, pace, study, worker
from enactive.workflows.replication.jobs import Job
from enactive.workflows.replication.study import replicate
from enactive.workflows.runs import Run

DIVERGING = '[condition.wild]\nabout = "<script>=1"\nlearning_rate = 100.0\n'


@pytest.fixture
def started(monkeypatch):
    """Jobs run in this process, and their names are listed."""
    names = []

    class Inline:
        def __init__(self, task):
            names.append(task.stem)
            self.task, self.log = task, task.with_suffix(".log")

        def ended(self):
            try:
                worker.work(self.task)
            except ValueError as error:
                self.log.write_text(str(error))
            return True

    monkeypatch.setattr(study, "Process", Inline)
    monkeypatch.setattr(study, "LOCAL_PAUSE", 0)
    return names


def test_a_study_survives_a_failure_then_runs_only_what_is_new(tiny_plan, tmp_path, started, capsys, monkeypatch):
    out, first = tmp_path / "out", "seeds = [0, 1]\ncontrol_seeds = [1]\n"
    with pytest.raises(ValueError, match=r"failed: train-wild-seed0\. .*report.html has the rest"):
        replicate(tiny_plan(first, DIVERGING + "seeds = [0]"), out, device="cpu")
    assert "train-wild-seed0 failed: training diverged" in capsys.readouterr().err
    page = (out / "report.html").read_text(encoding="utf-8")
    assert "0 of 1 of wild" in page and "&lt;script&gt;=1" in page

    started.clear()
    monkeypatch.setattr(forecast, "ENOUGH", 1)
    replicate(tiny_plan(first + 'controls = ["kitten"]'), out, device="cpu")
    assert started == ["train-kitten-seed1", "measure-kitten-seed1"]
    assert re.search(r"train-kitten-seed1  about .* left\n.*measure-kitten-seed1\n", capsys.readouterr().err, re.S)
    assert "not whole" not in (out / "report.html").read_text(encoding="utf-8")
    claims = pd.read_csv(out / "tables" / "claims.csv")
    assert {"claim", "published", "measured", "low", "high", "verdict"} <= set(claims)
    assert set(claims.loc[claims["number"] > 1, "verdict"]) == {"inconclusive"}  # Nothing has learned.
    assert set(pd.read_csv(out / "tables" / "performance.csv")["network"]) == {"agent", "kitten", "random"}
    concepts = pd.read_csv(out / "tables" / "measures.csv").query("measure == 'prototype_5'")
    assert set(concepts["network"]) == {"trained", "untrained"}

    with Recording(out / "recordings" / "expert.h5") as frames:
        seen = {"image": frames["images"][:], "vector": frames["vectors"][:]}
    code = capture(Run(out / "runs" / "kitten-seed1", "cpu").network, seen)["layers/visual"]
    row = pd.read_csv(out / "tables" / "sparsity.csv").query("network == 'kitten' and seen == 'expert'")
    np.testing.assert_allclose(row["active_fraction"], [(code > 0).mean()], atol=1e-5)
    never = pd.read_csv(out / "tables" / "contrasts.csv").query("measure == 'never_active_fraction'")
    assert never.set_index("condition")["mean"]["kitten"] == pytest.approx((code.max(0) <= 0).mean(), abs=1e-5)
    assert (code.max(0) <= 0).any()

    with pytest.raises(ValueError, match="steps is 512 there and 640 now"):
        replicate(tiny_plan(first, steps=640), out)


def test_a_running_study_reports_the_seeds_that_it_has(tiny_plan, tmp_path, started, monkeypatch):
    def say(words):
        if "results so far" in words:
            pages.append((tmp_path / "out" / "report.html").read_text(encoding="utf-8"))

    pages = []
    monkeypatch.setattr(study, "REPORT_EVERY", 0)
    monkeypatch.setattr(study, "say", say)
    page = replicate(tiny_plan("seeds = [0, 1]"), tmp_path / "out", device="cpu", jobs=1)
    assert len(pages) == 1 and "1 of 2 of agent" in pages[0]
    assert "not whole" not in page.read_text(encoding="utf-8")


def test_jobs_go_on_when_the_results_so_far_cannot_be_written(tmp_path, monkeypatch, capsys):
    def start(job):
        (tmp_path / job.result).touch()
        return SimpleNamespace(ended=lambda: True, stop=lambda: None)

    def sum_up():
        raise PermissionError("claims.csv is open in another program")

    monkeypatch.setattr(study, "REPORT_EVERY", 0)
    jobs = [Job(name, name, 1.0, {"do": "measure"}) for name in "abc"]
    assert study.run_jobs(tmp_path, jobs, start, 1, 0, sum_up) == []
    assert (tmp_path / "c").exists() and "jobs go on: claims.csv is open" in capsys.readouterr().err


def test_a_long_job_shows_its_progress_before_it_ends(tmp_path, monkeypatch, capsys):
    def start(job):
        (tmp_path / job.result).touch()
        return SimpleNamespace(ended=lambda: True, log=tmp_path / f"{job.name}.log")

    (tmp_path / "long.log").write_text("Training  21%  85:09 left\nTraining  22%  82:58 left\n")
    (tmp_path / "warned.log").write_text("UserWarning: something\n")
    monkeypatch.setattr(study, "LONGEST_SILENCE", 0)
    jobs = [Job(name, name, 1.0, {"do": "train"}) for name in ("long", "warned", "queued")]
    study.run_jobs(tmp_path, jobs, start, 3, 0, lambda: None)
    assert capsys.readouterr().err.splitlines()[:2] == ["  long: Training  22%  82:58 left", "[1/3] long"]


def test_a_dry_run_says_what_would_run_and_writes_nothing(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(pace, "TIMED", 1e-9)
    main(["study", "--dry-run", "standard", "--out", str(tmp_path / "out"), "--jobs", "2"])
    said = capsys.readouterr().err
    assert "kitten" in said and "2 at a time: about" in said and not (tmp_path / "out").exists()


@pytest.fixture
def estimate(tiny_plan, tmp_path, capsys, monkeypatch):
    """Each of 78,125 updates takes one tick of a made-up clock. The recipe would diverge, which is its job's to say."""
    for name in ("STARTING", "MEASURING", "RECORDING"):
        monkeypatch.setattr(f"enactive.workflows.replication.jobs.{name}", 0)

    def hours(tick=2, cores=2, head="seeds = [0, 1]"):
        monkeypatch.setattr(training, "time", SimpleNamespace(perf_counter=itertools.count(step=tick).__next__))
        monkeypatch.setattr(study, "available_cores", lambda: cores)
        plan = tiny_plan(head, "[condition.agent]\nlearning_rate = 100.0", steps=78_125 * 128)
        replicate(plan, tmp_path / "out", device="cpu", jobs=4, dry_run=True)
        return float(re.search(r"about (.*) hours\n$", capsys.readouterr().err)[1])

    return hours


@pytest.mark.parametrize(("tick", "cores", "hours"), [(0.5, 2, 10.9), (2, 2, 43.4), (2, 8, 43.4), (2, 1, 86.8)])
def test_the_first_estimate_is_at_this_computers_pace(estimate, tick, cores, hours):
    assert estimate(tick, cores) == hours


def test_a_kitten_shares_no_core_with_the_actor_that_it_waits_for(estimate):
    assert estimate(head='seeds = [0, 1]\ncontrols = ["kitten"]') == 2 * 43.4


@pytest.mark.parametrize(
    ("log", "hours"),
    [("7500000,9\n", 10.9), ("128,1\n7500000,9\n75", 10.9), ("", 43.4), ("\0\0\n", 43.4)],
    ids=["whole", "cut short", "no rows", "damaged"],
)
def test_a_stopped_run_is_estimated_by_what_it_has_left(estimate, tmp_path, monkeypatch, log, hours):
    monkeypatch.setattr(study, "check_claim", lambda *given: None)
    monkeypatch.setattr(study, "check_runs", lambda *given: None)
    run = tmp_path / "out" / "runs" / "agent-seed0"
    run.mkdir(parents=True)
    (run / "metrics.csv").write_text(f"step,seconds\n{log}")
    assert estimate(head="seeds = [0]") == hours


@pytest.mark.slow
def test_a_second_command_is_refused_and_a_killed_one_resumes(tiny_plan, tmp_path):
    plan = tiny_plan(
        'seeds = [0, 1, 2]\ncontrol_seeds = [0]\ncontrols = ["classifier", "autoencoder_matched"]', steps=9000
    )
    command = [sys.executable, "-m", "enactive", "study", plan, "--out", tmp_path / "out", "--device", "cpu"]
    with subprocess.Popen(command) as first:
        while not (tmp_path / "out" / "runs").exists() and first.poll() is None:
            time.sleep(0.05)
        second = subprocess.run(command, capture_output=True, text=True)
        first.kill()  # Its jobs live on, beside those of the next command.
    assert second.returncode == 1 and "another process is writing" in second.stderr
    subprocess.run(command, check=True)
    measures = pd.read_csv(tmp_path / "out" / "tables" / "measures.csv")
    assert {"seed_cka", "f1", "variance_explained"} <= set(measures["measure"])


@pytest.mark.skipif(sys.platform == "win32", reason="there, a process cannot answer being terminated")
def test_terminating_the_command_stops_its_jobs(tiny_plan, tmp_path):
    plan, out = tiny_plan("seeds = [0]", steps=10**8), tmp_path / "out"
    command = [sys.executable, "-m", "enactive", "study", plan, "--out", out, "--device", "cpu", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not (out / "runs").exists() and process.poll() is None:
            time.sleep(0.05)
        process.terminate()
        assert "The same command goes on" in process.communicate()[1]
    with FileLock(out / "jobs" / "train-agent-seed0.lock", blocking=False):  # A living job would hold it.
        pass
