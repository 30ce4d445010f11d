"""Templates only lay out, and a user's override either fits or says what to do."""

import re

import pytest
from jinja2 import Environment, nodes

from report_pipeline import PipelineError
from report_pipeline.house_style import BUILT_IN_TEMPLATES

TEMPLATES = ["blocks.html.j2", "body.html.j2", "contents.html.j2", "page.html.j2"]
# The first lines of release 0.1.0's files that use what is no longer there.
EARLIER = {
    "body.html.j2": "<h1>{{ say(narrative.title) }}</h1>",
    "macros.html.j2": "{% macro table(caption, columns, rows, text_columns=(0,)) %}{% endmacro %}",
    "sections/data.html.j2": '{% from "macros.html.j2" import table %}',
    "sections/results.html.j2": '{% include "sections/effects.html.j2" %}',
    "sections/textbook.html.j2": "<h3>The fitted equation</h3>",
    "sections/summary.html.j2": "{% for answer in narrative.answers[:room.answers] %}{% endfor %}",
}


def style_with(folder, name, text):
    (folder / "own" / name).parent.mkdir(parents=True)
    (folder / "own" / name).write_text(text)
    return {"templates": folder / "own"}


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_template_holds_no_words_arithmetic_or_assignments(name):
    tree = Environment().parse((BUILT_IN_TEMPLATES / name).read_text(encoding="utf-8"))
    markup = "".join(node.data for node in tree.find_all(nodes.TemplateData))
    shown = [re.sub(r"<[^>]*>", "", markup), *re.findall(r'(?:alt|title|aria-label)="([^"]*)"', markup)]
    assert not re.findall(r"[A-Za-z]+", " ".join(shown))
    literals = [node.value for node in tree.find_all(nodes.Const) if isinstance(node.value, str)]
    assert not [text for text in literals if re.search(r"[A-Z]|\w \w", text)]
    assert not list(tree.find_all((nodes.Assign, nodes.Add, nodes.Sub, nodes.Mul, nodes.Div, nodes.FloorDiv)))


@pytest.mark.parametrize("name", EARLIER)
def test_an_override_that_no_longer_fits_is_named_with_the_step(name, clinic, tmp_path):
    with pytest.raises(PipelineError, match=rf"(?s){re.escape(name)}.*earlier release, delete it"):
        clinic(["age"], style=style_with(tmp_path, name, EARLIER[name])).save(tmp_path / "report.html")
    assert not (tmp_path / "report.html").exists()


def test_a_stylesheet_adds_to_the_built_in_one(clinic, tmp_path):
    style = style_with(tmp_path, "report.css", "h2 { color: {{ heading_colour }}; font-style: italic }")
    page = clinic(["age"], style=style).save(tmp_path / "report.html").read_text(encoding="utf-8")
    assert page.index(".in {") < page.index("h2 { color: #14568c; font-style: italic }")
