"""The forms that the covariance of a subject's measurements may take."""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from report_pipeline.model import Floats
from report_pipeline.model.estimators.mixed.reml import Parameters

COMPLEX_STEP = 1e-20


def unstructured(guess: Floats) -> Parameters:
    """Any covariance, by its Cholesky factor relative to that of a guess. It can reach a variance of zero."""
    root, lower = np.linalg.cholesky(guess), np.tril_indices(len(guess))

    def factor(parameters: Floats) -> Floats:
        relative = np.zeros_like(root)
        relative[lower] = parameters
        return root @ relative

    return Parameters(
        np.eye(len(guess))[lower],
        lambda parameters: factor(parameters) @ factor(parameters).T,
        lambda parameters, gradient: 2 * (root.T @ gradient @ factor(parameters))[lower],
    )


def toeplitz(guess: Floats) -> Parameters:
    """A variance for each visit, and a correlation for each distance between visits, by partial autocorrelations."""
    visits = len(guess)

    def matrix(parameters: Floats) -> Floats:
        spreads = np.exp(parameters[:visits])
        correlations, weights, unexplained = np.ones(1), np.empty(0), 1.0
        for partial in np.tanh(parameters[visits:]):
            correlations = np.append(correlations, weights @ correlations[:0:-1] + partial * unexplained)
            weights, unexplained = np.append(weights - partial * weights[::-1], partial), unexplained * (1 - partial**2)
        return np.outer(spreads, spreads) * linalg.toeplitz(correlations, correlations)

    return _differentiated(np.concatenate([np.log(guess.diagonal()) / 2, [0.5], np.zeros(visits - 2)]), matrix)


def autoregressive(guess: Floats) -> Parameters:
    """A variance for each visit, and a correlation that falls by one factor with each visit between."""
    free, further = toeplitz(guess), np.zeros(len(guess) - 2)
    return _differentiated(free.start[: len(guess) + 1], lambda parameters: free.matrix(np.append(parameters, further)))


def compound_symmetry(guess: Floats) -> Parameters:
    """One variance and one correlation, which may be negative."""
    visits = len(guess)
    return _differentiated(np.ones(1), lambda parameters: np.eye(visits) + np.expm1(parameters[0]) / visits)


def random_intercept(guess: Floats) -> Parameters:
    return _differentiated(np.ones(1), lambda parameters: np.diag([guess[0, 0] * parameters[0] ** 2, 0]))


def _differentiated(start: Floats, matrix: Callable[[Floats], Floats]) -> Parameters:
    """An imaginary step gives a derivative with no rounding error."""

    def slope(parameters: Floats, gradient: Floats) -> Floats:
        steps = parameters + np.eye(len(start)) * COMPLEX_STEP * 1j
        return np.array([np.sum(matrix(step).imag * gradient) for step in steps]) / COMPLEX_STEP

    return Parameters(start, matrix, slope)
