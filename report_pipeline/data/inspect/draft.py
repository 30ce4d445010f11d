"""For `init`: a commented config, drafted from a file, that runs as it stands."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from report_pipeline.config.data import DataConfig
from report_pipeline.config.terms import Outcome, as_typed
from report_pipeline.config.variables import VariableConfig
from report_pipeline.data.follow_up import MOST_STATUSES, is_status, likely_event, names_a_follow_up, names_a_status
from report_pipeline.data.inspect.overview import ColumnSummary, summarise
from report_pipeline.data.layout.bounds import LayoutError
from report_pipeline.data.layout.headers import REPEATED_HEADER
from report_pipeline.data.layout.totals import find_totals
from report_pipeline.data.names import GROUPING, names_a_grouping, names_an_identifier
from report_pipeline.data.parse.cells import distinct
from report_pipeline.data.parse.values import Values, as_marker
from report_pipeline.data.prepare.outcomes import PLAIN_PAIRS
from report_pipeline.data.read.dispatch import naming, read_table
from report_pipeline.data.sources import Input, file_input, find_inputs
from report_pipeline.data.table import NO_OPTIONS, Floats, Mask, Request, Table
from report_pipeline.errors import DataError

SUBJECT = re.compile(
    r"(?i)^((pat(ient)?|pt|u?subj(ect)?|participant|person|respondent|child|kid|student|pupil"
    r"|animal|rat|mouse|chick|pig|dog|cow)"
    r"[\W_]?(id(entifier)?|no|nr|num(ber)?|code|#)?|pid|mrn|seqn)\.?$"
)
CENTRE = re.compile(r"(?i)(study[\W_]?)?(site|cent(re|er)|clinic|hospital|school)[\W_]?(id|no|code|name)?")
# An identifier of something else.
NO_SUBJECT = re.compile(r"(?i)visit|event|encounter|sample|specimen|row|group|arm|sex|gender|race|count[rt]?y|region")
OUTCOME = re.compile(r"(?i)y|(primary[\W_]?)?(outcome|endpoint)|respon(se|der|ded)|survived|cured")
MOST_PREDICTORS, MOST_ROUNDS, FEWEST_SUBJECTS = 5, 3, 4
ROWS_A_COEFFICIENT = 5
TRIAL_ROWS = 5000
GUESSES = {
    "header": "the first row looks like data",
    "first_row": "the rows between the header and this one seem to describe the columns",
    "last_row": "a second table seems to start below; change this if the first one grows",
}


def draft_config(path: Path, sheet: str | None = None) -> str:
    options = DataConfig(path=(path,), sheet=sheet, totals="drop")
    input = find_inputs(options)[0]
    with naming(input.name):
        table, request = _read(input, Request(options=options, every_column=True))
        rows = np.ones(len(table.rows), dtype=bool)
        summaries = [summarise(name, table, request, rows) for name in table.columns]
        # One code can hide another.
        for _ in range(MOST_ROUNDS):
            codes = {found.name: (*request.declared(found.name).missing, *found.codes) for found in summaries}
            request = replace(
                request, variables={name: VariableConfig(missing=codes[name]) for name in codes if codes[name]}
            )
            summaries = [summarise(found.name, table, request, rows) if found.codes else found for found in summaries]
        readable = {found.name: found.values for found in summaries if found.values}
        if (totals := find_totals(table, readable, request)[0]).any():
            summaries = [summarise(name, table, request, ~totals) for name in table.columns]
        outcome, predictors = _starting_model(summaries, ~totals)
    fitted = {name: values for name, values in readable.items() if name in (outcome.column, *predictors)}
    doubts = find_totals(table, fitted, replace(request, options=NO_OPTIONS))[1]
    chosen = request.options.model_dump(include=set(GUESSES), exclude_defaults=True)
    settings = [f"{key}: {str(value).lower()}  # {GUESSES[key]}" for key, value in chosen.items()]
    if doubts:
        row = table.rows[doubts[0].rows][0]
        settings.append(f"totals: drop  # row {row} looks like a totals row; write keep if it is a subject")
    return "\n".join(_lines(path, table, request, settings, summaries, outcome, predictors)) + "\n"


def _read(input: Input, request: Request) -> tuple[Table, Request]:
    """Follow the likeliest remedy for each question about the layout."""
    try:
        return read_table(input, request), request
    except LayoutError as error:
        options = request.options.model_copy(update=error.remedy)
        if options == request.options:
            raise
    return _read(input, replace(request, options=options))


def _lines(
    path: Path,
    table: Table,
    request: Request,
    reading: list[str],
    summaries: list[ColumnSummary],
    outcome: Outcome,
    predictors: list[str],
) -> Iterator[str]:
    yield "# A draft. The outcome and the predictors are only a guess: put in your own."
    yield f"title: {as_typed(file_input(path).stem)}"
    yield "\ndata:"
    yield f"  path: {as_typed(str(path.absolute()))}  # or relative to this config; a glob gives a report for each file"
    if sheet := dict(table.reading).get("sheet"):
        yield f"  sheet: {as_typed(sheet)}"
    yield from (f"  {setting}" for setting in reading)
    yield "  # missing: [-9, Not collected]  # besides blank, NA and the other usual markers"
    yield "  # split_by: site  # a report for each value"
    if outcome.status and any(one.values and 0 in one.values.data for one in summaries if one.name == outcome.column):
        yield f"  where: [{{column: {as_typed(outcome.column)}, above: 0}}]  # a follow-up of zero cannot be used"
    else:
        yield f"  # where: [{{column: {as_typed(predictors[0])}, present: true}}]  # also equals, below and others"

    yield "\n# Give each a label, as it reads in mid-sentence, and a unit."
    yield "# For codes, add levels: {0: Never, 1: Former}."
    yield "variables:"
    for found in summaries:
        column = table.columns[found.name]
        unit = column.unit or (found.values.unit if found.values else "")
        settings = f"label: {as_typed(column.label)}" + (f", unit: {as_typed(unit)}" if unit else "")
        if repeated := REPEATED_HEADER.search(found.name):
            settings += f", position: {repeated[1]}"
        summary = "".join(filter(str.isprintable, found.summary))
        if codes := request.declared(found.name).missing:
            settings += f", missing: [{', '.join(map(as_marker, codes))}]"
            summary += "; the values under missing look like codes, so list any that is real under valid"
        yield f"  {'' if found.values else '# '}{as_typed(found.name)}: {{{settings}}}  # {summary}"

    yield "\nmodel:"
    yield f"  outcome: {as_typed(outcome)}" + ("  # check that this value marks the event" if outcome.event else "")
    if outcome.kind == "measurement":
        yield "  # For a number of events, write {column: NAME, kind: count}. Yes or no needs only its name."
    yield "  predictors:"
    yield from (f"    - {as_typed(name)}" for name in predictors)
    yield f"  # exposure: {as_typed(predictors[0])}  # the question; the other predictors are then adjustment"
    if identifier := _subject_column(table):
        centre = _numbered_within(identifier, table)
        entry = f"[{as_typed(centre)}, {as_typed(identifier)}]" if centre else as_typed(identifier)
        yield f"  # id: {entry}  # needed when a subject has several rows"


def _subject_column(table: Table) -> str | None:
    """The column that is named for a subject; or else, of the identifiers, one that repeats and has the most values."""
    ranks = {}
    for name, column in table.columns.items():
        is_other = GROUPING.search(name) or NO_SUBJECT.search(name)
        if SUBJECT.search(name) or (names_an_identifier(name) and not is_other):
            count = len(distinct(column.cells).texts)
            if count >= FEWEST_SUBJECTS:
                ranks[name] = bool(SUBJECT.search(name)), name.lower() == "id", count < len(table.rows), count
    return max(ranks, key=ranks.__getitem__, default=None)


def _numbered_within(identifier: str, table: Table) -> str | None:
    """The centre, if each numbers its own subjects, so that most numbers are in several."""
    ids = distinct(table.columns[identifier].cells).positions
    for name in filter(CENTRE.fullmatch, table.columns):
        pairs = np.unique([ids, distinct(table.columns[name].cells).positions], axis=1)
        if np.median(np.bincount(pairs[0])) > 1:
            return name
    return None


def _starting_model(summaries: list[ColumnSummary], rows: Mask) -> tuple[Outcome, list[str]]:
    """A named event, or else the most finely measured column, on the first few others that fit together."""
    sample = np.flatnonzero(rows)[:: max(1, len(rows) // TRIAL_ROWS)]
    designs = {found.name: _design(found.values, sample) for found in summaries if found.values}
    numeric = [found.name for found in summaries if found.values and found.values.kind == "numeric"]
    codes = {name for name in numeric if _may_number_subjects(name, designs[name][:, 0], name == summaries[0].name)}
    designs = {name: designs[name] for name in sorted(designs, key=codes.__contains__)}
    measured = sorted(numeric, key=lambda name: (name in codes, -len(np.unique(designs[name]))))
    binary = {one.column: one for one in _yes_or_no(summaries, sample)}
    named = [name for name in binary if binary[name].event or names_a_status(name) or OUTCOME.fullmatch(name)]
    # Nothing else marks a column of 0 and 1 as an outcome, so it follows the true measurements, last first.
    finer = [name for name in measured if name not in binary and name not in codes]
    ranked = dict.fromkeys((*named, *finer, *reversed(binary), *measured))
    for outcome in (*_times_to_events(summaries, sample), *(binary.get(name, Outcome(column=name)) for name in ranked)):
        chosen: list[str] = []
        for name in designs:
            later = outcome.status and (name == outcome.status or names_a_follow_up(name) or names_a_status(name))
            if name == outcome.column or later or (chosen and name in codes) or len(chosen) == MOST_PREDICTORS:
                continue
            trial = np.column_stack([designs[column] for column in (outcome.column, *chosen, name)])
            if _can_fit(trial, first=not chosen):
                chosen.append(name)
        if chosen:
            return outcome, chosen
    found = "".join(f"\n  {column.name}: {column.summary}" for column in summaries[:30])
    raise DataError(f"a model needs a numeric column and one other that vary over a few rows, but it has:{found}")


def _times_to_events(summaries: list[ColumnSummary], sample: NDArray[np.intp]) -> Iterator[Outcome]:
    """Each follow-up time with a status, the nearest columns first."""
    read = [(found.name, found.values) for found in summaries if found.values]
    for place, (time, times) in enumerate(read):
        if times.kind != "numeric" or not names_a_follow_up(time) or np.nanmin(times.data) < 0:
            continue
        for _, (status, values) in sorted(enumerate(read), key=lambda other: abs(other[0] - place - 0.1)):
            seen = np.unique(values.data[sample][(times.present & values.present)[sample]])[: MOST_STATUSES + 1]
            names = _as_written(values, seen)
            if status != time and len(np.unique(times.data[sample])) > 2 and is_status(status, names):
                yield Outcome(column=time, kind="time_to_event", status=status, event=likely_event(status, names))


def _yes_or_no(summaries: list[ColumnSummary], sample: NDArray[np.intp]) -> Iterator[Outcome]:
    """Each column whose two values say which is the event, or whose name or values are a status's."""
    for found in summaries:
        if not (values := found.values) or len(seen := np.unique(values.data[sample][values.present[sample]])) != 2:
            continue
        names = _as_written(values, seen)
        if tuple(sorted(map(str.casefold, names))) in PLAIN_PAIRS:
            yield Outcome(column=found.name, kind="binary")
        elif values.kind != "date" and is_status(found.name, names):
            yield Outcome(column=found.name, kind="binary", event=likely_event(found.name, names))


