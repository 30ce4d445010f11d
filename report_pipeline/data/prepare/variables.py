"""The analysed columns: whether each can play its part, and what the report is told of it."""

from dataclasses import replace

import numpy as np

from report_pipeline.config.schema import Study
from report_pipeline.data.limits import MOST_LEVELS
from report_pipeline.data.names import header_key, names_a_grouping, names_an_identifier
from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.parse.interpret import too_many_levels
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.values import Rules, Values
from report_pipeline.data.prepare.censoring import refuse_censored_times
from report_pipeline.data.prepare.outcomes import Reading, read_for, untimed
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import WorkingColumn
from report_pipeline.data.table import Mask
from report_pipeline.errors import DataError, private, suggestion
from report_pipeline.records.dataset import Variable

FEWEST_IDENTIFIERS = 10
MOST_SUBGROUP_CODES = 12


def analysed_values(name: str, table: WorkingTable, study: Study, kept: Mask) -> Reading:
    """A column's values, unless it cannot play its part in the study."""
    column, outcome = table.columns[name], table.columns[study.model.outcome.column]
    values, rules = column.values, column.rules
    if not values.present.any() and not column.questions(values, None):
        remedy = "if it holds formulas, open the file in a spreadsheet program and save it again"
        remedy = "or correct its entry in derive" if column.is_derived else remedy
        raise DataError(f"column '{name}' is empty: every value is missing. Remove it from the model; {remedy}.")
    if study.period and name == study.period.column and values.kind != "date":
        raise DataError(
            f"period.column: '{name}' does not hold dates. Name a column that does; or, if it holds months or "
            f"spreadsheet serial numbers, set {rules.setting('type: date')}."
        )
    outcomes = [model.outcome for model in study.models if name in (model.outcome.column, *model.outcome.companions)]
    if outcomes:
        reading = read_for(outcomes, column, kept)
        refuse_censored_times(outcomes, column, table, kept)
        for status in {one.status: None for one in outcomes if one.status and one.column == name}:
            reading = replace(reading, faults=reading.faults + untimed(column, table.columns[status], kept))
        return reading
    if header_key(name) == header_key(outcome.name) and column.cells.equals(outcome.cells):
        raise DataError(f"'{name}' is both the outcome and a predictor. Remove the predictor.")
    modelled = (*study.compared_columns, *(other for model in study.models for other in model.columns))
    may_be_codes = (
        name in study.subgroups and name not in modelled and values.kind == "numeric" and not rules.declared.type
    )
    if may_be_codes and len(np.unique(values.observed(kept))) <= MOST_SUBGROUP_CODES:
        return Reading(column.read_as("categorical"))
    _refuse_identifier(values, kept, rules)
    return Reading(values)


def variable_of(column: WorkingColumn, values: Values, kept: Mask) -> Variable:
    name, declared = column.name, column.rules.declared
    unit = "days" if values.kind == "date" else column.unit(values)
    variable = Variable(
        name,
        column.label,
        unit,
        per=declared.per,
        meaningful_difference=declared.meaningful_difference,
        better=declared.better,
        has_label=bool(declared.label) or column.label != name,
    )
    if values.kind != "categorical":
        return variable
    if not values.levels:
        raise DataError(f"column '{name}' is empty: every value is missing. Remove it from the model.")
    reference = declared.reference and find_level(declared.reference, level_lookup(values.levels, values.codes))
    against_overall = not reference and (declared.reference or "").lower() == "overall"
    if declared.reference and not (reference or against_overall):
        hint = private(suggestion(declared.reference, values.levels), "`check` lists the levels.")
        raise DataError(f"variables.{name}.reference: '{declared.reference}' is not a level. {hint}")
    numbers = [number for number in map(as_number, values.levels) if number is not None]
    is_scale = len(numbers) == len(values.levels) and numbers == sorted(numbers) and not against_overall
    return replace(
        variable,
        unit=declared.unit or "",
        levels=values.levels,
        reference=reference or values.levels[values.observed(kept).min(initial=len(values.levels) - 1)],
        codes=values.codes,
        ordered=column.ordered or (is_scale and declared.ordered is None and not names_a_grouping(name)),
        against_overall=against_overall,
    )


def _refuse_identifier(values: Values, kept: Mask, rules: Rules) -> None:
    categorical = values.kind == "categorical"
    if not categorical and (rules.declared.type or not names_an_identifier(rules.name)):
        return
    observed = values.observed(kept)
    count = np.count_nonzero(np.bincount(observed)) if categorical else len(np.unique(observed))
    if categorical and (count > MOST_LEVELS or (count >= FEWEST_IDENTIFIERS and count > 0.9 * len(observed))):
        raise too_many_levels(rules.name, int(count))
    if not categorical and count > 2 and (observed % 1 == 0).all():
        raise DataError(
            f"column '{rules.name}' looks like an identifier, not a measurement. Name it as model.id or "
            f"model.cluster; or, to keep it as a predictor, set {rules.setting('type: categorical')} "
            "or `type: numeric`."
        )
