"""Dates in their usual spellings, as days since 1970."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import Distinct, matches
from report_pipeline.data.parse.values import Rules, Values, faults_at
from report_pipeline.data.table import Floats, Mask

TIME = r"((?:[ T:]|, )\d{1,2}:\d\d.*)?"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
YEAR_FIRST = rf"^(\d{{4}})[-/.](\d{{1,2}})[-/.](\d{{1,2}}){TIME}$"
YEAR_LAST = rf"^(\d{{1,2}})[-/.](\d{{1,2}})[-/.](\d{{4}}|\d\d){TIME}$"
YEAR_MONTH = r"^(?:19|20)\d\d-(?:0[1-9]|1[0-2])$"
NAMED_MONTH = rf"(?i)^(?:[a-z]{{3,9}},? )?(?:{DAY}[-/ ]?{MONTH}|{MONTH}[-/ ]{DAY}),?[-/ ]?(?:\d{{4}}|\d\d){TIME}$"
DATE = "|".join(f"(?:{form})" for form in (YEAR_FIRST, YEAR_LAST, YEAR_MONTH, NAMED_MONTH))
COMPACT = r"^(\d{4})(\d\d)(\d\d)$"
# In a column with such years, 25 is as likely to be 1925 as 2025.
UNKNOWN_CENTURY = rf"^[^:]*[^\d:][4-6]\d{TIME}$"
# A spreadsheet date that has lost its format.
SERIAL = r"^\d{5}(\.\d+)?$"
SERIAL_OF_1970 = 25_569
MICROSECONDS_A_DAY = 86_400e6


def stored_dates(cells: pa.ChunkedArray) -> Floats:
    return _days(cells.cast(pa.timestamp("us"), safe=False).to_numpy())


def are_compact_dates(numbers: Floats) -> bool:
    """Whether every number reads as a date such as 20240131."""
    if not len(numbers) or not 19e6 < np.fmin.reduce(numbers) <= np.fmax.reduce(numbers) < 21e6:
        return False
    month, day = np.divmod(numbers[~np.isnan(numbers)] % 10_000, 100)
    return bool(np.isin(month, np.arange(1, 13)).all() and np.isin(day, np.arange(1, 32)).all())


def written_dates(words: Distinct, filled: Mask, rules: Rules) -> Values:
    texts = words.texts
    year_last = matches(texts, YEAR_LAST) & filled
    readings = {
        order: _parse(_year_first(texts, order), year_last)
        for order in ([rules.date_order] if rules.date_order else ["dmy", "mdy"])
    }
    order = min(readings, key=lambda order: np.isnan(readings[order]).sum())
    days = readings[order]
    tied = [other for other in readings.values() if np.isnan(other).sum() == np.isnan(days).sum()]
    ambiguous = year_last & (tied[0] != tied[-1]) & (len(tied) > 1) & ~(np.isnan(tied[0]) & np.isnan(tied[-1]))

    iso = pc.replace_substring_regex(pc.replace_substring_regex(texts, COMPACT, r"\1-\2-\3"), YEAR_FIRST, r"\1-\2-\3\4")
    days = np.where(year_last, days, _parse(iso, matches(iso, DATE) & filled & ~year_last))
    if rules.declared.type == "date" and (serial := matches(texts, SERIAL) & filled).any():
        days[serial] = texts.filter(serial).cast(pa.float64()).to_numpy() - SERIAL_OF_1970

    unclear_order = (
        "is an ambiguous date: the day or the month could come first. "
        "Set `data: {date_order: dmy}` or `data: {date_order: mdy}`."
    )
    unclear_century = "is a date whose century is unknown. Save the file with four-digit years."

    # A spreadsheet set to the other order turns what it can into dates, wrongly, and leaves the rest as text.
    converted = matches(texts, YEAR_FIRST) & filled
    swappable = matches(texts, r"^\d{4}-\d\d-(0[1-9]|1[0-2])\b") & filled
    left_as_text = year_last.any() and not (year_last & matches(texts, r"^(0?\d|1[0-2])\D(0?\d|1[0-2])\D")).any()
    swapped = swappable & (left_as_text and (swappable == converted).all())
    perhaps_swapped = (
        "was stored as a date, while those with a day above 12 stayed text, so a spreadsheet may have swapped its "
        "day and month. Check these against the source, and write the whole column as 2024-01-31."
    )

    def unreadable(value: str) -> str:
        return f"is not a date like the others. {rules.declare_missing(value)}If it is a date, write it as 2024-01-31."

    faults = (
        *faults_at(swapped, words.positions, perhaps_swapped),
        *faults_at(ambiguous, words.positions, unclear_order),
        *faults_at(~np.isnan(days) & matches(texts, UNKNOWN_CENTURY), words.positions, unclear_century),
        *faults_at(filled & np.isnan(days), words.positions, unreadable),
    )
    return Values("date", days[words.positions], faults=faults)


def _year_first(texts: pa.Array, order: str) -> pa.Array:
    iso = pc.replace_substring_regex(texts, YEAR_LAST, r"\3-\2-\1\4" if order == "dmy" else r"\3-\1-\2\4")
    iso = pc.replace_substring_regex(iso, r"^([0-3]\d-)", r"20\1")
    return pc.replace_substring_regex(iso, r"^(\d\d-)", r"19\1")


def _parse(texts: pa.Array, chosen: Mask) -> Floats:
    """Parse the chosen texts, in which the day and the month can no longer be confused."""
    days = np.full(len(texts), np.nan)
    # The general parser is a hundred times slower, and would rescue 2024-31-01 by swapping its fields.
    wordy = matches(texts, r"(?i)[a-z]{2}|, ")
    swappable = matches(texts, r"^\d{4}-(1[3-9]|[2-9]\d)")
    for form, subset in (("ISO8601", chosen & ~wordy), ("mixed", chosen & wordy & ~swappable)):
        if subset.any():
            moments = pd.to_datetime(texts.filter(subset).to_pandas(), format=form, errors="coerce", utc=True)
            days[subset] = _days(moments.dt.tz_localize(None).to_numpy("datetime64[us]"))
    return days


def _days(moments: NDArray[np.datetime64]) -> Floats:
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / MICROSECONDS_A_DAY)
