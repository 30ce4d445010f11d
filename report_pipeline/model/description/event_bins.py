"""Observed risks or rates in groups of rows along some value. Each group holds enough events to be read and shown."""

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.weights import EQUAL, Weights
from report_pipeline.records.plots import EventBins
from report_pipeline.records.scale import EffectScale

MOST_BINS, FEWEST_EVENTS, FINE_BINS = 10, 10, 200
MOST_SORTED = 50_000


def event_bins(
    x: Floats,
    events: Floats,
    expected: Floats,
    scale: EffectScale,
    time: Floats | None = None,
    weights: Weights = EQUAL,
    subjects: Floats | None = None,
) -> EventBins:
    """Limits are two robust standard errors either side, on the scale of the model."""
    sides = [events > 0] if scale.ratio else [events > 0, events == 0]
    bins = _bins(x, sides)

    def total(values: Floats) -> Floats:
        return np.asarray(np.bincount(bins, weights.times(values)), dtype=float)

    def members(rows: Array) -> Array:
        own = bins[rows] if subjects is None else np.unique(bins[rows] + 1j * subjects[rows]).real.astype(int)
        return np.bincount(own, minlength=bins.max() + 1)

    time = np.ones(len(x)) if time is None else time
    rows, at_risk = total(np.ones(len(x))), total(time)
    observed = total(events) / at_risk
    error = np.sqrt(total(weights.times((events - observed[bins] * time) ** 2))) / at_risk
    margin = 2 * error / (observed if scale.ratio else observed * (1 - observed)).clip(1e-300)
    low, high = (scale.in_outcome_units(scale.link(observed) + side * margin) for side in (-1, 1))
    return EventBins(
        x=total(x) / rows,
        observed=observed,
        low=low,
        high=high,
        fitted=total(expected) / at_risk,
        spread=total((events - expected) ** 2) / total(expected),
        rows=np.bincount(bins),
        members=np.concatenate([members(side) for side in sides]),
    )


def _bins(x: Floats, sides: list[Array]) -> Array:
    """Neighbouring values, gathered until there is a tenth of the rows and enough on each side."""
    edges = np.unique(np.quantile(x[:: 1 + len(x) // MOST_SORTED], np.linspace(0, 1, FINE_BINS), method="lower"))
    fine = np.searchsorted(edges[1:], x, side="right")
    counts = np.array([np.bincount(fine, side, len(edges)) for side in (np.ones(len(x)), *sides)]).T
    needed = np.array([len(x) / MOST_BINS / 1.1, *[FEWEST_EVENTS] * len(sides)])
    merged, gathered, left, current = [], 0 * needed, counts.sum(axis=0), 0
    for own in counts:
        merged.append(current)
        gathered, left = gathered + own, left - own
        if (gathered >= needed).all() and (left >= needed).all():
            gathered, current = 0 * needed, current + 1
    return np.asarray(np.array(merged)[fine])
