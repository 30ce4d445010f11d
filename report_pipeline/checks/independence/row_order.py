"""Dependence between neighbouring rows, in the declared order or in the file's."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.groupings import WIDER
from report_pipeline.checks.independence.sorting import MOST_ROWS, in_order_of, less_sorting, sorted_runs, time_in_order
from report_pipeline.checks.spec import ROWS_TO_SEE, judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.dependence import moving_block_ratio, neighbour_p_value, shares_in
from report_pipeline.model import Floats
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW_TIMES, ROWS_PER_TIME = 25, 4
STRONG_CORRELATION, NOTABLE_CORRELATION = 0.35, 0.15
# Along time, any carry-over narrows the interval of a trend, so less evidence must do.
STRONG_EVIDENCE, TREND_EVIDENCE = 0.0005, 0.035
WINDOWS, FEWEST_WINDOWS = (4, 16, 64, 256, 1024), 6
# Runs of rows are likelier to be centres where the predictor comes in runs too, without being sorted.
WINDOW_EVIDENCE, RUNS_EVIDENCE, IN_RUNS = 0.005, 0.03, 0.45


class InOrder(NamedTuple):
    reason: Literal[
        "few_rows", "in_order", "serial", "strongly_serial", "few_times", "order_ignored", "ignored_harmlessly"
    ]
    correlation: float
    column: str
    rows: int
    times: int
    understated: Annotated[float | None, "order_ignored"] = None


class InFile(NamedTuple):
    reason: Literal[
        "few_rows", "nothing_seen", "ids_unique", "sorted_by_outcome", "explained_by_shape", "slightly_serial_in_file",
        "serial_in_file", "drifts",
    ]  # fmt: skip
    correlation: float
    rows: int
    predictor: Annotated[Variable | None, "drifts"] = None
    entry: Annotated[str | None, "drifts"] = None


def in_declared_order(context: CheckContext) -> Check:
    fit, rows, residuals = context.fit, context.rows, context.fit.working.residuals
    correlation = lag_one_correlation(residuals)
    times = len(np.unique(context.of_rows_used(context.dataset.roles["order"])))
    found = InOrder("in_order", correlation, str(fit.model.order_by), rows, times)
    # Repeated measures of several subjects are no single sequence, and sorting by time hides them.
    if times < min(FEW_TIMES, rows / ROWS_PER_TIME):
        return judged("warning", found._replace(reason="few_times"))
    in_file = np.argsort(fit.sample.row_numbers)
    beyond = lag_one_correlation(residuals[in_file])
    if beyond >= max(STRONG_CORRELATION, correlation + 3.3 / rows**0.5) and sorted_runs(fit, in_file) is None:
        return judged("warning", InFile("serial_in_file", beyond, rows))
    if abs(correlation) < max(NOTABLE_CORRELATION, 2.3 / rows**0.5) and not _alike(context, residuals[:MOST_ROWS]):
        return _nothing_seen(found)
    robust = fit.model.standard_errors == "robust"
    if not robust:
        understated, refit = context.understatement
        if refit:
            return judged("warning", found._replace(reason="order_ignored", understated=understated - 1), refit)
    # The fit absorbs about one row's worth of correlation for each coefficient that follows the order.
    if correlation + 2 / rows >= STRONG_CORRELATION:
        variant = "modelled" if fit.model.order_by in fit.design.bases else ""
        return judged("warning", found._replace(reason="strongly_serial"), variant=variant)
    return judged("note", found._replace(reason="serial" if robust else "ignored_harmlessly"))


def in_file_order(context: CheckContext) -> Check:
    fit, residuals = context.fit, context.fit.working.residuals[:MOST_ROWS]
    found = InFile("nothing_seen", lag_one_correlation(residuals), context.rows)
    if context.rows < ROWS_TO_SEE or not _alike(context, residuals):
        if found.correlation >= max(NOTABLE_CORRELATION, 2.8 / context.rows**0.5) and context.rows >= ROWS_TO_SEE:
            return judged("note", found._replace(reason="slightly_serial_in_file"))
        return _nothing_seen(found._replace(reason="ids_unique") if fit.model.id else found)
    left = less_sorting(fit)
    if (runs := sorted_runs(fit, slice(None))) is not None:
        # The order within a run tells nothing, so only whole runs count.
        runs = runs[:MOST_ROWS]
        shuffled = left[np.lexsort((np.random.default_rng(0).random(len(runs)), runs))]
        if runs.max() < FEWEST_WINDOWS or not _alike(context, shuffled):
            return judged("ok", found._replace(reason="sorted_by_outcome"))
    elif not _alike(context, left):
        return judged("note", found._replace(reason="explained_by_shape"))
    if time := time_in_order(fit):
        return judged(
            "warning", found._replace(reason="drifts", predictor=context.variable(time), entry=as_typed(time))
        )
    variant = "" if found.correlation >= STRONG_CORRELATION else "runs"
    return judged("warning", found._replace(reason="serial_in_file"), variant=variant)


def drifts_along(context: CheckContext) -> str | None:
    """The time that the rows are in order of, if carry-over between them explains a bend as well as a curve does."""
    time = time_in_order(context.fit) if context.method in ("HC2", "HC3", "classical", "Newey-West") else None
    return time if time and _alike(context, less_sorting(context.fit)) else None


def _alike(context: CheckContext, residuals: Floats) -> bool:
    """Whether neighbours are strongly alike, or alike enough to narrow an interval."""
    # So that two wild rows side by side are not taken for a pattern.
    limit = 3.75 * np.abs(residuals).mean()
    clipped = residuals.clip(-limit, limit)
    clipped += residuals.mean() - clipped.mean()
    if (correlation := lag_one_correlation(clipped)) >= NOTABLE_CORRELATION:
        p_value = neighbour_p_value(context.fit.working, clipped)
        if p_value < STRONG_EVIDENCE and correlation >= STRONG_CORRELATION:
            return True
        if p_value < TREND_EVIDENCE and time_in_order(context.fit):
            return True
    return _narrows_an_interval(context, clipped)


def _narrows_an_interval(context: CheckContext, residuals: Floats) -> bool:
    fit, effects = context.fit, context.measured.some_effects
    windows = [window for window in WINDOWS if window * FEWEST_WINDOWS <= len(residuals)]
    for effect, direction in effects:
        shares, column = shares_in(fit.working, direction, slice(MOST_ROWS)), effect.comparison.predictor
        if (tracking := lag_one_correlation(shares)) < NOTABLE_CORRELATION:
            continue
        evidence = RUNS_EVIDENCE if tracking >= IN_RUNS and not in_order_of(fit, column) else WINDOW_EVIDENCE
        for window in windows:
            ratio, p_value = moving_block_ratio(shares * residuals, window)
            if ratio >= WIDER**2 and p_value * len(windows) * len(effects) < evidence:
                return True
    return False


def _nothing_seen(found: InOrder | InFile) -> Check:
    few = found.rows < ROWS_TO_SEE
    return judged("undetermined", found._replace(reason="few_rows")) if few else judged("ok", found)
