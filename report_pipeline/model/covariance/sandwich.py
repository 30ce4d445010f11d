"""The bias-reduced sandwich (HC2 and CR2) and its small-sample degrees of freedom.

Follows Bell and McCaffrey (2002) and Pustejovsky and Tipton (2018), as R's clubSandwich does.
statsmodels has neither CR2 nor these degrees of freedom, and its HC2 is rounding noise at leverage 1.
Each cluster is rotated so that its block of the hat matrix is diagonal. After that CR2 is HC2
summed within clusters, and no matrix is larger than the design.
"""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.design.groups import batches_by_size
from report_pipeline.model.estimators.whitening import Subjects, Whitening
from report_pipeline.model.estimators.working_fit import FULL_LEVERAGE, WorkingFit, hc2_weights
from report_pipeline.model.row_blocks import gram, in_threads, scaled_gram, sum_over_blocks

CHEAP_OPERATIONS, OPERATIONS_A_ROW = 2e7, 40
MOST_JOINT_OPERATIONS = 1e10
DIRECTIONS_A_PASS = 32
# An error this small in 1/df moves a 95% interval's width by less than 0.01%.
NEGLIGIBLE_IN_INVERSE_DF = 5e-5


@dataclass(frozen=True)
class Sandwich:
    rows: Floats
    leverage: Floats
    residuals: Floats
    starts: Array | None
    """Where each cluster's rows begin; None where every row is its own cluster."""
    turned: Floats | None = None
    """The rows as they enter the scores, where they differ; see `_by_subject`."""
    _known_df: dict[bytes, float] = field(default_factory=dict, init=False)
    """A slope is asked for as a coefficient, an effect and a joint test."""

    @cached_property
    def blind(self) -> Floats:
        """Directions (rows) that rest on one row or one cluster, so that no residual tells their variance."""
        return self.rows[self.leverage >= FULL_LEVERAGE]

    @property
    def _scored(self) -> Floats:
        return self.rows if self.turned is None else self.turned

    def covariance(self) -> Floats:
        def scores(block: slice) -> Floats:
            return self._scored[block].T * (self.residuals[block] * hc2_weights(self.leverage[block]))

        if self.starts is None:
            return gram(scores, *self.rows.shape)
        sums = self._by_cluster(scores(slice(None)).T)
        return sums.T @ sums

    def df(self, directions: Floats) -> float:
        """Satterthwaite's df for one unit direction; Hotelling's (HTZ) for several orthonormal ones."""
        if (key := _key(directions)) not in self._known_df:
            self._known_df[key] = self._df(directions)
        return self._known_df[key]

    def prepare_df(self, directions: Floats) -> None:
        """Find the df of each direction in advance. Where passes over the rows are costly, several then share one."""
        if not self._is_costly(1):
            return
        lengths = np.linalg.norm(directions, axis=1)
        units = {_key(unit): unit for unit in directions[lengths > 0] / lengths[lengths > 0, None]}
        new = [key for key in units if key not in self._known_df]
        # A pass holds a number for each row and direction, and may be asked for a thousand of them.
        step = max(self.rows.shape[1], DIRECTIONS_A_PASS)
        for first in range(0, len(new), step):
            keys = new[first : first + step]
            bounds = self._bounds(np.array([units[key] for key in keys]), jointly=False)
            for key, own in zip(keys, bounds.T, strict=True):
                self._known_df[key] = self._df(units[key][None], own)

    def _df(self, directions: Floats, bounds: Floats | None = None) -> float:
        count, width = directions.shape
        if self._is_costly(count):
            if bounds is None:
                bounds = self._bounds(directions, jointly=True)[:, 0]
            within, between = bounds.tolist()
            slack = between + (within / 2 if count > 1 and self.starts is not None else 0)
            tight = slack < NEGLIGIBLE_IN_INVERSE_DF * count * (count + 1)
            if tight or (count > 1 and self._clusters * (count * width) ** 2 > MOST_JOINT_OPERATIONS):
                # An upper bound on the variance, so the df errs on the safe side.
                return max(count * (count + 1) / (within + between), 1.0)
        weights = hc2_weights(self.leverage)
        shares = directions @ self._scored.T * (weights > 0)
        scaled = shares * weights
        between = self._all_pairs(scaled) - self._own_pairs(scaled * np.sqrt(self.leverage))
        return max(count * (count + 1) / (self._own_pairs(shares) + max(between, 0.0)), 1.0)

    def _is_costly(self, directions: int) -> bool:
        """Whether the exact df of so many directions is worth avoiding."""
        return len(self.rows) * ((directions * self.rows.shape[1]) ** 2 + OPERATIONS_A_ROW) > CHEAP_OPERATIONS

    @property
    def _clusters(self) -> int:
        return len(self.rows if self.starts is None else self.starts)

    def _bounds(self, directions: Floats, jointly: bool) -> Floats:
        """On the variance from within clusters, and from the hat values that link each to all the others.

        These are the two rows; there is a column for each direction, or one for all `jointly`.
        """

        def bounds(clusters: slice) -> Floats:
            span, starts = self._rows_of(clusters)
            squares, leverage = np.square(directions @ self._scored[span].T), self.leverage[span]
            squares = squares.sum(axis=0, keepdims=True) if jointly else squares
            scales, links = hc2_weights(leverage) ** 2, leverage * (1 - leverage)
            if starts is None:
                return np.array([np.ones(len(links)), scales * scales * links]) @ np.square(squares, out=squares).T
            own, adjusted, links = (np.add.reduceat(part, starts, -1) for part in (squares, squares * scales, links))
            return np.array([np.square(own).sum(axis=1), np.square(adjusted) @ links])

        return 2 * sum_over_blocks(bounds, self._clusters, max(directions.shape))

    def _rows_of(self, clusters: slice) -> tuple[slice, Array | None]:
        """These clusters' rows, and where among them each begins."""
        if self.starts is None:
            return clusters, None
        first = self.starts[clusters.start]
        end = self.starts[clusters.stop] if clusters.stop < self._clusters else None
        return slice(first, end), self.starts[clusters] - first

    def _by_cluster(self, values: Floats) -> Floats:
        return values if self.starts is None else np.add.reduceat(values, self.starts)

    def _own_pairs(self, shares: Floats) -> float:
        traces = self._by_cluster(np.einsum("sr,sr->r", shares, shares))
        if self.starts is None or len(shares) == 1:
            return 2 * float(traces @ traces)
        return float(traces @ traces + sum(np.sum(self._by_cluster((row * shares).T) ** 2) for row in shares))

    def _all_pairs(self, scaled: Floats) -> float:
        if len(scaled) == 1 and self.starts is None:
            return 2 * float(np.sum(scaled_gram(self.rows, scaled[0]) ** 2))
        sums = np.stack([self._by_cluster(self.rows * row[:, None]) for row in scaled])
        total = 0.0
        for position, first in enumerate(sums):
            blocks = first.T @ sums[position:]
            terms = np.einsum("tij,tij->t", blocks, blocks + blocks.transpose(0, 2, 1))
            total += 2 * terms.sum() - terms[0]
        return float(total)


