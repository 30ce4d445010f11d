"""Where the table stands in a sheet or a text file: its header, its units, and the notes under it."""

import re
from collections.abc import Sequence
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


@dataclass(frozen=True)
class Header:
    index: int
    """Its place among the rows, from 0."""
    matched: int
    """How many of the requested columns it names."""


def find_header(head: Sequence[Row], request: Request) -> Header:
    """The last row above the data that names every requested column, or else the likeliest one."""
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
    return best if best.index >= 0 else Header(_guess_header(head), 0)


def with_whole_header(head: list[Row], request: Request) -> list[Row]:
    """A header of two rows as one: where the lower row is blank, the column's name is in the upper."""
    wanted, header = names_to_find(request), find_header(head, request)
    for lower in (header.index, header.index + 1) if 0 < header.matched < len(wanted) else ():
        if 0 < lower < len(head) and not any(map(is_measurement, filled(head[lower]))):
            pairs = zip_longest(head[lower - 1], head[lower], fillvalue="")
            names = [below if below.strip() else above for above, below in pairs]
            if wanted <= set(map(header_key, names)):
                return [*head[:lower], names, *head[lower + 1 :]]
    return head


def names_to_find(request: Request) -> set[str]:
    return {header_key(name) for name in request.columns if not request.declared(name).position}


def _guess_header(head: Sequence[Row]) -> int:
    """The first row about as full as the table and mostly words; the next, if that one names more columns."""
    sizes = [len(filled(row)) for row in head]
    if not any(sizes):
        raise DataError("the file is empty. Export it again.")
    usual = sorted(size for size in sizes if size)[sum(map(bool, sizes)) * 3 // 4]
    full = [index for index, size in enumerate(sizes) if size > 0.6 * usual]
    wordy = [index for index in full if 2 * sum(map(looks_numeric, filled(head[index]))) <= sizes[index]]
    first = wordy[0] if wordy else full[0]
    names_more = first + 1 in wordy and sizes[first + 1] > sizes[first] and not any(map(looks_numeric, head[first + 1]))
    return first + 1 if names_more else first


def count_subheaders(body: Sequence[Row]) -> int:
    """How many rows under the header hold units or question texts, and no subject."""
    sample = body[MOST_SUBHEADERS:SAMPLE_ROWS] if len(body) > 2 * MOST_SUBHEADERS else body[1:]
    count = 0
    while count < min(MOST_SUBHEADERS, len(body) - 1) and _is_subheader(body[count], sample):
        count += 1
    return count


def _is_subheader(row: Row, sample: Sequence[Row]) -> bool:
    if filled(row) and all(map(RULE.fullmatch, filled(row))):
        return True
    if any(is_measurement(cell) or NO_RESULT.match(cell) for cell in filled(row)):
        return False
    above_numbers = []
    for position, cell in enumerate(row):
        below = [other[position].strip() for other in sample if position < len(other)]
        below = [text for text in below if text.lower() not in NUMBER_MARKERS]
        if cell.strip().lower() in NUMBER_MARKERS or not below:
            continue
        if cell.strip() in below or _shape(cell) in map(_shape, filter(re.compile(r"\d").search, below)):
            return False
        if 2 * sum(map(looks_numeric, below)) > len(below):
            above_numbers.append(cell.strip())
    return bool(above_numbers)


def _shape(cell: str) -> str:
    """P001 and P017 have one shape, so a row that starts with either is a subject's."""
    return re.sub(r"\d+", "0", cell.strip())


def is_note(row: Row, after_gap: bool, requested: Sequence[int]) -> bool:
    """Whether a row at the foot of the table is a remark or a key to the codes."""
    cells = filled(row)
    if len(cells) == 1 and not looks_numeric(cells[0]) and row[0].strip():
        # One word may be a subject of whom nothing else is known.
        return after_gap or not (re.fullmatch(r"[\w-]+", cells[0]) or cells[0].lower() in NUMBER_MARKERS)
    used = filled([row[position] for position in requested if position < len(row)])
    if after_gap or FOOTNOTE.match(row[0]):
        return not any(map(is_measurement, used))
    return not used and not row[0].strip() and not any(map(is_measurement, cells))


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]
