"""A Cox model with Efron's ties, fitted by statsmodels' PHReg.

PHReg's own iterations have no step control and do not notice a coefficient that runs to infinity. So damped steps on
the cumulative sums come first, and PHReg starts where they end, on the directions that are finite.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy import linalg
from statsmodels.duration.hazard_regression import PHReg

from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.survival.incidence import TIE, Figure
from report_pipeline.model.survival.partial_likelihood import PartialLikelihood, RiskSets

MOST_STEPS, MOST_HALVINGS = 60, 30
LEAST_GAIN, LEAST_INFORMATION = 1e-9, 1e-12
# A direction along which one standard error changes a log hazard by this much has no finite estimate.
ENDLESS = 1e4
# PHReg loops in Python over the rows and over the distinct times of events.
MOST_TIMES_FOR_STATSMODELS = 10_000
# It pins the log hazard of the typical row at zero, so that a fitted value is a ratio to that row.
PINNED = 1e6


@dataclass(frozen=True)
class CoxFit(WorkingFit):
    """The information is the identity in its coordinates.

    A row's score is its `q` times its residual, as in least squares; but the residual is only the martingale's sign.
    """

    likelihood: PartialLikelihood = field(kw_only=True)
    columns: Floats = field(kw_only=True)
    """The design's finite part, with the identity as its information."""
    axes: Floats = field(kw_only=True)
    """The direction (a row) of each of those columns."""


def solve(q: Floats, r: Floats, typical: Floats, follow_up: Floats, events: Array) -> CoxFit:
    """The first column of QR is the intercept, whose place the baseline hazard takes."""
    rows, sets = len(q), RiskSets.of(follow_up, events)
    columns = q[:, 1:] * rows**0.5
    estimates, information = _approach(sets, columns)
    sizes, axes = np.linalg.eigh(information)
    sizes = sizes.clip(LEAST_INFORMATION)
    to_scaled = axes.T * np.sqrt(sizes)[:, None]
    columns, estimates = np.asfortranarray(columns @ (axes / np.sqrt(sizes))), to_scaled @ estimates
    finite = np.ptp(columns, axis=0) < ENDLESS
    offset, columns = columns[:, ~finite] @ estimates[~finite], columns[:, finite]
    directly = len(sets.times) > MOST_TIMES_FOR_STATSMODELS
    if finite.any() and not directly:
        estimates[finite] = _by_statsmodels(follow_up, events, columns, offset, estimates[finite])
    likelihood = PartialLikelihood(sets, offset + columns @ estimates[finite])

    rotation, triangle = np.linalg.qr(to_scaled @ r[1:, 1:] / rows**0.5)
    directions = np.pad(rotation, ((0, 0), (1, 0)))
    triangle = np.vstack([PINNED * typical, np.pad(triangle, ((0, 0), (1, 0)))])
    ways = linalg.solve_triangular(triangle, directions[~finite].T)
    signs = np.copysign(1.0, likelihood.martingale_residuals)
    return CoxFit(
        outcome=follow_up,
        residuals=signs,
        leverage=np.zeros(rows),
        root_weights=None,
        q=likelihood.score_residuals(columns) @ directions[finite] * signs[:, None],
        r=triangle,
        coordinates=estimates @ directions,
        solved_directly=directly,
        dispersion=1.0,
        unbounded=None if finite.all() else np.linalg.qr(ways).Q.T,
        likelihood=likelihood,
        columns=columns,
        axes=directions[finite],
    )


def of_one_risk(follow_up: Floats, events: Array, risk: Figure | None) -> CoxFit:
    """With no predictor, the one coefficient is log(−log(1 − risk)) at the horizon: the baseline of a Cox model."""
    rows, finite = len(events), risk is not None and TIE < risk.value < 1 - TIE
    estimate, influence = 0.0, np.full(rows, rows**-0.5)
    if risk and finite:
        hazard = -np.log1p(-risk.value)
        estimate, influence = np.log(hazard), risk.influence / (hazard * (1 - risk.value))
    error = np.linalg.norm(influence)
    return CoxFit(
        outcome=follow_up,
        residuals=np.copysign(1.0, influence),
        leverage=np.zeros(rows),
        root_weights=None,
        q=np.abs(influence)[:, None] / error,
        r=np.array([[1 / error]]),
        coordinates=np.array([estimate / error]),
        dispersion=1.0,
        unbounded=None if finite else np.ones((1, 1)),
        likelihood=PartialLikelihood(RiskSets.of(follow_up, events), np.zeros(rows)),
        columns=np.empty((rows, 0)),
        axes=np.empty((0, 1)),
    )


def score_statistic(sets: RiskSets, columns: Floats, free: Floats) -> tuple[float, int]:
    """Rao's and its degrees of freedom, against the model that has only the `free` combinations of the columns."""
    log_hazards = columns @ (free @ _approach(sets, columns @ free)[0]) if free.size else np.zeros(len(columns))
    smaller = PartialLikelihood(sets, log_hazards)
    score, (information,) = smaller.score(columns), smaller.information(columns, 1.0)
    inverse, rank = linalg.pinvh(information, atol=1e-6, return_rank=True)
    held = linalg.pinvh(free.T @ information @ free, atol=1e-6, return_rank=True)[1] if free.size else 0
    return float(score @ inverse @ score), int(rank - held)


def _by_statsmodels(follow_up: Floats, events: Array, columns: Floats, offset: Floats, start: Floats) -> Floats:
    model = PHReg(follow_up, columns, events.astype(int), offset=offset, ties="efron", missing="none", hasconst=False)
    return np.asarray(model.fit(start_params=start, tol=1e-6).params)


def _approach(sets: RiskSets, columns: Floats) -> tuple[Floats, Floats]:
    """Newton's steps, halved while they do not help, until nothing is left to gain: the estimates and information."""
    estimates, current = np.zeros(columns.shape[1]), PartialLikelihood(sets, np.zeros(len(columns)))
    for _ in range(MOST_STEPS):
        score, (information,) = current.score(columns), current.information(columns, 1.0)
        sizes, axes = np.linalg.eigh(information)
        step = axes @ (axes.T @ score / np.where(sizes > LEAST_INFORMATION * len(columns) ** 0.5, sizes, np.inf))
        if score @ step < LEAST_GAIN:
            return estimates + step, information
        for _ in range(MOST_HALVINGS):
            trial = PartialLikelihood(sets, columns @ (estimates + step))
            if trial.value >= current.value - 1e-12 * abs(current.value):
                break
            step /= 2
        estimates, current = estimates + step, trial
    raise ModelError(
        "the predictors put the events in almost perfect order, so the hazard ratios have no finite value. "
        "Remove a predictor that was recorded after the start of follow-up; or, with few events, use fewer predictors."
    )
