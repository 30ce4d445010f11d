"""Curves in a Cox model's numeric predictors: spline columns added to it, one Newton step from its fit."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from report_pipeline.diagnostics.curvature import bendable, shapes_in
from report_pipeline.diagnostics.survival.one_step import OneStep, cox_of, with_columns
from report_pipeline.model.fitted import FittedModel

# A power would let one row far out decide the score test.
SPLINES = 2
EVENTS_A_COLUMN = 10


@dataclass(frozen=True)
class Bend:
    column: str
    step: OneStep
    size: float
    """The curve's typical distance from the model among the events, as a log hazard ratio, beyond that of chance."""
    modelled: float
    """The same measure of what the model gives to this column."""


def bends(fit: FittedModel) -> Iterator[Bend]:
    cox = cox_of(fit)
    events = int(cox.likelihood.sets.counts.sum())
    for basis in bendable(fit):
        terms = fit.design.selection(fit.design.terms_with(basis.column))
        if fit.runs_to_infinity(terms).any():
            continue
        modelled = (fit.sum_of_squares(terms) / events) ** 0.5
        for shape in shapes_in(fit, basis)[:SPLINES]:
            added = np.array(shape(slice(None)), dtype=float).T
            if added.size and added.shape[1] * EVENTS_A_COLUMN <= events and (step := with_columns(cox, added)).df:
                yield Bend(basis.column, step, (max(step.statistic - step.df, 0.0) / events) ** 0.5, modelled)
