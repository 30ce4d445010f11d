"""Everything that the report says in sentences, in the order of its importance."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.better import favours
from report_pipeline.narrative.answer.context import adjusters, context
from report_pipeline.narrative.answer.effects import is_causal, is_paired_change
from report_pipeline.narrative.answer.evidence import ranked, stands_out
from report_pipeline.narrative.answer.headline import answer
from report_pipeline.narrative.answer.relations import paragraph
from report_pipeline.narrative.answer.survival import small_print, with_survival
from report_pipeline.narrative.answer.usual_range import usual_range_to_add
from report_pipeline.narrative.counts import account, noun
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.narrative.methods.paragraphs import methods
from report_pipeline.narrative.notes import coefficient_notes, prediction_notes
from report_pipeline.narrative.study.overview import on_page_one
from report_pipeline.narrative.tables.validation import validation_in_brief
from report_pipeline.narrative.verdicts import CheckNarrative, check_narratives, warnings_worst_first
from report_pipeline.records.estimates import Effect, Relation
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.results import Modelled, Results

# With more predictors, those that the data leave open are left to the table.
MOST_WORDED = 10


@dataclass(frozen=True)
class EffectLine:
    label: Finding
    adjusted: Interval
    crude: Interval | None
    effect: Effect
    primary: bool = False


@dataclass(frozen=True)
class Narrative:
    title: Finding
    question: Finding
    rows: list[Finding]
    """The account of the rows used and lost."""
    noun: Finding
    """What a row is."""
    headline: Finding
    support: list[Finding]
    context: list[Finding]
    answers: list[list[Finding]]
    """A paragraph for each interpreted predictor, the clearest first."""
    main: EffectLine | Funnel
    """What is followed across sites and over time."""
    funnel: Funnel | None
    """The one that page one's answer is about."""
    tabulated: bool
    """Whether the answer lies in comparisons too many to word, so that page one must list them."""
    lines: list[EffectLine]
    """Every comparison but those of a funnel, whose limits stand in for intervals."""
    lines_by_rank: list[EffectLine]
    meaningful: float | None
    favours: tuple[Finding, Finding] | None
    """Words for either side of a forest plot."""
    trust: Finding
    checks: Mapping[str, CheckNarrative]
    warnings: list[CheckNarrative]
    coefficient_notes: list[Finding]
    prediction_notes: list[Finding]
    methods: list[list[Finding]]

    @property
    def withheld(self) -> bool:
        """Whether no comparison is left to draw."""
        return all(line.effect.withheld for line in self.lines)

    @property
    def has_forest(self) -> bool:
        """Whether any comparison has a figure to plot."""
        return any(line.effect.has_figure and not line.effect.withheld for line in self.lines)


def narrate(results: Results) -> Narrative:
    checks, page_one = check_narratives(results), with_survival(results, answer(results))
    by_predictor = {relation.predictor: list(_lines(results, relation)) for relation in results.relations}
    lines = [line for group in by_predictor.values() for line in group]
    if results.primary and not results.relations:
        label, shown = labels.label(results, results.primary.comparison), scale.difference(results, results.primary)
        lines = [EffectLine(label, shown, None, results.primary, primary=True)]
    effects = [line.effect for line in lines if results.relations or is_paired_change(results)]
    by_rank = ranked(results)
    title, question = title_and_question(results, results.title)
    unchecked = any(check.verdict == "undetermined" for check in checks.values())
    trust = "trust.but_sensitive" if results.overturned else "trust.partly" if unchecked else "trust.fully"
    worded = [item for item in by_rank if len(results.relations) <= MOST_WORDED or stands_out(results, item)]
    return Narrative(
        title=title,
        question=question,
        rows=account(results),
        noun=noun(results),
        headline=page_one[0],
        support=[*page_one[1:], *on_page_one(results), *validation_in_brief(results)],
        context=[*small_print(results), *context(results)],
        answers=[paragraph(results, relation) for relation in worded],
        main=min(lines, key=lambda line: (not line.primary, line.effect.withheld)) if lines else results.funnels[0],
        funnel=None if results.primary else results.funnel_of(by_rank[0].predictor),
        tabulated=len(results.effects) > 2 or len(results.relations) > 1,
        lines=lines,
        lines_by_rank=[line for item in by_rank for line in _primary_first(by_predictor[item.predictor])] or lines,
        meaningful=scale.meaningful_band(results, effects) if effects else None,
        favours=favours(results, effects) if effects else None,
        trust=finding("trust.perfect" if results.fit.perfect else trust),
        checks=checks,
        warnings=[checks[name] for name in warnings_worst_first(results)],
        coefficient_notes=list(coefficient_notes(results)),
        prediction_notes=list(prediction_notes(results)),
        methods=methods(results),
    )


def title_and_question(results: Modelled, given: str | None) -> tuple[Finding, Finding]:
    asked, held = results.interpreted, adjusters(results)
    values = {"outcome": results.outcome, "predictors": asked, "adjusters": held, "count": len(asked)}
    causal = any(is_causal(results, variable.name) for variable in asked)
    title = "title.one/trial" if causal else "title.one" if len(asked) == 1 else "title.many"
    question = "question.trial" if causal else "question.adjusted" if held else "question.plain"
    return finding("title.given" if given else title, title=given, **values), Finding(question, values)


def _lines(results: Results, relation: Relation) -> Iterator[EffectLine]:
    """Each comparison; then, lest a small step look harmless in the plot, what the steps add up to."""
    crude = {effect.comparison: scale.difference(results, effect) for effect in relation.crude}
    wholes = filter(None, (usual_range_to_add(results, relation, effect) for effect in relation.effects))
    listed = () if results.funnel_of(relation.predictor) else (*relation.effects, *wholes)
    effects = {effect.comparison: effect for effect in listed}
    primary = results.primary
    if primary and primary.comparison not in effects:
        effects = {primary.comparison: primary} | effects
    for comparison, effect in effects.items():
        label, shown = labels.label(results, comparison), scale.difference(results, effect)
        is_primary = primary is not None and primary.comparison == comparison
        yield EffectLine(label, shown, crude.get(comparison), effect, is_primary)


def _primary_first(lines: list[EffectLine]) -> list[EffectLine]:
    """Where not all fit, the primary contrast stays and the rest keep their order: none is shown for its size."""
    return sorted(lines, key=lambda line: not line.primary)
