"""The same comparisons at every site.

Each site's own report chooses its steps, its points on a curve and its date origin from its own rows. Here one set is
chosen for all, and each site answers it from its own fit.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from report_pipeline.model.inference import t_inference
from report_pipeline.model.pooling.site_fit import SiteFit
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison, Effect, Value

Variables = dict[str, Variable]
MOST_PLANS_TRIED = 10


def common_variables(sites: Sequence[SiteFit]) -> Variables:
    """The first site's, with every site's levels, and the reference that most of them have."""
    common = {}
    for name, variable in sites[0].variables.items():
        others = [site.variables[name] for site in sites]
        levels: dict[str, str] = {}
        for level in (level for other in others for level in other.levels):
            levels.setdefault(level.casefold(), level)
        references = Counter(other.reference.casefold() for other in others if other.reference)
        reference = levels[references.most_common(1)[0][0]] if references else None
        unit = next((other.unit for other in others if other.unit), "")
        common[name] = replace(variable, unit=unit, levels=tuple(levels.values()), reference=reference)
    return common


def common_comparisons(sites: Sequence[SiteFit], variables: Variables) -> list[Comparison]:
    """For each predictor, the comparisons of whichever of the first sites the most others can make too."""

    def answers(plan: list[Comparison]) -> int:
        return sum(bool(estimate_at(site, item, variables)) for site in sites for item in plan)

    planned = [[_translated(it.comparison, site.variables, variables) for it in site.effects] for site in sites]
    chosen: list[Comparison] = []
    for name in dict.fromkeys(item.predictor for plan in planned for item in plan if item):
        plans = [[item for item in plan if item and item.predictor == name] for plan in planned]
        every = [item for plan in plans for item in plan]
        if variables[name].levels and all(isinstance(value, str) for item in every for _, value in item.at):
            chosen += [item for item in every if item.start == variables[name].reference]
        else:
            chosen += max(plans[:MOST_PLANS_TRIED], key=answers)
    return list(dict.fromkeys(chosen))


def common_primary(sites: Sequence[SiteFit], variables: Variables) -> Comparison | None:
    """The declared contrast, which every site has made."""
    return sites[0].primary and _translated(sites[0].primary, sites[0].variables, variables)


def estimate_at(site: SiteFit, comparison: Comparison, variables: Variables, confidence: float = 0.95) -> Effect | None:
    """None where the site has no rows at a level or a value that is compared."""
    if (own := _translated(comparison, variables, site.variables)) is None:
        return None
    if made := next((effect for effect in site.effects if effect.comparison == own), None):
        return made
    if (terms := site.terms.get(own.predictor)) is None:
        return next((effect for effect in site.effects if effect.comparison.estimand == own.estimand), None)
    for name, value in values_in(own):
        if not isinstance(value, str) and not terms.extents[name][0] <= value <= terms.extents[name][1]:
            return None
    (end,), (start,) = site.design.compared_rows([own])
    weights = (end - start)[terms.positions]
    if (variance := float(weights @ np.array(terms.covariance) @ weights)) <= 0:
        return None
    estimate, start_mean = (float(row @ site.working_coefficients) for row in (end - start, start))
    # Counted from the end, as a Cox model lists no intercept.
    method = site.coefficients[terms.positions[0] - site.design.width].reported.method
    reported = t_inference(method, estimate, variance**0.5, terms.df, confidence, 1)
    return Effect(estimate, reported, reported, own, start_mean)


def is_endless_at(site: SiteFit, comparison: Comparison, variables: Variables) -> bool:
    return _translated(comparison, variables, site.variables) in site.endless


def values_in(comparison: Comparison) -> Iterable[tuple[str, Value]]:
    """The levels and numbers at which a site needs rows. A slope holds wherever it starts."""
    ends = (comparison.start, comparison.end) if comparison.has_fixed_ends else ()
    return (*comparison.at, *comparison.baseline, *((comparison.predictor, end) for end in ends))


def _translated(comparison: Comparison, source: Variables, target: Variables) -> Comparison | None:
    """In another table's spellings and date origins; None if that table lacks one of the levels."""

    def moved(name: str, value: Value) -> Value:
        if isinstance(value, str):
            return {level.casefold(): level for level in target[name].levels}[value.casefold()]
        origin, new_origin = source[name].date_origin, target[name].date_origin
        return value + (origin - new_origin).days if origin and new_origin else value

    try:
        start, end = (moved(comparison.predictor, value) for value in (comparison.start, comparison.end))
        at, baseline = (
            tuple((name, moved(name, it)) for name, it in each) for each in (comparison.at, comparison.baseline)
        )
    except KeyError:
        return None
    return replace(comparison, start=start, end=end, at=at, baseline=baseline)
