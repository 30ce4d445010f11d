"""What a site hands on for pooling. It is kept with the site's report, so an unchanged site is never refitted."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from report_pipeline.errors import ModelError
from report_pipeline.model.design.events import sides_of
from report_pipeline.model.design.group_sizes import subjects_by_level
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.inference import critical_t
from report_pipeline.model.planning.support import extent
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Coefficient, Comparison, Effect, Inference, Relation, Setting
from report_pipeline.records.results import EstimateSet

# A covariance matrix grows with the square of this.
MOST_COEFFICIENTS_KEPT = 60
FEW_VALUES = 12


@dataclass(frozen=True)
class FittedTerms:
    """One predictor's terms, from which to make a comparison that the site's own report did not."""

    positions: list[int]
    covariance: list[list[float]]
    df: float
    """The fewest of the site's own comparisons."""
    extents: dict[str, tuple[float, float]]
    """For each number in these terms, the range in which every level in them has rows."""


@with_config(ConfigDict(ser_json_inf_nan="constants"))
@dataclass(frozen=True)
class SiteFit:
    variables: dict[str, Variable]
    design: Design
    working_coefficients: list[float]
    rows_read: int
    rows_used: int
    subjects: int | None
    perfect: bool
    coefficients: tuple[Coefficient, ...]
    effects: list[Effect]
    primary: Comparison | None
    terms: dict[str, FittedTerms]
    small_groups: list[Setting]
    """Levels, and the cells of interactions, that have fewer than `privacy.min_count` subjects, or events."""
    events: int | None = None
    """Of a time to an event, whose precision follows them and not the rows."""
    event: str | None = None
    endless: tuple[Comparison, ...] = ()
    """Those with no finite ratio, in which the groups clearly differ."""
    repeats_by_chance: bool = False
    """Whether its rows are a small table of counts, which another site can have too."""

    @property
    def size(self) -> tuple[int, int]:
        """What the site's weight follows, and its residual degrees of freedom."""
        size = self.events or self.rows_used
        return size, max(size - self.design.width, 1)

    def stored(self) -> str:
        return _adapter().dump_json(self).decode()

    @staticmethod
    def from_stored(text: str) -> "SiteFit":
        try:
            return _adapter().validate_json(text)
        except ValidationError:
            raise ModelError("pool: a site was last fitted by another version. Run again, which refits it.") from None


@cache
def _adapter() -> TypeAdapter[SiteFit]:
    return TypeAdapter(SiteFit)


def site_fit(fit: EstimatedModel, results: EstimateSet, min_count: int) -> SiteFit:
    effects = results.every_effect
    return SiteFit(
        variables=dict(results.variables),
        design=fit.design,
        working_coefficients=fit.coefficients.tolist(),
        rows_read=results.rows.read,
        rows_used=results.rows.used,
        subjects=results.rows.subjects,
        perfect=results.fit.perfect,
        coefficients=tuple(one for one in results.coefficients if not one.unbounded),
        effects=[_as_pooled(item, fit) for item in effects if item.has_figure and _is_shared(item.comparison, fit)],
        primary=fit.plan.primary,
        terms={item.predictor: terms for item in results.relations if (terms := _terms(fit, item))},
        small_groups=list(_small_groups(fit, min_count)),
        repeats_by_chance=not fit.family.least_squares
        and all(len(np.unique(values)) <= FEW_VALUES for values in fit.sample.columns.values()),
        events=results.rows.events if fit.family.has_baseline else None,
        event=fit.model.outcome.event,
        endless=tuple(item.comparison for item in effects if not item.has_figure and _differs(item, fit)),
    )


def _differs(effect: Effect, fit: EstimatedModel) -> bool:
    p_value = effect.reported.p_value
    return effect.unbounded and p_value is not None and p_value < 1 - fit.model.confidence


def _as_pooled(effect: Effect, fit: EstimatedModel) -> Effect:
    """The figure that is told is the one pooled, so a site with no events in an arm still has a risk difference."""
    if not effect.lead:
        return replace(effect, measures=())
    (estimate, low, high), reported, start = effect.told, effect.reported, effect.measures[0].estimate
    df, critical = float(fit.residual_df), critical_t(fit.residual_df, fit.model.confidence)
    if not effect.unbounded:
        df, critical = reported.df, reported.critical_t
    error = (high - low) / 2 / critical
    told = Inference(fit.fits[0].reported.method, error, estimate / error, df, reported.p_value, low, high, critical)
    return Effect(estimate, told, told, effect.comparison, start or 0.0)


def _is_shared(comparison: Comparison, fit: EstimatedModel) -> bool:
    """An extrapolation says nothing of the site, and the mean of all its levels is the site's own."""
    levels = fit.sample.variables[comparison.predictor].levels
    return comparison.support != "none" and (not levels or comparison.start in levels)


def _terms(fit: EstimatedModel, relation: Relation) -> FittedTerms | None:
    terms, variables = fit.design.terms_with(relation.predictor), fit.sample.variables
    positions = fit.design.positions(terms)
    if len(positions) > MOST_COEFFICIENTS_KEPT or not relation.effects:
        return None
    # A standardised figure needs the site's rows.
    if relation.effects[0].lead or fit.runs_to_infinity(np.eye(fit.design.width)).any():
        return None
    columns, combinations = (relation.predictor, *relation.moderators), fit.design.selection(terms)
    groups: list[Setting] = [((name, level),) for name in columns for level in variables[name].levels] or [()]
    extents = {}
    for name in (name for name in columns if not variables[name].levels):
        lows, highs = zip(*(extent(fit.sample, name, group) for group in groups), strict=True)
        extents[name] = max(lows), min(highs)
    classical_stands_in = any(effect.reported.reason for effect in relation.effects)
    return FittedTerms(
        positions,
        fit.covariance_of(combinations, classical_stands_in).tolist(),
        min(effect.reported.df for effect in relation.effects),
        extents,
    )


def _small_groups(fit: EstimatedModel, min_count: int) -> Iterator[Setting]:
    variables = fit.sample.variables
    crossed = (tuple(name for name in sorted(term.columns) if variables[name].levels) for term in fit.design.terms)
    sides = [fit.sample.take(rows) for rows in sides_of(fit.sample, fit.model.outcome) if rows.any()]
    if any((side.subject_count() or len(side)) < min_count for side in sides):
        yield ()
    for columns in filter(None, dict.fromkeys(crossed)):
        small = subjects_by_level(fit.sample, columns) < min_count
        for counts in (subjects_by_level(side, columns) for side in sides):
            small |= (counts > 0) & (counts < min_count)
        for cell in np.argwhere(small):
            yield tuple((name, variables[name].levels[code]) for name, code in zip(columns, cell, strict=True))
