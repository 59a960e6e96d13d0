"""The report in a real browser, opened from disk."""

import shutil

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def page(planted_study):
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page, problems = browser.new_page(offline=True), []
        address = (planted_study / "report.html").as_uri()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", problems.append)
        page.on(
            "request", lambda sent: sent.url == address or sent.url.startswith("data:") or problems.append(sent.url)
        )
        page.goto(address)
        yield page
        browser.close()
    assert problems == []


def test_every_picture_draws_and_the_page_fits_a_phone(page):
    page.click("#play")
    assert page.evaluate("Promise.all([...document.images].map(image => image.decode())).then(all => all.length)") > 50
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_animation_plays_and_follows_the_keyboard(page):
    page.locator("#place", has_not_text="Frame 0,").wait_for()
    page.focus("#scrub")
    page.keyboard.press("Home")
    first = page.get_attribute("#view", "src")
    for _ in range(31):
        page.keyboard.press("ArrowRight")
    assert page.inner_text("#play") == "Play"
    assert page.inner_text("#place") == "Frame 31, floor 1, value 1.02"
    assert page.locator(".count").first.inner_text() == "4 of 32 units active"
    assert page.get_attribute("#view", "src") != first


@pytest.mark.parametrize(
    ("link", "file"), [("#units a.save", "figures/units.svg"), ("text=/^sparsity.csv/", "tables/sparsity.csv")]
)
def test_figures_and_tables_can_be_saved(page, planted_study, link, file):
    with page.expect_download() as download:
        page.click(link)
    assert download.value.path().read_bytes() == (planted_study / file).read_bytes()
