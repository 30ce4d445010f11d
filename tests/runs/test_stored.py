"""Folders written by earlier releases must open whole, and carry on, in every later one. Never regenerate them."""

import shutil
import tarfile
from pathlib import Path

import pytest

from report_pipeline import run
from tests.runs.sites import (
    LEAD,
    NORTH,
    OWNER,
    SENDER,
    SOUTH,
    cli,
    history,
    in_kpa,
    monday,
    project,
    received,
    rows,
    rows_used,
    write_rows,
    write_site,
)

STORED = Path(__file__).with_name("stored_by_0.1.0")


def test_a_folder_of_format_version_1_keeps_its_report_and_history(tmp_path, inline, caplog):
    config = project(tmp_path, "north")
    north = shutil.copytree(STORED, tmp_path / "outputs") / "north"
    write_site(tmp_path / "data/north.csv", "north", count=50)
    (report,) = run(config).reports
    assert (report.status, report.previous.rows_used) == ("written", 40)
    assert (history(north), rows_used(north)) == ([30, 40], 50)
    assert "damaged" not in caplog.text


def test_the_first_run_after_release_0_1_checks_the_unit_against_the_stored_results(tmp_path, inline, post):
    post.open()
    config = project(tmp_path, "north", deliver={"from": SENDER, "to": LEAD})
    shutil.copytree(STORED, tmp_path / "outputs")
    write_rows(tmp_path / "data/north.csv", in_kpa(rows("north", 45)))
    assert (cli("run", config, "--send"), received(post, LEAD)) == (1, [])
    assert "as if the unit had changed" in post.told(SENDER)[0]
    write_rows(tmp_path / "data/north.csv", rows("north", 45))
    assert (cli("run", config, "--send"), received(post, LEAD)) == (0, [45])


@pytest.fixture
def once(tmp_path, inline, post, clock):
    """A job as release 0.2.1 left it on its second Monday.

    North had 100 rows and then 120, and has had both reports. South is the same, but is owed the second. East is held,
    and West has left.
    """
    with tarfile.open(STORED.with_name("stored_by_0.2.1.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    post.open()

    def once(week, **later):
        clock.move_to(monday(week, **later))
        return cli("schedule", tmp_path / "job.yaml", "--once")

    return once


def grown(site, more):
    return rows(site, 100) + rows(f"{site}1", 20) + rows(f"{site}2", more)


def test_a_schedule_of_release_0_2_sends_what_is_owed_and_nothing_twice(tmp_path, post, once, caplog):
    assert once(1, hours=1) == once(1, hours=2) == 1
    assert [received(post, address) for address in (NORTH, SOUTH, LEAD)] == [[], [120], []]
    assert "west" not in "".join(post.told(OWNER))
    assert cli("run", tmp_path / "job.yaml", "--send", "--release") == 0
    assert [received(post, address) for address in (NORTH, SOUTH, LEAD)] == [[], [120], [100]]
    write_rows(tmp_path / "data/north.csv", grown("north", 1))
    write_rows(tmp_path / "data/south.csv", grown("south", 5))
    once(2)
    assert (received(post, NORTH), received(post, SOUTH)) == ([], [120, 125])
    assert history(tmp_path / "outputs/south")[0] == 100 and "damaged" not in caplog.text


@pytest.mark.parametrize(
    ("its_rows", "sent"),
    [(grown("north", 0), []), (grown("north", 2), []), (grown("north", 5), [125]), (rows("others", 121), [121])],
    ids=["the same", "two more", "five more", "other subjects"],
)
def test_the_first_due_time_after_release_0_2(tmp_path, post, once, its_rows, sent):
    write_rows(tmp_path / "data/north.csv", its_rows)
    once(2)
    assert (received(post, NORTH), received(post, SOUTH)) == (sent, [120])
