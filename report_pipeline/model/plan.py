"""The analysis plan: the design and the contrasts, frozen before fitting so that refits estimate the same things."""

from collections.abc import Mapping
from dataclasses import dataclass

from report_pipeline.config.model import ModelConfig
from report_pipeline.errors import ModelError
from report_pipeline.model.contrasts import Contrasts, contrasts_for
from report_pipeline.model.design.matrix import Design, build_design
from report_pipeline.model.design.sample import Sample

MOST_COEFFICIENTS = 2000
MOST_COMPARISONS = 10_000


@dataclass(frozen=True)
class AnalysisPlan:
    model: ModelConfig
    design: Design
    contrasts: Mapping[str, Contrasts]
    """By interpreted predictor. With an exposure the others are adjustment, and their coefficients are not effects."""


def make_plan(sample: Sample, model: ModelConfig) -> AnalysisPlan:
    design = design_for(sample, model)
    interpreted = [model.exposure] if model.exposure else design.bases
    contrasts = {column: contrasts_for(sample, design, column) for column in interpreted}
    if (count := sum(len(planned.effects) for planned in contrasts.values())) > MOST_COMPARISONS:
        raise ModelError(
            f"the interactions call for {count:,} comparisons, and the limit is {MOST_COMPARISONS:,}. "
            "Name an exposure, merge levels, or remove interactions."
        )
    return AnalysisPlan(model, design, contrasts)


def design_for(sample: Sample, model: ModelConfig) -> Design:
    require_rows(len(sample), len(model.predictors) + model.intercept, "at least ")
    design = build_design(sample, model.predictors, model.intercept)
    if design.width > MOST_COEFFICIENTS:
        raise ModelError(
            f"the model has {design.width:,} coefficients, and the limit is {MOST_COEFFICIENTS:,}. "
            "Merge levels, or remove predictors or interactions."
        )
    require_rows(len(sample), design.width)
    return design


def require_rows(rows: int, coefficients: int, qualifier: str = "") -> None:
    if rows <= coefficients:
        raise ModelError(
            f"too few rows: the model has {qualifier}{coefficients:,} coefficients and needs more complete rows than "
            f"that, but has {rows:,}. Add rows, or use fewer predictors or levels."
        )
