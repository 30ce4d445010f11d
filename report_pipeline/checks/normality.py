"""Are the residuals close enough to a bell curve for the intervals to hold?

Confidence intervals need normal errors only in small samples; prediction intervals always do.
So a departure warns below 50 rows when skewness passes 1.5 or excess kurtosis 6, and is otherwise
a note. Under 20 rows no test can tell. One wild row looks like heavy tails here, and is the
influence check's to name. An outcome that OLS does not suit is reported here too.
"""

from typing import Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, FewRows, judged
from report_pipeline.diagnostics.assumption_tests.normality import shape
from report_pipeline.diagnostics.outcome_shape import is_count, piles
from report_pipeline.records.checks import Check

EVIDENCE = 0.01
NOTABLE_SKEWNESS, NOTABLE_KURTOSIS = 0.25, 0.5
SEVERE_SKEWNESS, SEVERE_KURTOSIS = 1.5, 6.0
ROWS_TO_AVERAGE_OUT = 50
MOSTLY, PILE, SMALLEST_PILE = 0.5, 0.15, 8
ORDINAL_VALUES = 5


class Shape(NamedTuple):
    reason: Literal["bell_shaped", "counts", "mild", "harmless", "far_from_normal"]
    skewness: float
    excess_kurtosis: float
    rows: int


class Skewed(NamedTuple):
    reason: Literal["mild_try_log", "harmless_try_log", "far_from_normal_try_log"]
    skewness: float
    excess_kurtosis: float
    rows: int
    entry: str


class FewValues(NamedTuple):
    reason: Literal["two_values", "few_values"]
    values: int


class Pile(NamedTuple):
    reason: Literal["mostly_zeros", "piled_at_lowest", "piled_at_highest"]
    share: float
    limit: float


def judge(context: CheckContext) -> Check:
    if unsuited := _unsuited_outcome(context):
        return unsuited
    if context.rows < ROWS_TO_SEE:
        return judged("undetermined", FewRows("few_rows", context.rows))
    skewness, kurtosis, rows = found = *shape(context.fit.observations.residuals), context.rows
    p_values = (context.tests[name].p_value for name in ("anderson_darling", "dagostino_pearson"))
    notable = abs(skewness) >= NOTABLE_SKEWNESS or abs(kurtosis) >= NOTABLE_KURTOSIS
    if not notable or not any(p is not None and p < EVIDENCE for p in p_values):
        return judged("ok", Shape("bell_shaped", *found))
    small = rows < ROWS_TO_AVERAGE_OUT
    harmful = small and (abs(skewness) >= SEVERE_SKEWNESS or kurtosis >= SEVERE_KURTOSIS)
    if skewness > 0 and not harmful and is_count(context.fit):
        return judged("note", Shape("counts", *found))
    cure = skewness >= 1 and context.cure_by_log(lambda log: abs(shape(log.observations.residuals)[0]) < skewness / 3)
    if cure and harmful:
        return judged("warning", Skewed("far_from_normal_try_log", *found, cure[0]), cure[1])
    if cure:
        return judged("note", Skewed("mild_try_log" if small else "harmless_try_log", *found, cure[0]), cure[1])
    if harmful:
        return judged("warning", Shape("far_from_normal", *found))
    return judged("note", Shape("mild" if small else "harmless", *found))


def _unsuited_outcome(context: CheckContext) -> Check | None:
    """Outcomes that a linear model does not suit, whatever its residuals look like."""
    distinct, rows = context.fit.sample.profile(context.fit.model.outcome.column).distinct, context.rows
    if distinct == 2:
        return judged("warning", FewValues("two_values", distinct))
    for highest, (limit, pile, neighbours) in enumerate(piles(context.fit)):
        if limit == 0 and not highest and pile >= SMALLEST_PILE and pile > MOSTLY * rows:
            return judged("warning", Pile("mostly_zeros", pile / rows, limit))
        if pile >= max(SMALLEST_PILE, PILE * rows) and (pile > MOSTLY * rows or pile >= 2 * neighbours):
            return judged("warning", Pile("piled_at_highest" if highest else "piled_at_lowest", pile / rows, limit))
    ordinal = distinct <= ORDINAL_VALUES and rows >= 4 * distinct
    return judged("note", FewValues("few_values", distinct)) if ordinal else None


TESTS = ("shapiro_wilk", "anderson_darling", "kolmogorov_smirnov", "lilliefors", "dagostino_pearson")
UNSUITED = ("two_values", "mostly_zeros", "piled_at_lowest", "piled_at_highest")
PLOTS = ("quantiles", "histogram")
SPEC = CheckSpec("normality", judge, position=40, precedence=80, plots=PLOTS, tests=TESTS, foremost=UNSUITED)
