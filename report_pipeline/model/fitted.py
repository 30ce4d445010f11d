"""A fitted model, and the refusals for one that cannot be fitted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from report_pipeline.config.model import Form, ModelConfig, Predictor, forms_of
from report_pipeline.errors import ModelError
from report_pipeline.memory import require_memory
from report_pipeline.model import Floats, inference
from report_pipeline.model.covariance import methods as covariance
from report_pipeline.model.covariance.methods import Covariance
from report_pipeline.model.design.basis import transformed
from report_pipeline.model.design.matrix import Design, Term, build_design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.least_squares import Solution, factorise, redundant_columns, solve
from report_pipeline.records.estimates import Estimate, JointTest, term_name

MOST_COEFFICIENTS = 2000


@dataclass(frozen=True)
class FittedModel:
    sample: Sample
    model: ModelConfig
    design: Design
    solution: Solution

    @cached_property
    def robust(self) -> Covariance:
        return covariance.robust(self.solution, self.sample)

    @cached_property
    def reported(self) -> Covariance:
        if self.model.standard_errors == "classical" or self.solution.perfect:
            return covariance.classical(self.solution)
        return covariance.hc3(self.solution) if self.model.standard_errors == "hc3" else self.robust

    @cached_property
    def forms(self) -> dict[str, Form]:
        return {form.column: form for form in forms_of(self.model.predictors)}

    @property
    def interpreted(self) -> tuple[str, ...]:
        """With an exposure the other predictors are adjustment, and their coefficients are not effects."""
        return (self.model.exposure,) if self.model.exposure else tuple(self.design.bases)

    def estimates(self, combinations: Floats, family: int = 1) -> list[Estimate]:
        """One estimate for each row of weights on the working coefficients."""
        return [
            inference.estimate(self.solution, self.reported, direction, self.model.confidence, family)
            for direction in self.solution.directions(combinations)
        ]

    def term_directions(self, terms: Sequence[Term]) -> Floats:
        return self.solution.r_inverse[self.design.positions(terms)]

    def joint_test(self, directions: Floats) -> JointTest:
        return inference.joint_test(self.solution, self.reported, inference.orthonormal(directions))

    def without_rows(self, row_numbers: Iterable[int]) -> "FittedModel | None":
        """None where the model cannot be fitted without them."""
        positions = np.flatnonzero(np.isin(self.sample.row_numbers, list(row_numbers)))
        try:
            return fit_model(self.sample.without(positions), self.model, self.design)
        except ModelError:
            return None

    def with_predictors(self, predictors: Sequence[Predictor]) -> "FittedModel":
        return fit_model(self.sample, self.model.model_copy(update={"predictors": tuple(predictors)}))


def fit_model(sample: Sample, model: ModelConfig, design: Design | None = None) -> FittedModel:
    _require_rows(len(sample), len(model.predictors) + model.intercept, "at least ")
    design = design or build_design(sample, model.predictors, model.intercept)
    if design.width > MOST_COEFFICIENTS:
        raise ModelError(
            f"the model has {design.width:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}. "
            "Merge levels, or remove predictors or interactions."
        )
    _require_rows(len(sample), design.width, "")
    _require_room(sample, design)
    outcome = transformed(sample, model.outcome)
    if outcome.min() == outcome.max():
        raise ModelError(
            f"the outcome '{model.outcome.column}' is constant: it is {sample.columns[model.outcome.column][0]:g} "
            "in every row used, so there is nothing to explain. Check the column and data.where."
        )
    q, r = factorise(design.matrix(sample))
    if (redundant := redundant_columns(r)).size:
        raise _redundancy(design, r, int(redundant[0]))
    return FittedModel(sample, model, design, solve(q, r, outcome, model.intercept))


def _require_room(sample: Sample, design: Design) -> None:
    """The design, a curvature test beside it, their copies for clusters or an order, and some vectors."""
    copies = 2 + 2 * (sample.clusters is not None) + sample.ordered
    require_memory(8 * len(sample) * (copies * design.width + 24), f"A fit of {len(sample):,} rows")


def _require_rows(rows: int, coefficients: int, qualifier: str) -> None:
    if rows <= coefficients:
        raise ModelError(
            f"too few rows: the model has {qualifier}{coefficients:,} coefficients and needs more complete rows than "
            f"that, but has {rows:,}. Add rows, or use fewer predictors or levels."
        )


def _redundancy(design: Design, r: Floats, position: int) -> ModelError:
    name = term_name(design.parts[position])
    if len(design.parts[position]) > 1:
        return ModelError(
            f"'{name}' is redundant: too few rows have that combination of values to estimate it. "
            "Merge the thin levels, or remove the interaction."
        )
    weights = linalg.solve_triangular(r[:position, :position], r[:position, position])
    shares = np.abs(weights) * np.linalg.norm(r[:, :position], axis=0) / np.linalg.norm(r[:, position])
    sources = dict.fromkeys(part.column for index in np.flatnonzero(shares > 1e-5) for part in design.parts[index])
    listed = ", ".join(f"'{source}'" for source in sources) or "the intercept"
    return ModelError(
        f"'{name}' is redundant: it can be worked out exactly from {listed}, so their separate "
        "coefficients are not defined. Remove one of them from the predictors."
    )
