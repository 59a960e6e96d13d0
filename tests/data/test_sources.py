import numpy as np
import pytest

from enactive.data.inputs import read_sources

VISUAL = "networks/agent/layers/visual"


def roles(sources):
    return [(network.name, network.role) for source in sources for network in source.networks]


def test_networks_keep_their_names_unless_recordings_would_clash(make_recording, tmp_path):
    one, two = make_recording(tmp_path / "one.h5"), make_recording(tmp_path / "two.h5")
    np.save(tmp_path / "mine.npy", np.eye(3))
    expected = [("agent", "actor"), ("untrained", "untrained"), ("mine", "other")]
    assert roles(read_sources([one, str(tmp_path / "mine.npy")])) == expected
    assert [name for name, _ in roles(read_sources([one, two]))][1:3] == ["one/untrained", "two/agent"]


def test_a_table_adds_to_a_recordings_labels_and_overrides_them(make_recording, tmp_path):
    (tmp_path / "labels.csv").write_text("Puzzle,lamp\n" + "1,0\n" * 240)
    (source,) = read_sources([make_recording(tmp_path / "run.h5")], tmp_path / "labels.csv")
    assert set(source.labels) == {"level_door", "green_door", "puzzle", "lamp"}
    assert source.labels["puzzle"].all()


def test_an_extra_layer_that_is_no_code_is_skipped_with_a_reason(make_recording, tmp_path):
    extra = {"networks/agent/layers/conv": np.zeros((240, 2, 3, 3), np.float32)}
    (source,) = read_sources([make_recording(tmp_path / "run.h5", change=lambda arrays: arrays.update(extra))])
    assert list(source.networks[0].other_layers) == ["vector"]
    assert "(240, 2, 3, 3)" in source.networks[0].skipped_layers["conv"]


@pytest.mark.parametrize(
    ("files", "labels", "message"),
    [
        ([], None, "give 1 to 12"),
        (["absent.npy"], None, "absent.npy: no such file"),
        (["more"], None, "more is a folder"),
        (["a.npy", "notes.pdf"], None, "notes.pdf: it must be a recording"),
        (["a.npy", "more/a.npy"], None, "would share the name 'a'"),
        (["run.h5", "agent.npy"], None, "would share the name 'agent'"),
        (["a.npy"], "absent.csv", "absent.csv: no such file"),
        (["a.npy"], "three.csv", "three.csv has 3 rows of labels but .*a.npy has 5 frames; .* may be transposed"),
        (["run.h5"], "three.csv", "has 240 frames; they must match"),
    ],
)
def test_files_that_do_not_fit_together(make_recording, tmp_path, files, labels, message):
    (tmp_path / "more").mkdir()
    for name in ("a.npy", "more/a.npy", "agent.npy"):
        np.save(tmp_path / name, np.zeros((5, 3)))
    (tmp_path / "three.csv").write_text("key\n1\n0\n1\n")
    (tmp_path / "notes.pdf").touch()
    make_recording(tmp_path / "run.h5")
    with pytest.raises(ValueError, match=message):
        read_sources([tmp_path / name for name in files], labels and tmp_path / labels)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda arrays: arrays[VISUAL].put(7 * 32 + 2, np.nan), "layers/visual holds nan at frame 7, unit 2"),
        (lambda arrays: arrays.pop(VISUAL), r"'agent' has no layer 'visual', only \['vector'\]"),
        (lambda arrays: arrays.pop("exits"), "no array named 'exits'"),
        (lambda arrays: arrays.update(rewards=arrays["rewards"][:9]), r"rewards has shape \(9,\).* 240 rows"),
        (lambda arrays: arrays["actions"].put(0, 3), "actions do not fit"),
        (lambda arrays: arrays.update(images=arrays["images"][..., 0]), "images is uint8 with shape"),
    ],
)
def test_a_damaged_recording_names_the_array(make_recording, tmp_path, change, message):
    with pytest.raises(ValueError, match=rf"run\.h5.*{message}"):
        read_sources([make_recording(tmp_path / "run.h5", change=change)])
