"""A methods paragraph made from what was really done."""

from collections.abc import Iterator

from report_pipeline.config.model import Interaction, forms_of
from report_pipeline.narrative.finding import Finding, Reading, finding
from report_pipeline.records.results import Results


def methods(results: Results) -> list[Finding]:
    versions = results.provenance.versions
    software = finding("methods.software", own=versions["report-pipeline"], statsmodels=versions["statsmodels"])
    return [*_model(results), *_rows(results), *_inference(results), *_checks(results), software]


def _model(results: Results) -> Iterator[Finding]:
    model, variables = results.model, results.variables
    outcome, *predictors = (variables[name] for name in model.columns)
    adjusters = tuple(variable for variable in predictors if variable.name != model.exposure)
    if model.exposure and adjusters:
        yield finding("methods.adjusted", outcome=outcome, exposure=variables[model.exposure], adjusters=adjusters)
    else:
        yield finding("methods.model", outcome=outcome, predictors=tuple(predictors))
    if not model.intercept:
        yield finding("methods.no_intercept")
    if results.logged:
        yield finding("methods.log_outcome")
    for form in forms_of(model.predictors):
        variable = variables[form.column]
        if variable.levels:
            yield finding("methods.categorical", predictor=variable, reference=variable.reference)
        if variable.date_origin:
            yield finding("methods.date", predictor=variable, origin=Reading(variable, 0.0))
        if form.transform:
            yield finding("methods.log_predictor", predictor=variable)
        if form.degree > 1:
            yield finding("methods.polynomial", predictor=variable, degree=form.degree)
        if form.spline:
            knots = tuple(Reading(variable, knot) for knot in results.procedure.knots[form.column])
            yield finding("methods.spline", predictor=variable, df=form.spline, knots=knots)
    for entry in model.predictors:
        if isinstance(entry, Interaction):
            yield finding("methods.interaction", predictors=tuple(variables[name] for name in entry.columns))


def _rows(results: Results) -> Iterator[Finding]:
    rows = results.rows
    if filters := tuple(exclusion.detail for exclusion in rows.exclusions if exclusion.cause == "where"):
        yield finding("methods.filtered", filters=filters)
    incomplete = sum(exclusion.rows for exclusion in rows.exclusions if exclusion.cause == "missing")
    key = "methods.complete_cases" if incomplete else "methods.nothing_missing"
    yield finding(key, used=rows.used, read=rows.read, incomplete=incomplete)


def _inference(results: Results) -> Iterator[Finding]:
    model, procedure = results.model, results.procedure
    yield finding(
        f"methods.errors.{procedure.method}",
        confidence=model.confidence,
        clusters=procedure.clusters,
        column=model.cluster or model.id,
        order=model.order_by,
        lag=procedure.lag,
    )
    if procedure.method != "classical" and any(item.reported.reason for item in results.coefficients):
        yield finding("methods.classical_stand_in")
    if any(relation.means for relation in results.relations):
        yield finding("methods.means")
    if any(relation.pairs for relation in results.relations):
        yield finding("methods.pairs")
    if results.compared:
        yield finding("methods.compared", rows=results.compared.rows)


def _checks(results: Results) -> Iterator[Finding]:
    yield finding("methods.perfect_fit" if results.fit.perfect else "methods.checks")
    changes = dict.fromkeys(check.refit.change for check in results.checks.values() if check.refit)
    if changes:
        yield finding("methods.sensitivity", refits=tuple(finding(f"methods.refit.{change}") for change in changes))
