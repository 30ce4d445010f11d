"""Missing values: the rows that had them, what was imputed, and the answer without imputation."""

from collections.abc import Iterator, Mapping

from report_pipeline.narrative import scale
from report_pipeline.narrative.blocks import Block, Cell, Row
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, estimate, row, table, table_slots
from report_pipeline.records.dataset import Variable
from report_pipeline.records.missing import ColumnSummary
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results


def left_out(results: Results, narrative: Narrative) -> Iterator[Block]:
    compared, too_few_to_matter = results.left_out, results.checks["missing_data"].verdict == "ok"
    if compared is None or (too_few_to_matter and not results.imputation):
        return
    kind = "imputed" if results.imputation else "dropped"
    columns = [
        finding(f"missing.column.{kind}.complete", n=count(compared.complete_rows)),
        finding(f"missing.column.{kind}.incomplete", n=count(compared.incomplete_rows)),
    ]
    rows = _side_by_side(results.variables, compared.complete, compared.incomplete)
    notes = {f"table.left_out_{kind}.reading": True, f"table.left_out_{kind}.unweighted": results.model.weight_column}
    yield table(
        f"table.left_out_{kind}.caption",
        ["column.characteristic", *columns, finding("missing.column.recorded")],
        rows,
        notes,
    )


def imputed_values(results: Results, narrative: Narrative) -> Iterator[Block]:
    if imputation := results.imputation:
        columns = [finding(f"missing.column.{name}") for name in ("observed", "drawn", "gaps")]
        rows = _side_by_side(imputation.variables, imputation.observed, imputation.imputed)
        yield table(
            "table.imputed.caption",
            ["column.variable", *columns],
            rows,
            {"table.imputed.reading": True},
            times=imputation.times,
        )


def complete_cases(results: Results, narrative: Narrative) -> Iterator[Block]:
    if (imputation := results.imputation) is None:
        return
    before = {effect.comparison: scale.difference(results, effect) for effect in imputation.complete_case_effects}
    effects = {effect.comparison: effect for effect in (*filter(None, [results.primary]), *results.effects)}
    rows = [
        row(
            scale.label(results, comparison),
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


def _side_by_side(
    variables: Mapping[str, Variable], first: Mapping[str, ColumnSummary], second: Mapping[str, ColumnSummary]
) -> Iterator[Row]:
    """Each variable that the second side has any value of, and then how many it has."""
    for name, right in second.items():
        variable, left = variables.get(name), first[name]
        if variable is None or right.n == 0:
            continue
        if not variable.levels:
            precision, origin = (left.sd or 0) / 5, variable.date_origin
            means = (Cell("mean_sd", (one.mean, one.sd), precision, date_origin=origin) for one in (left, right))
            yield row(finding("row.variable", variable=variable), *means, count(right.n))
            continue
        yield row(variable.heading, "", "", count(right.n))
        for level in variable.levels:
            shares = ((one.shares or {}).get(level) for one in (left, right))
            cells = (
                count(None) if share is None or is_withheld(share) else finding("missing.share", share=share)
                for share in shares
            )
            yield row(level, *cells, indented=True)
