"""The main model fitted within each level of a column, so that adjusters and visits may differ there too."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from report_pipeline.analyses.one_model import estimate_set, without_constants
from report_pipeline.config.terms import as_typed
from report_pipeline.errors import ModelError, PipelineError
from report_pipeline.model import Array
from report_pipeline.model.design.groups import count_subjects
from report_pipeline.model.design.selection import column_values, missing_in, select_rows
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.heterogeneity import equal_across
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.contrasts import Contrasts
from report_pipeline.model.planning.plan import AnalysisPlan, design_for
from report_pipeline.model.planning.support import has_rows
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.estimates import Comparison, Effect, JointTest
from report_pipeline.records.procedure import Rows
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, Subgroups
from report_pipeline.records.survival import group_name

MOST_NUMBERS_AS_LEVELS, MOST_LEVELS = 12, 100


def subgroups(dataset: Dataset, main: AnalysisPlan, column: str) -> Subgroups:
    try:
        return _subgroups(dataset, main, column)
    except PipelineError as error:
        return Subgroups(dataset.variables.get(column, Variable(column, column)), error=str(error))


def _subgroups(dataset: Dataset, main: AnalysisPlan, column: str) -> Subgroups:
    variable, members = _members(dataset, column)
    whole = select_rows(dataset, main.model, main.model.columns)
    exposure = str(main.model.exposure)
    planned = list(dict.fromkeys(_apart_from(column, item) for item in main.contrasts[exposure].effects))
    primary = main.primary and _apart_from(column, main.primary)
    levels, fits, rows = [], {}, {}
    for level, own in members.items():
        if not (used := own[whole.complete]).any():
            continue
        subjects = dataset.roles["id"][own & whole.complete] if "id" in dataset.roles else None
        count = None if subjects is None else count_subjects(subjects)
        rows[level] = Rows(int(own.sum()), int(used.sum()), (), {}, count)
        try:
            part = dataset.within(own, (*whole.sample.columns, *main.model.time_columns, column))
            fits[level], found = _within(part, main, column, planned, primary)
            levels.append(ExtraAnalysis(level, _labelled(found, variable, level)))
        except ModelError as error:
            levels.append(ExtraAnalysis(level, error=str(error)))
    if len(fits) < 2:
        raise ModelError(
            f"fewer than two levels of '{column}' have the rows to fit the model and compare '{exposure}'. "
            "Merge levels, or remove it from subgroups."
        )

    def test(comparisons: Sequence[Comparison]) -> JointTest:
        able = [fit for fit in fits.values() if all(has_rows(fit.sample, item) for item in comparisons)]
        if any(fit.runs_to_infinity(fit.design.contrast_rows(comparisons)).any() for fit in able):
            # A test without that level would leave out the one that differs most.
            return JointTest(able[0].fits[0].reported.method, 0, reason="in one level, a group has no events")
        if len(able) < 2:
            method = next(iter(fits.values())).fits[0].reported.method
            return JointTest(method, 0, reason="fewer than two levels have rows at the values compared")
        return equal_across(able, comparisons, whole.sample)

    of_primary = test([primary]) if primary and main.model.primary else None
    return Subgroups(variable, test(planned), tuple(levels), primary_interaction=of_primary, rows=rows)


def _members(dataset: Dataset, column: str) -> tuple[Variable, Mapping[str, Array]]:
    """The column with levels, and which rows have each."""
    values = column_values(dataset, column)
    variable, found = dataset.variables[column], np.unique(values[~missing_in(values)])
    if not variable.levels and (len(found) > MOST_NUMBERS_AS_LEVELS or variable.date_origin):
        raise ModelError(
            f"'{column}' is a measurement, and subgroups need levels. Make bands of it under derive, as in "
            f"`bands: {{cut: {as_typed(column)}, at: [40, 60]}}`, and name that column."
        )
    if len(found) > MOST_LEVELS:
        raise ModelError(
            f"'{column}' has {len(found):,} levels, and subgroups take at most {MOST_LEVELS}. Merge levels, or remove "
            "it from subgroups."
        )
    names = tuple(variable.levels[value] if variable.levels else group_name(value) for value in found)
    return replace(variable, levels=names), {name: values == value for name, value in zip(names, found, strict=True)}


def _apart_from(column: str, comparison: Comparison) -> Comparison:
    at, baseline = (tuple(pair for pair in each if pair[0] != column) for each in (comparison.at, comparison.baseline))
    if baseline != comparison.baseline and baseline == at:
        raise ModelError(f"the primary comparison is between levels of '{column}'. Remove it from subgroups.")
    return replace(comparison, at=at, baseline=baseline)


def _within(
    dataset: Dataset, main: AnalysisPlan, column: str, planned: Sequence[Comparison], primary: Comparison | None
) -> tuple[EstimatedModel, EstimateSet]:
    """The main analysis's comparisons, so far as this level's rows reach."""
    exposure = str(main.model.exposure)
    droppable = main.design.bases.keys() - ({exposure, *main.design.moderators(exposure)} - {column})
    model = without_constants(dataset, main.model, droppable)
    selection = select_rows(dataset, model, model.columns)
    sample = selection.sample.only(model.columns)
    design, effects = design_for(sample, model), tuple(item for item in planned if has_rows(sample, item))
    primary = primary if primary and has_rows(sample, primary) else None
    if not (effects or primary):
        raise ModelError("it has no rows at the values that are compared.")
    fit = fit_analysis(selection.sample, AnalysisPlan(model, design, {exposure: Contrasts(effects)}, primary))
    return fit, estimate_set(dataset, selection, fit, crude=False)


def _labelled(found: EstimateSet, variable: Variable, level: str) -> EstimateSet:
    """With the level among each comparison's settings."""

    def labelled(effect: Effect) -> Effect:
        at = (*effect.comparison.at, (variable.name, level))
        return replace(effect, comparison=replace(effect.comparison, at=at))

    return replace(
        found,
        variables={**found.variables, variable.name: variable},
        relations=tuple(replace(one, effects=tuple(map(labelled, one.effects))) for one in found.relations),
        primary=found.primary and labelled(found.primary),
    )
