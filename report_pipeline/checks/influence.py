"""Does the answer rest on a few rows?

The one to five rows with the largest Cook's distance are left out, and so is any batch of up to a tenth
of the rows that lies beyond a wide gap. *Shift* is the largest move of an interpreted estimate, in
standard errors. *Isolation* is how many times further out the rows lie than any other. Heavy tails give
a run of ever larger residuals, which robust intervals allow for, whereas a mistyped value stands alone;
so a warning needs both. A larger batch, or one with no gap, passes for part of the data.
"""

from typing import Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, FewRows, judged
from report_pipeline.diagnostics.deletion import MOST_BY_DISTANCE, Deletion, delete, sole_support, suspects
from report_pipeline.records.checks import Check, Refit
from report_pipeline.records.dataset import Variable

NOTABLE_SHIFT = 1.0
# Leaving out a whole batch moves an estimate by a standard error or so even if its rows are sound.
BATCH_SHIFT = 2.5
SHIFT_TIMES_ISOLATION = 9.0
WILD_ISOLATION, WILD_INFLATION = 8.0, 1.5


class Pull(NamedTuple):
    reason: Literal["few_rows", "steady", "nudges_answer", "moves_answer", "wild_value"]
    row_numbers: tuple[int, ...]
    predictor: Variable
    shift: float
    isolation: float | None
    inflation: float
    rows: int


class SoleSupport(NamedTuple):
    reason: Literal["rests_on_one_row"]
    row_numbers: tuple[int, ...]
    predictor: Variable


def judge(context: CheckContext) -> Check:
    fit, comparisons = context.fit, [effect.comparison for effect in context.effects]
    combinations = fit.design.contrast_rows(comparisons)
    for place, row in sole_support(fit, combinations):
        # A one-row level is a matter of sample size.
        if (item := comparisons[place]).kind != "level":
            return judged("warning", SoleSupport("rests_on_one_row", (row,), context.variable(item.predictor)))
    attempts = (delete(fit, combinations, rows, (NOTABLE_SHIFT, WILD_INFLATION)) for rows in suspects(fit))
    if not (deletions := [deletion for deletion in attempts if deletion]):
        return judged("undetermined", FewRows("few_rows", context.rows))
    # With two or three residual degrees of freedom, any row looks wild beside the rest.
    harmful = [deletion for deletion in deletions if fit.observations.df > 4 and (_moves(deletion) or _wild(deletion))]
    worst = max(harmful, key=lambda deletion: deletion.isolation or 0, default=deletions[0])
    numbers, main = tuple(sorted(fit.sample.row_numbers[worst.positions].tolist())), context.effects[worst.effect]
    predictor = context.variable(main.comparison.predictor)
    pull = numbers, predictor, worst.shift, worst.isolation, worst.inflation, context.rows
    if not harmful and context.rows < ROWS_TO_SEE:
        return judged("undetermined", Pull("few_rows", *pull))
    if not harmful and worst.shift < NOTABLE_SHIFT:
        return judged("ok", Pull("steady", *pull))
    changed = fit.without_rows(numbers)
    refit = Refit("without_rows", (main,), changed.effects([main.comparison])) if changed else None
    if not harmful:
        return judged("note", Pull("nudges_answer", *pull), refit)
    return judged("warning", Pull("moves_answer" if _moves(worst) else "wild_value", *pull), refit)


def _moves(deletion: Deletion) -> bool:
    least = BATCH_SHIFT if len(deletion.positions) > MOST_BY_DISTANCE else NOTABLE_SHIFT
    return deletion.shift >= least and deletion.shift * (deletion.isolation or 0) >= SHIFT_TIMES_ISOLATION


def _wild(deletion: Deletion) -> bool:
    return (deletion.isolation or 0) >= WILD_ISOLATION and deletion.inflation >= WILD_INFLATION


SPEC = CheckSpec("influence", judge, position=50, precedence=20, plots=("influence",), tables=("influential",))
