"""What the all-sites report says: the pooled answer, how far the sites agree, and which were left out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer.better import which_is_better
from report_pipeline.narrative.answer.context import adjusters
from report_pipeline.narrative.answer.effects import (
    answer_phrase,
    effect_sentence,
    effect_slots,
    in_its_setting,
    is_untested,
    signed,
)
from report_pipeline.narrative.answer.importance import importance
from report_pipeline.narrative.finding import Finding, Interval, Keys, finding
from report_pipeline.narrative.weighting import weighting_within_sites
from report_pipeline.records.all_sites import Absence, AllSites, Contribution, Gap, Pooled, PooledEffect
from report_pipeline.records.estimates import Estimate

# Below this many sites, how much they differ is hardly known.
FEW_SITES = 5
MOST_WORDED = 3
LEFT_OUT = Keys(
    "pooled.left_out.failed",
    "pooled.left_out.held",
    "pooled.left_out.gone",
    "pooled.left_out.small",
    "pooled.left_out.perfect",
    "pooled.left_out.duplicate",
    "pooled.left_out.measured_differently",
)
GAPS = Keys("pooled.gap.no_rows", "pooled.gap.endless", "pooled.gap.small_group", "pooled.gap.other_meaning")
CAUTIONED = Keys("pooled.cautioned", "pooled.cautioned/one", "pooled.cautioned/all")
METHODS = (
    "pooled.methods.model",
    "pooled.methods.variances",
    "pooled.methods.interval",
    "pooled.methods.heterogeneity",
    "pooled.methods.same_quantity",
    "pooled.methods.main_only",
)


def answer(results: AllSites) -> list[Finding]:
    """The primary comparison; or else the first few in the analyst's order, so that none is picked for its size."""
    first, *others = results.effects
    said = _lead(results, first)
    if len(said) == 1 and first.effect.comparison.has_fixed_ends:
        said += importance(results, first.effect)
    said += [*which_is_better(results, first.effect), *_heterogeneity(results, first)]
    if not others:
        return said
    if results.has_primary:
        return [*said, finding("primary.others")]
    if len(results.effects) <= MOST_WORDED:
        said += [sentence for other in others for sentence in _lead(results, other)]
    if varied := tuple(labels.label(results, other.effect.comparison) for other in others if other.pooled.sites_differ):
        said.append(finding("pooled.others_differ", labels=varied))
        said += outliers(results, others)
    return [*said, finding("pooled.several", count=len(results.effects))]


def _lead(results: AllSites, item: PooledEffect) -> list[Finding]:
    """Few or unlike sites can leave the average open though their own results are plain. That is not "no finding"."""
    effect, sites = item.effect, item.pooled.contributions
    average = finding("pooled.over", count=len(sites), sentence=effect_sentence(results, effect))
    if effect.reported.excludes_zero or is_untested(results):
        return [average]
    clear = [site for site in sites if site.reported.excludes_zero and site.estimate * effect.estimate > 0]
    least, *_, most = (difference(results, site) for site in sorted(sites, key=lambda site: abs(site.estimate)))
    values = effect_slots(results, effect) | {"count": len(sites), "clear": len(clear)}
    values |= {"least": signed(least, least.estimate), "most": signed(most, most.estimate)}
    if len(clear) == len(sites):
        key = "pooled.every_site"
    elif item.pooled.sites_differ:
        key = "pooled.varied"
    else:
        side = "better.lower" if effect.estimate < 0 else "better.higher"
        most_sites = Finding("pooled.most_sites", values | {"direction": finding(side)})
        return [average, most_sites] if len(clear) > len(sites) / 2 else [average]
    return [in_its_setting(Finding(key, values)), Finding("pooled.open_average", values)]


def difference(results: AllSites, found: Contribution | Pooled) -> Interval:
    """One site's estimate, or a pooled one, on the reader's scale."""
    return scale.difference(results, Estimate(found.estimate, found.reported, found.reported))


def _heterogeneity(results: AllSites, item: PooledEffect) -> Iterator[Finding]:
    pooled, count = item.pooled, len(item.pooled.contributions)
    by_cautions = pooled.sites_differ and item.without_cautions is not None and not item.without_cautions.sites_differ
    key = "pooled.sites_differ" if pooled.sites_differ else "pooled.sites_agree"
    yield finding("pooled.cautioned_differ" if by_cautions else key, share=pooled.i_squared)
    if pooled.prediction and pooled.tau_squared and not by_cautions:
        shown = prediction(results, pooled, pooled.prediction)
        low, high = (
            shown.amount(end) if is_untested(results) else signed(shown, end) for end in (shown.low, shown.high)
        )
        yield finding("pooled.another_site", low=low, high=high)
    yield from _outliers(results, item)
    if count < FEW_SITES:
        yield finding("pooled.few_sites", count=count)


