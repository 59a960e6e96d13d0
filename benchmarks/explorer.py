"""A report's size, and how long its explorer takes to answer: python benchmarks/explorer.py FOLDER [REPEATS]

Each repeat opens the report from disk in a new headless Chromium, which must be on the PATH. `open` runs from the
start of navigation until the first view is drawn and the whole page has loaded. The other times run from a click until
the next frame is painted.
"""

import shutil
import sys
from pathlib import Path

import pandas as pd
from playwright.sync_api import sync_playwright

PAINTED = "await new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
OPENED = f"""async () => {{
    while (document.getElementById("explorer").ariaBusy === "true") await new Promise(done => setTimeout(done, 5));
    {PAINTED};
    return performance.now() / 1000;
}}"""
CLICKED = f"""async control => {{
    const start = performance.now();
    control.click();
    {PAINTED};
    return (performance.now() - start) / 1000;
}}"""


def measure(playwright, report: Path) -> dict[str, float]:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(offline=True)
    page.goto(report.resolve().as_uri())
    seconds = {"open": page.evaluate(OPENED)}
    page.locator("#explorer").scroll_into_view_if_needed()
    for tab in page.get_by_role("tab").all()[1:]:
        seconds[tab.inner_text()] = tab.evaluate(CLICKED)
    seconds["first example"] = page.locator("[data-part=offer] button").first.evaluate(CLICKED)
    browser.close()
    return seconds


if __name__ == "__main__":
    folder, *repeats = sys.argv[1:] or sys.exit(__doc__)
    report = Path(folder) / "report.html"
    print(f"{report.stat().st_size / 1e6:.1f} MB")
    with sync_playwright() as playwright:
        times = pd.DataFrame([measure(playwright, report) for _ in range(int(repeats[0]) if repeats else 5)])
    print(times.agg(["median", "min", "max"]).T.round(2).to_string())
