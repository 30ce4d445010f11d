"""Records as the lists, mappings and plain values of strict JSON."""

import json
from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import date
from math import isfinite
from typing import Any, cast

from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import StackedFile, Variable
from report_pipeline.records.estimates import Effect, TermPart, term_name
from report_pipeline.records.privacy import Withheld, with_reasons

MOST_ROW_NUMBERS = 20


def to_json(content: Mapping[str, Any]) -> bytes:
    return (json.dumps(content, indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode()


def as_plain_data(content: Mapping[str, Any]) -> dict[str, Any]:
    """With only the types that JSON has."""
    return {key: _plain(item) for key, item in content.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, Variable):
        return value.name
    if isinstance(value, date):
        return value.isoformat()
    if is_dataclass(value):
        return _plain(record_content(value))
    if isinstance(value, Mapping):
        return as_plain_data(value)
    return [_plain(item) for item in value]


def record_content(record: Any) -> dict[str, Any]:
    content = dict(vars(record))
    if "parts" in content:
        parts: tuple[TermPart, ...] = content.pop("parts")
        content = {"term": term_name(parts), **content}
    if isinstance(record, Effect):
        content = {**vars(content.pop("comparison")), "baseline": dict(record.comparison.baseline), **content}
    for internal in ("resolution", "placing", "lead", "rows_with_events"):
        content.pop(internal, None)
    if isinstance(record, StackedFile) and isinstance(record.rows, Withheld):
        content["offset"] = None  # it adds up the rows of the files before
    for pairs in content.keys() & {"at", "by_level"}:
        content[pairs] = dict(content[pairs])
    if isinstance(record, Check) and isinstance(numbers := record.measures.get("row_numbers"), tuple):
        own = tuple(int(cast(float, number)) for number in numbers[:MOST_ROW_NUMBERS])
        content["measures"] = {**record.measures, "row_numbers": own, "flagged": len(numbers)}
    return with_reasons(content)
