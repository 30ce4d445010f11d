"""A model of categorical columns alone, fitted to the means of its cells.

The estimates are those of a fit to every row, at a small part of the cost. The statistics of the fit as a whole are
not, so this serves only for refits.
"""

from dataclasses import replace
from math import prod

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.design.matrix import Design
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimators.factorisation import factorise
from report_pipeline.model.estimators.least_squares import Solution, solve, without_noise

FEWEST_ROWS, ROWS_PER_CELL = 5000, 10


def solve_by_cells(sample: Sample, design: Design, outcome: Floats) -> Solution | None:
    """None where the model has a number in it, or the rows are too few for a gain."""
    sizes = [len(sample.variables[column].levels) for column in design.bases]
    if not sizes or len(sample) < FEWEST_ROWS or not 0 < prod(sizes) * ROWS_PER_CELL <= len(sample):
        return None
    cells = np.ravel_multi_index([sample.columns[column] for column in design.bases], sizes)
    weights = 1.0 if sample.weights is None else sample.weights
    if not (totals := np.bincount(cells, sample.weights, prod(sizes)).astype(float)).all():
        return None
    codes = dict(zip(design.bases, np.unravel_index(np.arange(len(totals)), sizes), strict=True))
    means = Sample(codes, sample.variables, np.arange(len(totals)), None, False, weights=totals)
    # Taking out the mean first keeps the digits of an outcome far from zero.
    centre = outcome.mean()
    cell_means = centre + np.bincount(cells, weights * (outcome - centre)) / totals
    solved = solve(*factorise(means, design), cell_means, design.intercept, totals)
    roots = None if sample.weights is None else np.sqrt(weights)
    q, residuals = (solved.q.T / np.sqrt(totals)).take(cells, axis=1).T, outcome - solved.fitted[cells]
    if roots is not None:
        q, residuals = q * roots[:, None], residuals * roots
    leverage = (solved.leverage / totals)[cells] * weights
    residuals = without_noise(residuals, outcome, roots)
    return replace(
        solved, outcome=outcome, residuals=residuals, leverage=leverage, root_weights=roots, q=q, results=None
    )
