"""Other predictor lists, fitted on the same rows as the main model."""

from collections.abc import Sequence

from report_pipeline.config.schema import Study
from report_pipeline.config.terms import Predictor, as_typed, forms_of
from report_pipeline.errors import ModelError
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.effects import primary_effect, relations
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.planning.plan import make_plan
from report_pipeline.model.textbook import coefficients, fit_statistics
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import JointTest
from report_pipeline.records.fit import ComparedModel, ModelComparison


def compared(fit: EstimatedModel, sample: Sample, dataset: Dataset, study: Study) -> ModelComparison | None:
    """On the rows that every model can use. Another model's missing values cost the main analysis no row."""
    if not study.compare:
        return None
    needs = {name: [form.column for form in forms_of(entries)] for name, entries in study.compare.items()}
    failed = {name: str(error) for name in needs for column, error in dataset.unusable.items() if column in needs[name]}
    usable = [name for name in needs if name not in failed]
    columns = tuple(dict.fromkeys((*fit.model.columns, *(column for name in usable for column in needs[name]))))
    others = []
    if columns != fit.model.columns:
        try:
            shared = select_rows(dataset, fit.model, columns).sample
            fit, sample = fit_analysis(shared, make_plan(shared, fit.model, fit.plan)), shared
        except ModelError as error:
            failed |= dict.fromkeys(usable, str(error.within("on the rows that every model can use")))
    for name in (name for name in study.compare if name not in failed):
        try:
            others.append(_compared_model(fit, sample, name, study.compare[name]))
        except ModelError as error:
            failed[name] = str(error)
    return ModelComparison(
        rows=len(sample),
        main=fit_statistics(fit),
        main_effects=relations(fit),
        main_primary=primary_effect(fit),
        models=tuple(others),
        variables=tuple(sample.variables.values()),
        counts=_recorded_counts(sample, fit.model.exposure),
        failed=failed,
    )


def _recorded_counts(sample: Sample, exposure: str | None) -> dict[str, int]:
    if not (exposure and (levels := sample.variables[exposure].levels)):
        return {}
    return dict(zip(levels, sample.where_recorded(exposure).level_counts(exposure).tolist(), strict=True))


def _compared_model(main: EstimatedModel, sample: Sample, name: str, predictors: Sequence[Predictor]) -> ComparedModel:
    other = fit_analysis(sample, make_plan(sample, main.model.with_predictors(predictors), main.plan))
    nested, nested_reported = _nested_tests(main, other)
    return ComparedModel(
        name=name,
        predictors=tuple(map(as_typed, predictors)),
        fit=fit_statistics(other),
        nested=nested,
        nested_reported=nested_reported,
        coefficients=coefficients(other),
        effects=relations(other),
        primary=primary_effect(other),
    )


def _nested_tests(first: EstimatedModel, second: EstimatedModel) -> tuple[JointTest | None, JointTest | None]:
    small, large = sorted((first, second), key=lambda fit: fit.design.width)
    if (extra := large.combinations_beyond(small)) is None:
        return None, None
    return large.joint_test(extra, classical=True), large.joint_test(extra)
