"""The test that the same comparisons are equal in fits to separate rows: a test of interaction."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import linalg

from report_pipeline.memory import require_memory
from report_pipeline.model import Array, Floats, inference
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.records.estimates import Comparison, JointTest


def equal_across(fits: Sequence[EstimatedModel], comparisons: Sequence[Comparison], whole: Sample) -> JointTest:
    """`whole` has the rows of all the fits, and tells whether their errors can be related."""
    combinations = [fit.design.contrast_rows(comparisons) for fit in fits]
    # Slopes at three values of a moderator, say, are only two facts.
    _, r, order = linalg.qr(combinations[0].T, mode="economic", pivoting=True)
    distinct = order[: np.count_nonzero(np.abs(np.diag(r)) > 1e-10 * abs(r[0, 0]))]
    combinations = [rows[distinct] for rows in combinations]
    differences = np.kron(np.diff(np.eye(len(fits)), axis=0), np.eye(len(distinct))).astype(float)
    if any(fit.perfect for fit in fits):
        return JointTest("classical", len(differences), reason=inference.PERFECT_FIT)
    whole = whole.take(np.isin(whole.row_numbers, np.concatenate([fit.sample.row_numbers for fit in fits])))
    members = [np.isin(whole.row_numbers, fit.sample.row_numbers) for fit in fits]
    if not whole.are_related(members):
        return _of_independent(fits, combinations, differences)
    working = _side_by_side([fit.fits[0].working for fit in fits], members)
    directions = inference.orthonormal(working.directions(differences @ linalg.block_diag(*combinations)))
    return inference.joint_test(working, fits[0].family.covariance(working, whole, fits[0].model), directions)


def _of_independent(fits: Sequence[EstimatedModel], combinations: list[Floats], differences: Floats) -> JointTest:
    """Zhang's (2012) approximate Hotelling test, without the one wide model that `_side_by_side` makes.

    With one comparison a fit, it equals clubSandwich's HTZ test on that model. With more, each fit counts for the
    fewest degrees of freedom among its comparisons.
    """
    count, parts = len(differences), np.split(differences, len(fits), axis=1)
    found = [fit.estimates(rows) for fit, rows in zip(fits, combinations, strict=True)]
    covariances, unscaled, inverse_dfs = [], [], []
    for fit, rows, part, own in zip(fits, combinations, parts, found, strict=True):
        classical = any(one.reported.method == "classical" for one in own)
        covariances.append(part @ fit.covariance_of(rows, classical) @ part.T)
        unscaled.append(
            part
            @ fit.covariance_of(rows, classical=True)
            @ part.T
            / fit.mean_of(lambda one: one.working.classical_variance_and_df[0])
        )
        inverse_dfs.append(1 / min(one.reported.df for one in own))
    values, total = differences @ [one.estimate for own in found for one in own], np.sum(covariances, axis=0)
    test = JointTest(found[0][0].reported.method, count, reason=inference.TOO_MANY_CONSTRAINTS)
    if np.linalg.cond(total) > 1e12:
        return test
    scaled = np.linalg.solve(np.sum(unscaled, axis=0), np.array(unscaled))
    variance = (np.trace(scaled, axis1=1, axis2=2) ** 2 + np.einsum("gij,gji->g", scaled, scaled)) @ inverse_dfs
    df = count * (count + 1) / max(float(variance), 1e-12)
    if (denominator := df - count + 1) <= 0:
        return test
    f = float(values @ np.linalg.solve(total, values)) / count * denominator / df
    return replace(
        test, f=f, df_denominator=denominator, p_value=inference.f_p_value(f, count, denominator), reason=None
    )


def _side_by_side(fits: Sequence[WorkingFit], members: Sequence[Array]) -> WorkingFit:
    """The one model in which every term interacts with the grouping."""
    rows, ends = len(members[0]), np.cumsum([fit.width for fit in fits])
    require_memory(8 * rows * 3 * int(ends[-1]), "The test of interaction")
    q, (outcome, residuals, leverage) = np.zeros((rows, ends[-1]), order="F"), np.empty((3, rows))
    for fit, own, end in zip(fits, members, ends, strict=True):
        q[own, end - fit.width : end] = fit.q
        outcome[own], residuals[own], leverage[own] = fit.outcome, fit.residuals, fit.leverage
    r, coordinates = linalg.block_diag(*(fit.r for fit in fits)), np.concatenate([fit.coordinates for fit in fits])
    return replace(
        fits[0],
        outcome=outcome,
        residuals=residuals,
        leverage=leverage,
        root_weights=None,
        q=q,
        r=r,
        coordinates=coordinates,
        results=None,
        whitening=None,
    )
