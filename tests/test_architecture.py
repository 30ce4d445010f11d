"""Data flows one way: config, data, model, checks, narrative, render, runs."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "report_pipeline"
STAGES = ["config", "records", "data", "model", "diagnostics", "checks", "analyses", "narrative", "render", "runs"]
STATISTICS, DRAWING = {"statsmodels", "scipy", "pandas"}, {"matplotlib", "weasyprint", "jinja2"}
BARRED = {
    "config": STATISTICS | DRAWING,
    "records": (STATISTICS | DRAWING) - {"pandas"},
    "data": DRAWING | {"statsmodels"},
    "model": DRAWING | {"data"},
    "diagnostics": DRAWING | {"data"},
    "analyses": DRAWING | {"data"},
    "checks": DRAWING | {"data"},
    "narrative": STATISTICS | DRAWING | {"data", "model", "diagnostics", "checks", "analyses"},
    "render": STATISTICS | {"data", "model", "diagnostics", "checks", "analyses"},
    "runs": {"statsmodels", "model", "diagnostics", "checks", "analyses"},
}


def imported_by(stage):
    for path in (PACKAGE / stage).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                for alias in node.names:
                    name = f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
                    yield name.removeprefix("report_pipeline.").partition(".")[0]


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_imports_nothing_from_further_on(stage):
    assert not set(imported_by(stage)) & (BARRED[stage] | set(STAGES[STAGES.index(stage) + 1 :]))


def test_only_the_estimators_covariances_and_diagnostics_read_the_factorisation():
    allowed = (
        "model/estimators/",
        "model/covariance/",
        "model/inference.py",
        "model/fitted.py",
        "model/imputation/pooled.py",
        "diagnostics/",
    )
    readers = {
        path.relative_to(PACKAGE).as_posix()
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in ("solution", "q", "r_inverse", "coordinates")
    }
    assert readers and not [name for name in readers if not name.startswith(allowed)]


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, report_pipeline; print(*{'numpy', 'pandas', 'pydantic', 'jinja2'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "\n"
