"""Queries against SQLite and a throwaway PostgreSQL server."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path, PureWindowsPath

import psycopg
import pytest

from report_pipeline.data.read.sql import sqlite_uri
from report_pipeline.errors import DataError

PASSWORD = "s3cret-word"
TABLE = """create table visits (y numeric(6, 3), x integer, g text, seen date);
insert into visits values (2.675, 10, '5% a:b', '2024-01-31'), (0.1, null, 'None', '2024-03-02');"""


@pytest.fixture(scope="module")
def postgres():
    found = shutil.which("initdb") or max(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    # The server refuses to run as root, and pytest's own folders are closed to other users.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)

        def run(program, *arguments):
            command = [Path(found).resolve().with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "analyst", "--pwfile=password", "--auth=password", "--no-sync", "--no-locale", "-E", "UTF8")
        run("pg_ctl", "-w", "-l", "log", "-o", f"-F -h 127.0.0.1 -p {port} -k {folder}", "start")
        try:
            url = f"postgresql://analyst:{PASSWORD}@127.0.0.1:{port}/postgres"
            with psycopg.connect(url) as connection:
                connection.execute(TABLE + "create sequence tickets;")
            yield url
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


@pytest.fixture
def sqlite(tmp_path):
    with closing(sqlite3.connect(tmp_path / "clinic.db")) as database:
        database.executescript(TABLE)
    return f"sqlite:///{tmp_path / 'clinic.db'}"


@pytest.fixture(params=["sqlite", "postgres"])
def url(request, monkeypatch):
    address = request.getfixturevalue(request.param)
    monkeypatch.setenv("CLINIC_DB", address)
    return address


def sql(query="select * from visits"):
    return {"url_env": "CLINIC_DB", "query": query}


def test_a_query_is_read_as_written(read, url):
    query = "-- all\nselect * from visits where g like '5% a:b' or x is null order by seen;"
    dataset = read.dataset(None, ["x", "g", "seen"], sql=sql(query))
    expected = {"y": [2.675, 0.1], "x": [10, -1], "g": ["5% a:b", "None"], "seen": [30, 61]}
    assert dataset.frame.fillna({"x": -1}).to_dict("list") == expected
    assert dataset.source.name == "database query"
    assert url.rpartition("/")[2] not in repr(dataset.source).replace("postgresql", "")


@pytest.mark.parametrize(
    "query",
    [
        "drop table visits",
        "select * from visits; commit; delete from visits; commit",
        "with gone as (delete from visits returning *) select * from gone",
        "with one as (select 1) delete from visits",
        "select nextval('tickets') as y, 1 as x",
    ],
)
def test_a_query_cannot_write(read, url, query):
    assert "read-only" in read.refusal(None, sql=sql(query))
    assert len(read.dataset(None, sql=sql()).frame) == 2


def test_mistakes_in_a_query_are_named(read, url):
    assert "vists" in read.refusal(None, sql=sql("select * from vists"))
    assert "no rows" in read.refusal(None, sql=sql("select * from visits where x > 99"))


def test_a_failed_login_shows_nothing_of_the_url(read, postgres, monkeypatch):
    monkeypatch.setenv("CLINIC_DB", postgres.replace(PASSWORD, "wrong-word"))
    message = read.refusal(None, sql=sql())
    assert "authentication failed" in message
    assert not any(secret in message for secret in ("wrong-word", "analyst", "127.0.0.1"))


@pytest.mark.parametrize(
    ("address", "said"), [("", "not set"), (PASSWORD, "not a database URL"), ("nosuch://", "driver")]
)
def test_an_unusable_url(read, monkeypatch, address, said):
    monkeypatch.setenv("CLINIC_DB", address)
    message = read.refusal(None, sql=sql())
    assert said in message
    assert PASSWORD not in message


def test_a_missing_sqlite_file_is_not_created(read, monkeypatch):
    monkeypatch.setenv("CLINIC_DB", f"sqlite:///{read.folder / 'absent.db'}")
    assert "unable to open" in read.refusal(None, sql=sql())
    assert not (read.folder / "absent.db").exists()


@pytest.mark.parametrize("start", [";", "SET NOCOUNT ON;\n", "-- weekly\nset nocount on\n;"])
def test_sql_servers_habits(read, url, start):
    assert len(read.dataset(None, sql=sql(start + "WITH v AS (select * from visits) select * from v")).frame) == 2
    assert "read-only" in read.refusal(None, sql=sql(start + "delete from visits"))


def test_only_the_full_text_of_an_error_has_the_databases_words(read, postgres, monkeypatch):
    monkeypatch.setenv("CLINIC_DB", postgres)
    with pytest.raises(DataError) as caught:
        read.parts(None, sql=sql("select y, to_date(g, 'YYYY') as x from visits where g = 'None'"))
    assert "None" in caught.value.full
    assert "None" not in str(caught.value)


def test_sqlite_on_a_share_has_no_host_in_its_uri():
    # https://www.sqlite.org/uri.html: the authority must be blank or localhost.
    assert sqlite_uri(PureWindowsPath(r"\\server\data\a #1.db")) == "file:////server/data/a%20%231.db?mode=ro"
    assert sqlite_uri(PureWindowsPath(r"C:\data\a.db")) == "file:///C:/data/a.db?mode=ro"


def test_write_ahead_sqlite_in_a_read_only_folder(read, sqlite, monkeypatch):
    with closing(sqlite3.connect(read.folder / "clinic.db")) as database:
        database.execute("pragma journal_mode = wal")
    monkeypatch.setenv("CLINIC_DB", sqlite)
    # Permissions do not bind root, so the folder is only said to be read-only.
    monkeypatch.setattr("os.access", lambda *_: False)
    assert len(read.dataset(None, sql=sql()).frame) == 2
    assert [path.name for path in read.folder.iterdir()] == ["clinic.db"]
