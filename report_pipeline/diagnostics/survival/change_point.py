"""Whether a hazard ratio steps up or down at some time, which the linear trend of cox.zph often overlooks.

At each of up to nine cuts in follow-up there is a score test of one ratio before it and another after. They are
combined by Andrews and Ploberger's (1994) exponential average, whose null distribution is that of a Brownian bridge.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import special

from report_pipeline.model import Floats
from report_pipeline.model.estimators.cox import CoxFit

MOST_PERIODS, EVENTS_A_PERIOD = 10, 10
DRAWS = 20_000
# A cut whose χ² is within this of the largest fits about as well.
AS_GOOD = 2.0


@dataclass(frozen=True)
class ChangePoint:
    p_value: float
    earliest: float
    latest: float
    """Of the cuts that fit about as well as the best."""
    moves: Floats
    errors: Floats
    """Before the best cut and after it: how far the estimate lies from the model's, and its standard error."""


def change_point(cox: CoxFit, combination: Floats) -> ChangePoint | None:
    """For a combination of the fit's own columns. None where the events that bear on it cannot be divided."""
    error, sets = np.linalg.norm(combination), cox.likelihood.sets
    column = cox.columns @ (combination / error)
    scores, shares = map(np.cumsum, cox.likelihood.by_time(column))
    # A small group or a long tail leaves few events that count, and a score from a handful is far from normal.
    squares = (column[sets.events] - column[sets.events].mean()) ** 2
    count = int(np.clip(squares.sum() ** 2 / max(squares @ squares, 1e-300) // EVENTS_A_PERIOD, 2, MOST_PERIODS))
    inner = np.flatnonzero(np.abs(shares - 0.5) < 0.5 - 0.25 / count)
    if not inner.size:
        return None
    cuts = np.unique([inner[np.abs(shares[inner] - part / count).argmin()] for part in range(1, count)])
    scores, shares = scores[cuts], shares[cuts]
    statistics = scores**2 / (shares * (1 - shares))
    best, times = statistics.argmax(), sets.times[cuts[statistics >= statistics.max() - AS_GOOD]]
    sides = np.array([shares[best], 1 - shares[best]])
    moves = error * scores[best] * np.array([1, -1]) / sides
    return ChangePoint(_p_value(statistics, shares), float(times[0]), float(times[-1]), moves, error / sides**0.5)


def _p_value(statistics: Floats, shares: Floats) -> float:
    """By seeded draws of the bridge at these shares of the information; beyond their reach, by Bonferroni's bound."""
    steps = np.sqrt(np.diff(shares, prepend=0, append=1).clip(0))
    walks = np.cumsum(_normal_draws()[:, : len(steps)] * steps, axis=1)
    drawn = (walks[:, :-1] - shares * walks[:, -1:]) ** 2 / (shares * (1 - shares))
    reached = np.count_nonzero(np.exp(drawn / 2).sum(axis=1) >= np.exp(statistics.clip(max=1000) / 2).sum())
    return reached / DRAWS or min(float(len(shares) * special.chdtrc(1, statistics.max())), 1 / DRAWS)


@cache
def _normal_draws() -> Floats:
    return np.random.default_rng(0).normal(size=(DRAWS, MOST_PERIODS))
