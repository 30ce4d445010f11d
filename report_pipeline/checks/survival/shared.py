"""What the checks of a Cox model have in common."""

from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.config.terms import Kind
from report_pipeline.diagnostics.survival.one_step import OneStep, on_columns
from report_pipeline.model import Floats
from report_pipeline.model.design.events import events_in
from report_pipeline.records.estimates import Effect

KINDS: tuple[Kind, ...] = ("time_to_event",)
# Below this many events, finding nothing is no reassurance.
EVENTS_TO_SEE = 20
# A bias of so many standard errors makes a 95% interval miss 8% of the time. It must be this share of the answer too.
MOVED, MOVED_SHARE = 0.5, 0.1


class FewEvents(NamedTuple):
    reason: Literal["few_events"]


def has_few_events(context: CheckContext) -> bool:
    return bool(events_in(context.fit.sample, context.fit.model.outcome).sum() < EVENTS_TO_SEE)


def finite_effects(context: CheckContext) -> tuple[list[Effect], Floats]:
    """Those of the answer that the model does not fix at zero, and their combinations of the fit's own columns."""
    effects = [effect for effect in context.effects if effect.reported.std_error]
    rows = context.fit.design.contrast_rows([effect.comparison for effect in effects])
    return effects, on_columns(context.fit, rows)


def moves_answer(context: CheckContext, larger: OneStep) -> bool:
    """Whether a better adjustment does. Randomisation makes the comparison fair whatever shape the adjustment has."""
    effects, combinations = finite_effects(context)
    least = [max(MOVED * effect.reported.std_error, MOVED_SHARE * abs(effect.estimate)) for effect in effects]
    return not context.fit.model.randomised and bool(np.any(np.abs(larger.change(combinations)[0]) >= least))
