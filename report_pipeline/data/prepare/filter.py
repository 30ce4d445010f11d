"""The `where` conditions: which rows pass each one, and each one in plain words."""

import operator
import re
from collections.abc import Callable
from datetime import UTC, datetime
from difflib import get_close_matches
from typing import Any

import numpy as np

from report_pipeline.config.data import Condition
from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.values import Values
from report_pipeline.data.table import Mask
from report_pipeline.errors import DataError

COMPARISONS = {"at_least": operator.ge, "above": operator.gt, "at_most": operator.le, "below": operator.lt}
SECONDS_A_DAY = 86_400


def passing(condition: Condition, values: Values, private: bool) -> Mask:
    """`private` marks a column of identifiers, whose values no message may show."""
    passed = ~values.present if condition.present is False else values.present
    if condition.equals:
        passed &= _equal_to(condition.equals, condition, values, private)
    if condition.not_equals:
        passed &= ~_equal_to(condition.not_equals, condition, values, private)
    for test, bound in condition.bounds.items():
        passed &= _compared(COMPARISONS[test], bound, condition, values)
    return passed


def in_words(condition: Condition, label: str, values: Values, private: bool) -> str:
    def listed(given: tuple[str, ...]) -> str:
        lookup = level_lookup(values.levels, values.codes) if not private else {}
        return "among those listed" if private else " or ".join(find_level(text, lookup) or text for text in given)

    tests = [f"is {listed(condition.equals)}"] if condition.equals else []
    tests += [f"is not {listed(condition.not_equals)}"] if condition.not_equals else []
    tests += [f"{test.replace('_', ' ')} {'a limit' if private else bound}" for test, bound in condition.bounds.items()]
    tests += [] if condition.present is None else ["is recorded" if condition.present else "is missing"]
    return f"{label} {' and '.join(tests)}"


def _equal_to(given: tuple[str, ...], condition: Condition, values: Values, private: bool) -> Mask:
    if values.kind != "categorical":
        return np.logical_or.reduce([_compared(operator.eq, text, condition, values) for text in given])
    lookup = level_lookup(values.levels, values.codes)
    found = {text: find_level(text, lookup) for text in given}
    if not private:
        others = [level for level in values.levels if level not in found.values()]
        for text in (text for text, level in found.items() if level is None):
            _refuse_misspelling(text, others, condition.column)
    return np.isin(values.data, [values.levels.index(level) for level in found.values() if level])


def _refuse_misspelling(text: str, levels: list[str], column: str) -> None:
    """A level may be absent from one file of many, so only a near miss is an error."""
    for level in get_close_matches(text, levels, n=1, cutoff=0.8):
        if re.findall(r"\d+", level) == re.findall(r"\d+", text):
            raise DataError(
                f"data.where: no row of '{column}' is '{text}'. Did you mean '{level}'? "
                f"If both are levels, list them all in variables.{column}.levels."
            )


def _compared(compare: Callable[[Any, Any], Any], bound: str, condition: Condition, values: Values) -> Mask:
    where = f"data.where: column '{condition.column}'"
    if values.kind == "categorical":
        raise DataError(f"{where} holds categories, which have no size. Use equals or not_equals.")
    if values.kind == "numeric":
        if (number := as_number(bound)) is None:
            raise DataError(f"{where} holds numbers, but '{bound}' is not one. Write it as in 18 or 2.5.")
        return compare(values.data, number)
    try:
        moment = datetime.fromisoformat(bound)
    except ValueError:
        raise DataError(f"{where} holds dates, but '{bound}' is not one. Write it as in 2024-01-31.") from None
    days = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / SECONDS_A_DAY
    # A bound without a time means that whole day.
    return compare(values.data if ":" in bound else np.floor(values.data), days)
