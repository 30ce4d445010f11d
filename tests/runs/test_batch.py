import json
import shutil

import pytest

from report_pipeline.config.load import load_config
from report_pipeline.errors import ConfigError, PipelineError
from report_pipeline.runs import batch, fingerprint
from report_pipeline.runs.run import run
from tests.runs.sites import (
    history,
    project,
    rows,
    rows_used,
    snapshot,
    statuses,
    write_config,
    write_groups,
    write_site,
)

pytestmark = pytest.mark.usefixtures("inline")
SPLIT = {"path": "visits.csv", "split_by": "site"}


def test_an_unchanged_rerun_starts_no_worker_and_touches_no_report(tmp_path, monkeypatch):
    config = project(tmp_path, "north", "south")
    run(config)
    before = snapshot(tmp_path / "outputs/north")
    monkeypatch.setattr(batch, "_workers", lambda *_: pytest.fail("a worker was started"))
    assert statuses(run(config)) == {"north": "unchanged", "south": "unchanged"}
    assert snapshot(tmp_path / "outputs/north") == before


def test_changing_one_group_rewrites_it_alone_and_the_index_says_how(tmp_path):
    config = write_config(tmp_path, data=SPLIT)
    write_groups(tmp_path / "visits.csv", {"North": rows(1), "South": rows(2)})
    first = run(config)
    write_groups(tmp_path / "visits.csv", {"North": rows(1), "South": rows(2, 45)})
    assert statuses(run(config)) == {"visits-north": "unchanged", "visits-south": "written"}
    assert (rows_used(first.out / "visits-south"), history(first.out / "visits-south")) == (45, [30])
    index = (first.out / "index.html").read_text(encoding="utf-8")
    assert "Rows used were 30" in index
    assert first.reports[1].summary.headline.text in index


def test_what_shapes_a_report_rewrites_it_and_nothing_else_does(tmp_path, monkeypatch):
    def status(**options):
        return run(tmp_path / "job.yaml", **options).reports[0].status

    project(tmp_path, "north")
    assert status() == "written"
    write_config(tmp_path, schedule={"cron": "0 6 * * 1", "timezone": "UTC"}, data={"path": "data/north.csv"})
    assert status() == "unchanged"
    write_config(tmp_path, title="Renamed")
    assert status() == "written"
    assert status(force=True) == "written"
    (tmp_path / "outputs/north/results.json").write_text("{")
    assert status() == "written"
    monkeypatch.setattr(fingerprint, "__version__", "99")
    assert status() == "written"
    assert status(formats="json,html") == "written"
    assert len(list(tmp_path.glob("outputs/north/history/*"))) == 5


def test_a_failed_or_vanished_site_leaves_only_history_and_may_come_back(tmp_path):
    config = project(tmp_path, "east", "north", "south")
    out = run(config).out
    write_site(tmp_path / "data/north.csv", 1, count=1)
    (tmp_path / "data/south.csv").unlink()
    outcome = run(config)
    assert statuses(outcome) == {"east": "unchanged", "north": "failed"}
    assert [(site.name, site.new) for site in outcome.retired] == [("south", True)]
    for name in ("north", "south"):
        assert {path.name for path in (out / name).iterdir()} == {".record.json", "history"}
        assert history(out / name) == [30]
    assert "No longer in the data" in (out / "index.html").read_text(encoding="utf-8")

    project(tmp_path, "north", "south")
    assert statuses(run(config)) == {"east": "unchanged", "north": "written", "south": "written"}
    assert history(out / "south") == [30]


def test_an_unreadable_file_fails_each_of_its_groups(tmp_path):
    config = write_config(tmp_path, data=SPLIT)
    write_groups(tmp_path / "visits.csv", {"North": rows(1), "South": rows(2)})
    run(config)
    (tmp_path / "visits.csv").write_text("site,years\nNorth,4\n")
    outcome = run(config)
    assert statuses(outcome) == {"visits-north": "failed", "visits-south": "failed"}
    assert not list(outcome.out.glob("*/results.json"))


def test_a_missing_file_of_a_list_fails_alone(tmp_path):
    outcome = run(project(tmp_path, "north", data={"path": ["data/north.csv", "data/south.csv"]}))
    assert statuses(outcome) == {"north": "written", "south": "failed"}
    assert "no such file" in outcome.failed[0].error


def test_an_empty_glob_is_an_error_that_leaves_nothing_stale(tmp_path):
    with pytest.raises(PipelineError):
        run(write_config(tmp_path))
    assert not (tmp_path / "outputs").exists()

    out = run(project(tmp_path, "north")).out
    shutil.rmtree(tmp_path / "data")
    with pytest.raises(PipelineError):
        run(tmp_path / "job.yaml")
    assert not (out / "north/results.json").exists()
    assert history(out / "north") == [30]
    assert json.loads((out / "run.json").read_text())["reports"][0]["status"] == "failed"


