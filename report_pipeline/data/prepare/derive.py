"""Derived columns. Each joins the working table like a column that was read, so `variables` applies to it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from report_pipeline.config.derive import Cut, Derivation, ValueOf, sources_of
from report_pipeline.config.expression import parse
from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.parse.cells import cell_text
from report_pipeline.data.parse.dates import SECONDS_A_DAY
from report_pipeline.data.parse.numbers import without_noise
from report_pipeline.data.parse.values import Values
from report_pipeline.data.prepare.evaluate import evaluate
from report_pipeline.data.prepare.filter import RowSelection, compared, narrowed
from report_pipeline.data.prepare.operands import ColumnReader, Mismatch, Operand
from report_pipeline.data.prepare.roles import combined_codes
from report_pipeline.data.prepare.working_column import Positions, Question, about_rows
from report_pipeline.data.table import UNDECLARED, Column, Mask
from report_pipeline.errors import DataError
from report_pipeline.memory import require_memory
from report_pipeline.records.dataset import DerivedColumn

BYTES_A_CELL = 16
YES_OR_NO = {"0": "No", "1": "Yes", "False": "No", "True": "Yes"}
EARLIER = frozenset(("baseline", "base", "bl", "before", "pre", "initial", "start", "entry", "first", "0"))
LATER = frozenset(("after", "post", "final", "end", "last", "follow", "followup", "fu", "up"))
OF_TIME = frozenset(("at", "day", "week", "wk", "month", "mo", "year", "yr", "visit", "d", "w", "m", "v", "t"))


@dataclass(frozen=True)
class Derived:
    record: DerivedColumn
    undefined: Mask | None = None
    change_of: tuple[str, str] | None = None

    def count_undefined(self, positions: Positions) -> int:
        return 0 if self.undefined is None else int(self.undefined[positions].sum())


def derive(
    derivations: Mapping[str, Derivation], variables: Mapping[str, VariableConfig], reader: ColumnReader, eligible: Mask
) -> dict[str, Derived]:
    """Add the columns to the table in turn, and say what each is. Quantiles are those of the eligible rows."""
    table, made = reader.table, {}
    require_memory(len(table.rows) * len(derivations) * BYTES_A_CELL, "deriving its columns")
    for name, derivation in derivations.items():
        declared, reader.questions = variables.get(name, UNDECLARED), []
        record = DerivedColumn(name, declared.label or name, "expression", "")
        if isinstance(derivation, Cut):
            result, made[name] = _cut(derivation, reader, record, eligible)
        elif isinstance(derivation, ValueOf):
            result, made[name] = _value_of(derivation, reader, record)
        else:
            result, made[name] = _expression(derivation, reader, record)
        table.make(name, *_as_column(result, declared, len(table.rows)), dict.fromkeys(reader.questions))
    return made


def _expression(expression: str, reader: ColumnReader, record: DerivedColumn) -> tuple[Operand, Derived]:
    result, steps = evaluate(expression, reader, f"derive.{record.name}"), parse(expression)
    if any(map(reader.table.is_private, sources_of(expression))):
        # Its constants may be identifiers.
        for step in sorted((step for step in steps if step.kind in ("text", "number")), key=lambda step: -step.start):
            expression = f"{expression[: step.start]}…{expression[step.end :]}"
    record = replace(record, definition=" ".join(expression.split()))
    undefined = result.undefined & reader.rows if result.undefined.any() else None
    if [step.kind for step in steps] == ["column", "column", "operation"] and steps[2].text == "-":
        first, second = (reader.table.columns[step.text] for step in steps[:2])
        labels = (first.label, second.label)
        record = replace(record, difference_of=labels)
        if first.values.kind != "date" and (_is_change(first.name, second.name) or _is_change(*labels)):
            return result, Derived(record, undefined, change_of=labels)
    return result, Derived(record, undefined)


def _is_change(later: str, earlier: str) -> bool:
    """Whether the names show one measure at a later and an earlier time, as sbp_week12 and sbp_baseline do."""
    first, second = (
        {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", name)} for name in (later, earlier)
    )
    first, second = first - second, second - first
    in_order = bool(second & EARLIER or first & LATER) and not (first & EARLIER or second & LATER)
    others = {word for word in first | second if not word.isdecimal()} - EARLIER - LATER - OF_TIME
    # A column that is called just "baseline" is the baseline of the other.
    return in_order and (not others or earlier.lower() in EARLIER)


def _cut(cut: Cut, reader: ColumnReader, record: DerivedColumn, eligible: Mask) -> tuple[Operand, Derived]:
    try:
        values = reader.values(cut.cut, as_numbers=True)
    except Mismatch:
        raise DataError(f"derive.{record.name}: '{cut.cut}' holds text. Cut a column of numbers or dates.") from None
    where = f"derive.{record.name}: column '{cut.cut}'"
    if cut.quantiles and not cut.at:
        cut = cut.model_copy(update={"at": _quantiles(values, eligible, cut.quantiles, where)})
    if not cut.quantiles:
        values = replace(values, data=reader.table.columns[cut.cut].for_tests(values.data))
    bands = sum(compared(">=", start, values, where).view(np.int8) for start in cut.at)
    labels, label = cut.labels or cut.default_labels, reader.table.columns[cut.cut].label
    record = replace(record, kind="cut", definition=label, bands=tuple(zip(labels, cut.ranges, strict=True)))
    return Operand("categorical", np.where(values.present, bands, np.nan), labels, ordered=True), Derived(record)


def _quantiles(values: Values, rows: Mask, count: int, where: str) -> tuple[str, ...]:
    """Those of R's `quantile`, each with the fewest digits, from four up, that part the rows in the same way."""
    ordered = np.sort(values.observed(rows))
    ordered = np.floor(ordered) if values.kind == "date" else ordered
    points = without_noise(np.quantile(ordered, np.arange(1, count) / count)) if len(ordered) else ordered
    below = np.searchsorted(ordered, points)
    if len(set(below) - {0}) < count - 1:
        raise DataError(f"{where} has too few different values for {count} bands. Use fewer quantiles, or `at`.")
    if values.kind == "date":
        return tuple(map(str, np.ceil(points).astype("datetime64[D]")))
    rounded = ((float(f"{point:.{digits}g}") for digits in range(4, 18)) for point in points)
    return tuple(
        cell_text(next(point for point in choices if np.searchsorted(ordered, point) == size))
        for choices, size in zip(rounded, below, strict=True)
    )


