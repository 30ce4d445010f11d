"""What a kind of outcome must supply for the rest of the package to estimate, check and report it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Kind
from report_pipeline.model import Floats
from report_pipeline.model.covariance.methods import Covariance
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import Effect, Estimate, JointTest, Setting
from report_pipeline.records.fit import LikelihoodFit
from report_pipeline.records.survival import Survival

if TYPE_CHECKING:
    from report_pipeline.model.estimated import EstimatedModel
    from report_pipeline.model.fitted import FittedModel


def _fitted_means(fit: EstimatedModel, settings: Sequence[Setting]) -> list[Estimate]:
    return fit.estimates(fit.design.rows_at([dict(at) for at in settings]))


@dataclass(frozen=True)
class Family:
    kind: Kind
    fit: Callable[[Sample, Design, ModelConfig], WorkingFit]
    covariance: Callable[[WorkingFit, Sample, ModelConfig], Covariance]
    """The one that is reported."""
    fit_statistics: Callable[[FittedModel], LikelihoodFit] | None = None
    """None for least squares, which has the textbook's."""
    with_measures: Callable[[EstimatedModel, Effect, float], Effect] = lambda _, effect, __: effect
    """The number is the confidence of the effect's own interval, which is higher among pairs."""
    means: Callable[[EstimatedModel, Sequence[Setting]], list[Estimate]] = _fitted_means
    """The outcome at each setting, on the scale of the model; or none, where it has no such figure."""
    test_unbounded: Callable[[FittedModel, Floats], JointTest | None] = lambda *_: None
    """That combinations are zero, where one runs to infinity and Wald's test fails."""
    expected_events: Callable[[FittedModel], Floats] | None = None
    """For each row, where the outcome is a number of events."""
    moments: Callable[[Floats, Sample, ModelConfig], tuple[Floats, Floats]] | None = None
    """From the rows' linear predictors, their means and the variance function at those. `period` needs it."""
    follow_up: Callable[[EstimatedModel, Dataset, bool], Survival | None] = lambda *_: None
    """What was observed over time; with its curves, if the last argument says that they are drawn."""
    has_baseline: bool = False
    """Whether a baseline hazard takes the place of the intercept, in a model with predictors."""

    @property
    def least_squares(self) -> bool:
        """Whether it has sums of squares, a worked calculation, standardised slopes and the tests of residuals."""
        return self.fit_statistics is None
