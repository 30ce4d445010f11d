"""One file per question. Each asks whether a departure changes what the reader should conclude."""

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
from report_pipeline.checks.case import Case
from report_pipeline.results.verdicts import Check

CHECKS = (linearity, equal_variance, independence, normality, influence, collinearity, sample_size, missing_data)


def judge_all(case: Case) -> dict[str, Check]:
    perfect = case.fit.solution.perfect
    return {
        check.NAME: Check("undetermined", "perfect_fit") if perfect and check.NEEDS_RESIDUALS else check.judge(case)
        for check in CHECKS
    }
