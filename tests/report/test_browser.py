"""The report in a real browser, opened from disk."""

import pytest

pytestmark = pytest.mark.slow


@pytest.fixture
def page(open_report, planted_study):
    return open_report(planted_study)


def test_every_picture_draws_and_the_page_fits_a_phone(page):
    assert page.evaluate("Promise.all([...document.images].map(image => image.decode())).then(all => all.length)") > 50
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize(
    ("link", "file"), [("#units a.save", "figures/units.svg"), ("text=/^sparsity.csv/", "tables/sparsity.csv")]
)
def test_figures_and_tables_can_be_saved(page, planted_study, link, file):
    with page.expect_download() as download:
        page.click(link)
    assert download.value.path().read_bytes() == (planted_study / file).read_bytes()
