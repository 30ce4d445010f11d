"""The `where` conditions: which rows pass each one, and each one in plain words."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from report_pipeline.config.data import Condition
from report_pipeline.config.terms import as_typed
from report_pipeline.data.names import names_a_grouping
from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.parse.dates import as_days, days_between
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.no_answers import unanswered
from report_pipeline.data.parse.spellings import is_written_otherwise
from report_pipeline.data.parse.values import Values
from report_pipeline.data.prepare.functions import COMPARISONS
from report_pipeline.data.prepare.stack import refuse_opposite_codes
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Question, WorkingColumn, about_rows
from report_pipeline.data.table import Mask
from report_pipeline.errors import DataError, private, suggestion
from report_pipeline.records.dataset import Exclusion

SIGNS = {"at_least": ">=", "above": ">", "at_most": "<=", "below": "<"}


class Dropped(NamedTuple):
    """The rows that one cause was the first to drop. Each report counts its own."""

    cause: Exclusion
    rows: Mask
    column: str | None = None
    """The one that was tested."""


@dataclass(frozen=True)
class RowSelection:
    kept: Mask
    in_doubt: Mask
    """The kept rows, and those that only a bad cell rules out. A bad cell matters in these rows alone."""
    dropped: tuple[Dropped, ...] = ()
    questions: tuple[Question, ...] = ()


def narrowed(selection: RowSelection, conditions: Iterable[Condition], table: WorkingTable, key: str) -> RowSelection:
    """Apply the conditions in turn. `key` is where the config gives them."""
    kept, in_doubt = selection.kept, selection.in_doubt
    dropped, questions = list(selection.dropped), list(selection.questions)
    for condition in conditions:
        name, column = condition.column, table.columns[condition.column]
        values, is_private = _tested(condition, column, name in table.id_columns), table.is_private(name)
        named = (*condition.equals, *condition.not_equals)
        refuse_opposite_codes(column.parts, column.rules, named)
        tested = replace(values, data=column.for_tests(values.data)) if values.kind == "numeric" else values
        passed, blank = _passing(condition, tested, is_private, key), ~values.present
        own = column.questions(values, None)
        is_label = is_private or names_a_grouping(name)
        # In a model's column, codes are looked for among the rows that every condition keeps.
        if (condition.bounds or (condition.not_equals and not is_label)) and name not in table.uses:
            # A code stands out among all the values, but does harm only where it passes.
            own += column.asked(replace(fault, rows=fault.rows & passed) for fault in column.codes(values, kept))
        if named and not is_private:
            own += column.asked(column.spellings(values, kept, named))
        unreadable = np.logical_or.reduce([np.zeros_like(blank), *(question.affected for question in own)])
        if condition.not_equals and not condition.equals and condition.missing != "keep" and not is_private:
            own += column.asked(unanswered(values, condition.not_equals, column.rules))
        if condition.leaves_blanks_open:
            own += about_rows(blank & ~unreadable, _about_blanks(condition, key))
        if condition.missing == "keep" or condition.leaves_blanks_open:
            passed = passed | blank
        untested = kept & ~passed & blank & (condition.present is None)
        detail = _in_words(condition, column.label, values, is_private)
        dropped.append(Dropped(Exclusion("where", 0, detail), kept & ~passed & ~untested, name))
        if untested.any():
            dropped.append(Dropped(Exclusion("blank", 0, column.label), untested, name))
        kept, in_doubt = kept & passed, in_doubt & (passed | unreadable)
        questions += own
    return RowSelection(kept, in_doubt, tuple(dropped), tuple(questions))


def eligible_by(conditions: Iterable[Condition], table: WorkingTable, rows: Mask) -> Mask:
    """The rows that these conditions may keep. One that cannot be tested yet is passed over."""
    for condition in conditions:
        with suppress(DataError):
            rows = narrowed(RowSelection(rows, rows), [condition], table, "").in_doubt
    return rows


def _about_blanks(condition: Condition, key: str) -> str:
    return (
        f"has no value of '{condition.column}', which {key} tests with not_equals. Add `missing: keep` to the "
        "condition to keep such rows, or `missing: drop` to leave them out."
    )


def _tested(condition: Condition, column: WorkingColumn, is_id: bool) -> Values:
    if condition.bounds and column.values.levels and None not in map(as_number, column.values.levels):
        # Weeks 0, 2 and 4 have a size, even where the model takes them as categories.
        values = column.values
        sizes = np.array([*map(as_number, values.levels), np.nan], dtype=np.float64)
        return Values("numeric", sizes[values.data], faults=values.faults)
    values = column.values
    named = any(as_number(text) is None and not as_days(text) for text in condition.equals + condition.not_equals)
    only_picks = column.use == "filter"
    is_mixed = (named and values.faults) or (only_picks and values.kind == "numeric" and (named or values.faults))
    if condition.bounds or not (is_mixed or (is_id and only_picks)):
        return values
    # Equality needs no arithmetic, so a mixture such as 1, 2, 2a is no obstacle.
    return column.read_as("categorical")


def _passing(condition: Condition, values: Values, is_private: bool, key: str) -> Mask:
    passed = ~values.present if condition.present is False else values.present
    if condition.equals:
        passed &= _equal_to(condition.equals, condition.column, values, is_private, key)
    if condition.not_equals:
        passed &= ~_equal_to(condition.not_equals, condition.column, values, is_private, key)
    for test, bound in condition.bounds.items():
        passed &= compared(SIGNS[test], bound, values, f"{key}: column '{condition.column}'")
    return passed


def _in_words(condition: Condition, label: str, values: Values, is_private: bool) -> str:
    def listed(given: tuple[str, ...]) -> str:
        if is_private:
            return "among those listed"
        lookup = level_lookup(values.levels, values.codes)
        return " or ".join(find_level(text, lookup) or text for text in given)

    tests = []
    if condition.equals:
        tests.append(f"is {listed(condition.equals)}")
    if condition.not_equals:
        tests.append(f"is not {listed(condition.not_equals)}")
    for test, bound in condition.bounds.items():
        tests.append(f"{test.replace('_', ' ')} {'a limit' if is_private else bound}")
    if condition.present is not None:
        tests.append("is recorded" if condition.present else "is missing")
    return f"{label} {' and '.join(tests)}{', or is missing' if condition.missing == 'keep' else ''}"


def _equal_to(given: tuple[str, ...], column: str, values: Values, is_private: bool, key: str) -> Mask:
    if values.kind != "categorical":
        where = f"{key}: column '{column}'"
        return np.logical_or.reduce([compared("==", text, values, where) for text in given])
    lookup = level_lookup(values.levels, values.codes)
    found = {text: find_level(text, lookup) for text in given}
    if not is_private:
        others = [level for level in values.levels if level not in found.values()]
        for text in (text for text, level in found.items() if level is None):
            _refuse_misspelling(text, others, column, key)
    return np.isin(values.data, [values.levels.index(level) for level in found.values() if level])


def _refuse_misspelling(text: str, levels: list[str], column: str, key: str) -> None:
    """A level may be absent from one file of many, so only a near miss is an error."""
    if is_written_otherwise(text, levels):
        hint = private(suggestion(text, levels), "Check how the file writes it.")
        raise DataError(
            f"{key}: no row of '{column}' is '{text}'. {hint} "
            f"If it is a level all the same, list them all in variables.{as_typed(column)}.levels."
        )


def compared(sign: str, bound: str, values: Values, where: str) -> Mask:
    """Compare numbers or dates with one that the config gives. `where` opens the message if they cannot be."""
    compare = COMPARISONS[sign]
    if values.kind == "categorical":
        raise DataError(f"{where} holds categories, which have no size. Use equals or not_equals.")
    if values.kind == "numeric":
        if (number := as_number(bound)) is None:
            raise DataError(f"{where} holds numbers, but '{bound}' is not one. Write it as in 18 or 2.5.")
        return compare(values.data, number)
    if (moment := as_days(bound)) is None:
        raise DataError(f"{where} holds dates, but '{bound}' is not one. Write it as in 2024-01-31.")
    if ":" not in bound:
        # A bound without a time means that whole day.
        return compare(np.floor(values.data), moment[0])
    return compare(days_between((values.data, values.offsets), moment), 0)
