"""The arithmetic behind each operator and function, on whole columns with NaN for missing."""

import warnings
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.parse.numbers import without_noise
from report_pipeline.data.table import Floats


def calculated(name: str, columns: Sequence[Any]) -> Floats:
    """The result as it would be on paper, so that it falls on the right side of a bound."""
    results = np.asarray((OF_ALL | OF_THOSE_PRESENT)[name](*columns))
    return without_noise(results, columns if name in ("+", "-", "sum", "mean", "median") else ())


def _slack(bound: Floats) -> Floats:
    """What rounding may part from a bound: a spreadsheet saves 8.2 - 7.7 as 0.4999999999999991, and 1/3 never ends."""
    return np.minimum(1e-12 * np.abs(bound), 1e-9)


def _rounded(numbers: Floats, digits: Floats | float = 0.0) -> Floats:
    scale = 10.0 ** np.abs(digits)
    return np.where(
        np.less(digits, 0), np.rint(numbers / scale) * scale, np.rint(without_noise(numbers * scale, steps=2)) / scale
    )


def count_present(*columns: Floats) -> Floats:
    return len(columns) - reduce(np.add, (np.isnan(column).astype(np.int16) for column in columns)).astype(np.float64)


def _mean(*columns: Floats) -> Floats:
    total = np.zeros(np.broadcast_shapes(*{column.shape for column in columns}))
    for column in columns:
        np.add(total, column, out=total, where=~np.isnan(column))
    return np.divide(total, count_present(*columns), out=total)


def _median(*columns: Floats) -> Floats:
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.nanmedian(np.broadcast_arrays(*columns), axis=0)


def _calendar(days: Floats, unit: str) -> NDArray[np.int64]:
    """Whole years or months since 1970."""
    return np.floor(np.nan_to_num(days)).astype("datetime64[D]").astype(f"datetime64[{unit}]").astype(np.int64)


# Missing in gives missing out.
OF_ALL: dict[str, Callable[..., Any]] = {
    "+": lambda *terms: reduce(np.add, terms),
    "-": lambda first, second=None: -first if second is None else first - second,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "floor": np.floor,
    "ceiling": np.ceil,
    "round": _rounded,
    "sum": lambda *terms: reduce(np.add, terms),
    "year": lambda days: _calendar(days, "Y") + 1970.0,
    "month": lambda days: _calendar(days, "M") % 12 + 1.0,
}
OF_THOSE_PRESENT: dict[str, Callable[..., Any]] = {
    "mean": _mean,
    "median": _median,
    "min": lambda *columns: reduce(np.fmin, columns),
    "max": lambda *columns: reduce(np.fmax, columns),
}
COMPARISONS: dict[str, Callable[..., Any]] = {
    "==": lambda first, second: np.abs(first - second) <= _slack(second),
    "!=": lambda first, second: ~(np.abs(first - second) <= _slack(second)),
    "<": lambda first, second: first < second - _slack(second),
    "<=": lambda first, second: first <= second + _slack(second),
    ">": lambda first, second: first > second + _slack(second),
    ">=": lambda first, second: first >= second - _slack(second),
}
# As in R and SQL, an answer that does not hang on the missing value is given: true or missing is true.
LOGIC: dict[str, Callable[..., Any]] = {
    "not": lambda truth: 1 - truth,
    "and": lambda first, second: np.where((first == 0) | (second == 0), 0.0, first * second),
    "or": lambda first, second: np.where((first == 1) | (second == 1), 1.0, first + second),
}
