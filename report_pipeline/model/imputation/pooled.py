"""One model fitted to each completed data set, and pooled by Rubin's rules.

statsmodels' `MICE.combine` has neither Barnard and Rubin's degrees of freedom, nor contrasts, nor joint tests.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from operator import methodcaller
from typing import Any

import numpy as np

from report_pipeline.memory import require_memory
from report_pipeline.model import Floats, inference
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import FittedModel, fit_plan
from report_pipeline.model.imputation.chained_equations import completed_samples
from report_pipeline.model.planning.plan import AnalysisPlan
from report_pipeline.records.estimates import Estimate, Inference, JointTest


def fit_analysis(sample: Sample, plan: AnalysisPlan) -> EstimatedModel:
    """Fit the plan, by multiple imputation if the sample has gaps to fill."""
    settings = plan.model.impute
    if settings is None or not sample.gaps:
        return fit_plan(sample.only(plan.model.columns), plan)
    cells = settings.times * len(sample) * (plan.design.width + len(sample.gaps) + 12)
    require_memory(8 * cells, f"Imputing {len(sample):,} rows {settings.times} times")
    completed = completed_samples(sample, plan.model, settings)
    return PooledModel(sample, plan, tuple(fit_plan(one, plan) for one in completed))


@dataclass(frozen=True)
class PooledModel(EstimatedModel):
    """Its sample is the data as they were recorded, with the gaps marked."""

    completed: tuple[FittedModel, ...]

    @property
    def fits(self) -> tuple[FittedModel, ...]:
        return self.completed

    def bounded_estimates(self, combinations: Floats, family: int = 1) -> list[Estimate]:
        def pool(row: Floats, single: Inference) -> Inference:
            if not single.std_error:
                return single
            within, between = row @ self._within[single.method == "classical"] @ row, row @ self._between @ row
            df, share = _barnard_rubin(float(between / (within + between)), single.df, len(self.fits))
            value, std_error = float(row @ self.coefficients), float(within + between) ** 0.5
            found = inference.t_inference(single.method, value, std_error, df, self.model.confidence, family)
            return replace(found, reason=single.reason, missing_information=share)

        return [
            Estimate(float(row @ self.coefficients), pool(row, single.classical), pool(row, single.reported))
            for row, single in zip(combinations, self.fits[0].bounded_estimates(combinations), strict=True)
        ]

    def _with_covariance(self, combinations: Floats, classical: bool) -> tuple[Floats, Floats]:
        return combinations, self._within[classical] + self._between

    def joint_test(self, combinations: Floats, classical: bool = False) -> JointTest:
        """Li, Raghunathan and Rubin's D1 statistic, with Barnard and Rubin's degrees of freedom."""
        single, times = self.fits[0].wald_test(combinations, classical), len(self.fits)
        if single.df_denominator is None:
            return single
        rows, count = inference.orthonormal(combinations), single.df
        inverse = np.linalg.pinv(rows @ self._within[single.method == "classical"] @ rows.T, hermitian=True)
        increase = float(np.trace(inverse @ rows @ self._between @ rows.T)) / count
        values = rows @ self.coefficients
        f = float(values @ inverse @ values) / count / (1 + increase)
        if single.method not in ("classical", "HC3"):
            f *= single.df_denominator / (single.df_denominator + count - 1)
        df = _barnard_rubin(increase / (1 + increase), single.df_denominator, count * (times - 1) + 1)[0]
        return replace(single, f=f, df_denominator=df, p_value=inference.f_p_value(f, count, df))

    def combinations_beyond(self, smaller: EstimatedModel) -> Floats | None:
        """The other model has imputations of its own, so it is set up again on these."""
        if not set(smaller.model.columns) <= set(self.model.columns):
            return None
        return self.fits[0].combinations_beyond(fit_plan(self.fits[0].sample, smaller.plan))

    def refit(self, **changes: Any) -> "PooledModel":
        """Every data set takes the first one's design, or their coefficients could not be averaged."""
        first = self.fits[0].refit(**changes)
        return PooledModel(
            self.sample, first.plan, (first, *(fit_plan(fit.sample, first.plan) for fit in self.fits[1:]))
        )

    def with_scores(self, column: str) -> "PooledModel":
        plan = self.fits[0].with_scores(column).plan
        fits = tuple(fit_plan(fit.sample.with_scores(column), plan) for fit in self.fits)
        return PooledModel(self.sample.with_scores(column), plan, fits)

    @cached_property
    def _between(self) -> Floats:
        return (1 + 1 / len(self.fits)) * np.atleast_2d(np.cov([fit.coefficients for fit in self.fits], rowvar=False))

    @cached_property
    def _within(self) -> dict[bool, Floats]:
        """The mean covariance of the coefficients, by whether it is the classical one."""
        every = np.eye(self.design.width)
        return {kind: self.mean_of(methodcaller("covariance_of", every, kind)) for kind in (True, False)}


def _barnard_rubin(between_share: float, complete_df: float, times: int) -> tuple[float, float]:
    """The degrees of freedom, and the fraction of missing information."""
    observed_df = (1 - 2 / (complete_df + 3)) * complete_df * (1 - between_share)
    df = 1 / max(between_share**2 / (times - 1) + 1 / observed_df, 1e-300)
    return float(df), float(between_share + (1 - between_share) * 2 / (df + 3))
