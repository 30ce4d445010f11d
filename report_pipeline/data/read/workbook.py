"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from report_pipeline.data.layout.bounds import Header, Row, filled, find_header, names_to_find, with_whole_header
from report_pipeline.data.layout.grid import batches_of, find_layout, head_size, table_from_batches
from report_pipeline.data.names import header_key
from report_pipeline.data.parse.cells import cell_text, matches
from report_pipeline.data.parse.numbers import looks_numeric
from report_pipeline.data.read.percent_cells import Cell, percent_cells
from report_pipeline.data.table import Reading, Request, Table
from report_pipeline.errors import DataError, suggestion

# The last row of each cell that is merged downwards, by its first row and its column.
Merges = dict[tuple[int, int], int]
SUMMARY = re.compile(r"(?i)\b(summary|totals?|means|averages|overview|pivot)\b")


@dataclass(frozen=True)
class SheetHead:
    sheet: CalamineSheet
    merged: Merges
    head: list[Row]
    header: Header
    visible: bool


def read_workbook(raw: bytes, request: Request) -> Table:
    return _table_of(_choose(_sheets(raw, request), request), raw, request)


def read_every_sheet(raw: bytes, request: Request) -> dict[str, Table]:
    """The sheets in view that name any of the columns. A sheet that is itself called "all" holds the others' rows."""
    sheets = _sheets(raw, replace(request, options=request.options.model_copy(update={"sheet": None})))
    if whole := [found for found in sheets if header_key(found.sheet.name) == "all"]:
        return {"": _table_of(whole[0], raw, request)}
    wanted = [found for found in sheets if found.visible and (found.header.matched or not names_to_find(request))]
    skipped = ", ".join(found.sheet.name for found in sheets if found not in wanted)
    tables = {}
    for found in wanted or [_choose(sheets, request)]:
        try:
            if SUMMARY.search(found.sheet.name):
                raise DataError("by its name it sums up the others. Rename it if it holds subjects.")
            table = _table_of(found, raw, request)
        except DataError as error:
            raise DataError(f"sheet '{found.sheet.name}': {error.marked} Hide a sheet to leave it out.") from None
        tables[found.sheet.name] = replace(
            table, reading=table.reading + (("sheets skipped", skipped),) * bool(skipped)
        )
    return tables


def _sheets(raw: bytes, request: Request) -> list[SheetHead]:
    is_ods = raw.startswith(b"PK") and "content.xml" in zipfile.ZipFile(io.BytesIO(raw)).namelist()
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as workbook:
            return list(_candidates(workbook, not is_ods, request))
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise DataError(
                "a sheet spans over the limit of 100 million cells. Delete any stray cell far from the table, "
                "or save the table as CSV."
            ) from None
        raise DataError(
            "cannot be read as a workbook: it is damaged, has a password, or is another kind of document. "
            "Save it again as xlsx or CSV."
        ) from None


def _table_of(found: SheetHead, raw: bytes, request: Request) -> Table:
    reading: Reading = (("sheet", found.sheet.name),)
    if (percents := percent_cells(raw, found.sheet.name)) is None:
        percents, reading = set(), (*reading, ("cell formats", "unreadable, so any 45% is read as 0.45"))
    layout = find_layout(found.head, found.header, request)
    rows = islice(_rows(found.sheet, found.merged, percents), layout.first_row - 1, request.options.last_row)
    table = table_from_batches(batches_of(rows, len(layout.header)), layout, request, reading)
    # Unlike typed text, a cell with a percent format is surely an amount, however few its values.
    formatted = {position for _, position in percents}
    columns = dict(table.columns)
    for name, position in layout.chosen.named.items():
        if position in formatted and matches(columns[name].cells, r"\d%$").any():
            columns[name] = replace(columns[name], unit="%")
    return replace(table, columns=columns)


def _candidates(workbook: CalamineWorkbook, has_merges: bool, request: Request) -> Iterator[SheetHead]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name := request.options.sheet:
        names = [sheet.name for sheet in sheets]
        alike = [sheet for sheet in sheets if header_key(sheet.name) == header_key(name)]
        sheets = [sheet for sheet in alike if sheet.name == name] or alike
        if not sheets:
            hint = "Add `stack: site` to take them all. " if request.options.takes_every_sheet else ""
            raise DataError(f"data.sheet: there is no sheet '{name}'. {hint}{suggestion(name, names)}")
    for entry in sheets:
        sheet = workbook.get_sheet_by_name(entry.name, load_merged_cells=has_merges)
        ranges = sheet.merged_cell_ranges if has_merges else []
        merged = {(row, column): last for (row, column), (last, _) in ranges if last > row}
        head = list(islice(_rows(sheet, merged), head_size(request)))
        if any(map(filled, head)) and len(head) >= (request.options.header_row or 0):
            head = with_whole_header(head, request)
            yield SheetHead(sheet, merged, head, find_header(head, request), entry.visible == SheetVisibleEnum.Visible)


def _choose(candidates: list[SheetHead], request: Request) -> SheetHead:
    if not candidates:
        raise DataError("the sheet is empty, or ends above data.header_row. Check the file and data.sheet.")
    wanted = len(names_to_find(request))
    complete = [candidate for candidate in candidates if wanted and candidate.header.matched == wanted]
    complete = [candidate for candidate in complete if candidate.visible] or complete
    if len(complete) > 1:
        names = [candidate.sheet.name for candidate in complete]
        raise DataError(
            f"the sheets {', '.join(map(repr, names))} all have the model's columns. "
            f'Choose one with `data: {{sheet: "{names[0]}"}}`, '
            "or take them all with `data: {sheet: all, stack: site}`."
        )
    return max(candidates, key=lambda one: (one.header.matched, one.visible, _count_numbers(one), one.sheet.height))


def _count_numbers(candidate: SheetHead) -> float:
    """About how many numbers a sheet holds. A codebook or a page of notes may be larger than the data, but in words."""
    counts = (sum(map(looks_numeric, row)) for row in candidate.head)
    return sum(count for count in counts if count > 1) * max(candidate.sheet.height / len(candidate.head), 1)


def _rows(sheet: CalamineSheet, merged: Merges, percents: Collection[Cell] = ()) -> Iterator[Row]:
    """Every row from A1. A cell merged downwards gives its value to each row that it covers."""
    if sheet.start is None:
        return
    top, left = sheet.start
    percent_columns = {column for _, column in percents}
    running: dict[int, tuple[int, str]] = {}
    for index, cells in enumerate(sheet.iter_rows()):
        row = [""] * left + [cell if type(cell) is str else _as_text(cell) for cell in cells]
        for column in percent_columns:
            if (index, column) in percents and left <= column < len(row) and type(cells[column - left]) in (int, float):
                row[column] = f"{Decimal(row[column]).scaleb(2):f}%"
        if merged and index >= top:
            for column in range(len(row)):
                if (index, column) in merged:
                    running[column] = merged[index, column], row[column]
                elif column in running and index <= running[column][0]:
                    row[column] = running[column][1]
        yield row


def _as_text(cell: object) -> str:
    if not isinstance(cell, timedelta):
        return cell_text(cell)
    minutes, seconds = divmod(abs(cell).total_seconds(), 60)
    sign = "-" if cell.days < 0 else ""
    return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
