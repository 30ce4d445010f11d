"""Rows that sum up others. One is dropped when its caption and its arithmetic agree; either alone is a question."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import AVERAGES, DEVIATIONS, STATISTICS, Floats, Statistic
from report_pipeline.data.layout.subjects import FEWEST_ADDENDS, FOOT_ROWS, Subjects
from report_pipeline.data.parse.cells import distinct, has_letters, is_text, matches
from report_pipeline.data.parse.values import Fault, Values
from report_pipeline.data.table import Mask, Request, Table

SUM = r"(sub-?)?(totals?|totaa?le?|sum|summe|somme|gesamt|insgesamt|overall)"
AVERAGE = r"(mean|average|avg|median|mittelwert|moyenne)"
OTHER = r"n|count|s\.?d|sem?|cv|st(d|andard)?\.? ?(dev(iation)?|error)?|var(iance)?|(min|max)(imum)?|range|iqr|q[13]"
ENDING = r"\W*(\(.*\))?\W*$"
OPENING = rf"(?i)\b({SUM}|{AVERAGE}|all)\b"
CAPTION = rf"{OPENING}|^\W*({OTHER}|(25|50|75) ?%){ENDING}"
# The other captions are as often a name or a level, such as Max, ALL or Total hip replacement.
CLEAR_CAPTION = re.compile(rf"(?i)^\W*(\w+[ -]+){{0,2}}({SUM}|{AVERAGE}){ENDING}|^\W*{AVERAGE}\b")
# Summaries without captions are made by hand, so a long table or a large group ends the search for them.
MOST_ROWS, LARGEST_GROUP, MOST_LEVELS, MOST_ODD_ROWS = 20_000, 500, 12, 60
# How rarely a subject would have a row's numbers, for it to be doubted: with an odd label, and with a usual one.
UNLIKELY, RARE = 0.03, 0.003


@np.errstate(all="ignore")
def find_totals(table: Table, typed: Mapping[str, Values], request: Request) -> tuple[Mask, tuple[Fault, ...]]:
    """The rows to drop, and the questions about those in doubt."""
    dropped, rows = np.zeros(len(table.rows), dtype=bool), table.rows
    if request.options.totals == "keep" or not len(rows):
        return dropped, ()
    numbers = [values.data for values in typed.values() if values.kind == "numeric"]
    texts = [column.cells for name, column in table.columns.items() if _may_hold_labels(typed.get(name), len(rows))]
    texts = list(filter(is_text, (*texts, *table.margin)))
    captions = {row: text for cells in texts for row, text in _captions(cells, numbers, rows).items()}
    subjects = Subjects(numbers, rows, list(captions))
    dropped[[row for row, text in captions.items() if _agrees(text, row, subjects)]] = True
    unconfirmed = ~subjects.mask & ~dropped
    computed, odd = _uncaptioned(subjects, texts if len(rows) <= MOST_ROWS else [])
    # Under a confirmed caption, the statistics that close the table need no caption of ours.
    closing = len(rows) - np.argmin((dropped | computed)[::-1])
    if dropped[closing : closing + 1].any():
        dropped[closing:], computed[closing:] = True, False
    doubts = {
        "is captioned as a summary, though its numbers are not those of the other rows": unconfirmed,
        "equals the sum or the mean of other rows": computed,
        "is labelled unlike the subjects, and seems to sum them up": odd,
    }
    if request.options.totals == "drop":
        return np.logical_or.reduce([dropped, *doubts.values()]), ()
    remedy = "Set `data: {totals: drop}` if it is a totals row, or `data: {totals: keep}` if it is a subject"
    if dropped.any():
        remedy += f", having deleted the totals in row {', '.join(map(str, rows[dropped][:FOOT_ROWS]))}"
    return dropped, tuple(Fault.saying(rows, f"{why}. {remedy}.") for why, rows in doubts.items() if rows.any())


def _may_hold_labels(values: Values | None, size: int) -> bool:
    if values is None or values.faults:
        return True
    return any(size <= MOST_ROWS or re.search(CAPTION, level) for level in values.levels)


def _captions(cells: pa.ChunkedArray, numbers: list[Floats], rows: NDArray[np.int64]) -> dict[int, str]:
    """The captions in a column, by row. A word is a level or a name, unless most of its rows agree or end a group."""
    if not has_letters(cells) or not (mentions := matches(cells, CAPTION)).any():
        return {}
    found = dict(zip(np.flatnonzero(mentions).tolist(), cells.filter(mentions).to_pylist(), strict=True))
    subjects, uses, by_word = Subjects(numbers, rows, list(found)), Counter(found.values()), defaultdict(list)
    words = {text: re.search(OPENING, text) for text in uses}
    for row, text in found.items():
        by_word[word[0].lower() if (word := words[text]) else text].append(row)
    ends = _ends_group(distinct(cells).positions, mentions, subjects.edges)
    confirmed: set[int] = set()
    likely: set[int] = set()
    for own in by_word.values():
        sample = list(filter(subjects.has_numbers, own[:: len(own) // FOOT_ROWS + 1]))
        if 2 * sum(_agrees(found[row], row, subjects) for row in sample) > len(sample):
            confirmed.update(own)
        is_apart = ends[own].all() and (np.diff(own) > 1).all()
        likely.update(row for row in own if is_apart or uses[found[row]] == 1)
    kept: dict[int, str] = {}
    for row in sorted(confirmed | likely):
        if (row in confirmed or CLEAR_CAPTION.search(found[row])) if words[found[row]] else row - 1 in kept:
            kept[row] = found[row]
    # A count or a minimum may stand above its mean.
    for row in sorted(confirmed, reverse=True):
        if row + 1 in kept:
            kept[row] = found[row]
    return kept


def _agrees(caption: str, row: int, subjects: Subjects) -> bool:
    if not subjects.has_numbers(row):
        return bool(CLEAR_CAPTION.search(caption))
    if not re.search(OPENING, caption):
        return any(group.is_total() or group.gives(STATISTICS) for group in subjects.compared(row))
    is_named = re.search(rf"(?i)\b{AVERAGE}\b", caption)
    # A subject may be average by chance, above all in a single column.
    return any(
        group.is_total() or (group.gives(AVERAGES) and ((is_named and group.stated[1:]) or group.has_more_digits()))
        for group in subjects.compared(row)
    )


def _ends_group(labels: NDArray[np.int32], marked: Mask, edges: NDArray[np.intp]) -> Mask:
    """Which marked rows are followed by a blank row, the table's end or a label that is new."""
    others = np.flatnonzero(~marked)
    is_new = np.r_[labels[others] > np.maximum.accumulate(np.r_[-1, labels[others]])[:-1], True]
    place = np.cumsum(~marked)
    next_edge = edges[np.searchsorted(edges, np.arange(len(marked)), "right")]
    return marked & (place >= FEWEST_ADDENDS) & (is_new[place] | (next_edge <= np.r_[others, len(marked)][place]))


