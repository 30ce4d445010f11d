"""An input to a table, by the reader that its content calls for, whatever its name says."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from report_pipeline.data.parse.identifiers import filled_down
from report_pipeline.data.read.redcap_rows import with_records
from report_pipeline.data.read.unpack import read_bytes, unpacked
from report_pipeline.data.sources import Input
from report_pipeline.data.table import Request, Table
from report_pipeline.errors import DataError

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
LABELLED_STARTS = {
    b"$FL2": "sav",
    b"$FL3": "sav",
    b"<stata_dta>": "dta",
    b"HEADER RECORD*******LIB": "xport",
    bytes(12) + b"\xc2\xea\x81\x60": "sas7bdat",
    # Before version 13, Stata files open with just a version, a byte order and a 1.
    **{bytes((version, order, 1)): "dta" for version in range(104, 116) for order in (1, 2)},
}
FOREIGN_STARTS = {
    b"%pdf": "a PDF",
    b"sqlite format 3": "an SQLite database (use data.sql)",
    b"<!doctype": "a web page",
    b"<html": "a web page",
    b"<table": "a web page",
    b"<?xml": "XML",
    b"arrow1": "a Feather file",
    b"rdx": "an R workspace",
    b"x\n\0\0": "an R object",
    b'[{"': "JSON",
    b'{"': "JSON",
}


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Put the source's name on every error raised while it is read."""
    try:
        yield
    except DataError as error:
        raise error.within(source) from None
    except MemoryError:
        raise DataError(f"{source}: does not fit in memory. Use fewer rows or a larger machine.") from None


def read_table(input: Input, request: Request) -> Table:
    if input.path is None:
        from report_pipeline.data.read.sql import read_query

        table = read_query(request)
    else:
        raw = read_bytes(input.path)
        table = replace(_parse(unpacked(raw), request), sha256=hashlib.sha256(raw).hexdigest())
    return _completed(table, request)


def read_sheets(input: Input, request: Request) -> dict[str, Table]:
    """The tables of a workbook by sheet. Any other file has one, without a name."""
    assert input.path is not None
    raw = read_bytes(input.path)
    if not (content := unpacked(raw)).startswith(WORKBOOK_STARTS):
        return {"": read_table(input, request)}
    from report_pipeline.data.read.workbook import read_every_sheet

    digest, tables = hashlib.sha256(raw).hexdigest(), read_every_sheet(content, request)
    return {name: _completed(replace(table, sha256=digest), request) for name, table in tables.items()}


def _completed(table: Table, request: Request) -> Table:
    table = with_records(filled_down(table, request), request)
    if request.options.dictionary:
        from report_pipeline.data.read.redcap import with_dictionary

        with naming(f"data.dictionary {request.options.dictionary.name}"):
            return with_dictionary(table, request.options.dictionary)
    return table


def _parse(raw: bytes, request: Request) -> Table:
    if raw.startswith(WORKBOOK_STARTS):
        from report_pipeline.data.read.workbook import read_workbook

        return read_workbook(raw, request)
    if raw.startswith(b"PAR1") and b"\x15" in raw[4:5]:
        from report_pipeline.data.read.parquet import read_parquet

        return read_parquet(raw, request)
    if kind := next((kind for start, kind in LABELLED_STARTS.items() if raw.startswith(start)), None):
        from report_pipeline.data.read.labelled import read_labelled

        return read_labelled(raw, kind, request)
    opening = raw[:64].lstrip(b"\xef\xbb\xbf \r\n").lower()
    if kind := next((kind for start, kind in FOREIGN_STARTS.items() if opening.startswith(start)), None):
        raise DataError(f"this is {kind}, not a table that can be read. Save the data as CSV or xlsx.")
    from report_pipeline.data.read.text import read_text

    return read_text(raw, request)
