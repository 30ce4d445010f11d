"""A folder written by release 0.1.0 must open whole in every later one. Never regenerate it."""

import shutil
from pathlib import Path

from report_pipeline import run
from tests.runs.sites import history, project, rows_used, write_site

STORED = Path(__file__).with_name("stored_by_0.1.0")


def test_a_folder_of_format_version_1_keeps_its_report_and_history(tmp_path, inline, caplog):
    config = project(tmp_path, "north")
    north = shutil.copytree(STORED, tmp_path / "outputs") / "north"
    write_site(tmp_path / "data/north.csv", "north", count=50)
    (report,) = run(config).reports
    assert (report.status, report.previous.rows_used) == ("written", 40)
    assert (history(north), rows_used(north)) == ([30, 40], 50)
    assert "damaged" not in caplog.text
