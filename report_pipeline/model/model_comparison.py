"""Other predictor lists, fitted on the same rows as the main model."""

from collections.abc import Sequence

from report_pipeline.config.model import Predictor, as_typed
from report_pipeline.config.schema import Study
from report_pipeline.errors import ModelError
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.effects import primary_effect, relations
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.imputation.pooled import fit_analysis
from report_pipeline.model.plan import make_plan
from report_pipeline.model.textbook import coefficients, fit_statistics
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import ComparedModel, JointTest, ModelComparison


def compared(fit: FittedModel, sample: Sample, dataset: Dataset, study: Study) -> ModelComparison | None:
    """On the rows that every model can use. Another model's missing values cost the main analysis no row."""
    if not study.compare:
        return None
    if study.compared_columns != fit.model.columns:
        try:
            sample = select_rows(dataset, fit.model, study.compared_columns).sample
            fit = fit_analysis(sample, make_plan(sample, fit.model, fit.plan))
        except ModelError as error:
            raise error.within("compare, on the rows that every model can use") from None
    others = tuple(_compared_model(fit, sample, name, predictors) for name, predictors in study.compare.items())
    return ModelComparison(len(fit.sample), fit_statistics(fit), relations(fit), primary_effect(fit), others)


def _compared_model(main: FittedModel, sample: Sample, name: str, predictors: Sequence[Predictor]) -> ComparedModel:
    try:
        other = fit_analysis(sample, make_plan(sample, main.model.with_predictors(predictors), main.plan))
    except ModelError as error:
        raise error.within(f"compare.{name}") from None
    typed, nested = tuple(map(as_typed, predictors)), _nested_tests(main, other)
    return ComparedModel(
        name, typed, fit_statistics(other), *nested, coefficients(other), relations(other), primary_effect(other)
    )


def _nested_tests(first: FittedModel, second: FittedModel) -> tuple[JointTest | None, JointTest | None]:
    small, large = sorted((first, second), key=lambda fit: fit.design.width)
    if (extra := large.combinations_beyond(small)) is None:
        return None, None
    return large.joint_test(extra, classical=True), large.joint_test(extra)
