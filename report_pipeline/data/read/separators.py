"""How a text file separates its cells: the way under which a row names the model's columns."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from report_pipeline.data.layout.bounds import Header, Row, filled, find_header, names_to_find, with_whole_header
from report_pipeline.data.layout.grid import head_size
from report_pipeline.data.layout.headers import require_few_columns
from report_pipeline.data.limits import HEAD_ROWS
from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.numbers import looks_numeric
from report_pipeline.data.table import Request

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "whitespace"}
SNIFFED_BYTES = 16_000
HEAD_BYTES = 1_000_000
# A first column that may itself count the rows.
COUNTER = re.compile(r"(?i)#|n|no\.?|nr\.?|num(ber)?|obs|row|index|case|sample|run|day|week|month|visit|time")


@dataclass(frozen=True)
class Syntax:
    separator: str
    quotes: bool = True
    padded: bool = False
    """Spaces stand between a separator and an opening quote."""
    aligned: bool = False
    """A run of tabs counts as one."""

    @property
    def name(self) -> str:
        return SEPARATORS.get(self.separator, self.separator)

    @property
    def is_plain(self) -> bool:
        return not (self.padded or self.aligned or self.separator == " ")

    def reader(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if self.separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        elif self.aligned:
            lines = (re.sub("\t+", "\t", line.strip()) for line in lines)
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=not self.is_plain)  # type: ignore[arg-type]


Split = tuple[Syntax, list[Row], Header]


def split_rows(text: bytes, syntax: Syntax) -> Iterator[list[str]]:
    return syntax.reader(_lines(text))


def single_spaced(text: bytes) -> bytes:
    """Whitespace-separated text with one space between cells, and none at the ends of a line."""
    text = text.replace(b"\t", b" ")
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b"\n ", b"\n").replace(b"\r ", b"\r").replace(b" \n", b"\n").replace(b" \r", b"\r").strip(b" ")


def offset_after(rows: int, text: bytes, syntax: Syntax) -> int:
    """Where the next row starts. Rows are not lines, since a quoted cell may hold line breaks."""
    reader: Any = split_rows(text, syntax)
    deque(islice(reader, rows), maxlen=0)
    return sum(len(line.encode()) for line in islice(_lines(text), reader.line_num))


def _lines(text: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")


def choose_syntax(text: bytes, request: Request) -> Split:
    """The syntax, the first rows as it splits them, and the header among those."""
    given = request.options.separator
    syntax, head, header = _split_head(text, given, request) if given else _best_split(text, request)
    if not request.options.header:
        return syntax, head, header
    body = [row for row in head[header.index + 1 :] if any(map(str.strip, row))]
    names = head[header.index]
    if syntax.separator == "\t" and _is_aligned(names, body):
        syntax = replace(syntax, aligned=True)
        head = list(islice(split_rows(text, syntax), len(head)))
    elif _has_row_names(names, body, syntax, text):
        head[header.index] = ["", *names]
    return syntax, head, header


def _best_split(text: bytes, request: Request) -> Split:
    wanted = len(names_to_find(request))
    partial: list[Split] = []
    has_names_to_go_by = wanted > 1 or (wanted and request.optional)
    for separator in SEPARATORS:
        if has_names_to_go_by and separator.encode() in text[:HEAD_BYTES]:
            _, head, header = attempt = _split_head(text, separator, request)
            # Spaces also split a title that mentions the columns, but then no row under it is as long.
            if separator == " " and all(len(row) < len(head[header.index]) for row in head[header.index + 1 :]):
                continue
            if header.matched == wanted:
                return attempt
            if header.matched and separator != " ":
                partial.append(attempt)
    if partial:
        return max(partial, key=lambda attempt: attempt[2].matched)
    return _split_head(text, _sniffed(text), request)


def _split_head(text: bytes, separator: str, request: Request) -> Split:
    syntax = Syntax(separator, request.options.quotes, padded=f'{separator} "'.encode() in text[:HEAD_BYTES])
    head: list[Row] = []
    for row in islice(split_rows(text, syntax), head_size(request)):
        require_few_columns(len(row))
        head.append(row)
    head = with_whole_header(head, request)
    return syntax, head, find_header(head, request)


def _sniffed(text: bytes) -> str:
    """Without column names to go by, as for `init`: the separator that gives the most rows one length."""

    def even_rows(separator: str) -> int:
        lengths = Counter(map(len, islice(split_rows(sample, Syntax(separator)), HEAD_ROWS)))
        return max((rows for length, rows in lengths.items() if length > 1), default=0)

    sample = text[:SNIFFED_BYTES].decode(errors="ignore").encode()
    # A comma may be a decimal mark, and a space part of a name or a date, so each yields to those before it.
    scores = {mark: even_rows(mark) * weight for mark, weight in {"\t": 4, ";": 4, "|": 3, ",": 3, " ": 1}.items()}
    return max(scores, key=scores.__getitem__) if any(scores.values()) else ","


def _is_aligned(names: Row, body: list[Row]) -> bool:
    complete = all(len(filled(row)) == len(filled(names)) for row in body)
    gaps = any(not cell for row in (names, *body) for cell in row[1:-1])
    return complete and gaps and any(len(row) != len(names) for row in body)


def _has_row_names(names: Row, body: list[Row], syntax: Syntax, text: bytes) -> bool:
    """R's write.table and a printed data frame start each row with a unique name that has no header."""
    longer = all(len(row) == len(names) + 1 for row in body) and any(row[-1].strip() for row in body)
    firsts = [row[0] for row in body]
    if not longer or len(set(firsts)) < len(firsts):
        return False
    # R quotes its header and its row names. Otherwise only a row count tells them from a last column with no name.
    if syntax.separator in " \t" and text.startswith(b'"'):
        return True
    if re.match(rb'"[^\n]*\n"', text) and all(looks_numeric(first) for first in firsts):
        return True
    counts = all(map(str.isdecimal, firsts)) and firsts[:3] in (["0", "1", "2"], ["1", "2", "3"])
    return counts and not (names_a_grouping(names[0]) or COUNTER.fullmatch(names[0].strip()))
