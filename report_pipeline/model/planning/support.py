"""Where the data have rows, so that nothing is compared at a value that a group never takes."""

from collections.abc import Sequence
from dataclasses import replace
from math import floor, log10

import numpy as np

from report_pipeline.model.design.sample import Sample
from report_pipeline.records.estimates import OVERALL, Comparison, Setting, Support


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
    lowest, highest = profile.centiles[[0, 100]]
    if sample.variables[column].hides_extremes:
        return [_rounded_within(mark, places, lowest, highest) for mark in marks.tolist()]
    return np.clip(np.round(marks, places), lowest, highest).tolist()


def _rounded_within(value: float, places: int, lowest: float, highest: float) -> float:
    """With as many more decimals as it takes to stay inside the data."""
    rounded = (round(value, finer) for finer in range(places, places + 15))
    return next((near for near in rounded if lowest <= near <= highest), value)


def landmarks_within(sample: Sample, column: str, group: Setting) -> list[float]:
    """Everyone's landmarks if the group reaches them all, and otherwise its own."""
    marks, (low, high) = landmarks(sample, column), extent(sample, column, group)
    if low == high or (low <= marks[0] and marks[-1] <= high):
        return marks
    return landmarks(sample.take(sample.at(group)), column)


def extent(sample: Sample, column: str, group: Setting) -> tuple[float, float]:
    """Of a number among a group's rows; among all rows if the group has none."""
    values = sample.columns[column]
    if any(isinstance(level, str) for _, level in group) and (rows := sample.at(group)).any():
        values = values[rows]
    return float(values.min()), float(values.max())


def shared_values(sample: Sample, column: str, extents: Sequence[tuple[float, float]]) -> tuple[list[float], Support]:
    """The values of a number at which to compare groups that have these extents."""
    low, high = max(low for low, _ in extents), min(high for _, high in extents)
    if inside := [mark for mark in landmarks(sample, column) if low <= mark <= high]:
        return inside, "shared"
    if low < high:
        return [round((low + high) / 2, -floor(log10((high - low) / 3)))], "shared"
    # As with before and after, where the gap is no wider than those between neighbouring values.
    steps = np.diff(np.unique(sample.columns[column]))
    if low - high <= 2 * np.quantile(steps, 0.95, method="lower"):
        return [low], "boundary"
    return [(low + high) / 2], "none"


def has_rows(sample: Sample, comparison: Comparison) -> bool:
    """Whether each side of the comparison has rows that reach its numbers. A slope holds wherever it starts."""
    name, at = comparison.predictor, comparison.at
    if comparison.baseline and not has_rows(sample, replace(comparison, at=comparison.baseline, baseline=())):
        return False
    sides = [(*at, (name, end)) for end in (comparison.start, comparison.end)]
    if sample.variables[name].against_overall and comparison.start == OVERALL:
        sides = sides[1:]
    for side in sides if comparison.has_fixed_ends else [at]:
        if any(value not in sample.variables[column].levels for column, value in side if isinstance(value, str)):
            return False
        if not sample.at(side).any():
            return False
        # Groups that only meet are compared at a value that lies between them.
        group = side if comparison.support == "shared" else at
        reached = ((value, *extent(sample, column, group)) for column, value in side if not isinstance(value, str))
        if not all(low <= value <= high for value, low, high in reached):
            return False
    return True
