"""Which set of rows does the most harm, and what harm it does."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.influence.batches import Batch, against_the_line, batches, remoteness
from report_pipeline.checks.log_scale import logs_of_skewed_columns
from report_pipeline.diagnostics.curvature import curvature_probes
from report_pipeline.diagnostics.deletion import Deletion, delete
from report_pipeline.model import Floats
from report_pipeline.model.estimators.working_fit import MOST_BY_DISTANCE
from report_pipeline.model.fitted import FittedModel

# What matters: a move of so many standard errors that is this share of the estimate, or this narrowing.
NOTABLE_SHIFT, MOVED_SHARE, NOTABLE_NARROWING = 1.0, 0.1, 1.5
ROWS_PER_SUSPECT = 15
NOTABLE_RATIO = 1.3
SHIFT_TIMES_ISOLATION, WILD_ISOLATION, WILD_INFLATION = 9.0, 8.0, 1.5
# With fewer residual degrees of freedom, or at the end of a skewed tail, rows stand further apart by chance.
STEADY_DF, SKEWED, SKEWED_ALLOWANCE = 70, 0.5, 3.0
# P-values for being the end of an ordinary tail.
SOME_GAP, CLEAR_GAP = 0.03, 1e-4
GROSS_ISOLATION, SHIFT_TIMES_MISS = 2.5, 30.0
# In standard deviations of the other rows.
REMOTE, REMOTE_ISOLATION = 4.7, 1.6
# The product of the p-values for the gap and for lying on the others' line: for a remote batch, and for any.
REMOTE_EVIDENCE, EVIDENCE = 1e-3, 3e-6
BATCH_SHIFT, BATCH_ISOLATION = 1.5, 1.5
MASKED_SHIFT, MASKED_ISOLATION, MASKED_MISS, PULL_TOGETHER, BEATS_CURVE = 3.0, 1.3, 4.5, 0.55, 1.2
# Rows beyond a pile of equal outcomes, such as the few with a cost, are the data and no batch.
VERY_SKEWED, ONLY_VARIATION, MANY_ROWS = 1.0, 1000, 0.1
Reason = Literal["moves_answer", "wild_value", "off_the_line", "narrows_interval", "long_tail", "stands_apart"]


class Suspect(NamedTuple):
    harm: Reason
    deletion: Deletion
    column: str | None = None


def notable(shift: float, ratio: float) -> bool:
    return shift >= NOTABLE_SHIFT or ratio >= NOTABLE_RATIO


def by_distance(fit: FittedModel, combinations: Floats) -> list[Deletion]:
    """Without the most influential row, then without the next as well, and so on."""
    ranked = np.array(list(fit.working.most_influential))[: max(len(fit.sample) // ROWS_PER_SUSPECT, 1)]
    attempts = (delete(fit, combinations, ranked[: count + 1], notable) for count in range(len(ranked)))
    return [deletion for deletion in attempts if deletion]


def most_suspect(fit: FittedModel, combinations: Floats, ranked_sets: list[Deletion]) -> Suspect | None:
    """A harmful set of rows before a harmless one, and then the one that stands furthest apart."""
    # With two or three residual degrees of freedom, any row looks wild beside the rest.
    if fit.working.df <= 4:
        return None
    found = list(_isolated(fit, ranked_sets))
    for batch in batches(fit):
        deletion = delete(fit, combinations, batch.positions, notable)
        if deletion and (batch.column or not _is_the_tail(fit, deletion)):
            harm = _in_predictor(fit, batch, deletion) if batch.column else _from_fit(fit, batch, deletion)
            if harm or (batch.apart < CLEAR_GAP and not batch.column):
                found.append(Suspect(harm or "stands_apart", deletion, batch.column))
    return max(
        found,
        key=lambda each: (
            each.harm != "stands_apart",
            each.harm != "long_tail",
            each.deletion.isolation or 0,
            bool(each.column),
        ),
        default=None,
    )


def _masks_itself(fit: FittedModel, deletion: Deletion) -> bool:
    """Rows too few to show a gap, that pull the fit far, and whose absence fits better than any curve."""
    if len(deletion.positions) < 2 or deletion.shift < MASKED_SHIFT or (deletion.isolation or 0) < MASKED_ISOLATION:
        return False
    # The tail of skewed errors lies as far out, but its rows do not pull one way.
    if deletion.studentised < MASKED_MISS or deletion.shift < PULL_TOGETHER * deletion.studentised:
        return False
    by_curve = max((probe.sum_sq for probe in curvature_probes(fit)), default=0.0) / fit.working.ss_error
    return deletion.inflation**2 * (1 - by_curve) >= BEATS_CURVE


def _is_the_tail(fit: FittedModel, deletion: Deletion) -> bool:
    if deletion.inflation >= ONLY_VARIATION:
        return len(deletion.positions) >= MANY_ROWS * len(fit.sample)
    return deletion.skewness > VERY_SKEWED and (deletion.isolation or 0) < BATCH_ISOLATION


def _isolated(fit: FittedModel, deletions: list[Deletion]) -> Iterator[Suspect]:
    for deletion in deletions:
        allowance = np.clip(STEADY_DF / fit.working.df, 1, 3)
        if deletion.skewness > SKEWED and fit.working.df < 2 * STEADY_DF:
            allowance *= SKEWED_ALLOWANCE
        isolation = (deletion.isolation or 0) / allowance
        if deletion.shift >= NOTABLE_SHIFT and deletion.shift * isolation >= SHIFT_TIMES_ISOLATION:
            yield Suspect("moves_answer", deletion)
        elif isolation >= WILD_ISOLATION and deletion.inflation >= WILD_INFLATION:
            yield Suspect("wild_value", deletion)


def _from_fit(fit: FittedModel, batch: Batch, deletion: Deletion) -> Reason | None:
    needed = SHIFT_TIMES_MISS * (1 + SKEWED_ALLOWANCE if deletion.skewness > SKEWED else 1)
    gross = (deletion.isolation or 0) >= GROSS_ISOLATION and deletion.shift * deletion.studentised >= needed
    if batch.apart >= (SOME_GAP if gross else CLEAR_GAP):
        return "moves_answer" if _masks_itself(fit, deletion) else None
    if deletion.shift >= (NOTABLE_SHIFT if deletion.inflation >= WILD_INFLATION else BATCH_SHIFT):
        return "moves_answer"
    return "wild_value" if deletion.inflation >= WILD_INFLATION else None


def _in_predictor(fit: FittedModel, batch: Batch, deletion: Deletion) -> Reason | None:
    moves = deletion.shift >= NOTABLE_SHIFT and deletion.moved_share >= MOVED_SHARE
    if not moves and deletion.narrowing < NOTABLE_NARROWING:
        return None
    p_value, bends = against_the_line(fit, batch)
    distance, skewness = remoteness(fit, batch)
    count, evidence = len(batch.positions), batch.apart * p_value
    remote = distance >= REMOTE and skewness < SKEWED and count > 1
    # Where the other rows bend towards the batch, it is the end of a curve, and the linearity check's to name.
    if bends and batch.apart >= CLEAR_GAP and not remote:
        return None
    if moves and evidence < (REMOTE_EVIDENCE if remote and count > 2 else EVIDENCE):
        skewed = any(entry.column == batch.column for entry in logs_of_skewed_columns(fit, batch.positions)[1])
        return "long_tail" if skewed and (count > MOST_BY_DISTANCE or distance < REMOTE) else "off_the_line"
    apart = (deletion.isolation or 0) >= REMOTE_ISOLATION or evidence < 3 * REMOTE_EVIDENCE
    lone = batch.apart < CLEAR_GAP and distance >= REMOTE and deletion.narrowing >= 2
    return "narrows_interval" if lone or (remote and apart and deletion.narrowing >= NOTABLE_NARROWING) else None
