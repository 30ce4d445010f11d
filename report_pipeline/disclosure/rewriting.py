"""Changed copies of frozen records, however deep they lie."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar, cast

import numpy as np

from report_pipeline.records.checks import Placing, TestResult
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Inference, JointTest, TermPart
from report_pipeline.records.fit import FitStatistics
from report_pipeline.records.prediction import Scores
from report_pipeline.records.privacy import Privacy, Reason, Withheld

Record = TypeVar("Record")
SCALARS = (float, int, str, type(None))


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
    inner = (item for item in parts.items() if not isinstance(item[1], SCALARS))
    changed = {key: new for key, part in inner if (new := rewritten(part, rule)) is not part}
    return cast(Record, rule(_changed(value, changed)))


def _changed(value: Any, parts: Mapping[Any, Any]) -> Any:
    if not parts:
        return value
    if isinstance(value, tuple | list):
        return tuple({**_parts(value), **parts}.values())
    return {**value, **parts} if isinstance(value, dict) else replace(value, **parts)


def reasons_in(value: Any) -> Iterator[Reason]:
    for part in _parts(value).values():
        if isinstance(part, Withheld):
            yield part.reason
        elif not isinstance(part, SCALARS):
            yield from reasons_in(part)


def without(record: Record, reason: Reason, *names: str) -> Record:
    """With the named figures withheld; or, if none is named, every number in it."""
    if not names:
        return without_numbers(record, reason)
    present = (name for name in names if getattr(record, name) is not None)
    return cast(Record, replace(cast(Any, record), **dict.fromkeys(present, Withheld(reason))))


def without_numbers(value: Record, reason: Reason) -> Record:
    """With every number withheld, however deep, but for those that say what was estimated."""
    if isinstance(value, float | int) and not isinstance(value, bool | Withheld):
        return cast(Record, Withheld(reason))
    if isinstance(value, Variable | Comparison | TermPart | Placing | Privacy):
        return value
    kept = ("at",) if is_dataclass(value) else ("row_numbers",)
    parts = {key: without_numbers(part, reason) for key, part in _parts(value).items() if key not in kept}
    if isinstance(value, Inference | JointTest | FitStatistics | TestResult):
        # Why a figure is undefined says something of the rows, such as that a level has only one.
        parts["reason"] = None
    return _changed(value, parts)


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
