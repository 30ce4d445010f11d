"""Are the residuals close enough to a bell curve for the intervals to hold?

Confidence intervals need normal errors only in small samples; prediction intervals always do.
So a departure warns below 50 rows when skewness passes 1.5 or excess kurtosis 6, and is otherwise
a note. Under 20 rows no test can tell. One wild row looks like heavy tails here, and is the
influence check's to name. An outcome that OLS does not suit is reported here too.
"""

from report_pipeline.checks.context import ROWS_TO_SEE, CheckContext
from report_pipeline.diagnostics.assumption_tests.normality import shape
from report_pipeline.diagnostics.outcome_shape import is_count, unsuited_outcome
from report_pipeline.diagnostics.refits import log_scale_refit
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check, Measure

NAME, NEEDS_RESIDUALS = "normality", True

EVIDENCE = 0.01
NOTABLE_SKEWNESS, NOTABLE_KURTOSIS = 0.25, 0.5
SEVERE_SKEWNESS, SEVERE_KURTOSIS = 1.5, 6.0
ROWS_TO_AVERAGE_OUT = 50


def judge(context: CheckContext) -> Check:
    if unsuited := unsuited_outcome(context):
        return unsuited
    if context.rows < ROWS_TO_SEE:
        return Check("undetermined", "few_rows", {"rows": context.rows})
    skewness, kurtosis = shape(context.fit.solution.residuals)
    measures: dict[str, Measure] = {"skewness": skewness, "excess_kurtosis": kurtosis, "rows": context.rows}
    p_values = [
        p for name in ("anderson_darling", "dagostino_pearson") if (p := context.tests[name].p_value) is not None
    ]
    notable = abs(skewness) >= NOTABLE_SKEWNESS or abs(kurtosis) >= NOTABLE_KURTOSIS
    if not notable or min(p_values, default=1.0) >= EVIDENCE:
        return Check("ok", "bell_shaped", measures)

    def symmetric(logged: FittedModel) -> bool:
        return abs(shape(logged.solution.residuals)[0]) < skewness / 3

    severe = abs(skewness) >= SEVERE_SKEWNESS or kurtosis >= SEVERE_KURTOSIS
    harmful = severe and context.rows < ROWS_TO_AVERAGE_OUT
    reason = "far_from_normal" if harmful else "harmless" if context.rows >= ROWS_TO_AVERAGE_OUT else "mild"
    if skewness > 0 and not harmful and is_count(context):
        return Check("note", "counts", measures)
    if skewness >= 1 and (found := log_scale_refit(context, symmetric)):
        return Check("warning" if harmful else "note", f"{reason}_try_log", measures | {"entry": found[0]}, found[1])
    return Check("warning" if harmful else "note", reason, measures)
