"""Stacked files, and the visits that `to_long` gathers, compared with one another."""

from collections.abc import Iterator, Mapping
from itertools import compress

import numpy as np

from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.values import Fault, Values
from report_pipeline.data.prepare.long import GatheredColumn
from report_pipeline.data.prepare.slips import CHANCE, FEWEST_VALUES, other_levels, other_scales, other_units
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Question, WorkingColumn, about_rows
from report_pipeline.data.table import Floats, Mask
from report_pipeline.errors import private

MOST_SAMPLED, MOST_LEVELS, MOST_CODE = 2000, 12, 9
SPELLINGS = "levels: {Woman: Female, Female: Female, Male: Male}"


def between_files(column: WorkingColumn, table: WorkingTable, rows: Mask) -> list[Question]:
    """The files that seem to hold the column in another unit or other codes, judged on these rows."""
    if not table.main[1:] or column.files != table.main or not _is_comparable(column, table, rows):
        return []
    judged = column.each_cell_once(rows) & column.values.present
    faults: list[Fault] = []
    # Each visit has its own column in a file, and so may have its own unit.
    step = table.times if isinstance(column, GatheredColumn) else 1
    for at in range(step):
        places = {
            file.name: slice(span.start + at, span.stop, step)
            for file, span in zip(table.main, table.spans, strict=True)
        }
        faults += _slips(column, judged, places, table.main[0].request.options.stack or "", are_visits=False)
    return column.asked(faults)


def between_visits(column: WorkingColumn, table: WorkingTable, rows: Mask) -> list[Question]:
    """The same for the columns that were gathered into this one."""
    layout = table.main[0].request.options.to_long
    if not (layout and isinstance(column, GatheredColumn) and _is_comparable(column, table, rows)):
        return []
    places = {f"'{column.sources[at].name}'": slice(at, None, table.times) for at in sorted(column.sources)}
    return column.asked(_slips(column, rows & column.values.present, places, layout.time, are_visits=True))


def _is_comparable(column: WorkingColumn, table: WorkingTable, rows: Mask) -> bool:
    declared = column.rules.declared
    if declared.differs_by_file or declared.levels or table.is_private(column.name) or names_a_grouping(column.name):
        return False
    # A second spelling has a question of its own.
    return column.values.kind != "date" and not column.spellings(column.values, rows)


def _slips(
    column: WorkingColumn, judged: Mask, places: Mapping[str, slice], key: str, are_visits: bool
) -> Iterator[Fault]:
    """`places` holds each part's rows under its name, and `key` is the column that tells the parts apart."""
    values, names, spans = column.values, list(places), list(places.values())
    parts = [_sample(values.data[span][judged[span]]) for span in spans]
    seen = np.unique(np.concatenate(parts))

    def fault(odd: int, cells: Mask, question: str) -> Fault:
        rows = np.zeros_like(cells)
        rows[spans[odd]] = cells[spans[odd]]
        remedy = f"If they really differ, set {column.rules.setting('differs_by_file: true')}."
        return Fault(rows, lambda _: f"{question} {remedy}")

    if len(seen) <= MOST_LEVELS if values.levels else set(seen) <= {*range(MOST_CODE + 1)}:
        for odd, usual, own, theirs in other_levels(parts, [_level(values, each) for each in seen]):
            # Patients move along a scale, but seldom so that one level takes the place of each.
            if not are_visits or len(own) == len(theirs):
                listed = private(", ".join(_level(values, each) for each in theirs), "other values")
                yield fault(
                    odd,
                    np.isin(values.data, own),
                    f"is not found in {names[usual]}, which has {listed} instead. If they mean the same, give each "
                    f"spelling its level, as in {column.rules.setting(SPELLINGS)}, or recode a file.",
                )
    elif not values.levels:
        # Some programs write 0 for what was not measured. A change from baseline is rightly 0 at the first visit.
        zeros = [place for place, part in enumerate(parts) if not part.all()]
        if not (are_visits and 0 in zeros) and all(
            len(parts[odd]) >= FEWEST_VALUES and not parts[odd].any() for odd in zeros
        ):
            part = "column" if are_visits else "file"
            question = f"is 0 throughout this {part}, and nowhere else. {column.rules.declare_missing('0')}".strip()
            yield from (fault(odd, values.present, question) for odd in zeros)
        paired = [np.where(judged[span], values.data[span], np.nan) for span in spans] if are_visits else []
        for odd, usual, ratio in other_units(paired) if are_visits else other_scales(parts):
            size = private(f"{max(ratio, 1 / ratio):.3g} times as {'large' if ratio > 1 else 'small'} as", "far from")
            yield fault(
                odd,
                values.present,
                f"is among values that are {size} those of {names[usual]}, as if in another unit. Convert the file, or "
                f"use `derive` with a test of {key}.",
            )


def lost_files(column: WorkingColumn, table: WorkingTable, rows: Mask) -> list[Question]:
    """The files that would leave the analysis whole, for want of a column that the others mostly have."""
    if not table.main[1:] or column.rules.declared.differs_by_file:
        return []
    filled = rows & (~np.isnan(column.anonymous) if table.is_private(column.name) else column.values.present)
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


def _sample(part: Floats) -> Floats:
    """At random, since a file may be sorted or may take its levels in turn."""
    return part if len(part) <= MOST_SAMPLED else np.random.default_rng(0).choice(part, MOST_SAMPLED, replace=False)


def _level(values: Values, value: float) -> str:
    return values.levels[int(value)] if values.levels else f"{value:g}"
