"""Cells to text. In a column, the cells of one kind share their decimals."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import isfinite

from report_pipeline.narrative.blocks import Cell
from report_pipeline.narrative.finding import last_place
from report_pipeline.records.privacy import Unbounded, is_withheld
from report_pipeline.render.text import numbers
from report_pipeline.render.text.numbers import LARGEST_PLAIN, SMALLEST_PLAIN, magnitude
from report_pipeline.render.text.wording import Wording

# Any other kind has a value unless it is withheld.
MAY_BE_UNDEFINED = ("precise", "statistic", "fraction", "p")
PATTERNS = ("cell.one", "cell.limits", "cell.with_limits")
MOST_EXTRA_DECIMALS, DIGITS_OF_SQUARES = 2, 7
# Elsewhere four digits may be a year, and have no comma.
FOUR_DIGITS = re.compile(r"^(\d)(\d{3})\b")


def shared_place(cells: Sequence[Cell]) -> int | None:
    """The power of ten of a column's last digit. A row that needs far more decimals than the rest keeps its own."""
    places = [place for cell in cells if (place := _place(cell)) is not None and not _is_tiny(cell)]
    if not places:
        return None
    if cells[0].kind == "squares":
        # With exponents there is no decimal point to line up.
        return max(places) if max(places) <= 0 else None
    return min(place for place in places if place >= max(places) - MOST_EXTRA_DECIMALS)


def cell_text(cell: Cell, say: Wording, place: int | None = None) -> str:
    """`place` is the column's, from `shared_place`."""
    first, *rest = cell.values
    if first is None and cell.kind in MAY_BE_UNDEFINED:
        return numbers.UNDEFINED
    if isinstance(first, Unbounded):
        return say.plain("cell.unbounded")
    if first is None or is_withheld(first):
        return say.plain("cell.withheld")
    pattern, own = PATTERNS[len(rest)], _place(cell)
    if place is None or (own is not None and own < place and cell.kind != "squares"):
        place = own
    texts = [_number(cell, value, place) for value in cell.values]
    if cell.kind == "share":
        pattern = "cell.bracketed" if first and rest[0] else "cell.one"
        texts[1] = numbers.rounded(100 * (rest[0] or 0), -1) + "%"
    elif cell.kind == "mean_sd":
        pattern = "cell.date_and_days" if cell.date_origin else "cell.bracketed"
        texts[1] = _number(replace(cell, date_origin=None), rest[0], place)
    if cell.unit == "%":
        texts = [text + cell.unit for text in texts]
    elif cell.unit:
        texts[0] += numbers.NO_BREAK + cell.unit
    return say.plain(pattern, **dict(zip("abc", texts, strict=False)))


def _number(cell: Cell, value: float | None, place: int | None) -> str:
    if value is None:
        return numbers.UNDEFINED
    if cell.date_origin:
        return numbers.iso_date(cell.date_origin, value)
    match cell.kind:
        case "count" | "share":
            return numbers.counted(value)
        case "sum":
            return numbers.significant(value, 9, trim=True)
        case "statistic":
            return numbers.decimals(value, -(place or 0))
        case "fraction":
            return numbers.below_one(value, -(place or 0))
        case "p":
            return f"{value:.3f}" if 0.1 <= value < 0.9995 else numbers.p_value(value).replace("0.99", "0.999")
        case "squares" if place is not None:
            return FOUR_DIGITS.sub(r"\1,\2", numbers.rounded(value, place))
    return numbers.to_precision(value, cell.precision) if place is None else numbers.rounded(value, place)


def _is_tiny(cell: Cell) -> bool:
    """Whether it is written with an exponent, and so has no decimals to share."""
    return any(0 < abs(value or 0) < 10**SMALLEST_PLAIN for value in cell.values)


def _place(cell: Cell) -> int | None:
    """The last digit that a cell needs, for the kinds whose digits a column shares."""
    if is_withheld(cell.values[0]) or isinstance(cell.values[0], Unbounded):
        return None
    largest = max((abs(value) for value in cell.values if value and isfinite(value)), default=0)
    if cell.kind in ("statistic", "fraction"):
        places = int(cell.precision or 0)
        # A value that would round to zero takes one more decimal, and its column with it.
        return -places - 1 if 0.1 <= largest * 10**places < 0.5 else -places
    if cell.kind == "estimate" and cell.precision and cell.precision < 1e4:
        return min(last_place(cell.precision), 0)
    if cell.kind not in ("precise", "squares") or not largest:
        return None
    size = magnitude(largest)
    if cell.kind == "squares" and size > 3:
        place = size + 1 - DIGITS_OF_SQUARES
        return min(place, 0) if size <= LARGEST_PLAIN else place + 2
    if size < 4:
        place = min(size - 1, -4)  # four decimals, and at least two digits
    elif size <= LARGEST_PLAIN:
        place = min(size - 6, 0)  # seven digits, and all those before the point
    else:
        place = size - 4  # five digits, with an exponent
    return min(place, magnitude(cell.precision) - 1) if cell.precision else place
