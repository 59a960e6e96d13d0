import shutil

import numpy as np
import pandas as pd
import pytest

from enactive.data import results
from enactive.data.tables import ANALYSIS_TABLES, PAPER_TABLES, read_table
from enactive.workflows import analyze as workflow
from enactive.workflows.analyze import analyze, is_analysed, write_analysis
from enactive.workflows.report import report


@pytest.fixture
def activations(tmp_path):
    """30 frames of 4 units. Unit 0 is active in the ten frames that show a key, and no other unit ever is."""
    code = -np.random.default_rng(0).random((30, 4))
    code[:10, 0] = 50
    np.save(tmp_path / "mine.npy", code)
    (tmp_path / "labels.csv").write_text("key,orb\n" + "1,0\n" * 10 + "0,0\n" * 20)
    return tmp_path / "mine.npy"


@pytest.fixture
def no_report(monkeypatch):
    monkeypatch.setattr(workflow, "report", lambda folder: None)


def assert_no_gaps(folder):
    for path in (folder / "tables").iterdir():
        if path.stem in ANALYSIS_TABLES:
            table = pd.read_csv(path)
            assert table.notna().all(axis=None), path.name
            assert np.isfinite(table.select_dtypes("number")).all(axis=None), path.name


def test_the_authors_activations_give_the_right_answers(reference_data, tmp_path):
    expected = pd.DataFrame(
        [
            ("agent_reward", 13.2607, 0.05180, 165, 3, 0.9764),
            ("agent_curiosity", 9.0252, 0.03525, 34, 6, 0.9862),
            ("autoencoder", 238.9963, 0.93358, 239, 239, 0.2044),
            ("classifier", 159.3770, 0.62257, 256, 221, 0.6323),
        ],
        columns=["network", "mean_active", "active_fraction", "units_ever_active", "units_often_active", "gini"],
    )
    analyze([reference_data / f"{name}.npy" for name in expected["network"]], tmp_path, reference_data / "labels.csv")
    found = pd.read_csv(tmp_path / "tables" / "sparsity.csv")[expected.columns]
    rounded = found.round({"mean_active": 4, "active_fraction": 5, "gini": 4})
    pd.testing.assert_frame_equal(rounded, expected, rtol=1e-9)
    assert read_table(tmp_path, "labels")["frames"].tolist() == [250] * 6 * 4
    assert_no_gaps(tmp_path)


def test_a_recording_gives_every_table_and_its_planted_structure(planted_study):
    tables = {name: read_table(planted_study, name) for name in PAPER_TABLES if name != "omitted"}
    assert_no_gaps(planted_study)
    sparsity = tables["sparsity"].set_index("network")
    assert list(sparsity.index) == ["agent", "untrained"]
    assert sparsity.loc["agent", ["active_fraction", "units_ever_active", "dead_units"]].tolist() == [1 / 8, 24, 2]
    assert tables["layer_sparsity"]["layer"].tolist() == ["vector", "vector"]
    assert tables["sparsity_history"]["status"].tolist() == ["no training episode had ended", "ok", "ok"]
    agent = {name: table[table["network"] == "agent"] for name, table in tables.items() if "network" in table}
    assert agent["choice_of_k"].set_index("k")["silhouette"].idxmax() == 6
    assert agent["action_peaks"]["highest_r"].tolist() == pytest.approx([1] * 6)
    assert agent["label_peaks"].set_index("label")["highest_r"].to_dict() == pytest.approx(
        {"green_door": 1, "level_door": 1, "puzzle": 0}
    )
    assert agent["value_changes"].iloc[0][["exits", "change"]].tolist() == pytest.approx([12, 11 * 0.02], rel=1e-5)
    at_six = tables["action_association"].query("k == 6").set_index("network")["sum_of_squares"]
    assert at_six["agent"] == pytest.approx(agent["sum_of_squares"]["sum_of_squares"].sum())
    assert at_six["agent"] > 20 * at_six["untrained"]


