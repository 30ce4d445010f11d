"""Two runs on the same input differ only in their time stamps."""

import os
import re
import subprocess
import sys
import zipfile

import pytest
from pypdf import PdfReader

pytestmark = pytest.mark.usefixtures("pango")

STAMP = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d|\d\d? [A-Z][a-z]+ \d{4}")
WITH_A_STOPPED_CLOCK = """
import datetime, sys
from unittest import mock
import pandas as pd
from report_pipeline import analyse

with mock.patch("report_pipeline.provenance.datetime") as clock:
    clock.now.return_value = datetime.datetime(2020, 2, 3, 4, 5, 6, tzinfo=datetime.UTC)
    analysis = analyse(pd.read_csv(sys.argv[1]), outcome="sbp", predictors=["age", "sex", "bmi"])
for kind in ("html", "pdf", "docx", "json"):
    analysis.save(f"{sys.argv[2]}/report.{kind}")
"""


def unstamped(path):
    if path.suffix == ".pdf":
        return [STAMP.sub("", page.extract_text()) for page in PdfReader(path).pages]
    if path.suffix == ".docx":
        with zipfile.ZipFile(path) as archive:
            return [(name, STAMP.sub("", archive.read(name).decode("latin-1"))) for name in archive.namelist()]
    return STAMP.sub("", path.read_text(encoding="utf-8"))


def test_a_second_run_of_a_config_differs_only_in_time_stamps(reports, run_demo, tmp_path):
    assert run_demo("clinic", tmp_path, "html,docx,json,pdf").returncode == 0
    first, second = reports / "clinic" / "synthetic_clinic", tmp_path / "synthetic_clinic"
    names = ["report.html", "report.pdf", "report.docx", "results.json"]
    tables = [path.relative_to(first) for path in first.glob("tables/*.csv")]
    assert tables
    assert [name for name in names + tables if unstamped(first / name) != unstamped(second / name)] == []


def test_with_the_same_time_stamp_every_byte_is_the_same(clinic_csv, tmp_path):
    # The time zone moves the local time, which a zip file would record.
    for seed, zone in (("1", "UTC0"), ("2", "JST-9")):
        command = [sys.executable, "-c", WITH_A_STOPPED_CLOCK, clinic_csv, tmp_path / seed]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed, "TZ": zone}, check=True)
    same = {path.name: path.read_bytes() == (tmp_path / "2" / path.name).read_bytes() for path in tmp_path.glob("1/*")}
    assert same == {"report.html": True, "report.pdf": True, "report.docx": True, "report.json": True}
