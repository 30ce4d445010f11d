"""Page one's small print: what the answer compares, and how far it can be taken."""

from collections.abc import Iterator

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import estimate_phrase, is_paired_change
from report_pipeline.narrative.answer.events import is_as_observed
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.imputation import imputation_in_brief
from report_pipeline.narrative.privacy import in_brief
from report_pipeline.narrative.visits import covariance_in_brief
from report_pipeline.records.dataset import Variable
from report_pipeline.records.event_names import PLAIN_EVENTS
from report_pipeline.records.fit import LikelihoodFit
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Modelled, Results

# The gap between R² and adjusted R² from which both are given.
MUCH_BY_CHANCE = 0.05


def adjusters(results: Modelled) -> tuple[Variable, ...]:
    """The predictors that are neither the exposure nor in an interaction with it."""
    model = results.model
    if not model.exposure:
        return ()
    own = {name for entry in model.predictors if model.exposure in entry.columns for name in entry.columns}
    return tuple(results.variables[name] for name in model.predictor_columns if name not in own)


def context(results: Results) -> Iterator[Finding]:
    yield from map(finding, ("context.scale", "context.design"))
    outcome = results.variables[results.outcome.name]
    if outcome.has_label and outcome.event and outcome.event.casefold() not in PLAIN_EVENTS:
        yield finding("events.defined", outcome=outcome, event=outcome.event)
    yield from _adjustment(results)
    yield from imputation_in_brief(results)
    yield from covariance_in_brief(results)
    if results.model.randomised:
        lost = any(exclusion.rows and exclusion.cause != "totals" for exclusion in results.rows.exclusions)
        exposure = results.variables[results.relations[0].predictor]
        yield finding("context.randomised/losses" if lost else "context.randomised", exposure=exposure)
    else:
        yield finding("context.uncontrolled" if is_paired_change(results) else "context.association")
    for column, level in results.procedure.absent_references.items():
        variable = results.variables[column]
        yield finding("context.absent_reference", predictor=variable, absent=level, used=variable.reference)
    for column in results.privacy.moved_references:
        variable = results.variables[column]
        yield finding("privacy.reference", predictor=variable, used=variable.reference)
    yield from _explained(results)
    yield from in_brief(results)


def _adjustment(results: Results) -> Iterator[Finding]:
    held = adjusters(results)
    if held and results.primary and is_as_observed(results, results.primary):
        yield finding("events.not_adjusted", adjusters=held)
    elif held:
        observed = any(is_as_observed(results, effect) for effect in results.effects)
        key = "events.partly_adjusted" if observed else "context.adjusted"
        yield finding(key, adjusters=held, noun=results.subjects or finding("noun.rows"))
        for crude in results.like_primary(results.relations[0].crude):
            yield finding("context.crude", estimate=estimate_phrase(results, scale.difference(results, crude)))
    elif len(results.relations) > 1:
        yield finding("context.held_equal")
        yield finding("context.many", count=len(results.relations))


def _explained(results: Results) -> Iterator[Finding]:
    fit = results.fit
    if not fit.centred:
        yield finding("context.no_intercept")
    elif not results.relations or fit.perfect or results.model.randomised or isinstance(fit, LikelihoodFit):
        return
    elif not is_withheld(fit.r_squared):
        key = (
            "context.explained_by_chance" if fit.r_squared - fit.adj_r_squared > MUCH_BY_CHANCE else "context.explained"
        )
        modelled = finding("context.itself", outcome=results.outcome)
        yield finding(key, outcome=modelled, share=fit.r_squared, adjusted=max(fit.adj_r_squared, 0.0))
