"""Other predictor lists, fitted on the same rows as the main model."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import linalg

from report_pipeline.config.model import Predictor
from report_pipeline.errors import ModelError
from report_pipeline.model import covariance, inference
from report_pipeline.model.fit import Fit
from report_pipeline.model.textbook import fit_statistics
from report_pipeline.results.estimates import JointTest, Rival


def rivals(fit: Fit, lists: Mapping[str, Sequence[Predictor]]) -> tuple[Rival, ...]:
    return tuple(_rival(fit, name, predictors) for name, predictors in lists.items())


def _rival(main: Fit, name: str, predictors: Sequence[Predictor]) -> Rival:
    try:
        other = main.with_predictors(predictors)
    except ModelError as error:
        raise ModelError(f"compare.{name}: {error}") from None
    terms = tuple(term.parts for term in other.design.terms)
    return Rival(name, terms, fit_statistics(other), *_nested_tests(main, other))


def _nested_tests(first: Fit, second: Fit) -> tuple[JointTest | None, JointTest | None]:
    """Nesting is judged by the columns' span, so a straight line is found inside a spline."""
    small, large = sorted((first, second), key=lambda fit: fit.design.width)
    overlap = small.solution.q.T @ large.solution.q
    if small.design.width == large.design.width or small.design.width - np.sum(overlap**2) > 1e-10:
        return None, None
    extra = linalg.null_space(overlap).T
    return inference.joint_test(large.solution, covariance.classical(large.solution), extra), large.joint_test(extra)
