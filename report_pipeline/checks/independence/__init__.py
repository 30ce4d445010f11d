"""Does each row bring its own information?

Declared clusters are allowed for, unless they are few, or an estimate rests in effect on a few. Dependence that was
not declared is sought in the columns that the config leaves out, and in the order of the rows. It warns where it is
evident and makes a standard error materially too small, or where neighbours correlate at 0.35 or more. Sorting by
the outcome, or along a curve, makes neighbours alike by itself and is discounted. Dependence that shows in neither a
column nor the order cannot be seen.
"""

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.declared_groups import in_declared_groups, in_survey
from report_pipeline.checks.independence.row_order import in_declared_order, in_file_order
from report_pipeline.checks.independence.unused_columns import in_unused_columns
from report_pipeline.checks.spec import CheckSpec
from report_pipeline.records.checks import Check


def judge(context: CheckContext) -> Check:
    sample = context.fit.sample
    if sample.survey:
        return in_survey(context, sample.survey)
    check = in_declared_groups(context)
    if check is None:
        check = in_declared_order(context) if sample.ordered else in_file_order(context)
    elif check.verdict == "warning":
        return check
    # A column that can be named is better advice than a pattern in the order.
    undeclared = in_unused_columns(context)
    return undeclared if undeclared and (undeclared.verdict == "warning" or check.verdict == "ok") else check


PLOTS, TESTS = ("in_order",), ("durbin_watson",)
SPEC = CheckSpec("independence", judge, 30, precedence=30, plots=PLOTS, tests=TESTS, mimicked_by_wild_rows=True)
