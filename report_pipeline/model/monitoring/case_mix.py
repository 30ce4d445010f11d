"""What a model of the earlier rows expects of every row, summed by period."""

from dataclasses import dataclass, replace

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import transformed
from report_pipeline.model.design.groups import group_codes
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import without_unused_levels
from report_pipeline.model.families import family_of
from report_pipeline.model.planning.plan import design_for

# A wild subject misses by so many times more than any other, earlier or in the same period.
WILD, FEWEST_BESIDE = 2, 2


@dataclass(frozen=True)
class PeriodSums:
    """An entry for each period. Rows count by their weights."""

    differences: Floats
    """Observed less expected."""
    variances: Floats
    """Of that sum, by the family's variance function alone."""
    squares: Floats
    cubes: Floats
    """Of each subject's differences in the period, taken together."""
    wild: Floats
    """The difference of a subject who lies far beyond all the others, as with a mistyped value; else zero."""
    estimation: Floats
    """What the error in the coefficients adds to `variances`."""
    width: int


def period_sums(sample: Sample, periods: Array, earlier: int, model: ModelConfig) -> PeriodSums:
    """Fit the first so many rows, which are in the order of their `periods`. Raises ModelError if that fails.

    Nothing can be expected of a row with a level that is new, so it is taken to be as expected.
    """
    past, recoded, known = _as_seen(sample, earlier, model)
    varying = {name for name in model.predictor_columns if np.ptp(past.columns[name]) > 0}
    model = model.with_predictors(entry for entry in model.predictors if varying.issuperset(entry.columns))
    model = model.model_copy(update={"intercept": model.intercept or not model.predictors})
    family, design = family_of(model), design_for(past, model)
    assert family.moments
    working, matrix = family.fit(past, design, model), design.matrix(recoded)
    means, variances = family.moments(matrix @ working.coefficients, sample, model)
    differences = sample.weights.times(known * (transformed(sample, model.outcome) - means))
    starts = np.flatnonzero(np.diff(periods, prepend=-1))
    # Under a canonical link, a mean's derivative is its variance.
    matrix *= sample.weights.times(known * variances)[:, None]
    gradients = working.directions(np.add.reduceat(matrix, starts))
    cells, cell_starts = differences, starts
    if sample.subjects is not None:
        keys, cell = np.unique(periods * len(sample) + group_codes(sample.subjects), return_inverse=True)
        cells = np.asarray(np.bincount(cell, differences), float)
        cell_starts = np.flatnonzero(np.diff(keys // len(sample), prepend=-1))
    return PeriodSums(
        differences=np.add.reduceat(differences, starts),
        variances=np.add.reduceat(sample.weights.times_variances(known * variances), starts),
        squares=np.add.reduceat(cells**2, cell_starts),
        cubes=np.add.reduceat(cells**2 * cells, cell_starts),
        wild=_wild(np.split(cells, cell_starts[1:]), periods[earlier]),
        estimation=np.sum(gradients**2, axis=1),
        width=design.width,
    )


def _wild(by_period: list[Floats], fitted: int) -> Floats:
    """From each subject's difference. The first so many periods are those of the fit."""
    furthest, found = np.abs(np.concatenate(by_period[:fitted])).max(), np.zeros(len(by_period))
    for at, cells in enumerate(by_period[fitted:], fitted):
        *others, worst = cells[np.argsort(np.abs(cells))[-FEWEST_BESIDE - 1 :]]
        if len(others) == FEWEST_BESIDE and abs(worst) > WILD * max(furthest, abs(others[-1])):
            found[at] = worst
    return found


def _as_seen(sample: Sample, earlier: int, model: ModelConfig) -> tuple[Sample, Sample, Array]:
    """The earlier rows and all the rows, with only the earlier ones' levels; and which rows have no other."""
    past, known = sample.take(slice(earlier)), np.ones(len(sample), bool)
    for name in model.predictor_columns:
        values, variable = sample.columns[name], replace(sample.variables[name], against_overall=False)
        if variable.levels:
            seen = past.level_counts(name) > 0
            codes, variable = without_unused_levels(past.columns[name], variable)
            known &= seen[values]
            past = past.with_column(variable, codes)
            sample = sample.with_column(variable, (np.cumsum(seen) - 1).clip(0)[values])
        elif np.ptp(past.columns[name]) == 0:
            known &= values == values[0]
    return past, sample, known
