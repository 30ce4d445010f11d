"""Undeclared missing-value codes: a number such as -9 or 999 that stands apart from the rest of its column."""

import re

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.parse.values import Fault, Rules, Values
from report_pipeline.data.table import Column, Mask

LONG_CODES = {
    float(digits)
    for length in range(2, 10)
    for digits in ("9" * length, "8" * length, "7" * length, "9" * (length - 1) + "8", "9" * (length - 1) + "7")
} | {99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99}
HIGH_CODES = LONG_CODES | {9.0}
LOW_CODES = {-code for code in LONG_CODES} | {-1.0, -7.0, -8.0, -9.0}
PLACEHOLDER_DAYS = np.array(["0001-01-01", "1899-12-30", "1900-01-01", "9999-12-31"], "datetime64[D]").astype(float)
NO_ANSWER = re.compile(r"(?i)missing|refus|unknown|don.?t know|no answer|not (known|applicable|ascertained|recorded)")
NEIGHBOURS = 10
FEWEST_OTHERS = 5


def undeclared_codes(values: Values, kept: Mask, column: Column, rules: Rules) -> tuple[Fault, ...]:
    if values.kind == "categorical":
        return ()
    if values.kind == "date":
        suspects, why = list(PLACEHOLDER_DAYS), "is a date that programs write for a missing one"
    elif labelled := _labelled_as_missing(values.data, column, rules):
        suspects, why = labelled, "has a label in the file that marks it as no answer"
    else:
        suspects = _outlying(values.data, kept & values.present, rules)
        why = "lies far outside the other values, like a code for missing"

    def explain(value: str) -> str:
        remedy = "type: date" if values.kind == "date" else f"valid: [{value}]"
        return f"{why}. {rules.declare_missing(value)}If it is real, set {rules.setting(remedy)}."

    if not suspects or rules.declared.type == "date" or not (rows := np.isin(values.data, suspects)).any():
        return ()
    return (Fault(rows, explain),)


def _labelled_as_missing(numbers: NDArray[np.float64], column: Column, rules: Rules) -> list[float]:
    codes = (as_number(code) for code, label in column.value_labels.items() if NO_ANSWER.search(label))
    return [code for code in codes if code is not None and code not in rules.declared.valid and code in numbers]


@np.errstate(over="ignore", invalid="ignore")
def _outlying(numbers: NDArray[np.float64], observed: Mask, rules: Rules) -> list[float]:
    least, most = numbers.min(where=observed, initial=np.inf), numbers.max(where=observed, initial=-np.inf)
    if most not in HIGH_CODES and least not in LOW_CODES:
        return []
    values, counts = np.unique(numbers[observed], return_counts=True)
    low = _run_length(values, LOW_CODES)
    high = len(values) - _run_length(values[::-1], HIGH_CODES)
    others = values[low:high]
    if len(others) < 2 or counts[low:high].sum() < FEWEST_OTHERS:
        return []
    suspects = []
    # From the inside out, since a real 97 and 98 make 99 ordinary.
    for place in (*reversed(range(low)), *range(high, len(values))):
        if values[place] in rules.declared.valid:
            continue
        if _stands_apart(values[place], counts[place], others):
            suspects.append(values[place])
        else:
            others = np.sort(np.r_[others, values[place]])
    return suspects


def _run_length(values: NDArray[np.float64], codes: set[float]) -> int:
    return next((place for place, value in enumerate(values) if value not in codes), len(values))


def _stands_apart(code: float, count: int, others: NDArray[np.float64]) -> bool:
    """The fewer its rows, the wider the gap must be: one 999 may be the tail of a skewed measurement."""
    nearest = others[:NEIGHBOURS] if code < others[0] else others[::-1][:NEIGHBOURS]
    gap, spread, tail = abs(code - nearest[0]), others[-1] - others[0], abs(nearest[-1] - nearest[0])
    if gap < 0.1 * abs(code):
        return False
    if code == 9:
        # Only beside a short scale such as 0 and 1, or 1 to 5; doses of 1, 3 and 9 are real.
        return count >= 3 and gap >= 4 and bool((np.diff(others) == 1).all())
    if code == -1:
        return count >= 3 and others[0] > 1 and gap > tail
    if code < 0 <= others[0] and (others[0] >= -code or (count >= 2 and gap > 4 * tail / (len(nearest) - 1))):
        return True
    if count >= 3:
        return gap > tail and gap > 0.2 * spread
    return gap > (1 if count == 2 else 5) * spread
