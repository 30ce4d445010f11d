"""The restricted likelihood of a linear model whose subjects have the covariance σ²(Z G Zᵀ + D), with D diagonal.

statsmodels has no unstructured covariance, and its `MixedLM` loops over the subjects at every step. Subjects with the
same Z and D enter the likelihood only through their cross-products, so here a step's cost stops growing with them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize

from report_pipeline.model import Array, Floats

MOST_STEPS = 500
# Of the criterion for one subject, in parameters that are scaled to be near one.
LEVEL_SLOPE = 1e-4


@dataclass(frozen=True)
class Parameters:
    """A form for G."""

    start: Floats
    matrix: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]
    """The criterion's gradient in the parameters, from these and from its gradient in G."""


@dataclass(frozen=True)
class Likelihood:
    loadings: Floats
    """Z, for each pattern of times."""
    diagonals: Floats
    """D, for each pattern."""
    counts: Array
    """The subjects with each pattern."""
    values: Floats
    """For each subject, its rows of the design, with the outcome as the last column. Sorted by pattern."""
    lengths: Array
    """How many of the `values` each pattern has."""
    fixed: Floats
    """The cross-products of whatever G has no bearing on."""
    df: int

    def criterion(self, matrix: Floats) -> tuple[float, Floats]:
        """−2 log likelihood less a constant, at the best coefficients and σ; and its gradient in G."""
        identity, width = np.eye(len(matrix)), self.values.shape[2]
        factors = np.linalg.cholesky(self.loadings @ matrix @ self.loadings.mT + self.diagonals[:, None] * identity)
        inverses = np.linalg.inv(factors)
        whitened = (np.repeat(inverses, self.lengths, axis=0) @ self.values).reshape(-1, width)
        r = linalg.cholesky(whitened.T @ whitened + self.fixed, check_finite=False)
        powers = np.append(np.ones(width - 1), self.df)
        value = self.counts @ np.log(factors.diagonal(axis1=1, axis2=2)).sum(axis=1) + powers @ np.log(r.diagonal())
        # The columns of Q, and the residuals over σ.
        scaled = (whitened @ (np.linalg.inv(r) * np.sqrt(powers))).reshape(self.values.shape)
        seen = np.add.reduceat(scaled @ scaled.mT, np.cumsum(self.lengths) - self.lengths)
        loadings = inverses @ self.loadings
        return 2 * float(value), (loadings.mT @ (self.counts[:, None, None] * identity - seen) @ loadings).sum(axis=0)

    def maximum(self, form: Parameters) -> Floats | None:
        """G there; None if the search ends elsewhere, as when the likelihood has no upper limit."""
        subjects = self.counts.sum()

        def per_subject(parameters: Floats) -> tuple[float, Floats]:
            value, gradient = self.criterion(form.matrix(parameters))
            return value / subjects, form.slope(parameters, gradient) / subjects

        options = {"maxiter": MOST_STEPS, "maxcor": 30, "ftol": 1e-14, "gtol": 1e-7}
        try:
            with np.errstate(all="ignore"):
                found = optimize.minimize(per_subject, form.start, jac=True, method="L-BFGS-B", options=options)
        except np.linalg.LinAlgError:
            return None
        return form.matrix(found.x) if np.isfinite(found.fun) and np.abs(found.jac).max() < LEVEL_SLOPE else None


def by_pattern(keys: Array, values: Floats) -> tuple[Array, Array, Floats, Array]:
    """Gather subjects with equal keys: one of each pattern, then the `counts`, `values` and `lengths`.

    Where a pattern has more subjects than each has values, fewer with the same cross-products stand in for them.
    """
    _, first, patterns, counts = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    order, ends, cells = np.argsort(patterns, kind="stable"), np.cumsum(counts), values[0].size
    lengths = np.minimum(counts, cells)
    starts = np.cumsum(lengths) - lengths
    kept = values[order[np.repeat(ends - counts - starts, lengths) + np.arange(lengths.sum())]]
    for pattern in np.flatnonzero(counts > cells):
        own = values[order[ends[pattern] - counts[pattern] : ends[pattern]]].reshape(-1, cells)
        sizes, axes = np.linalg.eigh(own.T @ own)
        kept[starts[pattern] :][:cells] = (axes * np.sqrt(sizes.clip(0))).T.reshape(cells, *values.shape[1:])
    return first, counts, kept, lengths
