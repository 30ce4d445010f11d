"""Undeclared codes for missing: numbers and dates that stand apart from the rest of their column."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.cells import as_number, cell_text
from report_pipeline.data.parse.dates import as_days
from report_pipeline.data.parse.labelled_codes import labelled_codes
from report_pipeline.data.parse.no_answers import doubted_levels
from report_pipeline.data.parse.values import Fault, Rules, Values, faults_in
from report_pipeline.data.table import Column, Floats, Mask
from report_pipeline.errors import private

Counts = NDArray[np.intp]
# From the outermost values, their counts, the other values and their counts, all in rising order.
Judge = Callable[[Floats, Counts, Floats, Counts], bool]

# How people make up a number that nobody could have: 99, 888, 997 or 99.9.
MADE_UP = re.compile(r"(\d)\1\1+|66|77|88|9[5-9]|99+\d|(88+|99+)\.(8+|9+)")
MOST_CODES = 10
NEIGHBOURS = 10
FEWEST_OTHERS = 5
DAYS_A_YEAR = 365.25
# Programs count from these years, or use them for "never".
PLAUSIBLE_DAYS = np.array(["1905", "2099"], "datetime64[Y]").astype("datetime64[D]").astype(float)


def undeclared_codes(values: Values, kept: Mask, column: Column, rules: Rules) -> tuple[Fault, ...]:
    if values.kind == "categorical":
        return _codes_among_levels(values, kept, rules)
    observed = values.observed(kept)
    found: dict[str, list[float]] = {}
    if values.kind == "date":
        found["lies far from the other dates, like a placeholder"] = _placeholder_dates(observed)
    else:
        # Where the file names its codes for missing and the config calls the rest amounts, both have spoken.
        trusted = column.declares_missing and rules.declared.type == "numeric"
        labelled = labelled_codes(observed, column.value_labels, is_made_up, by_words_only=trusted)
        judged = [as_number(code) or 0 for code in column.value_labels] if trusted else labelled
        unanswered = labelled_codes(observed, rules.declared.levels, is_made_up, by_words_only=True)
        found["has a label under `levels` that is no answer, but would count as a number"] = unanswered
        judged = [*judged, *unanswered]
        observed = observed[~np.isin(observed, judged)] if judged else observed
        found["has a label in the file, and stands outside the scale"] = labelled
        found["lies far outside the other values, like a code for missing"] = _outlying_numbers(observed)
    valid = [
        as_number(text) if values.kind != "date" else (as_days(text) or [None])[0] for text in rules.declared.valid
    ]
    faults = []
    for why, codes in found.items():
        if suspects := {code for code in codes if (np.floor(code) if values.kind == "date" else code) not in valid}:
            faults.append(_fault(why, sorted(suspects), values, rules))
    return tuple(faults)


def _codes_among_levels(values: Values, kept: Mask, rules: Rules) -> tuple[Fault, ...]:
    """Levels that are bare numbers are judged as numbers are, and so are a file's negative codes."""
    code_of = {level: code for code, level in values.codes}
    numbers = np.array([as_number(code_of.get(level, level)) for level in values.levels], dtype=np.float64)
    is_bare = np.array([level not in code_of for level in values.levels], dtype=bool)
    doubted = ~np.isnan(numbers) & (is_bare | (numbers < 0))
    if rules.declared.levels or names_a_grouping(rules.name) or not doubted.any():
        return ()
    observed = numbers[values.observed(kept)]
    suspects = _outlying_numbers(observed[~np.isnan(observed)])
    if np.isnan(numbers).sum() > len(numbers) / 2:
        suspects = [number for number in numbers if number < 0 or is_made_up(number)]
    elif {1, 2} <= set(numbers) and not {0, -2} & set(numbers):
        suspects += [-1]
    why = "stands apart from the other levels, like a code for missing"
    return doubted_levels(doubted & np.isin(numbers, suspects), why, values, rules)


