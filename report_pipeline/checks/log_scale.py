"""Which columns of a model would be better on the log scale."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.config.terms import ModelColumn, as_typed
from report_pipeline.diagnostics.assumption_tests.normality import skewness_and_kurtosis
from report_pipeline.diagnostics.measurements import with_outcome
from report_pipeline.model import Array
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Refit

SKEWED = 1.0


def cure_by_log(context: CheckContext, cures: Callable[[FittedModel], bool]) -> tuple[str, Refit] | None:
    """The config entry and both answers, if the outcome can be logged and that `cures` the departure."""
    fit, outcome = context.fit, context.fit.model.outcome
    if not fit.family.least_squares or outcome.transform or fit.working.outcome.min() <= 0:
        return None
    logged = outcome.model_copy(update={"transform": "log"})
    plan = replace(fit.plan, model=fit.model.model_copy(update={"outcome": logged}))
    screened = replace(fit, plan=plan, working=with_outcome(fit.working, np.log(fit.working.outcome)))
    if screened.working.perfect or cures(screened):
        return as_typed(logged), context.both_answers("log_outcome", fit.refit(outcome=logged))
    return None


def logs_of_skewed_columns(
    fit: FittedModel, suspects: Array | tuple[()] = ()
) -> tuple[dict[str, Any], list[ModelColumn]]:
    """The changes to `model`, and the changed entries. The suspects get no say, or any error would call for logs."""

    def logged(entry: Any) -> Any:
        plain = isinstance(entry, ModelColumn) and not entry.transform and not fit.sample.variables[entry.column].levels
        if not plain or fit.sample.profile(entry.column).centiles[0] <= 0:
            return entry
        others = np.delete(fit.sample.columns[entry.column], np.array(suspects, dtype=int))
        if np.ptp(others) == 0 or (skewness := skewness_and_kurtosis(others)[0]) < SKEWED:
            return entry
        evener = abs(skewness_and_kurtosis(np.log(others))[0]) < skewness / 2
        return entry.model_copy(update={"transform": "log"}) if evener else entry

    before: list[Any] = [fit.model.outcome, *fit.model.predictors]
    measured = fit.family.least_squares
    outcome, *predictors = after = [logged(before[0]) if measured else before[0], *map(logged, before[1:])]
    changed = [new for new, old in zip(after, before, strict=True) if new is not old]
    return {"outcome": outcome, "predictors": tuple(predictors)}, changed
