"""Notes on how to read the coefficients and the predictions."""

from collections.abc import Iterator

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.records.results import Results


def coefficient_notes(results: Results) -> Iterator[Finding]:
    slopes = [item for item in results.coefficients if item.parts]
    if split := [item for item in slopes if item.classical.excludes_zero != item.reported.excludes_zero]:
        yield finding("coefficients.disagree", terms=tuple(labels.term(results, item.parts) for item in split))
    if results.model.exposure and len(results.collinearity) > 1:
        yield finding("coefficients.adjustment", exposure=results.variables[results.model.exposure])
    if infinite := tuple(labels.term(results, item.parts) for item in results.coefficients if item.unbounded):
        yield finding("coefficients.unbounded", terms=infinite)
    if any(item.parts[1:] or item.parts[0].power > 1 or item.parts[0].spline_piece for item in slopes):
        yield finding("coefficients.not_alone")
    if results.coefficients[0].parts or results.coefficients[0].withheld or results.coefficients[0].unbounded:
        return
    if results.procedure.zero_in_range:
        shown = scale.mean(results, results.coefficients[0])
        yield finding("coefficients.intercept", outcome=results.outcome, value=shown.amount(shown.estimate))
    elif results.model.intercept:
        yield finding("coefficients.intercept_outside")


def prediction_notes(results: Results) -> Iterator[Finding]:
    if any(prediction.pi_method == "classical" for prediction in results.predictions):
        if (even := results.checks.get("equal_variance")) and even.verdict in ("note", "warning"):
            yield finding("predictions.uneven")
        elif results.checks["normality"].verdict in ("note", "warning"):
            yield finding("predictions.not_normal")
    if results.scale.noun or not results.procedure.never_negative:
        return
    scored = results.scores.figures if results.scores else {}
    for name, key in (("mean", "predictions.negative"), ("pi_low", "predictions.negative_limit")):
        if any(getattr(one, name) < 0 for one in results.predictions) or (scored and (scored[name] < 0).any()):
            yield finding(key, outcome=results.outcome)
            return
