"""Least squares by statsmodels, on the orthonormal columns Q of X = QR.

On X itself statsmodels loses every digit of a timestamp or a high power. So estimates live in Q's
coordinates, and a linear combination of coefficients is a *direction* in those coordinates.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg
from statsmodels.regression.linear_model import OLS, WLS, RegressionResults

from report_pipeline.model import Array, Floats
from report_pipeline.model.row_blocks import for_blocks, in_threads, sum_over_blocks

FULL_LEVERAGE = 1 - 1e-8
MOST_BY_DISTANCE = 5
# statsmodels' SVD takes time with the square of the columns, and holds four copies of them.
MOST_CELLS_AT_ONCE, COLUMNS_AT_ONCE = 1_000_000, 2


@dataclass(frozen=True)
class Observations:
    """What a fit says of each row, on the model's scale."""

    outcome: Floats
    residuals: Floats
    """Times the root of the row's weight. Exactly zero in a perfect fit, so that rounding noise is never tested."""
    leverage: Floats
    width: int
    root_weights: Floats | None

    @property
    def rows(self) -> int:
        return len(self.outcome)

    @property
    def df(self) -> int:
        return self.rows - self.width

    @cached_property
    def ss_error(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def variance(self) -> float:
        return self.ss_error / self.df

    @property
    def perfect(self) -> bool:
        return self.ss_error == 0

    @cached_property
    def fitted(self) -> Floats:
        return self.outcome - self.raw_residuals

    @cached_property
    def raw_residuals(self) -> Floats:
        return self.residuals if self.root_weights is None else self.residuals / self.root_weights

    @cached_property
    def standardised_residuals(self) -> Floats:
        """Internally studentised; zero where leverage is one."""
        return self.residuals * hc2_weights(self.leverage) / np.sqrt(self.variance)

    @cached_property
    def most_influential(self) -> dict[int, float]:
        """The largest Cook's distances by position, the largest first."""
        distances = np.square(self.standardised_residuals * hc2_weights(self.leverage))
        distances *= self.leverage
        count = min(MOST_BY_DISTANCE, self.rows)
        top = np.argpartition(distances, -count)[-count:]
        return {int(at): float(distances[at] / self.width) for at in top[np.argsort(-distances[top], kind="stable")]}


@dataclass(frozen=True)
class Solution(Observations):
    q: Floats
    r: Floats
    coordinates: Floats
    results: RegressionResults = None
    """statsmodels' own, for the outcome less its mean. A fit made for one test or comparison may have none."""

    @cached_property
    def r_inverse(self) -> Floats:
        return linalg.solve_triangular(self.r, np.eye(len(self.r)), check_finite=False)

    def directions(self, combinations: Floats) -> Floats:
        """One direction (a row) for each row of weights on the working coefficients."""
        return combinations @ self.r_inverse

    def new_directions(self, columns: Sequence[Array]) -> Floats:
        """Orthonormal columns for what `columns` add to the model; redundant ones are left out."""
        new = np.array(columns, float)
        if self.root_weights is not None:
            new *= self.root_weights
        lengths = np.sqrt(np.einsum("ij,ij->i", new, new))
        new /= np.where(lengths > 0, lengths, 1)[:, None]
        inside = sum_over_blocks(lambda block: new[:, block] @ self.q[block], *self.q.shape)
        for_blocks(lambda block: np.subtract(new[:, block], inside @ self.q[block].T, out=new[:, block]), *self.q.shape)
        sizes, axes = np.linalg.eigh(new @ new.T)
        kept = sizes > 1e-11
        return ((axes[:, kept] / np.sqrt(sizes[kept])).T @ new).T

    def cross_products(self, columns: Callable[[slice], list[Floats]]) -> tuple[Floats, Floats, Floats]:
        """Of new columns, made a block of rows at a time, with themselves, with Q and with the residuals."""
        count = len(columns(slice(0, 1)))
        if not count:
            return np.empty((0, 0)), np.empty((0, self.q.shape[1])), np.empty(0)

        def products(block: slice) -> Floats:
            new = np.array(columns(block), float)
            if self.root_weights is not None:
                new *= self.root_weights[block]
            return np.column_stack([new @ new.T, new @ self.q[block], new @ self.residuals[block]])

        sums = sum_over_blocks(products, self.rows, count)
        return sums[:, :count], sums[:, count:-1], sums[:, -1]

    def extended(self, added: Floats) -> "Solution":
        """The fit with `new_directions` appended, without a second factorisation."""
        gains = added.T @ self.residuals
        return Solution(
            self.outcome,
            without_noise(self.residuals - added @ gains, self.outcome, self.root_weights),
            self.leverage + np.einsum("ij,ij->i", added, added),
            self.width + len(gains),
            self.root_weights,
            np.concatenate([self.q.T, added.T]).T,
            linalg.block_diag(self.r, np.eye(len(gains))),
            np.concatenate([self.coordinates, gains]),
        )


def hc2_weights(leverage: Floats) -> Floats:
    """1/√(1 − h), and zero for a row that the fit passes through whatever its outcome."""
    room = 1 - leverage
    room[leverage >= FULL_LEVERAGE] = np.inf
    return np.reciprocal(np.sqrt(room, out=room), out=room)


def solve(q: Floats, r: Floats, outcome: Floats, intercept: bool, weights: Floats | None) -> Solution:
    # Taking out the mean first keeps the digits of an outcome far from zero.
    mean = np.average(outcome, weights=weights) if intercept else 0.0
    roots = None if weights is None else np.sqrt(weights)
    if roots is None:
        model = OLS(outcome - mean, q, hasconst=intercept)
    else:
        model = WLS(outcome - mean, q / roots[:, None], weights, hasconst=intercept)
        model.wexog = q
    results = model.fit() if q.size <= MOST_CELLS_AT_ONCE else _fit_by_columns(model)
    model.pinv_wexog = None  # It is as large as the design, and is only Q transposed.
    coordinates = results.params.copy()
    coordinates[0] += mean * r[0, 0]
    residuals = without_noise(results.wresid, outcome, roots)
    return Solution(outcome, residuals, np.einsum("ij,ij->i", q, q), len(r), roots, q, r, coordinates, results)


def _fit_by_columns(model: WLS) -> RegressionResults:
    """Regress the outcome on a few columns at a time. As they are orthogonal, the estimates are those of one fit."""
    q, width = model.wexog, model.wexog.shape[1]

    def estimates(first: int) -> Floats:
        return OLS(model.wendog, q[:, first : first + COLUMNS_AT_ONCE], hasconst=False).fit().params

    model.rank = width
    # The mean has been taken out, so the constant's estimate is zero.
    found = in_threads(estimates, range(model.k_constant, width, COLUMNS_AT_ONCE), q.size)
    return RegressionResults(model, np.concatenate([np.zeros(model.k_constant), *found]), np.eye(width))


def without_noise(residuals: Floats, outcome: Floats, root_weights: Floats | None) -> Floats:
    lowest, highest = outcome.min(), outcome.max()
    noise = 1e-12 * (highest - lowest) + 4e-15 * max(highest, -lowest)
    rows = len(residuals) if root_weights is None else root_weights @ root_weights
    return np.zeros_like(residuals) if residuals @ residuals <= rows * noise**2 else residuals
