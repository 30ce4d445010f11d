"""Which row of a joined file is each row's partner. A join loses no row and doubles none."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from report_pipeline.config.data import JoinConfig
from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.cells import PROBE_CELLS, as_number, as_text, is_text, matches
from report_pipeline.data.parse.dates import DATE, SECONDS_A_DAY
from report_pipeline.data.parse.identifiers import as_keys
from report_pipeline.data.parse.values import Values
from report_pipeline.data.prepare.questions import raise_anywhere
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import File, Positions, WorkingColumn
from report_pipeline.data.table import Floats, Mask
from report_pipeline.errors import DataError

Key: TypeAlias = NDArray[np.int64] | pa.Array
# Codes may run up to this many times the count of rows.
SPAREST = 4
# Punctuation, its absence beside a letter, and leading zeros.
LOOSENINGS = ((r"[^\pL\pN]+", " "), (r"(\pL) | (\pL)|^ | $", r"\1\2"), (r"(^|\D)0+(\d)", r"\1\2"))


def matched(ours: WorkingTable, file: File, entry: JoinConfig) -> File:
    """The file, knowing for each of our rows the position of its own row with the same key."""
    theirs = WorkingTable((replace(file, name=""),))
    for name in (*entry.by.values(), *file.request.columns):
        theirs.add(name, theirs.main)
    size = len(ours.rows)
    keys = [_key((ours, left), (theirs, right), entry) for left, right in entry.by.items()]
    codes = _codes([_loosened(key) for key in keys] if entry.keys == "loose" else keys)
    if (codes[:size] < 0).any():
        raise_anywhere(ours, (question for name in entry.by for question in ours.columns[name].unfilled()))
    position_of = _positions(codes[size:], codes.max(), last=entry.repeats == "last")
    partners = position_of[codes[:size]].astype(np.intp)
    for name, key in zip(entry.by, keys, strict=True):
        # A visit of 0 or 99 beside the subject is no placeholder.
        if not keys[1:] or names_a_grouping(name) or ours.is_private(name):
            own = _codes_of_one(key)[:size] if keys[1:] else codes[:size]
            raise_anywhere(ours, ours.columns[name].placeholders(own), partners >= 0)
    if np.count_nonzero(codes[size:] >= 0) > np.count_nonzero(position_of >= 0):
        repeats = np.where(codes[size:] < 0, np.arange(len(theirs.rows)), position_of[codes[size:]])
        _check_repeats(theirs, repeats, partners, entry)
        file = replace(file, repeats=repeats, is_averaged=entry.repeats == "mean")
    if entry.keys is None and (partners < 0).any() and any(isinstance(key, pa.Array) for key in keys):
        _refuse_near_misses(keys, partners, ours, theirs.rows)
    if (partners < 0).all():
        raise DataError(
            f"no row has a partner by {', '.join(entry.by)}. Check that `by` names the same thing in both files, "
            "and that both write it in the same way."
        )
    return replace(file, partners=partners)


def same_cells(ours: WorkingColumn, theirs: WorkingColumn, places: Positions | slice = slice(None)) -> Mask:
    """Whether each row says the same in our column as at its place in theirs. 4.5 and 4.50 do."""
    first, second = np.split(_codes([_text_key((ours, theirs), exact=False)]), 2)
    same = first == second[places]
    if same.all() or names_a_grouping(ours.name) or not ours.values.kind == theirs.values.kind != "categorical":
        return same
    return same | (ours.values.data == theirs.values.data[places])


def _key(ours: tuple[WorkingTable, str], theirs: tuple[WorkingTable, str], entry: JoinConfig) -> Key:
    """Our key and then theirs. As whole numbers, -1 is a blank; as text, null is."""
    columns = [table.columns[name] for table, name in (ours, theirs)]
    if any(map(_may_be_dates, columns)) and all(column.values.kind == "date" for column in columns):
        for (table, _), column in zip((ours, theirs), columns, strict=True):
            raise_anywhere(table, column.questions(column.values, None))
        if columns[0].values.is_monthly != columns[1].values.is_monthly:
            raise DataError(
                f"the key '{ours[1]}' gives a day in one file, and only a year and a month in the other. "
                "Give both files a column of months, and join by that."
            )
        return pd.factorize(np.concatenate(_moments([column.values for column in columns])))[0]
    numbers = [part for part in map(_whole_numbers, columns) if part is not None]
    return np.concatenate(numbers) if len(numbers) == 2 else _text_key(columns, entry.keys == "exact")


def _moments(sides: Sequence[Values]) -> list[Floats]:
    """Dates match by the day, unless both files mostly give the time too."""
    clocks = [np.round(side.data[side.present] % 1 * SECONDS_A_DAY) for side in sides]
    # Some programs store every day as its noon, and others as its midnight.
    if any(2 * np.count_nonzero(clock) <= len(clock) or (clock == SECONDS_A_DAY / 2).all() for clock in clocks):
        return [np.floor(side.data) for side in sides]
    zoned = all(side.offsets is not None for side in sides)
    return [np.round((side.instants if zoned else side.data) * SECONDS_A_DAY) for side in sides]


def _may_be_dates(column: WorkingColumn) -> bool:
    probe = column.cells[:PROBE_CELLS]
    return column.rules.declared.type == "date" or bool(matches(as_text(probe), DATE).any())


def _whole_numbers(column: WorkingColumn) -> NDArray[np.int64] | None:
    """The quick way, for keys that are all plain whole numbers."""
    cells = column.cells
    try:
        # A cast fails only after trying every cell.
        cells[:PROBE_CELLS].cast(pa.int64())
        numbers = cells.cast(pa.int64())
    except pa.ArrowException:
        return None
    # Only 0 itself may open with a zero.
    if is_text(cells) and pc.any(pc.not_equal(cells.filter(pc.starts_with(cells, "0")), "0")).as_py():
        return None
    if (pc.min(numbers).as_py() or 0) < 0:
        return None
    keys = (numbers.fill_null(-1) if numbers.null_count else numbers).to_numpy()
    markers = [number for number in map(as_number, column.rules.missing) if number is not None]
    return np.where(np.isin(keys, markers), -1, keys) if markers else keys


def _text_key(columns: Sequence[WorkingColumn], exact: bool) -> pa.Array:
    return pa.concat_arrays([as_keys(column.cells, column.rules, exact) for column in columns])


def _loosened(key: Key) -> Key:
    if isinstance(key, pa.Array):
        for pattern, replacement in LOOSENINGS:
            key = pc.replace_substring_regex(key, pattern, replacement)
    return key


def _codes(keys: Sequence[Key]) -> NDArray[np.int64]:
    """A small number for each combination of the keys; -1 where any of them is blank."""
    combined, *others = map(_codes_of_one, keys)
    for codes in others:
        combined = _compact(np.where((combined < 0) | (codes < 0), -1, combined * (codes.max() + 1) + codes))
    return combined


def _codes_of_one(key: Key) -> NDArray[np.int64]:
    if isinstance(key, pa.Array):
        return pc.dictionary_encode(key).indices.fill_null(-1).to_numpy().astype(np.int64)
    return _compact(key)


def _compact(numbers: NDArray[np.int64]) -> NDArray[np.int64]:
    """Serial numbers serve as codes once shifted, which spares hashing them."""
    known = numbers >= 0
    least = numbers.min(where=known, initial=numbers.max())
    codes = numbers - least if numbers.max() - least < SPAREST * len(numbers) else pd.factorize(numbers)[0]
    return codes if known.all() else np.where(known, codes, -1)


def _positions(codes: NDArray[np.int64], largest: int, last: bool = True) -> NDArray[np.int32]:
    """By code, the position of the last or the first row that has it, or -1."""
    position_of, order = np.full(largest + 2, -1, np.int32), slice(None, None, 1 if last else -1)
    position_of[codes[order]] = np.arange(len(codes), dtype=np.int32)[order]
    # Blank keys have landed in the spare last place, and match nothing.
    position_of[-1] = -1
    return position_of


def _check_repeats(theirs: WorkingTable, repeats: Positions, partners: Positions, entry: JoinConfig) -> None:
    """Rows with one key must say the same, unless `repeats` chooses among them or their mean can be taken."""
    in_use = np.isin(repeats, partners)
    for name in theirs.main[0].request.columns if entry.repeats in (None, "mean") else ():
        column = theirs.columns[name]
        if entry.repeats and column.values.kind != "categorical":
            # A mean would hide a code for missing, so it is sought beforehand.
            raise_anywhere(theirs, column.questions(column.values, in_use), in_use)
            continue
        if (differs := in_use & ~same_cells(column, column, repeats)).any():
            first, second = theirs.rows[[repeats[differs.argmax()], differs.argmax()]]
            remedy = "`repeats: first` or `last`" if entry.repeats else "`repeats: first`, `last` or `mean`"
            raise DataError(
                f"rows {first} and {second} have the same {' and '.join(entry.by.values())} but differ in '{name}' "
                f"({differs.sum():,} such rows in all). Set {remedy} in its entry of data.join, or add the column that "
                "tells them apart to `by`. If this file has a row for each visit, make it data.path and join the other "
                "to it."
            )


def _refuse_near_misses(keys: list[Key], partners: Positions, ours: WorkingTable, rows: NDArray[np.int64]) -> None:
    """Whether 007 and 7 are one subject only the user knows."""
    unmatched = np.flatnonzero(partners < 0)
    unused = np.flatnonzero(np.bincount(partners + 1, minlength=len(rows) + 1)[1:] == 0)
    # In a long file, a subject's other rows may have matched already.
    candidates = unused if len(rows) > 100_000 else np.arange(len(rows))
    loose = _codes([_loosened(key.take(np.r_[unmatched, candidates + len(partners)])) for key in keys])
    near = _positions(loose[len(unmatched) :], loose.max())[loose[: len(unmatched)]]
    if len(found := np.flatnonzero(near >= 0)):
        position = unmatched[found[0]]
        file = ours.main[ours.file_of_row[position]].name or "the main table"
        raise DataError(
            f"the key in row {rows[candidates[near[found[0]]]]} differs from that in row {ours.rows[position]} of "
            f"{file} only by leading zeros or punctuation, as 007 does from 7 ({len(found):,} in all). In its entry "
            "of data.join, set `keys: loose` if such keys are the same, or `keys: exact` if they are not."
        )
