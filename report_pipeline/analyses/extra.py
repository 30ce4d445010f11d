"""Secondary outcomes, sensitivity analyses and subgroups. One that fails gives its reason and stops no other."""

from dataclasses import replace

from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.config.model import ModelConfig
from report_pipeline.config.schema import Study
from report_pipeline.errors import PipelineError
from report_pipeline.model import textbook
from report_pipeline.model.design.selection import column_values, missing_in, select_rows
from report_pipeline.model.inference import holm
from report_pipeline.model.planning.plan import AnalysisPlan
from report_pipeline.model.subgroups import subgroups
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.results import ExtraAnalysis, Subgroups


def secondary_outcomes(dataset: Dataset, study: Study, main: AnalysisPlan) -> tuple[ExtraAnalysis, ...]:
    found = [_extra(entry.column, dataset, study.secondary_model(entry), main) for entry in study.secondary_outcomes]
    adjusted = holm([extra.p_value for extra in found])
    return tuple(replace(extra, adjusted_p=p_value) for extra, p_value in zip(found, adjusted, strict=True))


def sensitivity_analyses(dataset: Dataset, study: Study, main: AnalysisPlan) -> tuple[ExtraAnalysis, ...]:
    return tuple(_extra(name, dataset.variations[name], model, main) for name, model in study.sensitivity.items())


def subgroup_analyses(dataset: Dataset, study: Study, main: AnalysisPlan) -> tuple[Subgroups, ...]:
    return tuple(_subgroups(dataset, column, main) for column in study.subgroups)


def _extra(name: str, dataset: Dataset | PipelineError, model: ModelConfig, main: AnalysisPlan) -> ExtraAnalysis:
    if isinstance(dataset, PipelineError):
        return ExtraAnalysis(name, error=str(dataset))
    try:
        analysis = analyse_model(dataset, _without_constants(dataset, model, main), main)
    except PipelineError as error:
        return ExtraAnalysis(name, error=str(error))
    results, fit = analysis.results, analysis.fit
    if results.primary:
        p_value = results.primary.reported.p_value
    elif results.answering_funnel:
        p_value = results.answering_funnel.p_value
    else:
        p_value = (results.relations[0].overall if model.exposure else textbook.overall_test(fit)).p_value
    spread = fit.outcome_mean_and_sd[1]
    return ExtraAnalysis(name, results, p_value=p_value, outcome_sd=spread)


def _without_constants(dataset: Dataset, model: ModelConfig, main: AnalysisPlan) -> ModelConfig:
    """An analysis of women alone has no need of the main model's adjustment for sex, and could not fit it."""
    if not model.intercept:
        return model
    recorded = ~missing_in(column_values(dataset, model.outcome.column))
    asked = {model.exposure, *main.design.moderators(str(model.exposure))}
    constants = set()
    for name in set(model.predictor_columns) & main.design.bases.keys() - asked:
        values = column_values(dataset, name)
        values = values[recorded & ~missing_in(values)]
        if len(values) and values.min() == values.max():
            constants.add(name)
    kept = [entry for entry in model.predictors if constants.isdisjoint(entry.columns)]
    return model.with_predictors(kept) if constants and kept else model


def _subgroups(dataset: Dataset, column: str, main: AnalysisPlan) -> Subgroups:
    try:
        sample = select_rows(dataset, main.model, dict.fromkeys((*main.model.columns, column))).sample
        return subgroups(main, dataset, sample, column)
    except PipelineError as error:
        return Subgroups(dataset.variables.get(column, Variable(column, column)), error=str(error))