def _odd_labels(texts: Sequence[pa.ChunkedArray], edges: NDArray[np.intp], foot: int) -> tuple[Mask, Mask, list[Mask]]:
    """The rows that end a group with a blank or rare label, those below the last identifier, and each level's rows."""
    size = edges[-1]
    odd, unnamed, levels = np.zeros(size, dtype=bool), np.zeros(size, dtype=bool), []
    for words in map(distinct, texts):
        labels = words.positions
        # P001 and P017 have one shape.
        shapes = distinct(pa.chunked_array([pc.replace_substring_regex(words.texts, r"\d+", "0").take(labels)]))
        blank = matches(words.texts, "^$")[labels]
        rare = blank | (shapes.counts[shapes.positions] == 1)
        if 0 < rare.sum() <= min(MOST_ODD_ROWS, size / 3):
            odd |= _ends_group(labels, rare, edges)
        is_unlike = shapes.counts.max() >= foot and shapes.positions[0] not in shapes.positions[foot:]
        unnamed[foot:] |= len(np.unique(labels[:foot])) == foot and (blank[foot:].all() or is_unlike)
        if len(usual := np.unique(labels[~rare])) <= MOST_LEVELS:
            levels += [labels == level for level in usual]
    return odd, unnamed, levels


def _uncaptioned(subjects: Subjects, texts: Sequence[pa.ChunkedArray]) -> tuple[Mask, Mask]:
    """The rows that give a group's statistics too exactly for chance: those with usual labels, and with odd ones."""
    size, edges, mask = subjects.size, set(subjects.edges.tolist()), subjects.mask
    computed, found_odd, near = np.zeros((3, size), dtype=bool)
    foot, first_odd = max(size - FOOT_ROWS, 0), 0
    # The rows from here stand apart at the end, and may sum up each level under its own label.
    apart = subjects.edges[-2] if texts and max(foot, FEWEST_ADDENDS) < subjects.edges[-2] else size
    odd, unnamed, levels = _odd_labels(texts, subjects.edges, apart)
    odd_places = np.count_nonzero(odd[1:] & ~odd[:-1])
    for row in (*range(min(foot, MOST_ROWS)), *range(foot, size)) if subjects.numbers else ():
        follows = row > 0 and not mask[row - 1]
        first_odd = first_odd if row and odd[row - 1] else row
        if row == foot or (row > foot and follows):
            near[row:] |= subjects.running_matches(0, row, size)
        if not mask[row] or (unnamed[row] and subjects.has_numbers(row)):
            found_odd[row] = mask[row]
        elif near[row] or follows or not row or odd[row] or row >= apart:
            # The more places a match could turn up in, the rarer it must be.
            at_end = row + 1 in edges or (row >= foot if follows else row in edges)
            places = 1 if at_end else min(size, LARGEST_GROUP) if mask[:row].all() else len(STATISTICS)
            computed[row] = _chance(subjects, row, STATISTICS if follows else [np.mean], row) < RARE / places
            if (odd[row] or row >= apart) and not computed[row]:
                # The odd rows just above it may be subjects, or statistics that we do not know.
                chance = min(_chance(subjects, row, STATISTICS, end, [mask, *levels]) for end in {first_odd, row})
                limit = UNLIKELY / odd_places if odd[row] else RARE
                found_odd[row] = chance < (1 if follows and (odd[row] or not mask[apart]) else limit)
        mask[row] &= not (computed[row] or found_odd[row])
        if mask[row] and (follows or row in edges):
            # A group starts here.
            end = min(row + LARGEST_GROUP, size)
            near[row + 1 : end] |= subjects.running_matches(row, row + 1, end)
    return computed, found_odd


def _chance(subjects: Subjects, row: int, tried: Sequence[Statistic], end: int, levels: Sequence[Mask] = ()) -> float:
    """The chance of a subject's matching a group as the row does, with any SD under it; 1 if it matches none."""
    chances = [1.0]
    for group in subjects.compared(row, end, levels):
        if group.size >= FEWEST_ADDENDS and (group.is_total() or group.gives(tried)):
            below = subjects.compared(row + 1, end) if row and row + 1 < subjects.size else ()
            chances.append(group.chance() * min((sd.chance() for sd in below if sd.gives(DEVIATIONS)), default=1))
    return min(chances)
