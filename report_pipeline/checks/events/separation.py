"""Does some group have no events, or only events, so that a coefficient runs to infinity?

The other coefficients are then right. It warns where the answer is among those that are lost, unless the observed
risks or rates can stand in for it: in a trial, or where nothing was to be adjusted for. The limits of such rates are
Poisson's, so it also warns where the counts vary more than that.
"""

from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.config.terms import COUNTED
from report_pipeline.model.design.events import events_in
from report_pipeline.model.families.generalised import expected_events
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

MOST_DISPERSION = 1.5


class Finite(NamedTuple):
    reason: Literal["finite"]


class Separated(NamedTuple):
    reason: Literal["complete", "no_answer", "unadjusted", "overdispersed", "as_observed", "beside_answer"]
    predictors: tuple[Variable, ...]


def judge(context: CheckContext) -> Check:
    fit, design = context.fit, context.fit.design
    if fit.working.unbounded is None:
        return judged("ok", Finite("finite"))
    infinite = fit.runs_to_infinity(design.to_raw())
    columns = (part.column for parts, runs in zip(design.parts, infinite, strict=True) if runs for part in parts)
    found = Separated("beside_answer", tuple(map(context.variable, dict.fromkeys(columns))))
    # A funnel plot compares counts, and needs no coefficient.
    asked = (one for one in context.answer if not context.variable(one.comparison.predictor).against_overall)
    if not (lost := [effect for effect in asked if effect.unbounded]):
        return judged("note", found)
    if fit.perfect and events_in(fit.sample, fit.model.outcome).any():
        return judged("warning", found._replace(reason="complete"))
    if fit.family.kind not in COUNTED or not all(effect.observed_difference for effect in lost):
        return judged("warning", found._replace(reason="no_answer"))
    if fit.family.kind == "count" and _dispersion(fit) > MOST_DISPERSION:
        return judged("warning", found._replace(reason="overdispersed"))
    if fit.model.randomised or len(design.bases) == 1:
        return judged("note", found._replace(reason="as_observed"))
    return judged("warning", found._replace(reason="unadjusted"))


def _dispersion(fit: FittedModel) -> float:
    """The variance of the total count, as a multiple of Poisson's."""
    expected = expected_events(fit)
    return float(np.sum((events_in(fit.sample, fit.model.outcome) - expected) ** 2) / max(expected.sum(), 1))


SPEC = CheckSpec("separation", judge, 4, precedence=5, kinds=COUNTED, needs_residuals=False, needs_predictors=True)
