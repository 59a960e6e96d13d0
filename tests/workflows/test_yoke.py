"""Yoked learners, against the frames that their actor really saw."""

import shutil

import numpy as np
import pandas as pd
import pytest
import torch

from enactive.learning import acting, network, training, yoked
from enactive.workflows import yoke
from enactive.workflows.runs import Run
from enactive.workflows.train import train_agent
from enactive.workflows.yoke import train_yoked

# Episodes end within the run, by falls and shots. An update is one minibatch, so the order of its steps is no matter.
TINY = {"image_size": 36, "envs": 8, "horizon": 16, "minibatch": 128, "steps": 2560, "tower": {"starting_floor": 70}}
TINY |= {"precision": "float32", "keep_trail": True}
CPU = {"device": "cpu", "threads": 1}


def watch_updates(patch):
    """A list that gets each update's rollout and targets."""
    seen, update = [], acting.update
    patch.setattr(acting, "update", lambda *given: seen.append(given[2:4]) or update(*given))
    return seen


@pytest.fixture(scope="module")
def actor(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        lived = watch_updates(patch)
        folder = train_agent(tmp_path_factory.mktemp("actor"), **TINY, **CPU)
    assert any(rollout.terminated.any() for rollout, _ in lived) and any(rollout.rewards.any() for rollout, _ in lived)
    return folder, lived


def joined(updates, name):
    return np.concatenate([getattr(rollout, name) for rollout, _ in updates])


def test_a_kitten_gets_the_very_same_experience_with_other_weights(actor, tmp_path, monkeypatch):
    (folder, lived), carried = actor, watch_updates(monkeypatch)
    kitten = Run(train_yoked(tmp_path, folder, **CPU), "cpu")
    for name in ("images", "vectors", "actions", "rewards", "terminated"):
        np.testing.assert_array_equal(joined(carried, name), joined(lived, name))
    first = [run.untrained().visual.first.weight.flatten() for run in (kitten, Run(folder, "cpu"))]
    assert abs(torch.corrcoef(torch.stack(first))[0, 1]) < 0.1
    assert pd.read_csv(tmp_path / "metrics.csv")["importance"].between(0.1, 1, inclusive="neither").all()


def test_with_its_actors_first_weights_a_kitten_would_be_the_actor(actor, tmp_path, monkeypatch):
    monkeypatch.setattr(network, "YOKED_STREAM", 0)
    twin, own = (Run(folder, "cpu").network for folder in (train_yoked(tmp_path, actor[0], **CPU), actor[0]))
    assert pd.read_csv(tmp_path / "metrics.csv")["importance"].min() > 0.999
    torch.testing.assert_close(twin.state_dict(), own.state_dict(), atol=3e-4, rtol=1e-3)


def test_shuffled_rewards_keep_their_amounts_and_lose_their_places(actor, tmp_path, monkeypatch):
    (folder, lived), carried = actor, watch_updates(monkeypatch)
    train_yoked(tmp_path, folder, yoke="shuffled_rewards", **CPU)
    true, dealt = (joined(each, "rewards").reshape(20, -1) for each in (lived, carried))
    np.testing.assert_array_equal(np.sort(true), np.sort(dealt))
    assert (true != dealt).any()


def test_shuffled_experience_has_every_step_once_with_its_advantage(actor, tmp_path, monkeypatch):
    (folder, lived), carried = actor, watch_updates(monkeypatch)
    train_yoked(tmp_path, folder, yoke="shuffled", **CPU)

    def in_order(steps):  # Update u holds steps u, u + 20, u + 40... of each world.
        return steps.reshape(20, 16, 8, *steps.shape[2:]).swapaxes(0, 1).reshape(320, 8, *steps.shape[2:])

    np.testing.assert_array_equal(in_order(joined(carried, "images")), joined(lived, "images"))
    theirs, own = (np.concatenate([targets.advantages for _, targets in each]) for each in (lived, carried))
    np.testing.assert_allclose(in_order(own), theirs, rtol=1e-3, atol=1e-6)


def test_a_watcher_is_shown_the_actors_frames_in_as_many_updates(actor, tmp_path, monkeypatch):
    shown, loss = [], yoked.own_loss
    monkeypatch.setattr(yoked, "own_loss", lambda *given: shown.append(given[1]) or loss(*given))
    train_yoked(tmp_path, actor[0], "autoencoder", yoke="replayed", **CPU)
    for images, (rollout, _) in zip(shown, actor[1], strict=True):
        assert sorted(images.sum((1, 2, 3)).tolist()) == sorted(rollout.images.sum((2, 3, 4)).flatten().tolist())


@pytest.mark.parametrize(("learner", "how"), [("agent", "shuffled_rewards"), ("classifier", "shuffled")])
def test_it_resumes_to_the_same_bits(actor, tmp_path, monkeypatch, learner, how):
    def stopping(trainer, folder, _):
        def interrupt(row):
            if row["step"] > 1000:
                raise KeyboardInterrupt

        training.train(trainer, folder, interrupt)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "CHECKPOINT_SECONDS", 0)
        patch.setattr(yoke, "train", stopping)
        train_yoked(tmp_path / "broken", actor[0], learner, yoke=how, **CPU)
    broken, whole = (train_yoked(tmp_path / name, actor[0], learner, yoke=how, **CPU) for name in ("broken", "whole"))
    assert (broken / "weights.safetensors").read_bytes() == (whole / "weights.safetensors").read_bytes()


def test_a_trail_that_does_not_replay_is_refused(actor, tmp_path):
    trail = shutil.copytree(actor[0], tmp_path / "actor") / "trail.bin"
    content = trail.read_bytes()
    trail.write_bytes(content[:-1])
    with pytest.raises(ValueError, match="damaged"):
        train_yoked(tmp_path / "short", trail.parent, **CPU)
    trail.write_bytes(content[:-6] + np.float16(3).tobytes() + content[-4:])  # The last step's reward.
    with pytest.raises(ValueError, match="other rewards"):
        train_yoked(tmp_path / "wrong", trail.parent, **CPU)
