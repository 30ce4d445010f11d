"""Which values of a predictor to compare, so that no curve or interaction is read from a lone coefficient."""

from collections.abc import Sequence
from itertools import pairwise, product
from math import floor, log10

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.design.sample import Profile, Sample
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import Comparison, Effect, Setting, Value


def comparisons_for(fit: FittedModel, column: str) -> list[Comparison]:
    basis, variable = fit.design.bases[column], fit.sample.variables[column]
    settings = moderator_settings(fit, column)
    if not isinstance(basis, Numeric):
        others = [level for level in variable.levels if level != variable.reference]
        return [Comparison(column, "level", str(variable.reference), end, at) for at in settings for end in others]
    profile = fit.sample.profile(column)
    if basis.curved or (profile.distinct == 2 and not variable.per):
        return spans(fit, column)
    start = basis.typical
    if not basis.log:
        step = variable.per or _default_step(profile)
        return [Comparison(column, "slope", start, start + step, at, step) for at in settings]
    widest = profile.centiles[100] / profile.centiles[0]
    if widest >= 2:
        return [Comparison(column, "doubling", start, 2 * start, at) for at in settings]
    # A doubling would reach far outside the data.
    percent = 10.0 if widest >= 1.25 else 1.0
    return [Comparison(column, "percent", start, start * (1 + percent / 100), at, percent) for at in settings]


def spans(fit: FittedModel, column: str) -> list[Comparison]:
    steps = list(pairwise(landmarks(fit.sample, column)))
    return [Comparison(column, "span", *step, at) for at in moderator_settings(fit, column) for step in steps]


def moderator_settings(fit: FittedModel, column: str) -> list[Setting]:
    def choices(name: str) -> Sequence[Value]:
        return fit.sample.variables[name].levels or landmarks(fit.sample, name)

    return list(product(*([(name, value) for value in choices(name)] for name in fit.design.moderators(column))))


def landmarks(sample: Sample, column: str) -> list[float]:
    """Round values near the 10th, 50th and 90th centiles, and inside the data."""
    profile = sample.profile(column)
    values, marks = sample.columns[column], np.unique(profile.centiles[[10, 50, 90]])
    if profile.distinct <= 3:
        return np.unique(values).tolist()
    if len(marks) == 1:
        # Most rows share one value, so it is set against what is usual among the rest.
        marks = np.unique([marks[0], *np.quantile(values[values != marks[0]], [0.25, 0.75])])
    places = -floor(log10(np.diff(marks).min() / 3))
    return np.clip(np.round(marks, places), profile.centiles[0], profile.centiles[100]).tolist()


def _default_step(profile: Profile) -> float:
    """One unit, unless that is wider than the usual range or too fine to show a difference."""
    usual = (profile.centiles[90] - profile.centiles[10]) or (profile.centiles[100] - profile.centiles[0])
    return 1.0 if usual >= 1 and profile.sd < 100 else float(f"1e{floor(log10(min(usual, 2 * profile.sd)))}")


def combinations_for(fit: FittedModel, comparisons: Sequence[Comparison]) -> Floats:
    ends = [{**dict(item.at), item.predictor: item.end} for item in comparisons]
    starts = [{**dict(item.at), item.predictor: item.start} for item in comparisons]
    rows = fit.design.rows_at(ends + starts)
    return rows[: len(ends)] - rows[len(ends) :]


def effects(fit: FittedModel, comparisons: Sequence[Comparison], family: int = 1) -> tuple[Effect, ...]:
    estimates = fit.estimates(combinations_for(fit, comparisons), family)
    return tuple(Effect(**vars(found), comparison=item) for found, item in zip(estimates, comparisons, strict=True))
