"""An agent with memory and a curriculum, through the commands that users call."""

import h5py
import numpy as np
import pandas as pd
import pytest
import torch

from enactive.learning.player import Player
from enactive.workflows.evaluate import evaluate
from enactive.workflows.presets import configure
from enactive.workflows.record import record
from enactive.workflows.runs import Run
from enactive.workflows.train import train_agent

TINY = {"image_size": 36, "envs": 4, "horizon": 64, "minibatch": 128, "steps": 2816, "device": "cpu", "threads": 1}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return train_agent(tmp_path_factory.mktemp("run"), **TINY, memory=16, practice_floors=[10], practice_head_start=1)


def test_practice_is_logged_apart_and_left_out_of_evaluation(run):
    last = pd.read_csv(run / "metrics.csv").iloc[-1]
    assert last["mean_floor"] < 2 and last["practice_floor"] >= 10 and 0.5 < last["practice_head_start"] <= 1
    episodes = evaluate(run, 2, device="cpu")["episodes"]
    assert episodes["floor"].max() < 3 and not episodes["puzzles_met"].any()


def test_a_recording_holds_the_values_of_an_agent_that_remembers_its_episode(run, tmp_path):
    with h5py.File(record(run, tmp_path / "recording.h5", 1100, device="cpu")) as file:
        images, vectors, episodes = (file[name][:] for name in ("images", "vectors", "episode"))
        stored, memory = file["networks/agent/values"][:], file["networks/agent/layers/memory"][:]
    agent, values = Run(run, "cpu").network, []
    for episode in np.unique(episodes):
        player = Player(agent, 1)
        for frame in np.flatnonzero(episodes == episode):
            values.append(player.see({"image": images[[frame]], "vector": vectors[[frame]]}).values.item())
    assert episodes[-1] > 0 and memory.shape == (1100, 16)
    np.testing.assert_allclose(stored, values, atol=1e-4)
    forgetful = agent(torch.from_numpy(images), torch.from_numpy(vectors)).values.detach()
    assert np.abs(stored - forgetful.numpy()).max() > 0.01


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"memory": 8, "minibatch": 48}, "multiple of horizon"),
        ({"practice_floors": [100]}, "total_floors is only 100"),
        ({"practice_floors": [5, 6], "practice_share": 0.02}, "leaves 1 worlds"),
        ({"practice_head_start": 1}, "no practice_floors"),
        ({"tower": {"head_start": 1}}, "also help in evaluation"),
    ],
)
def test_settings_that_do_not_fit_are_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        configure("quick", changes)
