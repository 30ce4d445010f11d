"""From each site's stored fit to the results for all of them together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from typing import TypeVar

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.schema import Config
from report_pipeline.errors import ModelError
from report_pipeline.model.pooling import comparisons
from report_pipeline.model.pooling.coefficients import Parts, like_coefficients
from report_pipeline.model.pooling.random_effects import outliers, pool
from report_pipeline.model.pooling.site_fit import SiteFit
from report_pipeline.provenance import provenance
from report_pipeline.records.all_sites import (
    AllSites,
    Caution,
    Gap,
    IncludedSite,
    LeftOutSite,
    Pooled,
    PooledCoefficient,
    PooledEffect,
)
from report_pipeline.records.dataset import Source
from report_pipeline.records.estimates import Comparison, Effect, Estimate, Measure, Value
from report_pipeline.records.listing import Report
from report_pipeline.records.summary import Summary

# Sites with a caution make the whole a caution when they carry more of the weight than this.
MOST_CAUTIONED_WEIGHT = 0.25
Found = TypeVar("Found", bound=Estimate)


def all_sites(reports: Sequence[Report], gone: Sequence[str], config: Config) -> AllSites:
    """`gone` labels the sites that once had a report and are no longer in the data."""
    summaries = {report.label: report.summary for report in reports if report.summary and not report.held}
    # The largest come first, and so settle spellings, steps and ties.
    stored = ((label, SiteFit.from_stored(one.for_pooling)) for label, one in summaries.items() if one.rows_used)
    fits = dict(sorted(stored, key=lambda item: -item[1].rows_used))
    left_out = [
        *(LeftOutSite(r.label, "held" if r.held else "failed") for r in reports if r.label not in summaries),
        *(LeftOutSite(label, "small") for label in summaries if label not in fits),
        *_unfit_to_pool(fits, config.privacy.min_count),
        *(LeftOutSite(label, "gone") for label in gone),
    ]
    unfit = {site.label for site in left_out if site.reason != "gone"}
    fits = {label: fit for label, fit in fits.items() if label not in unfit}
    if len(fits) < 2:
        reasons = "; ".join(f"{site.label}: {site.reason.replace('_', ' ')}" for site in left_out)
        raise ModelError(f"pool needs two sites or more, and has {len(fits)}. Left out were {reasons}.")
    variables = comparisons.common_variables(list(fits.values()))
    sites = tuple(_included(label, summary, fits[label]) for label, summary in summaries.items() if label in fits)
    pooling = _Pooling(fits, sites, variables, config)
    primary = (
        comparisons.common_primary(list(fits.values()), variables)
        if config.model.primary or not config.model.predictors
        else None
    )
    planned = dict.fromkeys([*filter(None, [primary]), *comparisons.common_comparisons(list(fits.values()), variables)])
    effects = tuple(filter(None, map(pooling.effect, planned)))
    if not effects and (own := next((name for name, it in variables.items() if it.against_overall), None)):
        raise ModelError(
            f"variables.{own}.reference: `overall` is another mean at each site, so it cannot be pooled. "
            "Name a level as the reference, or remove pool."
        )
    if not effects:
        raise ModelError(
            "no two sites have rows for the same comparison, so there is nothing to pool. Give the levels the same "
            "names at every site under variables, or name two values that the sites share under model.primary."
        )
    digest = sha256("".join(summaries[site.label].for_pooling for site in sites).encode()).hexdigest()
    results = AllSites(
        model=_as_settled(config.model, next(iter(fits.values()))),
        variables=variables,
        title=config.title,
        subjects=config.subjects,
        min_count=config.privacy.min_count,
        sites=sites,
        left_out=tuple(left_out),
        files={one.label: f"{one.name}/{next(iter(one.documents))}" for one in reports if one.documents},
        coefficients=tuple(pooling.coefficient(*term) for term in like_coefficients(fits, variables).items()),
        effects=effects,
        has_primary=effects[0].effect.comparison == primary,
        cautions=(),
        provenance=provenance(Source("the sites' results", digest), config),
    )
    return replace(results, cautions=tuple(_cautions(results)))


def _as_settled(model: ModelConfig, largest: SiteFit) -> ModelConfig:
    """With the kind of outcome and the event that the sites' data showed."""
    event = largest.variables[model.outcome.column].event
    found = {"stated_kind": "binary", "event": event} if event else {"event": largest.event}
    return model.model_copy(update={"outcome": model.outcome.model_copy(update=found)})


def _unfit_to_pool(fits: Mapping[str, SiteFit], min_count: int) -> Iterator[LeftOutSite]:
    measures = {label: _measures(fit) for label, fit in fits.items()}
    usual: dict[tuple[str, str], str] = {}
    for (aspect, value), _ in Counter(item for own in measures.values() for item in own.items()).most_common():
        usual.setdefault(aspect, value)
    seen: dict[tuple[float, ...], str] = {}
    for label, fit in fits.items():
        unusual = [name for (name, aspect), value in measures[label].items() if usual[name, aspect] != value]
        if (fit.subjects or fit.rows_used) < min_count:
            yield LeftOutSite(label, "small")
        elif fit.perfect:
            yield LeftOutSite(label, "perfect")
        elif unusual:
            yield LeftOutSite(label, "measured_differently", fit.variables[unusual[0]].label)
        elif not fit.repeats_by_chance and (first := seen.setdefault(_figures(fit), label)) != label:
            yield LeftOutSite(label, "duplicate", first)


def _figures(fit: SiteFit) -> tuple[float, ...]:
    """Two sites may well share a mean, but not its error too."""
    return *fit.working_coefficients, *(one.classical.std_error for one in fit.coefficients)


