"""Stacked files compared with one another. Real sites differ, so only what looks like a slip is queried."""

from collections.abc import Iterator, Sequence
from itertools import compress, product

import numpy as np

from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.values import Fault, Values
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Positions, Question, WorkingColumn, about_rows
from report_pipeline.data.table import Floats, Mask
from report_pipeline.errors import private

# Haemoglobin in g/dl and mmol/l, 1.61, is about the smallest change of unit.
NEW_SCALE, FAR_SCALE = np.log(1.5), np.log(8)
# How many of the files' own SDs of logs must lie between their medians, for each of those ratios.
NEW_SCALE_SDS, FAR_SCALE_SDS = 2.5, 1.5
FEWEST_ROWS, MOST_SAMPLED, MOST_LEVELS, MOST_CODES = 3, 2000, 12, 5
# How rarely files that differ only by chance would show the difference.
CHANCE, CHANCE_SDS = 0.001, 4
SPELLINGS = "levels: {F: Female, Female: Female, M: Male, Male: Male}"


def differences(column: WorkingColumn, table: WorkingTable, rows: Mask) -> list[Question]:
    """The files that seem to hold the column in another unit or other codes, judged on these rows."""
    if not _is_compared(column, table) or column.files != table.main or names_a_grouping(column.name):
        return []
    values = column.values
    if values.kind == "date" or column.rules.declared.levels:
        return []
    judged = column.each_cell_once(rows)
    parts = [values.data[span][judged[span]] for span in table.spans]
    parts = [part[part >= 0] if values.levels else part[~np.isnan(part)] for part in map(_sample, parts)]
    seen = np.unique(np.concatenate(parts))
    name = [file.name for file in table.main]
    faults = []
    if len(seen) <= (MOST_LEVELS if values.levels else MOST_CODES) and (values.levels or set(seen) <= {*range(10)}):
        for file, other, own, theirs in _other_levels(parts, values.levels):
            listed = private(", ".join(_level(values, each) for each in theirs), "other values")
            question = (
                f"is not found in {name[other]}, which has {listed} instead. If they mean the same, give each spelling "
                f"its level, as in {column.rules.setting(SPELLINGS)}, or recode a file. "
            )
            faults.append((file, np.isin(values.data, own), question))
    elif not values.levels:
        for file, other, ratio in _other_scales(parts):
            size = private(f"{max(ratio, 1 / ratio):.3g} times as {'large' if ratio > 1 else 'small'} as", "far from")
            question = (
                f"is among values that are {size} those of {name[other]}, as if in another unit. Convert the file, or "
                f"use `derive` with a test of {table.main[0].request.options.stack}. "
            )
            faults.append((file, values.present, question))
    remedy = f"If the files really differ, set {column.rules.setting('differs_by_file: true')}."
    return column.asked(Fault.saying(own & (table.file_of_row == file), why + remedy) for file, own, why in faults)


def lost_files(column: WorkingColumn, table: WorkingTable, rows: Mask) -> list[Question]:
    """The files that would leave the analysis whole, for want of a column that the others mostly have."""
    if not _is_compared(column, table):
        return []
    filled = rows & column.values.present
    sizes, present = (np.array([np.count_nonzero(flags[span]) for span in table.spans]) for flags in (rows, filled))
    elsewhere = sizes[present > 0].sum()
    share_blank = (elsewhere - present.sum() + 1) / (elsewhere + 2)
    lost = (present == 0) & (share_blank ** (sizes / table.times) < CHANCE) & present.any()
    question = (
        f"has no value of '{column.name}', and nor has any row of its file, which would all be left out. Check the "
        f"export. To go on without them, set {column.rules.setting('differs_by_file: true')}."
    )
    firsts = np.zeros(len(rows), dtype=bool)
    firsts[[span.start + rows[span].argmax() for span in compress(table.spans, lost)]] = True
    return about_rows(firsts, question)


def _is_compared(column: WorkingColumn, table: WorkingTable) -> bool:
    return len(table.main) > 1 and not column.rules.declared.differs_by_file and not table.is_private(column.name)


