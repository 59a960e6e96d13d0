import shutil

import gymnasium
import numpy as np
import pandas as pd
import pytest

from enactive.data.recording import Recording
from enactive.learning.player import Player
from enactive.workflows.analyze import analyze
from enactive.workflows.evaluate import evaluate
from enactive.workflows.record import record
from enactive.workflows.runs import Run
from enactive.workflows.study import study

PLAYERS = ["agent", "clone", "curious", "untrained", "random"]
NETWORKS = ["agent", "autoencoder", "classifier", "clone", "curious", "untrained"]


@pytest.fixture(scope="module")
def folder(small_study):
    return small_study[0]


@pytest.fixture(scope="module")
def recording(folder):
    with Recording(folder / "recordings" / "agent-seed4.h5") as opened:
        yield opened


def test_a_study_has_the_public_tables_and_a_report(folder):
    performance = pd.read_csv(folder / "tables" / "performance.csv")
    assert performance[["network", "seed", "episodes"]].values.tolist() == [[name, 4, 3] for name in PLAYERS]
    for table in ("sparsity", "concepts", "readout", "similarity"):
        assert pd.read_csv(folder / "tables" / f"{table}.csv")["network"].unique().tolist() == NETWORKS
    assert "one seed" in (folder / "report.html").read_text(encoding="utf-8")


def test_evaluation_repeats_and_counts_the_clock(folder):
    episodes = evaluate(folder / "runs" / "agent-seed4", 3, device="cpu")["episodes"]
    stored = pd.read_csv(folder / "tables" / "episodes.csv").query("network not in ('clone', 'curious')")
    pd.testing.assert_frame_equal(episodes, stored.reset_index(drop=True))
    assert set(episodes["episode"]) == {1001, 1002, 1003}
    low = episodes[episodes["floor"] < 2]  # No orbs there.
    assert len(low) and (low["steps"] == 600 + 200 * low["floor"]).all()
    np.testing.assert_allclose(low["reward"], low["floor"] + 0.1 * low["doors"])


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
    for name, network, stage in (("untrained", run.untrained(), 0), ("agent", run.network, -1)):
        stored = recording[f"networks/{name}/layers/visual"]
        assert stored.dtype == np.float32
        np.testing.assert_allclose(stored[:], Player(network, len(seen["image"])).see(seen).visual, atol=1e-4)
        np.testing.assert_allclose(recording["history/layers/visual"][stage], stored[:], atol=1e-4)
    assert recording["history/step"][:].tolist() == [0, 128, 256, 384, 512]


def test_running_again_does_only_what_is_missing(small_study, tmp_path):
    folder, keywords = small_study
    copy = shutil.copytree(folder, tmp_path / "copy")
    (copy / "report.html").unlink()
    pieces = [path for name in ("runs", "recordings", "tables") for path in (copy / name).rglob("[!.]*.*")]
    before = [path.stat().st_mtime_ns for path in pieces]
    assert study(copy, **keywords).exists()
    assert [path.stat().st_mtime_ns for path in pieces] == before
    with pytest.raises(ValueError, match="frames is 700 there and 800 now"):
        study(copy, **keywords | {"frames": 800})


def test_an_unfinished_run_is_not_recorded(folder, tmp_path):
    run = shutil.copytree(folder / "runs" / "agent-seed4", tmp_path / "run")
    (run / "weights.safetensors").unlink()
    with pytest.raises(ValueError, match="has not finished training"):
        record(run, tmp_path / "new.h5")


def test_the_expert_plays_for_a_network_that_cannot(folder, tmp_path):
    with Recording(record(folder / "runs" / "autoencoder-seed4", tmp_path / "new.h5", 200)) as recording:
        assert recording.names("networks") == ["autoencoder", "untrained"] and recording["floor"][-1] >= 2
    assert "autoencoder" in analyze([tmp_path / "new.h5"], tmp_path / "out")["sparsity"]["network"].tolist()


def test_silencing_adds_a_row_and_a_bad_unit_is_refused(folder):
    run = folder / "runs" / "agent-seed4"
    assert evaluate(run, 2, silence=range(256))["performance"]["network"].tolist()[:2] == ["agent", "silenced"]
    with pytest.raises(ValueError, match="no unit 256"):
        evaluate(run, 2, silence=[256])
    with pytest.raises(ValueError, match="no behaviour"):
        evaluate(folder / "runs" / "classifier-seed4", silence=[1])
