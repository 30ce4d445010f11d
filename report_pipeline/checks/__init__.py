"""One module per question, found by its `SPEC`; or a package for a family, with its `SPECS`.

Each asks whether a departure changes what the reader should conclude.
"""

from dataclasses import replace
from importlib import import_module
from pkgutil import iter_modules
from typing import cast

from report_pipeline.checks import linearity
from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec
from report_pipeline.checks.survey import under_design
from report_pipeline.records.checks import Check

_MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
_FOUND = (spec for each in _MODULES for spec in ([each.SPEC] if hasattr(each, "SPEC") else getattr(each, "SPECS", ())))
SPECS: list[CheckSpec] = sorted(_FOUND, key=lambda spec: spec.position)


def judge_all(context: CheckContext) -> dict[str, Check]:
    perfect = Check("undetermined", "perfect_fit") if context.fit.working.perfect else None
    perfect = Check("undetermined", "no_estimate") if context.answer and not context.effects else perfect
    specs = [under_design(spec, context) for spec in SPECS if context.fit.family.kind in spec.kinds]
    specs = [spec for spec in specs if context.relations or not spec.needs_predictors]
    checks = {spec.name: perfect if perfect and spec.needs_residuals else spec.judge(context) for spec in specs}
    checks |= _discounted_for_groups(context, checks)
    checks |= _discounted_for_wild_rows(context, specs, checks)
    return {spec.name: spec.placed(checks[spec.name]) for spec in specs}


def _discounted_for_groups(context: CheckContext, checks: dict[str, Check]) -> dict[str, Check]:
    """The differences between a few groups can pass for a curve, to a test that takes their rows as independent."""
    grouped, shape = checks.get("independence"), checks.get("linearity")
    if not (grouped and shape and grouped.reason == "undeclared_groups" and shape.verdict == "warning"):
        return {}
    again = linearity.judge(replace(context, fit=context.clustered_by(str(grouped.measures["column"]))))
    return {} if again.verdict == "warning" else {"linearity": replace(again, refit=None)}


def _discounted_for_wild_rows(
    context: CheckContext, specs: list[CheckSpec], checks: dict[str, Check]
) -> dict[str, Check]:
    """A wild row can pass for a curve, and two side by side for serial correlation."""
    doubtful = [spec for spec in specs if spec.mimicked_by_wild_rows and checks[spec.name].verdict == "warning"]
    if not doubtful or checks["influence"].verdict != "warning":
        return {}
    wild = cast(tuple[int, ...], checks["influence"].measures["row_numbers"])
    if (trimmed := context.fit.without_rows(wild)) is None:
        return {}
    return {
        spec.name: Check("note", "only_with_wild_rows", {"row_numbers": wild})
        for spec in doubtful
        if trimmed.working.perfect or spec.judge(replace(context, fit=trimmed)).verdict in ("ok", "undetermined")
    }
