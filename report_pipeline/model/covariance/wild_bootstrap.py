"""A joint test that holds where a factor has small levels and the errors are skewed.

In a small level a low mean comes with a low variance, so the robust Wald test rejects far too often. The classical F
statistic has no such link. Its distribution under random signs of the null model's residuals (a wild bootstrap)
allows for unequal variances. That distribution's moments are known, so a chi-square is matched to them and
nothing is drawn.
"""

from dataclasses import replace

import numpy as np
from scipy import special

from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Categorical
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.estimators.working_fit import WorkingFit, hc2_weights
from report_pipeline.model.row_blocks import scaled_gram
from report_pipeline.records.estimates import JointTest

# Of Σ hᵢᵢ² over the tested directions, which for a factor is about the sum of one over each level's rows.
THIN = 0.06


def concerns_factors(design: Design, combinations: Floats) -> bool:
    """Whether the combinations involve only terms that hold a factor."""
    factors = [term for term in design.terms if any(isinstance(member, Categorical) for member in term.members)]
    sizes = np.abs(combinations).max(axis=0)
    return bool(np.delete(sizes, design.positions(factors)).max(initial=0) <= 1e-9 * sizes.max())


def has_small_levels(working: WorkingFit, directions: Floats) -> bool:
    if len(directions) < 2 or working.leverage @ working.leverage < THIN:
        return False
    shares = np.sum((working.q @ directions.T) ** 2, axis=1)
    return bool(shares @ shares >= THIN)


def wild_test(working: WorkingFit, directions: Floats, classical: JointTest) -> JointTest:
    """`directions` are orthonormal rows, and `classical` is their ordinary F test."""
    tested, estimates = working.q @ directions.T, directions @ working.coordinates
    shares = np.einsum("ij,ij->i", tested, tested)
    null_residuals = (working.residuals + tested @ estimates) * hc2_weights(working.leverage - shares)
    squares = null_residuals**2
    covariance, own = scaled_gram(tested, null_residuals), shares * squares
    mean = own.sum()
    variance = max(2 * (np.sum(covariance**2) - own @ own), 1e-12 * mean**2)
    cubes = np.sum(covariance @ covariance * covariance) + 2 * np.sum(own**3)
    third = 8 * (cubes - 3 * (own * squares) @ np.sum((tested @ covariance) * tested, axis=1))
    df = min(8 * variance**3 / max(third, 1e-300) ** 2, 1e4) if third > 0 else 1e4
    statistic = df + (estimates @ estimates - mean) * (2 * df / variance) ** 0.5
    return replace(classical, method="wild bootstrap", p_value=float(special.chdtrc(df, max(statistic, 0))))
