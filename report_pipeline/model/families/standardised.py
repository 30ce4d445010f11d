"""Standardised risks and rates: every row predicted at a setting, and averaged, as by R's marginaleffects.

Intervals come by the delta method from the reported covariance. statsmodels' `get_margeff` handles neither
interactions nor curves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import TYPE_CHECKING, Any

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.events import time_at_risk
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.inference import difference_by_limits, exact_poisson, t_inference, wilson
from report_pipeline.records.estimates import OVERALL, Effect, Estimate, Inference, Measure, Setting
from report_pipeline.records.scale import RATE, RISK, EffectScale

if TYPE_CHECKING:
    from report_pipeline.model.estimated import EstimatedModel
    from report_pipeline.model.fitted import FittedModel

# A risk or rate below this share of the overall one is that of rows with no events.
NEXT_TO_NONE = 1e-8


@dataclass(frozen=True)
class Standardised:
    scale: EffectScale
    slope: Callable[[Any], Any]
    """The derivative of the inverse link, from its value."""
    limits: Callable[[float, float, float], tuple[float, float]]
    """Of an observed figure, from its events, what they are out of, and the confidence."""
    methods: tuple[str, str]
    """The names of those limits, and of the interval that they give a difference."""

    def at(self, fit: EstimatedModel, *settings: Setting) -> tuple[float, Floats]:
        """The figure, and its gradient in the working coefficients. Of three settings: at the first plus the second
        less the third, on the scale of the model."""

        def of_one(one: FittedModel) -> Floats:
            if (key := tuple(map(frozenset, settings))) not in one.remembered:
                one.remembered[key] = self._predicted(one, settings)
            return np.asarray(one.remembered[key])

        both = fit.mean_of(of_one)
        return float(both[0]), both[1:]

    def _predicted(self, fit: FittedModel, settings: Sequence[Setting]) -> Floats:
        """Only the terms that hold a set column are evaluated again."""
        sample, design, working = fit.sample, fit.design, fit.working
        terms = [term for term in design.terms if not term.columns.isdisjoint(dict(settings[0]))]

        def evaluated(setting: Setting) -> Iterator[Array]:
            columns = {
                **sample.columns,
                **{name: np.array([sample.variables[name].code_of(it)]) for name, it in setting},
            }
            return (column for term in terms for column in term.evaluated(columns))

        parts = zip(*map(evaluated, settings), strict=True)
        new = [reduce(np.add, map(np.multiply, (1.0, 1.0, -1.0), columns)) for columns in parts]
        positions, predictor = design.positions(terms), working.fitted.copy()
        for coefficient, before, after in zip(fit.coefficients[positions], evaluated(()), new, strict=True):
            predictor += coefficient * (after - before)
        predicted = self.scale.in_outcome_units(predictor)
        slopes = self.slope(predicted) * sample.weights.shares(len(sample))
        gradient = working.r.T @ (working.q.T @ working.unwhitened(slopes))
        gradient[positions] = [slopes.sum() * one[0] if len(one) == 1 else slopes @ one for one in new]
        return np.append(sample.mean(predicted), gradient)

    def means(self, fit: EstimatedModel, settings: Sequence[Setting]) -> list[Estimate]:
        """None at all where one of them has no events, or nothing else."""
        found = [self.at(fit, setting) for setting in settings]
        rows = fit.design.rows_at([dict(setting) for setting in settings])
        if not found or fit.runs_to_infinity(rows - rows[0]).any():
            return []
        gradients = np.array([gradient / self.slope(value) for value, gradient in found])
        made = []
        for (value, _), linear in zip(found, fit.bounded_estimates(gradients), strict=True):
            centre = float(self.scale.link(value))
            classical, reported = (_centred(one, centre, fit) for one in (linear.classical, linear.reported))
            made.append(Estimate(centre, classical, reported))
        return made

    def with_measures(self, fit: EstimatedModel, effect: Effect, confidence: float) -> Effect:
        item, reported = effect.comparison, effect.reported
        if item.kind == "mean":
            return replace(effect, measures=(self._one_figure(fit, effect),))
        effect = replace(effect, lead="" if self.scale.ratio else f"{self.scale.noun}_difference")
        first, last = ((*item.at, (item.predictor, value)) for value in (item.start, item.end))
        if item.start == OVERALL and fit.sample.variables[item.predictor].against_overall:
            first = item.at
        # A change starts from where the group would be, had it changed as the other did.
        earlier = [(*item.baseline, (item.predictor, value)) for value in (item.end, item.start) if item.baseline]
        (start, from_start), (end, from_end) = self.at(fit, first, *earlier), self.at(fit, last)
        if effect.unbounded or min(self.slope(start), self.slope(end)) < NEXT_TO_NONE * self.slope(self.at(fit, ())[0]):
            return self._as_observed(fit, effect, (first, last), confidence)

        def measure(name: str, value: float, gradient: Floats, back: Callable[[float], Any] = float) -> Measure:
            margin = reported.critical_t * fit.std_errors(gradient[None], reported.method == "classical")[0]
            estimate, low, high = (float(back(value + side)) for side in (0, -margin, margin))
            return Measure(f"{self.scale.noun}_{name}", estimate, low, high)

        natural, ratio = self.scale.in_outcome_units, RATE.in_outcome_units
        measures = [
            measure("start", self.scale.link(start), from_start / self.slope(start), natural),
            measure("end", self.scale.link(end), from_end / self.slope(end), natural),
            measure("difference", end - start, from_end - from_start),
            measure("ratio", np.log(end / start), from_end / end - from_start / start, ratio),
        ]
        if self is RISKS:
            odds = ratio(np.array([effect.estimate, reported.ci_low, reported.ci_high])).tolist()
            measures.append(Measure("odds_ratio", odds[0], odds[1], odds[2], reported.method))
        return replace(effect, start_mean=float(self.scale.link(start)), measures=tuple(measures))

    def _one_figure(self, fit: EstimatedModel, effect: Effect) -> Measure:
        if effect.unbounded or (self is RISKS and fit.sample.is_simple):
            observed = self._observed(fit, fit.sample.at(()), fit.model.confidence)
            return Measure(self.scale.noun, *observed, self.methods[0])
        value, low, high = self.scale.in_outcome_units(np.array(effect.told)).tolist()
        return Measure(self.scale.noun, value, low, high, effect.reported.method)

    def _as_observed(
        self, fit: EstimatedModel, effect: Effect, settings: Sequence[Setting], confidence: float
    ) -> Effect:
        """Where the model has no answer, two groups of rows still have their own risks or rates, unadjusted."""
        sample, reason = fit.fits[0].sample, effect.reported.reason
        names = [f"{self.scale.noun}_{name}" for name in ("start", "end", "difference", "ratio")]
        names += ["odds_ratio"] if self is RISKS else []
        figures: list[tuple[Any, ...]] = [(None, None, None, "none", reason)] * len(names)
        groups = [_rows_at(sample, setting) for setting in settings]
        if effect.comparison.kind in ("level", "span") and all(rows.any() for rows in groups):
            start, end = (self._observed(fit, rows, confidence) for rows in groups)
            own, combined = self.methods
            figures[:3] = [(*start, own), (*end, own), (*difference_by_limits(end, start), combined)]
            if not sample.is_simple:
                figures[:3] = [(value, None, None, "observed", reason) for value, *_ in figures[:3]]
        return replace(effect, measures=tuple(Measure(name, *one) for name, one in zip(names, figures, strict=True)))

    def _observed(self, fit: EstimatedModel, rows: Array, confidence: float) -> tuple[float, float, float]:
        """These rows' own figure, and the limits that it has if they are independent."""
        sample, outcome = fit.fits[0].sample, fit.model.outcome
        parts = sample.columns[outcome.column], time_at_risk(sample, outcome)
        events, at_risk = (float(sample.weights.times(part)[rows].sum()) for part in parts)
        return events / at_risk, *self.limits(events, at_risk, confidence)


def _rows_at(sample: Sample, setting: Setting) -> Array:
    """A number marks a group only if the column has two values."""
    rows = sample.at(setting)
    for name, value in setting:
        if not isinstance(value, str):
            rows &= (sample.columns[name] == value) & (sample.profile(name).distinct == 2)
    return rows


def _centred(found: Inference, centre: float, fit: EstimatedModel) -> Inference:
    if not found.std_error:
        return replace(found, ci_low=centre, ci_high=centre)
    moved = t_inference(found.method, centre, found.std_error, found.df, fit.model.confidence, 1)
    return replace(moved, reason=found.reason, missing_information=found.missing_information)


RISKS = Standardised(RISK, lambda risk: risk * (1 - risk), wilson, ("Wilson", "Newcombe"))
RATES = Standardised(RATE, lambda rate: rate, exact_poisson, ("exact Poisson", "MOVER"))
