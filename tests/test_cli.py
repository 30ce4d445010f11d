import html
import json
import os
import subprocess
import sys

import pytest

from report_pipeline.cli import main
from tests.runs.sites import COMMAND, command, project, rows_used, snapshot, write_site

QUICK = ("--outcome", "sbp", "--predictors", "age")


def heavy_imports(*arguments):
    traced = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True)
    imported = {line.rpartition("|")[2].strip() for line in traced.stderr.decode().splitlines()}
    assert "argparse" in imported
    return imported & {"numpy", "pandas", "scipy", "matplotlib", "weasyprint"}


def test_forty_sites_with_one_too_small(tmp_path):
    sites = [f"site{number:02}" for number in range(40)]
    config, out = project(tmp_path, *sites), tmp_path / "outputs"
    write_site(tmp_path / "data/site07.csv", 7, count=1)

    def reports(status):
        return [entry for entry in json.loads((out / "run.json").read_text())["reports"] if entry["status"] == status]

    first = command("run", config, "--jobs", "2")
    assert (first.returncode, first.stdout) == (1, "")
    assert len(list(out.glob("*/results.json"))) == len(reports("written")) == 39
    (failed,) = reports("failed")
    assert (failed["name"], failed["verdict"]) == ("site07", None)
    assert failed["error"] in first.stderr
    assert failed["error"] in html.unescape((out / "index.html").read_text(encoding="utf-8"))
    assert not (out / "site07").exists()

    before = snapshot(out / "site11")
    write_site(tmp_path / "data/site07.csv", 7)
    write_site(tmp_path / "data/site12.csv", 12, count=50)
    assert command("run", config).returncode == 0
    assert [entry["name"] for entry in reports("written")] == ["site07", "site12"]
    assert snapshot(out / "site11") == before
    assert heavy_imports("run", config) == set()
    assert len(reports("unchanged")) == 40


def test_quick_writes_a_pdf_in_the_working_directory_and_keeps_other_files_reports(tmp_path, monkeypatch):
    write_site(tmp_path / "data/curved.csv", 1, count=200, curve=0.1)
    write_site(tmp_path / "data/other.csv", 2)
    monkeypatch.chdir(tmp_path)
    assert main(["quick", "data/curved.csv", *QUICK]) == 0
    assert main(["quick", "data/curved.csv", *QUICK, "--fail-on-warning"]) == 3
    assert main(["quick", "data/other.csv", *QUICK, "--formats", "json"]) == 0
    assert (tmp_path / "outputs/curved/report.pdf").read_bytes().startswith(b"%PDF")
    assert rows_used(tmp_path / "outputs/other") == 30


def test_run_works_from_a_script_with_no_main_guard(tmp_path):
    project(tmp_path, "north")
    (tmp_path / "script.py").write_text("import report_pipeline\nprint(report_pipeline.run('job.yaml').exit_status())")
    assert subprocess.check_output([sys.executable, "script.py"], cwd=tmp_path, text=True) == "0\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run", "absent.yaml"], "absent.yaml"),
        (["run", "job.yaml", "--formats", "pdf,exe"], "'exe'"),
        (["run", "job.yaml", "--jobs", "0"], "jobs"),
        (["run", "job.yaml", "--send"], "deliver"),
        (["schedule", "job.yaml"], "no schedule"),
        (["quick", "data/north.csv", "--outcome", "sbp", "--predictors", "sbp"], "both the outcome"),
        (["init", "data/north.csv", "--write", "job.yaml"], "exists already"),
    ],
)
def test_misuse_exits_with_2_and_changes_nothing(tmp_path, monkeypatch, capsys, arguments, words):
    project(tmp_path, "north")
    monkeypatch.chdir(tmp_path)
    before = snapshot(tmp_path)
    assert main(arguments) == 2
    assert words in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_help_and_config_errors_import_nothing_heavy():
    assert heavy_imports("--help") == heavy_imports("run", "absent.yaml") == set()


def test_a_draft_saved_in_another_folder_passes_check(tmp_path, monkeypatch, capsys):
    write_site(tmp_path / "data/north.csv", 1)
    (tmp_path / "config").mkdir()
    monkeypatch.chdir(tmp_path)
    assert main(["init", "data/north.csv"]) == 0
    assert "sbp" in capsys.readouterr().out
    assert main(["init", "data/north.csv", "--write", "config/job.yaml"]) == 0
    assert main(["check", "config/job.yaml"]) == 0
    assert "north: would be written" in capsys.readouterr().out


def test_check_names_reports_recipients_and_typos_and_writes_nothing(tmp_path, capsys):
    deliver = {"from": "a@example.org", "to_by_group": {"north": "n@example.org", "suoth": "s@example.org"}}
    config = project(tmp_path, "north", "south", deliver=deliver)
    (tmp_path / "data/west.csv").write_text("years,sbp\n1,2\n")
    assert main(["check", str(config)]) == 1
    said = capsys.readouterr().out
    assert "north: would be written\n    for n@example.org\n    its key in to_by_group is 'north'\n" in said
    assert "south: would be written\n    for nobody\n" in said
    assert "west: would fail" in said
    assert "no report is for 'suoth'" in said
    assert not (tmp_path / "outputs").exists()


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar_and_still_sees_failures(tmp_path):
    config = project(tmp_path, "north")
    (tmp_path / "data/bad.csv").write_text("[red]years,sbp\n1,2\n")
    screen, terminal = os.openpty()
    with subprocess.Popen([*COMMAND, "run", config], stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        shown = b""
        while b"See " not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"2/2" in shown
    assert b"bad: failed" in shown
    assert b"north: written" not in shown


def test_quick_says_where_the_settings_that_it_suggests_go(tmp_path):
    (tmp_path / "visits.csv").write_text("age,sbp\n40,120\n50,UNK\n60,130\n")
    failed = command("quick", "visits.csv", *QUICK, "--formats", "json", cwd=tmp_path)
    assert failed.returncode == 1
    assert "report-pipeline init visits.csv" in failed.stderr
