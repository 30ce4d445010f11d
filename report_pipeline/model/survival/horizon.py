"""Round times: the default horizon, and the marks along a curve."""

from collections.abc import Iterable
from math import ceil, floor, log10

import numpy as np

from report_pipeline.model import Floats

# Round in the calendar, by the unit's first letters. Beyond these, and for other units, they are round in tens.
CALENDAR = {
    "day": (7, 14, 28, 30, 60, 90, 180, 365, 730, 1095, 1825, 3650, 7300),
    "week": (1, 2, 4, 8, 12, 26, 52, 104, 156, 260, 520),
    "month": (1, 2, 3, 6, 12, 18, 24, 36, 60, 120, 240),
}
SHARE_AT_RISK, FEWEST_AT_RISK = 0.1, 5
MOST_TICKS, STEPS_A_TICK = 7, 6


def default_horizon(groups: Iterable[Floats], unit: str) -> float:
    """The latest round time at which every group has a tenth of its rows at risk, and five if it has ten."""

    def latest(times: Floats) -> float:
        kept = max(ceil(SHARE_AT_RISK * len(times)), min(FEWEST_AT_RISK, ceil(len(times) / 2)))
        return float(np.partition(times, -kept)[-kept])

    limit = min(map(latest, groups))
    return max(time for time in _round_times(limit, unit, (1, 2, 3, 5)) if time <= limit)


def ticks(end: float, unit: str) -> tuple[float, ...]:
    """From zero, in even steps, as far as `end`."""
    least = end / MOST_TICKS
    step = min(time for time in _round_times(least, unit, (1, 2, 5)) if time > least)
    return tuple(float(f"{step * count:.12g}") for count in range(floor(end / step) + 1))


def grid(marks: tuple[float, ...], horizon: float, per_tick: int = STEPS_A_TICK) -> Floats:
    """Finer than the ticks, with the horizon, and reaching one tick beyond the last."""
    return np.union1d(marks[1] / per_tick * np.arange(1, per_tick * len(marks) + 1), [horizon])


def _round_times(near: float, unit: str, digits: tuple[int, ...]) -> list[float]:
    for name, times in CALENDAR.items():
        if name in unit.casefold() and times[0] <= near < times[-1]:
            return list(map(float, times))
    return [float(f"{digit}e{floor(log10(near)) + power}") for digit in digits for power in (0, 1)]
