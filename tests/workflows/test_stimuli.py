import numpy as np
import pandas as pd
import pytest
import torch

from enactive.data.recording import Recording
from enactive.tower.labels import LABELS
from enactive.workflows.analyze import analyze, concepts
from enactive.workflows.presets import matched_control
from enactive.workflows.runs import Run
from enactive.workflows.wander import collect_frames


@pytest.fixture(scope="module")
def stimuli(small_study):
    with Recording(small_study[0] / "recordings" / "stimuli.h5") as opened:
        yield opened


def test_every_label_is_covered_in_many_towers(stimuli):
    towers = stimuli["tower"][:]
    assert len(stimuli) == 24 * len(LABELS)
    for label in LABELS:
        shown = stimuli[f"labels/{label}"][:]
        assert shown.sum() >= 24 and len(set(towers[shown])) >= 8


def test_collected_frames_mix_floors_and_share_no_tower_with_the_stimuli(small_study, stimuli):
    agent = Run(small_study[0] / "runs" / "agent-seed4", "cpu")
    frames = collect_frames(matched_control("quick", agent.config).changed({"frames": 640}), agent)
    assert len(set(frames.vectors[:, -1])) >= 12 and not set(frames.episodes) & set(stimuli["tower"][:])
    logits = agent.network(torch.from_numpy(frames.images), torch.from_numpy(frames.vectors)).logits.detach()
    assert (frames.actions[:, 0] == logits[:, :3].argmax(1).numpy()).mean() > 0.99


def test_stored_shifts_are_distances_between_the_codes_of_the_pictured_frames(small_study, stimuli):
    network = Run(small_study[0] / "runs" / "agent-seed4", "cpu").network
    images = {change: stimuli[f"plates/changes/{change}"][:1] for change in stimuli.names("plates/changes")}
    assert list(images) == ["none", "noise", "light", "theme", "door", "other_frame"]
    codes = {change: network.visual(torch.from_numpy(each)).detach() for change, each in images.items()}
    for change in list(images)[1:]:
        stored = stimuli[f"networks/agent/shifts/code/{change}"][0]
        assert stored > 0 and stored == pytest.approx((codes[change] - codes["none"]).norm().item(), rel=1e-3)
    assert np.var(images["noise"] / 255 - images["none"] / 255) == pytest.approx(0.005, rel=0.15)


def test_a_stimulus_set_can_be_analysed_alone(small_study, stimuli, tmp_path):
    tables = analyze([stimuli.path], tmp_path)
    pd.testing.assert_frame_equal(tables["robustness"], pd.read_csv(small_study[0] / "tables" / "robustness.csv"))
    assert (tmp_path / "figures" / "reconstructions.svg").exists()


def test_concepts_of_plain_activations(tmp_path):
    shown = np.arange(60) % 2
    np.save(tmp_path / "mine.npy", np.outer(shown, np.ones(6)))
    pd.DataFrame({"Thing": shown, "rare": np.arange(60) == 0}).to_csv(tmp_path / "labels.csv", index=False)
    files = [tmp_path / "mine.npy"]
    with pytest.raises(ValueError, match="no labels to learn concepts from"):
        concepts(files, tmp_path / "out")
    assert not (tmp_path / "out").exists()
    concepts(files, tmp_path / "out", tmp_path / "labels.csv", repeats=4)
    table = pd.read_csv(tmp_path / "out" / "tables" / "concepts.csv").query("method == 'pairs' and examples == 5")
    assert table[["network", "concept", "accuracy"]].values.tolist() == [["mine", "thing", 1]]
    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "100.0% by pairs" in page and "no analysis of the concept rare" in page
    with pytest.raises(ValueError, match="protocol is held-out there and published now"):
        concepts(files, tmp_path / "out", tmp_path / "labels.csv", "published", repeats=4)
