"""Labels and choices from a REDCap data dictionary."""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from report_pipeline.data.names import header_key, tidy
from report_pipeline.data.read.encoding import decode
from report_pipeline.data.read.separators import Syntax, split_rows
from report_pipeline.data.read.unpack import read_bytes
from report_pipeline.data.table import Table
from report_pipeline.errors import DataError

# The first column's header, as downloaded from the website and from the API. The order of columns is fixed.
FIRST_HEADER = re.compile(rb'(?i)"?(?:variable / field name|field_name)"?([,;\t])')
FIXED_CHOICES = {"yesno": {"0": "No", "1": "Yes"}, "truefalse": {"0": "False", "1": "True"}}
CHECKBOX = {"0": "Unchecked", "1": "Checked"}


def with_dictionary(table: Table, path: Path) -> Table:
    fields = {header_key(name): (label, choices) for name, label, choices in _fields(read_bytes(path))}
    columns = dict(table.columns)
    for name, column in table.columns.items():
        label, choices = fields.get(header_key(name), ("", {}))
        column = replace(column, label=label or column.label)
        if choices and not pa.types.is_temporal(column.cells.type):
            column = replace(column, value_labels=choices, nominal=True, closed=True)
        columns[name] = column
    return replace(table, columns=columns, reading=(*table.reading, ("dictionary", path.name)))


def _fields(raw: bytes) -> Iterator[tuple[str, str, dict[str, str]]]:
    """Each exported column with its label and choices."""
    text = decode(raw, None)[0]
    if not (opening := FIRST_HEADER.match(text)):
        raise DataError("the first column is not 'Variable / Field Name'. Download the dictionary from REDCap as CSV.")
    for row in split_rows(text, Syntax(opening[1].decode())):
        name, _, _, kind, label, listed = [*row, *[""] * 6][:6]
        pairs = (choice.partition(",") for choice in listed.split("|") if choice.strip())
        choices = {code.strip(): _plain(meaning) or code.strip() for code, _, meaning in pairs}
        if kind == "checkbox":
            for code, meaning in choices.items():
                yield f"{name}___{re.sub('[-.]', '_', code)}", f"{_plain(label)}: {meaning}", CHECKBOX
        else:
            yield name, _plain(label), choices if kind in ("radio", "dropdown") else FIXED_CHOICES.get(kind, {})


def _plain(label: str) -> str:
    """REDCap's rich-text editor leaves HTML in labels."""
    return tidy(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", " ", label))).removesuffix(":")
