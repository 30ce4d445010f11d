"""Do the counts vary more than a Poisson model expects?

They usually do, and the robust intervals allow for it. It warns where other intervals were chosen and are too narrow,
or where so few rows hold the events that a robust interval cannot be relied on either.
"""

from typing import Annotated, Literal, NamedTuple

from scipy import special

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.model.design.events import events_in
from report_pipeline.records.checks import Check

EVIDENCE, NOTABLE = 0.01, 1.2
# Kish's effective number of rows, each weighed by its events.
FEWEST_EFFECTIVE = 15


class Dispersion(NamedTuple):
    reason: Literal["as_expected", "allowed_for", "too_narrow", "held_by_few"]
    dispersion: float
    understated: Annotated[float | None, "too_narrow"] = None


def judge(context: CheckContext) -> Check:
    fit, working = context.fit, context.fit.working
    found = Dispersion("allowed_for", working.variance)
    if working.variance < NOTABLE or special.chdtrc(working.df, working.ss_error) >= EVIDENCE:
        return judged("ok", found._replace(reason="as_expected"))
    if fit.model.standard_errors == "classical":
        ratio, refit = context.understatement
        return judged("warning", found._replace(reason="too_narrow", understated=max(ratio - 1, 0)), refit)
    events = events_in(fit.sample, fit.model.outcome)
    if events.sum() ** 2 / (events @ events) < FEWEST_EFFECTIVE:
        return judged("warning", found._replace(reason="held_by_few"))
    return judged("note", found)


SPEC = CheckSpec("overdispersion", judge, position=20, precedence=35, plots=("spread_by_fitted",), kinds=("count",))