def _measures(fit: SiteFit) -> dict[tuple[str, str], str]:
    """Each column's kind, and its unit where the file or the config gives one."""
    found = {}
    for name, variable in fit.variables.items():
        found[name, "kind"] = "levels" if variable.levels else "date" if variable.date_origin else "number"
        found[name, "binary"] = str(bool(variable.event))
        if variable.unit:
            found[name, "unit"] = "".join(variable.unit.casefold().split())
    return found


def _included(label: str, summary: Summary, fit: SiteFit) -> IncludedSite:
    return IncludedSite(label, fit.rows_read, fit.rows_used, fit.subjects, summary.warnings)


def _cautions(results: AllSites) -> Iterator[Caution]:
    # Where it takes events to be in an estimate, the sites that are out were picked by their outcome.
    picked = results.model.outcome.events_column and results.effects[0].left_out
    if picked or results.awaits_sites:
        yield "sites_left_out"
    if any(_rests_on(effect, results.cautioned) for effect in results.leading):
        yield "rests_on_cautions"
    if any(effect.pooled.dominant for effect in results.leading):
        yield "rests_on_one_site"


def _rests_on(effect: PooledEffect, cautioned: Sequence[str]) -> bool:
    """Whether these sites carry much of the weight, or move the estimate by more than its standard error."""
    pooled, without = effect.pooled, effect.without_cautions
    weight = sum(site.weight for site in pooled.contributions if site.site in cautioned)
    moved = without is not None and abs(without.estimate - pooled.estimate) > without.reported.std_error
    return weight > MOST_CAUTIONED_WEIGHT or moved


class _Pooling:
    """Pools one quantity at a time, over the sites that have it and may show it."""

    def __init__(
        self,
        fits: Mapping[str, SiteFit],
        sites: Sequence[IncludedSite],
        variables: comparisons.Variables,
        config: Config,
    ) -> None:
        self._fits, self._sites, self._variables = fits, sites, variables
        self._confidence, self._hides = config.model.confidence, config.privacy.hides_individuals
        self._of_risks = bool(variables[config.model.outcome.column].event)
        self._sizes = {label: fit.size for label, fit in fits.items()}

    def effect(self, comparison: Comparison) -> PooledEffect | None:
        answers: dict[str, Effect | Gap] = {
            label: comparisons.estimate_at(fit, comparison, self._variables, self._confidence)
            or self._gap(fit, comparison)
            for label, fit in self._fits.items()
        }
        given, gaps = self._estimates_and_gaps(answers, comparisons.values_in(comparison))
        if (pooled := self._pooled(given)) is None:
            return None
        start_mean = sum(site.weight * given[site.site].start_mean for site in pooled.contributions)
        effect = Effect(pooled.estimate, pooled.reported, pooled.reported, comparison, start_mean)
        if self._of_risks and comparison.kind != "mean":
            risks = {"risk_start": start_mean, "risk_end": start_mean + pooled.estimate}
            measures = [Measure(name, value, None, None, "none") for name, value in risks.items()]
            measures.append(Measure("risk_difference", *effect.told, pooled.reported.method))
            effect = replace(effect, measures=tuple(measures))
        cautioned = [site.label for site in self._sites if site.warnings and site.label in given]
        apart = tuple(outliers(pooled.contributions)) if pooled.sites_differ else ()
        without_cautions, without_outliers = (self._pooled(given, out) if out else None for out in (cautioned, apart))
        return PooledEffect(effect, pooled, gaps, without_cautions, apart, without_outliers)

    def coefficient(self, parts: Parts, answers: Mapping[str, Estimate | Gap]) -> PooledCoefficient:
        levels = [(part.column, part.level) for part in parts if part.level]
        references = [(name, str(self._variables[name].reference)) for name, _ in levels]
        given, gaps = self._estimates_and_gaps(answers, (*levels, *references))
        return PooledCoefficient(parts, self._pooled(given), gaps)

    def _gap(self, fit: SiteFit, comparison: Comparison) -> Gap:
        may_say = not (self._hides and fit.small_groups)
        return "endless" if may_say and comparisons.is_endless_at(fit, comparison, self._variables) else "no_rows"

    def _pooled(self, given: Mapping[str, Estimate], without: Sequence[str] = ()) -> Pooled | None:
        kept = {label: found for label, found in given.items() if label not in without}
        return pool(kept, self._sizes, self._confidence) if len(kept) > 1 else None

    def _estimates_and_gaps(
        self, answers: Mapping[str, Found | Gap], compared: Iterable[tuple[str, Value]]
    ) -> tuple[dict[str, Found], dict[str, Gap]]:
        """The estimates that may be pooled and why the others may not, in the order in which sites are listed."""
        levels = _folded(compared)
        given: dict[str, Found] = {}
        gaps: dict[str, Gap] = {}
        for label in (site.label for site in self._sites):
            small = self._fits[label].small_groups if self._hides else ()
            if isinstance(answer := answers[label], str):
                # A rare level has lost its name, so it cannot be told from one that is absent.
                unnamed = any(len(group) == 1 and group[0][0] in dict(levels) for group in small)
                gaps[label] = "small_group" if answer == "no_rows" and unnamed else answer
            elif answer.withheld or any(_folded(group) <= levels for group in small):
                gaps[label] = "small_group"
            else:
                given[label] = answer
        return given, gaps


def _folded(values: Iterable[tuple[str, Value]]) -> set[tuple[str, str]]:
    return {(name, str(value).casefold()) for name, value in values}
