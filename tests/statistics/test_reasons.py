"""Every reason that a check can give has its sentences, and they render with that reason's measures alone."""

import ast
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from types import NoneType, UnionType
from typing import Annotated, get_args, get_origin

import pytest

from report_pipeline import checks
from report_pipeline.checks import survey
from report_pipeline.checks.spec import belongs
from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.verdicts import slots
from report_pipeline.records.checks import TEST_NAMES
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison
from report_pipeline.records.results import Results
from report_pipeline.render.figures.report_figures import Figures
from report_pipeline.render.text.wording import wording

SAY = wording(HouseStyle())
IN_SURVEYS = {"independence": survey.Survey, "equal_variance": survey.Scatter, "normality": survey.HeavyRows}
EXAMPLES = {int: 12, float: 0.25, str: "text", Variable: Variable("age", "Age"), Comparison: "a comparison"}


def example(kind):
    if get_origin(kind) is tuple:
        return (example(get_args(kind)[0]),) * 2
    if get_origin(kind) is Annotated or isinstance(kind, UnionType):
        return example(next(member for member in get_args(kind) if member is not NoneType))
    return EXAMPLES[kind]


def modules(spec):
    module = import_module(spec.judge.__module__)
    parts = [import_module(f"{module.__name__}.{part.name}") for part in iter_modules(getattr(module, "__path__", []))]
    return [module, *parts]


def records(spec):
    found = [value for each in modules(spec) for value in vars(each).values()]
    found += [IN_SURVEYS[spec.name]] if spec.name in IN_SURVEYS and "measurement" in spec.kinds else []
    return [value for value in found if isinstance(value, type) and "reason" in getattr(value, "_fields", ())]


def reasons(spec):
    for record in records(spec):
        kinds = dict(record.__annotations__)
        for reason in get_args(kinds.pop("reason")):
            yield reason, {name: example(kind) for name, kind in kinds.items() if belongs(kind, reason)}
    if spec.mimicked_by_wild_rows:
        yield "only_with_wild_rows", {"row_numbers": (3,)}


@pytest.mark.parametrize("spec", checks.SPECS, ids=lambda spec: spec.name)
def test_every_reason_has_sentences_that_render_and_every_sentence_a_reason(spec):
    prefix = f"checks.{spec.name}."
    say = wording(HouseStyle(), ("when_events", "when_survival") if "time_to_event" in spec.kinds else ())
    for reason, measures in reasons(spec):
        values = slots(EXAMPLES[Variable], measures)
        keys = [key for key in SAY.sentences if key.startswith(f"{prefix}{reason}.") and SAY.sentences[key]]
        assert {f"{prefix}{reason}.brief", f"{prefix}{reason}.detail"} <= set(keys)
        for key in keys:
            assert say.plain(Finding(key, values)).endswith(".")
            assert ".advice" in key or "<code>" not in SAY.sentences[key]
    worded = {key.split(".")[2] for key in SAY.sentences if key.startswith(prefix) and key.count(".") > 2}
    assert worded == {reason for other in checks.SPECS if other.name == spec.name for reason, _ in reasons(other)}


def test_every_reason_is_given_somewhere_under_its_whole_name():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(checks.__file__).parents[1].rglob("*.py")]
    functions = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    given = {node.value for function in functions for node in ast.walk(function) if isinstance(node, ast.Constant)}
    assert {reason for spec in checks.SPECS for reason, _ in reasons(spec)} <= given


@pytest.mark.parametrize("spec", checks.SPECS, ids=lambda spec: spec.name)
def test_a_check_has_its_titles_and_names_plots_and_tables_that_exist(spec):
    for part in ["title", "heading", *["how_to_read"] * bool(spec.plots)]:
        assert SAY.plain(finding(f"checks.{spec.name}.{part}"))
    assert all(hasattr(Figures, plot) for plot in spec.plots)
    assert set(spec.tests) <= {*TEST_NAMES, "proportional_hazards"}
    assert set(spec.tables) <= Results.__annotations__.keys()


def test_the_folder_holds_one_module_for_each_check():
    modules = {module.name for module in iter_modules(checks.__path__)}
    families = {name for name in modules if hasattr(getattr(checks, name), "SPECS")}
    own = {spec.name for spec in checks.SPECS if "measurement" in spec.kinds}
    assert modules - families - {"context", "spec", "log_scale", "survey"} == own
