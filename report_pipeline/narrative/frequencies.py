"""Risks and rates as so many out of so many, such as "9 in 100"."""

from collections.abc import Mapping, Sequence
from math import ceil, isfinite, log10

from report_pipeline.narrative.durations import TIMES
from report_pipeline.narrative.finding import Amount, Finding, Interval, Keys, finding, last_place
from report_pipeline.records.results import EstimateSet, Modelled

FREQUENCIES = Keys(
    "events.frequency",
    "events.frequency/rate",
    "events.frequency/each",
    "events.per",
    "events.per/rate",
    "events.per/each",
)
PER_TIME = Keys("events.per_time", "events.per_time/one", "events.per_time/unnamed", "events.per_time/one_unnamed")
# The larger risk is given out of as many as it takes to reach this.
FEWEST_SHOWN = 3
WHOLE_RATES_FROM = 20
# Rounding may move the ratio of two rates by this share, which nobody sees without a calculator.
RATIO_SLACK = 0.03
Compared = Mapping[tuple[int, int], Interval]
"""The differences that stand beside some figures, by the places of the two that each runs from and to."""


def out_of(results: Modelled, frequency: float, fewest: float = 1) -> int:
    """How many rows, or units of follow-up, it takes to give so many events; a power of ten."""
    least = 1 if results.scale.ratio else 100
    if not frequency > 0 or (results.scale.ratio and not results.model.outcome.follow_up):
        return least
    times = 10 ** max(ceil(log10(fewest / frequency)), 0)
    return int(max(100 if times == 10 else times, least))


def frequency(results: Modelled, value: Amount, times: int, key: str = "frequency") -> Finding:
    """As in "9 in 100" or "1.2 per 1,000 days"; or, with the key `per`, what such a number is out of."""
    if not results.scale.ratio:
        return finding(FREQUENCIES(key), value=value, times=times)
    if not (column := results.model.outcome.follow_up):
        return finding(FREQUENCIES(key, variant="each"), value=value)
    follow_up = results.variables[column]
    unit = follow_up.unit or (column if column.lower().endswith(TIMES) else "").lower().replace("_", "-")
    # Only a unit of time is made singular by rule.
    unit = unit if times > 1 or unit.endswith(TIMES) else ""
    variant = "_".join(filter(None, ("one" if times == 1 else "", "" if unit else "unnamed")))
    unit = unit.removesuffix("s") if times == 1 else unit
    per = finding(PER_TIME("per_time", variant=variant), times=times, unit=unit, follow_up=follow_up)
    return finding(FREQUENCIES(key, variant="rate"), value=value, per=per)


def one_figure(results: Modelled, shown: Interval) -> Amount | Finding:
    amount = shown.amount(shown.estimate)
    return frequency(results, amount, 1) if results.scale.ratio and results.scale.noun else amount


def as_frequencies(results: Modelled, values: Sequence[float], compared: Compared | None = None) -> list[Finding]:
    """Risks or rates, all out of the same number, and with digits enough to bear out their differences."""
    times = out_of(results, max(values), 1 if results.scale.ratio else FEWEST_SHOWN)
    # With digits enough to tell the two apart, and to tell neither as none or all.
    gaps = [max(values) - min(values), *values, *(abs(1 - value) for value in values if not results.scale.ratio)]
    coarsest = 0.3 if results.scale.ratio and max(values) * times < WHOLE_RATES_FROM else 3.0
    precision = max(min([coarsest, *(3 * gap * times for gap in gaps if gap)]), 0.3) + 1e-9
    if results.scale.ratio and max(values) < 1 and times == 1:
        # With no follow-up to scale them by, rates below one would have a single digit.
        precision /= 10
    place, pairs = last_place(precision), (compared or {}).items()
    if not all(_bears_out(results, values[start], values[end], times, place, told) for (start, end), told in pairs):
        precision /= 10
    return [frequency(results, Amount(value * times, precision), times) for value in values]


def _bears_out(results: Modelled, start: float, end: float, times: int, place: int, told: Interval) -> bool:
    """Whether a reader who subtracts the two risks as printed, or divides the two rates, gets near what is told."""
    first, second = (round(value * times, -place) / times for value in (start, end))
    if results.scale.ratio:
        return abs(second * start - first * end) <= RATIO_SLACK * first * end
    if not told.precision or not isfinite(told.precision):
        return True
    own = min(last_place(told.precision), 0)
    unit = max(10.0**own, 10.0**place * 100 / times)
    return abs(100 * (second - first) - round(told.estimate, -own)) < unit - 1e-9


def out_of_in_tables(results: EstimateSet) -> int:
    """Risks are percentages, and rates are out of as much as gives the typical row an event."""
    return out_of(results, results.procedure.typical_outcome) if results.scale.ratio else 100


def units_of_follow_up(results: EstimateSet) -> int:
    """What a group's rate is shown per; 1 for any other figure."""
    return out_of_in_tables(results) if results.model.outcome.follow_up else 1
