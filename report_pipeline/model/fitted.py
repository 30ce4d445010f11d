"""The one interface to a fitted model. A *combination* is a row of weights on the design's working coefficients."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Form, forms_of
from report_pipeline.errors import ModelError
from report_pipeline.model import Floats, inference
from report_pipeline.model.covariance import methods as covariance
from report_pipeline.model.covariance.wild_bootstrap import concerns_factors, has_small_levels, wild_test
from report_pipeline.model.design.basis import outcome_values
from report_pipeline.model.design.matrix import Design, Term
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.cell_means import solve_by_cells
from report_pipeline.model.estimators.factorisation import factorise
from report_pipeline.model.estimators.least_squares import Observations, Solution, solve
from report_pipeline.model.planning.plan import AnalysisPlan, design_for, make_plan, require_rows
from report_pipeline.records.estimates import Comparison, Effect, Estimate, JointTest
from report_pipeline.records.scale import EffectScale

MOST_EXACT_MARGINS, PROBED_MARGINS = 1000, 100


@dataclass(frozen=True)
class FittedModel:
    sample: Sample
    plan: AnalysisPlan
    solution: Solution
    """Q and R, for the diagnostics that need them."""

    @property
    def model(self) -> ModelConfig:
        return self.plan.model

    @property
    def design(self) -> Design:
        return self.plan.design

    @property
    def cells(self) -> int:
        """The size of the design matrix."""
        return len(self.sample) * self.design.width

    @property
    def fits(self) -> tuple["FittedModel", ...]:
        """One for each completed data set; without imputation, this one alone."""
        return (self,)

    @property
    def scale(self) -> EffectScale:
        return EffectScale.of(self.model.outcome)

    @property
    def interpreted(self) -> tuple[str, ...]:
        return tuple(self.plan.contrasts)

    @cached_property
    def forms(self) -> dict[str, Form]:
        return {form.column: form for form in forms_of(self.model.predictors)}

    @cached_property
    def coefficients(self) -> Floats:
        return self.solution.r_inverse @ self.solution.coordinates

    @property
    def observations(self) -> Observations:
        """Outcomes, fitted values, residuals and leverage."""
        return self.solution

    @property
    def library_results(self) -> Any:
        """statsmodels' results, for the statistics of the fit as a whole."""
        return self.solution.results

    @cached_property
    def reported(self) -> covariance.Covariance:
        if self.model.standard_errors == "classical" or self.solution.perfect:
            return covariance.classical(self.solution)
        if self.model.standard_errors == "hc3":
            return covariance.hc3(self.solution)
        return covariance.robust(self.solution, self.sample)

    def estimates(self, combinations: Floats, family: int = 1) -> list[Estimate]:
        """Šidák's correction allows for a `family` of them."""
        directions, confidence = self.solution.directions(combinations), self.model.confidence
        self.reported.prepare_df(directions)
        return [inference.estimate(self.solution, self.reported, one, confidence, family) for one in directions]

    def effects(self, comparisons: Sequence[Comparison], family: int = 1) -> tuple[Effect, ...]:
        if not comparisons:
            return ()
        ends, starts = self.design.compared_rows(comparisons)
        found = zip(self.estimates(ends - starts, family), comparisons, starts @ self.coefficients, strict=True)
        return tuple(Effect(**vars(one), comparison=item, start_mean=float(mean)) for one, item, mean in found)

    def covariance_of(self, combinations: Floats, classical: bool = False) -> Floats:
        directions = self.solution.directions(combinations)
        return directions @ self._covariance(classical).matrix @ directions.T

    def std_errors(self, combinations: Floats, classical: bool = False) -> Floats:
        """Far cheaper than `estimates`, whose degrees of freedom take a pass over the rows."""
        directions = self.solution.directions(combinations)
        return np.sqrt(np.sum((directions @ self._covariance(classical).matrix) * directions, axis=1).clip(0))

    def margins(self, combinations: Floats) -> Floats:
        """Half the width of each reported interval. Very many share the largest critical value of a sample."""
        if len(combinations) <= MOST_EXACT_MARGINS:
            return np.array([found.reported.ci_high - found.estimate for found in self.estimates(combinations)])
        by_leverage = np.argsort(self.leverage_at(combinations))
        probes = by_leverage[np.linspace(0, len(combinations) - 1, PROBED_MARGINS).astype(int)]
        critical = max(found.reported.critical_t for found in self.estimates(combinations[probes]))
        blind = np.sum((self.solution.directions(combinations) @ self.reported.blind.T) ** 2, axis=1)
        classical = blind > 1e-8 * self.leverage_at(combinations)
        return critical * np.where(classical, self.std_errors(combinations, True), self.std_errors(combinations))

    def leverage_at(self, design_rows: Floats) -> Floats:
        """Without regard to weights: the classical variance of a fitted value, over the residual variance."""
        return np.sum(self.solution.directions(design_rows) ** 2, axis=1)

    @cached_property
    def furthest_leverage(self) -> float:
        """The largest `leverage_at` of any row, with room for rounding."""
        weights = 1.0 if self.sample.weights is None else self.sample.weights
        return float((self.solution.leverage / weights).max() * (1 + 1e-9))

    @property
    def comparable_residuals(self) -> Floats:
        """Residuals that would be alike under the model. Precision weights even them out; sampling weights do not."""
        return self.solution.raw_residuals if self.sample.survey else self.solution.residuals

    def joint_test(self, combinations: Floats, classical: bool = False) -> JointTest:
        """Test that all the combinations are zero."""
        directions = self._span(combinations)
        test = inference.joint_test(self.solution, self._covariance(classical), directions)
        # Rubin's rules pool a Wald statistic, so imputation keeps that.
        plain = test.method == "HC2" and not self.model.impute and concerns_factors(self.design, combinations)
        if plain and has_small_levels(self.solution, directions):
            return wild_test(self.solution, directions, self.joint_test(combinations, classical=True))
        return test

    def sum_of_squares(self, combinations: Floats) -> float:
        """How much the error would grow if all the combinations were held at zero."""
        return float(np.sum((self._span(combinations) @ self.solution.coordinates) ** 2))

    def type_two_combinations(self, term: Term) -> Floats:
        """Those that test a term after all others, except the interactions that contain it."""
        containing = [other for other in self.design.terms if term.columns < other.columns]
        if not containing:
            return self.design.selection([term])
        directions = self.solution.directions(self.design.selection([*containing, term]))
        return np.linalg.qr(directions.T).Q.T[-term.width :] @ self.solution.r

    def combinations_beyond(self, smaller: "FittedModel") -> Floats | None:
        """Those that are zero in a model nested in this one, as a line is in a spline; None if it is not nested."""
        overlap = smaller.solution.q.T @ self.solution.q
        nested = len(overlap) < self.design.width and len(overlap) - np.sum(overlap**2) <= 1e-10
        return linalg.null_space(overlap).T @ self.solution.r if nested else None

    def unexplained_part(self, position: int) -> Floats:
        """A column of the design, less what the other columns explain."""
        direction = self.solution.r_inverse[position]
        weighted, roots = self.solution.q @ (direction / (direction @ direction)), self.solution.root_weights
        return weighted if roots is None else weighted / roots

    def raw_column_lengths(self) -> Floats:
        raw = linalg.solve_triangular(self.design.to_raw(), self.solution.r.T, trans="T", check_finite=False)
        return np.linalg.norm(raw, axis=1)

    def refit(self, **changes: Any) -> "FittedModel":
        """Fit the same rows with these keys of `model` changed. The contrasts stay as planned."""
        plan = replace(self.plan, model=self.model.model_copy(update=changes))
        if changes.keys() & {"predictors", "intercept"}:
            plan = replace(plan, design=design_for(self.sample, plan.model))
            by_cells = solve_by_cells(self.sample, plan.design, outcome_values(self.sample, plan.model.outcome))
            return FittedModel(self.sample, plan, by_cells) if by_cells else fit_plan(self.sample, plan)
        if "outcome" not in changes:
            return replace(self, plan=plan)
        outcome = outcome_values(self.sample, plan.model.outcome)
        solution = solve(self.solution.q, self.solution.r, outcome, plan.model.intercept, self.sample.weights)
        return FittedModel(self.sample, plan, solution)

    def with_scores(self, column: str) -> "FittedModel":
        """Refit with a categorical predictor's levels as the numbers 0, 1, 2 and so on."""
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
        return covariance.classical(self.solution) if classical else self.reported

    def _span(self, combinations: Floats) -> Floats:
        return inference.orthonormal(self.solution.directions(combinations))


def fit_model(sample: Sample, model: ModelConfig, like: AnalysisPlan | None = None) -> FittedModel:
    return fit_plan(sample, make_plan(sample, model, like))


def fit_plan(sample: Sample, plan: AnalysisPlan) -> FittedModel:
    require_rows(len(sample), plan.design.width)
    outcome = outcome_values(sample, plan.model.outcome)
    q, r = factorise(sample, plan.design)
    return FittedModel(sample, plan, solve(q, r, outcome, plan.model.intercept, sample.weights))
