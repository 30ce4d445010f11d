"""Rows that sum up the others. "Total" is also a kind of knee replacement, so a caption alone is not enough."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import (
    DEVIATIONS,
    FOLLOWERS,
    Numbers,
    has_extra_digits,
    is_precise,
    last_place,
    states,
)
from report_pipeline.data.parse.cells import is_text, matches
from report_pipeline.data.parse.values import Values
from report_pipeline.data.table import Mask, Request, Table
from report_pipeline.errors import DataError

SUMS = r"(grand |sub-? ?|overall )?(totals?|totaa?le?|sum|summe|somme|gesamt|insgesamt|overall)"
AVERAGES = r"(mean|average|avg|median|mittelwert|moyenne)"
COUNTS = r"(n|count)"
RANKS = r"min(imum)?|max(imum)?|range|iqr|q[13]|(25|50|75) ?%"
SPREADS = rf"(s\.?d|sem?|cv|st(d|andard)?\.? ?(dev(iation)?|error)?|var(iance)?|{RANKS})"
ENDING = r"\W*(\(.*\))?\W*$"
CAPTION = rf"(?i)^\W*({SUMS}|{AVERAGES}|{COUNTS}|{SPREADS}){ENDING}"
OPENING_CAPTION = re.compile(rf"(?i)\W*({SUMS}|{AVERAGES}|{COUNTS}){ENDING}")
SURE_CAPTION = re.compile(rf"(?i)^\W*({SUMS}|{AVERAGES}){ENDING}")
MENTION = rf"(?i)\b({SUMS}|{AVERAGES}|all)\b"
MOST_SUMMARY_ROWS = 12
ROUNDING = 0.005
FEWEST_ROWS = 6
FEWEST_ADDENDS = 3


@np.errstate(over="ignore", invalid="ignore")
def summary_rows(table: Table, typed: Mapping[str, Values], request: Request) -> Mask:
    found = np.zeros(len(table.rows), dtype=bool)
    if request.options.totals == "keep":
        return found
    numbers = [values.data for values in typed.values() if values.kind == "numeric"]
    captions = [column.cells for name, column in table.columns.items() if _may_hold_captions(typed.get(name))]
    captions = list(filter(is_text, (*captions, *table.margin)))
    for cells in captions:
        mentions = np.flatnonzero(matches(cells, MENTION))
        if len(mentions):
            captioned = matches(cells, CAPTION)
            found[_closing_block(cells, captioned)] = True
            found[_subtotals(mentions[~found[mentions]], cells, numbers, found | captioned)] = True
            if captioned.any() and _names_subjects(cells, captioned):
                found |= matches(cells, SURE_CAPTION.pattern)
            for row in np.flatnonzero(captioned).tolist() if found[mentions].any() else ():
                # As SD follows Mean.
                found[row] |= row > 0 and found[row - 1] and not SURE_CAPTION.match(cells[row].as_py())
    _add_followers(found, numbers)
    doubts = {
        "equals the sum or the mean of the other rows": lambda: (
            _sum_of_the_rest(numbers, found) or _rounded_mean(numbers, found)
        ),
        "stands apart under the table with no identifier": lambda: _unnamed_foot(table.rows, captions, numbers, found),
    }
    for why, find in doubts.items():
        if (rows := find()) and request.options.totals != "drop":
            raise DataError(
                f"row {table.rows[rows[0]]} {why}, so it looks like a totals row. "
                "Set `data: {totals: drop}`, or `data: {totals: keep}` if it is a subject."
            )
        if rows:
            found[rows] = True
            _add_followers(found, numbers)
    return found


def _foot(size: int) -> range:
    """The rows where a closing summary can stand."""
    return range(max(size - MOST_SUMMARY_ROWS, FEWEST_ADDENDS), size)


def _add_followers(found: Mask, numbers: Numbers) -> None:
    """Under a closing mean or total, an SD or a count is known by its numbers, whatever its caption."""
    foot = _foot(len(found))
    for start in (row for row in foot if found[row - 1] and not found[row]):
        subjects = np.flatnonzero(~found[:start])
        if all(found[row] or states(row, FOLLOWERS, numbers, subjects) for row in range(start, foot.stop)):
            found[start:] = True


def _rounded_mean(numbers: Numbers, known: Mask) -> list[int]:
    """A subject may be average in every column, so a mean must have extra digits, or be precise above an SD."""
    foot = _foot(len(known))
    for row in foot:
        subjects = np.flatnonzero(~known[:row]) if known.any() else slice(row)
        if known[row] or not states(row, [np.mean], numbers, subjects):
            continue
        has_sd = row + 1 in foot and states(row + 1, DEVIATIONS, numbers, subjects)
        closes = has_sd or known[row + 1 :].all()
        if closes and (has_extra_digits(row, numbers, subjects) or (has_sd and is_precise(row, numbers, subjects))):
            return [row]
    return []


def _unnamed_foot(rows: NDArray[np.int64], captions: list[pa.ChunkedArray], numbers: Numbers, known: Mask) -> list[int]:
    """Numbers after a blank row that lack the identifier which every row above has, such as each group's mean."""
    for start in (row for row in _foot(len(rows)) if rows[row] - rows[row - 1] > 1):
        below = np.arange(len(rows)) >= start
        for cells in captions:
            if np.array_equal(matches(cells, r"^\s*$"), below) and _names_subjects(cells, below):
                stated = np.any([~np.isnan(column) for column in numbers], axis=0)
                return np.flatnonzero(below & stated & ~known).tolist()
    return []


