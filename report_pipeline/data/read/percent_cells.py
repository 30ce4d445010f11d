"""Which cells of a sheet are shown as percentages. Calamine gives their values, 0.45 for 45%, but no formats."""

import io
import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree

# By row and column, from 0.
Cell = tuple[int, int]
# A % in quotes, in brackets or after a backslash is only printed.
LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].')
BUILT_IN_PERCENT = {"9", "10"}
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


def percent_cells(raw: bytes, sheet: str) -> set[Cell] | None:
    """None where the formats cannot be read, though the values could."""
    try:
        return _in_workbook(raw, sheet)
    except MemoryError:
        raise
    except Exception:  # The libraries fail on an unusual file in many ways.
        return None


def _in_workbook(raw: bytes, sheet: str) -> set[Cell]:
    if not raw.startswith(b"PK"):
        return set(_in_xls(raw, sheet))
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        if "content.xml" in archive.namelist():
            return set(_in_ods(archive.read("content.xml"), sheet))
        return set(_in_xlsx(archive, sheet)) if "xl/styles.xml" in archive.namelist() else set()


def _is_percent(form: str) -> bool:
    return "%" in LITERALS.sub("", form)


def _elements(xml: bytes, tag: str) -> Iterator[etree._Element]:
    """Each element in turn, freed once it has been looked at."""
    for _, element in etree.iterparse(io.BytesIO(xml), tag=tag, resolve_entities=False):
        yield element
        element.clear()


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[Cell]:
    def part(name: str) -> etree._Element:
        return etree.fromstring(archive.read(name), etree.XMLParser(resolve_entities=False))

    styles = part("xl/styles.xml")
    custom = {form.get("numFmtId"): form.get("formatCode", "") for form in styles.iterfind("{*}numFmts/{*}numFmt")}
    forms = BUILT_IN_PERCENT - set(custom) | {number for number, form in custom.items() if _is_percent(form)}
    chosen = {str(at) for at, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")) if style.get("numFmtId") in forms}
    if not chosen:
        return
    (link,) = part("xl/workbook.xml").xpath("//*[local-name()='sheet'][@name=$name]/@*[local-name()='id']", name=sheet)
    (target,) = part("xl/_rels/workbook.xml.rels").xpath("//*[@Id=$link]/@Target", link=link)
    number = 0
    for row in _elements(archive.read(posixpath.join("/xl", target).lstrip("/")), "{*}row"):
        number = int(row.get("r") or number + 1)
        for place, cell in enumerate(row):
            if cell.get("s", "0") in chosen:
                letters = cell.get("r", "").rstrip("0123456789")
                column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))
                yield number - 1, column - 1 if letters else place


def _in_ods(content: bytes, sheet: str) -> Iterator[Cell]:
    if b'"percentage"' not in content:
        return
    top = 0
    for row in _elements(content, ODS_TABLE + "table-row"):
        if next(row.iterancestors(ODS_TABLE + "table")).get(ODS_TABLE + "name") == sheet:
            height, left = int(row.get(ODS_TABLE + "number-rows-repeated", 1)), 0
            for cell in row:
                width = int(cell.get(ODS_TABLE + "number-columns-repeated", 1))
                if cell.get(ODS_TYPE) == "percentage":
                    yield from ((top + down, left + across) for down in range(height) for across in range(width))
                left += width
            top += height


def _in_xls(raw: bytes, name: str) -> Iterator[Cell]:
    from xlrd.book import XL_WORKBOOK_GLOBALS, Book

    class WithoutTexts(Book):
        """xlrd cannot join an emoji that is split between two records, and the texts are not needed here."""

        def handle_sst(self, data: bytes) -> None:
            self._sharedstrings: dict[int, str] = defaultdict(str)

    book = WithoutTexts()
    book.biff2_8_load(
        file_contents=raw, formatting_info=True, on_demand=True, logfile=io.StringIO(), ignore_workbook_corruption=True
    )
    book.biff_version = book.getbof(XL_WORKBOOK_GLOBALS)
    book.parse_globals()
    forms = {key for key, form in book.format_map.items() if _is_percent(form.format_str or "")}
    if chosen := {place for place, style in enumerate(book.xf_list) if style.format_key in forms}:
        book._sheet_list = [None] * len(book.sheet_names())
        sheet = book.sheet_by_name(name)
        for row in range(sheet.nrows):
            yield from ((row, at) for at in range(sheet.row_len(row)) if sheet.cell_xf_index(row, at) in chosen)
