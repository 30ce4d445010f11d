"""The events among the rows used, for any outcome but a measurement."""

import numpy as np

from report_pipeline.config.terms import HAD_OR_NOT, Outcome
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.sample import Sample
from report_pipeline.records.dataset import Dataset, Variable

CENSORED, EVENT, COMPETING = 0.0, 1.0, 2.0


def status_values(codes: Array, levels: tuple[str, ...], outcome: Outcome) -> Floats:
    """A status column's levels as CENSORED, EVENT or COMPETING, and NaN where it is missing."""
    if not levels:
        return codes  # it is also a yes-or-no outcome, and so is 0 or 1 already
    meanings = dict.fromkeys(outcome.competing, COMPETING) | {outcome.event: EVENT}
    return np.array([*(meanings.get(level, CENSORED) for level in levels), np.nan])[codes]


def as_described(dataset: Dataset, sample: Sample, outcome: Outcome) -> dict[str, Variable]:
    """The sample's variables, with a status in its own levels again."""
    return {**sample.variables, **({outcome.status: dataset.variables[outcome.status]} if outcome.status else {})}


def events_in(sample: Sample, outcome: Outcome) -> Floats:
    """How many each row has."""
    return (sample.columns[outcome.status] == EVENT).astype(float) if outcome.status else sample.columns[outcome.column]


def time_at_risk(sample: Sample, outcome: Outcome) -> Floats:
    """What each row's events are out of."""
    return sample.columns[outcome.follow_up] if outcome.follow_up else np.ones(len(sample))


def sides_of(sample: Sample, outcome: Outcome) -> list[Array]:
    """The groups of rows that events make: those with one and, unless it is a count, those without."""
    if not outcome.events_column:
        return []
    had = events_in(sample, outcome) > 0
    return [had, ~had] if outcome.kind in HAD_OR_NOT else [had]


def event_counts(sample: Sample, outcome: Outcome) -> tuple[int | None, int | None]:
    """The events and, unless it is a count, the rows without one. An imputed outcome is neither."""
    if not outcome.events_column:
        return None, None
    events = events_in(sample, outcome)[sample.recorded(outcome.events_column)]
    return int(events.sum()), int(np.count_nonzero(events == 0)) if outcome.kind in HAD_OR_NOT else None


def require_events(sample: Sample, outcome: Outcome, may_have_none: bool = False) -> None:
    events, without = event_counts(sample, outcome)
    name = outcome.events_column
    if events == 0 and not may_have_none:
        raise ModelError(
            f"there are no events in '{name}' among the rows used, so there is nothing to compare. "
            "Check the column, the outcome's event and data.where."
        )
    if without == 0 and not outcome.status:
        raise ModelError(
            f"every row used has the event in '{name}', so there is nothing to compare. Check the column and "
            "data.where; if a blank means no, fill it in under derive. For one risk, name the other value as the event."
        )
