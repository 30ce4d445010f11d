"""Which values of a predictor to compare, so that no curve or interaction is read from a lone coefficient."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import floor, log10

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.basis import Numeric
from report_pipeline.model.fit import Fit
from report_pipeline.model.sample import Sample
from report_pipeline.results.estimates import Comparison, Effect, Setting, Value


def comparisons_for(fit: Fit, column: str) -> list[Comparison]:
    basis, variable = fit.design.bases[column], fit.sample.variables[column]
    settings = moderator_settings(fit, column)
    if not isinstance(basis, Numeric):
        others = [level for level in variable.levels if level != variable.reference]
        return [Comparison(column, "level", str(variable.reference), end, at) for at in settings for end in others]
    if basis.curved:
        return spans(fit, column)
    if basis.log:
        return [Comparison(column, "doubling", basis.typical, 2 * basis.typical, at) for at in settings]
    step = variable.per or _default_step(fit.sample, column)
    return [Comparison(column, "slope", basis.typical, basis.typical + step, at, step) for at in settings]


def spans(fit: Fit, column: str) -> list[Comparison]:
    steps = list(pairwise(landmarks(fit.sample, column)))
    return [Comparison(column, "span", *step, at) for at in moderator_settings(fit, column) for step in steps]


def moderator_settings(fit: Fit, column: str) -> list[Setting]:
    def choices(name: str) -> Sequence[Value]:
        return fit.sample.variables[name].levels or landmarks(fit.sample, name)

    return list(product(*([(name, value) for value in choices(name)] for name in fit.design.moderators(column))))


def landmarks(sample: Sample, column: str) -> list[float]:
    """Round values near the 10th, 50th and 90th centiles, and inside the data."""
    profile = sample.profile(column)
    marks = profile.centiles[[10, 50, 90]]
    if profile.distinct <= 3 or np.any(np.diff(marks) == 0):
        distinct = np.unique(sample.columns[column])
        if len(distinct) <= 3:
            return distinct.tolist()
        marks = distinct[[0, len(distinct) // 2, -1]]
    places = -floor(log10(np.diff(marks).min() / 3))
    return np.clip(np.round(marks, places), profile.centiles[0], profile.centiles[100]).tolist()


def _default_step(sample: Sample, column: str) -> float:
    """One unit, unless that is wider than the data or too fine to show a difference."""
    profile = sample.profile(column)
    if profile.centiles[100] - profile.centiles[0] >= 1 and profile.sd < 100:
        return 1.0
    return float(f"1e{floor(log10(profile.sd))}")


def combinations_for(fit: Fit, comparisons: Sequence[Comparison]) -> Floats:
    ends = [{**dict(item.at), item.predictor: item.end} for item in comparisons]
    starts = [{**dict(item.at), item.predictor: item.start} for item in comparisons]
    rows = fit.design.rows_at(ends + starts)
    return rows[: len(ends)] - rows[len(ends) :]


def effects(fit: Fit, comparisons: Sequence[Comparison], family: int = 1) -> tuple[Effect, ...]:
    estimates = fit.estimates(combinations_for(fit, comparisons), family)
    return tuple(Effect(**vars(found), comparison=item) for found, item in zip(estimates, comparisons, strict=True))
