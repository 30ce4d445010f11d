"""One column from the same column of several files."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from report_pipeline.data.names import level_key
from report_pipeline.data.parse.cells import Distinct, as_text
from report_pipeline.data.parse.levels import read_levels
from report_pipeline.data.parse.units import unit_key
from report_pipeline.data.parse.values import Fault, Rules, Values, faults_in
from report_pipeline.data.table import Column
from report_pipeline.errors import DataError, private

HOLDINGS = {"numeric": "numbers", "date": "dates", "categorical": "categories"}


def stacked_cells(cells: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    if len({part.type for part in cells}) > 1:
        cells = [as_text(part) for part in cells]
    return pa.chunked_array([chunk for part in cells for chunk in part.chunks], cells[0].type)


def stacked_column(columns: Sequence[Column]) -> Column:
    """What the files say of the column. A code that they label differently stands for neither label."""
    if len(columns) == 1:
        return columns[0]
    pairs = dict.fromkeys(pair for column in columns for pair in column.value_labels.items())
    last = dict(pairs.keys())
    disputed = {code for code, label in pairs if last[code] != label}
    labels = {label if code in disputed else code: label for code, label in pairs}
    return replace(columns[0], value_labels=labels, closed=False)


def stacked_values(by_file: Sequence[Values], columns: Mapping[str, Column], rules: Rules) -> Values:
    """`columns` holds each file's column under the file's name."""
    filled = {name: part for name, part in zip(columns, by_file, strict=True) if part.present.any()}
    _require_agreement(filled, columns, rules)
    first = next(iter(filled.values()), by_file[0])
    refuse_opposite_codes(list(columns.values()), rules, rules.declared.levels if first.levels else None)
    absent = -1 if first.kind == "categorical" else np.nan
    parts = [
        part if part.present.any() else replace(first, data=np.full(len(part.data), absent, first.data.dtype))
        for part in by_file
    ]
    if all((part.levels, part.codes) == (first.levels, first.codes) for part in parts):
        whole = replace(first, data=np.concatenate([part.data for part in parts]))
    else:
        whole = _merged_levels(parts, stacked_column(list(columns.values())), rules)
    if any(part.offsets is not None for part in by_file):
        offsets = [np.full(len(part.data), np.nan) if part.offsets is None else part.offsets for part in by_file]
        whole = replace(whole, offsets=np.concatenate(offsets))
    whole = replace(whole, is_monthly=all(part.is_monthly for part in filled.values()))
    faults: list[Fault] = []
    start = 0
    for part in by_file:
        if part.is_monthly and not whole.is_monthly:
            part = part.with_faults(faults_in(part.present, "has no day, unlike the other dates. Write one."))
        faults += [fault.placed(start, len(whole.data)) for fault in part.faults]
        start += len(part.data)
    return replace(whole, faults=tuple(faults), unit=next((part.unit for part in parts if part.unit), ""))


def refuse_opposite_codes(columns: Sequence[Column], rules: Rules, used: Collection[str] | None) -> None:
    """Where files give one label different codes, only the labels can be used. None says that every code is."""
    codes: dict[str, set[str]] = defaultdict(set)
    for column in columns if columns[1:] else ():
        own = {level_key(label): code for code, label in column.value_labels.items() if label not in rules.missing}
        for label, code in own.items():
            codes[label].add(code)
    if any(len(own) > 1 and (used is None or not own.isdisjoint(used)) for own in codes.values()):
        raise DataError(
            f"column '{rules.name}' has different codes for one label in different files, so its codes cannot be used. "
            f"Set {rules.setting('type: categorical')}, and name its levels by their labels throughout the config."
        )


def _require_agreement(filled: Mapping[str, Values], columns: Mapping[str, Column], rules: Rules) -> None:
    kinds = {values.kind: name for name, values in filled.items()}
    if len(kinds) > 1:
        holds = " but ".join(f"{HOLDINGS[kind]} in {name}" for kind, name in kinds.items())
        raise DataError(
            f"column '{rules.name}' holds {holds}. Say which it should hold, with "
            f"{rules.setting('type: numeric')}, `type: date` or `type: categorical`."
        )
    units = {values.unit or columns[name].unit: name for name, values in filled.items()}
    if len(set(map(unit_key, units)) - {""}) > 1:
        given = " but ".join(f"in {private(unit, 'one unit')} in {name}" for unit, name in units.items() if unit)
        raise DataError(f"column '{rules.name}' is {given}. Convert the files to one unit.")


def _merged_levels(parts: Sequence[Values], column: Column, rules: Rules) -> Values:
    """Read the files' levels as if they were cells, so that spellings merge and the order is settled as in one file."""
    texts, positions = [""], []
    for part in parts:
        positions.append(np.where(part.data < 0, 0, part.data + len(texts)).astype(np.int32))
        texts += part.levels
    return read_levels(Distinct(pa.array(texts, pa.string()), np.concatenate(positions)), column, rules)
