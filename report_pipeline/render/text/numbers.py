"""Number and date formats. Digits follow the precision, and nothing that is not zero is shown as zero."""

from datetime import date, datetime, timedelta
from math import floor, isfinite, log10

from report_pipeline.narrative.finding import ROUNDING, last_place

UNDEFINED = "–"
NO_BREAK = "\u00a0"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# Outside these powers of ten, a number is written with an exponent.
SMALLEST_PLAIN, LARGEST_PLAIN = -4, 8
MOST_PLAIN_ZEROS = 6
MOST_DIGITS = 15
MONTHS = "January February March April May June July August September October November December"


def superscript(power: int) -> str:
    return str(power).translate(SUPERSCRIPTS)


def magnitude(value: float) -> int:
    return floor(log10(abs(value)))


def rounded(value: float | None, place: int, trim: bool = False) -> str:
    """To the digit worth 10^place, or to one digit where that would leave none."""
    if value is None or not isfinite(value):
        return UNDEFINED
    if value == 0:
        return "0"
    size = magnitude(value)
    place = max(place if round(value, -place) else size, size - MOST_DIGITS + 1)
    if SMALLEST_PLAIN <= size <= LARGEST_PLAIN and place <= MOST_PLAIN_ZEROS:
        # Four digits are not grouped, as they may well be a year.
        digits, exponent = f"{round(value, -place):{',' if size > 3 else ''}.{max(-place, 0)}f}", ""
    else:
        digits, power = f"{value:.{max(size - place, 0)}e}".split("e")
        exponent = f"{NO_BREAK}×{NO_BREAK}10{superscript(int(power))}"
    if trim and "." in digits:
        digits = digits.rstrip("0").rstrip(".")
    return digits.replace("-", "−") + exponent


def significant(value: float | None, digits: int = 3, trim: bool = False) -> str:
    if not value or not isfinite(value):
        return rounded(value, 0)
    place = magnitude(value) - digits + 1
    return rounded(value, min(place, 0) if magnitude(value) <= LARGEST_PLAIN else place, trim)


def exact(value: float) -> str:
    """A value that someone typed or chose."""
    return significant(value, 6, trim=True)


def to_precision(value: float | None, precision: float | None) -> str:
    """`precision` is the margin of error or the spread, of which one or two digits are shown."""
    if value is None:
        return UNDEFINED
    if not precision or not isfinite(precision):
        return exact(value)
    place = last_place(precision)
    plain = not value or not isfinite(value) or magnitude(value) <= LARGEST_PLAIN
    return rounded(value, min(place, 0) if plain and precision < 1e4 else place)


def decimals(value: float | None, places: int = 2) -> str:
    """For statistics without a unit, such as t and r."""
    if value and isfinite(value) and abs(value) < 10 ** (SMALLEST_PLAIN - 4):
        return "≈" + NO_BREAK + "0"
    return significant(value, 4) if value and abs(value) >= 1e8 else rounded(value, -places)


def below_one(value: float | None, places: int = 4) -> str:
    """For r and R², which must not round to a perfect fit that is not there."""
    if value is not None and ROUNDING < 1 - abs(value) < 10**-places:
        places = min(-magnitude(1 - abs(value)), 12)
    return decimals(value, places)


def p_value(value: float | None) -> str:
    if value is None:
        return UNDEFINED
    if value < 0.001:
        return f"<{NO_BREAK}0.001"
    if value > 0.99:
        return f">{NO_BREAK}0.99"
    # Just under 0.05 must not read as 0.05.
    if 0.04995 <= value < 0.05:
        return f"<{NO_BREAK}0.05"
    if f"{value:.3f}" == "0.050":
        return f"{value:.4f}"
    return f"{value:.2f}" if value >= 0.105 else f"{value:.3f}"


def with_relation(p_text: str) -> str:
    """A p-value after "=", unless it is a bound and has its own sign."""
    return p_text if p_text[0] in "<>" else f"={NO_BREAK}{p_text}"


def p_statement(value: float) -> str:
    return f"p{NO_BREAK}{with_relation(p_value(value))}"


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return rounded(100 * share, -1 if share < 0.0995 or share > 0.99 else 0, trim=True) + "%"


def counted(value: float) -> str:
    return f"{value:,.0f}"


def iso_date(origin: date, days: float) -> str:
    """A date column's value."""
    return (origin + timedelta(days=round(days))).isoformat()


def long_date(day: date | str) -> str:
    """In English whatever the machine's locale, like the rest of the wording."""
    day = datetime.fromisoformat(day) if isinstance(day, str) else day
    return f"{day.day} {MONTHS.split()[day.month - 1]} {day.year}"


def with_unit(value: float, precision: float | None, unit: str) -> str:
    number = to_precision(value, precision)
    if not unit or unit == "%":
        return number + unit
    # "1.0 years" is good English with any unit, and "1 years" is not.
    return (rounded(value, -1) if number in ("1", "−1") else number) + NO_BREAK + unit
