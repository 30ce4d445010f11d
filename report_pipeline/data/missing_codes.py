"""Undeclared missing-value codes: a number such as -9 or 999 that stands apart from the rest of its column."""

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.table import Mask
from report_pipeline.data.values import Fault, Rules

LONG_CODES = {
    float(digits)
    for length in range(2, 10)
    for digits in ("9" * length, "8" * length, "7" * length, "9" * (length - 1) + "8", "9" * (length - 1) + "7")
} | {99.9, 99.99, 999.9, 999.99, 9999.9, 9999.99}
HIGH_CODES = LONG_CODES | {9.0}
LOW_CODES = {-code for code in LONG_CODES} | {-1.0, -7.0, -8.0, -9.0}
NEIGHBOURS = 10
FEWEST_OTHERS = 5


def undeclared_codes(numbers: NDArray[np.float64], kept: Mask, rules: Rules) -> tuple[Fault, ...]:
    observed = numbers[kept & ~np.isnan(numbers)]
    if not len(observed) or (observed.max() not in HIGH_CODES and observed.min() not in LOW_CODES):
        return ()
    values, counts = np.unique(observed, return_counts=True)
    low = _run_length(values, LOW_CODES)
    high = len(values) - _run_length(values[::-1], HIGH_CODES)
    others = values[low:high]
    if len(others) < 2 or counts[low:high].sum() < FEWEST_OTHERS:
        return ()
    suspects = [
        code
        for code, count in zip([*values[:low], *values[high:]], [*counts[:low], *counts[high:]], strict=True)
        if code not in rules.declared.valid and _stands_apart(code, count, others)
    ]

    def explain(value: str) -> str:
        return (
            f"lies far outside the other values, like a code for missing. {rules.declare_missing(value)}; "
            f"if it is a real measurement, set {rules.setting(f'valid: [{value}]')}."
        )

    return (Fault(np.isin(numbers, suspects), explain),) if suspects else ()


def _run_length(values: NDArray[np.float64], codes: set[float]) -> int:
    return next((place for place, value in enumerate(values) if value not in codes), len(values))


def _stands_apart(code: float, count: int, others: NDArray[np.float64]) -> bool:
    """The fewer its rows, the wider the gap must be: one 999 may be the tail of a skewed measurement."""
    nearest = others[:NEIGHBOURS] if code < others[0] else others[::-1][:NEIGHBOURS]
    gap, spread, tail = abs(code - nearest[0]), others[-1] - others[0], abs(nearest[-1] - nearest[0])
    if code == 9:
        # Only beside a short scale such as 0 and 1, or 1 to 5; doses of 1, 3 and 9 are real.
        return count >= 3 and gap >= 4 and bool((np.diff(others) == 1).all())
    if code == -1:
        return count >= 3 and others[0] > 1 and gap > tail
    if code < 0 <= others[0] and (others[0] >= -code or (count >= 2 and gap > 4 * tail / (len(nearest) - 1))):
        return True
    if count >= 3:
        return gap > tail and gap > 0.2 * spread
    return gap > (2 if count == 2 else 5) * spread
