"""A time to an event, by Cox regression. With competing events it is of the cause-specific hazard."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import linalg

from report_pipeline.config.model import ModelConfig
from report_pipeline.errors import ModelError
from report_pipeline.model import Floats, inference
from report_pipeline.model.covariance.methods import Covariance, classical
from report_pipeline.model.design.events import EVENT
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.cox import CoxFit, of_one_risk, score_statistic, solve
from report_pipeline.model.estimators.factorisation import factorise
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.families.family import Family
from report_pipeline.model.survival.concordance import concordance
from report_pipeline.model.survival.observed import Observed, horizon_for
from report_pipeline.model.survival.summary import survival
from report_pipeline.records.estimates import Effect, JointTest, Measure
from report_pipeline.records.fit import LikelihoodFit

if TYPE_CHECKING:
    from report_pipeline.model.estimated import EstimatedModel
    from report_pipeline.model.fitted import FittedModel


def observed_in(fit: EstimatedModel) -> Observed:
    remembered = fit.fits[0].remembered
    if Observed not in remembered:
        remembered[Observed] = Observed(fit.sample, fit.model, horizon_for(fit.sample, fit.model))
    observed: Observed = remembered[Observed]
    return observed


def _fit(sample: Sample, design: Design, model: ModelConfig) -> WorkingFit:
    if funnel := next((name for name in design.bases if sample.variables[name].against_overall), None):
        raise ModelError(
            f"variables.{funnel}.reference: `overall` draws a funnel plot of each level's own figure, and a Cox model "
            "has only ratios between levels. Name a level as the reference."
        )
    observed = Observed(sample, model, horizon_for(sample, model))
    events = observed.status == EVENT
    if not design.terms:
        everyone = observed.group(None, "")
        return of_one_risk(observed.follow_up, events, everyone.risk if everyone.is_followed else None)
    return solve(*factorise(sample, design), design.rows_at([{}])[0], observed.follow_up, events)


def _covariance(working: WorkingFit, sample: Sample, model: ModelConfig) -> Covariance:
    """The model's own; or with clusters Lin and Wei's, as R's `coxph(cluster =)`."""
    if sample.clusters is None or model.standard_errors == "classical":
        return classical(working)
    sums = working.score_totals(sample.clusters)
    return replace(classical(working), method="Lin-Wei", matrix=sums @ sums.T)


def _fit_statistics(fit: FittedModel) -> LikelihoodFit:
    assert isinstance(fit.working, CoxFit)
    likelihood, width = fit.working.likelihood, fit.design.width - 1
    deviance = -2 * likelihood.value
    return LikelihoodFit(
        deviance=deviance,
        c_statistic=concordance(likelihood.sets, likelihood.log_hazards) if width else None,
        dispersion=None,
        centred=True,
        df_model=width,
        df_residual=len(fit.sample) - width,
        aic=deviance + 2 * width,
        bic=deviance + float(np.log(likelihood.sets.counts.sum())) * width,
        perfect=False,
    )


def _with_measures(fit: EstimatedModel, effect: Effect, confidence: float) -> Effect:
    reported, name = effect.reported, "hazard_ratio" if fit.design.terms else "risk"
    if effect.unbounded:
        own = Measure(name, None, None, None, "none", reported.reason)
    else:
        figures = fit.scale.in_outcome_units(np.array([effect.estimate, reported.ci_low, reported.ci_high])).tolist()
        own = Measure(name, figures[0], figures[1], figures[2], reported.method)
    return replace(effect, measures=(own, *observed_in(fit).differences(effect.comparison, confidence)))


def _score_test(fit: FittedModel, combinations: Floats) -> JointTest | None:
    """For groups alone and without ties, it is the log-rank test. It needs independent rows."""
    if fit.sample.clusters is not None or not fit.design.terms:
        return None
    assert isinstance(fit.working, CoxFit)
    q, r = factorise(fit.sample, fit.design)
    free = linalg.orth(r[1:, 1:] @ linalg.null_space(combinations[:, 1:]))
    statistic, df = score_statistic(fit.working.likelihood.sets, q[:, 1:] * len(q) ** 0.5, free)
    return inference.score_test(statistic, df) if df else None


COX = Family(
    "time_to_event",
    _fit,
    _covariance,
    _fit_statistics,
    _with_measures,
    lambda *_: [],
    _score_test,
    follow_up=lambda fit, dataset, drawn: survival(observed_in(fit), dataset, drawn),
    has_baseline=True,
)
