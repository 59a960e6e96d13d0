import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    ("page", "name", "check"),
    [
        ("environment", "info", lambda info: info["current_floor"] == 61),
        ("concepts", "accuracy", lambda accuracy: accuracy > 0.9),
        ("obstacle-tower", "env", lambda env: env.results["episode_count"] == 5),
    ],
)
def test_a_pages_examples_run(page, name, check):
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
