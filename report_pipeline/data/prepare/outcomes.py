"""An outcome's columns: which kind it is, which value is the event, and the cells that it cannot have."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from report_pipeline.config.terms import Outcome, as_typed
from report_pipeline.data.follow_up import EVENT_VALUE, MARKS_CENSORING
from report_pipeline.data.limits import MOST_LEVELS
from report_pipeline.data.parse.cells import as_number
from report_pipeline.data.parse.levels import find_level, level_lookup
from report_pipeline.data.parse.no_answers import doubted_levels
from report_pipeline.data.parse.values import Fault, Values, as_marker, faults_in
from report_pipeline.data.prepare.working_column import WorkingColumn
from report_pipeline.data.table import Floats, Mask
from report_pipeline.errors import DataError, private, suggestion

# Each with the event second.
PLAIN_PAIRS = (("0", "1"), ("false", "true"), ("no", "yes"), ("n", "y"))
FEWEST_BLANKS = 3


@dataclass(frozen=True)
class Reading:
    """One column, read for its part in some outcomes."""

    values: Values
    faults: tuple[Fault, ...] = ()
    event: str | None = None
    """For a binary outcome, the value that became 1."""
    settled: dict[Outcome, Outcome] = field(default_factory=dict)
    """Each outcome as the config has it, and with its kind and its events as the data spell them."""


def read_for(outcomes: Sequence[Outcome], column: WorkingColumn, kept: Mask) -> Reading:
    """A column has one reading in a study. A status keeps its levels, so that outcomes may differ in their event,
    unless a yes-or-no outcome counts that same event: 0 and 1 then serve both."""
    readings = [_read(outcome, column, kept) for outcome in dict.fromkeys(outcomes)]
    binary = next((reading for reading in readings if reading.event), None)

    def values_of(reading: Reading) -> Values:
        alike = binary and [(one.event, one.competing) for one in reading.settled.values()] == [(binary.event, ())]
        return binary.values if binary and alike else reading.values

    first, *others = map(values_of, readings)
    if not all(one.kind == first.kind and np.array_equal(first.data, one.data, equal_nan=True) for one in others):
        raise DataError(
            f"two outcomes read '{column.name}' in different ways. Copy it under derive, as in "
            f"`copy: {as_typed(in_expression(column.name))}`, and name the copy in one of them."
        )
    return Reading(
        first,
        tuple(fault for reading in readings for fault in reading.faults),
        binary.event if binary else None,
        {given: settled for reading in readings for given, settled in reading.settled.items()},
    )


def _read(outcome: Outcome, column: WorkingColumn, kept: Mask) -> Reading:
    values = column.values
    if column.name == outcome.status:
        return _status(outcome, column, kept)
    if column.name == outcome.follow_up or outcome.kind == "time_to_event":
        _require_numbers(column, "a length of follow-up")
        name = in_expression(column.name)
        problem = (
            "is a follow-up of zero or less. Correct it. If it ended on the day of entry, count half a day under "
            f"derive, as in `followed: if({name} == 0, 0.5, {name})`. Leaving such rows out with data.where loses "
            "their events."
        )
        return Reading(values, faults_in(values.data <= 0, problem))
    if outcome.kind == "count":
        _require_numbers(column, "a count")
        problem = (
            "is negative or a fraction, so it is not a count. Correct it. For a rate, name the number of events as "
            "the outcome and the time as its follow_up."
        )
        counts, rows = np.unique(values.observed(kept), return_counts=True)
        faults = _blanks_for_none(column, kept, counts[:1].tolist() == [1] and rows.argmax() == 0)
        return Reading(values, faults + faults_in((values.data < 0) | (values.data % 1 > 0), problem))
    if outcome.kind == "binary" or (outcome.is_open and _looks_binary(values, kept)):
        return _binary(outcome, column, kept)
    _require_numbers(column, "a numeric outcome")
    return Reading(values)


def _looks_binary(values: Values, kept: Mask) -> bool:
    if values.kind == "categorical":
        found = _levels_in(values, kept)
        return len(found) <= 2 or _plain_event(values, found[:2]) is not None
    return values.kind == "numeric" and bool(np.isin(values.observed(kept), (0, 1)).all())


def _binary(outcome: Outcome, column: WorkingColumn, kept: Mask) -> Reading:
    values = _as_levels(column, kept)
    found = _levels_in(values, kept)
    event = _event(outcome, values, found[:2], column.name)
    others = [level for level in found if level != event]
    place = values.levels.index(event) if event in values.levels else len(values.levels)
    strays = np.isin(values.data, [values.levels.index(level) for level in others[1:]])

    def third(listed: str) -> str:
        return (
            f"is a third value in a yes-or-no outcome. {column.rules.declare_missing(listed)}"
            "Otherwise correct it, or make a column of two values under derive."
        )

    if (column.rules.declared.meaningful_difference or 0) >= 1:
        raise DataError(
            f"the meaningful_difference of '{column.name}' is a difference in risk, so it lies between 0 and 1. "
            "For 5 percentage points, write 0.05."
        )
    data = np.where(values.present, values.data == place, np.nan)
    settled = outcome.model_copy(update={"stated_kind": "binary", "event": event})
    faults = faults_in(strays, third) or _blanks_for_none(column, kept, found == [event])
    return Reading(Values("numeric", data), faults, event, {outcome: settled})


def events_of(column: WorkingColumn, event: str) -> Floats | None:
    """New subjects' outcomes as 0 and 1; None unless the column holds the fitted event and one other value."""
    try:
        reading = _binary(Outcome(column=column.name, event=event), column, np.ones(len(column.cells), dtype=bool))
    except DataError:
        return None
    return None if reading.faults else reading.values.data