def test_jobs_that_share_a_folder_leave_each_other_alone(tmp_path):
    out = run(project(tmp_path, "north", "south", title="First job")).out
    before = snapshot(out / "north"), snapshot(out / "south")
    other = write_config(tmp_path, "other.yaml", data={"path": "data/north.csv"}, title="Second job")
    outcome = run(other)
    assert outcome.reports[0].name.startswith("north-")
    assert outcome.retired == ()
    assert run(load_config(other), out=out).reports[0].name not in ("north", outcome.reports[0].name)
    assert (snapshot(out / "north"), snapshot(out / "south")) == before
    assert "First job" in (out / "index.html").read_text(encoding="utf-8")
    assert statuses(run(other)) == {outcome.reports[0].name: "unchanged"}


def test_history_follows_a_renamed_config_a_moved_file_and_a_moved_project(tmp_path):
    (home := tmp_path / "home").mkdir()
    run(project(home, "north"))
    (home / "job.yaml").unlink()
    (home / "data").rename(home / "week2")
    write_config(home, "weekly.yaml", data={"path": "week2/*.csv"})
    assert statuses(run(home / "weekly.yaml")) == {"north": "unchanged"}
    moved = home.rename(tmp_path / "moved")
    assert statuses(run(moved / "weekly.yaml")) == {"north": "unchanged"}


def test_files_of_others_are_never_touched(tmp_path):
    config = project(tmp_path, "north", "south")
    out = tmp_path / "outputs"
    (out / "south").mkdir(parents=True)
    (out / "south/results.json").write_text("mine")
    run(config)
    (out / "north/tables").mkdir(exist_ok=True)
    for name in ("north/notes.txt", "north/tables/mine.csv", "north/report.html"):
        (out / name).write_text("mine")
    mine = {name: file for name, file in snapshot(out).items() if file[0] == b"mine"}

    assert statuses(run(config, force=True))["north"] == "written"
    assert "report.html is in the way" in run(config, formats="html").reports[0].error
    assert len(mine) == 4
    assert mine.items() <= snapshot(out).items()


@pytest.mark.parametrize("name", ["index.html", "run.json"])
def test_a_foreign_file_at_the_top_stops_the_run(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(ConfigError, match="not written by this program"):
        run(project(tmp_path, "north"), out=tmp_path)
    assert (tmp_path / name).read_text() == "mine"


def test_state_from_a_newer_version_is_refused_and_damaged_state_is_survived(tmp_path):
    config = project(tmp_path, "north")
    out = run(config).out
    next(out.glob(".report-pipeline/*.run.json")).write_text("{")
    assert statuses(run(config)) == {"north": "unchanged"}
    (out / "north/.record.json").write_text('{"format_version": 2}')
    with pytest.raises(PipelineError, match="newer"):
        run(config)
    assert rows_used(out / "north") == 30


def test_a_site_keeps_its_history_when_its_spelling_changes(tmp_path):
    config = write_config(tmp_path, data={"path": "visits.csv", "split_by": "site"})
    write_groups(tmp_path / "visits.csv", {"North": rows(1), "South": rows(2)})
    run(config)
    write_groups(tmp_path / "visits.csv", {"North": rows(1), "NORTH": rows(3, 40), "South": rows(2)})
    outcome = run(config)
    assert (statuses(outcome), outcome.retired) == ({"visits-north": "written", "visits-south": "unchanged"}, ())
    assert history(outcome.out / "visits-north") == [30]
    assert set(statuses(run(config)).values()) == {"unchanged"}


def test_a_joined_file_is_watched_without_reading_it_again(tmp_path, monkeypatch):
    def write_ages(shift):
        (tmp_path / "ages.csv").write_text(
            "n,age\n" + "".join(f"{n},{a + shift}\n" for n, (a, _) in enumerate(rows(1)))
        )

    (tmp_path / "sbp.csv").write_text("n,sbp\n" + "".join(f"{n},{sbp}\n" for n, (_, sbp) in enumerate(rows(1))))
    config = write_config(tmp_path, data={"path": "sbp.csv", "join": {"path": "ages.csv", "by": "n"}})
    for shift in (0, 1):
        write_ages(shift)
        assert statuses(run(config)) == {"sbp": "written"}
    monkeypatch.setattr(batch, "_workers", lambda *_: pytest.fail("a worker was started"))
    assert statuses(run(config)) == {"sbp": "unchanged"}
