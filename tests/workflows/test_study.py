import shutil

import gymnasium
import numpy as np
import pandas as pd
import pytest

from enactive.data.recording import Recording
from enactive.workflows.evaluate import evaluate
from enactive.workflows.record import record
from enactive.workflows.runs import Run
from enactive.workflows.study import study

SMALL = {
    "image_size": 36,
    "envs": 8,
    "horizon": 16,
    "minibatch": 64,
    "steps": 512,
    "frames": 700,
    "towers": 3,
    "seed": 4,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return study(tmp_path_factory.mktemp("study"), device="cpu", **SMALL).parent


@pytest.fixture(scope="module")
def recording(folder):
    with Recording(folder / "recordings" / "agent-seed4.h5") as opened:
        yield opened


def test_a_study_has_the_public_tables_and_a_report(folder):
    performance = pd.read_csv(folder / "tables" / "performance.csv")
    assert performance[["network", "seed", "towers"]].values.tolist() == [
        [name, 4, 3] for name in ("agent", "untrained", "random")
    ]
    assert set(pd.read_csv(folder / "tables" / "sparsity.csv")["network"]) == {"agent", "untrained"}
    assert "one seed" in (folder / "report.html").read_text(encoding="utf-8")


def test_evaluation_repeats_and_counts_the_clock(folder):
    episodes = evaluate(folder / "runs" / "agent-seed4", 3, device="cpu")["episodes"]
    pd.testing.assert_frame_equal(episodes, pd.read_csv(folder / "tables" / "episodes.csv"))
    assert set(episodes["tower"]) == {1001, 1002, 1003}
    low = episodes[episodes["floor"] < 2]  # No orbs there.
    assert len(low) and (low["steps"] == 600 + 200 * low["floor"]).all()


def test_replaying_a_recordings_actions_gives_its_frames(recording):
    env = gymnasium.make("enactive/Tower-v0", image_size=36, rewards="paper", labels=True)
    arrays = {
        name: recording[name][:]
        for name in ("images", "actions", "rewards", "terminated", "tower", "pose", "labels/level_door")
    }
    terminated = True
    for frame in range(len(recording)):
        if terminated:
            observation, info = env.reset(options={"tower_seed": arrays["tower"][frame]})
        np.testing.assert_array_equal(observation["image"], arrays["images"][frame])
        np.testing.assert_allclose(info["pose"], arrays["pose"][frame], atol=1e-5)
        assert info["labels"]["level_door"] == arrays["labels/level_door"][frame]
        observation, reward, terminated, _, info = env.step(arrays["actions"][frame])
        assert (reward, terminated) == (pytest.approx(arrays["rewards"][frame]), arrays["terminated"][frame])
    assert np.flatnonzero(recording["truncated"][:]).tolist() == [699]


def test_both_networks_see_the_same_frames(folder, recording):
    run, seen = (
        Run(folder / "runs" / "agent-seed4", "cpu"),
        {"image": recording["images"][:], "vector": recording["vectors"][:]},
    )
    for name, network, stage in (("untrained", run.untrained(), 0), ("agent", run.agent(), -1)):
        stored = recording[f"networks/{name}/layers/visual"]
        assert stored.dtype == np.float32
        np.testing.assert_allclose(stored[:], network.see(seen).visual, atol=1e-4)
        np.testing.assert_allclose(recording["history/layers/visual"][stage], stored[:], atol=1e-4)
    assert recording["history/step"][:].tolist() == [0, 128, 256, 384, 512]


def test_running_again_does_only_what_is_missing(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "report.html").unlink()
    pieces = [path for name in ("runs", "recordings", "tables") for path in (copy / name).rglob("[!.]*.*")]
    before = [path.stat().st_mtime_ns for path in pieces]
    assert study(copy, device="cpu", **SMALL).exists()
    assert [path.stat().st_mtime_ns for path in pieces] == before
    with pytest.raises(ValueError, match="frames is 700 there and 800 now"):
        study(copy, **SMALL | {"frames": 800})


def test_an_unfinished_run_is_not_recorded(folder, tmp_path):
    run = shutil.copytree(folder / "runs" / "agent-seed4", tmp_path / "run")
    (run / "weights.safetensors").unlink()
    with pytest.raises(ValueError, match="has not finished training"):
        record(run, tmp_path / "new.h5")
