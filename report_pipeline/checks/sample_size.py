"""Are there enough rows?

Fewer than 15 rows, or fewer than 5 a coefficient, warn; fewer than 30, or 10 a coefficient, get a
note. So does a level with under 10 rows, and an interpreted level with a single row warns. These
are rules of thumb for the other checks to work at all: whether the study was large enough for its
question shows in the width of the intervals.
"""

from report_pipeline.checks.case import Case
from report_pipeline.results.verdicts import Check, Measure

NAME, NEEDS_RESIDUALS = "sample_size", False

FEWEST_ROWS, FEWEST_PER_COEFFICIENT = 15, 5
MODEST_ROWS, MODEST_PER_COEFFICIENT = 30, 10
THIN_LEVEL = 10


def judge(case: Case) -> Check:
    fit = case.fit
    each = case.rows / fit.design.width
    measures: dict[str, Measure] = {"rows": case.rows, "coefficients": fit.design.width, "rows_per_coefficient": each}
    if case.rows < FEWEST_ROWS:
        return Check("warning", "tiny", measures)
    if each < FEWEST_PER_COEFFICIENT:
        return Check("warning", "overfitted", measures)
    levels = [
        (int(count), column not in fit.interpreted, column, level)
        for column in fit.design.bases
        if case.variable(column).levels
        for level, count in zip(case.variable(column).levels, fit.sample.level_counts(column), strict=True)
    ]
    if levels and (thinnest := min(levels))[0] < THIN_LEVEL:
        count, adjustment, column, level = thinnest
        measures |= {"predictor": case.variable(column), "level": level, "level_rows": count}
        if count == 1:
            return (
                Check("note", "single_row_adjuster", measures)
                if adjustment
                else Check("warning", "single_row", measures)
            )
        return Check("note", "thin_level", measures)
    if case.rows < MODEST_ROWS or each < MODEST_PER_COEFFICIENT:
        return Check("note", "modest", measures)
    return Check("ok", "enough", measures)
