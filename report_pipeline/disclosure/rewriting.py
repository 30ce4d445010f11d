"""Changed copies of frozen records, however deep they lie."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np

from report_pipeline.records.prediction import Scores
from report_pipeline.records.privacy import Reason, Withheld

Record = TypeVar("Record")


def _parts(value: Any) -> Mapping[Any, Any]:
    if isinstance(value, tuple | list):
        return dict(enumerate(value))
    if isinstance(value, dict):
        return value
    # Scores have an entry for each new subject, and are in no report.
    return vars(value) if hasattr(value, "__dataclass_fields__") and not isinstance(value, Scores) else {}


def rewritten(value: Record, rule: Callable[[Any], Any]) -> Record:
    """With the rule applied to each record, tuple and dictionary, from the innermost outwards."""
    parts: Any = _parts(value)
    if not parts:
        return value
    changed = {key: new for key, part in parts.items() if (new := rewritten(part, rule)) is not part}
    whole: Any = value
    if changed and isinstance(value, tuple | list):
        whole = tuple((parts | changed).values())
    elif changed and isinstance(value, dict):
        whole = parts | changed
    elif changed:
        whole = replace(whole, **changed)
    return cast(Record, rule(whole))


def reasons_in(value: Any) -> Iterator[Reason]:
    for part in _parts(value).values():
        if isinstance(part, Withheld):
            yield part.reason
        elif not isinstance(part, float | int | str | None):
            yield from reasons_in(part)


def without(record: Record, reason: Reason, *names: str) -> Record:
    """With the named figures withheld; or, if none is named, every number in it and in the records that it holds."""
    fields: Any = record
    if names:
        present = (name for name in names if getattr(record, name) is not None)
        return cast(Record, replace(fields, **dict.fromkeys(present, Withheld(reason))))
    blanks: dict[str, Any] = {}
    for name, value in vars(record).items():
        if isinstance(value, float | int) and not isinstance(value, bool):
            blanks[name] = Withheld(reason)
        elif hasattr(value, "__dataclass_fields__"):
            blanks[name] = without(value, reason)
        elif name == "measures" and isinstance(value, tuple):
            blanks[name] = tuple(without(measure, reason) for measure in value)
        elif name == "reason":
            # Why a figure is undefined says something of the rows, such as that a level has only one.
            blanks[name] = None
    return cast(Record, replace(fields, **blanks))


def blank(value: Any, reason: Reason) -> Any:
    """What stands in for a value of any type that is withheld whole."""
    if value is None or isinstance(value, Withheld):
        return value
    if isinstance(value, float | int | np.number) and not isinstance(value, bool):
        return Withheld(reason)
    if is_dataclass(value):
        record: Any = value
        return replace(record, **{name: blank(part, reason) for name, part in vars(value).items()})
    if isinstance(value, np.ndarray):
        return np.empty(0)
    return next((kind() for kind in (str, tuple, list, dict) if isinstance(value, kind)), None)
