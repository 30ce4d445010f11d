"""Dates in their usual spellings, as days since 1970. The day and the time are those written, in whatever zone."""

import re
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import Distinct, matches
from report_pipeline.data.parse.values import Rules, Values, faults_at
from report_pipeline.data.table import Column, Floats, Mask

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
WEEKDAY = r"(?:[a-z]{3,9},? )?"
YEAR = r"(?P<year>\d{4}|\d\d)"
TIME = r"(?: ?\(\pL+\))?(?:(?:[T:]|,? +(?:at )?|日)(?P<time>\d{1,2}[:.時h]\d\d.*))?"
YEAR_FIRST = rf"(?P<year>\d{{4}})(?:[-/.年년] ?)(?P<month>\d{{1,2}})(?:[-/.月월] ?)(?P<day>\d{{1,2}})[日일.]?{TIME}"
# Read with the day first, and turned round where the month is.
YEAR_LAST = rf"(?P<day>\d{{1,2}})(?:[-/]|\. ?)(?P<month>\d{{1,2}})(?:[-/]|\. ?){YEAR}{TIME}"
COMPACT = r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)"
FORMS = (
    YEAR_FIRST,
    YEAR_LAST,
    rf"{WEEKDAY}{MONTH} +{DAY} (?P<time>\d\d:\d\d.*) (?P<year>\d{{4}})",
    rf"{WEEKDAY}{DAY}[-/ ]?{MONTH},?[-/ ]?{YEAR}{TIME}",
    rf"{WEEKDAY}{MONTH}[-/ ]{DAY}(?:,|,?[-/ ]){YEAR}{TIME}",
    rf"(?P<year>\d{{4}})[-/ ]{MONTH}[-/ ]{DAY}{TIME}",
    r"(?P<year>(?:19|20)\d\d)-(?P<month>0[1-9]|1[0-2])",
    rf"{MONTH},? (?P<year>\d{{4}})",
)
DATE = "|".join(f"(?i:^{re.sub(r'P<[a-z]+>', ':', form)}$)" for form in FORMS)
# GMT+0200 is two hours ahead, as in JavaScript and in mail.
CLOCK = (
    r"(?P<hour>\d+)[:.時h](?P<minute>[0-5]\d)(?:[:.分](?P<second>[0-5]\d(?:[.,]\d+)?))?(?:[分秒]| ?(?:uhr|hrs|h)\b)? ?"
    r"(?:(?P<half>[ap])\.?m\b\.?)? ?"
    r"(?P<zone>[a-z][a-z_/]*)? ?(?:(?P<ahead>[-+]\d\d??):?(?P<minutes>[0-5]\d)?)?(?: ?[(\[].*| [a-z]+)?"
)
# Hours ahead of UTC. CST and IST each name several zones.
ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
ZONES |= {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8}
ZONES |= {"HST": -10, "SAST": 2, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13}
# A spreadsheet date that has lost its format.
SERIAL = r"^\d{5}(\.\d+)?$"
SERIAL_OF_1970 = 25_569
SECONDS_A_DAY = 86_400


def stored_dates(column: Column) -> Values:
    cells = column.cells
    if not getattr(cells.type, "tz", None):
        return Values("date", _days(cells), offsets=column.offsets)
    days = _days(pc.local_timestamp(cells))
    return Values("date", days, offsets=days - _days(cells))


def _days(cells: pa.ChunkedArray) -> Floats:
    moments = cells.cast(pa.timestamp("us"), safe=False).to_numpy()
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64) / (SECONDS_A_DAY * 1e6))


def as_days(text: str) -> tuple[float, float] | None:
    """A date typed in the config, as days since 1970; and its offset from UTC, or NaN."""
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return None
    offset = np.nan if (ahead := moment.utcoffset()) is None else ahead.total_seconds()
    return moment.replace(tzinfo=UTC).timestamp() / SECONDS_A_DAY, offset / SECONDS_A_DAY


