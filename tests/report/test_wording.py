"""The wording files against the code that asks for their sentences, and against users' overrides."""

import ast
import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from string import Formatter

import pandas as pd
import pytest

from report_pipeline import analyse
from report_pipeline.errors import OutputError
from report_pipeline.house_style import BUILT_IN_TEMPLATES, HouseStyle
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import narrate
from report_pipeline.records.dataset import Variable
from report_pipeline.render.text.wording import CASES, NUMBER_FORMATS, wording
from report_pipeline.render.text.wording_files import plain_key
from tests.report.generated import generated

SAY = wording(HouseStyle())
STYLES = {"", "label", "unit", "bare", "step", "all", *CASES, *NUMBER_FORMATS}
# File names, and keys of the config.
NOT_A_KEY = (
    r"\.(html|j2|css|csv|json|yaml|txt)$|"
    r"^(privacy\.(min_count|individuals)|predict\.(path|keep)|checks\.(perfect_fit|no_estimate))$"
)
FIRST_SLOTS = Path(__file__).with_name("slots_of_0.1.0.yaml").read_text(encoding="utf-8")


def overridden(text):
    return wording(HouseStyle(overrides={"wording/answers.yaml": text}))


def test_every_sentence_renders():
    for key, sentence in SAY.sentences.items():
        slots = {slot: style for _, slot, style, _ in Formatter().parse(sentence) if slot is not None}
        assert set(slots.values()) <= STYLES and plain_key(key) in SAY.sentences, key
        said = SAY(Finding(key, dict.fromkeys(slots, 1)))
        assert sorted(re.findall(r"<(?!br)(\w+)", said)) == sorted(re.findall(r"</(\w+)", said)), key


def quoted_in_the_package():
    found = set()
    for path in BUILT_IN_TEMPLATES.parent.rglob("*.py"):
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        found |= {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    for path in BUILT_IN_TEMPLATES.rglob("*.j2"):
        found |= set(re.findall(r"""["']([\w./-]+)["']""", path.read_text(encoding="utf-8")))
    return found


def test_a_search_of_the_code_finds_every_key():
    """A check's sentences are found by its reasons, which test_reasons.py holds to the wording; a word by its slot."""
    keys = {key for key in SAY.sentences if not key.startswith(("when_", "checks.", "words."))}
    assert not sorted(keys - quoted_in_the_package())


def test_every_key_in_the_code_has_a_sentence():
    families = {key.partition(".")[0] for key in SAY.sentences if "." in key}
    quoted = (text for text in quoted_in_the_package() if re.fullmatch(r"\w+(\.[\w-]+)+(/\w+)?", text))
    keys = {text for text in quoted if text.partition(".")[0] in families and not re.search(NOT_A_KEY, text)}
    assert len(keys) > 500 and not sorted(keys - SAY.sentences.keys())


def findings_in(value):
    if isinstance(value, Finding):
        yield value
    elif dataclasses.is_dataclass(value):
        yield from findings_in(vars(value))
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from findings_in(item)


def test_an_override_may_use_every_slot_and_style_of_the_first_release():
    say, seen = overridden(FIRST_SLOTS), set()
    for analysis in filter(None, map(generated, range(200))):
        for said in findings_in(narrate(analysis._results)):
            if not said.key.endswith(".how_to_read"):
                assert bool(SAY(said)) <= bool(say(said))
                seen.add(said.key)
    assert len(seen) > 100


def test_a_whole_report_is_written_with_those_overrides(tmp_path):
    (tmp_path / "wording").mkdir()
    (tmp_path / "wording/answers.yaml").write_text(FIRST_SLOTS + 'context.association: "Ours."', encoding="utf-8")
    frame = pd.DataFrame({"x": range(40), "arm": list("AB") * 20, "y": [i * i % 17 for i in range(40)]})
    predictors = ["x", "arm", {"interaction": ["x", "arm"]}]
    for exposure in (None, "x"):
        analysis = analyse(frame, outcome="y", predictors=predictors, exposure=exposure, style={"templates": tmp_path})
        assert "Ours." in analysis.save(tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_override_replaces_the_variants_of_its_sentence():
    said = finding("label.slope/one", predictor=Variable("age", "Age", "years"), step=1)
    assert SAY(said) == "Age (years), per increase of 1"
    assert overridden("label: {slope: 'Slope of {predictor:label}'}")(said) == "Slope of Age"


@pytest.mark.parametrize(("label", "case"), [("Charlson index", "small"), ("pH", "capital")])
def test_a_change_of_case_never_touches_a_label(label, case):
    say = overridden(f"{{estimate: '{{inner:{case}}}', setting: '{{x}} rose', higher: 'Or', lower: 'or'}}")
    assert say("estimate", inner=finding("setting", x=Variable("x", label))) == f"{label} rose"
    for word in ("higher", "lower"):
        assert say("estimate", inner=finding("setting", x=finding(word))) == CASES[case]("o") + "r rose"


def test_a_mistyped_key_is_an_error_in_the_code_and_in_an_override():
    for key in ("context.asociation", "label.slope/two"):
        with pytest.raises(OutputError, match=key):
            SAY([finding(key)])
    with pytest.raises(OutputError, match=r"context\.asociation.*context\.association"):
        overridden("context: {asociation: Ours.}")


def test_an_override_follows_a_sentence_that_has_moved():
    style = HouseStyle(overrides={"wording/answers.yaml": "context: {geometric: Ours.}"})
    assert (wording(style, ("when_logged",))("context.scale"), wording(style)("context.scale")) == ("Ours.", "")


def test_labels_and_units_are_printed_as_given():
    frame = pd.DataFrame({"x": range(30), "y": [i + i % 3 for i in range(30)]})
    variables = {"x": {"label": "Viral load", "unit": "copies"}, "y": {"label": "Charlson index"}}
    narrative = narrate(analyse(frame, outcome="y", predictors=["x"], variables=variables)._results)
    text = " ".join(SAY.plain(said) for said in findings_in(narrative) if not said.key.endswith("how_to_read"))
    assert "of 1 in Viral load (copies)" in text and not re.search(r"charlson|viral|copie\b|\b1.copies", text)
