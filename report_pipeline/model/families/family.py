"""What a kind of outcome must supply for the rest of the package to estimate, check and report it."""

from collections.abc import Callable
from dataclasses import dataclass

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Kind
from report_pipeline.model import Floats
from report_pipeline.model.covariance.methods import Covariance
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.working_fit import WorkingFit


@dataclass(frozen=True)
class Family:
    kind: Kind
    fit: Callable[[Sample, Design, ModelConfig], WorkingFit]
    covariance: Callable[[WorkingFit, Sample, ModelConfig], Covariance]
    """The one that is reported."""
    moments: Callable[[Floats, Sample, ModelConfig], tuple[Floats, Floats]] | None = None
    """From the rows' linear predictors, their means and the variance function at those. `period` needs it."""
