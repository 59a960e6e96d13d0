import numpy as np
import pandas as pd
import pytest
import torch

from enactive.data.recording import Recording
from enactive.data.tables import read_table
from enactive.workflows.evaluate import evaluate
from enactive.workflows.presets import ControlConfig, RunConfig
from enactive.workflows.replication.study import replicate
from enactive.workflows.runs import Run, build_network
from enactive.workflows.study import study
from enactive.workflows.train import train_agent
from enactive.workflows.yoke import train_yoked

ENV = "toy_worlds:Lamps-v0"
SMALL = {"envs": 16, "horizon": 16, "minibatch": 64, "steps": 3072, "discount": 0.5, "learning_rate": 1e-3}
SMALL |= {"device": "cpu", "threads": 1}
SIZES = {"frames": 200, "towers": 20, "per_label": 15, "controls": {"frames": 400, "steps": 2048}}


@pytest.mark.parametrize(
    "options",
    [{"form": "grey", "actions": "box"}, {"form": "colour stack", "actions": "multi", "keyed": True}],
    ids=str,
)
def test_the_lamp_is_learned(tmp_path, options):
    scores = evaluate(train_agent(tmp_path / "run", env=ENV, env_options=options, **SMALL), 30)["performance"]
    earned = scores.set_index("network")["mean_reward"]
    assert earned["agent"] > 450 and 190 < earned["random"] < 310  # 500 is the most, and chance earns half.
    assert pd.read_csv(tmp_path / "run" / "metrics.csv")["mean_reward"].iloc[-1] > 400  # In the world's own units.


def test_a_study_with_the_users_world_labels_and_encoder(toys, tmp_path):
    own = {"env": toys.Lamps, "env_options": {"form": "grey stack"}, "labels_from": ["side", toys.late]}
    learners = ["autoencoder", "classifier", "clone", "curious"]
    page = study(
        tmp_path / "out", learners=learners, encoder=toys.Small, **own, **SMALL | {"steps": 8192}, **SIZES
    ).read_text("utf-8")
    folder = tmp_path / "out"
    assert read_table(folder, "networks")["units"].tolist() == [20] * 6
    assert read_table(folder, "performance").set_index("network")["mean_reward"]["agent"] > 380  # Chance is 250.
    assert read_table(folder, "class_scores").set_index("label")["f1"][["east", "west"]].min() > 0.95
    assert "clearly above a random policy" in page and "not clearly above" not in page.partition("autoencoder")[0]
    assert "only the tower has exits" in page and "Floor reached" not in page
    with Recording(folder / "recordings" / "agent-seed0.h5") as recording:
        lit = recording["images"][:, 6, 6, -1] == 255
        assert np.array_equal(recording["labels/west"][:], lit)
        assert np.array_equal(recording["labels/late"][:], np.arange(200) % 5 >= 3)
        assert np.array_equal(recording["rewards"][:] > 0, (recording["actions"][:, 0] == 0) == lit)


def test_a_world_with_no_labels_leaves_out_what_needs_them(tmp_path):
    settings = SMALL | SIZES | {"steps": 256, "learners": ["classifier"]}
    study(tmp_path / "out", env=ENV, env_options=["told=false"], **settings)
    omitted = read_table(tmp_path / "out", "omitted").set_index(["subject", "analysis"])["reason"]
    assert "nothing to classify" in omitted["classifier", "its code"] and ("stimuli.h5", "concepts") in omitted
    assert [run.name for run in (tmp_path / "out" / "runs").iterdir()] == ["agent-seed0"]


def test_learners_start_from_the_same_own_encoder_with_its_own_weights(toys):
    agent = build_network("agent", RunConfig(env=ENV, encoder=toys.Small, seed=3))
    painter = build_network("autoencoder", ControlConfig(env=ENV, encoder=toys.Small, seed=3))
    other = build_network("agent", RunConfig(env=ENV, encoder=toys.Small, seed=4))
    torch.testing.assert_close(agent.visual.state_dict(), painter.visual.state_dict())
    assert not agent.visual.own[0].weight.equal(other.visual.own[0].weight)
    assert agent.visual.own.pretrained.weight.item() == 7
    with torch.no_grad():
        images = torch.as_tensor(np.stack([toys.lamp(True), toys.lamp(False)]))
        whole, alone, silenced = agent.visual(images), agent.visual(images[:1]), agent.silenced([2]).visual(images)
    torch.testing.assert_close(whole[:1], alone)
    assert (whole != silenced).any(0).nonzero().tolist() == [[2]]


@pytest.mark.parametrize(
    ("encoder", "message"),
    [("toy_worlds:late", "subclass of torch.nn.Module"), ("torch.nn:Linear", r"be built as Linear\(3, 24, 40\)")],
)
def test_a_bad_encoder_claims_no_folder(tmp_path, encoder, message):
    with pytest.raises(ValueError, match=message):
        train_agent(tmp_path / "run", env=ENV, encoder=encoder, **SMALL)
    assert not (tmp_path / "run").exists()


def test_a_kitten_is_carried_through_the_users_world(tmp_path):
    actor = train_agent(tmp_path / "actor", env=ENV, keep_trail=True, **SMALL)
    kitten = train_yoked(tmp_path / "kitten", actor, yoke="passive", device="cpu", threads=1)
    assert Run(kitten).name == "passive" and evaluate(kitten, 20)["performance"]["mean_reward"][0] > 400


@pytest.mark.slow
def test_many_seeds_in_the_users_world(tmp_path):
    settings = "\n".join(f"{name} = {SMALL[name]}" for name in list(SMALL)[:6])
    top = 'seeds = [0, 1, 2]\nconditions = ["classifier"]\nframes = 300\ntowers = 30\nper_label = 15\n'
    plan = f'{top}[settings]\nenv = "{ENV}"\n{settings}\n[watchers]\nframes = 400\nsteps = 1024\n'
    (tmp_path / "study.toml").write_text(plan)
    page = replicate(tmp_path / "study.toml", tmp_path / "out").read_text("utf-8")
    claims = read_table(tmp_path / "out", "claims").drop_duplicates("claim").set_index("claim")
    assert claims["verdict"]["The agent earns more than a random policy"] == "held"
    assert claims["reason"]["Its value rises before an exit"] == "it could not be measured"
    assert (
        claims["seeds"]["Seeds agree as well as the classifier's do"] == 3 and "expert" not in page.split("<main>")[1]
    )
