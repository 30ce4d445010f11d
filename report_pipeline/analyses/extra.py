"""Secondary outcomes and sensitivity analyses. One that fails gives its reason and stops no other."""

from dataclasses import replace

from report_pipeline.analyses.agreement import agreement, zero_matters
from report_pipeline.analyses.one_model import ModelAnalysis, analyse_model, without_constants
from report_pipeline.config.model import ModelConfig
from report_pipeline.config.schema import Study
from report_pipeline.errors import PipelineError
from report_pipeline.model import textbook
from report_pipeline.model.inference import holm
from report_pipeline.model.planning.plan import AnalysisPlan
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.results import ExtraAnalysis


def secondary_outcomes(dataset: Dataset, study: Study, main: AnalysisPlan) -> tuple[ExtraAnalysis, ...]:
    found = [_extra(entry.column, dataset, study.secondary_model(entry), main) for entry in study.secondary_outcomes]
    adjusted = holm([extra.p_value for extra in found])
    return tuple(replace(extra, adjusted_p=p_value) for extra, p_value in zip(found, adjusted, strict=True))


def sensitivity_analyses(dataset: Dataset, study: Study, main: ModelAnalysis) -> tuple[ExtraAnalysis, ...]:
    found = (_extra(name, dataset.variations[name], model, main.fit.plan) for name, model in study.sensitivity.items())
    return tuple(replace(extra, agreement=agreement(main.results, extra.results)) for extra in found)


def _extra(name: str, dataset: Dataset | PipelineError, model: ModelConfig, main: AnalysisPlan) -> ExtraAnalysis:
    if isinstance(dataset, PipelineError):
        return ExtraAnalysis(name, error=str(dataset))
    try:
        asked = {model.exposure, *main.design.moderators(str(model.exposure))}
        adjusters = set(model.predictor_columns) & main.design.bases.keys() - asked
        analysis = analyse_model(dataset, without_constants(dataset, model, adjusters), main)
    except PipelineError as error:
        return ExtraAnalysis(name, error=str(error))
    results, fit = analysis.results, analysis.fit
    if results.primary:
        p_value = results.primary.reported.p_value if zero_matters(results) else None
    elif results.answering_funnel:
        p_value = results.answering_funnel.p_value
    else:
        p_value = (results.relations[0].overall if model.exposure else textbook.overall_test(fit)).p_value
    spread = fit.outcome_mean_and_sd[1] if fit.family.least_squares else None
    return ExtraAnalysis(name, results, p_value=p_value, outcome_sd=spread)
