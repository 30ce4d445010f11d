"""Follow each guide as a reader would: save its configs, run its commands, and find what it quotes in the reports."""

import re
import shlex
import shutil
import subprocess
from pathlib import Path

import lxml.html
import pytest

from report_pipeline.cli import main

ROOT = Path(__file__).parents[2]
STEP = re.compile(
    r"(?P<verb>Save this as|Add this to) `(?P<file>[^`]+)`[^\n]*\n\n```yaml\n(?P<config>.*?)```"
    r"|```sh\n(?P<commands>.*?)```"
    r"|(?P<quote>(?:^> [^\n]*\n)+)"
    r"|`(?P<output>outputs/[^`]+)`",
    re.DOTALL | re.MULTILINE,
)


def one_line(text):
    return " ".join(text.split())


def reports():
    current = Path("outputs").glob("*/report.html")
    return [one_line(lxml.html.fromstring(path.read_text(encoding="utf-8")).text_content()) for path in current]


def execute(line, monkeypatch):
    program, *arguments = shlex.split(line, comments=True)
    if program == "cd":
        monkeypatch.chdir(*arguments)
    elif program == "report-pipeline":
        if arguments[0] == "run":
            # PDFs take most of the time, and have tests of their own.
            arguments += ["--formats", "html,json,docx" if "docx" in line else "html,json"]
        assert main(arguments) == (1 if line.endswith("# exits with 1") else 0), line
    else:
        subprocess.run(line, shell=True, check=True)


@pytest.fixture
def follow(tmp_path, monkeypatch, inline, post):
    shutil.copytree(ROOT / "config/data", tmp_path / "config/data")
    monkeypatch.chdir(tmp_path)
    post.open()

    def follow(name):
        guide = (ROOT / "docs/guides" / name).read_text(encoding="utf-8")
        steps = list(STEP.finditer(guide))
        assert guide.count("```") == 2 * sum(bool(step["config"] or step["commands"]) for step in steps)
        for step in steps:
            if step["config"]:
                with Path(step["file"]).open("w" if step["verb"] == "Save this as" else "a", encoding="utf-8") as file:
                    file.write(step["config"])
            elif step["commands"]:
                for line in step["commands"].splitlines():
                    execute(line, monkeypatch)
            elif step["quote"]:
                quote = one_line(step["quote"].replace("> ", ""))
                assert any(quote in report for report in reports()), quote
            else:
                assert Path(step["output"]).exists()

    return follow


def test_the_trial(follow, capsys):
    follow("trial.md")
    assert "231 rows of the table matched and 9 did not" in capsys.readouterr().out
    assert len(list(Path("outputs/enrolment/history").iterdir())) == 1


def test_the_trial_with_dropout(follow):
    follow("visits.md")
    assert "week,12,,Waiting list,93" in Path("outputs/scores/tables/attendance.csv").read_text(encoding="utf-8")


def test_the_trial_with_harms(follow):
    follow("binary.md")


def test_the_survival_study(follow, capsys):
    follow("survival.md")
    assert "looks like a follow-up time" in capsys.readouterr().err


def test_the_cohort(follow):
    follow("cohort.md")
    _, _, _, pipe_smoker, oldest = Path("outputs/people/scored.csv").read_text(encoding="utf-8").splitlines()
    assert pipe_smoker.startswith("NEW-3,,") and "Pipe" in pipe_smoker and "True" in oldest


def test_the_weekly_job(follow, post):
    follow("weekly-sites.md")
    assert len(post.messages_for("north@example.org")) == len(post.messages_for("west@example.org")) == 1
    assert len(post.messages_for("lead@example.org")) == 7
    assert any("North: the report waits" in text for text in post.told("analyst@example.org"))
    assert any("held" in text for text in post.told("analyst@example.org"))
