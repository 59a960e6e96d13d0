import h5py
import numpy as np
import pytest

from enactive.data.files import claim, whole
from enactive.data.recording import Recording, write_recording


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("old")
    with pytest.raises(OSError, match="full"), whole(path) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_folder_is_held_for_one_writer_and_one_set_of_settings(tmp_path):
    second = claim(tmp_path, "run", 1, {"tower": {"seed": 1}})
    with claim(tmp_path, "run", 1, {"tower": {"seed": 1}}), pytest.raises(ValueError, match="another process"), second:
        pass
    with (
        pytest.raises(ValueError, match=r"tower\.seed is 1 there and 2 now"),
        claim(tmp_path, "run", 1, {"tower": {"seed": 2}}),
    ):
        pass
    with pytest.raises(ValueError, match="not empty and holds no study"), claim(tmp_path, "study", 1, {}):
        pass


def test_a_recording_comes_back_as_written_and_is_never_replaced(tmp_path):
    path, rows = tmp_path / "run.h5", np.arange(12, dtype=np.float32).reshape(6, 2) * 1e-40
    with write_recording(path, {"seed": 3}) as writer:
        writer.append({"a/b": rows[:4]})
        writer.append({"a/b": rows[4:]})
    with Recording(path) as recording:
        assert recording.about == {"seed": 3} and recording["a/b"][:].tobytes() == rows.tobytes()
    with pytest.raises(ValueError, match="already exists"), write_recording(path, {}):
        pass
    with h5py.File(path, "r+") as file:
        file.attrs["version"] = 2
    with pytest.raises(ValueError, match="format version 2"):
        Recording(path)
