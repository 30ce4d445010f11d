"""Everything that the report says in sentences, in the order of its importance."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from report_pipeline.narrative import scale
from report_pipeline.narrative.effects import estimate_phrase
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.narrative.methods import methods
from report_pipeline.narrative.relations import paragraph, ranked, usual_range_to_add
from report_pipeline.narrative.verdicts import CheckNarrative, check_narratives, usual_reading, warnings_worst_first
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.results import Results

MANY_PREDICTORS = 8


@dataclass(frozen=True)
class EffectLine:
    label: Finding
    adjusted: Interval
    crude: Interval | None
    effect: Effect


@dataclass(frozen=True)
class Narrative:
    title: Finding
    question: Finding
    answers: list[list[Finding]]
    """A paragraph for each interpreted predictor, the clearest first."""
    context: list[Finding]
    lines: list[EffectLine]
    lines_by_rank: list[EffectLine]
    meaningful: float | None
    trust: Finding
    checks: Mapping[str, CheckNarrative]
    warnings: list[CheckNarrative]
    test_readings: Mapping[str, Finding]
    coefficient_notes: list[Finding]
    prediction_notes: list[Finding]
    methods: list[Finding]


def narrate(results: Results) -> Narrative:
    checks = check_narratives(results)
    lines = {relation.predictor: list(_lines(results, relation)) for relation in results.relations}
    asked = tuple(results.variables[name] for name in lines)
    adjusters = _adjusters(results)
    subject = {"outcome": results.outcome, "predictors": asked, "adjusters": adjusters, "count": len(asked)}
    title = "given" if results.title else "one" if len(asked) == 1 else "many"
    unchecked = sum(check.verdict == "undetermined" for check in checks.values())
    return Narrative(
        title=finding(f"title.{title}", title=results.title, **subject),
        question=Finding("question.adjusted" if adjusters else "question.plain", subject),
        answers=[paragraph(results, relation) for relation in ranked(results)],
        context=list(_context(results, adjusters)),
        lines=[line for group in lines.values() for line in group],
        lines_by_rank=[
            line for relation in ranked(results) for line in sorted(lines[relation.predictor], key=_faintness)
        ],
        meaningful=scale.meaningful(results),
        trust=finding("trust.perfect" if results.fit.perfect else "trust.partly" if unchecked else "trust.fully"),
        checks=checks,
        warnings=[checks[name] for name in warnings_worst_first(results)],
        test_readings={name: usual_reading(results, name, test) for name, test in results.tests.items()},
        coefficient_notes=list(_coefficient_notes(results)),
        prediction_notes=list(_prediction_notes(results)),
        methods=methods(results),
    )


def _lines(results: Results, relation: Relation) -> Iterator[EffectLine]:
    """Each comparison; then, lest a small step look harmless in the plot, what the steps add up to."""
    crude = {effect.comparison: scale.difference(results, effect) for effect in relation.crude}
    wholes = filter(None, (usual_range_to_add(results, relation, effect) for effect in relation.effects))
    for effect in dict.fromkeys((*relation.effects, *wholes)):
        label = scale.label(results, effect.comparison)
        yield EffectLine(label, scale.difference(results, effect), crude.get(effect.comparison), effect)


def _faintness(line: EffectLine) -> float:
    """Only levels are ranked: a curve's or a slope's comparisons belong together, in order."""
    return -abs(line.effect.reported.t or 0) if line.effect.comparison.kind == "level" else 0.0


def _adjusters(results: Results) -> tuple[Variable, ...]:
    if not results.model.exposure:
        return ()
    own = {results.model.exposure, *results.relations[0].moderators}
    return tuple(results.variables[name] for name in results.model.columns[1:] if name not in own)


def _context(results: Results, adjusters: tuple[Variable, ...]) -> Iterator[Finding]:
    first, fit = results.relations[0], results.fit
    if adjusters:
        yield finding("context.adjusted", adjusters=adjusters)
        if len(first.crude) == 1:
            yield finding("context.crude", estimate=estimate_phrase(results, scale.difference(results, first.crude[0])))
    elif len(results.relations) > 1:
        yield finding("context.held_equal")
    yield finding("context.association")
    if len(results.relations) >= MANY_PREDICTORS:
        yield finding("context.many", count=len(results.relations))
    for column, level in results.procedure.absent_references.items():
        variable = results.variables[column]
        yield finding("context.absent_reference", predictor=variable, absent=level, used=variable.reference)
    if not fit.centred:
        yield finding("context.no_intercept")
    elif not fit.perfect:
        # Many predictors account for much of any outcome by chance alone.
        key = "context.explained_by_chance" if fit.r_squared - fit.adj_r_squared > 0.05 else "context.explained"
        modelled = finding("context.log_of" if results.logged else "context.itself", outcome=results.outcome)
        yield finding(key, outcome=modelled, share=fit.r_squared, adjusted=max(fit.adj_r_squared, 0.0))


def _coefficient_notes(results: Results) -> Iterator[Finding]:
    slopes = [item for item in results.coefficients if item.parts]
    if split := [item for item in slopes if item.classical.excludes_zero != item.reported.excludes_zero]:
        yield finding("coefficients.disagree", terms=tuple(scale.term(results, item.parts) for item in split))
    if results.model.exposure and len(results.collinearity) > 1:
        yield finding("coefficients.adjustment", exposure=results.variables[results.model.exposure])
    if any(item.standardised is None for item in slopes) and results.model.intercept:
        yield finding("coefficients.not_alone")
    if results.procedure.zero_in_range:
        shown = scale.mean(results, results.coefficients[0])
        yield finding("coefficients.intercept", outcome=results.outcome, value=shown.amount(shown.estimate))
    elif results.model.intercept:
        yield finding("coefficients.intercept_outside")


def _prediction_notes(results: Results) -> Iterator[Finding]:
    checks = results.checks
    if checks["equal_variance"].verdict in ("note", "warning"):
        yield finding("predictions.uneven")
    elif checks["normality"].verdict in ("note", "warning"):
        yield finding("predictions.not_normal")
    never_negative = results.descriptives[0].numeric[results.outcome.name].minimum >= 0
    if never_negative and any(prediction.mean < 0 for prediction in results.predictions):
        yield finding("predictions.negative", outcome=results.outcome)
