"""The exposure's effects within the levels of a column, from the main model plus their interaction."""

from dataclasses import replace

import numpy as np

from report_pipeline.config.model import Form, Interaction, as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import column_values
from report_pipeline.model.fitted import FittedModel, fit_plan
from report_pipeline.model.plan import AnalysisPlan, design_for
from report_pipeline.model.support import has_rows
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.results import Rows, SubgroupLevel, Subgroups

MOST_NUMBERS_AS_LEVELS = 12


def subgroups(main: AnalysisPlan, dataset: Dataset, sample: Sample, column: str) -> Subgroups:
    """`sample` has the main model's columns and this one."""
    exposure = str(main.model.exposure)
    observed = column_values(dataset, column)
    if levels := dataset.variables[column].levels:
        read = dict(zip(levels, np.bincount(observed[observed >= 0], minlength=len(levels)).tolist(), strict=True))
    else:
        sample = _as_levels(sample, column)
        read = {
            f"{value:.15g}": int(count) for value, count in zip(*np.unique(observed, return_counts=True), strict=True)
        }
    plan = _with_interaction(main, sample, column)
    fit, variable = fit_plan(sample, plan), sample.variables[column]
    products = [term for term in fit.design.terms if {exposure, column} <= term.columns]
    found = []
    for level, count in zip(variable.levels, sample.level_counts(column).tolist(), strict=True):
        own = sample.take(sample.at(((column, level),)))
        effects = _effects_at(fit, own, main.contrasts[exposure].effects, column, level)
        primary = _effects_at(fit, own, (main.primary,) if main.primary else (), column, level)
        rows = Rows(read[level], count, (), {}, own.subject_count())
        found.append(SubgroupLevel(level, rows, effects, next(iter(primary), None)))
    return Subgroups(variable, fit.joint_test(fit.design.selection(products)), tuple(found))


def _with_interaction(main: AnalysisPlan, sample: Sample, column: str) -> AnalysisPlan:
    """The exposure keeps its curve within each level."""
    forms = {entry.column: entry for entry in main.model.predictors if isinstance(entry, Form)}
    product = Interaction(interaction=(forms[str(main.model.exposure)], Form(column=column)))
    replaced = ({column}, set(product.columns))
    others = [entry for entry in main.model.predictors if set(entry.columns) not in replaced]
    model = main.model.model_copy(update={"predictors": (*others, Form(column=column), product)})
    return replace(main, model=model, design=design_for(sample, model))


def _effects_at(
    fit: FittedModel, rows: Sample, planned: tuple[Comparison, ...], column: str, level: str
) -> tuple[Effect, ...]:
    """The planned comparisons within one level, so far as its rows reach."""
    moved = (replace(item, at=tuple({**dict(item.at), column: level}.items())) for item in planned)
    return fit.effects([item for item in dict.fromkeys(moved) if has_rows(rows, item)])


def _as_levels(sample: Sample, column: str) -> Sample:
    values, codes = np.unique(sample.columns[column], return_inverse=True)
    if len(values) > MOST_NUMBERS_AS_LEVELS or sample.variables[column].date_origin:
        raise ModelError(
            f"'{column}' is a measurement, and subgroups need levels. Make bands of it under derive, as in "
            f"`bands: {{cut: {as_typed(column)}, at: [40, 60]}}`, and name that column."
        )
    levels = tuple(f"{value:.15g}" for value in values)
    return sample.with_column(replace(sample.variables[column], levels=levels, reference=levels[0]), codes)
