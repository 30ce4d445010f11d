"""The rows that were used, and what they are like."""

from collections.abc import Iterator, Sequence

from report_pipeline.narrative.blocks import Block, Cell, Kind, Paragraph, Row, Text
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, fraction, row, share, table
from report_pipeline.records.results import Group, Results

GROUPS_IN_A_TABLE, MOST_GROUPS, MOST_CORRELATIONS = 4, 12, 10


def flow(results: Results, narrative: Narrative) -> Iterator[Block]:
    rows = results.rows
    if not rows.exclusions:
        yield Paragraph(finding("table.flow.all_used", read=rows.read))
        return
    lost = [
        row(finding(f"row.left_out.{one.cause}", detail=one.detail), count(one.rows), indented=True)
        for one in rows.exclusions
    ]
    read = row(finding("row.read", source=results.provenance.source.name), count(rows.read))
    yield table(
        "flow", ["step", "rows"], [read, *lost, row(finding("row.used"), count(rows.used))], {"first": lost[1:]}
    )


def characteristics(results: Results, narrative: Narrative) -> Iterator[Block]:
    """Table 1. Where it has a column for each group, the medians and ranges have a table of their own."""
    everyone, *groups = results.descriptives
    notes = {"eligible": any(results.rows.missing.values())}
    if not groups:
        columns = ["characteristic", "missing", "summary", "median", "range"]
        yield table("described", columns, _described(results, [everyone], spread=True), notes, n=count(everyone.n))
        return
    exposure = results.variables[results.relations[0].predictor]
    for first in range(0, min(len(groups), MOST_GROUPS), GROUPS_IN_A_TABLE):
        shown = [everyone, *groups[first : first + GROUPS_IN_A_TABLE]]
        headings = [
            finding("column.group" if one.level else "column.all", level=one.level, n=count(one.n)) for one in shown
        ]
        said = {"summary": True, **notes, "others": groups[MOST_GROUPS:]}
        rows = _described(results, shown, spread=False)
        yield table("by_group", ["characteristic", "missing", *headings], rows, said, exposure=exposure)
    spreads = [row(_titled(results, name), *_spread(results, name)) for name in everyone.numeric]
    yield table("spread", ["variable", "median", "range"], spreads, {})


def correlations(results: Results, narrative: Narrative) -> Iterator[Block]:
    pairs, variables = sorted(results.correlations, key=lambda pair: -abs(pair.r)), results.variables
    rows = [
        row(finding("row.pair", first=variables[pair.first], second=variables[pair.second]), fraction(pair.r, 2))
        for pair in pairs[:MOST_CORRELATIONS]
    ]
    yield table(
        "correlations", ["pair", "r"], rows, {"strongest": pairs[len(rows) :]}, shown=len(rows), count=len(pairs)
    )


def _described(results: Results, groups: Sequence[Group], spread: bool) -> Iterator[Row]:
    everyone, rows = groups[0], results.rows
    eligible = rows.used + sum(one.rows for one in rows.exclusions if one.cause == "missing")
    for name in everyone.numeric:
        means = (_amounts(results, name, "mean_sd", one.numeric[name].mean, one.numeric[name].sd) for one in groups)
        more = _spread(results, name) if spread else []
        yield row(_titled(results, name), share(rows.missing[name], eligible), *means, *more)
    for name, counts in everyone.counts.items():
        if spread or name != results.model.exposure or rows.missing[name]:
            yield row(results.variables[name].label, share(rows.missing[name], eligible))
        for level in counts if spread or name != results.model.exposure else ():
            yield row(level, "", *(share(one.counts[name][level], one.n) for one in groups), indented=True)


def _spread(results: Results, name: str) -> list[Text]:
    one = results.descriptives[0].numeric[name]
    return [
        _amounts(results, name, "amount", *part) for part in ((one.median, one.q1, one.q3), (one.minimum, one.maximum))
    ]


def _amounts(results: Results, name: str, kind: Kind, *values: float | None) -> Cell:
    precision = (results.descriptives[0].numeric[name].sd or 0) / 5
    return Cell(kind, values, precision, date_origin=results.variables[name].date_origin)


def _titled(results: Results, name: str) -> Finding:
    return finding("row.variable", variable=results.variables[name])
