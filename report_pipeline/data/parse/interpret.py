"""Whether a column holds numbers, dates or categories. A number column never quietly becomes a factor."""

from dataclasses import replace
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.data.limits import MOST_GROUPS, MOST_LEVELS
from report_pipeline.data.parse.cells import (
    NUMBER_MARKERS,
    Distinct,
    among,
    as_number,
    distinct,
    is_text,
    matches,
)
from report_pipeline.data.parse.dates import DATE, are_compact_dates, as_days, stored_dates, written_dates
from report_pipeline.data.parse.levels import find_level, level_lookup, read_levels
from report_pipeline.data.parse.numbers import (
    ANY_NUMBER,
    BELOW_LIMIT,
    LIMIT,
    NUMBER_LIKE,
    as_entered,
    plain_numbers,
    written_numbers,
)
from report_pipeline.data.parse.units import (
    DURATION,
    in_declared_unit,
    numbers_in,
    split_units,
    unit_key,
    written_durations,
)
from report_pipeline.data.parse.values import Rules, Values, faults_at, faults_in
from report_pipeline.data.table import Column, Mask
from report_pipeline.errors import DataError

# A quantity is an outcome or an ordering: categories would be of no use there.
Use = Literal["quantity", "predictor", "filter"]

# However few they are, '1.5 and 3.1* are numbers; many such as <5 or 120/80 are too, unless they are bands.
DISGUISED_NUMBER = r"""^['="]+-?[\d.,]+["']?$|^-?[\d.,]+[*†]+$|^[０-９．]+$"""
BAND = r"^\d[\d.]* ?[-–] ?\d[\d.]*$|^[\[(].*[,;].*[\])]$"
# With no more values than this, "10 mg" and "20 mg" may well be the arms of a trial.
FEW_VALUES = 10
# Beside one of these, they surely are.
CONTROL_ARMS = ("placebo", "control", "vehicle", "sham")


def interpret(column: Column, rules: Rules, use: Use) -> Values:
    declared, cells = rules.declared, column.cells
    if declared.limits and declared.type != "categorical" and is_text(cells):
        return _within_limits(column, rules, use)
    if declared.type == "categorical" or declared.levels or (not declared.type and _is_coded(column, rules, use)):
        return _categories(distinct(cells), column, rules, use)
    if pa.types.is_temporal(cells.type):
        return _without_missing_dates(stored_dates(column), rules)
    if declared.type != "date":
        numbers = plain_numbers(cells, rules) if is_text(cells) else cells.cast(pa.float64(), safe=False).to_numpy()
        if numbers is not None:
            values = _finish_numbers(Values("numeric", numbers), column, rules)
            may_be_dates = not declared.type and use != "quantity" and are_compact_dates(values.data, some=True)
            if not (may_be_dates and are_compact_dates(values.data)):
                by_others = may_be_dates or column.value_labels or rules.dialect.separator == ";"
                return replace(values, is_inferred=bool(by_others))
            words = distinct(pa.chunked_array([pa.array(values.data, from_pandas=True).cast(pa.int64())]))
            return written_dates(words, ~among(words.texts, ("",)), rules)
    values = _from_text(distinct(cells), column, rules, use)
    return _finish_numbers(values, column, rules) if values.kind == "numeric" else values


def _within_limits(column: Column, rules: Rules, use: Use) -> Values:
    """Read <2 and >90 as the config says."""
    words = distinct(column.cells)
    limited = matches(words.texts, LIMIT) & ~among(words.texts, rules.missing)
    texts = pc.if_else(limited, pc.replace_substring_regex(words.texts, LIMIT, ""), words.texts)
    numeric = replace(rules, declared=rules.declared.model_copy(update={"type": "numeric"}))
    values = _from_text(Distinct(texts, words.positions), column, numeric, use)
    halved = limited & matches(words.texts, BELOW_LIMIT) & (rules.declared.limits == "half")
    plain = _finish_numbers(values, column, rules)
    # With `missing: [99]`, >99 is still a result.
    data = np.where(limited[words.positions], values.data / (1 + halved[words.positions]), plain.data)
    return replace(plain, data=data)


def _is_coded(column: Column, rules: Rules, use: Use) -> bool:
    if rules.declared.reference:
        return True
    if not column.value_labels or column.nominal is False or (column.nominal is None and use == "quantity"):
        return False
    labelled = level_lookup(rules.missing, column.value_labels.items())
    return column.closed or all(
        text.lower() in NUMBER_MARKERS or find_level(text, labelled)
        for text in distinct(column.cells).texts.to_pylist()
    )