def as_fitted(derivations: Mapping[str, Derivation], records: Iterable[DerivedColumn]) -> dict[str, Derivation]:
    """For new subjects: each cut by quantiles at the points that the fitted data gave."""
    fixed = dict(derivations)
    for record in records:
        if isinstance(cut := fixed[record.name], Cut) and cut.quantiles:
            starts = tuple(limits.split()[0].removesuffix("+") for _, limits in record.bands[1:])
            fixed[record.name] = cut.model_copy(update={"at": starts})
    return fixed


def _value_of(entry: ValueOf, reader: ColumnReader, record: DerivedColumn) -> tuple[Operand, Derived]:
    table, key = reader.table, f"derive.{record.name}"
    source = reader.operand(entry.value_of)
    marked = narrowed(RowSelection(reader.rows, reader.rows), entry.where, table, f"{key}.where")
    if reader.whole and not marked.in_doubt.any():
        raise DataError(f"{key}: no row meets the conditions in its `where`. Check their values.")
    codes = combined_codes([table.columns[name].anonymous for name in entry.by])
    subjects = np.nan_to_num(codes, nan=-1).astype(np.intp)
    giving = marked.kept & ~np.isnan(source.data) & (subjects >= 0)
    givers = _first_of(giving, subjects)
    data = np.append(source.data, np.nan)[givers]
    clash = (
        f"gives {key} a second, different value of '{entry.value_of}' for the same {' and '.join(entry.by)}. Correct "
        "the row; or add the column that tells the two apart to `by`, or a condition on it to `where`."
    )
    asked = (*reader.questions, *marked.questions, *about_rows(giving & (source.data != data), clash))
    reader.questions = [_passed_on(question, marked.in_doubt, subjects) for question in asked]
    reader.questions += [question for name in entry.by for question in table.columns[name].questions_as_key()]
    conditions = tuple(each.cause.detail for each in marked.dropped if each.cause.cause == "where")
    by = tuple(table.columns[name].label for name in entry.by)
    label = table.columns[entry.value_of].label
    record = replace(record, kind="value_of", definition=label, conditions=conditions, by=by)
    return replace(source, data=data, offsets=None if source.offsets is None else source.offsets[givers]), Derived(
        record
    )


def _first_of(rows: Mask, subjects: Positions) -> Positions:
    """For each row, the position of its subject's first among these rows, or -1."""
    first, found = np.full(subjects.max() + 2, -1), np.flatnonzero(rows & (subjects >= 0))
    distinct, places = np.unique(subjects[found], return_index=True)
    first[distinct] = found[places]
    return first[subjects]


def _passed_on(question: Question, marked: Mask, subjects: Positions) -> Question:
    """A bad cell in the row that gives the value matters to every row that gets it."""
    giver = _first_of(question.affected & marked, subjects)
    return replace(question, via=giver if question.via is None else np.append(question.via, -1)[giver])


def _as_column(result: Operand, declared: VariableConfig, size: int) -> tuple[Column, VariableConfig]:
    data = np.broadcast_to(result.data, size)
    if result.kind in ("numeric", "missing"):
        # So that a result such as 20240131 is not taken for a date.
        settled = declared.type or declared.levels or declared.reference
        declared = declared if settled else declared.model_copy(update={"type": "numeric"})
        return Column(pa.chunked_array([np.ascontiguousarray(data)]), unit=result.unit), declared
    absent = np.isnan(data)
    known = np.where(absent, 0, data)
    if result.kind == "date":
        microseconds = np.rint(known * SECONDS_A_DAY * 1e6).astype(np.int64)
        cells = pa.chunked_array([pa.array(microseconds, pa.timestamp("us"), mask=absent)])
        return Column(
            cells, offsets=None if result.offsets is None else np.broadcast_to(result.offsets, size)
        ), declared
    if result.kind == "truth":
        levels = {
            YES_OR_NO.get(code.title(), code) if code.isalpha() else code: level
            for code, level in declared.levels.items()
        }
        cells = pa.chunked_array([pa.array(known.astype(np.int8), mask=absent)])
        return Column(cells, value_labels=YES_OR_NO), declared.model_copy(update={"levels": levels})
    codes = {level: code for code, level in reversed(result.codes)}
    texts = [codes.get(level, level) for level in result.levels]
    cells = pa.chunked_array([pa.array(texts, pa.string()).take(pa.array(known.astype(np.int32), mask=absent))])
    labels = dict(zip(texts, result.levels, strict=True))
    return Column(cells, value_labels=labels, nominal=True, ordered=result.ordered), declared
