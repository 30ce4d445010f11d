"""One file per question. Each asks whether a departure changes what the reader should conclude."""

from dataclasses import replace
from typing import cast

from report_pipeline.checks import (
    collinearity,
    equal_variance,
    independence,
    influence,
    linearity,
    missing_data,
    normality,
    sample_size,
)
from report_pipeline.checks.context import CheckContext
from report_pipeline.records.checks import Check

CHECKS = (linearity, equal_variance, independence, normality, influence, collinearity, sample_size, missing_data)
# A wild row can pass for a curve, and two side by side for serial correlation.
MIMICKED_BY_WILD_ROWS = (linearity, independence)


def judge_all(context: CheckContext) -> dict[str, Check]:
    perfect = context.fit.solution.perfect
    checks = {
        check.NAME: Check("undetermined", "perfect_fit") if perfect and check.NEEDS_RESIDUALS else check.judge(context)
        for check in CHECKS
    }
    return checks | _discounted_for_wild_rows(context, checks)


def _discounted_for_wild_rows(context: CheckContext, checks: dict[str, Check]) -> dict[str, Check]:
    doubtful = [check for check in MIMICKED_BY_WILD_ROWS if checks[check.NAME].verdict == "warning"]
    if not doubtful or checks[influence.NAME].verdict != "warning":
        return {}
    wild = cast(tuple[int, ...], checks[influence.NAME].measures["row_numbers"])
    if (trimmed := context.fit.without_rows(wild)) is None:
        return {}
    return {
        check.NAME: Check("note", "only_with_wild_rows", {"row_numbers": wild})
        for check in doubtful
        if trimmed.solution.perfect or check.judge(replace(context, fit=trimmed)).verdict in ("ok", "undetermined")
    }
