"""The config's column names matched to a source's headers."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from report_pipeline.config.terms import as_typed
from report_pipeline.data.follow_up import names_a_follow_up, names_a_status
from report_pipeline.data.limits import MOST_COLUMNS
from report_pipeline.data.names import header_key, names_a_grouping, tidy
from report_pipeline.data.parse.cells import is_text
from report_pipeline.data.parse.numbers import looks_numeric
from report_pipeline.data.parse.questions import raise_questions
from report_pipeline.data.table import Column, Reading, Request, Table
from report_pipeline.errors import DataError, nearest, private, suggestion

MARGIN_COLUMNS = 3
# How a column is listed when another has its name.
REPEATED_HEADER = re.compile(r" \(column (\d+)\)$")
# As REDCap names them in its raw export and in its export with labels.
REDCAP_HEADERS = {
    "event": ("redcap_event_name", "Event Name"),
    "instrument": ("redcap_repeat_instrument", "Repeat Instrument"),
    "instance": ("redcap_repeat_instance", "Repeat Instance"),
}


@dataclass(frozen=True)
class ChosenColumns:
    """The position of each column that the table keeps."""

    headers: tuple[str, ...]
    named: Mapping[str, int]
    margin: Sequence[int]
    spare: Sequence[int]
    redcap: Mapping[str, int]

    @property
    def positions(self) -> list[int]:
        return sorted({*self.named.values(), *self.margin, *self.spare, *self.redcap.values()})


def select_columns(given: Sequence[str], request: Request) -> ChosenColumns:
    require_few_columns(len(given))
    headers = [tidy(header) for header in given]
    named = _locate(headers, request)
    if request.on_header:
        request.on_header(headers, named)
    taken = set(named.values())
    others = [position for position in range(len(headers)) if position not in taken]
    timed = any(map(names_a_follow_up, request.columns))
    spare = sorted(
        (place for place in others if headers[place]),
        key=lambda at: (not (timed and names_a_status(headers[at])), not names_a_grouping(headers[at])),
    )
    redcap = {
        part: place for part, names in REDCAP_HEADERS.items() for place, name in enumerate(headers[:5]) if name in names
    }
    # The record comes first, after any row names.
    record = {"record": int(not headers[0])} if redcap else {}
    margin = [position for position in others if position < MARGIN_COLUMNS]
    return ChosenColumns(tuple(headers), named, margin, spare[: request.spare], redcap | record)


def build_table(
    chosen: ChosenColumns,
    column_at: Callable[[int], Column],
    reading: Reading = (),
    rows: NDArray[np.int64] | None = None,
) -> Table:
    """The table of the selected columns. Without `rows`, they count from 1."""
    columns = {position: column_at(position) for position in chosen.positions}
    size = max((len(column.cells) for column in columns.values()), default=0)
    return Table(
        {name: columns[position] for name, position in chosen.named.items()},
        np.arange(1, size + 1) if rows is None else rows,
        tuple(filter(is_text, (columns[position].cells for position in chosen.margin))),
        reading,
        headers=chosen.headers,
        spare={chosen.headers[position]: columns[position].cells for position in chosen.spare},
        redcap={part: columns[position].cells for part, position in chosen.redcap.items()},
    )


def _locate(headers: list[str], request: Request) -> dict[str, int]:
    """The position of each requested column. An exact spelling beats one that differs in case or spaces."""
    by_key: dict[str, list[int]] = defaultdict(list)
    for position, header in enumerate(headers):
        by_key[header_key(header)].append(position)
    found, questions = {}, []
    for name in dict.fromkeys((*request.columns, *(name for name in request.optional if header_key(name) in by_key))):
        try:
            found[name] = _position(name, headers, by_key.get(header_key(name), []), request)
        except DataError as error:
            questions.append(error.marked)
    # With optional columns there are other files, which may hold the variable.
    if not request.optional:
        for name, variable in request.variables.items():
            if header_key(name) not in by_key and not variable.position and name not in request.columns:
                questions.append(f"variables.{name} names no column. {_hint(name, headers)}")
    raise_questions(questions)
    if request.every_column:
        taken = set(found.values())
        for position, header in enumerate(headers):
            if header and position not in taken:
                repeated = headers.count(header) > 1 if len(by_key[header_key(header)]) > 1 else header in found
                found[f"{header} (column {position + 1})" if repeated else header] = position
        return dict(sorted(found.items(), key=lambda item: item[1]))
    return found


def require_few_columns(count: int) -> None:
    if count > MOST_COLUMNS:
        raise DataError(f"{count:,} columns is over the limit of {MOST_COLUMNS:,}. Export only the columns needed.")


def _hint(name: str, headers: list[str]) -> str:
    names = [header for header in headers if header]
    if "," in name and all(header_key(part) in map(header_key, names) for part in name.split(",")):
        return f"To name several columns, put them in brackets: [{name}]."
    if len(names) == 1 and header_key(name) in map(header_key, re.split(r'[,;|"]', names[0])):
        return "Each row is in one cell. Split it with the spreadsheet's Text to Columns, or use the original export."
    # A header often adds a unit to the name.
    if longer := [header for header in names if re.match(rf"(?i){re.escape(name)} ?[(\[]", header)]:
        return f"Did you mean '{longer[0]}'?"
    # Listing a row of data as the choices would show a subject.
    if not names or (any(map(looks_numeric, names)) and not nearest(name, names)):
        return "Check its spelling, and that the file has a header row; data.header_row names that row."
    return private(suggestion(name, names), "Check its spelling.")


def _position(name: str, headers: list[str], alike: list[int], request: Request) -> int:
    position = request.declared(name).position
    if position and (name in request.columns or position - 1 in alike):
        if position > len(headers):
            raise DataError(f"variables.{name}.position is {position}, but there are {len(headers)} columns.")
        return position - 1
    matches = [position for position in alike if headers[position] == tidy(name)] or alike
    if not matches:
        hint = f"{_hint(name, headers)} {request.notes.get(name, '')}".strip()
        raise DataError(f"there is no column '{name}' in the header. {hint}")
    if len(matches) > 1:
        raise DataError(
            f"columns {matches[0] + 1} and {matches[1] + 1} are both named '{name}'. Rename the duplicate, "
            f"or choose one with `variables: {{{as_typed(name)}: {{position: {matches[0] + 1}}}}}`."
        )
    return matches[0]
