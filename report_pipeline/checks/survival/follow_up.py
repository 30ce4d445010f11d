"""Were the groups followed for as long as each other?

The measure is the share of each group whose follow-up has ended early, by the reverse Kaplan-Meier curve, at its widest
gap before the horizon. The evidence is the log-rank test of those endings. Unequal follow-up biases the answer only if
those who left differ from those who stayed, which the data cannot show. In a trial nothing but the arms can explain
it, so a smaller gap warns than in an observational study, where one group may simply have begun later.
"""

from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.checks.survival.shared import KINDS
from report_pipeline.model.design.events import CENSORED
from report_pipeline.model.families.cox import observed_in
from report_pipeline.model.survival.observed import grouping_column, values_of
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable
from report_pipeline.records.survival import group_name

EVIDENCE = 0.005
NOTABLE, UNEVEN_IN_TRIAL, UNEVEN = 0.1, 0.15, 0.3
TIMES, FEWEST_ROWS = 4, 10


class Even(NamedTuple):
    reason: Literal["complete", "no_groups", "even"]


class Gap(NamedTuple):
    reason: Literal["uneven", "somewhat_uneven"]
    predictor: Variable
    level: str
    other_level: str
    time: float
    left: float
    other_left: float


def judge(context: CheckContext) -> Check:
    fit, observed = context.fit, observed_in(context.fit)
    left_early = (observed.status == CENSORED) & (observed.follow_up < observed.horizon)
    if not left_early.any():
        return judged("ok", Even("complete"))
    column = grouping_column(fit.sample, fit.model)
    groups = {value: observed.group(column, value) for value in (values_of(fit.sample, column) if column else ())}
    groups = {value: group for value, group in groups.items() if len(group.rows) >= FEWEST_ROWS}
    if column is None or len(groups) < 2:
        return judged("ok", Even("no_groups"))
    times = observed.horizon * np.arange(1, TIMES + 1) / TIMES
    # Whoever was followed until a time exactly has not left early.
    left = np.array([group.leaving.at(np.nextafter(times, 0))[0] for group in groups.values()])
    widest = int(np.ptp(left, axis=0).argmax())
    shares, names = left[:, widest], list(map(group_name, groups))
    if np.ptp(shares) < NOTABLE:
        return judged("ok", Even("even"))
    p_value = observed.log_rank(column, left_early).p_value
    if p_value is None or p_value >= EVIDENCE:
        return judged("ok", Even("even"))
    most, least, variable = names[shares.argmax()], names[shares.argmin()], context.variable(column)
    found = Gap("uneven", variable, most, least, float(times[widest]), float(shares.max()), float(shares.min()))
    if np.ptp(shares) >= (UNEVEN_IN_TRIAL if fit.model.randomised else UNEVEN):
        return judged("warning", found)
    return judged("note", found._replace(reason="somewhat_uneven"))


SPEC = CheckSpec(
    "follow_up",
    judge,
    75,
    precedence=55,
    plots=("still_followed",),
    kinds=KINDS,
    needs_residuals=False,
    needs_predictors=True,
)
