"""Does the answer rest on a few rows?

Two kinds of rows are left out: those whose Cook's distance stands far above the rest, and those far out in a numeric
predictor, which can hide one another. A warning needs such rows, and a refit without them that moves an estimate by a
standard error. An event where the model expected none is no sign of a wild row, since rare events are all like that.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.influence.suspects import MOVED_SHARE, NOTABLE_SHIFT
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.config.terms import COUNTED
from report_pipeline.diagnostics.deletion import delete, remote_rows, standing_apart
from report_pipeline.model import Array
from report_pipeline.records.checks import Check, Refit
from report_pipeline.records.dataset import Variable

# One step from the fit understates a move, so a smaller one earns a refit.
WORTH_A_REFIT = 0.6
# How many times the next row's Cook's distance.
ISOLATED = 10.0


class Pull(NamedTuple):
    reason: Literal["no_row_matters", "one_row_nudges", "rows_move_answer", "remote_rows"]
    row_numbers: tuple[int, ...]
    predictor: Variable
    shift: float
    column: Annotated[Variable | None, "remote_rows"] = None


def judge(context: CheckContext) -> Check:
    fit, effects = context.fit, context.effects
    combinations = fit.design.contrast_rows([effect.comparison for effect in effects])
    found = Pull("no_row_matters", (), context.variable(effects[0].comparison.predictor), 0.0)
    for positions, column, apart in _suspects(context):
        rows = context.row_numbers(positions)
        rough = delete(fit, combinations, positions, lambda *_: False)
        found = found._replace(row_numbers=rows)
        if not (column or (rough and rough.shift >= WORTH_A_REFIT)) or not (without := fit.without_rows(rows)):
            continue
        pairs = zip(effects, without.effects([effect.comparison for effect in effects]), strict=True)
        moves = [
            (abs(after.estimate - before.estimate) / after.reported.std_error, before, after)
            for before, after in pairs
            if after.reported.std_error > 0
            and abs(after.estimate - before.estimate) >= MOVED_SHARE * abs(before.estimate)
        ]
        if moves and (worst := max(moves, key=lambda move: move[0]))[0] >= NOTABLE_SHIFT:
            shift, before, after = worst
            found = Pull("one_row_nudges", rows, context.variable(before.comparison.predictor), shift)
            refit = Refit("without_rows", (before,), (after,))
            if column:
                return judged("warning", found._replace(reason="remote_rows", column=context.variable(column)), refit)
            return (
                judged("warning", found._replace(reason="rows_move_answer"), refit)
                if apart
                else judged("note", found, refit)
            )
    return judged("ok", found)


def _suspects(context: CheckContext) -> Iterator[tuple[Array, str | None, bool]]:
    """Their positions, the predictor in which they are remote, and whether they stand apart."""
    for column, positions in remote_rows(context.fit):
        yield positions, column, True
    ranked, distances = map(np.array, zip(*context.fit.working.most_influential.items(), strict=True))
    apart = standing_apart(distances, ISOLATED)
    yield ranked[: apart or 1], None, bool(apart)


SPEC = CheckSpec("influence", judge, 50, precedence=7, tables=("influential",), kinds=COUNTED)
