import errno
import json
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest

from enactive.learning import training
from enactive.workflows import train
from enactive.workflows.presets import PRESETS, departures
from enactive.workflows.train import train_agent, train_control

# Episodes end within the run, by falls and shots, so that resets are resumed too.
TINY = {"image_size": 36, "envs": 8, "horizon": 16, "minibatch": 64, "steps": 2560, "tower": {"starting_floor": 70}}
TINY |= {"device": "cpu", "threads": 1}


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    return train_agent(tmp_path_factory.mktemp("unbroken"), **TINY)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.safetensors")}


def assert_same_run(folder, unbroken):
    assert contents(folder) == contents(unbroken)
    logs = [pd.read_csv(each / "metrics.csv").drop(columns="seconds") for each in (folder, unbroken)]
    pd.testing.assert_frame_equal(*logs)


def test_the_log_has_a_row_for_each_update(unbroken):
    log = pd.read_csv(unbroken / "metrics.csv")
    assert log["step"].tolist() == list(range(128, 2561, 128))
    assert log["seconds"].is_monotonic_increasing and log["episodes"].iloc[-1] > 0


@pytest.mark.parametrize("checkpoint_seconds", [0, 1e9])
def test_ctrl_c_and_the_same_command_give_the_same_bits(unbroken, tmp_path, monkeypatch, checkpoint_seconds):
    def interrupt(row, _):
        if row["step"] in stops:
            stops.remove(row["step"])
            raise KeyboardInterrupt
        return ""

    stops = [640, 1920]
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", checkpoint_seconds)
    monkeypatch.setattr(train, "_note", interrupt)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            train_agent(tmp_path, **TINY)
    assert_same_run(train_agent(tmp_path, **TINY), unbroken)


def test_a_full_disk_keeps_the_last_checkpoint(unbroken, tmp_path, monkeypatch):
    write, checkpoints = Path.write_bytes, []

    def fill_up(path, data):
        checkpoints.extend([path] * ("checkpoint" in path.name))
        if len(checkpoints) == 9:
            write(path, data[:1000])
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(Path, "write_bytes", fill_up)
        train_agent(tmp_path, **TINY)
    rows = []
    monkeypatch.setattr(train, "_note", lambda row, _: rows.append(row["step"]) or "")
    assert_same_run(train_agent(tmp_path, **TINY), unbroken)
    assert rows[0] == 9 * 128


def test_a_killed_process_resumes_to_the_same_bits(unbroken, tmp_path):
    script = (
        "from enactive.learning import training; from enactive.workflows.train import train_agent;"
        f"training.CHECKPOINT_SECONDS = 0; train_agent({str(tmp_path)!r}, **{TINY})"
    )
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while not (tmp_path / "checkpoint.safetensors").exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert (tmp_path / "checkpoint.safetensors").exists() and not (tmp_path / "weights.safetensors").exists()
    assert_same_run(train_agent(tmp_path, **TINY), unbroken)


def test_a_finished_run_is_left_alone_and_another_config_is_refused(unbroken):
    before = {path: path.stat().st_mtime_ns for path in unbroken.rglob("[!.]*")}
    train_agent(unbroken, **TINY)
    with pytest.raises(ValueError, match="seed is 0 there and 1 now"):
        train_agent(unbroken, **TINY, seed=1)
    assert {path: path.stat().st_mtime_ns for path in unbroken.rglob("[!.]*")} == before


def test_a_diverged_run_stops_and_leaves_no_weights(tmp_path):
    with pytest.raises(ValueError, match="diverged at step 128"):
        train_agent(tmp_path, **TINY, learning_rate=100.0)
    assert not (tmp_path / "weights.safetensors").exists()


def test_the_paper_preset_is_the_published_recipe():
    paper = PRESETS["paper"]
    assert (paper.image_size, paper.steps, paper.envs, paper.batch, paper.minibatch) == (168, 30_000_000, 16, 1024, 256)
    assert (paper.epochs, paper.discount, paper.trace_decay, paper.tower.rewards) == (1, 0.999, 0.9, "paper")
    assert [row["setting"] for row in departures(paper)] == ["precision", "an update learns from"]
    assert {"setting": "image_size", "paper": "168", "here": "64"} in departures(PRESETS["quick"])


CONTROL = {"frames": 300, "envs": 12, "minibatch": 8, "steps": 1000, "augment": True, "device": "cpu", "threads": 1}


@pytest.mark.parametrize("learner", ["memory", "icm", "rnd", "autoencoder", "classifier", "clone"])
def test_every_other_learner_resumes_to_the_same_bits(unbroken, tmp_path, monkeypatch, learner):
    def run(folder):
        if learner == "memory":
            practice = {"practice_floors": [10], "practice_head_start": 1}
            return train_agent(folder, **TINY | {"steps": 1280}, memory=16, **practice)
        if learner in ("icm", "rnd"):
            return train_agent(folder, **TINY | {"steps": 1280}, motive="curiosity", curiosity=learner)
        return train_control(learner, folder, unbroken, **CONTROL)

    def interrupt(row, *_):
        if row["step"] > 600:
            raise KeyboardInterrupt
        return ""

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(train, "_note", interrupt)
        patch.setattr(train, "_control_note", interrupt)
        run(tmp_path / "broken")
    assert_same_run(run(tmp_path / "broken"), run(tmp_path / "whole"))


def test_a_control_takes_its_agents_settings_and_refuses_another_collector(unbroken, tmp_path):
    settings = json.loads((train_control("classifier", tmp_path, unbroken, **CONTROL) / "run.json").read_text())[
        "settings"
    ]
    assert (settings["image_size"], settings["tower"]["starting_floor"]) == (36, 70)
    with pytest.raises(ValueError, match=r"collector is [0-9a-f]+ there and expert now"):
        train_control("classifier", tmp_path, **CONTROL, image_size=36, tower=TINY["tower"])