def _status(outcome: Outcome, column: WorkingColumn, kept: Mask) -> Reading:
    values = _as_levels(column, kept)
    found = _levels_in(values, kept)
    event = _event(outcome, values, found, column.name)
    if outcome.event is None and MARKS_CENSORING.search(f"{event} {column.name}"):
        other = outcome.model_copy(update={"event": next((level for level in found if level != event), "0")})
        raise DataError(
            f"by its name or its labels, '{column.name}' may mark those who did not have the event. Name the value of "
            f"those who did, as in `{as_typed(other)}`."
        )
    competing = tuple(_level(name, values, "competing", column.name) for name in outcome.competing)
    if event in competing:
        raise DataError(f"the event in '{column.name}' is listed under competing too. Remove it there.")
    deaths = np.array([bool(EVENT_VALUE.fullmatch(level)) for level in values.levels]) & bool(
        EVENT_VALUE.fullmatch(event)
    )
    why = (
        "may be another word for the event, but would count as censored. If so, merge them with "
        f"{column.rules.setting('levels: {Died: Dead, Dead: Dead, Alive: Alive}')} or the like"
    )
    faults = doubted_levels(deaths, why, values, column.rules, (event, *competing))
    faults += _blanks_for_none(column, kept, found == [event])
    settled = outcome.model_copy(update={"event": event, "competing": competing})
    return Reading(values, faults, settled={outcome: settled})


def _blanks_for_none(column: WorkingColumn, kept: Mask, all_have_events: bool) -> tuple[Fault, ...]:
    """People tick or count the events and leave the other cells empty. Those rows would be dropped as missing."""
    blank = kept & ~column.values.present
    if (
        not all_have_events
        or column.questions(column.values, None)
        or blank.sum() < max(FEWEST_BLANKS, kept.sum() / 10)
    ):
        return ()
    name = in_expression(column.name)
    return faults_in(
        blank,
        "has no value, while every other row has an event. If that means none, use as the outcome a derived column "
        f"such as `not is_missing({name})`, or `coalesce({name}, 0)` for a count. If it is unknown, set "
        f"`data: {{where: [{{column: {as_typed(column.name)}, present: true}}]}}`.",
    )


