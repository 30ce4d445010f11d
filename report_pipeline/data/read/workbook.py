"""Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from report_pipeline.data.layout.bounds import Header, Row, filled, find_header, names_to_find, with_whole_header
from report_pipeline.data.layout.grid import batches_of, find_layout, head_size, table_from_batches
from report_pipeline.data.names import header_key
from report_pipeline.data.parse.cells import cell_text
from report_pipeline.data.table import Request, Table
from report_pipeline.errors import DataError, suggestion

# The last row of each cell that is merged downwards, by its first row and its column.
Merges = dict[tuple[int, int], int]


@dataclass(frozen=True)
class SheetHead:
    sheet: CalamineSheet
    merged: Merges
    head: list[Row]
    header: Header
    visible: bool


def read_workbook(raw: bytes, request: Request) -> Table:
    is_ods = raw.startswith(b"PK") and "content.xml" in zipfile.ZipFile(io.BytesIO(raw)).namelist()
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as workbook:
            chosen = _choose(list(_candidates(workbook, not is_ods, request)), request)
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
    layout = find_layout(chosen.head, chosen.header.index, request)
    rows = islice(_rows(chosen.sheet, chosen.merged), layout.first_row - 1, request.options.last_row)
    return table_from_batches(batches_of(rows, len(layout.header)), layout, request, (("sheet", chosen.sheet.name),))


def _candidates(workbook: CalamineWorkbook, has_merges: bool, request: Request) -> Iterator[SheetHead]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if name := request.options.sheet:
        names = [sheet.name for sheet in sheets]
        sheets = [sheet for sheet in sheets if sheet.name == name] or [
            sheet for sheet in sheets if header_key(sheet.name) == header_key(name)
        ]
        if not sheets:
            raise DataError(f"data.sheet: there is no sheet '{name}'. {suggestion(name, names)}")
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
            f'Choose one with `data: {{sheet: "{names[0]}"}}`.'
        )
    return max(candidates, key=lambda one: (one.header.matched, one.visible, one.sheet.height * one.sheet.width))


def _rows(sheet: CalamineSheet, merged: Merges) -> Iterator[Row]:
    """Every row from A1. A cell merged downwards gives its value to each row that it covers."""
    if sheet.start is None:
        return
    top, left = sheet.start
    running: dict[int, tuple[int, str]] = {}
    for index, cells in enumerate(sheet.iter_rows()):
        row = [""] * left + [cell if type(cell) is str else cell_text(cell) for cell in cells]
        for column in range(len(row)) if merged and index >= top else ():
            if (index, column) in merged:
                running[column] = merged[index, column], row[column]
            elif column in running and index <= running[column][0]:
                row[column] = running[column][1]
        yield row
