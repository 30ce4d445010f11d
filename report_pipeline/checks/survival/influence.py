"""Does the answer rest on a few rows?

Two kinds of rows are left out, by one Newton step: those with the largest share of an estimate's score, and those far
out in a numeric predictor, which the model fits so closely that their score is small. Times enter only by their order,
so no time can be wild. A warning needs a consequence, and rows that stand apart from the rest.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.influence.suspects import MOVED_SHARE, NOTABLE_NARROWING, NOTABLE_SHIFT
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.checks.survival.shared import KINDS, FewEvents, finite_effects, has_few_events
from report_pipeline.diagnostics.deletion import remote_rows, standing_apart
from report_pipeline.diagnostics.survival.deletion import Deletion, delete, pulls
from report_pipeline.diagnostics.survival.one_step import cox_of
from report_pipeline.model.estimators.working_fit import largest
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

# How many times the next row's share of the score.
ISOLATED, MOST_BY_SCORE = 3.0, 3


class Pull(NamedTuple):
    reason: Literal["no_row_matters", "one_row_nudges", "rows_move_answer", "remote_rows", "narrows_interval"]
    row_numbers: tuple[int, ...]
    predictor: Variable
    shift: float
    column: Annotated[Variable | None, "remote_rows", "narrows_interval"] = None


def judge(context: CheckContext) -> Check:
    if has_few_events(context):
        return judged("undetermined", FewEvents("few_events"))
    fit, cox = context.fit, cox_of(context.fit)
    effects, combinations = finite_effects(context)

    def moves(deletion: Deletion) -> bool:
        in_logs = deletion.shifts * deletion.narrowings * np.linalg.norm(combinations, axis=1)
        large = in_logs >= MOVED_SHARE * np.abs([effect.estimate for effect in effects])
        return bool(np.any((deletion.shifts >= NOTABLE_SHIFT) & large))

    def found(deletion: Deletion, by_width: bool = False) -> tuple[Pull, int]:
        place = int((deletion.narrowings if by_width else deletion.shifts).argmax())
        rows = context.row_numbers(deletion.positions)
        predictor = context.variable(effects[place].comparison.predictor)
        return Pull("rows_move_answer", rows, predictor, float(deletion.shifts[place])), place

    def warning(pull: Pull, place: int) -> Check:
        return judged("warning", pull, context.without_rows(pull.row_numbers, effects[place]))

    for column, positions in remote_rows(fit):
        if deletion := delete(cox, combinations, positions):
            moved = moves(deletion)
            if moved or deletion.narrowings.max() >= NOTABLE_NARROWING:
                pull, place = found(deletion, by_width=not moved)
                pull = pull._replace(reason="remote_rows" if moved else "narrows_interval")
                return warning(pull._replace(column=context.variable(column)), place)
    sizes = pulls(cox, combinations)
    ranked = largest(sizes, MOST_BY_SCORE + 1)
    apart = standing_apart(sizes[ranked], ISOLATED)
    deletion = delete(cox, combinations, ranked[: apart or 1])
    assert deletion, "there are more events than rows left out"
    pull, place = found(deletion)
    if not moves(deletion):
        return judged("ok", pull._replace(reason="no_row_matters"))
    return warning(pull, place) if apart else judged("note", pull._replace(reason="one_row_nudges"))


SPEC = CheckSpec("influence", judge, 50, precedence=7, plots=("pulls",), kinds=KINDS, needs_predictors=True)
