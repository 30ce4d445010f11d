"""Draws of a regression's parameters from their posterior, for one step of chained equations."""

import numpy as np
from scipy import linalg, special

from report_pipeline.model import Array, Floats

# A normal prior with an SD of 5 on each log odds, which keeps a level that is perfectly predicted finite.
PRIOR_PRECISION = 1 / 25
FIRST_NEWTON_STEPS, LATER_NEWTON_STEPS = 12, 2


def draw_linear(
    gram: Floats, predictors: Array, target: int, rows: int, random: np.random.Generator
) -> tuple[Floats, Floats, float, float]:
    """From cross-products: the best coefficients, drawn ones, a drawn residual SD, and the residuals' own."""
    # The ridge lets predictors repeat one another.
    root = np.linalg.cholesky(gram[np.ix_(predictors, predictors)] + 1e-9 * rows * np.eye(len(predictors)))
    half = linalg.solve_triangular(root, gram[predictors, target], lower=True, check_finite=False)
    squares = max(gram[target, target] - half @ half, 1e-12 * rows)
    sd = float(np.sqrt(squares / random.chisquare(max(rows - len(predictors), 1))))
    both = np.column_stack([half, half + sd * random.normal(size=len(half))])
    best, drawn = linalg.solve_triangular(root.T, both, check_finite=False).T
    return best, drawn, sd, float(np.sqrt(squares / rows))


def draw_log_odds(
    predictors: Floats, levels: Array, start: Floats | None, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Multinomial logistic coefficients, drawn and best. `levels` marks the rows of each level but the first.

    The last sweep's best is so near that two of Newton's steps reach the new one.
    """
    count, width = len(levels), predictors.shape[1]
    best = np.zeros((count, width)) if start is None else start
    for _ in range(FIRST_NEWTON_STEPS if start is None else LATER_NEWTON_STEPS):
        chances = special.softmax(np.vstack([np.zeros(len(predictors)), best @ predictors.T]), axis=0)[1:]
        weighted = (chances[:, None] * predictors.T).reshape(count * width, -1)
        information = linalg.block_diag(*np.split(weighted @ predictors, count)) - weighted @ weighted.T
        root = linalg.cholesky(information + PRIOR_PRECISION * np.eye(best.size), check_finite=False)
        slope = (levels - chances) @ predictors - PRIOR_PRECISION * best
        step = linalg.cho_solve((root, False), slope.ravel(), check_finite=False).reshape(best.shape)
        # A longer step can overshoot where a level is rare.
        best = best + step / max(np.abs(step).max() / 2, 1)
    noise = linalg.solve_triangular(root, random.normal(size=best.size), check_finite=False)
    return best + noise.reshape(best.shape), best
