"""Derived columns. Each joins the working table like a column that was read, so `variables` applies to it."""

import operator
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from report_pipeline.config.data import VariableConfig
from report_pipeline.config.derive import Cut, Derivation, ValueOf, sources_of
from report_pipeline.config.expression import parse
from report_pipeline.data.prepare.evaluate import evaluate
from report_pipeline.data.prepare.filter import SECONDS_A_DAY, Selection, compared, narrowed
from report_pipeline.data.prepare.operands import Mismatch, Operand, Sources
from report_pipeline.data.prepare.roles import combined_codes
from report_pipeline.data.prepare.working import Positions, Question, about_rows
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


def derive(
    derivations: Mapping[str, Derivation], variables: Mapping[str, VariableConfig], sources: Sources
) -> dict[str, Derived]:
    """Add the columns to the table in turn, and say what each is."""
    table, made = sources.table, {}
    require_memory(len(table.rows) * len(derivations) * BYTES_A_CELL, "deriving its columns")
    for name, derivation in derivations.items():
        declared, sources.questions = variables.get(name, UNDECLARED), []
        record = DerivedColumn(name, declared.label or name, "expression", "")
        if isinstance(derivation, Cut):
            result, made[name] = _cut(derivation, sources, record)
        elif isinstance(derivation, ValueOf):
            result, made[name] = _value_of(derivation, sources, record)
        else:
            result, made[name] = _expression(derivation, sources, record)
        table.make(name, *_as_column(result, declared, len(table.rows)), dict.fromkeys(sources.questions))
    return made


def _expression(expression: str, sources: Sources, record: DerivedColumn) -> tuple[Operand, Derived]:
    result, steps = evaluate(expression, sources, f"derive.{record.name}"), parse(expression)
    if any(map(sources.table.is_private, sources_of(expression))):
        # Its constants may be identifiers.
        for step in sorted((step for step in steps if step.kind in ("text", "number")), key=lambda step: -step.start):
            expression = f"{expression[: step.start]}…{expression[step.end :]}"
    derived = Derived(replace(record, definition=" ".join(expression.split())))
    if result.undefined.any():
        derived = replace(derived, undefined=result.undefined & sources.rows)
    if [(step.kind, step.arity) for step in steps] == [("column", 0), ("column", 0), ("operation", 2)] and steps[
        2
    ].text == "-":
        first, second = (sources.table.columns[step.text] for step in steps[:2])
        labels = (first.label, second.label)
        is_change = first.values.kind != "date" and (_is_change(first.name, second.name) or _is_change(*labels))
        derived = replace(
            derived, record=replace(derived.record, difference_of=labels), change_of=labels if is_change else None
        )
    return result, derived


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


def _cut(cut: Cut, sources: Sources, record: DerivedColumn) -> tuple[Operand, Derived]:
    try:
        values = sources.values(cut.cut, as_numbers=True)
    except Mismatch:
        raise DataError(f"derive.{record.name}: '{cut.cut}' holds text. Cut a column of numbers or dates.") from None
    where = f"derive.{record.name}: column '{cut.cut}'"
    bands = sum(compared(operator.ge, start, values, where).view(np.int8) for start in cut.at)
    labels, label = cut.labels or cut.ranges, sources.table.columns[cut.cut].label
    record = replace(record, kind="cut", definition=label, bands=tuple(zip(labels, cut.ranges, strict=True)))
    return Operand("categorical", np.where(values.present, bands, np.nan), labels, ordered=True), Derived(record)


def _value_of(entry: ValueOf, sources: Sources, record: DerivedColumn) -> tuple[Operand, Derived]:
    table, key = sources.table, f"derive.{record.name}"
    source = sources.operand(entry.value_of)
    marked = narrowed(Selection(sources.rows, sources.rows), entry.where, table, f"{key}.where")
    if sources.whole and not marked.in_doubt.any():
        raise DataError(f"{key}: no row meets the conditions in its `where`. Check their values.")
    subjects = np.nan_to_num(combined_codes([table.columns[name].anonymous for name in entry.by]), nan=-1).astype(
        np.intp
    )
    giving = marked.kept & ~np.isnan(source.data) & (subjects >= 0)
    data = np.append(source.data, np.nan)[_first_of(giving, subjects)]
    clash = (
        f"gives {key} a second, different value of '{entry.value_of}' for the same {' and '.join(entry.by)}. Correct "
        "the row; or add the column that tells the two apart to `by`, or a condition on it to `where`."
    )
    asked = (*sources.questions, *marked.questions, *about_rows(giving & (source.data != data), clash))
    sources.questions = [_passed_on(question, marked.in_doubt, subjects) for question in asked]
    sources.questions += [question for name in entry.by for question in table.columns[name].questions_as_key()]
    conditions = tuple(cause.detail for cause, _, _ in marked.dropped if cause.cause == "where")
    by = tuple(table.columns[name].label for name in entry.by)
    record = replace(
        record, kind="value_of", definition=table.columns[entry.value_of].label, conditions=conditions, by=by
    )
    return replace(source, data=data), Derived(record)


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
    whole = np.where(absent, 0, np.rint(data * SECONDS_A_DAY * 1e6) if result.kind == "date" else data)
    whole = whole.astype({"date": np.int64, "truth": np.int8}.get(result.kind, np.int32))
    if result.kind == "date":
        return Column(pa.chunked_array([pa.array(whole, pa.timestamp("us"), mask=absent)])), declared
    if result.kind == "truth":
        levels = {
            YES_OR_NO.get(code.title(), code) if code.isalpha() else code: level
            for code, level in declared.levels.items()
        }
        cells = pa.chunked_array([pa.array(whole, mask=absent)])
        return Column(cells, value_labels=YES_OR_NO), declared.model_copy(update={"levels": levels})
    codes = {level: code for code, level in reversed(result.codes)}
    texts = [codes.get(level, level) for level in result.levels]
    cells = pa.chunked_array([pa.array(texts, pa.string()).take(pa.array(whole, mask=absent))])
    return Column(
        cells, value_labels=dict(zip(texts, result.levels, strict=True)), nominal=True, ordered=result.ordered
    ), declared
