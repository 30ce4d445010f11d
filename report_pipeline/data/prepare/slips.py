"""Which parts of a column seem to be in other codes or another unit, rather than really different."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from report_pipeline.data.prepare.working_column import Positions
from report_pipeline.data.table import Floats

# Haemoglobin in g/dl and mmol/l, 1.61, is about the smallest change of unit.
NEW_SCALE, FAR_SCALE = np.log(1.5), np.log(8)
# How many of the files' own SDs of logs must lie between their medians, for each of those ratios.
NEW_SCALE_SDS, FAR_SCALE_SDS = 2.5, 1.5
# Between visits, the ratio and how many SDs of the subjects' own changes. A treatment's effect varies more.
NEW_UNIT, NEW_UNIT_SDS = np.log(2), 10
FEWEST_VALUES, FEWEST_PAIRS = 3, 8
# How rarely parts that differ only by chance would show the difference.
CHANCE, CHANCE_SDS = 0.001, 4


def other_levels(parts: Sequence[Floats], levels: Sequence[str]) -> Iterator[tuple[int, int, Positions, Positions]]:
    """Each part that has levels which the largest lacks, and lacks some that it has, beyond chance."""
    width = int(max(part.max(initial=0) for part in parts)) + 1
    counts = np.array([np.bincount(part.astype(np.intp), minlength=width) for part in parts])
    # A column with one level in each file describes the file. One with new levels in each, as lots L1 to L8, is nested.
    shapes = {re.sub(r"[^\W\d]", "a", re.sub(r"\d+", "0", level)) for level in levels}
    is_numbered = len(shapes) == 1 and "0" in min(shapes)
    is_nested = np.count_nonzero(counts, axis=0).max() == 1 and (len(parts) > 3 or is_numbered)
    if np.count_nonzero(counts, axis=1).max() < 2 or is_nested:
        return
    largest = max(range(len(parts)), key=lambda place: (np.count_nonzero(counts[place]) > 1, len(parts[place])))
    for place, own in enumerate(counts):
        only_own, only_theirs = (own > 0) & (counts[largest] == 0), (counts[largest] > 0) & (own == 0)
        # Two spellings of one level do not meet in any part.
        meet = counts[:, only_own].any(axis=1) & counts[:, only_theirs].any(axis=1)
        sides, size = ((own, only_own), (counts[largest], only_theirs)), own.sum() + counts[largest].sum()
        if not meet.any() and max(_all_within(side.sum(), size, side[only].sum()) for side, only in sides) < CHANCE:
            yield place, largest, np.flatnonzero(only_own), np.flatnonzero(only_theirs)


def _all_within(part: int, whole: int, rows: int) -> float:
    """The chance that so many rows, drawn from the whole, all fall in the part."""
    drawn = np.arange(rows)
    return float(np.prod((part - drawn) / (whole - drawn)))


def other_scales(parts: Sequence[Floats]) -> Iterator[tuple[int, int, float]]:
    """Each file that a wide gap parts from most of the files, while its numbers scatter in proportion to theirs."""
    logs = {file: np.log(np.abs(part[part != 0])) for file, part in enumerate(parts)}
    # A dose or a year that hardly varies within a file has no scatter to judge by. A tiny file borrows the others'.
    logs = {file: own for file, own in logs.items() if len(np.unique(own)) >= min(FEWEST_VALUES, len(parts[file])) > 0}
    centres = {file: np.median(own) for file, own in logs.items()}
    distances = {file: np.sqrt(np.pi / 2) * np.abs(own - centres[file]).sum() for file, own in logs.items()}
    rising = sorted(centres, key=centres.__getitem__)
    for place in range(1, len(rising)):
        odd, usual = rising[place:], rising[:place][::-1]
        if (len(odd), sum(len(logs[file]) for file in odd)) > (len(usual), sum(len(logs[file]) for file in usual)):
            odd, usual = usual, odd
        sizes = np.array([sum(len(logs[file]) - 1 for file in side) for side in (odd, usual)])
        gap = abs(centres[odd[0]] - centres[usual[0]])
        # Where files on one side lie much further apart, the gap is only one more real difference.
        span = max(abs(centres[side[0]] - centres[side[-1]]) for side in (odd, usual))
        if sizes.sum() < FEWEST_VALUES or gap <= np.clip(span / 2, NEW_SCALE, FAR_SCALE):
            continue
        sums = np.array([sum(distances[file] for file in side) for side in (odd, usual)])
        noise = np.sqrt(np.sum(1 / np.maximum(sizes, 1)))
        needed = max(CHANCE_SDS * noise, FAR_SCALE_SDS if gap > FAR_SCALE else NEW_SCALE_SDS)
        in_proportion = sizes.min() < 2 or (sums.all() and np.ptp(np.log(sums / sizes)) < NEW_SCALE + 2 * noise)
        if in_proportion and gap > needed * sums.sum() / sizes.sum():
            yield from ((file, usual[0], float(np.exp(centres[file] - centres[usual[0]]))) for file in odd)


def other_units(visits: Sequence[Floats]) -> Iterator[tuple[int, int, float]]:
    """Each visit at which all the subjects' values jump by nearly one factor. The subjects are in the same order."""
    for (before, earlier), (after, later) in pairwise(enumerate(visits)):
        both = (earlier > 0) & (later > 0)
        if len(changes := np.log(later[both]) - np.log(earlier[both])) >= FEWEST_PAIRS:
            centre = np.median(changes)
            # A planned dose or day has no scatter at all.
            scatter = 1.48 * np.median(np.abs(changes - centre))
            if scatter > 1e-9 and abs(centre) > max(NEW_UNIT, NEW_UNIT_SDS * scatter):
                yield after, before, float(np.exp(centre))