def outliers(results: AllSites, items: Sequence[PooledEffect]) -> Iterator[Finding]:
    """The sites that stand apart from the rest, by name alone."""
    for item in items:
        if item.outliers:
            yield finding(
                "pooled.outliers_on", sites=item.outliers, label=labels.label(results, item.effect.comparison)
            )


def _outliers(results: AllSites, item: PooledEffect) -> Iterator[Finding]:
    if not (rest := item.without_outliers):
        return
    for site in (site for site in item.pooled.contributions if site.site in item.outliers):
        uncertain = site.reported.ci_low <= rest.estimate <= site.reported.ci_high
        own = answer_phrase(results, difference(results, site))
        yield finding("pooled.outlier/uncertain" if uncertain else "pooled.outlier", site=site.site, estimate=own)
    shown = answer_phrase(results, difference(results, rest))
    yield finding("pooled.without_outliers", count=len(rest.contributions), estimate=shown)


def prediction(results: AllSites, pooled: Pooled, limits: tuple[float, float]) -> Interval:
    widened = replace(pooled.reported, ci_low=limits[0], ci_high=limits[1])
    return difference(results, replace(pooled, reported=widened))


def doubts(results: AllSites) -> list[Finding]:
    """Every site that is missing from the answer or has a caution."""
    return [*_left_out(results), *_cautioned(results), *_dominant(results)]


def warnings(results: AllSites) -> list[list[Finding]]:
    """What makes the report a caution."""
    said = {"sites_left_out": _left_out, "rests_on_cautions": _cautioned, "rests_on_one_site": _dominant}
    return [list(said[caution](results)) for caution in results.cautions]


def _left_out(results: AllSites) -> Iterator[Finding]:
    for reason in get_args(Absence):
        if sites := tuple(site.label for site in results.left_out if site.reason == reason):
            yield finding(LEFT_OUT(reason), sites=sites, min_count=results.min_count)
    yield from gaps(results, results.effects[0])
    if results.awaits_sites:
        yield finding("pooled.left_out.matters")


def gaps(results: AllSites, item: PooledEffect) -> Iterator[Finding]:
    label = labels.label(results, item.effect.comparison)
    for reason in get_args(Gap):
        if sites := tuple(site for site, its in item.left_out.items() if its == reason):
            yield finding(GAPS(reason), sites=sites, label=label, min_count=results.min_count)


def _cautioned(results: AllSites) -> Iterator[Finding]:
    first = results.effects[0]
    weights = {site.site: site.weight for site in first.pooled.contributions}
    if not (sites := tuple(site for site in results.cautioned if site in weights)):
        return
    weight = sum(weights[site] for site in sites)
    variant = "all" if len(sites) == len(results.sites) else "one" if len(sites) == 1 else ""
    yield finding(CAUTIONED("cautioned", variant=variant), sites=sites, weight=weight)
    if without := first.without_cautions:
        key = "pooled.without_cautions/one" if len(sites) == 1 else "pooled.without_cautions"
        yield finding(key, estimate=answer_phrase(results, difference(results, without)))
    if "rests_on_cautions" in results.cautions:
        yield finding("pooled.rests_on_cautions")


def _dominant(results: AllSites) -> Iterator[Finding]:
    if site := next(filter(None, (item.pooled.dominant for item in results.leading)), None):
        yield finding("pooled.rests_on_one_site", site=site.site, weight=site.weight)


def context(results: AllSites) -> Iterator[Finding]:
    yield finding("pooled.typical_site")
    yield finding("context.scale")
    if held := adjusters(results):
        yield finding("pooled.adjusted", adjusters=held, noun=results.subjects or finding("noun.rows"))
    elif not results.model.exposure and len(results.model.predictor_columns) > 1:
        yield finding("context.held_equal")
    if results.model.randomised:
        yield finding("context.randomised/losses", exposure=results.variables[str(results.model.exposure)])
    else:
        yield finding("context.association")


def methods(results: AllSites) -> Iterator[Finding]:
    model = results.model
    predictors = tuple(results.variables[name] for name in model.predictor_columns)
    used = {site.reported.method: None for item in results.effects for site in item.pooled.contributions}
    yield finding("pooled.methods.sites", outcome=results.outcome, predictors=predictors, methods=tuple(used))
    yield finding("methods.scale")
    yield weighting_within_sites(model)
    yield finding("pooled.methods.imputed")
    yield from (finding(key, confidence=model.confidence) for key in METHODS)
