"""The figures that a regression textbook reports: coefficients, fit statistics and the ANOVA table."""

import numpy as np
from scipy import linalg
from statsmodels.regression.linear_model import OLS, OLSResults

from report_pipeline.model import Floats, inference
from report_pipeline.model.design.basis import Numeric, transformed
from report_pipeline.model.design.matrix import Term
from report_pipeline.model.estimators.least_squares import FULL_LEVERAGE
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import AnovaRow, Coefficient, FitStatistics, JointTest, WorkedCalculation

NO_LEAVE_ONE_OUT = "a row has leverage 1, so the model cannot predict it when it is left out"


def coefficients(fit: FittedModel) -> tuple[Coefficient, ...]:
    design, solution = fit.design, fit.solution
    to_raw = design.to_raw()
    spreads = _raw_spreads(fit) / solution.outcome.std(ddof=1)
    raw_lengths = np.linalg.norm(linalg.solve_triangular(to_raw, solution.r.T, trans="T", check_finite=False), axis=1)
    return tuple(
        Coefficient(
            **vars(estimate),
            parts=parts,
            standardised=None if np.isnan(spread) else float(estimate.estimate * spread),
            resolution=float(solution.variance**0.5 / length),
        )
        for estimate, parts, spread, length in zip(
            fit.estimates(to_raw), design.parts, spreads, raw_lengths, strict=True
        )
    )


def _raw_spreads(fit: FittedModel) -> Floats:
    """The standard deviation of each raw column whose coefficient can be read alone."""
    spreads = np.full(fit.design.width, np.nan)
    n = len(fit.sample)
    for term, span in zip(fit.design.terms, fit.design.slices, strict=True):
        basis = term.members[0]
        if not fit.design.intercept or fit.design.moderators(basis.column):
            continue
        if not isinstance(basis, Numeric):
            counts = fit.sample.level_counts(basis.column)[list(basis.coded)]
            spreads[span] = np.sqrt(counts / n * (n - counts) / (n - 1))
        elif not basis.curved:
            spreads[span] = basis.scale
    return spreads


def _statsmodels_results(fit: FittedModel) -> OLSResults:
    """OLS on Q. Its normal equations are the identity, so statsmodels need not factorise again."""
    solution, width = fit.solution, fit.design.width
    mean = solution.outcome.mean() if fit.design.intercept else 0.0
    coordinates = solution.coordinates.copy()
    coordinates[0] -= mean * solution.r[0, 0]
    model = OLS(solution.outcome - mean, solution.q, hasconst=fit.design.intercept)
    model.df_model, model.df_resid = width - fit.design.intercept, solution.df
    return OLSResults(model, coordinates, normalized_cov_params=np.eye(width))


def fit_statistics(fit: FittedModel) -> FitStatistics:
    solution, design = fit.solution, fit.design
    ols = _statsmodels_results(fit)
    df_model, exact = int(ols.df_model), solution.perfect
    # From the coordinates, since total minus error loses the digits of a weak fit.
    ss_regression = float(np.sum(solution.coordinates[design.intercept :] ** 2))
    r_squared = 1.0 if exact else max(float(ols.rsquared), 0.0)
    testable = df_model > 0 and not exact
    f = ss_regression / df_model / float(ols.mse_resid) if testable else None
    predictable = solution.leverage.max() < FULL_LEVERAGE
    left_out = solution.residuals / (1 - solution.leverage) if predictable else None
    slope = solution.coordinates[-1] * solution.r_inverse[-1, -1]
    return FitStatistics(
        r=float(np.copysign(r_squared**0.5, slope)) if design.intercept and df_model == 1 else None,
        r_squared=r_squared,
        adj_r_squared=1.0 if exact else float(ols.rsquared_adj),
        centred=design.intercept,
        residual_se=solution.variance**0.5,
        df_model=df_model,
        df_residual=solution.df,
        f=f,
        f_p_value=None if f is None else inference.f_p_value(f, df_model, solution.df),
        critical_f=inference.critical_f(df_model, solution.df, fit.model.confidence) if df_model else None,
        ss_regression=ss_regression,
        ss_error=solution.ss_error,
        ss_total=float(ols.centered_tss if design.intercept else ols.uncentered_tss),
        rmse=(solution.ss_error / solution.rows) ** 0.5,
        mae=float(np.abs(solution.residuals).mean()),
        loo_rmse=None if left_out is None else float(np.sqrt(left_out @ left_out / solution.rows)),
        aic=None if exact else float(ols.aic),
        bic=None if exact else float(ols.bic),
        perfect=exact,
        reason=inference.PERFECT_FIT if exact else None if predictable else NO_LEAVE_ONE_OUT,
    )


def overall_test(fit: FittedModel) -> JointTest:
    return fit.joint_test(np.eye(fit.design.width)[fit.design.intercept :])


def anova(fit: FittedModel) -> tuple[AnovaRow, ...]:
    """Type II: each term after all others, except the interactions that contain it."""
    return tuple(_anova_row(fit, term) for term in fit.design.terms)


def _anova_row(fit: FittedModel, term: Term) -> AnovaRow:
    solution = fit.solution
    containing = [other for other in fit.design.terms if term.columns < other.columns]
    directions = np.linalg.qr(fit.term_directions([*containing, term]).T).Q.T[-term.width :]
    sum_sq = float(np.sum((directions @ solution.coordinates) ** 2))
    f = None if solution.perfect else sum_sq / term.width / solution.variance
    return AnovaRow(
        parts=term.parts,
        df=term.width,
        sum_sq=sum_sq,
        f=f,
        p_value=None if f is None else inference.f_p_value(f, term.width, solution.df),
        critical_f=inference.critical_f(term.width, solution.df, fit.model.confidence),
        partial_r_squared=None if solution.perfect else sum_sq / (sum_sq + solution.ss_error),
        reported=inference.joint_test(solution, fit.reported, directions),
    )


def worked_calculation(fit: FittedModel) -> WorkedCalculation | None:
    basis = fit.design.terms[0].members[0]
    if len(fit.design.terms) > 1 or not isinstance(basis, Numeric) or basis.curved:
        return None
    x, y = transformed(fit.sample, next(iter(fit.forms.values()))), fit.solution.outcome
    deviations = x - x.mean()
    sums = (x.sum(), y.sum(), x @ y, x @ x, y @ y, deviations @ (y - y.mean()), deviations @ deviations)
    return WorkedCalculation(len(x), *map(float, sums))
