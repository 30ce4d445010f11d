"""Where the table stands in a sheet or a text file: its header, its units, and the notes under it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from report_pipeline.data.names import header_key
from report_pipeline.data.parse.cells import NUMBER_MARKERS
from report_pipeline.data.parse.numbers import is_measurement, looks_numeric
from report_pipeline.data.table import Request
from report_pipeline.errors import DataError

Row = Sequence[str]
# The line that SQL shells and Markdown draw under a header.
RULE = re.compile(r":?[-=]{2,}:?")
FOOTNOTE = re.compile(r"(?i)\s*([*†‡]|(notes?|sources?):)")
NO_RESULT = re.compile(r"(?i)(unk|unknown|n\.?/?[dk]|none|not|no|refused|declined|pending|lost|died|x+)\b")
MOST_SUBHEADERS = 2
SAMPLE_ROWS = 30


class LayoutError(DataError):
    """The table does not fill the file in the usual way. `remedy` holds the likeliest keys of `data` to settle it."""

    def __init__(self, message: str, remedy: Mapping[str, int] | None = None) -> None:
        super().__init__(message)
        self.remedy = remedy or {}


@dataclass(frozen=True)
class Header:
    index: int
    """Its place among the rows, from 0."""
    matched: int
    """How many of the requested columns it names."""
    is_data: bool = False
    """Whether it was only guessed, and it or a row above it looks like a subject's."""


def find_header(head: Sequence[Row], request: Request) -> Header:
    """The last row above the data that names every requested column, or else the likeliest one."""
    if not request.options.header:
        return Header(-1, 0)
    wanted = names_to_find(request)
    given = request.options.header_row
    if given and given > len(head):
        raise DataError(f"data.header_row is {given}, but there are only {len(head)} rows.")
    best = Header(given - 1 if given else -1, 0)
    for index in [given - 1] if given else range(len(head)):
        if best.matched == len(wanted) and (not wanted or any(map(is_measurement, filled(head[index])))):
            break
        matched = len(wanted & {header_key(cell) for cell in head[index] if cell})
        if matched > best.matched or matched == len(wanted):
            best = Header(index, matched)
    return best if best.index >= 0 else _guess_header(head)


def with_whole_header(head: list[Row], request: Request) -> list[Row]:
    """A header of two rows as one. A column is named by the lower cell, by the upper if that is blank, or by both."""
    wanted, header = names_to_find(request), find_header(head, request)
    if header.matched == len(wanted):
        return head
    for lower in (header.index, header.index + 1):
        if 0 < lower < len(head):
            names, group = [], ""
            for above, below in zip_longest(head[lower - 1], head[lower], fillvalue=""):
                group = above.strip() or group
                both = (f"{group} {below}", f"{below} {group}") if below.strip() else ()
                names.append(next((name for name in both if header_key(name) in wanted), below.strip() or above))
            if wanted <= set(map(header_key, names)):
                return [*head[:lower], names, *head[lower + 1 :]]
    return head


def names_to_find(request: Request) -> set[str]:
    named = request.columns if request.options.header else ()
    return {header_key(name) for name in named if not request.declared(name).position}


def _guess_header(head: Sequence[Row]) -> Header:
    """The first row about as full as the table and mostly words; the next, if that one names more columns."""
    sizes = [len(filled(row)) for row in head]
    if not any(sizes):
        raise DataError("the file is empty. Export it again.")
    usual = sorted(size for size in sizes if size)[sum(map(bool, sizes)) * 3 // 4]
    full = [index for index, size in enumerate(sizes) if size > 0.6 * usual]
    wordy = [index for index in full if 2 * sum(map(looks_numeric, filled(head[index]))) <= sizes[index]]
    first = wordy[0] if wordy else full[0]
    names_more = first + 1 in wordy and sizes[first + 1] > sizes[first] and not any(map(looks_numeric, head[first + 1]))
    index = first + 1 if names_more else first
    return Header(index, 0, any(_is_subject(head[at], head[at + 1 :]) for at in full[:3] if at <= index))


def _is_subject(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row has numbers and no names above the columns of numbers. Years in order are names."""
    cells = filled([row[at] for at in numeric_columns(below, range(len(row)))])
    are_years = len(cells) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells) and cells == sorted(cells)
    are_numbers = all(looks_numeric(cell) or cell.lower() in NUMBER_MARKERS for cell in cells)
    return bool(cells) and are_numbers and not are_years


def numeric_columns(body: Sequence[Row], positions: Iterable[int]) -> list[int]:
    """Those of the positions that hold mostly numbers in the first rows."""
    columns = {at: filled([row[at] for row in body[:SAMPLE_ROWS] if at < len(row)]) for at in positions}
    written = {at: [cell for cell in cells if cell.lower() not in NUMBER_MARKERS] for at, cells in columns.items()}
    return [at for at, cells in written.items() if 2 * sum(map(is_measurement, cells)) > len(cells)]


def count_subheaders(body: Sequence[Row]) -> int:
    """How many rows under the header hold units or question texts, and no subject."""
    sample = body[MOST_SUBHEADERS:SAMPLE_ROWS] if len(body) > 2 * MOST_SUBHEADERS else body[1:]
    count = 0
    while count < min(MOST_SUBHEADERS, len(body) - 1) and is_heading(body[count], sample):
        count += 1
    return count


def is_heading(row: Row, sample: Sequence[Row]) -> bool:
    """Whether a row holds names or units, and nothing like the subjects of the sample."""
    if filled(row) and all(map(RULE.fullmatch, filled(row))):
        return True
    if any(is_measurement(cell) or NO_RESULT.match(cell) for cell in filled(row)):
        return False
    above_numbers = False
    for position, cell in enumerate(row):
        below = [other[position].strip() for other in sample if position < len(other)]
        below = [text for text in below if text.lower() not in NUMBER_MARKERS]
        if cell.strip().lower() in NUMBER_MARKERS or not below:
            continue
        if cell.strip() in below or _shape(cell) in (_shape(text) for text in below if re.search(r"\d", text)):
            return False
        if 2 * sum(map(looks_numeric, below)) > len(below):
            above_numbers = True
    return above_numbers


def _shape(cell: str) -> str:
    """P001 and P017 have one shape, so a row that starts with either is a subject's."""
    return re.sub(r"\d+", "0", cell.strip())


def is_note(row: Row, after_gap: bool, requested: Sequence[int]) -> bool:
    """Whether a row at the foot of the table is a remark or a key to the codes."""
    cells = filled(row)
    if len(cells) == 1 and not looks_numeric(cells[0]) and row[0].strip():
        # One word may be a subject of whom nothing else is known.
        return after_gap or not (re.fullmatch(r"[\w-]+", cells[0]) or cells[0].lower() in NUMBER_MARKERS)
    if len(cells) == 1 and not is_measurement(cells[0]) and (FOOTNOTE.match(cells[0]) or len(cells[0].split()) > 2):
        return True
    used = filled([row[position] for position in requested if position < len(row)])
    if after_gap or FOOTNOTE.match(row[0]):
        return not any(map(is_measurement, used))
    return not used and not row[0].strip() and not any(map(is_measurement, cells))


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]
