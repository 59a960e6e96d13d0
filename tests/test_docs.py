import re
from pathlib import Path

import pytest

from enactive.city.gaze.setup import read_setup
from enactive.workflows.replication.plan import read_plan

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("page", "name", "check"),
    [
        ("environment", "info", lambda info: info["current_floor"] == 61),
        ("concepts", "accuracy", lambda accuracy: accuracy > 0.9),
        ("own-activations", "rdms", lambda rdms: rdms.n_cond == 3 and rdms.dissimilarities.min() > 1.4),
        ("obstacle-tower", "env", lambda env: env.results["episode_count"] == 5),
    ],
)
def test_a_pages_examples_run(page, name, check, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for code in re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8"), re.DOTALL
    ):
        exec(code, names)
    assert check(names[name])


def test_links_lead_to_files():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_the_toml_examples_are_read(tmp_path):
    for page, name in (("studies", "study.toml"), ("gaze", "setup.toml")):
        text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
        (tmp_path / name).write_text(re.search(r"```toml\n(.*?)```", text, re.DOTALL)[1], encoding="utf-8")
    assert len(list(read_plan(tmp_path / "study.toml").runs())) == 5 * 5 + 3 * 2
    assert read_setup(tmp_path).map.east == 250