def _fault(why: str, suspects: list[float], values: Values, rules: Rules) -> Fault:
    # The cells may be written as 999,0 or 31/12/9999, which `valid` does not take.
    real = [np.datetime64(int(number // 1), "D") if values.kind == "date" else float(number) for number in suspects]
    listed = private(", ".join(map(cell_text, dict.fromkeys(real))))
    return Fault(
        np.isin(values.data, suspects), lambda cells: f"{why}. {rules.settle(cells, cells if cells == '…' else listed)}"
    )


def is_made_up(number: float) -> bool:
    return bool(MADE_UP.fullmatch(cell_text(abs(float(number)))))


def _beyond_gap(values: Floats, counts: Counts, judge: Judge) -> int:
    """The place of the first of the highest few values that stand apart together."""
    for cut in range(max(len(values) - MOST_CODES, 1), len(values)):
        if judge(values[cut:], counts[cut:], values[:cut], counts[:cut]):
            return cut
    return len(values)


def _below_gap(values: Floats, counts: Counts, judge: Judge) -> int:
    """How many of the lowest values stand apart together. The judge gets the values negated."""
    return len(values) - _beyond_gap(-values[::-1], counts[::-1], judge)


@np.errstate(all="ignore")
def _outlying_numbers(observed: Floats) -> list[float]:
    if not len(observed) or not any(end % 1 == 0 or is_made_up(end) for end in (observed.min(), observed.max())):
        return []
    values, counts = np.unique(observed, return_counts=True)
    # Codes at one end would hide those at the other, so made-up negative values are set aside at first.
    start = next((place for place, value in enumerate(values) if value > 0 or not is_made_up(value)), 0)
    high = start + _beyond_gap(values[start:], counts[start:], _are_high_codes)
    low = _below_gap(values[:high], counts[:high], _are_low_codes)
    return [*values[:low], *values[high:]]


def _distances(codes: Floats, others: Floats) -> tuple[float, float, float]:
    """The gap, the range of the other values, and the range of the nearest of them."""
    return codes[0] - others[-1], others[-1] - others[0], others[-1] - others[-NEIGHBOURS:][0]


def _is_short_scale(values: Floats, counts: Counts) -> bool:
    """Whole numbers in a row, of which a longer run may lack one, and a rare symptom's 0 to 3 any."""
    unused = np.ptp(values) + 1 - len(values)
    is_run = unused <= (len(values) > 2) or (values[0] == 0 and values[-1] <= 3)
    return bool(is_run and len(values) <= NEIGHBOURS + 1 and not (values % 1).any() and counts.mean() >= 2)


def _are_high_codes(codes: Floats, uses: Counts, others: Floats, counts: Counts) -> bool:
    """The fewer its rows and the more ordinary its digits, the wider the gap: one 999 may end a skewed column."""
    gap, spread, tail = _distances(codes, others)
    if len(others) < 2 or counts.sum() < FEWEST_OTHERS or gap < 0.1 * abs(codes[0]):
        return False
    if _is_short_scale(others, counts) and codes[0] % 1 == 0 and 7 <= codes[0] <= codes[-1] <= 9:
        if codes[0] == 9 and others.tolist() == [*range(1, 8)]:
            return min(uses[0], counts[-1]) >= 3
        # However few its rows: a scale of 0 to 3 has no tail. Doses of 1, 3 and 9 are real.
        is_common = uses.sum() >= 3 and codes[-1] >= 8
        return (
            uses.sum() <= counts.sum()
            and gap >= (3 if is_common else max(spread, 4))
            and (counts[-1] > 1 or gap >= 2 * spread)
        )
    if all(map(is_made_up, codes)):
        if uses.sum() >= 3:
            return gap > tail and gap > 0.2 * spread
        beyond_skew = others[0] > 0 and codes[0] > 100 and codes[0] / others[-1] > (others[-1] / others[0]) ** 0.75
        return gap > 5 * spread or (gap > spread and (uses.sum() == 2 or beyond_skew))
    # A round number is a dose or a ceiling.
    if (codes % 1).any() or not (codes % 50).any() or codes[-1] < 7 or uses.sum() < 3 or uses.sum() > counts.sum():
        return False
    # A measurement does not stop, then hit one far number again and again.
    is_tied = uses.sum() >= 3 * len(codes) or (np.ptp(codes) < MOST_CODES and uses.max() > 1)
    return bool(is_tied) and len(others) >= NEIGHBOURS and gap > 2 * spread


def _are_low_codes(codes: Floats, uses: Counts, others: Floats, counts: Counts) -> bool:
    """The values come negated. Crossing zero is itself a sign, so a narrower gap will do."""
    gap, spread, tail = _distances(codes, others)
    if len(others) < 2 or counts.sum() < FEWEST_OTHERS or not all(code % 1 == 0 or is_made_up(code) for code in codes):
        return False
    if others[-1] > 0 or codes[0] < 0:
        return _are_high_codes(codes, uses, others, counts)
    step = tail / (len(others[-NEIGHBOURS:]) - 1)
    if codes[0] == 0:
        # Zero is real for most things, but not for a pulse or a height.
        lower, middle, upper = others[np.searchsorted(np.cumsum(counts), np.array([0.25, 0.5, 0.75]) * counts.sum())]
        return (
            len(others) >= NEIGHBOURS
            and 2 <= uses.sum() < counts.sum() / 4
            and gap > tail
            and -middle > 2.5 * (upper - lower)
        )
    if np.isin(-codes, others).all() and codes[-1] == -others[0] and not _is_minus_one(codes, uses, counts):
        # A scale from -3 to 3.
        return False
    if _is_short_scale(others, counts) and others[-1] >= -1 and (gap >= 4 or _is_minus_one(codes, uses, counts)):
        return True
    made_up = all(map(is_made_up, codes))
    if uses.max() == 1 and not (made_up and len(codes) > 1):
        is_far = -others[-1] >= codes[-1] > 1 or gap > (1 if made_up or len(codes) > 1 else 5) * spread
        # Many different numbers that never repeat were measured.
        return is_far and len(codes) <= 3
    return gap > 4 * step or (others[-1] < 0 and gap > 1.5 * step and uses.sum() >= 3 and len(others) > 2)


def _is_minus_one(negated: Floats, uses: Counts, counts: Counts) -> bool:
    """A real -1 is seldom much rarer than every other point of its scale."""
    return negated.tolist() == [1] and 2 * uses[0] <= counts.min()


def in_wrong_century(spans: Floats, rows: Mask) -> tuple[Fault, ...]:
    """The ages that are below zero, in days. A spreadsheet reads a birth in 1928, typed as 28, as one in 2028."""
    negative = rows & (spans < -DAYS_A_YEAR)
    if not negative.any() or np.nanmedian(spans[rows]) < 30 * DAYS_A_YEAR:
        return ()
    question = "gives an age below zero, so its century may be wrong. Correct it, or declare it under `missing`."
    return faults_in(negative, question)


def _placeholder_dates(observed: Floats) -> list[float]:
    if not len(observed) or np.ptp(observed) < 10 * DAYS_A_YEAR:
        return []
    days, counts = np.unique(observed, return_counts=True)
    # The search starts from plausible dates, however many rows the placeholders have.
    first = min(int(np.searchsorted(days, PLAUSIBLE_DAYS[0])), MOST_CODES, len(days) - 1)
    high = first + _beyond_gap(days[first:], counts[first:], partial(_are_placeholders, 1))
    low = _below_gap(days[:high], counts[:high], partial(_are_placeholders, -1))
    return [*days[:low], *days[high:]]


def _are_placeholders(sign: int, days: Floats, uses: Counts, others: Floats, counts: Counts) -> bool:
    gap, spread, tail = _distances(days, others)
    if gap < 10 * DAYS_A_YEAR:
        return False
    if not PLAUSIBLE_DAYS[0] <= sign * days[0] < PLAUSIBLE_DAYS[1]:
        return gap > tail or uses.max() > 2
    is_rare = counts.sum() >= FEWEST_OTHERS and len(others) > 2 and uses.sum() < counts.sum()
    return is_rare and gap > (1 if uses.max() > 1 else 5) * spread
