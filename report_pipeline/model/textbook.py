"""The figures that a regression textbook reports: coefficients, fit statistics and the ANOVA table."""

from dataclasses import replace
from typing import Any

import numpy as np

from report_pipeline.model import Floats, inference
from report_pipeline.model.design.basis import Numeric, transformed
from report_pipeline.model.design.matrix import Term
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.estimators.working_fit import FULL_LEVERAGE
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import Coefficient, JointTest
from report_pipeline.records.fit import AnovaRow, FitStatistics, LikelihoodFit, WorkedCalculation

BY_REML = "a REML likelihood cannot compare sets of predictors, and a subject’s rows cannot be left out singly"
NO_LEAVE_ONE_OUT = "a row has leverage 1, so the model cannot predict it when it is left out"


def coefficients(fit: EstimatedModel) -> tuple[Coefficient, ...]:
    design = fit.design
    spreads = _raw_spreads(fit) / (fit.outcome_mean_and_sd[1] if fit.family.least_squares else np.nan)
    lengths = fit.mean_of(FittedModel.raw_column_lengths)
    return tuple(
        Coefficient(
            **vars(estimate),
            parts=parts,
            standardised=None if np.isnan(spread) else float(estimate.estimate * spread),
            resolution=float(fit.residual_variance**0.5 / length),
        )
        for estimate, parts, spread, length in zip(
            fit.estimates(design.to_raw()), design.parts, spreads, lengths, strict=True
        )
        if parts or not (fit.family.has_baseline and design.terms)
    )


def _raw_spreads(fit: EstimatedModel) -> Floats:
    """The standard deviation of each raw column whose coefficient can be read alone."""
    spreads = np.full(fit.design.width, np.nan)
    n = len(fit.sample)
    for term, span in zip(fit.design.terms, fit.design.slices, strict=True):
        basis = term.members[0]
        if not fit.design.intercept or fit.design.moderators(basis.column):
            continue
        if not isinstance(basis, Numeric):
            shares = fit.sample.level_shares(basis.column)[list(basis.coded)]
            spreads[span] = np.sqrt(shares * (1 - shares) * n / (n - 1))
        elif not basis.curved:
            spreads[span] = basis.scale
    return spreads


def fit_statistics(fit: EstimatedModel) -> FitStatistics | LikelihoodFit:
    """The mean of each figure over the fits, with their joint F test."""
    each = [(fit.family.fit_statistics or sums_of_squares)(one) for one in fit.fits]
    first = each[0]
    if len(each) == 1:
        return first
    columns = {
        name: [getattr(one, name) for one in each] for name, value in vars(first).items() if isinstance(value, float)
    }
    means: dict[str, Any] = {
        name: None if None in values else float(np.mean(values)) for name, values in columns.items()
    }
    if means.get("f") is not None:
        test = overall_test(fit, classical=True)
        means |= {"f": test.f, "f_p_value": test.p_value}
    return replace(first, **means)


def sums_of_squares(fit: FittedModel) -> FitStatistics:
    observed, design, ols = fit.working, fit.design, fit.working.results
    df_model, exact = int(ols.df_model), observed.perfect
    # Not statsmodels' `ess`, since total minus error loses the digits of a weak fit.
    ss_regression = fit.sum_of_squares(design.selection(design.terms)) if df_model else 0.0
    r_squared = 1.0 if exact else max(float(ols.rsquared), 0.0)
    testable = df_model > 0 and not exact
    f = ss_regression / df_model / float(ols.mse_resid) if testable else None
    predictable = observed.leverage.max() < FULL_LEVERAGE
    left_out = observed.raw_residuals / (1 - observed.leverage) if predictable else None
    reason = None if predictable else NO_LEAVE_ONE_OUT
    mean = fit.sample.mean
    found = FitStatistics(
        r=float(np.copysign(r_squared**0.5, fit.coefficients[-1])) if design.intercept and df_model == 1 else None,
        r_squared=r_squared,
        adj_r_squared=1.0 if exact else float(ols.rsquared_adj),
        centred=design.intercept,
        residual_se=observed.variance**0.5,
        df_model=df_model,
        df_residual=observed.df,
        f=f,
        f_p_value=None if f is None else inference.f_p_value(f, df_model, observed.df),
        critical_f=inference.critical_f(df_model, observed.df, fit.model.confidence) if df_model else None,
        ss_regression=ss_regression,
        ss_error=observed.ss_error,
        ss_total=float(ols.centered_tss if design.intercept else ols.uncentered_tss),
        rmse=float(mean(observed.raw_residuals**2)) ** 0.5,
        mae=float(mean(np.abs(observed.raw_residuals))),
        loo_rmse=None if left_out is None else float(mean(left_out**2)) ** 0.5,
        aic=None if exact else float(ols.aic),
        bic=None if exact else float(ols.bic),
        perfect=exact,
        reason=inference.PERFECT_FIT if exact else reason,
    )
    return _of_mixed_model(found) if observed.whitening and not exact else found


def _of_mixed_model(found: FitStatistics) -> FitStatistics:
    """The total is about the generalised mean, which gives Buse's R². statsmodels saw only whitened rows."""
    total = found.ss_regression + found.ss_error
    share, stretch = found.ss_regression / total, 1 + found.df_model / found.df_residual
    found = replace(found, ss_total=total, r_squared=share, adj_r_squared=1 - (1 - share) * stretch)
    return replace(found, r=None, loo_rmse=None, aic=None, bic=None, reason=BY_REML)


def overall_test(fit: EstimatedModel, classical: bool = False) -> JointTest:
    if not fit.design.terms:
        return JointTest("classical", 0, reason="the model has no predictor")
    return fit.joint_test(fit.design.selection(fit.design.terms), classical)


def anova(fit: EstimatedModel) -> tuple[AnovaRow, ...]:
    """Type II. statsmodels' `anova_lm` needs a formula, which would run the user's column names as code."""
    return tuple(_anova_row(fit, term) for term in fit.design.terms if fit.family.least_squares)


def _anova_row(fit: EstimatedModel, term: Term) -> AnovaRow:
    combinations = fit.fits[0].type_two_combinations(term)
    sum_sq, classical = fit.sum_of_squares(combinations), fit.joint_test(combinations, classical=True)
    ss_error = fit.residual_variance * fit.residual_df
    return AnovaRow(
        parts=term.parts,
        df=term.width,
        sum_sq=sum_sq,
        f=classical.f,
        p_value=classical.p_value,
        critical_f=inference.critical_f(term.width, fit.residual_df, fit.model.confidence),
        partial_r_squared=None if fit.perfect else sum_sq / (sum_sq + ss_error),
        reported=fit.joint_test(combinations),
    )


def worked_calculation(fit: EstimatedModel) -> WorkedCalculation | None:
    basis = next(iter(fit.design.bases.values()), None)
    one_line = len(fit.design.terms) == 1 and isinstance(basis, Numeric) and not basis.curved
    one_line = one_line and fit.family.least_squares
    if basis is None or not (one_line and isinstance(fit, FittedModel) and fit.working.is_ordinary):
        return None
    x, y = transformed(fit.sample, fit.forms[basis.column]), fit.working.outcome
    deviations = x - x.mean()
    sums = (x.sum(), y.sum(), x @ y, x @ x, y @ y, deviations @ (y - y.mean()), deviations @ deviations)
    return WorkedCalculation(len(x), *map(float, sums))
