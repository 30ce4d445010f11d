"""A bad week is not sent."""

import json
import os
import shutil
import time

import pytest

from tests.runs.sites import (
    DELIVER,
    LEAD,
    MONDAYS,
    NORTH,
    OWNER,
    SOUTH,
    cli,
    monday,
    project,
    rows,
    run_json,
    write_config,
    write_rows,
    write_site,
)

pytestmark = pytest.mark.usefixtures("inline")
FIRST, SECOND, THIRD = rows(1, 100), rows(2, 100), rows(3, 100)
IN_KPA = [(age, round(sbp / 7.5, 1)) for age, sbp in THIRD]
SPOILT = {
    "fewer": (THIRD[:40], "fell from 100 to 40"),
    "doubled": (THIRD * 2, "jumped from 100 to 200"),
    "smaller": (IN_KPA, "as if the unit had changed"),
    "larger": ([(age * 12, sbp) for age, sbp in THIRD], "as if the unit had changed"),
    "mixed": (SECOND + IN_KPA[:10], "some were in another unit"),
    "missing": ([(age, "" if n % 3 else sbp) for n, (age, sbp) in enumerate(THIRD)], "no value of sbp"),
    "restored": (FIRST, "an old export had been restored"),
}


@pytest.fixture
def send(tmp_path, post):
    """Sends North's rows, after two good weeks."""

    def send(its_rows, *options):
        write_rows(tmp_path / "data/north.csv", its_rows)
        return cli("run", tmp_path / "job.yaml", "--send", *options)

    post.open()
    project(tmp_path, "south", deliver=DELIVER)
    assert send(FIRST) == send(SECOND) == 0
    post.received.clear()
    return send


def results(folder):
    return json.loads((folder / "outputs/north/results.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("kind", SPOILT)
def test_a_spoilt_export_is_a_caution_and_only_the_owner_hears_until_it_is_released(tmp_path, post, send, kind):
    spoilt, words = SPOILT[kind]
    assert send(spoilt) == send(spoilt, "--force") == 1
    assert (results(tmp_path)["verdict"], results(tmp_path)["data_changes"][0]["kind"]) == ("caution", kind)
    assert [entry["held"] for entry in run_json(tmp_path).values()] == [True, False]
    assert [recipients for recipients, _ in post.received] == [[OWNER]]
    assert words in post.told(OWNER)[0]

    assert send(spoilt, "--release") == send(spoilt, "--force") == 0
    (released,) = post.messages_for(NORTH)
    assert released["Subject"].startswith("Caution")
    assert words in post.told(LEAD)[0]
    assert results(tmp_path)["verdict"] == "caution"


def test_the_caution_leads_page_one_and_check_foresees_it(tmp_path, send, capsys):
    write_rows(tmp_path / "data/north.csv", IN_KPA)
    cli("check", tmp_path / "job.yaml")
    assert "north: would be written, and held" in capsys.readouterr().out
    send(IN_KPA, "--formats", "html")
    page = (tmp_path / "outputs/north/report.html").read_text(encoding="utf-8")
    assert page.index("as if the unit had changed") < page.index("Can it be trusted?")
    assert "Held, and sent to nobody" in (tmp_path / "outputs/index.html").read_text(encoding="utf-8")


def test_a_held_report_is_not_the_standard_for_the_next_but_a_released_one_is(post, send):
    assert send(IN_KPA) == send(IN_KPA[:95]) == 1
    assert send(IN_KPA[:95], "--release-only", "north") == send(IN_KPA[:90]) == 0
    assert len(post.messages_for(NORTH)) == 2


def test_putting_the_last_good_export_back_sends_nothing_twice_and_a_corrected_one_goes(post, send):
    assert (send(IN_KPA), send(SECOND), post.messages_for(NORTH)) == (1, 0, [])
    assert (send(IN_KPA), send(THIRD), len(post.messages_for(NORTH))) == (1, 0, 1)


def test_release_accepts_only_rows_that_were_already_held(post, send):
    assert send(IN_KPA, "--release") == send(THIRD[:40], "--release") == 1
    assert send(THIRD[:40], "--release-only", "south") == 2
    assert post.messages_for(NORTH) == []


def test_an_export_that_was_never_seen_but_is_older_is_held(tmp_path, send):
    write_rows(path := tmp_path / "data/north.csv", THIRD)
    os.utime(path, (time.time() - 30 * 86400,) * 2)
    assert cli("run", tmp_path / "job.yaml", "--send") == 1
    assert [change["kind"] for change in results(tmp_path)["data_changes"]] == ["older"]


def test_what_the_analyst_changes_in_the_config_is_not_held(tmp_path, send):
    write_config(tmp_path, deliver=DELIVER, data={"path": "data/*.csv", "where": [{"column": "age", "at_least": 60}]})
    assert send(SECOND) == 0
    write_config(tmp_path, deliver=DELIVER)
    assert send(SECOND) == 0
    write_config(tmp_path, deliver=DELIVER, variables={"sbp": {"unit": "kPa"}})
    assert send(IN_KPA) == 0


def test_the_owner_hears_of_an_input_that_is_unchanged_over_two_due_times(tmp_path, post, clock):
    post.open()
    config = project(tmp_path, "north", "south", deliver=DELIVER, schedule=MONDAYS)
    for week in range(3):
        assert post.told(OWNER) == []
        clock.move_to(monday(week))
        write_site(tmp_path / "data/south.csv", week)
        assert cli("schedule", config, "--once") == 0
    (notice,) = post.told(OWNER)
    assert "north has not changed since 2026-01-05 06:00 UTC, so it is late" in notice
    assert "south" not in notice
    assert [len(post.messages_for(address)) for address in (NORTH, SOUTH)] == [1, 3]


@pytest.mark.parametrize("arguments", [("schedule", "--once"), ("run", "--send")])
@pytest.mark.parametrize("typo", [("model", "modle"), ("{", "{{"), ('"from"', '"smtp_url_env": "SMPT", "from"')])
def test_a_config_that_breaks_is_reported_and_run_json_says_so(tmp_path, post, clock, arguments, typo):
    post.open()
    clock.move_to(monday(0))
    output = {"dir": "elsewhere", "formats": "json"}
    config = project(tmp_path, "north", "south", deliver=DELIVER, schedule=MONDAYS, output=output)
    assert cli(*arguments, config) == 0
    config.write_text(config.read_text().replace(*typo, 1))
    assert cli(*arguments, config) == cli(*arguments, config) == 2
    (notice,) = post.told(OWNER)
    assert "config cannot be used" in notice
    stored = json.loads((tmp_path / "elsewhere/run.json").read_text())
    assert {entry["status"] for entry in stored["reports"]} == {"failed"}
    assert (tmp_path / "elsewhere/north/results.json").exists()


def test_other_configs_still_run(tmp_path, post, clock):
    post.open()
    clock.move_to(monday(0))
    good = project(tmp_path, "north", "south", deliver=DELIVER, schedule=MONDAYS)
    (broken := shutil.copy(good, tmp_path / "broken.yaml")).write_text("modle: {}")
    assert cli("schedule", broken, good, "--once") == 2
    assert post.attachments_for(LEAD) == ["north.json", "south.json"]