def test_plain_activations_get_no_lagged_analysis(activations, tmp_path):
    tables = analyze([activations], tmp_path / "out", labels=tmp_path / "labels.csv")
    assert tables["sparsity"][["network", "active_fraction"]].to_numpy().tolist() == [["mine", 1 / 12]]
    assert {path.stem for path in (tmp_path / "out" / "tables").iterdir()} == set(tables)
    assert not any("lag" in table for table in tables.values())
    assert "time order" in tables["omitted"]["reason"].item()
    assert tables["label_geometry"].query("label == 'orb' and present")["status"].item() == "never occurs"
    assert "Left out" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


@pytest.mark.usefixtures("no_report")
def test_running_again_follows_changed_inputs_and_keeps_the_users_files(activations, tmp_path):
    out = tmp_path / "out"
    analyze([activations], out, labels=tmp_path / "labels.csv")
    (out / "tables" / "notes.csv").write_text("mine")
    np.save(activations, np.abs(np.load(activations)))
    analyze([activations], out)
    assert read_table(out, "sparsity")["active_fraction"].item() == 1
    assert not (out / "tables" / "cluster_labels.csv").exists()
    assert (out / "tables" / "notes.csv").read_text() == "mine"


@pytest.mark.usefixtures("no_report")
def test_a_folder_with_other_things_is_refused_untouched(activations, tmp_path):
    before = sorted(tmp_path.iterdir())
    with pytest.raises(ValueError, match="not empty"):
        analyze([activations], tmp_path)
    assert sorted(tmp_path.iterdir()) == before
    analyze([activations], tmp_path / "out")
    with pytest.raises(ValueError, match="other settings"):
        analyze([shutil.copy(activations, tmp_path / "other.npy")], tmp_path / "out")
    assert read_table(tmp_path / "out", "sparsity")["network"].item() == "mine"


def test_bad_input_leaves_no_folder(activations, tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        analyze([activations], tmp_path / "out", labels=tmp_path / "absent.csv")
    assert not (tmp_path / "out").exists()


def test_an_interrupted_analysis_is_not_taken_for_a_finished_one(activations, planted_study, tmp_path, monkeypatch):
    folder = shutil.copytree(planted_study, tmp_path / "study")
    write_table = results.write_table

    def fill_the_disk(folder, name, table):
        if name == "tsne":
            raise OSError("no space left")
        write_table(folder, name, table)

    assert is_analysed(folder)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="no space"):
        patch.setattr(results, "write_table", fill_the_disk)
        write_analysis(activations, folder)
    assert not is_analysed(folder)
    assert not (folder / "report.html").exists()
    write_analysis(activations, folder)
    assert is_analysed(folder)
    for name in ("performance.csv", "episodes.csv", "learning.csv"):
        assert (folder / "tables" / name).read_bytes() == (planted_study / "tables" / name).read_bytes()


@pytest.mark.usefixtures("no_report")
def test_results_do_not_depend_on_the_number_of_cores(make_recording, tmp_path, monkeypatch):
    recording, runs = make_recording(tmp_path / "run.h5", frames=60), []
    for cores in (1, 4):
        monkeypatch.setattr("os.cpu_count", lambda cores=cores: cores)
        runs.append(analyze([recording], tmp_path / "out"))
    for name, table in runs[0].items():
        pd.testing.assert_frame_equal(table, runs[1][name], check_exact=True)


@pytest.mark.filterwarnings("error")
def test_a_collapsed_agent_that_goes_nowhere_gives_stated_results(make_recording, tmp_path):
    def collapse(arrays):
        for name, array in arrays.items():
            if name != "history/step" and name != "networks/untrained/layers/visual":
                array[:] = 0

    write_analysis(make_recording(tmp_path / "run.h5", frames=12, change=collapse), tmp_path)
    assert_no_gaps(tmp_path)
    assert read_table(tmp_path, "sparsity")["dead_units"].tolist() == [32, 0]
    assert read_table(tmp_path, "geometry")["status"].tolist() == ["the code is constant", "fewer than two classes"]
    page = report(tmp_path).read_text(encoding="utf-8")
    assert "<b>7</b>" in page and "collapsed" in page and ">nan" not in page
