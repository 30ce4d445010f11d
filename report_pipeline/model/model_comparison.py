"""Other predictor lists, fitted on the same rows as the main model."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from report_pipeline.config.model import Predictor, as_typed
from report_pipeline.config.schema import Study
from report_pipeline.errors import ModelError
from report_pipeline.model import inference
from report_pipeline.model.covariance import methods as covariance
from report_pipeline.model.design.sample import select_rows
from report_pipeline.model.fitted import FittedModel, fit_model
from report_pipeline.model.textbook import fit_statistics
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.estimates import ComparedModel, JointTest, ModelComparison


def compared(fit: FittedModel, dataset: Dataset, study: Study) -> ModelComparison | None:
    """On the rows that every model can use. A rival's missing values cost the main analysis no row."""
    if not study.compare:
        return None
    if study.analysed_columns != fit.model.columns:
        try:
            fit = fit_model(select_rows(dataset, fit.model, study.analysed_columns).sample, fit.model)
        except ModelError as error:
            raise ModelError(f"compare, on the rows that every model can use: {error}") from None
    rivals = tuple(_rival(fit, name, predictors) for name, predictors in study.compare.items())
    return ModelComparison(len(fit.sample), fit_statistics(fit), rivals)


def _rival(main: FittedModel, name: str, predictors: Sequence[Predictor]) -> ComparedModel:
    try:
        other = main.with_predictors(predictors)
    except ModelError as error:
        raise ModelError(f"compare.{name}: {error}") from None
    return ComparedModel(name, tuple(map(as_typed, predictors)), fit_statistics(other), *_nested_tests(main, other))


def _nested_tests(first: FittedModel, second: FittedModel) -> tuple[JointTest | None, JointTest | None]:
    """Nesting is judged by the columns' span, so a straight line is found inside a spline."""
    small, large = sorted((first, second), key=lambda fit: fit.design.width)
    overlap = small.solution.q.T @ large.solution.q
    if small.design.width == large.design.width or small.design.width - np.sum(overlap**2) > 1e-10:
        return None, None
    extra = linalg.null_space(overlap).T
    return inference.joint_test(large.solution, covariance.classical(large.solution), extra), large.joint_test(extra)
