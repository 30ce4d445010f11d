"""A measurement, fitted by ordinary or weighted least squares; or, over `time`, as a mixed model."""

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.model.covariance.methods import chosen
from report_pipeline.model.design.basis import outcome_values
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.factorisation import factorise
from report_pipeline.model.estimators.least_squares import generalised, solve
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.families.family import Family


def _fit(sample: Sample, design: Design, model: ModelConfig) -> WorkingFit:
    outcome = outcome_values(sample, model.outcome)
    plain = solve(*factorise(sample, design, sample.weights), outcome, model.intercept, sample.weights)
    if sample.times is None or sample.subjects is None:
        return plain
    return generalised(plain, sample.subjects, sample.times, model.intercept)


LINEAR = Family("measurement", _fit, chosen, moments=lambda fitted, *_: (fitted, np.ones(len(fitted))))
