"""Making each subject's errors independent and of one variance, by the Cholesky factor of their covariance.

A subject's rows are taken in order of time, so a whitened residual is what the earlier ones did not predict.
Dropout that follows earlier outcomes therefore leaves its distribution as it is.
"""

from dataclasses import dataclass

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.records.visits import Structure


@dataclass(frozen=True)
class Subjects:
    """Some who have the same number of rows. The first axis of each array runs over them."""

    rows: Array
    factors: Floats
    inverses: Array


@dataclass(frozen=True)
class Whitening:
    structure: Structure
    batches: tuple[Subjects, ...]

    def is_by(self, clusters: Array) -> bool:
        """Whether the clusters are just the subjects."""
        whole = all(np.all(clusters[batch.rows] == clusters[batch.rows[:, :1]]) for batch in self.batches)
        return whole and clusters.max() + 1 == sum(len(batch.rows) for batch in self.batches)

    def applied(self, values: Floats, undo: bool = False) -> Floats:
        """To values for every row, along the last axis."""
        columns = values.reshape(-1, values.shape[-1]).T
        mixed = np.empty(columns.shape, order="F")
        for batch in self.batches:
            mixed[batch.rows] = (batch.factors if undo else batch.inverses) @ columns[batch.rows]
        return mixed.T.reshape(values.shape)
