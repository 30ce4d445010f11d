"""Estimate how a subject's measurements vary together: freely over visits, or by a random intercept and slope.

Where a structure cannot be estimated, the next simpler one is tried.
"""

from collections.abc import Callable

import numpy as np

from report_pipeline.config.terms import as_typed
from report_pipeline.errors import ModelError
from report_pipeline.memory import require_memory
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.groups import batches_by_size
from report_pipeline.model.design.times import Times
from report_pipeline.model.estimators.mixed import structures
from report_pipeline.model.estimators.mixed.reml import Likelihood, by_pattern
from report_pipeline.model.estimators.whitening import Subjects, Whitening
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.records.visits import Structure

# A covariance whose smallest variance in any direction is below this share of the largest counts as singular.
SINGULAR = 1e-9

Estimated = tuple[Structure, Callable[[Array], Floats]]
"""A structure, and the covariances that it gives to a batch of subjects' rows."""
INDEPENDENT: Estimated = "independent", lambda rows: np.tile(np.eye(rows.shape[1]), (len(rows), 1, 1))


def whitening(plain: WorkingFit, ids: Floats, times: Times) -> Whitening:
    """From the least squares fit. It is scaled so that the residual variance is that of an average row."""
    _, subjects, sizes = np.unique(ids, return_inverse=True, return_counts=True)
    cells = 3 * int(sizes @ sizes) + 3 * len(sizes) * max(len(times.variable.levels), 2) * (plain.width + 1)
    require_memory(8 * cells, f"A mixed model of {plain.rows:,} rows")
    structure, covariance = INDEPENDENT
    if sizes.max() > 1 and not plain.perfect:
        # Orthonormal columns and residuals give the same likelihood as the design and the outcome, with more digits.
        columns = np.column_stack([plain.q, plain.residuals / plain.ss_error**0.5])
        structure, covariance = (_over_visits if times.variable.levels else _over_time)(columns, subjects, times)
    in_order = batches_by_size(subjects, lambda size: size * max(size, plain.width), times.values)
    batches = [(rows, covariance(rows)) for rows in in_order]
    average = sum(np.trace(matrices, axis1=1, axis2=2).sum() for _, matrices in batches) / plain.rows
    factors = ((rows, np.linalg.cholesky(matrices / average)) for rows, matrices in batches)
    return Whitening(structure, tuple(Subjects(rows, factor, np.linalg.inv(factor)) for rows, factor in factors))


def _over_visits(columns: Floats, subjects: Array, times: Times) -> Estimated:
    present, visits = np.unique(times.values, return_inverse=True)
    count, (rows, width) = len(present), columns.shape
    values, seen = np.zeros((subjects.max() + 1, count, width)), np.zeros((subjects.max() + 1, count))
    values[subjects, visits], seen[subjects, visits] = columns, 1
    for visit, level in enumerate(present):
        _require_error(values[:, visit], int(seen[:, visit].sum()), times.variable.name, times.variable.levels[level])
    guess = _guess(values[..., -1], seen)
    first, counts, values, lengths = by_pattern(seen @ 2.0 ** np.arange(count), values)
    # A visit that was missed is a row of zeros with a variance of its own, which adds nothing to the likelihood.
    loadings, fixed = seen[first, None] * np.eye(count), np.zeros((width, width))
    likelihood = Likelihood(loadings, 1 - seen[first], counts, values, lengths, fixed, rows - width + 1)
    attended = np.sort(seen.sum(axis=0))[::-1]
    forms: dict[Structure, Callable[[Floats], structures.Parameters]] = {}
    # Each visit needs more subjects than it has covariances with the better attended ones.
    if np.all(attended > np.arange(count) + 1):
        forms["unstructured"] = structures.unstructured
    if count > 2 and attended[-1] > 2:
        forms |= {"toeplitz": structures.toeplitz, "autoregressive": structures.autoregressive}
    forms["compound_symmetry"] = structures.compound_symmetry
    for structure, form in forms.items():
        matrix = likelihood.maximum(form(guess))
        if matrix is not None and np.linalg.cond(matrix) < 1 / SINGULAR:
            return structure, lambda rows, matrix=matrix: matrix[visits[rows][:, :, None], visits[rows][:, None]]
    return INDEPENDENT


