"""A yes-or-no outcome by logistic regression, and a count by Poisson regression."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from statsmodels.genmod.families import Binomial, Poisson

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Kind
from report_pipeline.model import Floats, inference
from report_pipeline.model.covariance.methods import chosen
from report_pipeline.model.design.events import time_at_risk
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.weights import EQUAL, Weights
from report_pipeline.model.estimators.factorisation import factorise
from report_pipeline.model.estimators.glm import Response, score_statistic, solve
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.families.family import Family
from report_pipeline.model.families.standardised import RATES, RISKS, Standardised
from report_pipeline.records.estimates import JointTest
from report_pipeline.records.fit import LikelihoodFit

if TYPE_CHECKING:
    from report_pipeline.model.fitted import FittedModel


def response_of(sample: Sample, model: ModelConfig) -> Response:
    outcome = model.outcome
    offset = np.log(time_at_risk(sample, outcome)) if outcome.follow_up else None
    distribution = Binomial() if outcome.kind == "binary" else Poisson()
    return Response(distribution, sample.columns[outcome.column], offset, sample.weights)


def expected_events(fit: FittedModel) -> Floats:
    """For each row."""
    return response_of(fit.sample, fit.model).expected(fit.working.fitted)


def _fit(sample: Sample, design: Design, model: ModelConfig) -> WorkingFit:
    return solve(*factorise(sample, design), response_of(sample, model))


def _fit_statistics(fit: FittedModel) -> LikelihoodFit:
    response, working, binary = response_of(fit.sample, fit.model), fit.working, fit.family is LOGISTIC
    deviance, misfit = response.deviance_and_misfit(expected_events(fit))
    had = bool(response.observed.any())
    return LikelihoodFit(
        deviance=deviance,
        c_statistic=c_statistic(response.observed, working.fitted, response.weights) if binary and had else None,
        dispersion=None if binary else working.variance,
        centred=fit.design.intercept,
        df_model=working.width - fit.design.intercept,
        df_residual=working.df,
        aic=None if misfit is None else misfit + 2 * working.width,
        bic=None if misfit is None else misfit + float(np.log(working.rows)) * working.width,
        perfect=working.perfect and had,
    )


def c_statistic(events: Floats, scores: Floats, weights: Weights = EQUAL) -> float:
    """The chance that a row with the event scores above one without it, a tie counting half."""
    # Rounded, so that rows with equal predictors have equal scores.
    ranks = np.unique(scores.round(7), return_inverse=True)[1]
    cases, others = (np.bincount(ranks, weights.times(side)) for side in (events, 1 - events))
    return float(cases @ (np.cumsum(others) - others / 2) / (cases.sum() * others.sum()))


def _score_test(fit: FittedModel, combinations: Floats) -> JointTest | None:
    """Rao's, which for two groups alone is Pearson's chi-squared test. It needs independent rows."""
    response, count = response_of(fit.sample, fit.model), int(np.linalg.matrix_rank(combinations))
    if not (fit.sample.is_simple and response.observed.any()):
        return None
    statistic, dispersion = score_statistic(*factorise(fit.sample, fit.design), response, combinations)
    statistic /= 1.0 if fit.family is LOGISTIC else max(dispersion, 1.0)
    return inference.score_test(statistic, count)


def _moments(predictor: Floats, sample: Sample, model: ModelConfig) -> tuple[Floats, Floats]:
    response = response_of(sample, model)
    expected = response.expected(predictor)
    return expected, response.distribution.variance(expected)


def _family(kind: Kind, figures: Standardised) -> Family:
    return Family(
        kind,
        _fit,
        chosen,
        _fit_statistics,
        figures.with_measures,
        figures.means,
        _score_test,
        expected_events,
        _moments,
    )


LOGISTIC, POISSON = _family("binary", RISKS), _family("count", RATES)