def untimed(column: WorkingColumn, status: WorkingColumn, kept: Mask) -> tuple[Fault, ...]:
    """A time that is counted to the date of death is missing for all who live, and would leave only the deaths."""
    known, states = kept & status.values.present, status.values.data
    timed = states[known & column.values.present]
    rows = known & (states != timed[0]) if len(timed) and not np.ptp(timed) else known[:0]
    if rows.sum() < FEWEST_BLANKS or column.questions(column.values, None):
        return ()
    return faults_in(
        rows,
        f"has no time, and nor has any row with its value of '{status.name}', so all of those would be left out. "
        "Everyone needs a time: to the event or to the last contact, as in `coalesce(died, last_seen) - entered`.",
    )


def _event(outcome: Outcome, values: Values, found: Sequence[str], name: str) -> str:
    if outcome.event is not None:
        return _level(outcome.event, values, "event", name)
    if event := _plain_event(values, found):
        return event
    *others, last = sorted(found) or ["nothing"]
    held = private(f"{', '.join(others)} and {last}" if others else f"only {last}", "other values than 0 and 1")
    entry = as_typed(outcome.model_copy(update={"event": "…"}))
    raise DataError(
        f"column '{name}' holds {held}, and which value marks the event is never guessed. Name it, as in `{entry}`."
    )


def _plain_event(values: Values, found: Sequence[str]) -> str | None:
    """The level for 1, true or yes, if these levels or their codes are all of one such pair."""
    codes = {level: code for code, level in values.codes}
    for names in ({level: level for level in values.levels}, codes):
        levels = {_folded(name): level for level, name in names.items()}
        for no, yes in PLAIN_PAIRS:
            if set(found) <= {levels.get(no), levels.get(yes)}:
                return levels.get(yes, yes)
    return None


def _folded(name: str) -> str:
    return name.casefold() if (number := as_number(name)) is None else f"{number:g}"


def _level(name: str, values: Values, key: str, column: str) -> str:
    if level := find_level(name, level_lookup(values.levels, values.codes)):
        return level
    # A site where nobody had the event lacks its level, and is told that it has no events.
    if len(values.levels) == 1 and key == "event":
        return name
    hint = private(suggestion(name, map(as_marker, values.levels)), "`check` lists its values.")
    raise DataError(f"the outcome's {key}, '{name}', is not a value of '{column}'. {hint}")


def _as_levels(column: WorkingColumn, kept: Mask) -> Values:
    """Numbers become levels, which a file's labels for them may name too."""
    values = column.values
    if values.kind == "categorical":
        return values
    numbers = np.unique(values.observed(kept))
    if values.kind == "date" or len(numbers) > MOST_LEVELS:
        test = "not is_missing({})" if values.kind == "date" else "{} >= 140"
        raise DataError(
            f"column '{column.name}' holds dates or measurements, so it cannot say whether an event happened. "
            f"Make a column that does under derive, as in `event: {test.format(in_expression(column.name))}`."
        )
    levels = tuple(f"{number:.15g}" for number in numbers)
    labels = {_folded(code): label for part in column.parts for code, label in part.value_labels.items()}
    data = np.where(np.isin(values.data, numbers), np.searchsorted(numbers, values.data), -1)
    codes = tuple((labels[level], level) for level in levels if level in labels)
    return replace(values, kind="categorical", data=data.astype(np.int32), levels=levels, codes=codes)


def _levels_in(values: Values, kept: Mask) -> list[str]:
    """The commonest first."""
    counts = np.bincount(values.observed(kept), minlength=len(values.levels))
    return [values.levels[place] for place in np.argsort(-counts, kind="stable") if counts[place]]


def _require_numbers(column: WorkingColumn, part: str) -> None:
    if column.values.kind != "numeric":
        holds = "dates" if column.values.kind == "date" else "text or categories"
        raise DataError(
            f"the outcome '{column.name}' holds {holds}, where {part} is needed. Choose another column; or make one "
            f"of yes and no under derive; or, if its codes are amounts, set {column.rules.setting('type: numeric')}."
        )


def in_expression(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"
