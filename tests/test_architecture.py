"""Data flows one way: config, data, model, checks, narrative, render, runs."""

import ast
import re
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "report_pipeline"
# Every package and top-level module, each of which may import only those before it.
STAGES = [
    *("version", "errors", "atomic", "memory", "config", "house_style", "records", "provenance"),
    *("data", "model", "diagnostics", "checks", "analyses", "disclosure", "narrative", "render"),
    *("pipeline", "analysis", "runs", "cli", "__init__", "__main__"),
]
STATISTICS, DRAWING = {"statsmodels", "scipy", "pandas"}, {"matplotlib", "weasyprint", "jinja2"}
NUMERICAL = {"model", "diagnostics", "checks", "analyses", "disclosure"}
# What a stage may not import although it comes earlier. One that is not listed may use none of these libraries.
BARRED = {
    "records": (STATISTICS | DRAWING) - {"pandas"},
    "data": DRAWING | {"statsmodels"},
    "model": DRAWING | {"data"},
    "diagnostics": DRAWING | {"data"},
    "analyses": DRAWING | {"data"},
    "checks": DRAWING | {"data"},
    "disclosure": DRAWING | {"statsmodels", "data", "checks", "analyses"},
    "narrative": STATISTICS | DRAWING | NUMERICAL | {"data"},
    "render": STATISTICS | NUMERICAL | {"data"},
    "analysis": (STATISTICS | DRAWING) - {"pandas"},
    "runs": NUMERICAL | {"statsmodels"},
    "cli": STATISTICS | DRAWING | NUMERICAL,
}
# Inside a stage: the folders that a folder may not import.
BARRED_INSIDE = {
    "model/design": ("planning", "estimators", "covariance", "fitted", "description", "prediction", "pooling"),
    "model/planning": ("estimators", "covariance", "fitted", "description", "prediction", "imputation", "pooling"),
    "narrative/answer": ("methods", "study", "tables", "sections", "all_sites", "report"),
    "narrative/methods": ("tables", "sections", "all_sites", "report"),
    "render/text": ("figures", "html", "word", "fonts", "pdf", "report"),
    "render/figures": ("html", "word", "pdf", "report"),
    "render/html": ("word", "pdf", "report"),
}


def imported_by(part):
    """The dotted names that a folder or a module imports, without the package's own name."""
    paths = list((PACKAGE / part).rglob("*.py")) or [PACKAGE / f"{part}.py"]
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                for alias in node.names:
                    name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                    yield name.removeprefix("report_pipeline.")


@cache
def expressions():
    """Each file's attributes, calls, look-ups, comparisons and class patterns, as source text."""
    kinds = ast.Attribute | ast.Call | ast.Subscript | ast.Compare | ast.MatchClass
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
    return {
        path: [ast.unparse(one) for one in ast.walk(tree) if isinstance(one, kinds)] for path, tree in trees.items()
    }


def files_with(pattern):
    found = (path for path, own in expressions().items() if any(map(re.compile(pattern).search, own)))
    return {path.relative_to(PACKAGE).as_posix() for path in found}


def test_every_module_has_a_place_in_the_order():
    found = {path.relative_to(PACKAGE).parts[0].removesuffix(".py") for path in PACKAGE.rglob("*.py")}
    assert found == set(STAGES)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_nothing_from_further_on(stage):
    barred = BARRED.get(stage, STATISTICS | DRAWING) | set(STAGES[STAGES.index(stage) + 1 :])
    assert not {name.partition(".")[0] for name in imported_by(stage)} & barred


@pytest.mark.parametrize("folder", BARRED_INSIDE)
def test_a_folder_imports_nothing_that_is_built_on_it(folder):
    barred = tuple(f"{folder.partition('/')[0]}.{name}." for name in BARRED_INSIDE[folder])
    assert not [name for name in imported_by(folder) if f"{name}.".startswith(barred)]


def test_only_the_estimators_covariances_and_diagnostics_read_the_factorisation():
    allowed = (
        "model/estimators/",
        "model/covariance/",
        "model/inference.py",
        "model/fitted.py",
        "model/estimated.py",
        "model/heterogeneity.py",
        "model/families/",
        "diagnostics/",
    )
    readers = files_with(r"\.(q|r_inverse|coordinates)$")
    assert readers and not [name for name in readers if not name.startswith(allowed)]


def test_two_files_of_words_and_pages_ask_whether_effects_are_ratios():
    askers = {name for name in files_with(r"\.ratio$") if name.startswith(("narrative/", "render/"))}
    assert askers == {"narrative/scale.py", "narrative/frequencies.py"}


def test_few_files_ask_about_weights_or_a_survey():
    assert files_with(r"\.(survey|weight_column)$|model\.weights$|\bweights\.values$|roles(\[|\.get\()'weight'") == {
        *("config/model.py", "records/dataset.py", "data/prepare/roles.py", "model/design/weights.py"),
        *("model/estimators/least_squares.py", "model/estimators/glm.py", "model/covariance/methods.py"),
        *("checks/survey.py", "narrative/weighting.py", "narrative/overlays.py"),
        *("runs/screening/subjects.py", "runs/store/admission.py"),
    }


def test_few_files_ask_about_imputation():
    assert files_with(r"\.(impute|imputation)$|sample\.gaps$|== 'imputed'$|^Imputation\(\)$") == {
        *("config/model.py", "model/design/selection.py", "analyses/complete_cases.py"),
        *("model/imputation/chained_equations.py", "model/imputation/pooled.py", "checks/missing_data/__init__.py"),
        *("disclosure/small_groups.py", "disclosure/suppression.py", "disclosure/remainders.py"),
        *("narrative/imputation.py", "narrative/tables/missing.py", "narrative/overlays.py"),
        *("model/imputation/weaknesses.py", "render/descriptives_json.py"),
    }


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, report_pipeline; print(*{'numpy', 'pandas', 'pydantic', 'jinja2'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
