"""The weighted least squares problem that a fit ends on, in the orthonormal columns Q of X = QR.

Estimates live in Q's coordinates, and a linear combination of coefficients is a *direction* in those coordinates.
The sandwich, the influence of rows and the search for curvature read nothing else of a fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg

from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.whitening import Whitening
from report_pipeline.model.row_blocks import for_blocks, sum_over_blocks

FULL_LEVERAGE = 1 - 1e-8
MOST_BY_DISTANCE = 5


@dataclass(frozen=True)
class WorkingFit:
    outcome: Floats
    """On the scale of the model."""
    residuals: Floats
    """Times the root of the row's weight. Exactly zero in a perfect fit, so that rounding noise is never tested."""
    leverage: Floats
    root_weights: Floats | None
    q: Floats
    r: Floats
    coordinates: Floats
    results: Any = None
    """statsmodels' own, for the statistics of the whole fit. A fit made for one test or comparison may have none."""
    whitening: Whitening | None = field(default=None, kw_only=True)
    """In place of weights, where a subject's errors are correlated. It mixes rows, so it takes them all at once."""
    dispersion: float | None = None
    """The residual variance, where the model fixes it. Classical inference is then by z."""
    unbounded: Floats | None = None
    """Orthonormal rows: the ways in which the working coefficients run to infinity, if there are any."""
    solved_directly: bool = False
    """Whether the problem was too large for statsmodels' own fit."""

    @property
    def width(self) -> int:
        return len(self.coordinates)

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
    def classical_variance_and_df(self) -> tuple[float, float]:
        return (self.dispersion, np.inf) if self.dispersion else (self.variance, self.df)

    @property
    def perfect(self) -> bool:
        return self.ss_error == 0

    @property
    def is_ordinary(self) -> bool:
        """Whether the problem holds the rows as they are."""
        return self.root_weights is None and self.whitening is None

    @cached_property
    def fitted(self) -> Floats:
        return self.outcome - self.raw_residuals

    @cached_property
    def raw_residuals(self) -> Floats:
        return self.unwhitened(self.residuals)

    def whitened(self, values: Floats, rows: slice | Array = slice(None)) -> Floats:
        """Values for these rows, along the last axis, as the least squares problem holds them."""
        if self.whitening:
            return self.whitening.applied(values)
        return values if self.root_weights is None else values * self.root_weights[rows]

    def unwhitened(self, values: Floats, rows: slice | Array = slice(None)) -> Floats:
        if self.whitening:
            return self.whitening.applied(values, undo=True)
        return values if self.root_weights is None else values / self.root_weights[rows]

    def design_columns(self, rows: slice) -> Floats:
        """These rows of the design before whitening, in Q's coordinates and with a column to a row."""
        return self._unmixed_q[:, rows] if self.whitening else self.unwhitened(self.q[rows].T, rows)

    @cached_property
    def _unmixed_q(self) -> Floats:
        return self.unwhitened(self.q.T)

    @property
    def design_leverage(self) -> Floats:
        """The classical variance of each fitted value, over the residual variance."""
        return np.sum(self._unmixed_q**2, axis=0) if self.whitening else self.unwhitened(self.leverage**0.5) ** 2

    @cached_property
    def standardised_residuals(self) -> Floats:
        """Internally studentised; zero where leverage is one."""
        return self.residuals * hc2_weights(self.leverage) / np.sqrt(self.variance)

    @cached_property
    def most_influential(self) -> dict[int, float]:
        """The largest Cook's distances by position, the largest first."""
        distances = np.square(self.standardised_residuals * hc2_weights(self.leverage))
        distances *= self.leverage
        return {int(at): float(distances[at] / self.width) for at in largest(distances, MOST_BY_DISTANCE)}

    @cached_property
    def r_inverse(self) -> Floats:
        return linalg.solve_triangular(self.r, np.eye(len(self.r)), check_finite=False)

    @property
    def coefficients(self) -> Floats:
        return self.r_inverse @ self.coordinates

    def directions(self, combinations: Floats) -> Floats:
        """One direction (a row) for each row of weights on the working coefficients."""
        return combinations @ self.r_inverse

    def score_totals(self, groups: Array) -> Floats:
        """The rows' scores summed by group, with a row for each coordinate."""
        return np.array([np.bincount(groups, column * self.residuals) for column in self.q.T])

    def new_directions(self, columns: Sequence[Array]) -> Floats:
        """Orthonormal columns for what `columns` add to the model; redundant ones are left out."""
        new = self.whitened(np.array(columns, float))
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
            new = self.whitened(np.array(columns(block), float), block)
            return np.column_stack([new @ new.T, new @ self.q[block], new @ self.residuals[block]])

        sums = products(slice(None)) if self.whitening else sum_over_blocks(products, self.rows, count)
        return sums[:, :count], sums[:, count:-1], sums[:, -1]

    def extended(self, added: Floats) -> "WorkingFit":
        """The fit with `new_directions` appended, without a second factorisation."""
        gains = added.T @ self.residuals
        return WorkingFit(
            self.outcome,
            without_noise(self.residuals - added @ gains, self.outcome, self.root_weights),
            self.leverage + np.einsum("ij,ij->i", added, added),
            self.root_weights,
            np.concatenate([self.q.T, added.T]).T,
            linalg.block_diag(self.r, np.eye(len(gains))),
            np.concatenate([self.coordinates, gains]),
            whitening=self.whitening,
        )


def largest(values: Floats, count: int) -> Array:
    """The positions of so many, the largest first."""
    top = np.argpartition(values, -min(count, len(values)))[-count:]
    return top[np.argsort(-values[top], kind="stable")]


def hc2_weights(leverage: Floats) -> Floats:
    """1/√(1 − h), and zero for a row that the fit passes through whatever its outcome."""
    room = 1 - leverage
    room[leverage >= FULL_LEVERAGE] = np.inf
    return np.reciprocal(np.sqrt(room, out=room), out=room)


def without_noise(residuals: Floats, outcome: Floats, root_weights: Floats | None) -> Floats:
    lowest, highest = outcome.min(), outcome.max()
    noise = 1e-12 * (highest - lowest) + 4e-15 * max(highest, -lowest)
    rows = len(residuals) if root_weights is None else root_weights @ root_weights
    return np.zeros_like(residuals) if residuals @ residuals <= rows * noise**2 else residuals
