"""The exposure's effects within the levels of a column, from the main model plus their interaction."""

from dataclasses import replace

import numpy as np

from report_pipeline.config.terms import Form, Interaction, as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import column_values, rows_by_level, with_used_levels
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.plan import AnalysisPlan, design_for
from report_pipeline.model.planning.support import has_rows
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import Comparison, Effect, JointTest
from report_pipeline.records.results import Rows, SubgroupLevel, Subgroups

MOST_NUMBERS_AS_LEVELS = 12
MOST_SUBGROUP_LEVELS = 100


def subgroups(main: AnalysisPlan, dataset: Dataset, sample: Sample, column: str) -> Subgroups:
    """`sample` has the main model's columns and this one."""
    if len(dataset.variables[column].levels) > MOST_SUBGROUP_LEVELS:
        raise ModelError(
            f"'{column}' has more than {MOST_SUBGROUP_LEVELS} levels, the limit for subgroups. "
            "Merge levels, or remove it from subgroups."
        )
    exposure = str(main.model.exposure)
    observed = column_values(dataset, column)
    if levels := dataset.variables[column].levels:
        read = rows_by_level(observed, levels)
    else:
        sample = _as_levels(sample, column)
        read = {
            f"{value:.15g}": int(count) for value, count in zip(*np.unique(observed, return_counts=True), strict=True)
        }
    variable = sample.variables[column]
    compared = sample.only(dict.fromkeys((exposure, column, *main.design.moderators(exposure))))
    members = {
        level: compared.take(np.flatnonzero(sample.at(((column, level),)) & sample.recorded(column)))
        for level in variable.levels
    }
    comparable = [code for code, own in enumerate(members.values()) if _is_comparable(main, own)]
    if len(comparable) < 2:
        raise ModelError(
            f"fewer than two levels of '{column}' have rows at each value of '{exposure}' that is compared. "
            "Merge levels, or remove it from subgroups."
        )
    if len(comparable) < len(members):
        sample = with_used_levels(sample.take(np.flatnonzero(np.isin(sample.columns[column], comparable))))
    fit, found = fit_analysis(sample, _with_interaction(main, sample, column)), []
    for level, own in members.items():
        effects = _effects_at(fit, own, main.contrasts[exposure].effects, column, level)
        primary = _effects_at(fit, own, (main.primary,) if main.primary else (), column, level)
        rows = Rows(read[level], len(own), (), {}, own.subject_count())
        found.append(SubgroupLevel(level, rows, effects, next(iter(primary), None)))
    products = [term for term in fit.design.terms if {exposure, column} <= term.columns]
    interaction = fit.joint_test(fit.design.selection(products))
    primary_interaction = _all_equal(fit, [level.primary for level in found if level.primary]) if main.primary else None
    return Subgroups(variable, interaction, tuple(found), primary_interaction=primary_interaction)


def _all_equal(fit: EstimatedModel, effects: list[Effect]) -> JointTest:
    if len(effects) < 2:
        return JointTest(
            fit.fits[0].reported.method, 0, reason="fewer than two levels have rows at the values compared"
        )
    return fit.joint_test(np.diff(fit.design.contrast_rows([effect.comparison for effect in effects]), axis=0))


def _is_comparable(main: AnalysisPlan, rows: Sample) -> bool:
    """Whether a subgroup has enough values of the exposure for its terms. One that has not must not fail the rest."""
    exposure = str(main.model.exposure)
    basis = main.design.bases[exposure]
    needed = len(basis.pieces()) + 1 if isinstance(basis, Numeric) else len(basis.levels)
    return len(np.unique(rows.columns[exposure][rows.recorded(exposure)])) >= needed


def _with_interaction(main: AnalysisPlan, sample: Sample, column: str) -> AnalysisPlan:
    """The exposure keeps its curve within each level."""
    forms = {entry.column: entry for entry in main.model.predictors if isinstance(entry, Form)}
    product = Interaction(interaction=(forms[str(main.model.exposure)], Form(column=column)))
    replaced = ({column}, set(product.columns))
    others = [entry for entry in main.model.predictors if set(entry.columns) not in replaced]
    model = main.model.model_copy(update={"predictors": (*others, Form(column=column), product)})
    return replace(main, model=model, design=design_for(sample, model))


def _effects_at(
    fit: EstimatedModel, rows: Sample, planned: tuple[Comparison, ...], column: str, level: str
) -> tuple[Effect, ...]:
    """The planned comparisons within one level, so far as its rows reach."""
    moved = (replace(item, at=tuple({**dict(item.at), column: level}.items())) for item in planned)
    if level not in fit.sample.variables[column].levels:
        return ()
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
