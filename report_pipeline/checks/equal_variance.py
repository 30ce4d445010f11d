"""Is the scatter the same everywhere?

Evidence comes from the Breusch-Pagan and White tests. Size is the ratio of the residuals' spread in
the widest and narrowest thirds of the rows. Robust intervals allow for unequal scatter, so it warns
only under `standard_errors: classical`, and only if a robust standard error is 15% larger.
A wrong shape of model can show up here as unequal scatter.
"""

import numpy as np

from report_pipeline.checks.context import ROWS_TO_SEE, CheckContext
from report_pipeline.diagnostics.refits import log_scale_refit
from report_pipeline.model.estimators.least_squares import Solution
from report_pipeline.records.checks import Check, Measure

NAME, NEEDS_RESIDUALS = "equal_variance", True

EVIDENCE = 0.05
NOTABLE_RATIO = 1.15


def judge(context: CheckContext) -> Check:
    p_values = [p for name in ("breusch_pagan", "white") if (p := context.tests[name].p_value) is not None]
    p_value = min([1.0, *(len(p_values) * p for p in p_values)])
    measures: dict[str, Measure] = {"p_value": p_value, "rows": context.rows}
    if p_value >= EVIDENCE and (context.rows < ROWS_TO_SEE or not p_values):
        return Check("undetermined", "few_rows", measures)
    measures["ratio"] = ratio = _spread_ratio(context.fit.solution)
    classical = context.fit.model.standard_errors == "classical"
    if p_value < EVIDENCE and classical:
        understated, refit = context.understatement
        if refit:
            return Check("warning", "classical_too_narrow", measures | {"understated": understated - 1}, refit)
    if p_value >= EVIDENCE or ratio < NOTABLE_RATIO:
        return Check("ok", "even", measures)
    if classical:
        return Check("note", "classical_holds", measures)
    if found := log_scale_refit(
        context, lambda logged: _spread_ratio(logged.solution) < max(ratio**0.3, NOTABLE_RATIO)
    ):
        return Check("note", "even_on_log_scale", measures | {"entry": found[0]}, found[1])
    return Check("note", "allowed_for", measures)


def _spread_ratio(solution: Solution) -> float:
    """Rows are ranked by the variance that the predictors imply (a fan), and by leverage (a bow tie)."""
    squares = solution.residuals**2
    ratios = []
    for rank in (solution.q @ (solution.q.T @ squares), solution.leverage):
        # Rounded, so that tied rows fall on the same side.
        rank = np.round(rank / np.abs(rank).max(), 9)
        low, high = np.quantile(rank, [1 / 3, 2 / 3])
        if low == high:
            low, high = (low, np.nextafter(low, 2)) if low < rank.max() else (np.nextafter(low, -2), low)
        variances = [squares @ side / max(np.count_nonzero(side), 1) for side in (rank <= low, rank >= high)]
        ratios.append((max(variances) / min(variances)) ** 0.5 if min(variances) > 1e-12 * max(variances) else 1.0)
    return float(max(ratios))
