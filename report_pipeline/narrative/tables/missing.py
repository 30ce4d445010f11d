"""Missing values: the rows that had them, what was imputed, and the answer without imputation."""

from collections.abc import Iterator, Mapping

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.blocks import Block, Cell, Row
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, estimate, row, table, table_slots
from report_pipeline.records.dataset import Variable
from report_pipeline.records.descriptives import Description
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results


def notes(results: Results, has_gaps: bool, by_group: bool) -> dict[str, object]:
    """What a table of characteristics says of missing values."""
    in_described = any(one.missing for one in results.described)
    if by_group:
        return {"table.by_group.eligible": has_gaps, "table.by_group.of_recorded": in_described}
    return {"table.described.eligible": has_gaps, "table.described.of_recorded": in_described}


def left_out(results: Results, narrative: Narrative) -> Iterator[Block]:
    if results.checks["missing_data"].verdict == "ok" or not (sides := results.described_as("incomplete")):
        return
    complete, incomplete = results.described_as("complete")[0], sides[0]
    columns: list[str | Finding] = [
        "column.characteristic",
        finding("missing.column.dropped.complete", n=count(complete.n)),
        finding("missing.column.dropped.incomplete", n=count(incomplete.n)),
        "missing.column.recorded",
    ]
    said = {"table.left_out_dropped.reading": True, "table.left_out_dropped.unweighted": True}
    yield table("table.left_out_dropped.caption", columns, _side_by_side(results.variables, complete, incomplete), said)


def imputed_values(results: Results, narrative: Narrative) -> Iterator[Block]:
    if imputation := results.imputation:
        columns = ["column.variable", "missing.column.observed", "missing.column.drawn", "missing.column.gaps"]
        rows = _side_by_side(imputation.variables, *results.described_as("observed"), *results.described_as("imputed"))
        yield table("table.imputed.caption", columns, rows, {"table.imputed.reading": True}, times=imputation.times)


def complete_cases(results: Results, narrative: Narrative) -> Iterator[Block]:
    if (imputation := results.imputation) is None:
        return
    before = {effect.comparison: scale.difference(results, effect) for effect in imputation.complete_case_effects}
    effects = {effect.comparison: effect for effect in results.every_effect}
    rows = [
        row(
            labels.label(results, comparison),
            estimate(scale.difference(results, effect)),
            estimate(before[comparison]) if comparison in before else finding("missing.no_rows"),
            finding("missing.information", share=effect.reported.missing_information or 0.0),
        )
        for comparison, effect in effects.items()
    ]
    columns = [
        finding("missing.column.pooled", n=count(imputation.rows)),
        finding("missing.column.complete_cases", n=count(imputation.complete_rows)),
        finding("missing.column.information"),
    ]
    unit = scale.unit_of_effects(results)
    notes = {"table.complete_cases.reading": True, "table.complete_cases.rest": True}
    yield table(
        "table.complete_cases.caption", ["column.comparison", *columns], rows, notes, unit=unit, **table_slots(results)
    )


def _side_by_side(variables: Mapping[str, Variable], *sides: Description) -> Iterator[Row]:
    """Each variable that the second side has any value of, and then how many it has."""
    for name in sides[1].variables_with("recorded"):
        variable, recorded = variables.get(name), sides[1].of(name, "recorded")
        if variable is None or recorded == 0:
            continue
        if variable.event:
            risks = (_percent(side.of(name, "mean")) for side in sides)
            yield row(finding("row.event", variable=variable, event=variable.event), *risks, count(recorded))
            continue
        if not variable.levels:
            precision, origin = (sides[0].of(name, "sd") or 0) / 5, variable.date_origin
            pairs = ((side.of(name, "mean"), side.of(name, "sd")) for side in sides)
            means = (Cell("mean_sd", pair, precision, date_origin=origin) for pair in pairs)
            yield row(finding("row.variable", variable=variable), *means, count(recorded))
            continue
        yield row(variable.heading, "", "", count(recorded))
        for level in variable.levels:
            yield row(level, *(_percent(side.of(name, "share", level)) for side in sides), indented=True)


def _percent(share: float | None) -> Cell | Finding:
    return count(None) if share is None or is_withheld(share) else finding("missing.share", share=share)
