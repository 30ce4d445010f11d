"""The fit that a site keeps for pooling. No report shows it, but it lies in the output folder."""

from collections.abc import Sequence
from dataclasses import replace

from report_pipeline.disclosure.estimates import without_sides
from report_pipeline.disclosure.plots import Coarsening
from report_pipeline.model.pooling.comparisons import values_in
from report_pipeline.model.pooling.site_fit import FittedTerms, SiteFit
from report_pipeline.records.estimates import Comparison, Setting
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results


def as_shown(stored: str, shown: Results, groups: Sequence[Setting]) -> str:
    """So that the report on all sites has no figure of these groups, nor one that the site's own report withholds."""
    fit, gone = SiteFit.from_stored(stored), {one.parts: one for one in shown.coefficients if one.withheld}
    sideless = any(is_withheld(one.start_mean) for one in shown.every_effect)
    return replace(
        fit,
        small_groups=[*fit.small_groups, *groups],
        coefficients=tuple(gone.get(one.parts, one) for one in fit.coefficients),
        effects=[without_sides(one) if sideless else one for one in fit.effects],
    ).stored()


def without_extremes(stored: str, coarsening: Coarsening) -> str:
    """Its ranges end at round values, and it holds no comparison at the values of a small group's own rows."""
    fit, census = SiteFit.from_stored(stored), coarsening.census

    def inside(predictor: str, terms: FittedTerms) -> FittedTerms:
        columns = (predictor, *fit.design.moderators(predictor))
        groups: list[Setting] = [((name, level),) for name in columns for level in fit.variables[name].levels]
        large = [group for group in groups if census.size(group) >= coarsening.subjects] or [()]
        extents = {}
        for name in terms.extents:
            lows, highs = zip(*(coarsening.inner_range(name, group) for group in large), strict=True)
            extents[name] = max(lows), min(highs)
        return replace(terms, extents=extents)

    def is_shown(comparison: Comparison) -> bool:
        return not any(set(group) <= set(values_in(comparison)) for group in fit.small_groups)

    effects = [effect for effect in fit.effects if is_shown(effect.comparison)]
    terms = {name: inside(name, one) for name, one in fit.terms.items()}
    # A rare level's name is among the codes.
    variables = {name: replace(variable, codes=()) for name, variable in fit.variables.items()}
    return replace(fit, effects=effects, terms=terms, variables=variables).stored()
