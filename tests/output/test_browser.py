"""The HTML in Chromium, on a phone and on a desk."""

import pytest
from playwright.sync_api import sync_playwright

PAGES = [
    "textbook/age_sbp/report.html",
    "clinic/synthetic_clinic/report.html",
    "house/styled/report.html",
    "sites/index.html",
]
WIDTHS = {"small phone": 320, "phone": 390, "tablet": 600, "desktop": 1280}
VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations.map(
    rule => `${rule.id}: ${rule.nodes.slice(0, 3).map(node => node.html.slice(0, 120))}`)"""


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def tab(browser):
    with browser.new_context() as context:
        yield context.new_page()


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_self_contained_and_never_scrolls_sideways(tab, reports, name):
    requested, complaints = [], []
    tab.on("request", lambda request: requested.append(request.url))
    tab.on("console", lambda message: complaints.append(message.text))
    for device, width in WIDTHS.items():
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto((reports / name).as_uri())
        assert tab.evaluate("document.documentElement.scrollWidth") <= width, device
        assert tab.evaluate("[...document.images].filter(image => !image.naturalWidth).length") == 0, device
    assert {url for url in requested if not url.startswith("data:")} == {(reports / name).as_uri()}
    assert complaints == []


@pytest.mark.parametrize("device", ["phone", "desktop"])
@pytest.mark.parametrize("name", PAGES)
def test_axe_finds_no_violation(tab, axe_source, reports, name, device):
    tab.set_viewport_size({"width": WIDTHS[device], "height": 800})
    tab.goto((reports / name).as_uri())
    tab.evaluate(axe_source)
    assert tab.evaluate(VIOLATIONS) == []


def test_the_browser_fetches_nothing_that_a_template_points_at(tab, clinic, overriding, server, tmp_path):
    style = overriding(f'<link rel="stylesheet" href="{server.url}/a.css"><img src="{server.url}/a.png" alt="Remote">')
    tab.goto(clinic(["age"], style=style).save(tmp_path / "report.html").as_uri())
    assert tab.get_by_alt_text("Remote").count() == 1
    assert server.asked == []