def _key(directions: Floats) -> bytes:
    sign = np.sign(directions.flat[np.argmax(np.abs(directions))])
    return (np.round(directions * sign, 11) + 0.0).tobytes()


def sandwich(working: WorkingFit, clusters: Array | None) -> Sandwich:
    """Clusters of one size are rotated together, a block at a time."""
    if clusters is None:
        return Sandwich(working.q, working.leverage, working.residuals, None)
    sizes, width = np.bincount(clusters), working.q.shape[1]
    if working.whitening and working.whitening.is_by(clusters):
        return _by_subject(working, working.whitening)
    lengths = np.minimum(np.sort(sizes), width)
    starts = np.cumsum(lengths) - lengths
    rows, residuals = np.empty((lengths.sum(), width), order="F"), np.empty(lengths.sum())

    def rotate(batch: tuple[int, Array]) -> None:
        first, members = batch
        turned_rows, turned_residuals = _rotate(working.q[members], working.residuals[members][..., None])
        span = slice(starts[first], starts[first] + turned_residuals.size)
        rows[span], residuals[span] = turned_rows.reshape(-1, width), turned_residuals.ravel()

    batches = list(batches_by_size(clusters, lambda size: size * width))
    firsts = accumulate(map(len, batches), initial=0)
    in_threads(rotate, list(zip(firsts, batches, strict=False)), working.rows * max(width, OPERATIONS_A_ROW))
    return Sandwich(rows, np.einsum("ij,ij->i", rows, rows), residuals, starts)


def _by_subject(working: WorkingFit, whitening: Whitening) -> Sandwich:
    """CR2 under a covariance LLᵀ. Of the roots of (I − H)⁻¹, clubSandwich takes the one that is symmetric before
    whitening. That is the symmetric root after whitening, turned by the orthogonal polar factor of LᵀL(I − H)^½."""

    def rotate(batch: Subjects) -> tuple[Floats, ...]:
        q = working.q[batch.rows]
        leverage, axes = np.linalg.eigh(q @ q.mT)
        left, _, right = np.linalg.svd(
            batch.factors.mT @ batch.factors @ axes * np.sqrt(1 - leverage.clip(0, 1))[:, None]
        )
        parts = axes.mT @ q, axes.mT @ working.residuals[batch.rows][..., None], (left @ right).mT @ q
        return tuple(part.reshape(batch.rows.size, -1) for part in parts)

    parts = in_threads(rotate, whitening.batches, working.rows * OPERATIONS_A_ROW)
    rows, residuals, turned = map(np.concatenate, zip(*parts, strict=True))
    sizes = np.concatenate([np.full(*batch.rows.shape) for batch in whitening.batches])
    return Sandwich(rows, np.einsum("ij,ij->i", rows, rows), residuals[:, 0], np.cumsum(sizes) - sizes, turned)


def _rotate(clusters: Floats, residuals: Floats) -> tuple[Floats, Floats]:
    """Turn clusters of one size into orthogonal rows, no more of them than there are coefficients."""
    _, size, width = clusters.shape
    if size > width:
        triangle = np.asarray(np.linalg.qr(np.concatenate([clusters, residuals], axis=2), mode="r"))
        clusters, residuals = triangle[:, :width, :width], triangle[:, :width, width:]
    turn = np.linalg.eigh(clusters @ clusters.transpose(0, 2, 1)).eigenvectors.transpose(0, 2, 1)
    return turn @ clusters, turn @ residuals
