"""Queries against SQLite and a throwaway PostgreSQL server."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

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
