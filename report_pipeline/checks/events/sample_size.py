"""Are there enough events?

What counts is the rows that have an event or, for a yes-or-no outcome, those without one if they are fewer. Under 15
warn, and so do under 5 for each coefficient (Vittinghoff and McCulloch, 2007). Under 30, or 10 for each, get a note.
A risk in the primary comparison that rests on one or two rows warns too, as the delta method then fails.
"""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.config.terms import COUNTED
from report_pipeline.model.design.events import events_in, sides_of
from report_pipeline.records.checks import Check

FEWEST, FEWEST_EACH = 15, 5
MODEST, MODEST_EACH = 30, 10
FEWEST_IN_A_GROUP = 3


class Events(NamedTuple):
    reason: Literal["hardly_any_events", "events_overfitted", "sparse_group", "modest_events", "enough_events"]
    coefficients: int
    fewest: Annotated[int | None, "hardly_any_events"]
    events: Annotated[int | None, "events_overfitted", "modest_events", "enough_events"]


def judge(context: CheckContext) -> Check:
    fit = context.fit
    count, variant = int(np.count_nonzero(events_in(fit.sample, fit.model.outcome))), ""
    if fit.scale.is_risk and 2 * count > context.rows:
        count, variant = context.rows - count, "without"
    slopes = max(fit.design.width - fit.design.intercept, 1)
    found = Events("enough_events", slopes, FEWEST, count)
    if count < FEWEST:
        return judged("warning", found._replace(reason="hardly_any_events"), variant=variant)
    if count < FEWEST_EACH * slopes:
        return judged("warning", found._replace(reason="events_overfitted"), variant=variant)
    if fit.scale.is_risk and _compares_a_sparse_group(context):
        return judged("warning", found._replace(reason="sparse_group"))
    if count < max(MODEST, MODEST_EACH * slopes):
        return judged("note", found._replace(reason="modest_events"), variant=variant)
    return judged("ok", found, variant=variant)


def _compares_a_sparse_group(context: CheckContext) -> bool:
    """A group with none at all is a matter for the check of separation."""
    sample, primary = context.fit.sample, context.fit.plan.primary
    if not (context.fit.model.exposure and primary and primary.kind == "level"):
        return False
    if context.variable(primary.predictor).against_overall:
        return False
    sides = sides_of(sample, context.fit.model.outcome)
    groups = (sample.at(((primary.predictor, level),)) for level in (primary.start, primary.end))
    return any(0 < np.count_nonzero(group & side) < FEWEST_IN_A_GROUP for group in groups for side in sides)


SPEC = CheckSpec("sample_size", judge, position=2, precedence=8, kinds=COUNTED, needs_residuals=False)
