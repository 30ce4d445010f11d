"""X = QR for a design, its rows scaled by the roots of their weights; or the reason why it cannot be fitted."""

import numpy as np
from scipy import linalg

from report_pipeline.errors import ModelError
from report_pipeline.memory import require_memory
from report_pipeline.model import Floats, row_blocks
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.weights import EQUAL, Weights
from report_pipeline.records.estimates import term_name

# A column with less than this share of its length outside the earlier ones is redundant, as in R.
RANK_TOLERANCE = 1e-7
# Q and the copies that weights, clusters and refits make of it; and the vectors beside them.
COPIES_OF_DESIGN, VECTORS = 3, 32
COSTLY_OPERATIONS = 2e8
# Q then departs from orthonormal by about 1e-12.
WELL_CONDITIONED = 100


def factorise(sample: Sample, design: Design, weights: Weights = EQUAL) -> tuple[Floats, Floats]:
    require_memory(8 * len(sample) * (COPIES_OF_DESIGN * design.width + VECTORS), f"A fit of {len(sample):,} rows")
    q, r = qr(weights.scale_by_roots(design.matrix(sample).T).T)
    if (redundant := np.abs(np.diag(r)) <= RANK_TOLERANCE * np.linalg.norm(r, axis=0)).any():
        raise _redundancy(design, r, int(redundant.argmax()))
    if design.intercept:
        # It is known but for rounding, and statsmodels knows an intercept only by an exact constant.
        q[:, 0] = 1 / r[0, 0]
        weights.scale_by_roots(q[:, 0])
    return q, r


def qr(matrix: Floats) -> tuple[Floats, Floats]:
    """It overwrites the matrix."""
    q, r = _by_cholesky(matrix) or linalg.qr(matrix, mode="economic", overwrite_a=True, check_finite=False)
    return q, r


def _by_cholesky(matrix: Floats) -> tuple[Floats, Floats] | None:
    """Three times as fast for a large design, and as exact if it is well conditioned; None for any other."""
    if matrix.size * matrix.shape[1] < COSTLY_OPERATIONS:
        return None
    gram = row_blocks.gram(lambda block: matrix[block].T, *matrix.shape)
    lengths = np.sqrt(np.diag(gram))
    if not lengths.all():
        return None
    sizes = np.linalg.eigvalsh(gram / lengths / lengths[:, None])
    if sizes[0] * WELL_CONDITIONED**2 < sizes[-1]:
        return None
    r = linalg.cholesky(gram)
    return linalg.blas.dtrsm(1.0, r, matrix, side=1, overwrite_b=True), r


def _redundancy(design: Design, r: Floats, position: int) -> ModelError:
    name = term_name(design.parts[position])
    if len(design.parts[position]) > 1:
        return ModelError(
            f"'{name}' is redundant: too few rows have that combination of values to estimate it. "
            "Merge the thin levels, or remove the interaction."
        )
    weights = linalg.solve_triangular(r[:position, :position], r[:position, position])
    shares = np.abs(weights) * np.linalg.norm(r[:, :position], axis=0) / (np.linalg.norm(r[:, position]) or 1)
    sources = dict.fromkeys(part.column for index in np.flatnonzero(shares > 1e-5) for part in design.parts[index])
    listed = ", ".join(f"'{source}'" for source in sources) or "the intercept"
    return ModelError(
        f"'{name}' is redundant: it can be worked out exactly from {listed}, so their separate "
        "coefficients are not defined. Remove one of them from the predictors."
    )
