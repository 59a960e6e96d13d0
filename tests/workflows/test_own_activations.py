import numpy as np
import pandas as pd
import pytest
import rsatoolbox
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from enactive.data.inputs import read_sources
from enactive.workflows.analyze import analyze, figures
from enactive.workflows.boards import tensorboard
from enactive.workflows.dissimilarities import dissimilarities

FRAMES = 240
SEEN = np.random.default_rng(0).integers(6, size=FRAMES)
CODE = 5 * np.eye(6)[SEEN].repeat(2, axis=1) + np.random.default_rng(1).random((FRAMES, 12))
NAMES = np.array(["ant", "bee", "cow", "dog", "elk", "fox"])
# The action answers what was seen three steps before.
TABLE = pd.DataFrame({"episode": np.arange(FRAMES) // 60, "step": np.arange(FRAMES) % 60, "concept": NAMES[SEEN]})
TABLE["action"] = np.where(np.roll(SEEN, 3) == 2, "flee", "stay")


def test_a_table_with_steps_gets_lags_and_its_figures_draw_in_a_notebook(tmp_path):
    tables = analyze({"mine": CODE}, tmp_path, TABLE)
    peak = tables["action_peaks"].set_index("action").loc["flee"]
    assert (peak["lag"], peak["highest_r"]) == (3, pytest.approx(1))
    assert tables["labels"].set_index("label")["frames"].to_dict() == TABLE["concept"].value_counts().to_dict()
    drawn = figures(tmp_path)
    assert drawn["action-lags"]._repr_svg_() == (tmp_path / "figures" / "action-lags.svg").read_text("utf-8")


def test_rows_not_known_to_be_in_order_get_no_lags(tmp_path):
    tables = analyze({"mine": CODE}, tmp_path, TABLE.drop(columns="step").assign(action=SEEN == 2))
    assert not {"action_lags", "label_lags", "action_peaks", "action_association"} & tables.keys()
    assert tables["cluster_actions"]["r"].max() == pytest.approx(1)
    assert "not known to be in time order" in tables["omitted"].set_index("analysis")["reason"]["lags"]


@pytest.mark.parametrize(
    ("change", "ordered", "runs", "disorder"),
    [
        (lambda table: table.drop(columns="step"), True, 4, ""),
        (lambda table: table.rename(columns={"step": "Frame"}), False, 4, ""),
        (lambda table: table.assign(step=table["step"] + 9 * (table["step"] > 30)), False, 8, ""),
        (lambda table: table.assign(step=-table["step"]), False, 4, "does not rise within an episode at frame 1"),
        (lambda table: table.sample(frac=1, random_state=0), False, 4, "are not together"),
    ],
)
def test_what_makes_rows_known_to_be_in_order(change, ordered, runs, disorder):
    (source,) = read_sources({"mine": CODE}, change(TABLE), ordered)
    assert len(set(source.behaviour.episode)) == runs and len(set(source.towers)) == 4
    assert disorder in source.behaviour.disorder and bool(disorder) == bool(source.behaviour.disorder)


def test_one_array_is_picked_by_name_and_a_transposed_one_is_noticed(tmp_path):
    np.savez(tmp_path / "a.npz", good=CODE, turned=CODE.T)
    assert read_sources([f"{tmp_path}/a.npz:good"])[0].networks[0].name == "a/good"
    with pytest.raises(ValueError, match=r"a\.npz:turned has 12 rows and 240 columns, .* may be transposed"):
        read_sources([f"{tmp_path}/a.npz:{name}" for name in ("good", "turned")])


@pytest.mark.parametrize("by", ["frame", "label"])
def test_dissimilarities_are_rsatoolboxs_own(tmp_path, by):
    dissimilarities({"mine": CODE, "other": CODE[:, :5]}, TABLE, by=by, out=tmp_path / "rdms.h5")
    loaded = rsatoolbox.rdm.load_rdm(str(tmp_path / "rdms.h5"), "hdf5")
    order = np.argsort(SEEN, kind="stable") if by == "label" else np.arange(FRAMES)
    data = rsatoolbox.data.Dataset(CODE[order], obs_descriptors={"label": NAMES[SEEN[order]], "frame": order})
    wanted = rsatoolbox.rdm.calc_rdm(data, "correlation", by)
    np.testing.assert_allclose(loaded.subset("network", "mine").dissimilarities, wanted.dissimilarities, atol=1e-9)
    assert list(loaded.pattern_descriptors[by]) == list(wanted.pattern_descriptors[by])


def test_tensorboard_reads_each_metric_once(tmp_path):
    (run := tmp_path / "runs" / "one").mkdir(parents=True)
    (run / "run.json").touch()
    (run / "metrics.csv").write_text("step,mean_floor,entropy\n10,,1.5\n20,3,0.5\n30,4")  # The last is half written.
    tensorboard(tmp_path)
    (board,) = tensorboard(tmp_path)
    events = EventAccumulator(str(board)).Reload()
    found = {
        tag: [(each.step, *each.tensor_proto.float_val) for each in events.Tensors(tag)]
        for tag in events.Tags()["tensors"]
    }
    assert found == {"entropy": [(10, 1.5), (20, 0.5)], "mean_floor": [(20, 3)]}
