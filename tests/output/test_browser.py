"""The HTML in Chromium, on a phone and on a desk."""

from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect, sync_playwright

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


@pytest.mark.parametrize("name", PAGES[:3])
def test_the_verdict_is_on_a_phones_first_screen(tab, reports, name):
    tab.set_viewport_size({"width": 360, "height": 640})
    tab.goto((reports / name).as_uri())
    expect(tab.locator(".flag")).to_be_in_viewport(ratio=1)
    assert tab.locator(".banner").first.inner_text().startswith(tab.locator(".flag").inner_text())


@pytest.mark.parametrize("device", ["phone", "desktop"])
def test_the_contents_and_the_card_lead_to_what_they_name(tab, reports, device):
    tab.set_viewport_size({"width": WIDTHS[device], "height": 800})
    tab.goto((reports / PAGES[1]).as_uri())
    tab.get_by_text("Contents", exact=True).click()
    links = tab.locator("nav a[href^='#'], .card a").all()
    assert len(links) >= 5 + 8 + tab.locator(".table[id], figure[id]").count()
    for link in links:
        link.focus()
        tab.keyboard.press("Enter")
        target = tab.locator(link.get_attribute("href"))
        expect(target).to_be_in_viewport()
        assert " ".join(target.text_content().split()).startswith(" ".join(link.text_content().split()))


def test_a_table_downloads_as_its_csv_file(tab, reports):
    report = reports / PAGES[1]
    tab.goto(report.as_uri())
    tab.get_by_text("Contents", exact=True).click()
    with tab.expect_download() as download:
        tab.get_by_role("link", name="coefficients.csv", exact=True).click()
    assert download.value.path().read_bytes() == (report.parent / "tables" / "coefficients.csv").read_bytes()


def test_the_browser_fetches_nothing_that_a_template_points_at(tab, clinic, overriding, server, tmp_path):
    style = overriding(f'<link rel="stylesheet" href="{server.url}/a.css"><img src="{server.url}/a.png" alt="Remote">')
    tab.goto(clinic(["age"], style=style).save(tmp_path / "report.html").as_uri())
    assert tab.get_by_alt_text("Remote").count() == 1
    assert server.asked == []


def test_every_link_to_a_file_leads_to_one_and_a_copy_that_travels_has_none(tab, reports, clinic, tmp_path):
    tab.goto((reports / PAGES[1]).as_uri())
    links = tab.locator("a.file").evaluate_all("links => links.map(link => link.href)")
    assert {link.rpartition(".")[2] for link in links} == {"pdf", "docx", "json", "html", "svg", "png"}
    assert all(Path(url2pathname(urlparse(link).path)).exists() for link in links)
    tab.locator(".top a").last.click()
    expect(tab.locator("h1")).to_be_in_viewport()
    tab.get_by_role("link", name="All reports").click()
    tab.locator("a[href$='report.html']").first.click()
    expect(tab.get_by_role("heading", name="What was found")).to_be_visible()
    tab.goto(clinic(["age"]).save(tmp_path / "alone.html").as_uri())
    assert not tab.locator("a.file, .files").count()


def test_a_wide_table_keeps_its_first_column_on_a_phone_and_pastes_in_step(tab, reports):
    tab.set_viewport_size({"width": WIDTHS["phone"], "height": 800})
    tab.goto((reports / PAGES[1]).as_uri())
    table = tab.locator(".dense").first
    table.evaluate("table => { table.parentNode.scrollIntoView(); table.parentNode.scrollLeft = 300 }")
    expect(table.get_by_role("rowheader", name="Intercept")).to_be_in_viewport(ratio=0.9)
    pasted = table.evaluate("table => { getSelection().selectAllChildren(table); return getSelection().toString() }")
    assert {line.count("\t") for line in pasted.splitlines() if "\t" in line} == {10}
