"""No report, value or history reaches someone it is not meant for."""

import json
import os
import sqlite3
import stat
from contextlib import closing

import pytest

from report_pipeline.config.load import load_config
from report_pipeline.runs.mail.recipients import route
from report_pipeline.runs.store.record import ALL_SITES
from tests.runs.sites import (
    DELIVER,
    LEAD,
    NORTH,
    OWNER,
    SENDER,
    SOUTH,
    cli,
    history,
    project,
    rows,
    run_json,
    snapshot,
    write_config,
    write_groups,
    write_site,
)

pytestmark = pytest.mark.usefixtures("inline")


def hospitals(folder, to_by_group):
    deliver = {"from": SENDER, "owner": OWNER, "to_by_group": to_by_group}
    return write_config(folder, data={"path": "*.csv", "split_by": "site"}, deliver=deliver)


def test_a_key_that_two_files_share_gets_nothing_until_it_is_made_exact(tmp_path, post, capsys):
    post.open()
    write_groups(tmp_path / "north.csv", {"ICU": rows(1), "Ward": rows(2)})
    write_groups(tmp_path / "south.csv", {"ICU": rows(3)})
    config = hospitals(tmp_path, {"ICU": NORTH, "Ward": LEAD})
    assert cli("check", config) == cli("run", config, "--send") == 1
    assert (post.messages_for(NORTH), post.attachments_for(LEAD)) == ([], ["north-ward.json"])
    assert "'north/ICU' or 'south/ICU'" in post.told(OWNER)[0]
    assert [entry["group"] for entry in run_json(tmp_path).values()] == ["north/ICU", "Ward", "south/ICU"]

    assert cli("run", hospitals(tmp_path, {"north/ICU": NORTH, "south/ICU": SOUTH, "Ward": LEAD}), "--send") == 0
    assert (post.attachments_for(NORTH), post.attachments_for(SOUTH)) == (["north-icu.json"], ["south-icu.json"])


def test_a_namesake_does_not_get_the_key_of_a_file_that_is_late(tmp_path, post):
    post.open()
    write_groups(tmp_path / "north.csv", {"ICU": rows(1)})
    cli("run", config := hospitals(tmp_path, {"ICU": NORTH}), "--send")
    (tmp_path / "north.csv").unlink()
    write_groups(tmp_path / "south.csv", {"ICU": rows(3)})
    assert cli("run", config, "--send") == 1
    assert post.attachments_for(NORTH) == ["north-icu.json"]


def test_a_key_serves_each_week_of_an_export_named_by_its_date(tmp_path, post):
    post.open()
    for day in ("2026-01-05", "2026-01-12"):
        write_groups(export := tmp_path / f"visits-{day}.csv", {"ICU": rows(day)})
        assert cli("run", hospitals(tmp_path, {"ICU": NORTH}), "--send") == 0
        export.unlink()
    assert len(post.messages_for(NORTH)) == 2


def test_an_absent_site_is_offered_no_other_and_the_owner_hears_of_an_unaddressed_report(tmp_path, post, capsys):
    post.open()
    write_groups(tmp_path / "v.csv", {"Site 12": rows(1)})
    assert cli("run", hospitals(tmp_path, {"Site 11": NORTH}), "--send") == 1
    unaddressed, absent = (line for line in post.told(OWNER)[0].splitlines() if line.startswith("- "))
    assert "'Site 11'" in absent and "12" not in absent
    assert "Site 12 has no recipient" in unaddressed
    assert "Did you mean" not in capsys.readouterr().err


@pytest.mark.parametrize("renamed", [False, True])
def test_a_new_file_of_the_same_name_inherits_nothing(tmp_path, post, renamed):
    post.open()
    sections = {"data": {"path": "*/visits.csv"}, "deliver": {"from": SENDER, "to": LEAD}}
    write_site(tmp_path / "north/visits.csv", 1, count=40)
    cli("run", config := write_config(tmp_path, **sections), "--send")
    (tmp_path / "north/visits.csv").unlink()
    write_site(tmp_path / "south/visits.csv", 2)
    cli("run", config.rename(tmp_path / "south.yaml") if renamed else config, "--send")
    (name,) = run_json(tmp_path)
    assert name != "visits"
    assert history(tmp_path / "outputs" / name) == []
    assert "last report" not in post.told(LEAD)[1]


def test_a_file_in_a_new_format_keeps_its_history(tmp_path):
    cli("run", config := project(tmp_path, "north", data={"path": "data/*"}))
    (tmp_path / "data/north.csv").unlink()
    (tmp_path / "data/north.txt").write_text("")
    assert cli("run", config) == 1
    write_site(tmp_path / "data/north.txt", 2, count=35)
    assert cli("run", config) == 0
    assert (list(run_json(tmp_path)), history(tmp_path / "outputs/north")) == (["north"], [30])