def _guess(residuals: Floats, seen: Floats) -> Floats:
    """The residuals' covariance, pair by pair, made safely positive definite."""
    pairwise = residuals.T @ residuals / np.maximum(seen.T @ seen, 1)
    spreads = np.sqrt(pairwise.diagonal() / pairwise.diagonal().mean()).clip(1e-3)
    scales = np.outer(spreads, spreads)
    sizes, axes = np.linalg.eigh(pairwise / pairwise.diagonal().mean() / scales)
    return (axes * sizes.clip(max(1e-3, -3 * sizes[0]))) @ axes.T * scales


def _require_error(columns: Floats, rows: int, time: str, visit: str) -> None:
    """A baseline visit has none where the outcome is the change from it, or where its value is also a predictor."""
    products = columns.T @ columns
    slopes, _, rank, _ = np.linalg.lstsq(products[:-1, :-1], products[:-1, -1], rcond=1e-12)
    if rows > rank + 2 and products[-1, -1] - slopes @ products[:-1, -1] < SINGULAR * products[-1, -1] + 1e-20:
        raise ModelError(
            f"model.time: at the visit '{visit}' the outcome is constant, or a predictor gives it exactly, as happens "
            "at baseline. It has no variance to estimate. Leave that visit out: add "
            f"`{{column: {as_typed(time)}, not_equals: {as_typed(visit)}}}` to data.where."
        )


def _over_time(columns: Floats, subjects: Array, times: Times) -> Estimated:
    """Random effects bear on a subject's mean and slope alone, so each subject comes down to those two rows."""
    time = (times.values - times.values.mean()) / (times.values.std() or 1)
    sizes = np.bincount(subjects)
    centres = np.bincount(subjects, time) / sizes
    offsets = time - centres[subjects]
    spans = np.sqrt(np.bincount(subjects, offsets**2))
    spans[spans < 1e-10] = 0
    roots, zeros = np.sqrt(sizes), np.zeros(len(sizes))
    axes = 1 / roots[subjects], offsets / np.where(spans > 0, spans, np.inf)[subjects]
    values = np.array([[np.bincount(subjects, axis * column) for axis in axes] for column in columns.T]).T
    rest = columns - axes[0][:, None] * values[subjects, 0] - axes[1][:, None] * values[subjects, 1]
    loadings = np.array([[roots, zeros], [roots * centres, spans]]).T
    keys = np.ascontiguousarray(loadings.round(10) + 0.0).reshape(-1, 4).view("V32")[:, 0]
    first, counts, gathered, lengths = by_pattern(keys, values)
    df = len(columns) - columns.shape[1] + 1
    likelihood = Likelihood(loadings[first], np.ones((len(first), 2)), counts, gathered, lengths, rest.T @ rest, df)
    # Random effects are measured against the error, and may be thousands of times larger.
    error = np.sum(rest[:, -1] ** 2) / max(len(columns) - len(sizes) - np.count_nonzero(spans), 1)
    ratios = np.sum(values[..., -1] ** 2, axis=0) / [len(columns), spans @ spans or 1] / (error if error > 1e-20 else 1)
    guess = np.diag(ratios.clip(0.3))
    forms: dict[Structure, structures.Parameters] = (
        {"random_slope": structures.unstructured(guess)} if spans.any() else {}
    )
    forms["random_intercept"] = structures.random_intercept(guess)
    z = np.column_stack([np.ones(len(time)), time])
    for structure, form in forms.items():
        if (matrix := likelihood.maximum(form)) is not None and matrix.max() < 1 / SINGULAR:
            return structure, lambda rows, matrix=matrix: z[rows] @ matrix @ z[rows].mT + np.eye(rows.shape[1])
    return INDEPENDENT
