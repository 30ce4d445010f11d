"""Does the answer rest on a few rows?

Two kinds of rows are left out in turn: the one to five with the largest Cook's distance, and batches that lie apart
in a predictor or from the fit, whose rows would hide one another. *Shift* is the largest move of an interpreted
estimate, in standard errors. *Isolation* is how many times further out the rows lie than any other. A long tail gives
a run of ever larger values, which robust intervals allow for, whereas a mistyped value or a wrong unit stands apart;
so a warning needs both a consequence and evidence of standing apart. A batch of over 30% passes for part of the data.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks import linearity
from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.influence.suspects import NOTABLE_SHIFT, Reason, Suspect, by_distance, most_suspect, notable
from report_pipeline.checks.log_scale import logs_of_skewed_columns
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, FewRows, judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.deletion import Deletion, delete, sole_support
from report_pipeline.errors import ModelError
from report_pipeline.records.checks import Check, Refit
from report_pipeline.records.dataset import Variable

ORDINARY_MISS, ALLOWED_SHIFT = 4.0, 2.0


class Pull(NamedTuple):
    reason: Literal[Reason, "few_rows", "steady", "nudges_answer", "needs_logs", "skewed_columns"]
    row_numbers: tuple[int, ...]
    predictor: Variable
    shift: float
    isolation: float | None
    inflation: float
    rows: int
    studentised: float
    narrowing: float
    column: Annotated[Variable | None, "off_the_line", "narrows_interval", "long_tail"] = None
    entry: Annotated[str | None, "needs_logs", "long_tail", "skewed_columns"] = None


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
    if not (ranked_sets := by_distance(fit, combinations)):
        return judged("undetermined", FewRows("few_rows", context.rows))
    worst = most_suspect(fit, combinations, ranked_sets)
    if worst and worst.harm == "long_tail" and linearity.judge(context).verdict == "warning":
        worst = None
    if worst and worst.harm != "stands_apart":
        return _harmful(context, worst)
    if context.rows >= ROWS_TO_SEE and ranked_sets[0].shift >= NOTABLE_SHIFT:
        found, refit = _with_both_answers(context, Suspect("stands_apart", ranked_sets[0]))
        return judged("note", found._replace(reason="nudges_answer"), refit)
    found = _pull(context, worst or Suspect("stands_apart", ranked_sets[0]))
    if context.rows < ROWS_TO_SEE:
        return judged("undetermined", found._replace(reason="few_rows"))
    return judged("note", found) if worst else judged("ok", found._replace(reason="steady"))


def _harmful(context: CheckContext, worst: Suspect) -> Check:
    found, refit = _with_both_answers(context, worst)
    cured = _cured_by_logs(context, worst.deletion)
    if not cured and worst.harm != "long_tail":
        return judged("warning", found, refit)
    _, entries = logs_of_skewed_columns(context.fit, worst.deletion.positions)
    found = found._replace(entry=", ".join(map(as_typed, entries)))
    # The robust interval allows for the tail of a skewed outcome or adjuster, which is no error.
    if refit and not any(entry.column in context.fit.interpreted for entry in entries):
        (main,), (changed,) = refit.main, refit.changed
        if abs(changed.estimate - main.estimate) < ALLOWED_SHIFT * main.reported.std_error:
            return judged("note", found._replace(reason="skewed_columns"), refit)
    return judged("warning", found._replace(reason="needs_logs") if cured else found, refit)


def _cured_by_logs(context: CheckContext, deletion: Deletion) -> bool:
    """Whether the other rows are skewed as well and on the log scale no row does harm."""
    fit = context.fit
    changes, entries = logs_of_skewed_columns(fit, deletion.positions)
    if not entries:
        return False
    try:
        logged = fit.refit(**changes)
    except ModelError:
        return False
    with np.errstate(invalid="ignore", divide="ignore"):
        combinations = logged.design.contrast_rows([effect.comparison for effect in context.effects])
    if logged.working.perfect or not np.isfinite(combinations).all():
        return False
    same = delete(logged, combinations, deletion.positions, notable)
    if not same or same.studentised >= ORDINARY_MISS:
        return False
    worst = most_suspect(logged, combinations, by_distance(logged, combinations))
    return not worst or worst.harm == "stands_apart"


def _pull(context: CheckContext, suspect: Suspect) -> Pull:
    deletion = suspect.deletion
    return Pull(
        reason=suspect.harm,
        row_numbers=context.row_numbers(deletion.positions),
        predictor=context.variable(context.effects[_effect(suspect)].comparison.predictor),
        shift=deletion.shift,
        isolation=deletion.isolation,
        inflation=deletion.inflation,
        rows=context.rows,
        studentised=deletion.studentised,
        narrowing=deletion.narrowing,
        column=context.variable(suspect.column) if suspect.column else None,
    )


def _effect(suspect: Suspect) -> int:
    return suspect.deletion.narrowest if suspect.harm == "narrows_interval" else suspect.deletion.effect


def _with_both_answers(context: CheckContext, suspect: Suspect) -> tuple[Pull, Refit | None]:
    found = _pull(context, suspect)
    return found, context.without_rows(found.row_numbers, context.effects[_effect(suspect)])


SPEC = CheckSpec("influence", judge, position=50, precedence=20, plots=("influence",), tables=("influential",))
