"""Other predictor lists, fitted on the same rows as the main model."""

from report_pipeline.analyses.one_model import ModelAnalysis, estimate_set
from report_pipeline.config.schema import Study
from report_pipeline.config.terms import forms_of
from report_pipeline.errors import ModelError
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.plan import make_plan
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import JointTest
from report_pipeline.records.results import ExtraAnalysis, ModelComparison


def compared(analysis: ModelAnalysis, dataset: Dataset, study: Study) -> ModelComparison | None:
    """On the rows that every model can use. Another model's missing values cost the main analysis no row."""
    if not study.compare:
        return None
    fit, selection, main = analysis.fit, analysis.selection, analysis.results.unchecked()
    needs = {name: [form.column for form in forms_of(entries)] for name, entries in study.compare.items()}
    failed = {name: str(error) for name in needs for column, error in dataset.unusable.items() if column in needs[name]}
    usable = [name for name in needs if name not in failed]
    columns = tuple(dict.fromkeys((*fit.model.columns, *(column for name in usable for column in needs[name]))))
    if columns != fit.model.columns:
        try:
            shared = select_rows(dataset, fit.model, columns)
            fit, selection = fit_analysis(shared.sample, make_plan(shared.sample, fit.model, fit.plan)), shared
            main = estimate_set(dataset, selection, fit)
        except ModelError as error:
            failed |= dict.fromkeys(usable, str(error.within("on the rows that every model can use")))

    def other_model(name: str) -> ExtraAnalysis:
        if name in failed:
            return ExtraAnalysis(name, error=failed[name])
        try:
            model = fit.model.with_predictors(study.compare[name])
            other = fit_analysis(selection.sample, make_plan(selection.sample, model, fit.plan))
            nested, reported = _nested_tests(fit, other)
            return ExtraAnalysis(name, estimate_set(dataset, selection, other), nested=nested, nested_reported=reported)
        except ModelError as error:
            return ExtraAnalysis(name, error=str(error))

    return ModelComparison(main, tuple(map(other_model, needs)), _recorded_counts(selection.sample, fit.model.exposure))


def _recorded_counts(sample: Sample, exposure: str | None) -> dict[str, int]:
    if not (exposure and (levels := sample.variables[exposure].levels)):
        return {}
    return dict(zip(levels, sample.where_recorded(exposure).level_counts(exposure).tolist(), strict=True))


def _nested_tests(first: EstimatedModel, second: EstimatedModel) -> tuple[JointTest | None, JointTest | None]:
    small, large = sorted((first, second), key=lambda fit: fit.design.width)
    if (extra := large.combinations_beyond(small)) is None:
        return None, None
    return large.joint_test(extra, classical=True), large.joint_test(extra)
