"""The analysis plan: the design and the contrasts, frozen before fitting so that refits estimate the same things."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import COUNTED
from report_pipeline.errors import ModelError
from report_pipeline.model.design.matrix import Design, build_design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.planning.contrasts import Contrasts, contrasts_for
from report_pipeline.model.planning.primary import primary_comparison
from report_pipeline.model.planning.support import has_rows
from report_pipeline.model.survival.observed import with_horizon
from report_pipeline.records.estimates import Comparison

MOST_COEFFICIENTS = 2000
MOST_COMPARISONS = 10_000


@dataclass(frozen=True)
class AnalysisPlan:
    model: ModelConfig
    design: Design
    contrasts: Mapping[str, Contrasts]
    """By interpreted predictor. With an exposure the others are adjustment, and their coefficients are not effects."""
    primary: Comparison | None
    may_have_no_events: bool = False
    """Whether a risk or rate of zero, with its upper limit, is an answer: as one figure, or for a harm in a table."""


def make_plan(sample: Sample, model: ModelConfig, like: AnalysisPlan | None = None) -> AnalysisPlan:
    """`like` is the main analysis's plan, whose contrasts are kept wherever these rows and terms allow."""
    model = with_horizon(sample, model, like.model if like else None)
    design = design_for(sample, model)
    interpreted = [column for column in design.bases if model.exposure in (None, column)]
    contrasts = {column: contrasts_for(sample, design, column) for column in interpreted}
    for column in contrasts:
        if like and _carries_over(like, column, sample, model):
            contrasts[column] = replace(contrasts[column], effects=like.contrasts[column].effects)
    if (count := sum(len(planned.effects) for planned in contrasts.values())) > MOST_COMPARISONS:
        raise ModelError(
            f"the interactions call for {count:,} comparisons, and the limit is {MOST_COMPARISONS:,}. "
            "Name an exposure, merge levels, or remove interactions."
        )
    secondary = like is not None and like.model.outcome.column != model.outcome.column
    zero_serves = model.outcome.kind in COUNTED and sample.is_simple and (secondary or not design.terms)
    return AnalysisPlan(model, design, contrasts, _primary(sample, model, design, contrasts), zero_serves)


def _primary(
    sample: Sample, model: ModelConfig, design: Design, contrasts: Mapping[str, Contrasts]
) -> Comparison | None:
    if not design.terms:
        return Comparison(model.outcome.column, "mean", 0.0, 0.0)
    if model.exposure is None or model.exposure not in contrasts:
        return None
    planned = contrasts[model.exposure]
    if model.primary is None:
        return planned.effects[0] if len(planned.effects) == 1 else None
    try:
        return primary_comparison(sample, design, model.exposure, planned, model.primary)
    except ModelError as error:
        raise error.within("model.primary") from None


def _carries_over(main: AnalysisPlan, column: str, sample: Sample, model: ModelConfig) -> bool:
    """A number's step and spans, which would otherwise shift with the rows. Levels need no carrying."""
    before, after = ([entry for entry in each.predictors if column in entry.columns] for each in (main.model, model))
    if column not in main.contrasts or before != after or sample.variables[column].levels:
        return False
    return all(has_rows(sample, comparison) for comparison in main.contrasts[column].effects)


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