def days_between(later: tuple[Any, Any], earlier: tuple[Any, Any]) -> Floats:
    """From dates with their offsets. Zones count where both have one; and a millisecond is the finest step."""
    days = later[0] - earlier[0]
    if later[1] is not None and earlier[1] is not None:
        days = days - np.nan_to_num(later[1] - earlier[1])
    return np.rint(days * (SECONDS_A_DAY * 1e3)) / (SECONDS_A_DAY * 1e3)


def are_compact_dates(numbers: Floats, some: bool = False) -> bool:
    """Whether every number reads as a date such as 20240131; or whether `some` may."""
    if some:
        return bool((numbers > 19e6).any())
    year, rest = np.divmod(numbers[~np.isnan(numbers)], 10_000)
    month, day = np.divmod(rest, 100)
    return bool(((year >= 1900) & (year < 2100) & np.isin(month, range(1, 13)) & np.isin(day, range(1, 32))).all())


def written_dates(words: Distinct, filled: Mask, rules: Rules) -> Values:
    texts = pc.replace_substring(pc.utf8_normalize(words.texts, "NFKC"), "−", "-")
    year, month, day, seconds, offsets = np.full((5, len(texts)), np.nan)
    form_of = np.full(len(texts), "", dtype=object)
    for form in (*FORMS, COMPACT):
        if len(places := np.flatnonzero(filled & np.isnan(year))):
            fields, found = _fields(texts.take(places), form)
            places = places[found]
            form_of[places] = form
            year[places], month[places] = _numbers(fields["year"]), _months(fields["month"])
            day[places] = _numbers(fields["day"]) if "day" in fields else -1
            seconds[places], offsets[places] = _clock(fields["time"]) if "time" in fields else (0, np.nan)
    short = (year < 100) & ~matches(texts, r"^00\d\d|\D00\d\d\b")
    year[short] += np.where(year[short] < 40, 2000, 1900)
    monthly, year_last = day == -1, form_of == YEAR_LAST
    day[monthly] = 1

    readings = {"dmy": _calendar_days(year, month, day)}
    readings["mdy"] = np.where(year_last, _calendar_days(year, day, month), readings["dmy"])
    unread = {order: np.isnan(readings[order]).sum() for order in readings}
    days = readings[rules.date_order or min(unread, key=unread.__getitem__)]
    tied = not rules.date_order and unread["dmy"] == unread["mdy"]
    ambiguous = tied & ~np.isclose(*readings.values(), rtol=0, equal_nan=True)  # type: ignore[call-overload]
    # 21-03-15 is a date either way round, but the true reading keeps a study's dates far closer together.
    both = short & year_last & ~np.isnan(days)
    turned = _calendar_days(2000 + day[both], month[both], year[both] % 100)
    may_be_turned = both & (not rules.date_order and len(turned) > 2 and 3 * np.ptp(turned) < np.ptp(days[both]))
    days = (days * SECONDS_A_DAY + seconds) / SECONDS_A_DAY
    if rules.declared.type == "date" and (serial := matches(texts, SERIAL) & filled).any():
        days[serial] = _numbers(texts.filter(serial)) - SERIAL_OF_1970

    # A spreadsheet set to the other order turns what it can into dates, wrongly, and leaves the rest as text.
    converted, swappable = form_of == YEAR_FIRST, (day <= 12) & (month <= 12)
    swapped = converted & (year_last.any() and not swappable[year_last].any() and swappable[converted].all())
    # In a column with years such as 55, 25 is as likely to be 1925 as 2025.
    unknown_century = short & ~np.isnan(days) & ((year < 1970) | (year > date.today().year + 1))
    is_monthly = bool(monthly.any() and monthly[~np.isnan(days)].all())

    def unreadable(value: str) -> str:
        serials = f"; or, for a serial number, set {rules.setting('type: date')}" * bool(matches(texts, SERIAL).any())
        remedy = f"If it is a date, write it as 2024-01-31{serials}."
        return f"is not a date like the others. {rules.declare_missing(value)}{remedy}"

    def partial(value: str) -> str:
        return f"has no day, unlike the other dates. {rules.declare_missing(value)}Or write the day to be assumed."

    faults = (
        *faults_at(
            swapped,
            words.positions,
            "was stored as a date, while those with a day above 12 stayed text, so a spreadsheet may have swapped its "
            "day and month. Check these against the source, and write the whole column as 2024-01-31.",
        ),
        *faults_at(
            ambiguous,
            words.positions,
            "is an ambiguous date: the day or the month could come first. "
            "Set `data: {date_order: dmy}` or `data: {date_order: mdy}`.",
        ),
        *faults_at(
            unknown_century, words.positions, "is a date whose century is unknown. Save the file with four-digit years."
        ),
        *faults_at(
            may_be_turned,
            words.positions,
            "is a date whose year may come first. Save the file with four-digit years; or, if the year is last, set "
            "`data: {date_order: dmy}` or `data: {date_order: mdy}`.",
        ),
        *faults_at(
            np.isinf(offsets),
            words.positions,
            "names a time zone that is unknown or has several meanings. Write its offset in its place, as in "
            "2024-01-31 10:00-06:00; or remove it, if all the times are in one zone.",
        ),
        *faults_at(monthly & (not is_monthly), words.positions, partial),
        *faults_at(filled & np.isnan(days), words.positions, unreadable),
    )
    zones = np.where(np.isinf(offsets), np.nan, offsets)[words.positions] if np.isfinite(offsets).any() else None
    values = Values("date", days[words.positions], faults=faults, offsets=zones, is_monthly=is_monthly)
    return replace(values, is_inferred=bool(year_last.any()))


