"""The methods, made from what was really done."""

from collections.abc import Iterator

from report_pipeline.config.terms import Interaction, forms_of
from report_pipeline.narrative import labels
from report_pipeline.narrative.answer.context import adjusters
from report_pipeline.narrative.answer.funnel import funnel_methods
from report_pipeline.narrative.answer.importance import meaningful_phrase
from report_pipeline.narrative.answer.monitoring import monitoring_methods
from report_pipeline.narrative.finding import Finding, Keys, Reading, finding
from report_pipeline.narrative.methods.data import preparation, rows_analysed
from report_pipeline.narrative.methods.survival import survival_methods
from report_pipeline.narrative.study.answers import completed
from report_pipeline.narrative.study.methods import further_analyses
from report_pipeline.narrative.verdicts import check_narratives
from report_pipeline.narrative.visits import covariance_methods, further_covariances
from report_pipeline.narrative.weighting import weighting_methods
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

ERRORS = Keys(
    "methods.errors.classical",
    "methods.errors.HC2",
    "methods.errors.HC3",
    "methods.errors.CR2",
    "methods.errors.Newey-West",
    "methods.errors.Taylor",
    "methods.errors.Lin-Wei",
)
REFITS = Keys(
    "methods.refit.without_rows",
    "methods.refit.mixed",
    "methods.refit.curve",
    "methods.refit.log_outcome",
    "methods.refit.interaction",
    "methods.refit.intercept",
    "methods.refit.robust",
    "methods.refit.clustered",
)


def methods(results: Results) -> list[list[Finding]]:
    """In paragraphs: the data, the model, any further analyses, and the checks."""
    paragraphs = (
        (preparation, rows_analysed),
        (
            _design,
            weighting_methods,
            covariance_methods,
            _terms,
            _inference,
            _comparisons,
            funnel_methods,
            survival_methods,
        ),
        (further_analyses, further_covariances, monitoring_methods, _predictions),
        (_checks, _software),
    )
    worded = ([sentence for part in parts for sentence in part(results)] for parts in paragraphs)
    return [sentences for sentences in worded if sentences]


def _design(results: Results) -> Iterator[Finding]:
    model, variables = results.model, results.variables
    outcome, predictors = results.outcome, [variables[name] for name in model.predictor_columns]
    held = adjusters(results)
    exposure = variables[model.exposure] if model.exposure else None
    trial, observed = ("methods.trial", "methods.adjusted") if held else ("methods.trial/alone", "methods.model")
    yield finding(
        trial if model.randomised else observed,
        outcome=outcome,
        exposure=exposure,
        adjusters=held,
        predictors=tuple(predictors),
        squares=finding("methods.squares.ordinary"),
    )
    if model.primary and results.primary:
        yield finding("methods.primary", label=labels.label(results, results.primary.comparison))
    if results.primary and results.primary.comparison.baseline:
        yield finding("methods.difference_in_differences")


def _terms(results: Results) -> Iterator[Finding]:
    model, variables = results.model, results.variables
    if not model.intercept:
        yield finding("methods.no_intercept")
    if model.outcome.follow_up:
        yield finding("methods.offset", follow_up=variables[model.outcome.follow_up])
    yield finding("methods.scale")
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
            knots = tuple(
                Reading(variable, knot) for knot in results.procedure.knots[form.column] if not is_withheld(knot)
            )
            key = "privacy.knots" if results.privacy.hides_individuals else "methods.spline"
            yield finding(key, predictor=variable, df=form.spline, knots=knots)
    for entry in model.predictors:
        if isinstance(entry, Interaction):
            yield finding("methods.interaction", predictors=tuple(variables[name] for name in entry.columns))


def _inference(results: Results) -> Iterator[Finding]:
    model, procedure = results.model, results.procedure
    yield finding(
        ERRORS(procedure.method),
        confidence=model.confidence,
        clusters=procedure.clusters,
        column=model.cluster_columns or model.id_columns or results.provenance.source.subject,
        order=model.order_by,
        lag=procedure.lag,
        df=procedure.design_df,
    )
    if procedure.method != "classical" and any(item.reported.stands_in for item in results.coefficients):
        yield finding("methods.classical_stand_in")
    analyses = (results, *completed(results.secondary_outcomes), *completed(results.sensitivity))
    intervals = {found.method for one in analyses for effect in one.answer for found in effect.measures}
    if any(effect.unbounded and effect.has_figure for one in analyses for effect in one.answer):
        yield finding("methods.newcombe")
    if "Wilson" in intervals and not model.predictors:
        yield finding("methods.wilson")
    if "exact Poisson" in intervals:
        yield finding("methods.exact_poisson")
    if "MOVER" in intervals:
        yield finding("methods.mover")
    if any(effect.reported.method == "score" for one in analyses for effect in one.answer):
        yield finding("methods.score_test")
    joint = (other.relations[0].overall for other in completed(results.secondary_outcomes) if not other.primary)
    if any(test.method == "wild bootstrap" for test in (*(row.reported for row in results.anova), *joint)):
        yield finding("methods.small_levels")


def _comparisons(results: Results) -> Iterator[Finding]:
    relations = results.relations
    if any(relation.means for relation in relations):
        yield finding("methods.means")
    if len(relations) > 1:
        yield finding("methods.holm", count=len(relations))
    if any(relation.pairs for relation in relations):
        yield finding("methods.pairs")
    if ordered := tuple(results.variables[relation.predictor] for relation in relations if relation.trend):
        yield finding("methods.trend", predictors=ordered)
    if limit := meaningful_phrase(results):
        yield finding("methods.meaningful", meaningful=limit)
    if results.compared:
        yield finding("methods.compared", rows=results.compared.main.rows.used)


def _predictions(results: Results) -> Iterator[Finding]:
    used = [*(one.pi_method for one in results.predictions), results.scores and results.scores.pi_method]
    for method in dict.fromkeys(filter(None, used)):
        yield finding("methods.predictions.empirical" if method == "empirical" else "methods.predictions.classical")


def _checks(results: Results) -> Iterator[Finding]:
    examined = tuple(finding("verdict.passed_check", check=one.heading) for one in check_narratives(results).values())
    yield finding("methods.perfect_fit" if results.fit.perfect else "methods.checks", checks=examined)
    changes = dict.fromkeys(check.refit.change for check in results.checks.values() if check.refit)
    if changes:
        yield finding("methods.sensitivity", refits=tuple(finding(REFITS(change)) for change in changes))


def _software(results: Results) -> Iterator[Finding]:
    versions = results.provenance.versions
    key = "methods.software_large" if results.procedure.solved_directly else "methods.software"
    yield finding(key, own=versions["report-pipeline"], statsmodels=versions["statsmodels"])
