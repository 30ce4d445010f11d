"""Which values of a predictor to compare, so that no curve or interaction is read from a lone coefficient."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from math import floor, log10

import numpy as np

from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Profile, Sample
from report_pipeline.records.estimates import Comparison, Setting, Value

MOST_LEVELS_FOR_ALL_PAIRS = 8


@dataclass(frozen=True)
class Contrasts:
    """What is estimated for one interpreted predictor; `Relation` holds the answers."""

    effects: tuple[Comparison, ...]
    pairs: tuple[Comparison, ...] = ()
    usual_ranges: tuple[Comparison, ...] = ()
    means: tuple[tuple[str, Setting], ...] = ()


def contrasts_for(sample: Sample, design: Design, column: str) -> Contrasts:
    variable, settings = sample.variables[column], moderator_settings(sample, design, column)
    effects = tuple(main_comparisons(sample, design, column))
    if not variable.levels:
        low, *_, high = landmarks(sample, column)
        return Contrasts(effects, usual_ranges=tuple(Comparison(column, "span", low, high, at) for at in settings))
    levels = sorted(variable.levels, key=lambda level: level != variable.reference)
    pairs = (Comparison(column, "level", *pair, at) for at in settings for pair in combinations(levels, 2))
    return Contrasts(
        effects,
        pairs=effects if len(levels) > MOST_LEVELS_FOR_ALL_PAIRS else tuple(pairs),
        means=tuple((level, at) for at in settings for level in variable.levels),
    )


def main_comparisons(sample: Sample, design: Design, column: str) -> list[Comparison]:
    basis, variable = design.bases[column], sample.variables[column]
    settings = moderator_settings(sample, design, column)
    if not isinstance(basis, Numeric):
        others = [level for level in variable.levels if level != variable.reference]
        return [Comparison(column, "level", str(variable.reference), end, at) for at in settings for end in others]
    profile = sample.profile(column)
    if basis.curved or (profile.distinct == 2 and not variable.per):
        return span_comparisons(sample, design, column)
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


def span_comparisons(sample: Sample, design: Design, column: str) -> list[Comparison]:
    steps = list(pairwise(landmarks(sample, column)))
    return [
        Comparison(column, "span", *step, at) for at in moderator_settings(sample, design, column) for step in steps
    ]


def moderator_settings(sample: Sample, design: Design, column: str) -> list[Setting]:
    def choices(name: str) -> Sequence[Value]:
        return sample.variables[name].levels or landmarks(sample, name)

    return list(product(*([(name, value) for value in choices(name)] for name in design.moderators(column))))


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
