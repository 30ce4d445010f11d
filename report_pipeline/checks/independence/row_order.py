"""Dependence between neighbouring rows, in the declared order or in the file's."""

from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.thresholds import EVIDENCE, FEWEST_DF, UNDERSTATED
from report_pipeline.checks.spec import ROWS_TO_SEE, judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.serial import SerialCorrelation
from report_pipeline.diagnostics.sorting import follows, has_a_sequence, in_blocks, sorted_runs
from report_pipeline.model import Array
from report_pipeline.model.covariance.methods import lag_one_correlation
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

FEW_TIMES, ROWS_PER_TIME = 25, 4
STRONG_CORRELATION, NOTABLE_CORRELATION = 0.35, 0.15
# Files are often sorted by some trait that the model leaves out, which makes neighbours a little alike.
FAR_UNDERSTATED = 1.5
TRACKING, SEQUENCE_EVIDENCE = 0.45, 0.035
STRONG_EVIDENCE = 0.0005


class InOrder(NamedTuple):
    reason: Literal[
        "few_rows", "in_order", "serial", "strongly_serial", "strongly_serial_trend", "few_times",
        "grouped_beyond_order", "order_ignored", "ignored_harmlessly",
    ]  # fmt: skip
    correlation: float
    column: str
    rows: int
    times: int
    understated: Annotated[float | None, "order_ignored"] = None


class InFile(NamedTuple):
    reason: Literal[
        "few_rows", "sorted_by_outcome", "nothing_seen", "ids_unique", "serial_in_file", "slightly_serial_in_file",
        "blocks_in_file", "grouped_in_file", "explained_by_shape", "drifts",
    ]  # fmt: skip
    correlation: float
    rows: int
    predictor: Annotated[Variable | None, "drifts"] = None
    entry: Annotated[str | None, "drifts", "grouped_in_file"] = None
    column: Annotated[str | None, "grouped_in_file"] = None


def in_declared_order(context: CheckContext) -> Check:
    fit, rows = context.fit, context.rows
    correlation = lag_one_correlation(fit.working.residuals)
    times = len(np.unique(context.of_rows_used(context.dataset.roles["order"])))
    found = InOrder("in_order", correlation, str(fit.model.order_by), rows, times)
    # Repeated measures of several subjects are no single sequence, and sorting by time hides them.
    if times < min(FEW_TIMES, rows / ROWS_PER_TIME):
        return judged("warning", found._replace(reason="few_times"))
    in_file, pattern = np.argsort(fit.sample.row_numbers), context.measured.serial_pattern(slice(None))
    beyond = lag_one_correlation(fit.working.residuals[in_file])
    if beyond >= max(STRONG_CORRELATION, correlation + 3.3 / rows**0.5) and _harm_along(context, in_file) == "harmful":
        return judged("warning", found._replace(reason="grouped_beyond_order", correlation=beyond))
    if not _harmful(pattern, SEQUENCE_EVIDENCE) and abs(correlation) < max(NOTABLE_CORRELATION, 2.3 / rows**0.5):
        return _nothing_seen(found)
    robust = fit.model.standard_errors == "robust"
    if not robust:
        understated, refit = context.understatement
        if refit:
            return judged("warning", found._replace(reason="order_ignored", understated=understated - 1), refit)
    if max(pattern[0].correlation, correlation) >= STRONG_CORRELATION:
        modelled = fit.model.order_by in fit.design.bases
        return judged("warning", found._replace(reason="strongly_serial_trend" if modelled else "strongly_serial"))
    return judged("note", found._replace(reason="serial" if robust else "ignored_harmlessly"))


def in_file_order(context: CheckContext) -> Check:
    fit = context.fit
    found = InFile("nothing_seen", lag_one_correlation(fit.working.residuals), context.rows)
    harm = _harm_along(context, slice(None))
    if harm == "harmful":
        return judged("warning", _with_cause(context, found))
    if harm:
        return judged("ok" if harm == "sorted_by_outcome" else "note", found._replace(reason=harm))
    if found.correlation >= max(NOTABLE_CORRELATION, 2.8 / context.rows**0.5) and context.rows >= ROWS_TO_SEE:
        return judged("note", found._replace(reason="slightly_serial_in_file"))
    return _nothing_seen(found if fit.model.id is None else found._replace(reason="ids_unique"))


def _with_cause(context: CheckContext, found: InFile) -> InFile:
    if column := _blocks_column(context):
        return found._replace(reason="grouped_in_file", column=column, entry=as_typed(column))
    if column := drifts_along(context):
        return found._replace(reason="drifts", predictor=context.variable(column), entry=as_typed(column))
    return found._replace(reason="blocks_in_file" if found.correlation < 0.25 else "serial_in_file")


def _blocks_column(context: CheckContext) -> str | None:
    """The unused column by which the file is laid out, if its groups differ."""
    blocked = ((name, codes) for name, (codes, _) in context.groupings.items() if in_blocks(codes))
    patterns = [(context.measured.group_pattern(codes).p_value, name) for name, codes in blocked]
    return min(patterns)[1] if patterns and min(patterns)[0] < EVIDENCE else None


def drifts_along(context: CheckContext) -> str | None:
    """The predictor that the rows are in order of, if carry-over between them explains a bend as well as a curve."""
    fit = context.fit
    along = [column for column in fit.design.bases if _many_valued(context, column) and follows(fit, column)]
    if not along or fit.sample.survey or fit.sample.clusters is not None or context.measured.reshaped is not None:
        return None
    return along[0] if _harm_along(context, slice(None)) == "harmful" else None


def _many_valued(context: CheckContext, column: str) -> bool:
    return not context.variable(column).levels and context.fit.sample.profile(column).distinct > context.rows / 10 + 2


def _harm_along(
    context: CheckContext, order: Array | slice
) -> Literal["harmful", "sorted_by_outcome", "explained_by_shape"] | None:
    """Whether correlation along the order harms the intervals; if it only seems to, what explains it."""
    pattern = context.measured.serial_pattern(order)
    if context.rows < ROWS_TO_SEE or not _harmful(pattern, SEQUENCE_EVIDENCE):
        return None
    # In a series or a set of centres so much is at stake that less evidence must do.
    if not _harmful(pattern, EVIDENCE / 2) and not has_a_sequence(context.fit):
        return None
    if (runs := sorted_runs(context.fit, order)) is not None:
        blocks = context.measured.group_pattern(runs)
        harmful = blocks.groups > FEWEST_DF and blocks.p_value < EVIDENCE and blocks.understated >= UNDERSTATED
        return "harmful" if harmful else "sorted_by_outcome"
    if context.measured.reshaped is None:
        return "harmful"
    remaining = context.measured.serial_pattern(order, reshaped=True)
    return "harmful" if _harmful(remaining, STRONG_EVIDENCE) else "explained_by_shape"


def _evident(serial: SerialCorrelation, evidence: float) -> bool:
    if serial.tracking >= TRACKING:
        return serial.p_value < evidence and serial.understated >= UNDERSTATED**1.5
    return serial.p_value < STRONG_EVIDENCE and serial.understated >= FAR_UNDERSTATED


def _harmful(pattern: list[SerialCorrelation], evidence: float) -> bool:
    strong = pattern[0].correlation >= STRONG_CORRELATION and pattern[0].p_value < STRONG_EVIDENCE
    return strong or any(_evident(serial, evidence) for serial in pattern)


def _nothing_seen(found: InOrder | InFile) -> Check:
    few = found.rows < ROWS_TO_SEE
    return judged("undetermined", found._replace(reason="few_rows")) if few else judged("ok", found)