def _may_hold_captions(values: Values | None) -> bool:
    return values is None or bool(values.faults) or any(re.search(MENTION, level) for level in values.levels)


def _names_subjects(cells: pa.ChunkedArray, captioned: Mask) -> bool:
    """Where every other row has a value of its own, "Total" cannot be a level."""
    others = cells.filter(~captioned)
    return len(others) >= FEWEST_ROWS and pc.count_distinct(others).as_py() == len(others)


def _closing_block(cells: pa.ChunkedArray, captioned: Mask) -> list[int]:
    """The last rows, when each has a caption such as Total, Mean or SD that no other row shares."""
    block: dict[int, str] = {}
    for row in range(len(cells) - 1, max(len(cells) - MOST_SUMMARY_ROWS, 0), -1):
        if not captioned[row] or len(cells.filter(pc.equal(cells, cells[row]))) > 1:
            break
        block[row] = cells[row].as_py()
    if not any(SURE_CAPTION.match(caption) for caption in block.values()):
        return []
    return list(range(min(row for row, caption in block.items() if OPENING_CAPTION.match(caption)), len(cells)))


def _subtotals(rows: NDArray[np.intp], cells: pa.ChunkedArray, numbers: Numbers, known: Mask) -> NDArray[np.intp]:
    """The captioned rows that add up or average their neighbours, if most captioned rows do."""
    if not len(rows) or not numbers:
        return rows[:0]
    starts, ends = np.r_[0, rows[:-1] + 1], np.r_[rows[1:], len(known)]
    everything = np.zeros_like(rows), np.full_like(rows, len(known))
    # A caption directly under another, as SD under Mean, sums up the same rows.
    starts = np.maximum.accumulate(np.where(starts == rows, 0, starts))
    confirmed = np.zeros(len(rows), dtype=bool)
    for start, end in ((starts, rows), (rows + 1, ends), everything):
        sums, long_sums, means, stated = [], [], [], []
        for column in numbers:
            counted = ~np.isnan(column) & ~known
            counted[rows] = False
            running, tally = np.r_[0, np.cumsum(np.where(counted, column, 0))], np.r_[0, np.cumsum(counted)]
            total, size, own = running[end] - running[start], tally[end] - tally[start], column[rows]
            mean = total / np.maximum(size, 1)
            sums.append((size > 1) & (np.abs(total) > 2) & np.isclose(own, total, rtol=ROUNDING, atol=0))
            long_sums.append(sums[-1] & (size >= FEWEST_ROWS - 1))
            rounding = np.where(own % 1 > 0, last_place(own) / 2, 0)
            means.append((size > 1) & np.isclose(own, mean, rtol=ROUNDING, atol=rounding))
            stated.append(~np.isnan(own))
        # A short sum or a mean can agree by chance, so those need more than one column.
        confirmed |= np.any(long_sums, axis=0) | (np.sum(sums, axis=0) >= np.clip(np.sum(stated, axis=0), 1, 2))
        confirmed |= np.sum(means, axis=0) >= np.maximum(np.sum(stated, axis=0), 2)
    if confirmed.mean() <= 0.5:
        return rows[:0]
    return rows[confirmed | matches(cells.take(rows), rf"(?i)\b{SUMS}{ENDING}")]


def _sum_of_the_rest(numbers: Numbers, known: Mask) -> list[int]:
    """A first or last row that, whatever its caption, is the sum of the rest in two columns, or in the only one."""
    rows = np.flatnonzero(~known)
    if len(rows) <= FEWEST_ADDENDS:
        return []
    columns = [column[rows] for column in numbers] if known.any() else numbers
    for end, rest in ((-1, slice(None, -1)), (0, slice(1, None))):
        agreeing = sum(_adds_up(column[end], column[rest]) for column in columns)
        if agreeing >= (1 if len(columns) == 1 and len(rows) >= FEWEST_ROWS else 2):
            return [int(rows[end])]
    return []


def _adds_up(own: float, rest: NDArray[np.float64]) -> bool:
    if not own > 0 or (rest >= own).any():
        return False
    return bool((rest > 0).sum() >= FEWEST_ADDENDS and abs(np.nansum(rest) - own) <= 1e-6 * own)