def _fields(texts: pa.Array, form: str) -> tuple[dict[str, pa.Array], Mask]:
    """The named parts of the texts that have this form, and which texts those are."""
    parts = pc.extract_regex(texts, f"(?i)^{form}$")
    return dict(zip(parts.type.names, parts.drop_null().flatten(), strict=True)), np.asarray(parts.is_valid())


def _numbers(texts: pa.Array) -> Floats:
    """A part that is left out is 0."""
    return pc.if_else(pc.equal(texts, ""), "0", pc.replace_substring(texts, ",", ".")).cast(pa.float64()).to_numpy()


def _months(texts: pa.Array) -> NDArray[np.number]:
    if len(texts) and texts[0].as_py().isalpha():
        return pc.index_in(pc.utf8_lower(texts), pa.array(MONTHS)).to_numpy() + 1
    return _numbers(texts)


def _calendar_days(year: Floats, month: Floats, day: Floats) -> Floats:
    """NaN where the calendar has no such day."""
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    start, end = ((months + later).astype("datetime64[D]").astype(float) for later in (0, 1))
    return np.where((month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start), start + day - 1, np.nan)


def _clock(times: pa.Array) -> tuple[Floats, Floats]:
    """The seconds since midnight, NaN if unreadable; and the days ahead of UTC, NaN if unsaid and inf if unknown."""
    words = pc.dictionary_encode(times)
    fields, found = _fields(words.dictionary, CLOCK)
    hour, minute, second, ahead, minutes = (
        _numbers(fields[name]) for name in ("hour", "minute", "second", "ahead", "minutes")
    )
    half = matches(fields["half"], ".")
    hour = np.where(half & (hour <= 12), hour % 12 + 12 * matches(fields["half"], "[pP]"), hour)
    seconds, offsets = np.where(matches(words.dictionary, "."), np.nan, 0), np.full(len(found), np.nan)
    seconds[found] = np.where(hour + minute / 60 <= 24, 3600 * hour + 60 * minute + second, np.nan)
    names = pc.dictionary_encode(pc.utf8_upper(fields["zone"]))
    written = names.dictionary.to_pylist()
    # Only in North America does CST have a summer time.
    known = ZONES | {"": np.nan} | ({"CST": -6} if "CDT" in written else {})
    named = np.array([known.get(name, np.inf) for name in written], dtype=np.float64)[names.indices.to_numpy()]
    offsets[found] = np.where(matches(fields["ahead"], "."), ahead + np.copysign(minutes, ahead) / 60, named) / 24
    return seconds[words.indices.to_numpy()], offsets[words.indices.to_numpy()]
