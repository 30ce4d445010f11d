"""Rows that sum up others. One is dropped when its caption and its arithmetic agree; either alone is a question."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import AVERAGES, STATISTICS, Block, Floats
from report_pipeline.data.layout.odd_rows import odd_rows
from report_pipeline.data.layout.uncaptioned import FOOT_ROWS, computed_rows, row_of
from report_pipeline.data.parse.cells import distinct, is_text, matches
from report_pipeline.data.parse.values import Fault, Values
from report_pipeline.data.table import Mask, Request, Table

SUM = r"(sub-?)?(totals?|totaa?le?|sum|summe|somme|gesamt|insgesamt|overall)"
AVERAGE = r"(mean|average|avg|median|mittelwert|moyenne)"
OTHER = r"n|count|s\.?d|sem?|cv|st(d|andard)?\.? ?(dev(iation)?|error)?|var(iance)?|(min|max)(imum)?|range|iqr|q[13]"
ENDING = r"\W*(\(.*\))?\W*$"
CAPTION = rf"(?i)\b({SUM}|{AVERAGE}|all)\b|^\W*({OTHER}|(25|50|75) ?%){ENDING}"
# The other captions are as often a name or a level, such as Max, ALL or Total hip replacement.
CLEAR_CAPTION = re.compile(rf"(?i)^\W*(\w+[ -]+){{0,2}}({SUM}|{AVERAGE}){ENDING}|^\W*{AVERAGE}\b")
OPENING = re.compile(rf"(?i)\b({SUM}|{AVERAGE}|all)\b")
SAMPLE_CAPTIONS = 40


@np.errstate(all="ignore")
def find_totals(table: Table, typed: Mapping[str, Values], request: Request) -> tuple[Mask, tuple[Fault, ...]]:
    """The rows to drop, and the questions about those in doubt."""
    dropped, unconfirmed = np.zeros((2, len(table.rows)), dtype=bool)
    if request.options.totals == "keep":
        return dropped, ()
    numbers = [values.data for values in typed.values() if values.kind == "numeric"]
    texts = [column.cells for name, column in table.columns.items() if _may_hold_captions(typed.get(name))]
    texts = list(filter(is_text, (*texts, *table.margin)))
    captions = {row: text for cells in texts for row, text in _captions(cells, numbers, table.rows).items()}
    for row, agrees in _checked(captions, numbers, table.rows):
        (dropped if agrees else unconfirmed)[row] = True
    known = dropped | unconfirmed
    computed = computed_rows(numbers, known, table.rows)
    # Under a confirmed caption, the statistics that close the table need no caption of ours.
    closing = np.logical_and.accumulate((dropped | computed)[::-1])[::-1]
    if dropped[closing][:1].any():
        dropped, computed = dropped | closing, computed & ~closing
    labels = [table.columns[name].cells for name, values in typed.items() if values.kind == "categorical"]
    odd = np.zeros_like(known)
    for cells in (*texts, *filter(is_text, labels)):
        odd |= odd_rows(cells, numbers, dropped | unconfirmed | computed, table.rows)
    doubts = {
        "is captioned as a summary, though its numbers are not those of the other rows": unconfirmed,
        "equals the sum or the mean of other rows": computed,
        "is labelled unlike the subjects, and seems to sum them up": odd,
    }
    if request.options.totals == "drop":
        return np.logical_or.reduce([dropped, *doubts.values()]), ()
    remedy = "Set `data: {totals: drop}` if it is a totals row, or `data: {totals: keep}` if it is a subject"
    if dropped.any():
        remedy += f", having deleted the totals in row {', '.join(map(str, table.rows[dropped][:FOOT_ROWS]))}"
    return dropped, tuple(Fault.saying(rows, f"{why}. {remedy}.") for why, rows in doubts.items() if rows.any())


def _may_hold_captions(values: Values | None) -> bool:
    return values is None or bool(values.faults) or any(re.search(CAPTION, level) for level in values.levels)


def _captions(cells: pa.ChunkedArray, numbers: list[Floats], rows: NDArray[np.int64]) -> dict[int, str]:
    """The captions in a column, by row, without the levels and names that only sound like one."""
    mentions = np.flatnonzero(matches(cells, CAPTION))
    if not len(mentions):
        return {}
    found = dict(zip(mentions.tolist(), cells.take(mentions).to_pylist(), strict=True))
    uses = Counter(found.values())
    if _cannot_be_level(cells, mentions):
        uses = Counter(uses.keys())
    sample = [*list(found)[:SAMPLE_CAPTIONS], *list(found)[-FOOT_ROWS:]]
    agreeing = {row for row, agrees in _checked(found, numbers, rows, sorted(set(sample))) if agrees}
    tried, passed = Counter(found[row] for row in set(sample)), Counter(found[row] for row in agreeing)
    usual = 2 * len(agreeing) > len(set(sample))
    kept: dict[int, str] = {}
    for row, text in found.items():
        confirmed = 2 * passed[text] > tried[text] if text in tried else usual
        if OPENING.search(text):
            is_caption = confirmed or (uses[text] == 1 and bool(CLEAR_CAPTION.search(text)))
        else:
            is_caption = row - 1 in kept and (confirmed or uses[text] == 1)
        if is_caption:
            kept[row] = text
    # A count or a minimum may stand above its mean.
    for row in sorted(agreeing, reverse=True):
        if row + 1 in kept and passed[found[row]] == tried[found[row]]:
            kept[row] = found[row]
    return kept


def _cannot_be_level(cells: pa.ChunkedArray, mentions: NDArray[np.intp]) -> bool:
    """Whether every other row has a name of its own, or these rows only ever stand where a group ends."""
    labels = distinct(cells).positions
    others = np.delete(labels, mentions)
    if len(others) <= 2 * len(mentions):
        return False
    changes = np.flatnonzero(np.diff(others)) + 1
    ends = mentions - np.arange(len(mentions))
    in_groups = len(changes) + 1 == len(np.unique(others)) > 1 and np.isin(ends, [*changes, len(others)]).all()
    return bool(in_groups and (len(np.unique(ends)) > 1 or len(changes) + 1 == len(others)))


def _checked(
    captions: Mapping[int, str], numbers: list[Floats], rows: NDArray[np.int64], only: list[int] | None = None
) -> Iterator[tuple[int, bool]]:
    """Each captioned row, and whether it sums up the subjects above it, those below it, or all of them."""
    if not captions:
        return
    is_subject = np.ones(len(rows), dtype=bool)
    is_subject[list(captions)] = False
    subjects = np.flatnonzero(is_subject)
    everyone = Block(numbers, subjects)
    # Captions and blank rows part the subjects into groups.
    starts = np.r_[0, np.flatnonzero(np.diff(subjects) > 1) + 1, len(subjects)]
    edges = np.union1d(starts, np.flatnonzero(np.diff(rows[subjects]) > 1) + 1)
    for row in only or sorted(captions):
        place = int(np.searchsorted(subjects, row))
        spans = {(0, place)} if row >= len(rows) - FOOT_ROWS else set()
        for bounds in (starts, edges):
            at = int(np.searchsorted(bounds, place))
            spans |= {(bounds[max(at - 1, 0)], place), (place, bounds[min(at + 1, len(bounds) - 1)])}
        blocks = [everyone, *(Block(numbers, subjects[start:end]) for start, end in spans)]
        own = row_of(numbers, row)
        yield row, any(_agrees(captions[row], own, block) for block in blocks)


def _agrees(caption: str, own: Floats, block: Block) -> bool:
    if np.isnan(own).all():
        return bool(CLEAR_CAPTION.search(caption))
    if not OPENING.search(caption):
        return block.gives(own, STATISTICS)
    if block.is_summed_by(own):
        return True
    # A subject may be average by chance, above all in a single column.
    is_named = re.search(rf"(?i)\b{AVERAGE}\b", caption) and (~np.isnan(own)).sum() > 1
    return block.gives(own, AVERAGES) and bool(is_named or block.has_fewer_digits(own))