def _as_written(values: Values, seen: NDArray[Any]) -> list[str]:
    return [values.levels[value] if values.levels else f"{value:.15g}" for value in seen]


def _design(values: Values, sample: NDArray[np.intp]) -> Floats:
    data = values.data[sample]
    if values.kind != "categorical":
        return data[:, None]
    indicators = data[:, None] == np.unique(data[data >= 0])[1:]
    return np.where(data[:, None] < 0, np.nan, indicators) if indicators.size else np.zeros((len(data), 1))


def _may_number_subjects(name: str, numbers: Floats, is_first: bool) -> bool:
    """Whole numbers that stand first, run in order or are named like a code are the last choice for a model."""
    numbers = numbers[~np.isnan(numbers)]
    if (numbers % 1).any() or len(np.unique(numbers)) <= 2:
        return False
    return is_first or bool((np.diff(numbers) >= 0).all()) or names_a_grouping(name)


@np.errstate(over="ignore", invalid="ignore")
def _can_fit(trial: Floats, first: bool) -> bool:
    """Whether the predictors, which follow the outcome's column, have enough rows and are not redundant."""
    complete = trial[~np.isnan(trial).any(axis=1)]
    size = trial.shape[1]
    enough = size + 1 if first else max(ROWS_A_COEFFICIENT * size, np.isfinite(trial[:, 0]).sum() // 2)
    if len(complete) < enough or not np.ptp(complete, axis=0).all():
        return False
    correlations = np.atleast_2d(np.corrcoef(complete[:, 1:].T))
    return bool(np.isfinite(correlations).all() and np.linalg.eigvalsh(correlations)[0] > 1e-3)
