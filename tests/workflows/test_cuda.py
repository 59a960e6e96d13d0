"""A GPU must give what the CPU gives."""

import numpy as np
import pandas as pd
import pytest
import torch
from torch.nn.utils import parameters_to_vector

from enactive.data.recording import Recording
from enactive.learning import training
from enactive.learning.capture import capture
from enactive.workflows import train
from enactive.workflows.presets import configure
from enactive.workflows.runs import Run
from enactive.workflows.study import study
from enactive.workflows.train import agent_trainer, train_agent
from enactive.workflows.yoke import train_yoked

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="no CUDA device")

TINY = {"image_size": 36, "envs": 8, "horizon": 16, "minibatch": 64, "steps": 768}
# Random play gives both the same frames, and Adam would make whole steps of their rounding errors.
ALIKE = TINY | {"behaviour": "random", "optimiser": "sgd", "learning_rate": 2e-4, "tower": {"starting_floor": 70}}


def weights(trainer):
    """The agent's, and any of its curiosity."""
    return [parameters_to_vector(each.parameters()).detach().cpu().numpy() for each in trainer.modules.values()]


def gap(ours, theirs):
    return np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)


@pytest.mark.parametrize(("precision", "bound"), [("float32", 0.02), ("mixed", 0.15)])
@pytest.mark.parametrize(
    "changes",
    [{}, {"memory": 16}, {"separate_value": True}, {"motive": "both"}, {"motive": "both", "curiosity": "icm"}],
)
def test_weights_move_as_on_the_cpu(changes, precision, bound):
    moves = []
    for device, chosen in (("cuda", precision), ("cpu", "float32")):
        trainer = agent_trainer(configure("quick", ALIKE | changes | {"precision": chosen}), device, 1)
        first = weights(trainer)
        while not trainer.finished():
            trainer.advance()
        moves.append([last - start for last, start in zip(weights(trainer), first, strict=True)])
    assert max(map(gap, *moves)) < bound


def test_it_acts_with_its_latest_weights():
    trainer = agent_trainer(configure("quick", TINY | {"minibatch": 128, "learning_rate": 3e-3}), "cuda", 1)
    assert max(trainer.advance()["approx_kl"] for _ in range(5)) < 1e-5


def test_a_run_goes_on_from_its_checkpoint_on_either_device(tmp_path, monkeypatch):
    def interrupt(row, _):
        if row["step"] in (256, 512):
            raise KeyboardInterrupt
        return ""

    settings = ALIKE | {"precision": "float32", "threads": 1}
    unbroken = Run(train_agent(tmp_path / "unbroken", device="cpu", **settings), "cpu")
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(train, "_note", interrupt)
    for device in ("cuda", "cpu"):
        with pytest.raises(KeyboardInterrupt):
            train_agent(tmp_path / "moved", device=device, **settings)
    moved = Run(train_agent(tmp_path / "moved", device="cuda", **settings), "cpu")
    first, *ends = (
        parameters_to_vector(each.parameters()).detach().numpy()
        for each in (unbroken.untrained(), moved.network, unbroken.network)
    )
    assert gap(*(end - first for end in ends)) < 0.02


def test_yoked_learners_follow_an_actor(tmp_path):
    actor = train_agent(tmp_path / "actor", device="cuda", keep_trail=True, **TINY)
    for learner, yoke in (("agent", "passive"), ("autoencoder", "shuffled"), ("classifier", "replayed")):
        logs = [
            pd.read_csv(train_yoked(tmp_path / learner / each, actor, learner, yoke=yoke, device=each) / "metrics.csv")
            for each in ("cuda", "cpu")
        ]
        assert logs[0]["active_fraction"].to_numpy() == pytest.approx(logs[1]["active_fraction"], abs=0.02)


def test_a_study_records_the_codes_that_the_cpu_finds(tmp_path):
    sizes = {"frames": 700, "towers": 3, "per_label": 24, "controls": {"frames": 600, "steps": 1024, "augment": True}}
    study(tmp_path, learners=["autoencoder", "classifier", "clone", "curious"], device="cuda", **TINY, **sizes)
    with Recording(tmp_path / "recordings" / "agent-seed0.h5") as recording:
        seen = {"image": recording["images"][:], "vector": recording["vectors"][:]}
    for run in (tmp_path / "runs").iterdir():
        assert gap(*(capture(Run(run, each).network, seen)["layers/visual"] for each in ("cuda", "cpu"))) < 2e-3
