"""Generalised linear models with a canonical link, fitted by statsmodels on orthonormal columns.

statsmodels reports neither leverage-corrected errors nor separation, so the fit is handed on as the weighted least
squares problem of its last step, with the directions in which the likelihood has no maximum.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import linalg
from statsmodels.genmod.families import Family
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.tools.sm_exceptions import PerfectSeparationWarning

from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.weights import Weights
from report_pipeline.model.estimators.factorisation import qr
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.row_blocks import scaled_gram

LEAST_WEIGHT, AT_ITS_LIMIT = 1e-14, 1e-13
# At a maximum one more step moves no row, whereas it moves a separated row's linear predictor by one or more.
STILL_MOVING = 0.1
NOT_CONVERGED = (
    "the fit did not converge. Look for a wildly mistyped value; log a skewed predictor; or use fewer predictors."
)


@dataclass(frozen=True)
class Response:
    distribution: Family
    observed: Floats
    offset: Floats | None
    weights: Weights

    def linear_predictor(self, columns: Floats) -> Floats:
        """That of the maximum likelihood fit to these columns, without the offset."""
        prior = self.weights.values
        model = GLM(self.observed, columns, self.distribution, self.offset, var_weights=prior, hasconst=False)
        # statsmodels starts from the mean count, and zero has no log.
        start = None if self.observed.any() else np.zeros(columns.shape[1])
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore", PerfectSeparationWarning)
            try:
                results = model.fit(start, atol=1e-9, rtol=1e-12)
            except (ValueError, np.linalg.LinAlgError):
                raise ModelError(NOT_CONVERGED) from None
        if not results.converged:
            raise ModelError(NOT_CONVERGED)
        return np.asarray(columns @ results.params)

    def expected(self, predictor: Floats) -> Floats:
        with np.errstate(over="ignore"):
            return np.asarray(self.distribution.fitted(predictor if self.offset is None else predictor + self.offset))

    def roots_and_residuals(self, predictor: Floats) -> tuple[Floats, Floats]:
        """The roots of the working weights, and Pearson's residuals."""
        expected = self.expected(predictor)
        roots = np.sqrt(self.weights.times(self.distribution.variance(expected).clip(LEAST_WEIGHT)))
        return roots, self.weights.times(self.observed - expected) / roots

    def deviance_and_misfit(self, expected: Floats) -> tuple[float, float | None]:
        """The second is −2 log likelihood. Sampling weights give no likelihood."""
        if (prior := self.weights.values) is not None:
            return float(self.distribution.deviance(self.observed, expected, prior)), None
        misfit = -2 * float(self.distribution.loglike(self.observed, expected.clip(1e-300)))
        return float(self.distribution.deviance(self.observed, expected)), misfit


def solve(q: Floats, r: Floats, response: Response) -> WorkingFit:
    """`q` and `r` factorise the design, unweighted."""
    predictor = response.linear_predictor(q)
    roots, residuals = response.roots_and_residuals(predictor)
    separated, ways = _separation(q, roots, residuals)
    # In the limit these rows are fitted exactly, and tell nothing of the other coefficients.
    roots[separated], residuals[separated] = LEAST_WEIGHT**0.5, 0.0
    weighted, turn = _factorised(q, roots)
    if residuals @ residuals < 1e-14:
        residuals[:] = 0
    return WorkingFit(
        outcome=predictor + residuals / roots,
        residuals=residuals,
        leverage=np.einsum("ij,ij->i", weighted, weighted),
        root_weights=roots,
        q=weighted,
        r=turn @ r,
        coordinates=turn @ (q.T @ predictor),
        dispersion=1.0,
        unbounded=linalg.orth(linalg.solve_triangular(r, ways)).T if ways.size else None,
    )


def _separation(q: Floats, roots: Floats, residuals: Floats) -> tuple[Array, Floats]:
    """The separated rows, and the directions (columns) that only they have."""
    # A row that has already reached its limit would hold the step back.
    settled = np.abs(residuals * roots) < AT_ITS_LIMIT
    settled &= roots**2 < AT_ITS_LIMIT
    step = np.linalg.lstsq(scaled_gram(q, roots * ~settled), q.T @ (roots * residuals), rcond=1e-15)[0]
    moving = (np.abs(q @ step) > STILL_MOVING) & ~settled
    if (suspects := moving | settled).any():
        sizes, axes = np.linalg.eigh(scaled_gram(q, (~suspects).astype(float)))
        if (ways := axes[:, sizes <= 1e-12]).size:
            return suspects, ways
        if moving.any():
            raise ModelError(NOT_CONVERGED)
    return moving, np.empty((0, 0))


def score_statistic(q: Floats, r: Floats, response: Response, combinations: Floats) -> tuple[float, float]:
    """Rao's, for the hypothesis that the combinations are zero; and Pearson's dispersion under that hypothesis."""
    free = linalg.orth(r @ linalg.null_space(combinations))
    predictor = response.linear_predictor(q @ free) if free.size else np.zeros(len(q))
    roots, residuals = response.roots_and_residuals(predictor)
    scores = _factorised(q, roots)[0].T @ residuals
    return float(scores @ scores), float(residuals @ residuals) / (len(q) - free.shape[1])


def _factorised(q: Floats, roots: Floats) -> tuple[Floats, Floats]:
    return qr(np.multiply(q, roots[:, None], order="F"))
