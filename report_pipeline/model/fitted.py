"""One model fitted to one set of rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg

from report_pipeline.config.model import ModelConfig
from report_pipeline.errors import ModelError
from report_pipeline.model import Floats, inference
from report_pipeline.model.covariance import methods as covariance
from report_pipeline.model.covariance.wild_bootstrap import concerns_factors, has_small_levels, wild_test
from report_pipeline.model.design.events import require_events
from report_pipeline.model.design.matrix import Term
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.estimators.factorisation import factorise
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.families import family_of
from report_pipeline.model.planning.plan import AnalysisPlan, design_for, make_plan, require_rows
from report_pipeline.records.estimates import Estimate, JointTest


@dataclass(frozen=True)
class FittedModel(EstimatedModel):
    working: WorkingFit

    @property
    def fits(self) -> tuple["FittedModel", ...]:
        return (self,)

    @cached_property
    def reported(self) -> covariance.Covariance:
        return self.family.covariance(self.working, self.sample, self.model)

    @cached_property
    def remembered(self) -> dict[Any, Any]:
        """For the family's figures that take a pass over the rows."""
        return {}

    def bounded_estimates(self, combinations: Floats, family: int = 1) -> list[Estimate]:
        directions, confidence = self.working.directions(combinations), self.model.confidence
        self.reported.prepare_df(directions)
        return [inference.estimate(self.working, self.reported, one, confidence, family) for one in directions]

    def _with_covariance(self, combinations: Floats, classical: bool) -> tuple[Floats, Floats]:
        return self.working.directions(combinations), self._covariance(classical).matrix

    def wald_test(self, combinations: Floats, classical: bool = False) -> JointTest:
        if self.runs_to_infinity(combinations).any():
            untested = JointTest(self.reported.method, len(combinations), reason=inference.SEPARATION)
            return self.family.test_unbounded(self, combinations) or untested
        return inference.joint_test(self.working, self._covariance(classical), self.span(combinations))

    def joint_test(self, combinations: Floats, classical: bool = False) -> JointTest:
        test, directions = self.wald_test(combinations, classical), self.span(combinations)
        plain = test.method == "HC2" and self.family.least_squares and concerns_factors(self.design, combinations)
        if plain and has_small_levels(self.working, directions):
            return wild_test(self.working, directions, self.wald_test(combinations, classical=True))
        return test

    def type_two_combinations(self, term: Term) -> Floats:
        """Those that test a term after all others, except the interactions that contain it."""
        containing = [other for other in self.design.terms if term.columns < other.columns]
        if not containing:
            return self.design.selection([term])
        directions = self.working.directions(self.design.selection([*containing, term]))
        return np.linalg.qr(directions.T).Q.T[-term.width :] @ self.working.r

    def combinations_beyond(self, smaller: EstimatedModel) -> Floats | None:
        own, q, r = smaller.fits[0].working.q, self.working.q, self.working.r
        if self.working.whitening or self.working.dispersion:
            # Each model has estimated its own covariance or weights, so the designs are compared without them.
            (own, _), (q, r) = (factorise(fit.sample, fit.design) for fit in (smaller.fits[0], self))
        overlap = own.T @ q
        nested = len(overlap) < self.design.width and len(overlap) - np.sum(overlap**2) <= 1e-10
        return linalg.null_space(overlap).T @ r if nested else None

    def unexplained_part(self, position: int) -> Floats:
        """A column of the design, less what the other columns explain."""
        direction = self.working.r_inverse[position]
        return self.working.unwhitened(self.working.q @ (direction / (direction @ direction)))

    def raw_column_lengths(self) -> Floats:
        raw = linalg.solve_triangular(self.design.to_raw(), self.working.r.T, trans="T", check_finite=False)
        return np.linalg.norm(raw, axis=1)

    def refit(self, **changes: Any) -> "FittedModel":
        plan = replace(self.plan, model=self.model.model_copy(update=changes))
        if changes.keys() & {"predictors", "intercept"}:
            return fit_plan(self.sample, replace(plan, design=design_for(self.sample, plan.model)))
        return fit_plan(self.sample, plan) if "outcome" in changes else replace(self, plan=plan)

    def with_scores(self, column: str) -> "FittedModel":
        sample = self.sample.with_scores(column)
        return fit_plan(sample, replace(self.plan, design=design_for(sample, self.model)))

    def without_rows(self, row_numbers: Iterable[int]) -> "FittedModel | None":
        """Refit without these rows; None if the model is then not identified."""
        positions = np.flatnonzero(np.isin(self.sample.row_numbers, list(row_numbers)))
        try:
            return fit_plan(self.sample.without(positions), self.plan)
        except ModelError:
            return None

    def _covariance(self, classical: bool) -> covariance.Covariance:
        return covariance.classical(self.working) if classical else self.reported

    def span(self, combinations: Floats) -> Floats:
        """Orthonormal directions for the combinations."""
        return inference.orthonormal(self.working.directions(combinations))


def fit_model(sample: Sample, model: ModelConfig, like: AnalysisPlan | None = None) -> FittedModel:
    return fit_plan(sample, make_plan(sample, model, like))


def fit_plan(sample: Sample, plan: AnalysisPlan) -> FittedModel:
    require_rows(len(sample), plan.design.width)
    require_events(sample, plan.model.outcome, plan.may_have_no_events)
    return FittedModel(sample, plan, family_of(plan.model).fit(sample, plan.design, plan.model))
