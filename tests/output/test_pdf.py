"""The PDF as an archive and a screen reader need it."""

import os
import subprocess
from io import BytesIO
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from pypdf import PdfReader

from report_pipeline.render.html.page import SCREEN_ONLY
from report_pipeline.render.pdf import write_pdf

pytestmark = pytest.mark.usefixtures("pango")


def html_of(report):
    return BeautifulSoup(SCREEN_ONLY.sub("", (report / "report.html").read_text(encoding="utf-8")), "lxml")


def flattened(outline):
    return [title for item in outline for title in (flattened(item) if isinstance(item, list) else [item.title])]


def structure(node):
    node = node.get_object()
    if isinstance(node, list):
        return [element for child in node for element in structure(child)]
    return [node, *structure(node["/K"])] if isinstance(node, dict) and "/K" in node else []


def test_verapdf_passes_every_report_as_pdf_a_2a(verapdf, reports):
    files = sorted(reports.glob("*/*/report.pdf"))
    assert {file.parts[-3] for file in files} == {"textbook", "clinic", "sites", "house"}
    # conda-forge puts Java beside veraPDF.
    path = os.pathsep.join([str(Path(verapdf).parent), os.environ["PATH"]])
    command = [verapdf, "--flavour", "2a", "--format", "text", "--verbose", *files]
    done = subprocess.run(command, env=os.environ | {"PATH": path}, capture_output=True, text=True, check=False)
    assert sorted(done.stdout.splitlines()) == sorted(f"PASS {file} 2a" for file in files), done.stdout + done.stderr


def test_every_heading_is_a_bookmark(report):
    headings = [tag.get_text().split() for tag in html_of(report).find_all(["h1", "h2", "h3"])]
    assert ["Methods"] in headings
    assert [title.split() for title in flattened(PdfReader(report / "report.pdf").outline)] == headings


def test_no_check_or_table_is_printed_twice_or_lost(report):
    printed = "".join("".join(page.extract_text().split()) for page in PdfReader(report / "report.pdf").pages)
    texts = ["".join(tag.get_text().split()) for tag in html_of(report).select("caption, p.test")]
    assert len(texts) > 10
    assert [text for text in texts if printed.count(text) != 1] == []


def test_every_picture_is_tagged_with_its_alt_text(report):
    tagged = structure(PdfReader(report / "report.pdf").root_object["/StructTreeRoot"])
    described = [image["alt"] for image in html_of(report).find_all("img")]
    assert len(described) > 2
    assert all(described)
    assert sorted(element["/Alt"] for element in tagged if "/Alt" in element) == sorted(described)


def test_the_cards_lines_link_to_their_checks_and_a_typed_hyphen_finds_the_tests(report):
    pdf = PdfReader(report / "report.pdf")
    linked = {annotation.get_object()["/Dest"] for annotation in pdf.pages[0]["/Annots"]}
    assert {link["href"][1:] for link in html_of(report).select(".card a")} == linked <= set(pdf.named_destinations)
    text = " ".join(page.extract_text() for page in pdf.pages)
    for name in ("Shapiro-Wilk", "Anderson-Darling", "Kolmogorov-Smirnov", "Breusch-Pagan", "Durbin-Watson"):
        assert name in text


def test_the_main_figure_is_vector_and_saved_for_a_journal(reports):
    report = reports / "clinic" / "synthetic_clinic"
    assert "Age, per 10" in PdfReader(report / "report.pdf").pages[0].extract_text()
    assert html_of(report).select_one("#figure-1 img")["src"].startswith("data:image/svg+xml")
    assert {"forest.svg", "forest.png"} <= {path.name for path in report.glob("figures/*")}


def test_the_only_fonts_are_ours_and_embedded(report):
    pages = PdfReader(report / "report.pdf").pages
    fonts = [font.get_object() for page in pages for font in page["/Resources"]["/Font"].values()]
    assert fonts
    for font in fonts:
        assert font["/BaseFont"].partition("+")[2].startswith(("Report-Sans", "Report-Fallback"))
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_the_house_style_and_other_alphabets_reach_the_pdf(reports):
    pdf = PdfReader(reports / "house" / "styled" / "report.pdf")
    text = " ".join(" ".join(page.extract_text() for page in pdf.pages).split())
    assert {(page.mediabox.width, page.mediabox.height) for page in pdf.pages} == {(612, 792)}
    assert (pdf.metadata.author, pdf.root_object["/Lang"]) == ("A. Analyst", "en")
    for words in ("Hôpital <Saint> Éloi", "κατά την πρώτη", "указанный в медицинской", "<b>intake</b> & $cost$"):
        assert words in text


def test_a_table_that_is_only_for_the_screen_leaves_nothing_behind(report):
    printed = SCREEN_ONLY.sub("", (report / "report.html").read_text(encoding="utf-8"))
    assert printed.count("<table") == printed.count("</table>") > 0
    assert "/screen" not in printed.partition("<body")[2]


def test_a_line_that_is_just_full_before_bold_words_is_not_broken_after_its_first_word():
    text = "There are too few earlier data, <strong>so</strong> far."
    page = "".join(f'<p style="width: {width}px">{text}</p>' for width in range(170, 230))
    pdf = PdfReader(BytesIO(write_pdf(page, 'p { font: 16px "Report Sans"; }', {})))
    lines = [line.strip() for each in pdf.pages for line in each.extract_text().splitlines()]
    assert sum(line.startswith("There are") for line in lines) == 60
