"""Which values of a predictor to compare, so that no curve or interaction is read from a lone coefficient."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations, product
from math import floor, log10
from typing import get_args

from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Profile, Sample
from report_pipeline.model.planning.support import extent, landmarks, landmarks_within, shared_values
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import OVERALL, Comparison, Setting, Support, Value

MOST_LEVELS_FOR_ALL_PAIRS = 8
Levels = tuple[str, ...]


@dataclass(frozen=True)
class Contrasts:
    """What is estimated for one interpreted predictor; `Relation` holds the answers."""

    effects: tuple[Comparison, ...]
    pairs: tuple[Comparison, ...] = ()
    usual_ranges: tuple[Comparison, ...] = ()
    means: tuple[tuple[str, Setting], ...] = ()


def contrasts_for(sample: Sample, design: Design, column: str) -> Contrasts:
    variable, effects = sample.variables[column], tuple(main_comparisons(sample, design, column))
    if not variable.levels:
        marks = ((at, landmarks_within(sample, column, at)) for at in moderator_settings(sample, design, column))
        return Contrasts(effects, usual_ranges=tuple(Comparison(column, "span", m[0], m[-1], at) for at, m in marks))
    if variable.against_overall:
        return Contrasts(effects)
    levels = sorted(variable.levels, key=lambda level: level != variable.reference)
    pairs = effects
    if 2 < len(levels) <= MOST_LEVELS_FOR_ALL_PAIRS:
        pairs = tuple(_level_comparisons(sample, design, column, list(combinations(levels, 2))))
    cells = _settings_with_rows(sample, design, column, [(level,) for level in variable.levels])
    return Contrasts(effects, pairs, means=tuple((level, at) for (level,), at, _ in cells))


def main_comparisons(sample: Sample, design: Design, column: str) -> list[Comparison]:
    basis, variable = design.bases[column], sample.variables[column]
    if variable.against_overall:
        return against_overall(variable)
    if not isinstance(basis, Numeric):
        pairs = [(str(variable.reference), level) for level in variable.levels if level != variable.reference]
        return _level_comparisons(sample, design, column, pairs)
    settings = moderator_settings(sample, design, column)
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


def against_overall(variable: Variable) -> list[Comparison]:
    return [Comparison(variable.name, "level", OVERALL, level) for level in variable.levels]


def span_comparisons(sample: Sample, design: Design, column: str) -> list[Comparison]:
    """Each end of the usual range against one reference value, which is near the median."""
    found = []
    for at in moderator_settings(sample, design, column):
        marks = landmarks_within(sample, column, at)
        reference = marks[(len(marks) - 1) // 2]
        found += [Comparison(column, "span", reference, mark, at) for mark in marks if mark != reference]
    return found


def moderator_settings(sample: Sample, design: Design, column: str) -> list[Setting]:
    def choices(name: str) -> Sequence[Value]:
        return sample.variables[name].levels or landmarks(sample, name)

    return list(product(*([(name, value) for value in choices(name)] for name in design.moderators(column))))


def _level_comparisons(sample: Sample, design: Design, column: str, pairs: Sequence[Levels]) -> list[Comparison]:
    found = _settings_with_rows(sample, design, column, pairs)
    return [Comparison(column, "level", start, end, at, support=support) for (start, end), at, support in found]


def _settings_with_rows(
    sample: Sample, design: Design, column: str, compared: Sequence[Levels]
) -> list[tuple[Levels, Setting, Support]]:
    """Each set of levels at each setting of the moderators where all of them have rows, in order of the settings."""
    moderators = design.moderators(column)
    factors = {name: levels for name in moderators if (levels := sample.variables[name].levels)}
    numbers = [name for name in moderators if name not in factors]
    extent_of = cache(partial(extent, sample))
    found: list[tuple[Levels, Setting, Support]] = []
    for cell, levels in product(product(*factors.values()), compared):
        fixed = tuple(zip(factors, cell, strict=True))
        shared = [
            shared_values(sample, name, [extent_of(name, (*fixed, (column, level))) for level in levels])
            for name in numbers
        ]
        support = max(("shared", *(support for _, support in shared)), key=get_args(Support).index)
        for values in product(*(values for values, _ in shared)):
            at: dict[str, Value] = dict((*fixed, *zip(numbers, values, strict=True)))
            found.append((levels, tuple((name, at[name]) for name in moderators), support))
    return sorted(found, key=lambda item: [factors[n].index(v) if isinstance(v, str) else v for n, v in item[1]])


def _default_step(profile: Profile) -> float:
    """One unit, unless that is wider than the usual range or too fine to show a difference."""
    usual = (profile.centiles[90] - profile.centiles[10]) or (profile.centiles[100] - profile.centiles[0])
    return 1.0 if usual >= 1 and profile.sd < 100 else float(f"1e{floor(log10(min(usual, 2 * profile.sd)))}")
