"""The Word file: the page's content in native, editable form."""

import base64
import io
import subprocess
import zipfile

import docx
import pytest
from bs4 import BeautifulSoup
from PIL import Image
from pypdf import PdfReader

from report_pipeline.render.html.page import SCREEN_ONLY


def html_of(report):
    """Without what only a screen needs."""
    html = BeautifulSoup(SCREEN_ONLY.sub("", (report / "report.html").read_text(encoding="utf-8")), "lxml")
    for tag in html.select("nav, .flag, .top"):
        tag.extract()
    return html


def squeezed(text):
    return "".join(text.split())


def convert(libreoffice, kind, source, folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [libreoffice, profile, "--headless", "--convert-to", kind, "--outdir", folder, source]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    return (folder / source.name).with_suffix("." + kind.partition(":")[0])


@pytest.fixture
def from_template(clinic, overriding, tmp_path):
    def document(methods, **others):
        return docx.Document(clinic(["age"], style=overriding(methods, **others)).save(tmp_path / "report.docx"))

    return document


def test_libreoffice_reads_the_same_text_as_the_html(libreoffice, reports, tmp_path):
    for report in (reports / "textbook" / "age_sbp", reports / "house" / "styled"):
        text = convert(libreoffice, "txt:Text (encoded):UTF8", report / "report.docx", tmp_path)
        assert squeezed(text.read_text(encoding="utf-8-sig")) == squeezed(html_of(report).body.get_text())


def test_libreoffice_lays_out_numbered_pages_with_the_summary_first(libreoffice, reports, tmp_path):
    report = reports / "clinic" / "synthetic_clinic"
    pdf = PdfReader(convert(libreoffice, "pdf", report / "report.docx", tmp_path))
    pages = [squeezed(page.extract_text()) for page in pdf.pages]
    passed = html_of(report).select(".passed")[-1].contents[-1]  # After the tick, which pypdf reads out of order.
    assert "Whatwasfound" in pages[0] and squeezed(passed) in pages[0]
    assert "Table1." not in pages[0]
    for number, text in enumerate(pages, 1):
        assert f"Page{number}of{len(pages)}" in text
        assert squeezed(html_of(report).title.text) in text


def test_paragraphs_keep_their_words_and_spaces(report):
    written = {paragraph.text for paragraph in docx.Document(report / "report.docx").paragraphs}
    expected = {" ".join(tag.get_text().split()) for tag in html_of(report).select("p, figcaption") if not tag.br}
    assert expected - {""} <= {" ".join(text.split()) for text in written}
    assert not [text for text in written if "  " in text or text != text.strip(" ")]


def test_headings_and_captions_have_words_own_styles(report):
    html, paragraphs = html_of(report), docx.Document(report / "report.docx").paragraphs
    styled = [(paragraph.style.name, squeezed(paragraph.text)) for paragraph in paragraphs]
    for name, style in {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "caption": "Caption"}.items():
        expected = [squeezed(tag.text) for tag in html.find_all(name)]
        assert expected
        assert [text for used, text in styled if used == style] == expected


def test_tables_are_native_with_a_repeating_header_and_fill_the_text_width(report):
    document, sources = docx.Document(report / "report.docx"), html_of(report).find_all("table")
    section = document.sections[0]
    assert len(sources) > 5
    for table, source in zip(document.tables, sources, strict=True):
        rows = [row.find_all(["th", "td"]) for row in source.find_all("tr")]
        cells = [[squeezed(cell.text) for cell in row for _ in range(int(cell.get("colspan", 1)))] for row in rows]
        heads = len(source.thead.find_all("tr"))
        assert [[squeezed(cell.text) for cell in row.cells] for row in table.rows] == cells
        assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows] == [
            n < heads for n in range(len(rows))
        ]
        to_right = [cell.paragraphs[0].style.name == "Table Number" for cell in table.rows[heads - 1].cells]
        assert to_right == ["t" not in heading.get("class", ()) for heading in rows[heads - 1]]
        width = sum(column.width for column in table.columns)
        assert width == pytest.approx(section.page_width - section.left_margin - section.right_margin, rel=0.01)


def test_the_cards_lines_link_to_bookmarks(report):
    body = docx.Document(report / "report.docx").element.body
    linked = set(body.xpath(".//w:hyperlink/@w:anchor"))
    assert (
        {link["href"][1:] for link in html_of(report).select(".card a")}
        <= linked
        <= set(body.xpath(".//w:bookmarkStart/@w:name"))
    )


def test_every_picture_has_its_alt_text(report):
    shapes = docx.Document(report / "report.docx").inline_shapes
    expected = [image["alt"] for image in html_of(report).find_all("img")]
    assert len(expected) >= 4 and all(expected)
    assert [shape._inline.docPr.get("descr") for shape in shapes] == expected


