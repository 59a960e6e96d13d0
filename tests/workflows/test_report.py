import json
import re
import shutil
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest

from enactive.report.outline import SECTIONS
from enactive.workflows.analyze import analyze
from enactive.workflows.report import report


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.lasttag not in ("script", "style"):
            self.text += data + " "

    def values(self, name):
        return [attributes[name] for _, attributes in self.tags if name in attributes]


def keep_only(planted_study, folder, *tables):
    shutil.copytree(planted_study, folder, ignore=shutil.ignore_patterns("*.h5", "*.csv"))
    for name in tables:
        shutil.copy(planted_study / "tables" / f"{name}.csv", folder / "tables")
    return folder


def test_the_report_has_every_section_in_order_and_needs_nothing_else(small_study):
    folder = small_study[0]
    page, drawn = Page(folder / "report.html"), [section.name for section in SECTIONS]
    if not (folder / "tables" / "exit_values.csv").exists():  # So short a training may never reach an exit.
        drawn.remove("exits")
    sections = [attributes["id"] for tag, attributes in page.tags if tag == "section"]
    assert sections == ["findings", "explorer", *drawn, "method"]
    assert sections[2] == "learning"
    for address in page.values("src") + page.values("href"):
        assert address.startswith("data:") or address[1:] in page.values("id")
    for name in drawn:
        assert "mathdefault" not in "".join(ElementTree.parse(folder / "figures" / f"{name}.svg").getroot().itertext())
    assert "one seed, and our tower is not Unity's" in page.text
    assert "image_size 168 36" in page.text and "Of 12 published results" in page.text
    assert not re.search(r"\b(nan|None|inf)\b", page.text)


def test_every_figure_of_the_paper_has_a_counterpart_with_its_numbers(planted_study):
    text = Page(planted_study / "report.html").text
    for counterpart in [
        *(f"Figure {n}" for n in (1, 2, 3, 4, 5, 6, 8, 9)),
        "Figures 7 and 10 to 12",
        "Figure 13 and Table 1",
    ]:
        assert f"Paper: {counterpart} " in text
    assert "Competence: mean floor reached 6.50 0.50 8" in text
    assert re.search(r"Dead units \(never vary\) 2 0 .* Share of units active per frame 12.50% \S+ 4.64% 50.62%", text)


def test_missing_tables_leave_sections_out_with_the_reason(planted_study, tmp_path):
    folder = keep_only(planted_study, tmp_path / "study", "learning")
    (folder / "figures" / "mine.svg").write_text("mine")
    page = Page(report(str(folder)))
    assert sorted(path.name for path in (folder / "figures").iterdir()) == ["learning.svg", "mine.svg"]
    assert "How often each unit is active (no tables/units.csv)" in page.text
    assert "explorer" in page.values("id")  # It needs no table.
    (folder / "explorer.npz").unlink()
    assert "explorer" not in Page(report(folder)).values("id")


def test_another_environment_is_named_and_no_claim_about_the_tower_is_judged(planted_study, tmp_path):
    folder = keep_only(planted_study, tmp_path / "study", "networks", "sparsity", "frames")
    manifest = json.loads((folder / "results.json").read_text())
    about = manifest["settings"]["recording.h5"]
    del about["tower"]
    about |= {"env": "<b>Maze</b>-v0", "env_options": [], "wrappers": [], "labels_from": [], "unused": []}
    (folder / "results.json").write_text(json.dumps(manifest))
    text = Page(report(folder)).text
    lead = text[: text.index("recording.h5")]
    assert "An agent acted in <b>Maze</b>-v0" in lead and not re.search("tower|climb", lead, re.IGNORECASE)
    assert "published results" not in text and "agent 12.5% of its 32 units are active" in text


def test_the_same_tables_give_the_same_bytes_under_any_matplotlib_settings(planted_study, tmp_path):
    import matplotlib

    folder = keep_only(planted_study, tmp_path / "study", "learning", "performance")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        report(folder)
    assert (folder / "figures/learning.svg").read_bytes() == (planted_study / "figures/learning.svg").read_bytes()


def test_a_folder_without_tables_is_refused(tmp_path):
    with pytest.raises(ValueError, match="no tables to report on"):
        report(tmp_path)
    with pytest.raises(ValueError, match="is not a folder"):
        report(tmp_path / "absent")
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("error")
def test_users_names_stay_text(tmp_path):
    names, label = ["_$x^$ & 門", "=1+1 {{ 7 }}"], "<script>$\\oops$</script>"
    for name in names:
        np.save(tmp_path / f"{name}.npy", np.random.default_rng(0).normal(size=(12, 3)))
    (tmp_path / "labels.csv").write_text(f"{label}\n" + "1\n0\n" * 6)
    analyze([tmp_path / f"{name}.npy" for name in names], tmp_path / "out", tmp_path / "labels.csv")
    page = Page(tmp_path / "out" / "report.html")
    drawn = list(ElementTree.parse(tmp_path / "out" / "figures" / "label-geometry.svg").getroot().itertext())
    for text in [*names, label]:
        assert text in page.text
        assert text in drawn


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_several_recordings_and_files_share_one_report(make_recording, tmp_path):
    def bare(arrays):
        for name in [name for name in arrays if re.match("history|labels|images|.*values|.*vector", name)]:
            del arrays[name]

    np.save(tmp_path / "mine.npy", np.eye(20))
    files = [
        tmp_path / "mine.npy",
        make_recording(tmp_path / "one.h5"),
        make_recording(tmp_path / "two.h5", change=bare),
    ]
    tables = analyze(files, tmp_path / "out")
    assert tables["sparsity"]["network"].tolist() == [
        "mine",
        "one/agent",
        "one/untrained",
        "two/agent",
        "two/untrained",
    ]
    text = Page(tmp_path / "out" / "report.html").text
    assert text.count("Of 7 published results") == 2
    assert "two.h5: no analysis of sparsity over training" in text
