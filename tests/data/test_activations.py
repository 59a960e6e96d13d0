import numpy as np
import pytest

from enactive.data.arrays import read_codes


def read_activations(path):
    return read_codes(path)[""]


@pytest.mark.parametrize("dtype", ["f2", ">f4", "f8", "i8", "u1", "?"])
def test_any_real_type_and_order_keeps_its_values(tmp_path, dtype):
    array = np.asfortranarray([[1, 0, 1], [0, 0, 1]], dtype=dtype)
    np.save(tmp_path / "a.npy", array)
    assert read_activations(tmp_path / "a.npy").tolist() == [[1, 0, 1], [0, 0, 1]]


def test_doubles_too_small_for_float32_stay_active(tmp_path):
    np.save(tmp_path / "a.npy", np.full((2, 2), 1e-60))
    assert (read_activations(tmp_path / "a.npy") > 0).all()


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros(5), r"shape \(5,\), but activations must be \[frames, units\]"),
        (np.zeros((5, 2, 2)), r"shape \(5, 2, 2\)"),
        (np.float32(1), r"shape \(\)"),
        (np.zeros((1, 4)), "at least two frames"),
        (np.zeros((0, 4)), "at least two frames"),
        (np.array([[0, 1], [2, np.nan], [np.inf, 0]]), r"nan at row 1, column 1 \(counted from 0; 2 such"),
        (np.full((2, 2), 1e200), "within float32's range"),
        (np.array([["a"], ["b"]]), "real numbers"),
        (np.zeros((2, 2), complex), "real numbers"),
        (np.array([[{}], [{}]]), "not a whole .npy array of numbers"),
        (np.zeros((100_001, 1), bool), "limits are 100,000 frames"),
        (np.zeros((2, 16_385), bool), "16,384 units"),
    ],
)
def test_bad_arrays_name_the_file_and_cause(tmp_path, array, message):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(ValueError, match=rf"a\.npy .*{message}"):
        read_activations(tmp_path / "a.npy")


@pytest.mark.parametrize("keep", [0, 4, 30, 200])
def test_a_cut_off_file_is_refused(tmp_path, keep):
    path = tmp_path / "a.npy"
    np.save(path, np.zeros((20, 20)))
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(ValueError, match=r"a\.npy is not a whole"):
        read_activations(path)
