"""Which columns of a model would be better on the log scale."""

from dataclasses import replace
from typing import Any

import numpy as np

from report_pipeline.config.terms import ModelColumn, Outcome
from report_pipeline.diagnostics.assumption_tests.normality import skewness_and_kurtosis
from report_pipeline.model import Array
from report_pipeline.model.fitted import FittedModel

SKEWED = 1.0


def projected_on_log_scale(fit: FittedModel) -> FittedModel | None:
    """The log outcome's fit by projection, for a cheap look at its residuals; None if it cannot be logged."""
    working = fit.working
    if fit.model.outcome.transform or working.outcome.min() <= 0:
        return None
    logs = np.log(working.outcome)
    weighted = working.whitened(logs)
    coordinates = working.q.T @ weighted
    residuals = weighted - working.q @ coordinates
    residuals *= residuals @ residuals > 1e-24 * (weighted @ weighted)
    model = fit.model.model_copy(update={"outcome": Outcome(column=fit.model.outcome.column, transform="log")})
    projected = replace(working, outcome=logs, residuals=residuals, coordinates=coordinates, results=None)
    return FittedModel(fit.sample, replace(fit.plan, model=model), projected)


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
    outcome, *predictors = after = [logged(entry) for entry in before]
    changed = [new for new, old in zip(after, before, strict=True) if new is not old]
    return {"outcome": outcome, "predictors": tuple(predictors)}, changed
