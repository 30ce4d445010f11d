"""How the file is sorted. Sorting by the outcome or the predictors makes neighbouring rows alike, and harms nothing."""

import numpy as np

from report_pipeline.diagnostics.dependence import within
from report_pipeline.model import Array, Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.model.design.basis import spline_bends
from report_pipeline.model.fitted import FittedModel

# In standard errors of the number of steps against the sorting.
EVIDENCE = 3.5
MOST_AGAINST, SELDOM = 0.36, 0.15
SMOOTH, EVEN_STEPS, LEEWAY = 0.6, 0.7, 0.3
MOST_ROWS = 50_000
# A number with no more values than this is a factor of a design.
MOST_DOSES, ROWS_PER_CELL = 8, 2.5
KNOTS, CLEAR_MARGIN = (3, 5, 7, 11), 6.0


def sorted_runs(fit: FittedModel, order: Array | slice) -> Array | None:
    """Each row's run, where the file is sorted by the outcome throughout or within blocks; otherwise None.

    A trend also makes the outcome rise from row to row, but only sorting does so where the fitted value does not.
    """
    observed = fit.working
    outcome = (observed.outcome if fit.family.least_squares else fit.sample.columns[fit.model.outcome.column])[order]
    steps = np.sign(np.diff(outcome))
    way = 1 if steps.sum() >= 0 else -1
    against, along = steps == -way, steps == way
    shares = np.unique(outcome, return_counts=True)[1] / observed.rows
    by_chance = len(steps) * (1 - shares @ shares) / 2
    # Events have few values, so their sorting shows in how seldom they step back.
    if not fit.family.least_squares:
        return np.zeros(observed.rows, dtype=int) if against.sum() <= SELDOM * by_chance else None
    if against.sum() > min(along.sum() / 2, by_chance - EVIDENCE * (observed.rows / 12) ** 0.5):
        return None
    unforced = way * np.diff(observed.fitted[order]) <= 1e-9 * outcome.std()
    if along[unforced].sum() < 3 or against[unforced].sum() > MOST_AGAINST * (against | along)[unforced].sum():
        return None
    # Only a step back across a good part of the outcome's range starts a block; the others are slips in the sorting.
    restarts = against & (np.abs(np.diff(outcome)) > observed.variance**0.5)
    runs = np.empty(observed.rows, dtype=int)
    runs[order] = np.concatenate([[0], np.cumsum(restarts)])
    # Sorting makes neighbouring residuals correlate by the share that the model leaves unexplained, and no more.
    left, whole = within(runs, observed.raw_residuals), within(runs, observed.outcome)
    return runs if (lag_one_correlation(left[order]) - LEEWAY) * (whole @ whole) <= left @ left else None


def less_sorting(fit: FittedModel) -> Floats:
    """The first rows' residuals, less what the predictors that they are sorted by could explain in any shape."""
    left = fit.working.residuals[:MOST_ROWS]
    columns = {name: fit.sample.columns[name][:MOST_ROWS] for name in fit.design.bases}
    cells, numbers = np.zeros(len(left), int), []
    for name, values in columns.items():
        few = fit.sample.variables[name].levels or fit.sample.profile(name).distinct <= MOST_DOSES
        if few and _comes_in_runs(values):
            cells = np.unique(cells + 1j * values, return_inverse=True)[1]
        elif not few and _follows(values):
            numbers.append(name)
    # Few rows for each cell would leave nothing to see.
    cells *= cells.max() < len(left) / ROWS_PER_CELL
    left = within(cells, left)
    for name in numbers:
        z = within(cells, columns[name])
        left = left - z * (np.bincount(cells, z * left) / np.bincount(cells, z * z).clip(1e-300))[cells]
        curves = {
            count: _less_curve(left, columns[name], cells, count) for count in KNOTS if 7 * count <= max(len(left), 21)
        }
        left = _curve_or_drift(left, curves) if name == time_in_order(fit) else curves[max(curves)]
    return left


def _less_curve(residuals: Floats, values: Floats, cells: Array, count: int) -> Floats:
    z = (values - values.mean()) / values.std()
    knots = np.unique(np.quantile(z, np.linspace(0.01, 0.99, count)))
    curve = np.array([within(cells, column) for column in (z, *(spline_bends(z, knots) if len(knots) > 2 else ()))]).T
    return residuals - curve @ np.linalg.lstsq(curve, residuals)[0]


def _curve_or_drift(residuals: Floats, curves: dict[int, Floats]) -> Floats:
    """Along time a slow drift passes for a curve, so the curve must clearly beat carry-over from row to row by BIC."""

    def score(left: Floats, added: int) -> float:
        error = max(float(left @ left) * (1 - max(lag_one_correlation(left), 0.0) ** 2), 1e-300)
        return float(len(left) * np.log(error) + added * np.log(len(left)))

    best = min(curves, key=lambda count: score(curves[count], count - 2))
    return curves[best] if score(curves[best], best - 2) < score(residuals, 0) - CLEAR_MARGIN else residuals


def time_in_order(fit: FittedModel) -> str | None:
    """A predictor that the rows follow, and that is a date, the declared order, or counts evenly like a month."""
    for name in fit.design.bases:
        variable, values = fit.sample.variables[name], fit.sample.columns[name][:MOST_ROWS]
        if not variable.levels and _follows(values):
            steps = np.diff(values)
            even = np.mean(np.isclose(steps, np.median(steps) or np.inf, rtol=0.15, atol=0)) >= EVEN_STEPS
            whole = np.array_equal(values, values.round())
            if (even and whole and in_order_of(fit, name)) or variable.date_origin or name == fit.model.order_by:
                return name
    return None


def in_order_of(fit: FittedModel, column: str) -> bool:
    """Whether the file is sorted by this predictor."""
    values = fit.sample.columns[column][:MOST_ROWS]
    steps = np.diff(values)
    return bool(
        np.count_nonzero(steps) < len(fit.sample.variables[column].levels) or steps.min() >= 0 or steps.max() <= 0
    )


def _comes_in_runs(values: Array) -> bool:
    shares = np.unique(values, return_counts=True)[1] / len(values)
    return bool(np.count_nonzero(np.diff(values)) <= 0.7 * len(values) * (1 - shares @ shares))


def _follows(values: Floats) -> bool:
    return lag_one_correlation(values - values.mean()) >= SMOOTH
