"""How uneven the residuals' scatter is."""

import numpy as np

from report_pipeline.model.fitted import FittedModel


def spread_ratio(fit: FittedModel) -> float:
    """Rows are ranked by the variance that the predictors imply (a fan), and by leverage (a bow tie)."""
    working = fit.working
    squares = working.residuals**2
    ratios = []
    for rank in (working.q @ (working.q.T @ squares), working.leverage):
        # Rounded, so that tied rows fall on the same side.
        rank = rank * (1e9 / max(rank.max(), -rank.min()))
        np.rint(rank, out=rank)
        low, high = np.quantile(np.sort(rank), [1 / 3, 2 / 3], overwrite_input=True)
        if low == high:
            low, high = (low, low + 0.5) if low < rank.max() else (low - 0.5, low)
        variances = [squares @ side / max(np.count_nonzero(side), 1) for side in (rank <= low, rank >= high)]
        ratios.append((max(variances) / min(variances)) ** 0.5 if min(variances) > 1e-12 * max(variances) else 1.0)
    return float(max(ratios))
