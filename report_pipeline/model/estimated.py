"""What can be asked of any estimated model, whether it is one fit or a pool of them.

A *combination* is a row of weights on the design's working coefficients.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Form, forms_of
from report_pipeline.model import Array, Floats, inference
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.families import family_of
from report_pipeline.model.families.family import Family
from report_pipeline.model.planning.plan import AnalysisPlan
from report_pipeline.records.estimates import Comparison, Effect, Estimate, JointTest
from report_pipeline.records.scale import EffectScale

if TYPE_CHECKING:
    from report_pipeline.model.fitted import FittedModel

MOST_EXACT_MARGINS, PROBED_MARGINS = 1000, 100


@dataclass(frozen=True)
class EstimatedModel(ABC):
    """It has no residuals. Those belong to each of its `fits`."""

    sample: Sample
    plan: AnalysisPlan

    @property
    @abstractmethod
    def fits(self) -> tuple["FittedModel", ...]: ...

    @abstractmethod
    def bounded_estimates(self, combinations: Floats, family: int = 1) -> list[Estimate]:
        """`estimates` of combinations that are known to be finite."""

    @abstractmethod
    def _with_covariance(self, combinations: Floats, classical: bool) -> tuple[Floats, Floats]:
        """The combinations in some coordinates, and the covariance of those coordinates."""

    @abstractmethod
    def joint_test(self, combinations: Floats, classical: bool = False) -> JointTest:
        """Test that all the combinations are zero."""

    @abstractmethod
    def combinations_beyond(self, smaller: "EstimatedModel") -> Floats | None:
        """Those that are zero in a model nested in this one, as a line is in a spline; None if it is not nested."""

    @abstractmethod
    def refit(self, **changes: Any) -> Self:
        """Fit the same rows with these keys of `model` changed. The contrasts stay as planned."""

    @abstractmethod
    def with_scores(self, column: str) -> Self:
        """Refit with a categorical predictor's levels as the numbers 0, 1, 2 and so on."""

    @property
    def model(self) -> ModelConfig:
        return self.plan.model

    @property
    def design(self) -> Design:
        return self.plan.design

    @property
    def family(self) -> Family:
        return family_of(self.model)

    @property
    def scale(self) -> EffectScale:
        return EffectScale.of(self.model.outcome, bool(self.model.predictors))

    @property
    def cells(self) -> int:
        """The size of the design matrix."""
        return len(self.sample) * self.design.width

    @property
    def interpreted(self) -> tuple[str, ...]:
        return tuple(self.plan.contrasts)

    @cached_property
    def forms(self) -> dict[str, Form]:
        return {form.column: form for form in forms_of(self.model.predictors)}

    def mean_of(self, figure: Callable[["FittedModel"], Any]) -> Any:
        """A number or an array, averaged over the fits."""
        return sum(map(figure, self.fits)) / len(self.fits)

    @cached_property
    def coefficients(self) -> Floats:
        return self.mean_of(lambda fit: fit.working.coefficients)

    @cached_property
    def residual_variance(self) -> float:
        return float(self.mean_of(lambda fit: fit.working.variance))

    @property
    def residual_df(self) -> int:
        return len(self.sample) - self.design.width

    @property
    def perfect(self) -> bool:
        return all(fit.working.perfect for fit in self.fits)

    @cached_property
    def outcome_mean_and_sd(self) -> tuple[float, float]:
        """On the scale of the model."""
        mean, sd = self.mean_of(lambda fit: np.array(fit.sample.mean_and_sd(fit.working.outcome))).tolist()
        return mean, sd

    def covariance_of(self, combinations: Floats, classical: bool = False) -> Floats:
        rows, matrix = self._with_covariance(combinations, classical)
        return rows @ matrix @ rows.T

    def std_errors(self, combinations: Floats, classical: bool = False) -> Floats:
        """Far cheaper than `estimates`, whose degrees of freedom take a pass over the rows."""
        rows, matrix = self._with_covariance(combinations, classical)
        return np.sqrt(np.sum((rows @ matrix) * rows, axis=1).clip(0))

    def runs_to_infinity(self, combinations: Floats) -> Array:
        found = np.zeros(len(combinations), dtype=bool)
        for ways in (fit.working.unbounded for fit in self.fits):
            if ways is not None:
                found |= np.linalg.norm(combinations @ ways.T, axis=1) > 1e-6 * np.linalg.norm(combinations, axis=1)
        return found

    def estimates(self, combinations: Floats, family: int = 1) -> list[Estimate]:
        """Šidák's correction allows for a `family` of them."""
        infinite = self.runs_to_infinity(combinations)
        found = iter(self.bounded_estimates(combinations[~infinite], family))
        return [inference.unbounded(self.fits[0].reported.method) if lacks else next(found) for lacks in infinite]

    def effects(self, comparisons: Sequence[Comparison], family: int = 1) -> tuple[Effect, ...]:
        if not comparisons:
            return ()
        ends, starts = self.design.compared_rows(comparisons)
        found = zip(self.estimates(ends - starts, family), comparisons, starts @ self.coefficients, strict=True)
        effects = (Effect(**vars(one), comparison=item, start_mean=float(mean)) for one, item, mean in found)
        tested = (
            self._tested(effect, row, family) if effect.unbounded else effect
            for effect, row in zip(effects, ends - starts, strict=True)
        )
        return tuple(self.family.with_measures(self, one, self.model.confidence ** (1 / family)) for one in tested)

    def _tested(self, effect: Effect, combination: Floats, family: int) -> Effect:
        """An estimate that runs to infinity may still have a test."""
        test = self.joint_test(combination[None])
        p_value = None if test.p_value is None else 1 - (1 - test.p_value) ** family
        reported = replace(effect.reported, method=test.method, p_value=p_value)
        return replace(effect, reported=reported, start_mean=effect.estimate)

    def margins(self, combinations: Floats) -> Floats:
        """Half the width of each reported interval. Very many share the largest critical value of a sample."""
        if len(combinations) <= MOST_EXACT_MARGINS:
            return np.array([found.reported.ci_high - found.estimate for found in self.estimates(combinations)])
        leverage = self.leverage_at(combinations) * ~self.runs_to_infinity(combinations)
        probes = np.argsort(leverage)[np.linspace(0, len(combinations) - 1, PROBED_MARGINS).astype(int)]
        critical = max(found.reported.critical_t for found in self.bounded_estimates(combinations[probes]))
        blind = self.mean_of(lambda fit: np.sum((fit.working.directions(combinations) @ fit.reported.blind.T) ** 2, 1))
        classical = blind > 1e-8 * leverage
        return critical * np.where(classical, self.std_errors(combinations, True), self.std_errors(combinations))

    def leverage_at(self, design_rows: Floats) -> Floats:
        """The classical variance of a fitted value, over the residual variance."""
        return self.mean_of(lambda fit: np.sum(fit.working.directions(design_rows) ** 2, axis=1))

    @cached_property
    def furthest_leverage(self) -> float:
        """The largest `leverage_at` of any row, with room for rounding."""
        return float(self.mean_of(lambda fit: fit.working.design_leverage.max()) * (1 + 1e-9))

    def sum_of_squares(self, combinations: Floats) -> float:
        """How much the error would grow if all the combinations were held at zero."""
        return float(self.mean_of(lambda fit: np.sum((fit.span(combinations) @ fit.working.coordinates) ** 2)))
