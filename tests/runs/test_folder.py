"""Cuts publishing and retiring short at every step that changes the disk."""

import os
from dataclasses import replace
from itertools import count

import pytest

from report_pipeline import run
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.runs.store import folder
from report_pipeline.runs.store.record import Record, Site
from report_pipeline.runs.store.reports import ReportStore
from tests.runs.sites import killed_at, project

SUMMARY = Summary(
    "Title", "2026-01-05T06:00:00+00:00", 9, 9, "sound", (), "Answer", Headline("Slope", "", 1, 0, 2, "1")
)
NAMES = ("report.html", "report.pdf", "tables/fit.csv")

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")


def publish(place, week):
    files = {name: f"{name} {week}".encode() for name in NAMES}
    sizes = {name: len(content) for name, content in files.items()}
    folder.publish(place, Record("job", Site("a", "a"), week, ("pdf",), week, sizes, SUMMARY), files)


def week_in(place):
    """Fails unless the folder holds all of one week's report or none."""
    weeks = [(place / name).read_text().removeprefix(f"{name} ") if (place / name).exists() else None for name in NAMES]
    assert len(set(weeks)) == 1
    return weeks[0]


@pytest.mark.parametrize(
    ("earlier", "action", "endings"),
    [
        ((), lambda place: publish(place, "w3"), {(None,), ("w3",)}),
        (("w1", "w2"), lambda place: publish(place, "w3"), {("w2", "w1"), ("w3", "w1", "w2")}),
        (("w1", "w2"), folder.retire, {("w2", "w1"), (None, "w1", "w2")}),
    ],
    ids=["first", "replace", "retire"],
)
def test_a_kill_at_any_step_leaves_a_whole_report_and_all_history(tmp_path, earlier, action, endings):
    seen = set()
    for step in count():
        out = tmp_path / str(step)
        out.mkdir()
        place = out / "north"
        for week in earlier:
            publish(place, week)
            (place / "notes.txt").write_text("mine")
        was_killed = killed_at(step, lambda place=place: action(place))
        week_in(place)
        killed_at(step % 7, lambda out=out: folder.recover(out))
        week_in(place)
        folder.recover(out)

        seen.add((week_in(place), *(week_in(past) for past in sorted(place.glob("history/*")))))
        assert {path.name for path in out.rglob(".*")} <= {folder.RECORD}
        assert (place / "notes.txt").exists() == bool(earlier)
        if week := week_in(place):
            assert folder.read_records(out)["north"].fingerprint == week
        if not was_killed:
            break
    assert seen == endings


def test_a_file_put_back_from_history_is_not_ours(tmp_path):
    publish(tmp_path / "north", "w1")
    folder.retire(tmp_path / "north")
    (tmp_path / "north/report.pdf").write_text("annotated")
    assert not folder.retire(tmp_path / "north")
    assert week_in(tmp_path / "north/history/w1") == "w1"


def test_a_record_that_could_not_be_read_back_fails_its_report(tmp_path, inline, monkeypatch):
    draft = ReportStore.draft
    monkeypatch.setattr(ReportStore, "draft", lambda *given: replace(draft(*given), rises=float("nan")))
    (report,) = run(project(tmp_path, "north")).reports
    assert (report.status, "is not valid" in report.error) == ("failed", True)
