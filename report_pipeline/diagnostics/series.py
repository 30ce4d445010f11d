"""Which predictor is time, and which are periods of it, so that a series can be drawn in its fitted segments."""

from collections.abc import Mapping

import numpy as np

from report_pipeline.diagnostics.scatter_data import usual_range
from report_pipeline.model import Floats
from report_pipeline.model.estimated import EstimatedModel

MOST_VISITS, MOST_PERIODS = 24, 6
FEWEST_TIMES = 8


def time_for(fit: EstimatedModel, exposure: str) -> str | None:
    """What an exposure is best drawn along: the weeks of an arm, or the dates of a period or a step."""
    if (primary := fit.plan.primary) and primary.baseline:
        return next(name for name, value in primary.at if (name, value) not in primary.baseline)
    moderators = fit.design.moderators(exposure)
    candidates = [name for name in fit.design.bases if name != exposure and is_time(fit, name)]
    if not fit.sample.variables[exposure].levels:
        return next((name for name in candidates if exposure in interruptions(followers(fit, name))), None)
    linked = (name for name in candidates if name in moderators or exposure in periods(fit, name))
    return next(linked, exposure if moderators and is_time(fit, exposure) else None)


def interruptions(following: Mapping[str, tuple[Floats, Floats]]) -> dict[str, float]:
    """Those followers that stand still at first, as a step or the months since a change do, with that first value."""
    return {name: float(values[0]) for name, (_, values) in following.items() if values[0] == values[1]}


def is_time(fit: EstimatedModel, column: str) -> bool:
    """A date, the declared order, ordered levels, or the few values at which subjects were seen repeatedly."""
    sample, variable = fit.sample, fit.sample.variables[column]
    if column == fit.model.time:
        return True
    few = (len(variable.levels) or sample.profile(column).distinct) <= MOST_VISITS
    if variable.date_origin or variable.ordered or column == fit.model.order_by:
        return few or not variable.levels
    numbers = [float(level) if level.isdecimal() else np.nan for level in variable.levels]
    if sample.subjects is None or sample.clusters is None or not few or not np.all(np.diff(numbers) > 0):
        return False
    order = np.argsort(sample.subjects, kind="stable")
    return bool(np.any((np.diff(sample.subjects[order]) == 0) & (np.diff(sample.columns[column][order]) != 0)))


def periods(fit: EstimatedModel, column: str) -> list[str]:
    """The categorical predictors whose levels follow one another in this time."""
    sample, found = fit.sample, []
    if sample.variables[column].levels:
        return []
    for name in fit.design.bases:
        levels = sample.variables[name].levels
        if 0 < len(levels) <= MOST_PERIODS:
            times = (sample.columns[column][sample.columns[name] == code] for code in range(len(levels)))
            spans = np.array(sorted(map(usual_range, times)))
            if np.all(spans[1:, 0] > spans[:-1, 1]):
                found.append(name)
    return found


def followers(fit: EstimatedModel, column: str) -> dict[str, tuple[Floats, Floats]]:
    """Numbers that time itself sets, such as the months since a change, each with the times and its value at them.

    Held fixed, they would give a line that no row could follow, and that may slope the wrong way.
    """
    sample = fit.sample
    if sample.variables[column].levels or sample.profile(column).distinct < FEWEST_TIMES:
        return {}
    times, first, codes = np.unique(sample.columns[column], return_index=True, return_inverse=True)
    found = {}
    for name in fit.design.bases.keys() - {column, *fit.design.moderators(column)}:
        values = sample.columns[name][first]
        one_way = not sample.variables[name].levels and ((np.diff(values) >= 0).all() or (np.diff(values) <= 0).all())
        if one_way and np.array_equal(values[codes], sample.columns[name]):
            found[name] = times, values
    return found
