"""Summary rows without a caption: those that give a group's statistics too exactly for chance."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.data.layout.computed import AVERAGES, DEVIATIONS, STATISTICS, Statistic
from report_pipeline.data.layout.subjects import FEWEST_ADDENDS, FOOT_ROWS, Subjects
from report_pipeline.data.parse.cells import NUMBER_MARKERS, distinct, matches
from report_pipeline.data.table import Mask

# Such rows are made by hand, so a long table or a large group ends the search for them.
MOST_ROWS, LARGEST_GROUP, MOST_LEVELS, MOST_ODD_ROWS = 20_000, 500, 12, 60
FOOT_LABELS = 4
# How rarely a subject would have a row's numbers, for it to be doubted: with an odd label, and with a usual one.
UNLIKELY, RARE = 0.03, 0.003


def uncaptioned_summaries(
    subjects: Subjects, texts: Sequence[pa.ChunkedArray], others: Collection[pa.ChunkedArray]
) -> tuple[Mask, Mask]:
    """Those found by their numbers alone, and those found with an odd label's help. Each stops being a subject.

    `others` are the columns that the config does not use.
    """
    size, edges, is_subject = subjects.size, set(subjects.edges.tolist()), subjects.mask
    by_numbers, by_label, matches_running = np.zeros((3, size), dtype=bool)
    if not subjects.numbers:
        return by_numbers, by_label
    foot, last_block = max(size - FOOT_ROWS, 0), subjects.edges[-2]
    # The rows from here stand apart at the end, and may sum up each level under its own label.
    apart = last_block if texts and last_block > max(foot, FEWEST_ADDENDS) else size
    odd, unnamed, levels = _odd_labels(texts, subjects, apart)
    odd_runs = np.count_nonzero(odd[1:] & ~odd[:-1])
    first_odd = searched_to = 0
    marked = edges.union(np.flatnonzero(odd[:MOST_ROWS] | ~np.roll(is_subject[:MOST_ROWS], 1)).tolist())
    for row in chain(range(min(foot, MOST_ROWS)), range(foot, size)):
        if searched_to < row < foot and row not in marked:
            continue
        under_summary = row > 0 and not is_subject[row - 1]
        stands_out = odd[row] or row >= apart
        if row and not odd[row - 1]:
            first_odd = row
        if row == foot or (row > foot and under_summary):
            matches_running[row:] |= subjects.running_matches(0, row, size)
        if not is_subject[row]:
            continue
        if unnamed[row] and subjects.has_numbers(row):
            by_label[row] = True
        elif row == 0 or matches_running[row] or under_summary or stands_out:
            labelled = partial(_is_labelled_as_subject, row, (*texts, *others), by_level=not stands_out)
            chance = _chance(subjects, row, STATISTICS if under_summary else [np.mean], row, labelled)
            by_numbers[row] = chance < RARE / _places(subjects, row, edges, under_summary)
            if stands_out and not by_numbers[row]:
                # The odd rows just above it may be subjects, or statistics that we do not know.
                groups = [is_subject, *levels]
                # In a single column, some subject is always the least or the greatest.
                tried = STATISTICS if under_summary or subjects.numbers[1:] else AVERAGES
                chance = min(_chance(subjects, row, tried, end, labelled, groups) for end in {first_odd, row})
                limit = UNLIKELY / odd_runs if odd[row] else RARE
                any_match_counts = under_summary and (odd[row] or not is_subject[apart])
                by_label[row] = chance < (1 if any_match_counts else limit)
        if by_numbers[row] or by_label[row]:
            is_subject[row], searched_to = False, max(searched_to, row + 1)
        elif under_summary or row in edges:
            # A group starts here.
            searched_to = end = min(row + LARGEST_GROUP, size)
            matches_running[row + 1 : end] |= subjects.running_matches(row, row + 1, end)
    return by_numbers, by_label


def _places(subjects: Subjects, row: int, edges: Collection[int], under_summary: bool) -> int:
    """In how many places a match like this row's could have turned up. The more, the rarer it must be."""
    is_set_off = row >= subjects.size - FOOT_ROWS if under_summary else row in edges
    if is_set_off or row + 1 in edges:
        return 1
    return min(subjects.size, LARGEST_GROUP) if subjects.mask[:row].all() else len(STATISTICS)


def _chance(
    subjects: Subjects,
    row: int,
    tried: Sequence[Statistic],
    end: int,
    labelled: Callable[[], bool],
    levels: Sequence[Mask] = (),
) -> float:
    """The chance of a subject's matching a group as the row does, with any SD under it; 1 if it matches none."""
    chances = [1.0]
    for group in subjects.compared(row, end, levels):
        if group.size >= FEWEST_ADDENDS and (group.is_total() or group.gives(tried)):
            if not (group.is_total() or group.has_more_digits()) and labelled():
                continue
            below = subjects.compared(row + 1, end) if 0 < row < subjects.size - 1 else ()
            chances.append(group.chance() * min((sd.chance() for sd in below if sd.gives(DEVIATIONS)), default=1))
    return min(chances)


def _is_labelled_as_subject(row: int, columns: Sequence[pa.ChunkedArray], by_level: bool) -> bool:
    """Whether the row has what no arithmetic gives: an identifier like the others, or else a usual level."""
    for cells in columns:
        words = distinct(cells[max(row - LARGEST_GROUP, 0) : row + LARGEST_GROUP])
        own = words.positions[min(row, LARGEST_GROUP)]
        shapes = pc.replace_substring_regex(words.texts, r"\d+", "0")
        shape, is_unique = shapes[own].as_py(), len(words.texts) == len(words.positions)
        if not re.search(r"[^\W\d]", shape):
            digits = words.texts.to_pylist()
            if is_unique and all(map(str.isdecimal, digits)) and digits == sorted(digits, key=int):
                return True
        elif (by_level and words.counts[own] > 1 and shape.lower() not in NUMBER_MARKERS) or (
            is_unique and len(shapes.unique()) == 1
        ):
            return True
    return False


def _odd_labels(texts: Sequence[pa.ChunkedArray], subjects: Subjects, apart: int) -> tuple[Mask, Mask, list[Mask]]:
    """The rows that end a group with a blank or rare label, those below the last identifier, and each level's rows."""
    odd, unnamed = np.zeros((2, subjects.size), dtype=bool)
    levels = []
    for words in map(distinct, texts):
        labels = words.positions
        # P001 and P017 have one shape.
        shapes = distinct(pa.chunked_array([pc.replace_substring_regex(words.texts, r"\d+", "0").take(labels)]))
        blank = matches(words.texts, "^$")[labels]
        rare = blank | (shapes.counts[shapes.positions] == 1)
        if 0 < rare.sum() <= min(MOST_ODD_ROWS, subjects.size / 3):
            # Among names and levels many are rare, so a word counts only at the end of a block.
            at_end = np.isin(np.arange(subjects.size), subjects.edges[:, None] - np.arange(1, FOOT_LABELS + 1))
            odd |= subjects.ends_group(labels, rare) & (blank | at_end)
        are_identifiers = len(np.unique(labels[:apart])) == apart
        changes_shape = shapes.counts.max() >= apart and shapes.positions[0] not in shapes.positions[apart:]
        unnamed[apart:] |= are_identifiers and (blank[apart:].all() or changes_shape)
        if len(usual := np.unique(labels[~rare])) <= MOST_LEVELS:
            levels += [labels == level for level in usual]
    return odd, unnamed, levels
