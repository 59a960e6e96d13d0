import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def open_report(browser):
    """Open a folder's report from disk. Any console message, error, dialog or request fails the test."""
    page, problems = browser.new_page(offline=True, reduced_motion="reduce"), []

    def open_(folder):
        address = (folder / "report.html").as_uri()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on("dialog", lambda dialog: problems.append(dialog.message) or dialog.dismiss())
        page.on(
            "request", lambda sent: sent.url == address or sent.url.startswith("data:") or problems.append(sent.url)
        )
        page.goto(address)
        page.locator("#explorer[aria-busy=true]").wait_for(state="detached")
        return page

    yield open_
    page.close()
    assert problems == []