@pytest.mark.parametrize("split", [False, True])
def test_a_cell_is_shown_at_the_terminal_and_nowhere_else(tmp_path, post, capsys, split):
    post.open()
    write_groups(tmp_path / "v.csv", {"A": [*rows(1), (50, "Jane Roe HIV")], "B": rows(2)})
    data = {"path": "v.csv", "split_by": "site" if split else None}
    schedule = {"cron": "* * * * *", "timezone": "UTC"}
    config = write_config(tmp_path, data=data, deliver={"from": SENDER, "to": LEAD}, schedule=schedule)
    assert cli("schedule", config, "--once") == 1
    assert "Roe" not in capsys.readouterr().err
    assert cli("run", config, "--send") == 1
    assert "Jane Roe HIV" in capsys.readouterr().err
    assert cli("check", config) == 1
    assert "Jane Roe HIV" in capsys.readouterr().out

    (failure,) = post.told(SENDER)
    assert "'sbp', row 32" in failure and "Roe" not in failure
    assert len(post.messages_for(LEAD)) == len(post.attachments_for(LEAD)) == split
    assert not [name for name, (content, _) in snapshot(tmp_path / "outputs").items() if b"Roe" in content]


def test_a_databases_own_message_is_for_check_alone(tmp_path, post, monkeypatch, capsys):
    post.open()
    with closing(sqlite3.connect(tmp_path / "clinic.db")) as database, database:
        database.execute("create table visits as select 50 as age, 'Jane Roe' as note")
    monkeypatch.setenv("CLINIC_DB", f"sqlite:///{tmp_path / 'clinic.db'}")
    # SQLite quotes a bad JSON path, as PostgreSQL does a value that it cannot cast.
    sql = {"url_env": "CLINIC_DB", "query": "select age, json_extract('{}', note) as sbp from visits"}
    config = write_config(tmp_path, data={"sql": sql}, deliver={"from": SENDER, "to": LEAD})
    assert cli("run", config, "--send") == cli("check", config) == 1
    assert "Jane Roe" in capsys.readouterr().out
    assert (["Roe" in text for text in post.told(SENDER)], post.told(LEAD)) == ([False], [])
    assert not [name for name, (content, _) in snapshot(tmp_path / "outputs").items() if b"Roe" in content]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_replaced_files_and_folders_keep_their_permissions_even_across_a_failure(tmp_path, post):
    post.open()
    config, out = project(tmp_path, "north", "south", deliver=DELIVER), tmp_path / "outputs"
    cli("run", config)
    modes = {"north": 0o750, "north/tables": 0o700, "north/tables/fit.csv": 0o640}
    modes |= dict.fromkeys(("index.html", "run.json", "north/results.json", "north/.record.json"), 0o600)
    for name, mode in modes.items():
        (out / name).chmod(mode)
    for count, status in ((31, 0), (1, 1), (32, 0)):
        write_site(tmp_path / "data/north.csv", count, count)
        assert cli("run", config, "--send") == status
    assert {name: stat.S_IMODE((out / name).stat().st_mode) for name in modes} == modes
    assert {stat.S_IMODE(path.stat().st_mode) for path in out.glob("north/history/*/tables")} == {0o700}


def test_a_record_holds_no_value_of_a_small_site(tmp_path):
    write_site(tmp_path / "data/tiny.csv", 1, count=4)
    cli("run", write_config(tmp_path))
    columns = json.loads((tmp_path / "outputs/tiny/.record.json").read_text())["profile"]["columns"]
    assert [column["log_size"] for column in columns.values()] == [None, None]


def test_no_key_can_send_the_pooled_report_to_a_group(tmp_path):
    config = load_config(project(tmp_path, deliver=DELIVER | {"to_by_group": {"all-sites": NORTH}}))
    routing = route(config, {"all-sites": ALL_SITES}, {})
    assert (routing.recipients, len(routing.faults)) == ({"all-sites": (LEAD,)}, 1)


def test_scored_rows_are_never_mailed_and_a_change_in_them_is_noticed(tmp_path, post):
    post.open()
    config = project(tmp_path, "north", "south", deliver=DELIVER, predict={"path": "new.csv", "keep": ["who"]})
    for who in ("Jane Roe", "John Doe"):
        (tmp_path / "new.csv").write_text(f"who,age\n{who},50\nAnn Other,60\n")
        assert cli("run", config, "--send") == 0
        assert who in (tmp_path / "outputs/north/scored.csv").read_text(encoding="utf-8")
    assert set(post.attachments_for(NORTH)) == {"north.json"}
    assert "scored.csv" not in (tmp_path / "outputs/index.html").read_text(encoding="utf-8")