def _sample(part: Floats) -> Floats:
    """At random, since a file may be sorted or may take its levels in turn."""
    return part if len(part) <= MOST_SAMPLED else np.random.default_rng(0).choice(part, MOST_SAMPLED, replace=False)


def _level(values: Values, value: float) -> str:
    return values.levels[int(value)] if values.levels else f"{value:g}"


def _other_levels(parts: list[Floats], levels: Sequence[str]) -> Iterator[tuple[int, int, Positions, Positions]]:
    """Each file that has levels which the largest lacks, and lacks some that it has, beyond chance or as initials."""
    width = int(max(part.max(initial=0) for part in parts)) + 1
    counts = [np.bincount(part.astype(np.intp), minlength=width) for part in parts]
    # A column with one level in each file describes the file, and one with new levels in each is nested in it.
    files_with = np.count_nonzero(counts, axis=0)
    if all(np.count_nonzero(own) < 2 for own in counts) or (len(parts) > 3 and files_with.max() == 1):
        return
    largest = max(range(len(parts)), key=lambda file: (np.count_nonzero(counts[file]) > 1, len(parts[file])))
    theirs = counts[largest]
    for file, own in enumerate(counts):
        only_own, only_theirs = (own > 0) & (theirs == 0), (theirs > 0) & (own == 0)
        size = own.sum() + theirs.sum()
        chances = (
            _all_within(own.sum(), size, own[only_own].sum()),
            _all_within(theirs.sum(), size, theirs[only_theirs].sum()),
        )
        pairs = product(compress(levels, only_own), compress(levels, only_theirs))
        is_short = any(_abbreviates(*sorted(pair, key=len)) for pair in pairs)
        # Two spellings of one level do not meet in any file.
        meet = any(each[only_own].any() and each[only_theirs].any() for each in counts)
        if (is_short or max(chances) < CHANCE) and not meet:
            yield file, largest, np.flatnonzero(only_own), np.flatnonzero(only_theirs)


def _abbreviates(short: str, word: str) -> bool:
    """As Y does Yes; but not as I does III."""
    return word.isalpha() and not word.isupper() and word.casefold().startswith(short.casefold())


def _all_within(part: int, whole: int, rows: int) -> float:
    """The chance that so many rows, drawn from the whole, all fall in the part."""
    drawn = np.arange(rows)
    return float(np.prod((part - drawn) / (whole - drawn)))


def _other_scales(parts: list[Floats]) -> Iterator[tuple[int, int, float]]:
    """Each file that a wide gap parts from most of the files, while its numbers scatter in proportion to theirs."""
    logs = {file: np.log(part[part > 0]) for file, part in enumerate(parts) if (part >= 0).all()}
    # A dose or a year that hardly varies within a file has no scatter to judge by.
    logs = {file: own for file, own in logs.items() if len(np.unique(own)) >= FEWEST_ROWS}
    centres = {file: np.median(own) for file, own in logs.items()}
    distances = {file: np.sqrt(np.pi / 2) * np.abs(own - centres[file]).sum() for file, own in logs.items()}
    rising = sorted(centres, key=centres.__getitem__)
    for place in range(1, len(rising)):
        odd, usual = rising[place:], rising[:place][::-1]
        if (len(odd), sum(len(logs[file]) for file in odd)) > (len(usual), sum(len(logs[file]) for file in usual)):
            odd, usual = usual, odd
        sizes = np.array([sum(len(logs[file]) - 1 for file in side) for side in (odd, usual)])
        spreads = np.array([sum(distances[file] for file in side) for side in (odd, usual)]) / sizes
        gap, noise = abs(centres[odd[0]] - centres[usual[0]]), np.sqrt(np.sum(1 / sizes))
        needed = max(CHANCE_SDS * noise, FAR_SCALE_SDS if gap > FAR_SCALE else NEW_SCALE_SDS)
        in_proportion = abs(np.log(spreads[0] / spreads[1])) < NEW_SCALE + 2 * noise
        if in_proportion and gap > max(NEW_SCALE, needed * np.average(spreads, weights=sizes)):
            yield from ((file, usual[0], float(np.exp(centres[file] - centres[usual[0]]))) for file in odd)
