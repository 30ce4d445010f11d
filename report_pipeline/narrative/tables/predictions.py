"""Prediction: how to make one, those that the config asks for, and what became of a file of new subjects."""

from collections.abc import Iterator
from math import isfinite
from typing import Any

from report_pipeline.narrative.blocks import Block, Cell, Heading, Paragraph, Row, Table
from report_pipeline.narrative.finding import Reading, finding, findings_where
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.analyses import failure
from report_pipeline.narrative.tables.build import row, table, table_slots
from report_pipeline.narrative.tables.equation import equation
from report_pipeline.narrative.tables.validation import validation
from report_pipeline.records.prediction import Prediction
from report_pipeline.records.results import Results


def predictions(results: Results, narrative: Narrative) -> Iterator[Block]:
    if not results.equation:
        return
    yield Heading(finding("predict.heading"), 3, "predictions")
    yield from equation(results, results.equation)
    yield _cases(results, narrative)
    if scores := results.scores:
        counts = {"rows": scores.rows, "scored": scores.scored, "extrapolated": scores.extrapolated}
        said = {
            "predict.scored.all" if scores.scored == scores.rows else "predict.scored.some": True,
            "predict.scored.extrapolated": scores.extrapolated,
            "predict.scored.standing": scores.standing,
        }
        notes = [] if results.predictions else narrative.prediction_notes
        yield Paragraph([*findings_where(said, counts), *notes])
    if results.external_validation:
        yield from validation(results, results.external_validation)
    if results.scoring_error:
        yield failure(finding("predict.scoring"), results.scoring_error)


def _cases(results: Results, narrative: Narrative) -> Table:
    cases, robust = results.predictions, results.procedure.method != "classical"
    empirical = any(one.pi_method == "empirical" for one in cases)
    classical = ["column.classical_interval"] if robust else []
    single = ["column.prediction_interval"] if any(one.pi_method for one in cases) else []
    if empirical:
        classical.append("column.classical_prediction")
    notes = {
        "table.predictions.average": True,
        "table.predictions.empirical" if empirical else "table.predictions.new_row": True,
        "table.predictions.extrapolation": any(one.extrapolation for one in cases),
        "table.predictions.assumed": any(one.assumed for one in cases),
    }
    columns = ["column.at", "column.predicted", *single, *classical, "column.kind"]
    rows = [_row(results, one, robust) for one in cases]
    return table("table.predictions.caption", columns, rows, notes, *narrative.prediction_notes, **table_slots(results))


def _row(results: Results, one: Prediction, robust: bool) -> Row:
    variables = results.variables
    given = [(variables[name], value) for name, value in one.at if name not in one.assumed]
    at = [finding("cell.setting", predictor=variable, value=Reading(variable, value)) for variable, value in given]
    spans: list[tuple[Any, ...]] = [(one.mean, one.ci_low, one.ci_high)]
    if one.pi_method:
        spans.append((one.pi_low, one.pi_high))
    if robust:
        spans.append((one.classical_ci_low, one.classical_ci_high))
    if one.pi_method == "empirical":
        spans.append((one.classical_pi_low, one.classical_pi_high))
    factor, unit = results.scale.factor, results.scale.unit or ""
    if isfinite(one.mean):
        spans = [tuple(factor * value for value in values) for values in spans]
    kind = "cell.outside" if one.outside else "cell.new_combination" if one.extrapolation else "cell.interpolation"
    return row(
        finding("cell.settings", settings=tuple(at)) if at else finding("cell.typical"),
        *(Cell("estimate", values, factor * (one.ci_high - one.ci_low) / 5, unit) for values in spans),
        finding(kind, predictors=tuple(variables[name] for name in one.outside)),
    )
