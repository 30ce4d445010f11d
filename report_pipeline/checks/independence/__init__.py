"""Does each row bring its own information?

Declared clusters and a declared order are allowed for, and warn only where they are too few for
the intervals to hold. Dependence that was not declared is found by one rule: cluster the interval by each candidate
grouping, and by runs of neighbouring rows, and warn where it is materially wider and chance does not explain that.
Dependence that shows in neither a column nor the order cannot be seen.
"""

from collections.abc import Callable

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.declared_groups import in_declared_groups
from report_pipeline.checks.independence.groupings import in_candidate_groupings
from report_pipeline.checks.independence.row_order import in_declared_order, in_file_order
from report_pipeline.checks.spec import CheckSpec
from report_pipeline.records.checks import Check


def judge(context: CheckContext) -> Check:
    return with_undeclared(
        context, in_declared_groups(context), in_declared_order if context.fit.sample.ordered else in_file_order
    )


def with_undeclared(context: CheckContext, declared: Check | None, otherwise: Callable[[CheckContext], Check]) -> Check:
    """The first to warn of the declared groups and the undeclared ones. `otherwise` judges rows that declare none."""
    if declared and declared.verdict == "warning":
        return declared
    # A column that can be named is better advice than a pattern in the order.
    undeclared = in_candidate_groupings(context)
    if undeclared and undeclared.verdict == "warning":
        return undeclared
    check = declared or otherwise(context)
    return undeclared if undeclared and check.verdict == "ok" else check


PLOTS, TESTS = ("in_order",), ("durbin_watson",)
SPEC = CheckSpec("independence", judge, 30, precedence=30, plots=PLOTS, tests=TESTS, mimicked_by_wild_rows=True)
