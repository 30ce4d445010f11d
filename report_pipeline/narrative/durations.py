"""Lengths of follow-up, in the unit that the time's column has."""

import re
from math import ceil

from report_pipeline.narrative.finding import Amount, Finding, finding
from report_pipeline.records.results import Modelled

DAYS_A_YEAR = 365
TIMES = ("hours", "days", "weeks", "months", "years")


def time_unit(results: Modelled) -> str:
    """Of a time to an event: as declared, or as a word of its column's label."""
    variable = results.variables[results.model.outcome.column]
    return variable.unit or next((word for word in re.findall("[a-z]+", variable.label.lower()) if word in TIMES), "")


def duration(results: Modelled, value: float, precision: float | None = None) -> Amount:
    unit = time_unit(results)
    return Amount(value, precision, unit.removesuffix("s") if value == 1 and unit in TIMES else unit)


def time(results: Modelled, value: float) -> Finding:
    """A round time in follow-up, as in "30 days", "730 days (2 years)" or "time 30"."""
    amount = duration(results, value)
    years, leap_days = divmod(value, DAYS_A_YEAR)
    if amount.unit == "days" and years > 1 and leap_days <= ceil(years / 4):
        return finding("survival.time/years", time=amount, years=int(years))
    return finding("survival.time" if amount.unit else "survival.time/no_unit", time=amount)


def beside_median(value: float | None, precision: float) -> Amount | Finding:
    """A median or one of its limits, all with the same digits."""
    return finding("survival.not_reached/limit") if value is None else Amount(value, precision)
