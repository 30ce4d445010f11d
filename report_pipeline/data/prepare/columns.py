"""Everything decided once for a whole table, so that the data sets split from it agree."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import chain

import numpy as np

from report_pipeline.config.data import Condition, DataConfig
from report_pipeline.config.derive import ValueOf, sources_of
from report_pipeline.config.schema import Study
from report_pipeline.config.study import Variation
from report_pipeline.config.terms import Outcome
from report_pipeline.data.layout.totals import find_totals
from report_pipeline.data.parse.questions import raise_questions
from report_pipeline.data.parse.values import Values
from report_pipeline.data.prepare.agreement import between_files, between_visits, lost_files
from report_pipeline.data.prepare.derive import Derived, derive
from report_pipeline.data.prepare.filter import Dropped, RowSelection, eligible_by, narrowed
from report_pipeline.data.prepare.groupings import candidate_groupings, is_banding
from report_pipeline.data.prepare.needs import measured_columns, used_columns, with_sources
from report_pipeline.data.prepare.operands import ColumnReader
from report_pipeline.data.prepare.questions import Asked, questions_for
from report_pipeline.data.prepare.roles import Roles, roles_of
from report_pipeline.data.prepare.variables import analysed_values, variable_of
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import Question
from report_pipeline.data.table import Mask
from report_pipeline.errors import DataError
from report_pipeline.records.dataset import Exclusion, Grouping, Variable


@dataclass(frozen=True)
class ModelRows:
    """The rows that one model may use, with their roles."""

    selection: RowSelection
    roles: Roles

    @property
    def questions(self) -> list[Question]:
        return [*self.selection.questions, *self.roles.questions]


@dataclass(frozen=True)
class PreparedTable:
    table: WorkingTable
    subjects: Mask
    """Every row but the totals."""
    values: Mapping[str, Values]
    """The analysed columns."""
    variables: Mapping[str, Variable]
    main: ModelRows
    variations: Mapping[str, ModelRows | DataError]
    baseline: tuple[str, ...]
    """In a randomised design, the columns that are described for every row, whatever `where` says."""
    questions: Asked
    """Each with the rows in which it matters."""
    extras: Mapping[str, Asked | DataError]
    """The columns that only extra analyses use, each with its own questions or the reason that no report can use it."""
    derived: Mapping[str, Derived]
    used: tuple[str, ...]
    """The columns that the analyses rest on, directly or through a derived one."""
    groupings: Mapping[str, Grouping]
    units: Mapping[str, str]
    """Of the predictors and the columns that they are derived from."""
    outcomes: Mapping[Outcome, Outcome]


def prepare(table: WorkingTable, study: Study, options: DataConfig) -> PreparedTable:
    gathered = options.to_long.columns.values() if options.to_long else ()
    totals, doubted = _totals(table, measured_columns(study).union(*gathered))
    subjects = ~totals
    derived = _settled_and_derived(table, study, options.where, subjects)
    everyone = RowSelection(subjects, subjects, (Dropped(Exclusion("totals", 0), totals),), doubted)
    selection = narrowed(everyone, options.where, table, "data.where")
    main = ModelRows(selection, roles_of(study.model, table, subjects, selection.kept))

    described = (*study.model.predictor_columns, *study.subgroups, *study.describe) if study.model.randomised else ()
    questions = [(question, selection.in_doubt) for question in main.questions]
    by_file = [condition for condition in options.where if condition.column == options.stack]
    chosen_files = eligible_by(by_file, table, subjects)
    for condition in options.where:
        loses_blanks = condition.present is None and condition.missing is None and condition not in by_file
        questions += _between_parts(condition.column, table, study, chosen_files, loses_blanks)
    for name in study.model.grouping_columns:
        questions += [(question, selection.kept) for question in lost_files(table.columns[name], table, selection.kept)]
    essential = (*study.model.columns, *study.describe, *study.model.helper_columns)
    essential += (study.period.column,) if study.period else ()
    values, variables = {}, {}
    asked: dict[str, list[tuple[Question, Mask]]] = {}
    refused: dict[str, DataError] = {}
    outcomes: dict[Outcome, Outcome] = {}
    for name in study.analysed_columns:
        column = table.columns[name]
        judged_on, matters = (subjects, subjects) if name in described else (selection.kept, selection.in_doubt)
        try:
            asked[name] = [(question, matters) for question in column.questions(column.values, judged_on)]
            asked[name] += _between_parts(name, table, study, selection.kept, name in study.model.columns)
            reading = analysed_values(name, table, study, selection.kept)
            asked[name] += [(question, matters) for question in column.asked(reading.faults)]
            values[name], outcomes = reading.values, outcomes | reading.settled
            variable = replace(variable_of(column, values[name], selection.kept), event=reading.event)
            variables[name] = replace(variable, change_of=derived[name].change_of) if name in derived else variable
        except DataError as error:
            refused[name] = error
    if not refused.keys().isdisjoint(essential):
        # A split file's other questions are each one group's own.
        others = () if options.split_by else chain(questions, *asked.values())
        refusals = [error.marked for error in refused.values()]
        raise_questions(refusals + questions_for(table, others, np.arange(len(totals))))
    questions += [question for name in asked if name in essential for question in asked[name]]

    variations = {name: _varied(name, entry, selection, table, subjects) for name, entry in study.sensitivity.items()}
    return PreparedTable(
        table=table,
        subjects=subjects,
        values=values,
        variables=variables,
        main=main,
        variations=variations,
        baseline=tuple(dict.fromkeys(described)),
        questions=questions,
        extras={name: refused.get(name) or asked[name] for name in study.analysed_columns if name not in essential},
        derived=derived,
        used=with_sources(used_columns(study, options), study.derive),
        groupings=_groupings(table, study, options, values[study.model.outcome.column]),
        units=_units(table, study),
        outcomes=outcomes,
    )


def _settled_and_derived(
    table: WorkingTable, study: Study, where: Sequence[Condition], subjects: Mask
) -> dict[str, Derived]:
    """Derive what the conditions test, and then the rest, each from columns that the eligible rows have settled."""
    on_files = [condition for condition in where if condition.column not in study.derive]
    tested = with_sources((condition.column for condition in where), study.derive)
    names = {*measured_columns(study), *(name for name in tested if not table.is_private(name))}
    # A baseline table and `value_of` draw on rows that `where` removes.
    draws_on_all = study.model.randomised or any(isinstance(entry, ValueOf) for entry in study.derive.values())
    first = {name: entry for name, entry in study.derive.items() if name in tested}
    stages = [(on_files, first), (where, {name: study.derive[name] for name in study.derive if name not in first})]
    derived: dict[str, Derived] = {}
    eligible = []
    for conditions, entries in stages if first else [(on_files, study.derive)]:
        eligible.append(_settle(table, names, conditions, subjects))
        if entries:
            reader = ColumnReader(table, subjects, subjects if draws_on_all else eligible[-1]())
            derived |= derive(entries, study.variables, reader, eligible[0]())
    return {name: derived[name] for name in study.derive}


def _settle(table: WorkingTable, names: set[str], where: Sequence[Condition], subjects: Mask) -> Callable[[], Mask]:
    """Let the eligible rows decide how these columns are read. Most tables have none in doubt, and never seek them."""
    eligible = cache(partial(eligible_by, where, table, subjects))
    # A row that fails a bound had to be read to be tested, so it keeps its say in that column.
    bounded = {condition.column for condition in where if condition.bounds}
    for name in sorted(names & bounded):
        rest = [condition for condition in where if condition.column != name or not condition.bounds]
        table.settle_on([name], partial(eligible_by, rest, table, subjects))
    table.settle_on(names - bounded if where or table.joined else (), eligible)
    return eligible


def _totals(table: WorkingTable, measured: Collection[str]) -> tuple[Mask, tuple[Question, ...]]:
    """Each main file is judged on its own. A joined file's totals are nobody's partner."""
    typed, found, questions, size = {}, [], [], len(table.rows) // table.times
    for name, column in table.columns.items():
        # Whatever uses a column that cannot be read meets the error again, and reports it.
        with suppress(DataError):
            if name in measured and column.files == table.main and name in table.main[0].table.columns:
                typed[name] = column.by_file()
    for place, file in enumerate(table.main):
        rows, faults = find_totals(file.table, {name: typed[name][place] for name in typed}, file.request)
        questions += [Question("", fault.placed(file.start, size).repeated(table.times)) for fault in faults]
        found.append(rows)
    return np.repeat(np.concatenate(found), table.times), tuple(questions)


def _between_parts(name: str, table: WorkingTable, study: Study, rows: Mask, loses_blanks: bool) -> Asked:
    """The questions about how stacked files or visits differ in a column and in those that it is derived from."""
    options, found = table.main[0].request.options, []
    for compare, part in ((between_files, options.stack), (between_visits, options.to_long and options.to_long.time)):
        # An entry that tests the file or the visit may be the very conversion that is called for.
        derivations = {key: entry for key, entry in study.derive.items() if part not in sources_of(entry)}
        sources = (table.columns[source] for source in with_sources([name], derivations))
        found += [question for column in sources for question in compare(column, table, rows)]
    found += lost_files(table.columns[name], table, rows) if loses_blanks else []
    return [(question, rows) for question in found]


def _varied(
    name: str, entry: Variation, main: RowSelection, table: WorkingTable, subjects: Mask
) -> ModelRows | DataError:
    try:
        selection = narrowed(replace(main, questions=()), entry.where, table, f"sensitivity.{name}.where")
        return ModelRows(selection, roles_of(entry, table, subjects, selection.kept))
    except DataError as error:
        return error


def _units(table: WorkingTable, study: Study) -> dict[str, str]:
    columns = (table.columns[name] for name in with_sources(study.model.predictor_columns, study.derive))
    numeric = (column for column in columns if column.values.kind == "numeric")
    return {column.name: unit for column in numeric if (unit := column.unit(column.values))}


def _groupings(table: WorkingTable, study: Study, options: DataConfig, outcome: Values) -> dict[str, Grouping]:
    keys = [name for entry in options.join for name in entry.by]
    keys += [name for entry in study.derive.values() if isinstance(entry, ValueOf) for name in entry.by]
    keys += [*filter(None, [options.stack]), *(condition.column for condition in options.where)]
    keys += [name for model in study.models[1:] for name in model.grouping_columns]
    model = study.model
    taken = (*model.columns, *model.grouping_columns, *filter(None, (model.order_by, options.split_by)))
    found = candidate_groupings(table, [name for name in keys if name not in study.derive], taken)
    return {name: grouping for name, grouping in found.items() if not is_banding(grouping, outcome.data)}
