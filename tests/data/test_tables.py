import csv
import json
from pathlib import Path

import pandas as pd
import pytest

from enactive.data.results import read_pictures, read_recordings, write_results
from enactive.data.tables import ANALYSIS_TABLES, read_table, table_path, write_table


@pytest.mark.parametrize("name", ["NA", "007", "True", "=1+1", "@a", "-x", "+x", " =x", "'quoted", 'a,"b"', "tür 門"])
def test_names_come_back_whole_and_are_never_formulas(tmp_path, name):
    write_table(tmp_path, "episodes", pd.DataFrame({"network": [name], "reward": [-1]}))
    assert read_table(tmp_path, "episodes").to_numpy().tolist() == [[name, -1]]
    _, (cell, number) = csv.reader(table_path(tmp_path, "episodes").read_text(encoding="utf-8").splitlines())
    assert not cell.strip().startswith(tuple("=+-@"))
    assert number == "-1"


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "not a readable CSV"), ("network\na\n", "no column 'reward'"), ("network,reward\na,high\n", "holds text")],
)
def test_a_damaged_table_is_named(tmp_path, content, message):
    (tmp_path / "tables").mkdir()
    table_path(tmp_path, "episodes").write_text(content)
    with pytest.raises(ValueError, match=rf"episodes\.csv.*{message}"):
        read_table(tmp_path, "episodes")


def test_results_from_a_later_version_are_refused(tmp_path):
    write_results(tmp_path, {}, None, {"run.h5": {"seed": 1}})
    assert read_recordings(tmp_path) == {"run.h5": {"seed": 1}}
    manifest = tmp_path / "results.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"version": 99}))
    with pytest.raises(ValueError, match="format version 99"):
        read_recordings(tmp_path)


@pytest.mark.parametrize(("name", "read"), [("results.json", read_recordings), ("pictures.npz", read_pictures)])
def test_damaged_results_are_named(tmp_path, name, read):
    (tmp_path / name).write_text("nonsense")
    with pytest.raises(ValueError, match=f"{name} is damaged"):
        read(tmp_path)


def test_the_docs_list_every_table_and_column():
    docs = "".join(page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md"))
    for name, columns in ANALYSIS_TABLES.items():
        assert f"| `{name}` |" in docs
        assert [column for column in columns if f"`{column}`" not in docs] == []
