"""The shape of the residuals, where the outcome's own values pile up, and whether they are counts."""

from collections.abc import Iterator

import numpy as np

from report_pipeline.diagnostics.assumption_tests.normality import skewness_and_kurtosis
from report_pipeline.model.fitted import FittedModel

SMALL_COUNT = 10


def residual_shape(fit: FittedModel) -> tuple[float, float]:
    """The residuals' skewness and excess kurtosis; in a survey, those of the population."""
    if not fit.sample.survey:
        return skewness_and_kurtosis(fit.comparable_residuals)
    deviations = fit.comparable_residuals - np.average(fit.comparable_residuals, weights=fit.sample.weights)
    second, third, fourth = (float(np.average(deviations**power, weights=fit.sample.weights)) for power in (2, 3, 4))
    return third / second**1.5, fourth / second**2 - 3


def piles(fit: FittedModel) -> Iterator[tuple[float, int, int]]:
    """For the lowest value and the highest: the value, its rows, and the rows at the value next to it."""
    values = fit.sample.columns[fit.model.outcome.column]
    for end in (np.min, np.max):
        others = values[values != end(values)]
        yield float(end(values)), len(values) - len(others), int(np.count_nonzero(others == end(others)))


def is_count(fit: FittedModel) -> bool:
    """Small whole numbers from zero. This only picks the words, since a change of unit would undo it."""
    column = fit.model.outcome.column
    values, centiles = fit.sample.columns[column], fit.sample.profile(column).centiles
    return bool(centiles[0] == 0 and centiles[50] <= SMALL_COUNT and np.array_equal(values, np.round(values)))
