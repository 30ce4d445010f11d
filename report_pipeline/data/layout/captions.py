"""Words such as Total and Mean that caption a summary row, and whether the row's numbers bear them out."""

import re
from collections import Counter, defaultdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from report_pipeline.data.layout.computed import AVERAGES, STATISTICS
from report_pipeline.data.layout.subjects import FOOT_ROWS, Subjects
from report_pipeline.data.parse.cells import distinct, has_letters, matches
from report_pipeline.data.table import Floats

SUM = r"(sub-?)?(totals?|totaa?le?|sum|summe|somme|gesamt|insgesamt|overall)"
AVERAGE = r"(mean|average|avg|median|mittelwert|moyenne)"
OTHER = r"n|count|s\.?d|sem?|cv|st(d|andard)?\.? ?(dev(iation)?|error)?|var(iance)?|(min|max)(imum)?|range|iqr|q[13]"
ENDING = r"\W*(\(.*\))?\W*$"
# These can caption a row alone. The other statistics count only next to one of them.
MAIN_WORD = rf"(?i)\b({SUM}|{AVERAGE}|all)\b"
CAPTION = rf"{MAIN_WORD}|^\W*({OTHER}|(25|50|75) ?%){ENDING}"
# The other captions are as often a name or a level, such as Max, ALL or Total hip replacement.
CLEAR_CAPTION = re.compile(rf"(?i)^\W*(\w+[ -]+){{0,2}}({SUM}|{AVERAGE}){ENDING}|^\W*{AVERAGE}\b")


def captions_in(cells: pa.ChunkedArray, numbers: list[Floats], rows: NDArray[np.int64]) -> dict[int, str]:
    """The captions in a column, by row. A word is a level or a name, unless most of its rows agree or end a group."""
    if not has_letters(cells) or not (mentions := matches(cells, CAPTION)).any():
        return {}
    found = dict(zip(np.flatnonzero(mentions).tolist(), cells.filter(mentions).to_pylist(), strict=True))
    subjects, uses = Subjects(numbers, rows, list(found)), Counter(found.values())
    main_words = {text: word[0].lower() for text in uses if (word := re.search(MAIN_WORD, text))}
    rows_by_word = defaultdict(list)
    for row, text in found.items():
        rows_by_word[main_words.get(text, text)].append(row)

    ends_group = subjects.ends_group(distinct(cells).positions, mentions)
    confirmed: set[int] = set()
    likely: set[int] = set()
    for own in rows_by_word.values():
        sample = list(filter(subjects.has_numbers, own[:: len(own) // FOOT_ROWS + 1]))
        if 2 * sum(agrees(found[row], row, subjects) for row in sample) > len(sample):
            confirmed.update(own)
        is_apart = ends_group[own].all() and (np.diff(own) > 1).all()
        likely.update(row for row in own if is_apart or uses[found[row]] == 1)

    kept: set[int] = set()
    for row in sorted(confirmed | likely):
        if found[row] in main_words:
            if row in confirmed or CLEAR_CAPTION.search(found[row]):
                kept.add(row)
        elif row - 1 in kept:
            kept.add(row)
    # A count or a minimum may stand above its mean.
    for row in sorted(confirmed, reverse=True):
        if row + 1 in kept:
            kept.add(row)
    return {row: found[row] for row in kept}


def agrees(caption: str, row: int, subjects: Subjects) -> bool:
    """Whether the row's numbers are a statistic of some group, of the kind that its caption says."""
    if not subjects.has_numbers(row):
        return bool(CLEAR_CAPTION.search(caption))
    groups = subjects.compared(row)
    if not re.search(MAIN_WORD, caption):
        return any(group.is_total() or group.gives(STATISTICS) for group in groups)
    says_average = re.search(rf"(?i)\b{AVERAGE}\b", caption)
    for group in groups:
        if group.is_total():
            return True
        # A subject may be average by chance, above all in a single column.
        if group.gives(AVERAGES) and ((says_average and len(group.stated) > 1) or group.has_more_digits()):
            return True
    return False
