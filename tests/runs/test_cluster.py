import json
import os
import socket
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from report_pipeline.data.sources import find_inputs
from report_pipeline.errors import PipelineError
from report_pipeline.runs.run import run
from report_pipeline.runs.workers import cluster
from tests.runs.sites import cli, project, rows, statuses, write_config, write_site

distributed = pytest.importorskip("distributed")


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    """A scheduler and two worker processes, started before any secret is in the environment."""
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(tmp_path_factory.mktemp("dask")),
    ) as local:
        yield local.scheduler_address


def estimates(folder):
    return json.loads((folder / "results.json").read_text(encoding="utf-8"))["coefficients"]


def test_a_cluster_gives_the_same_reports_from_files_that_it_cannot_open(tmp_path, address, monkeypatch, request):
    project(tmp_path, "east", "north", "south", pool=True)
    write_site(tmp_path / "data/tiny.csv", 1, count=1)
    # These paths mean nothing in the workers' own working directory.
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "report_pipeline.runs.plan.find_inputs",
        lambda data: tuple(replace(each, path=each.path.relative_to(tmp_path)) for each in find_inputs(data)),
    )
    remote = run("job.yaml", out="remote", dask=address)
    assert statuses(remote) == {
        "east": "written",
        "north": "written",
        "south": "written",
        "tiny": "failed",
        "all-sites": "written",
    }

    request.getfixturevalue("inline")
    local = run("job.yaml", out="local")
    assert remote.failed[0].error == local.failed[0].error
    assert remote.reports[0].summary.answer == local.reports[0].summary.answer
    assert estimates(remote.out / "north") == estimates(local.out / "north")


def test_a_database_is_read_here_so_its_url_stays_here(tmp_path, address, monkeypatch):
    with closing(sqlite3.connect(tmp_path / "clinic.db")) as database, database:
        database.execute("create table visits (site, age, sbp)")
        database.executemany("insert into visits values (?, ?, ?)", [(s, *row) for s in "AB" for row in rows(s)])
    monkeypatch.setenv("CLINIC_DB", f"sqlite:///{tmp_path / 'clinic.db'}")
    data = {"sql": {"url_env": "CLINIC_DB", "query": "select * from visits"}, "split_by": "site"}
    outcome = run(write_config(tmp_path, data=data), dask=address, jobs=1)
    assert [report.status for report in outcome.reports] == ["written", "written"]


def test_a_crash_costs_the_cluster_one_call(address):
    with closing(cluster.Cluster(address, timeout=60)) as workers:
        with pytest.raises(PipelineError, match="died"):
            workers.call(os._exit, 9)
        assert (workers.call(abs, -2), workers.threads) == (2, 2)


def test_an_absent_scheduler_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    assert "no Dask scheduler" in run(project(tmp_path, "north"), dask=free_address()).failed[0].error


def test_no_platforms_path_object_is_sent(tmp_path, address, monkeypatch):
    sent, submit = [], distributed.Client.submit
    monkeypatch.setattr(
        distributed.Client, "submit", lambda *given, **named: sent.append(given[-1]) or submit(*given, **named)
    )
    (tmp_path / "house").mkdir()
    assert cli("run", project(tmp_path, "north", style={"templates": "house"}), "--dask", address) == 0
    assert sent and not [request for request in sent if b"pathlib" in request]
