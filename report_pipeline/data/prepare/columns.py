"""Everything decided once for a whole table, so that the data sets split from it agree."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from report_pipeline.config.data import Condition
from report_pipeline.config.schema import Study
from report_pipeline.data.layout.totals import summary_rows
from report_pipeline.data.limits import MOST_LEVELS
from report_pipeline.data.names import header_key, names_an_identifier
from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.parse.interpret import interpret, too_many_levels
from report_pipeline.data.parse.levels import anonymous_codes, find_level, level_lookup
from report_pipeline.data.parse.missing_codes import undeclared_codes
from report_pipeline.data.parse.values import Fault, Rules, Values, rules_for
from report_pipeline.data.prepare.filter import in_words, passing
from report_pipeline.data.table import Mask, Request, Table
from report_pipeline.errors import DataError, suggestion
from report_pipeline.records.dataset import Exclusion, Role, Variable

FEWEST_IDENTIFIERS = 10


@dataclass(frozen=True)
class PreparedTable:
    values: Mapping[str, Values]
    """The analysed columns."""
    variables: Mapping[str, Variable]
    kept: Mask
    dropped: tuple[tuple[Exclusion, Mask, str | None], ...]
    """Each cause with the rows that it was the first to drop, and the column that it tested."""
    faults: tuple[tuple[str, Fault], ...]
    roles: Mapping[Role, NDArray[np.float64]]
    private: frozenset[str]
    """The columns of identifiers, whose values no message may show."""


def prepare(table: Table, study: Study, request: Request) -> PreparedTable:
    model = study.model
    if not len(table.rows):
        raise DataError("there are no rows of data under the header. Check the export.")
    rules = {name: rules_for(name, table, request) for name in request.columns}
    typed = _interpret_used(table, study, rules)
    split_by = request.options.split_by
    private = frozenset(name for name in rules if name == model.id or (names_an_identifier(name) and name != split_by))
    totals = summary_rows(table, typed, request)
    kept = ~totals
    dropped: list[tuple[Exclusion, Mask, str | None]] = [(Exclusion("totals", 0), totals, None)]
    faults: list[tuple[str, Fault]] = []
    in_doubt = ~totals
    for condition in request.options.where:
        name = condition.column
        values = typed.get(name) or _interpret_filter(condition, table, rules[name], name == model.id)
        passed = passing(condition, values, name in private)
        detail = in_words(condition, _label(name, table, rules[name]), values, name in private)
        dropped.append((Exclusion("where", 0, detail), kept & ~passed, name))
        kept = kept & passed
        # A bad cell matters unless some readable cell rules its row out.
        in_doubt = in_doubt & np.logical_or.reduce([passed, *(fault.rows for fault in values.faults)])
        if name not in typed:
            codes = undeclared_codes(values, kept, table.columns[name], rules[name]) if condition.bounds else ()
            faults += [(name, fault) for fault in values.faults + codes]

    for name, values in typed.items():
        codes = undeclared_codes(values, kept, table.columns[name], rules[name])
        faults += [(name, fault) for fault in values.faults + codes]
    analysed = {name: typed[name] for name in study.analysed_columns}
    for name in study.analysed_columns[1:]:
        _refuse_identifier(analysed[name], kept, rules[name])
    groupings: dict[Role, str | None] = {"id": model.id, "cluster": model.cluster}
    roles = {role: anonymous_codes(table.columns[name].cells, rules[name]) for role, name in groupings.items() if name}
    if model.order_by:
        roles["order"] = typed[model.order_by].data
    return PreparedTable(
        analysed,
        {name: _variable(values, kept, table, rules[name]) for name, values in analysed.items()},
        kept,
        tuple(dropped),
        tuple((name, replace(fault, rows=fault.rows & in_doubt)) for name, fault in faults),
        roles,
        private,
    )


def _interpret_used(table: Table, study: Study, rules: Mapping[str, Rules]) -> dict[str, Values]:
    outcome, order_by = study.model.outcome.column, study.model.order_by
    typed = {
        name: interpret(table.columns[name], rules[name], "quantity" if name in (outcome, order_by) else "predictor")
        for name in dict.fromkeys((*study.analysed_columns, *filter(None, [order_by])))
    }
    for name in study.analysed_columns[1:]:
        if header_key(name) == header_key(outcome) and table.columns[name].cells.equals(table.columns[outcome].cells):
            raise DataError(f"'{name}' is both the outcome and a predictor. Remove the predictor.")
    if typed[outcome].kind != "numeric":
        holds = "dates" if typed[outcome].kind == "date" else "text or categories"
        raise DataError(
            f"the outcome '{outcome}' holds {holds}, and linear regression needs a numeric outcome. Choose another "
            f"column; or, if its codes are amounts, set {rules[outcome].setting('type: numeric')}."
        )
    if order_by and typed[order_by].kind == "categorical":
        raise DataError(f"model.order_by: '{order_by}' holds text. Name a column of dates or numbers.")
    for name, values in typed.items():
        if not values.faults and not values.present.any():
            raise DataError(
                f"column '{name}' is empty: every value is missing. Remove it from the model; "
                "if it holds formulas, open the file in a spreadsheet program and save it again."
            )
    return typed


def _interpret_filter(condition: Condition, table: Table, rules: Rules, is_id: bool) -> Values:
    column = table.columns[condition.column]
    values = None if is_id and not condition.bounds else interpret(column, rules, "filter")
    named = any(as_number(text) is None for text in condition.equals + condition.not_equals)
    if values and (condition.bounds or values.kind == "date" or not (values.faults or named)):
        return values
    # Equality needs no arithmetic, so a mixture such as 1, 2, 2a is no obstacle.
    as_categories = replace(rules, declared=rules.declared.model_copy(update={"type": "categorical"}))
    return interpret(column, as_categories, "filter")


def _refuse_identifier(values: Values, kept: Mask, rules: Rules) -> None:
    categorical = values.kind == "categorical"
    if not categorical and (rules.declared.type or not names_an_identifier(rules.name)):
        return
    observed = values.data[kept & values.present]
    count = np.count_nonzero(np.bincount(observed)) if categorical else len(np.unique(observed))
    if categorical and (count > MOST_LEVELS or (count >= FEWEST_IDENTIFIERS and count > 0.9 * len(observed))):
        raise too_many_levels(rules.name, int(count))
    if not categorical and count > 2 and (observed % 1 == 0).all():
        raise DataError(
            f"column '{rules.name}' looks like an identifier, not a measurement. Name it as model.id or "
            f"model.cluster; or, to keep it as a predictor, set {rules.setting('type: categorical')} "
            "or `type: numeric`."
        )


def _label(name: str, table: Table, rules: Rules) -> str:
    return rules.declared.label or table.columns[name].label or name


def _variable(values: Values, kept: Mask, table: Table, rules: Rules) -> Variable:
    name, declared = rules.name, rules.declared
    unit = "days" if values.kind == "date" else declared.unit or values.unit or table.columns[name].unit
    variable = Variable(name, _label(name, table, rules), unit, declared.per, declared.meaningful_difference)
    if values.kind != "categorical":
        return variable
    if not values.levels:
        raise DataError(f"column '{name}' is empty: every value is missing. Remove it from the model.")
    reference: str | None = values.levels[values.data[kept & values.present].min(initial=len(values.levels) - 1)]
    if declared.reference:
        reference = find_level(declared.reference, level_lookup(values.levels, values.codes))
        if reference is None:
            hint = suggestion(declared.reference, values.levels)
            raise DataError(f"variables.{name}.reference: '{declared.reference}' is not a level. {hint}")
    return replace(variable, unit=declared.unit or "", levels=values.levels, reference=reference, codes=values.codes)
