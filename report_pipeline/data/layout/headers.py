"""The config's column names matched to a source's headers."""

import re
from collections import defaultdict
from collections.abc import Sequence

from report_pipeline.data.limits import MOST_COLUMNS
from report_pipeline.data.names import header_key, tidy
from report_pipeline.data.parse.numbers import looks_numeric
from report_pipeline.data.table import Request
from report_pipeline.errors import DataError, suggestion

MARGIN_COLUMNS = 3
# How a column is listed when another has its name.
REPEATED_HEADER = re.compile(r" \(column (\d+)\)$")


def locate(headers: Sequence[str], request: Request) -> dict[str, int]:
    """The position of each requested column. An exact spelling beats one that differs in case or spaces."""
    require_few_columns(len(headers))
    headers = [tidy(header) for header in headers]
    by_key: dict[str, list[int]] = defaultdict(list)
    for position, header in enumerate(headers):
        by_key[header_key(header)].append(position)
    found = {name: _position(name, headers, by_key, request) for name in request.columns}
    for name, variable in request.variables.items():
        if header_key(name) not in by_key and not variable.position:
            raise DataError(f"variables.{name} names no column. {suggestion(name, filter(None, headers))}")
    if request.every_column:
        taken = set(found.values())
        for position, header in enumerate(headers):
            if header and position not in taken:
                repeated = headers.count(header) > 1 if len(by_key[header_key(header)]) > 1 else header in found
                found[f"{header} (column {position + 1})" if repeated else header] = position
        return dict(sorted(found.items(), key=lambda item: item[1]))
    return found


def margin_of(width: int, found: dict[str, int]) -> list[int]:
    return [position for position in range(min(width, MARGIN_COLUMNS)) if position not in found.values()]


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
    hint = suggestion(name, names)
    if not names or (any(map(looks_numeric, names)) and not hint.startswith("Did you mean")):
        return "Check its spelling, and that the file has a header row; data.header_row names that row."
    return hint


def _position(name: str, headers: list[str], by_key: dict[str, list[int]], request: Request) -> int:
    if position := request.declared(name).position:
        if position > len(headers):
            raise DataError(f"variables.{name}.position is {position}, but there are {len(headers)} columns.")
        return position - 1
    alike = by_key.get(header_key(name), [])
    matches = [position for position in alike if headers[position] == tidy(name)] or alike
    if not matches:
        raise DataError(f"there is no column '{name}' in the header. {_hint(name, headers)}")
    if len(matches) > 1:
        raise DataError(
            f"columns {matches[0] + 1} and {matches[1] + 1} are both named '{name}'. Rename the duplicate, "
            f"or choose one with `variables: {{{name}: {{position: {matches[0] + 1}}}}}`."
        )
    return matches[0]
