"""Each recipe runs as it is printed, and its report says what is quoted."""

import re
import shutil
from pathlib import Path

import lxml.html
import pytest

from report_pipeline.cli import main

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/recipes.md").read_text(encoding="utf-8")
RECIPES = re.findall(r"^## ([^\n]*)\n\n```yaml\n(.*?)```\n\n((?:> [^\n]*\n)+)", PAGE, re.DOTALL | re.MULTILINE)


def test_every_question_has_a_short_config():
    assert len(RECIPES) == PAGE.count("\n## ") > 10
    assert max(config.count("\n") for _, config, _ in RECIPES) <= 10


@pytest.mark.parametrize(("question", "config", "quote"), RECIPES, ids=[recipe[0] for recipe in RECIPES])
def test_the_report_says_what_is_quoted(question, config, quote, tmp_path, inline):
    folder = shutil.copytree(ROOT / "config/data", tmp_path / "data")
    (folder / "study.yaml").write_text(config, encoding="utf-8")
    assert main(["run", str(folder / "study.yaml"), "--out", str(tmp_path / "out"), "--formats", "html"]) == 0
    (report,) = tmp_path.glob("out/*/report.html")
    page = lxml.html.fromstring(report.read_text(encoding="utf-8"))
    rows = (" | ".join(cell.text_content() for cell in row) for row in page.iter("tr"))
    text = " ".join([page.text_content(), *rows])
    assert " ".join(quote.replace("> ", "").split()) in " ".join(text.split())