def test_the_house_style_reaches_the_word_file(reports):
    report = reports / "house" / "styled"
    document = docx.Document(report / "report.docx")
    section, properties = document.sections[0], document.core_properties
    assert (section.page_width.inches, section.page_height.inches) == pytest.approx((8.5, 11))
    assert (properties.author, properties.language) == ("A. Analyst", "en")
    assert properties.title == html_of(report).title.text[:255]
    assert section.first_page_header._element.xpath(".//w:pBdr/w:bottom/@w:color") == ["f2c200"]
    assert document.inline_shapes[0].width.mm == pytest.approx(45, abs=0.1)


def test_a_caution_is_shaded_unlike_a_sound_verdict(reports):
    def shade(report, opening):
        paragraphs = docx.Document(reports / report / "report.docx").paragraphs
        (banner,) = (paragraph for paragraph in paragraphs if paragraph.text.startswith(opening))
        (fill,) = banner.style.element.xpath("w:pPr/w:shd/@w:fill")
        return fill

    assert shade("textbook/age_sbp", "▲ Caution") != shade("clinic/synthetic_clinic", "✓ Sound")


def test_a_templates_emphasis_links_and_lists_carry_over(from_template):
    document = from_template(
        "<p>CO<sub>2</sub> per m<sup>2</sup>, <em>see <b>the</b></em>\n <a href='#x'>protocol</a><!-- draft --></p>"
        "<style>p { margin: 0 }</style><p hidden>unseen</p>"
        "<ol><li>one<ul><li>inner</li></ul><li>two</ol><ol><li>anew</ol>loose &#1;text"
    )
    line, *items, loose = document.paragraphs[-6:]
    fonts = {run.text.strip(): run.font for run in line.runs}
    assert (line.text, loose.text) == ("CO2 per m2, see the protocol", "loose text")
    assert [run.font.subscript for run in line.runs if run.text == "2"] == [True, False]
    assert fonts["2"].superscript
    assert (fonts["see"].italic, fonts["see"].bold, fonts["the"].italic, fonts["the"].bold) == (True, None, True, True)
    assert [(item.text, item.style.name) for item in items] == [
        ("one", "List Number"),
        ("inner", "List Bullet 2"),
        ("two", "List Number"),
        ("anew", "List Number"),
    ]
    one, _, two, anew = (item._p.pPr.numPr.numId.val for item in items)
    assert one == two != anew


def test_a_templates_merged_and_ragged_cells_make_a_regular_grid(from_template):
    document = from_template(
        "<table></table><table><tr><th colspan=2>ab<th>c<tr><td rowspan=2>d<td>e<td><p>f<p>g<tr><td>h</table>"
        "<table><tr><td>next</table>"
    )
    merged, following = document.tables
    assert [[cell.text for cell in row.cells] for row in merged.rows] == [
        ["ab", "ab", "c"],
        ["d", "e", "f\ng"],
        ["d", "h", ""],
    ]
    assert merged._tbl.getnext() is not following._tbl


def test_a_templates_own_picture_is_embedded_and_a_broken_one_gives_its_alt_text(from_template):
    picture = io.BytesIO()
    Image.new("RGB", (4000, 1000)).save(picture, "PNG")
    uri = "data:image/png;base64," + base64.b64encode(picture.getvalue()).decode()
    document = from_template(f'<img src="{uri}" alt="Seal"><p><img src="{uri[:46]}" alt="Torn">')
    (shape,) = document.inline_shapes
    assert shape.width == pytest.approx(4 * shape.height, rel=0.001)
    assert shape.width < document.sections[0].page_width
    assert document.paragraphs[-1].text == "Torn"


def test_an_overriding_stylesheet_restyles_the_word_file(from_template):
    document = from_template("<h2>Own</h2>", **{"print.css": "h1, h2 { font-size: 21pt; color: rgb(0 128 0) }"})
    font = document.paragraphs[-1].style.font
    assert (font.size.pt, str(font.color.rgb)) == (21, "008000")


def test_a_title_too_long_for_a_property_is_whole_on_the_page(clinic, tmp_path):
    title = "A long title. " * 30 + "End"
    path = clinic(["age"], title=title, style={"author": "A\x07B", "sections": ["summary"]}).save(tmp_path / "r.docx")
    document = docx.Document(path)
    assert title in [paragraph.text for paragraph in document.paragraphs]
    assert (document.core_properties.title, document.core_properties.author) == (title[:255], "A B")
    assert zipfile.ZipFile(path).testzip() is None
