"""An expression's steps, carried out on whole columns."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from report_pipeline.config.expression import Step, parse, place_in
from report_pipeline.config.terms import as_typed
from report_pipeline.data.parse.dates import days_between
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.missing_codes import in_wrong_century
from report_pipeline.data.parse.no_answers import unanswered
from report_pipeline.data.prepare.functions import COMPARISONS, LOGIC, OF_THOSE_PRESENT, calculated, count_present
from report_pipeline.data.prepare.operands import ColumnReader, Mismatch, Operand, on_shared_levels, operand_of
from report_pipeline.data.table import Floats
from report_pipeline.errors import DataError, private, suggestion

KEEP_THE_UNIT = ("+", "-", "sum", "abs", "mean", "median", "min", "max")
# The years 1 to 9999.
FIRST_DAY, LAST_DAY = -719_162, 2_932_897
# What each operation on dates gives, by whether its arguments are dates.
WITH_DATES = {
    ("-", True, True): "days",
    ("-", True, False): "date",
    ("+", True, False): "date",
    ("+", False, True): "date",
    ("year", True): "numeric",
    ("month", True): "numeric",
}


@np.errstate(all="ignore")
def evaluate(expression: str, reader: ColumnReader, key: str) -> Operand:
    stack: list[Operand] = []
    reader.named = tuple(step.text for step in parse(expression) if step.kind in ("text", "number"))
    for step in parse(expression):
        arguments = [stack.pop() for _ in range(step.arity)][::-1]
        try:
            _refuse_months_among_days(arguments)
            result = _operated(step.text, arguments, reader) if arguments else _value(step, reader)
            stack.append(_in_zone(result, arguments))
        except Mismatch as mismatch:
            raise DataError(f"{key}, {place_in(expression, step.start)}: {mismatch}") from None
    return stack.pop()


def _in_zone(result: Operand, arguments: Sequence[Operand]) -> Operand:
    """A date keeps the zone of the one that it was chosen or counted from."""
    dates = [argument for argument in arguments if argument.kind == "date"]
    if result.kind != "date" or all(date.offsets is None for date in dates):
        return result
    offsets = [np.nan if date.offsets is None else date.offsets for date in dates]
    return replace(result, offsets=np.select([date.data == result.data for date in dates], offsets, offsets[0]))


def _days_between(later: Operand, earlier: Operand) -> Floats:
    return days_between((later.data, later.offsets), (earlier.data, earlier.offsets))


def _refuse_months_among_days(arguments: Sequence[Operand]) -> None:
    dates = [argument for argument in arguments if argument.kind == "date" and argument.literal is None]
    monthly = [date for date in dates if date.column and date.column.values.is_monthly]
    if 0 < len(monthly) < len(dates):
        raise Mismatch(
            f"{monthly[0].name} gives only a year and a month, and the other date a day. "
            "Count with year() and month(), or write in the file the day to be assumed."
        )


def _value(step: Step, reader: ColumnReader) -> Operand:
    if step.kind == "column":
        return reader.operand(step.text)
    if step.kind == "text":
        return Operand("categorical", np.float64(0), (step.text,), literal=step.text)
    if step.kind == "number":
        return Operand("numeric", np.float64(step.text), literal=step.text)
    return Operand("missing", np.float64("nan"))


def _operated(name: str, arguments: Sequence[Operand], reader: ColumnReader) -> Operand:
    if name == "if":
        test = reader.truth(arguments[0])
        chosen, other = _alike(arguments[1:], reader)
        data = np.where(test.data == 1, chosen.data, np.where(test.data == 0, other.data, np.nan))
        undefined = test.undefined | ((test.data == 1) & chosen.undefined) | ((test.data == 0) & other.undefined)
        return replace(chosen, data=data, undefined=undefined)
    if name == "coalesce":
        result, *others = _alike(arguments, reader)
        for other in others:
            result = replace(result, data=np.where(np.isnan(result.data), other.data, result.data))
    elif name == "is_missing":
        result = Operand("truth", np.isnan(arguments[0].data).astype(np.float64))
    elif name == "count":
        result = Operand("numeric", count_present(*(np.asarray(argument.data) for argument in arguments)))
    elif name == "in":
        tests = (_compared("==", arguments[0], other, reader).data for other in arguments[1:])
        result = Operand("truth", reduce(LOGIC["or"], tests))
    elif name in COMPARISONS:
        result = _compared(name, arguments[0], arguments[1], reader)
    elif name in LOGIC:
        result = Operand("truth", LOGIC[name](*(reader.truth(argument).data for argument in arguments)))
    else:
        result = _calculated(name, quantities := [reader.quantity(argument) for argument in arguments])
        if name == "-" and quantities[-1].kind == "date" and (born := quantities[-1].column):
            reader.questions += born.asked(in_wrong_century(np.asarray(result.data), reader.in_use))
    undefined = reduce(np.logical_or, (argument.undefined for argument in arguments), result.undefined)
    return replace(result, undefined=undefined & np.isnan(result.data) if undefined.any() else np.False_)


def _calculated(name: str, arguments: Sequence[Operand]) -> Operand:
    dates = tuple(argument.kind == "date" for argument in arguments)
    gives = "date" if name in OF_THOSE_PRESENT and all(dates) else WITH_DATES.get((name, *dates))
    if gives is None and (any(dates) or (name, True) in WITH_DATES):
        raise Mismatch(
            f"{name} cannot take {'these dates' if any(dates) else 'a number'}. A date minus a date gives days, days "
            "can be added to a date, and year and month take a date. `type: date` in variables reads a column as dates."
        )
    data = _days_between(*arguments) if gives == "days" else calculated(name, [each.data for each in arguments])
    gaps = (np.isnan(argument.data) for argument in arguments)
    absent = reduce(np.logical_and if name in OF_THOSE_PRESENT else np.logical_or, gaps)
    usable = (data >= FIRST_DAY) & (data < LAST_DAY) if gives == "date" else np.isfinite(data)
    # A missing value to the power of 0 would be 1.
    if (wrong := (absent | ~usable) & ~np.isnan(data)).any():
        data = np.where(wrong, np.nan, data)
    unit = "days" if gives == "days" else ""
    if name in KEEP_THE_UNIT and not gives:
        unit = _shared_unit(arguments)
    return Operand("date" if gives == "date" else "numeric", data, unit=unit, undefined=~usable & ~absent)


def _shared_unit(operands: Sequence[Operand]) -> str:
    units = {operand.unit for operand in operands}
    return units.pop() if len(units) == 1 else ""


def _compared(name: str, first: Operand, second: Operand, reader: ColumnReader) -> Operand:
    if "missing" in (first.kind, second.kind):
        raise Mismatch("nothing equals a missing value. Test for one with is_missing(column).")
    if first.literal is not None and name in ("==", "!="):
        first, second = second, first
    if name in ("==", "!=") and (pair := _as_levels(first, second, reader)):
        left, right = pair
    else:
        left, right = reader.quantity(first), reader.quantity(second)
        if left.kind != right.kind:
            raise Mismatch("a date is compared with a number. Write a date as in 2024-01-31, or take its year.")
        if left.kind == "date" and not (_has_times(left) and _has_times(right)):
            # A date without a time means that whole day.
            left, right = replace(left, data=np.floor(left.data)), replace(right, data=np.floor(right.data))
        elif left.kind == "date":
            left, right = replace(left, data=_days_between(left, right)), replace(right, data=np.float64(0))
        else:
            left, right = (
                replace(side, data=side.column.for_tests(side.data)) if side.column else side for side in (left, right)
            )
    absent = np.isnan(left.data) | np.isnan(right.data)
    return Operand("truth", np.where(absent, np.nan, COMPARISONS[name](left.data, right.data)))


def _has_times(date: Operand) -> bool:
    return ":" in date.literal if date.literal else date.offsets is not None or bool((date.data % 1 > 0).any())


def _as_levels(categories: Operand, other: Operand, reader: ColumnReader) -> Sequence[Operand]:
    """The two sides of a test for equality as places among the same levels; nothing if they are not categories."""
    column = categories.column
    if column and categories.kind == "numeric" and other.kind == "categorical" and other.literal:
        # A column of blanks, or of codes of which only some have labels, was taken for numbers.
        categories = operand_of(column.read_as("categorical"), column)
    if categories.kind != "categorical":
        return ()
    for side in (categories, other):
        if side.column and side.kind == "categorical":
            values = side.column.values if side.column.values.levels else side.column.read_as("categorical")
            reader.questions += side.column.asked(unanswered(values, reader.named, side.column.rules))
    if column is None or other.literal is None:
        return on_shared_levels([categories, other]) if other.kind == "categorical" else ()
    level = find_level(other.literal, level_lookup(categories.levels, categories.codes))
    if level is None and reader.whole and not reader.table.is_private(column.name):
        raise Mismatch(
            f"no row of {categories.name} is {other.name}. {private(suggestion(other.literal, categories.levels), '')} "
            f"If it is a level all the same, list them all in variables.{as_typed(column.name)}.levels."
        )
    return categories, replace(other, data=np.float64(categories.levels.index(level) if level else -1))


def _alike(operands: Sequence[Operand], reader: ColumnReader) -> list[Operand]:
    """The values that a row chooses among, all of one kind."""
    kinds = {operand.kind for operand in operands} - {"missing"}
    if kinds == {"categorical"}:
        return on_shared_levels(operands)
    if len(kinds) > 1:
        operands = [operand if operand.kind == "missing" else reader.quantity(operand) for operand in operands]
    given = [operand for operand in operands if operand.kind != "missing"] or operands
    if len({operand.kind for operand in given}) > 1:
        raise Mismatch("some of these values are dates and some are numbers. Make them all of one kind.")
    unit = _shared_unit([operand for operand in given if operand.literal is None])
    return [Operand(given[0].kind, operand.data, unit=unit, undefined=operand.undefined) for operand in operands]
