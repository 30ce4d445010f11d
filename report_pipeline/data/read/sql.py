"""A database query, read-only. The URL comes from the environment and appears in no message."""

import hashlib
import os
import re
import sqlite3
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import pyarrow as pa

from report_pipeline.data.layout.headers import build_table, select_columns
from report_pipeline.data.parse.cells import cell_text
from report_pipeline.data.read.frame import from_python
from report_pipeline.data.table import Column, Request, Table
from report_pipeline.errors import DataError, private
from report_pipeline.memory import require_memory

try:
    import sqlalchemy
except ImportError:
    raise DataError('reading a database needs SQLAlchemy. Install it with: pip install ".[sql]"') from None

SELECT = re.compile(r"(?is)(?:\s|\(|--[^\n]*\n|/\*.*?\*/)*+(?:select|with|values|table)\b")
# SQL Server's users begin a query with these by habit.
PREAMBLE = re.compile(r"(?is)(?:\s|;|--[^\n]*\n|/\*.*?\*/|set\s+nocount\s+on\b)*+")
SQLITE_READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
CONNECT_SECONDS = 15
BATCH_ROWS = 20_000
BYTES_A_CELL = 32


def read_query(request: Request) -> Table:
    sql = request.options.sql
    assert sql is not None
    statement = PREAMBLE.sub("", sql.query, count=1)
    if not SELECT.match(statement):
        raise DataError("data.sql.query must be one SELECT statement, since the database is opened read-only.")
    url = _url(sql.url_env)
    try:
        with _engine(url).connect() as connection:
            _forbid_writing(connection)
            # Without parameters the driver leaves % and : in the query alone.
            options = {"stream_results": True, "no_parameters": True}
            query = sql.query if connection.dialect.name == "mssql" else statement
            table = _fetch(connection.exec_driver_sql(query, execution_options=options), request)
    except (ImportError, sqlalchemy.exc.NoSuchModuleError):
        raise DataError(f"the database driver that {sql.url_env} names is not installed. Install it.") from None
    except (sqlalchemy.exc.SQLAlchemyError, sqlite3.Error) as error:
        reason = _without_url(str(getattr(error, "orig", error)), url)
        said = private(f"the database says: {reason}", "the database gave an error, which `check` shows")
        raise DataError(f"{said}. Check {sql.url_env}, and that data.sql.query is one read-only SELECT.") from None
    return replace(table, reading=(("database", url.get_backend_name()),))


def _url(variable: str) -> sqlalchemy.URL:
    if not (text := os.environ.get(variable, "").strip()):
        raise DataError(f"the environment variable {variable} is not set. Put the database URL in it.")
    try:
        url = sqlalchemy.make_url(text)
    except (sqlalchemy.exc.ArgumentError, ValueError):
        url = None
    # An unescaped @ in a password would send the rest of it out as a host name.
    if url is None or "@" in (url.host or ""):
        raise DataError(
            f"{variable} is not a database URL. Write it as postgresql://user:password@host/database, "
            "with %40 for an @ in the password, or as sqlite:///file.db."
        )
    return url.set(drivername="postgresql+psycopg") if url.drivername in ("postgres", "postgresql") else url


def _engine(url: sqlalchemy.URL) -> sqlalchemy.Engine:
    options: dict[str, Any] = {}
    if url.get_backend_name() == "sqlite":
        address = _sqlite_address(Path(url.database or "").absolute())
        options["creator"] = lambda: sqlite3.connect(address, uri=True)
    elif url.drivername.startswith("postgresql+psycopg") and "connect_timeout" not in url.query:
        options["connect_args"] = {"connect_timeout": CONNECT_SECONDS}
    return sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool, **options)


def sqlite_uri(path: PurePath) -> str:
    """SQLite allows no host in a URI, so a share's server goes at the front of the path."""
    rooted = "/" + path.as_posix().removeprefix("/")
    return f"file://{quote(rooted, safe='/:')}?mode=ro"


def _sqlite_address(path: Path) -> str:
    """A file in write-ahead mode needs a helper file beside it, which a read-only folder cannot take."""
    with suppress(OSError), path.open("rb") as file:
        is_write_ahead = file.read(20)[18:] == b"\2\2"
        if is_write_ahead and not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists():
            return sqlite_uri(path) + "&immutable=1"
    return sqlite_uri(path)


def _forbid_writing(connection: sqlalchemy.Connection) -> None:
    """Other databases have only the SELECT check and the closing rollback, so they need a read-only account."""
    if connection.dialect.name == "sqlite":
        database: Any = connection.connection.dbapi_connection
        database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in SQLITE_READS else sqlite3.SQLITE_DENY)
    elif connection.dialect.name in ("postgresql", "mysql", "mariadb", "oracle"):
        connection.exec_driver_sql("SET TRANSACTION READ ONLY")


def _fetch(result: sqlalchemy.CursorResult[Any], request: Request) -> Table:
    headers = list(result.keys())
    chosen = select_columns(headers, request)
    batches: dict[int, list[Column]] = {place: [] for place in chosen.positions}
    digest = hashlib.sha256(repr(headers).encode())
    for count, rows in enumerate(result.partitions(BATCH_ROWS), 1):
        require_memory(count * len(rows) * len(batches) * BYTES_A_CELL, "the query's result")
        cells = list(zip(*rows, strict=True))
        for place, columns in batches.items():
            columns.append(from_python(cells[place]))
            digest.update(repr(cells[place]).encode())
    table = build_table(chosen, lambda place: _concatenated(batches[place]))
    return replace(table, sha256=digest.hexdigest())


def _concatenated(batches: list[Column]) -> Column:
    """SQLite lets a column change type from row to row; text can hold them all."""
    chunks = [chunk for batch in batches for chunk in batch.cells.chunks]
    kinds = {chunk.type for chunk in chunks if chunk.null_count < len(chunk)}
    kind = kinds.pop() if len(kinds) == 1 else pa.string()
    cells = pa.chunked_array([chunk.cast(kind) for chunk in chunks], kind)
    unit = max((batch.unit for batch in batches), default="")
    return Column(cells, unit=unit, is_duration=bool(unit))


def _without_url(message: str, url: sqlalchemy.URL) -> str:
    reason = message.strip().partition("\n")[0].rstrip(".")
    # Servers quote the host, the account and any offending value.
    if reason.startswith(("connection", "failed to resolve", "invalid input")):
        reason = re.sub(r"\"[^\"]*\"|'[^']*'|\([\d.:a-f]+\)", "…", reason)
    secrets = (url.password, url.username, url.host, url.port, url.database, *url.query.values())
    for secret in sorted(map(cell_text, filter(None, secrets)), key=len, reverse=True):
        reason = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "…", reason)
    return reason