def _from_text(words: Distinct, column: Column, rules: Rules, use: Use) -> Values:
    declared = rules.declared
    filled = ~among(words.texts, (*NUMBER_MARKERS, *rules.missing))
    if declared.type == "date":
        return written_dates(words, filled, rules)
    if declared.type == "numeric" and among(words.texts, ("true", "false"))[filled].all():
        return Values("numeric", np.where(filled, among(words.texts, ("true",)), np.nan)[words.positions])
    numeric = matches(words.texts, ANY_NUMBER) & filled
    if (numeric == filled).all():
        return written_numbers(words, filled, rules)
    if not declared.type and not matches(words.texts, "[0-9０-９]").any():
        return _categories(words, column, rules, use)
    if not declared.type and _is_majority(matches(words.texts, DATE) & filled, filled, words):
        return written_dates(words, filled, rules)
    must_be_numeric = declared.type == "numeric" or use == "quantity"
    if not must_be_numeric and filled.sum() <= FEW_VALUES and among(words.texts, CONTROL_ARMS)[filled].any():
        return _categories(words, column, rules, use)
    timed = matches(words.texts, DURATION) & filled
    if (must_be_numeric or declared.unit or timed.sum() > FEW_VALUES) and _is_majority(timed, filled, words):
        return written_durations(words, filled, rules)
    if (measured := _with_units(words, filled, numeric, column, rules, must_be_numeric)) is not None:
        return measured
    marked = matches(words.texts, NUMBER_LIKE) & ~matches(words.texts, BAND)
    disguised = matches(words.texts, DISGUISED_NUMBER) | (marked & (marked.sum() > FEW_VALUES))
    mostly_numbers = _is_majority((numeric | disguised) & filled, filled, words)
    if declared.type == "numeric" or mostly_numbers or (must_be_numeric and numeric.any()):
        return written_numbers(words, filled, rules, may_be_levels=not must_be_numeric)

    def stray(value: str) -> str:
        return (
            f"is a number among text. {rules.declare_missing(value)}"
            f"If it is a level, set {rules.setting('type: categorical')}."
        )

    values = _categories(words, column, rules, use)
    return values.with_faults(faults_at(numeric, words.positions, stray))


def _is_majority(some: Mask, filled: Mask, words: Distinct) -> bool:
    """Whether these make half of the distinct texts or half of the cells."""
    counts = words.counts
    return bool(some.any() and (2 * some.sum() >= filled.sum() or 2 * counts[some].sum() >= counts[filled].sum()))


def _with_units(
    words: Distinct, filled: Mask, bare: Mask, column: Column, rules: Rules, must_be_numeric: bool
) -> Values | None:
    """Read "72 kg", "$1,200" or "45%" where the unit is declared or is the same throughout."""
    units = split_units(words.texts)[1]
    has_unit = matches(units, ".") & filled & ~bare
    if not has_unit.any():
        return None
    found = {unit_key(unit): unit for unit in reversed(pc.unique(units.filter(has_unit)).to_pylist())}
    many, usual = has_unit.sum() > FEW_VALUES, _is_majority(has_unit, filled, words)
    for given in filter(None, (rules.declared.unit, column.unit)):
        if unit_key(given) in found:
            return numbers_in(given, words, filled, rules)
    if len(found) > 1 or bare.any() or not usual:
        if not (many and usual):
            return None
        mixed = f"is not a number in a unit that all cells share. Convert them, and set {rules.setting('unit: …')}."
        values = written_numbers(words, filled & ~has_unit, rules)
        return values.with_faults(faults_at(has_unit, words.positions, mixed))
    values = numbers_in(next(iter(found.values())), words, filled, rules)
    if many or must_be_numeric or rules.declared.unit:
        return values
    unclear = f"could be an amount or a category. Set {rules.setting('type: numeric')} or `type: categorical`."
    return values.with_faults(faults_at(has_unit, words.positions, unclear))


def _categories(words: Distinct, column: Column, rules: Rules, use: Use) -> Values:
    # The exact count comes after `where`; this spares a million identifiers the work before it.
    if use != "filter" and len(words.texts) > 2 * MOST_GROUPS:
        raise too_many_levels(rules.name, len(words.texts))
    return read_levels(words, column, rules)


def too_many_levels(name: str, count: int) -> DataError:
    return DataError(
        f"column '{name}' has {count:,} different values, so it looks like an identifier or free text (a category "
        f"may have {MOST_LEVELS} levels, each shared by several rows). Remove it, or name it as model.id or "
        "model.cluster."
    )


def _finish_numbers(values: Values, column: Column, rules: Rules) -> Values:
    """Blank the declared codes, flag infinities and settle the unit."""
    entered = as_entered(pa.chunked_array([values.data]), is_printed=True) if is_text(column.cells) else None
    numbers = values.data if entered is None else entered
    codes = [as_number(marker.replace(",", ".") if rules.decimal == "," else marker) for marker in rules.missing]
    codes += [as_number(code) for code, label in column.value_labels.items() if label in rules.missing]
    if exact := [code for code in codes if code is not None]:
        numbers = np.where(np.isin(numbers, exact), np.nan, numbers)
    infinite = np.isinf(numbers)
    faults = faults_in(infinite, lambda cells: f"is not a finite number. {rules.declare_missing(cells)}".strip())
    values = replace(values, data=np.where(infinite, np.nan, numbers) if faults else numbers)
    return in_declared_unit(values.with_faults(faults), column, rules)


def _without_missing_dates(values: Values, rules: Rules) -> Values:
    days = [found[0] for marker in rules.missing if (found := as_days(marker[:10]))]
    return replace(values, data=np.where(np.isin(np.floor(values.data), days), np.nan, values.data)) if days else values
