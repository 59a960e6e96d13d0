import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import io, sparse

from enactive.data.arrays import read_codes

CODE = np.array([[0.5, -1.25, 0], [2, 0.125, 1000], [0, 3, -7.5], [1, 1, 0.25]])


def hdf5(path, **arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)


def matlab_73(path):
    with h5py.File(path, "w", userblock_size=512) as file:
        file.create_dataset("code", data=CODE.T).attrs["MATLAB_class"] = np.bytes_("double")
        file.create_dataset("notes", data=np.ones((9, 2), "u2")).attrs["MATLAB_class"] = np.bytes_("char")


def sheet(path):
    rows = (";".join(f"{value}".replace(".", ",") for value in row) + ";" for row in CODE)
    path.write_text("\ufeffLayer 4;;;\r\n;;;\r\nUnit 1;Unit 2;Unit 3;\r\n" + "\r\n\r\n".join(rows), "utf-8")


WRITERS = {
    "one.npz": lambda path: np.savez_compressed(path, code=CODE, steps=np.arange(4), names=np.array([["a", "b"]] * 4)),
    "nested.hdf5": lambda path: hdf5(path, **{"net/fc": CODE, "labels": np.ones((4, 2))}),
    "old.mat": lambda path: io.savemat(path, {"code": CODE, "rate": 30.0, "note": "text", "time": np.arange(4.0)}),
    "sparse.mat": lambda path: io.savemat(path, {"code": sparse.csc_array(CODE)}),
    "new.mat": matlab_73,
    "savetxt.txt": lambda path: np.savetxt(path, CODE),
    "header.csv": lambda path: np.savetxt(path, CODE, delimiter=",", header="a,b,c"),
    "pandas.csv": lambda path: pd.DataFrame(CODE).to_csv(path),
    "no index.CSV": lambda path: pd.DataFrame(CODE).to_csv(path, index=False),
    "tabs.tsv": lambda path: pd.DataFrame(CODE, list("wxyz"), list("abc")).to_csv(path, sep="\t", quoting=1),
    "sheet.csv": sheet,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_code(tmp_path, name):
    WRITERS[name](tmp_path / name)
    (code,) = read_codes(tmp_path / name).values()
    assert np.array_equal(code, CODE)


def test_several_matrices_are_all_read_or_one_is_named(tmp_path):
    np.savez(tmp_path / "a.npz", early=CODE, late=2 * CODE)
    assert list(read_codes(tmp_path / "a.npz")) == ["early", "late"]
    np.savez(tmp_path / "b.npz", early=CODE, weights=CODE.T)
    assert list(read_codes(tmp_path / "b.npz", "early")) == ["early"]
    with pytest.raises(ValueError, match=r"different lengths.*early \(4, 3\), weights \(3, 4\)"):
        read_codes(tmp_path / "b.npz")
    with pytest.raises(ValueError, match="no array of numbers named 'late'; it has early"):
        read_codes(tmp_path / "b.npz", "late")


def test_an_hdf5_file_cannot_bring_in_another(tmp_path):
    hdf5(tmp_path / "private.h5", code=CODE)
    (tmp_path / "raw").write_bytes(CODE.tobytes())
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["linked"] = h5py.ExternalLink(tmp_path / "private.h5", "code")
        file.create_dataset("stored", (4, 3), float, external=[(tmp_path / "raw", 0, 96)])
    with pytest.raises(ValueError, match="no matrix of numbers"):
        read_codes(tmp_path / "a.h5")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n\n3,NaN\n", "line 4, column 2: the cell is empty or NaN"),
        ("a,b,c\n1,2,3\n3,4,x\n5,6,7\n", "line 3, column 3: the cell holds 'x'"),
        ("a,b,c\n1,2,3\n3,4\n5,6,7\n", "line 3, column 3: the cell is empty"),
        ("1,2\n3,4,5\n6,7\n", "not a table with equal rows"),
        ("episode,a,b\n0,1,2\n0,3,4\n", "has a column 'episode'"),
        ("concept\ndoor\nkey\n", "no rows of numbers; a table of labels goes after --labels"),
        ("", "no rows of numbers"),
    ],
)
def test_a_bad_table_names_the_place(tmp_path, content, message):
    (tmp_path / "a.csv").write_text(content)
    with pytest.raises(ValueError, match=rf"a\.csv.*{message}"):
        read_codes(tmp_path / "a.csv")


@pytest.mark.parametrize("name", ["one.npz", "nested.hdf5", "old.mat", "new.mat"])
@pytest.mark.parametrize("share", [0, 0.3, 0.6])
def test_a_cut_off_file_is_refused(tmp_path, name, share):
    WRITERS[name](path := tmp_path / name)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(ValueError, match=name):
        read_codes(path)


def test_nan_is_placed_within_its_array(tmp_path):
    np.savez(tmp_path / "a.npz", good=CODE, bad=np.where(CODE == 3, np.nan, CODE))
    with pytest.raises(ValueError, match=r"a\.npz:bad holds nan at row 2, column 1"):
        read_codes(tmp_path / "a.npz")
