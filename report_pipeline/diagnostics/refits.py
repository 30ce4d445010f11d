"""The same model on the log of the outcome, offered where it cures a departure."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.config.model import Outcome, as_typed
from report_pipeline.model.estimators.least_squares import solve
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Refit


def log_scale_refit(context: CheckContext, cures: Callable[[FittedModel], bool]) -> tuple[str, Refit] | None:
    """The config entry and both answers, if the outcome can be logged and that `cures` the departure."""
    fit, solution = context.fit, context.fit.solution
    if fit.model.outcome.transform or solution.outcome.min() <= 0:
        return None
    outcome = Outcome(column=fit.model.outcome.column, transform="log")
    logged = replace(
        fit,
        model=fit.model.model_copy(update={"outcome": outcome}),
        solution=solve(solution.q, solution.r, np.log(solution.outcome), fit.design.intercept),
    )
    if not logged.solution.perfect and not cures(logged):
        return None
    return as_typed(outcome), Refit("log_outcome", tuple(context.effects), context.effects_under(logged))
