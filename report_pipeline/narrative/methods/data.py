"""The part of Methods that says how the table was prepared, and which of its rows were analysed."""

from collections.abc import Iterator

from report_pipeline.narrative.counts import counted
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.imputation import imputation_methods
from report_pipeline.records.dataset import DerivedColumn
from report_pipeline.records.results import Results

REPEATS = {"first": "methods.repeats.first", "last": "methods.repeats.last", "mean": "methods.repeats.mean"}
DERIVED = Keys("methods.derived.expression", "methods.derived.cut", "methods.derived.value_of")


def preparation(results: Results) -> Iterator[Finding]:
    source = results.provenance.source
    if len(source.stacked) > 1:
        yield finding("methods.stacked", count=len(source.stacked))
    for join in source.joins:
        key = "methods.joined/unmatched" if join.unmatched else "methods.joined"
        yield finding(key, file=join.name, by=join.by, unmatched=join.unmatched, rows=join.matched + join.unmatched)
        if join.repeats:
            yield finding(REPEATS[join.repeats], file=join.name)
    for one in source.limits:
        if one.below:
            key = "methods.limits.half" if one.rule == "half" else "methods.limits.below"
            yield finding(key, name=one.label, count=one.below)
        if one.above:
            yield finding("methods.limits.above", name=one.label, count=one.above)
    if source.times > 1:
        yield finding("methods.to_long", times=source.times)
    yield from map(_definition, source.derived)


def _definition(column: DerivedColumn) -> Finding:
    bands = tuple(
        finding("methods.band/bare" if level == limits else "methods.band", level=level, limits=limits)
        for level, limits in column.bands
    )
    return finding(
        DERIVED(column.kind),
        name=column.label,
        definition=column.definition,
        bands=bands,
        conditions=_quoted(column.conditions),
        by=column.by,
    )


def _quoted(conditions: tuple[str, ...]) -> tuple[Finding, ...]:
    """A condition may hold an "or" of its own."""
    return tuple(finding("methods.condition", condition=condition) for condition in conditions)


def rows_analysed(results: Results) -> Iterator[Finding]:
    rows = results.rows
    if filters := tuple(exclusion.detail for exclusion in rows.exclusions if exclusion.cause == "where"):
        ineligible = rows.left_out("where", "blank")
        yield finding("methods.filtered", filters=_quoted(filters), ineligible=ineligible)
    incomplete = rows.left_out("missing")
    sample = counted(results, rows.used, rows.subjects)
    values = {"sample": sample, "used": rows.used, "read": rows.read, "incomplete": incomplete}
    if filled := list(imputation_methods(results, values)):
        yield from filled
    elif incomplete:
        yield Finding("methods.complete_cases", values)
    else:
        yield Finding("methods.nothing_missing/all" if rows.used == rows.read else "methods.nothing_missing", values)
