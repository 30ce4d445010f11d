"""What leaving rows out of a Cox model would do, by one Newton step."""

from dataclasses import dataclass

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.cox import CoxFit
from report_pipeline.model.survival.partial_likelihood import PartialLikelihood, RiskSets


@dataclass(frozen=True)
class Deletion:
    positions: Array
    shifts: Floats
    """Each estimate's move, in standard errors of the fit without these rows."""
    narrowings: Floats
    """How many times wider each interval would be without them."""


def delete(cox: CoxFit, combinations: Floats, positions: Array) -> Deletion | None:
    """None if the other rows have no event. The step has their own information, so a row far out cannot hide."""
    kept = np.ones(cox.rows, dtype=bool)
    kept[positions] = False
    sets = cox.likelihood.sets
    if not sets.events[kept].any():
        return None
    rest = PartialLikelihood(RiskSets.of(sets.reach[kept], sets.events[kept]), cox.likelihood.log_hazards[kept])
    columns = cox.columns[kept]
    (information,) = rest.information(columns, 1.0)
    solved = np.linalg.solve(information + 1e-10 * np.eye(len(information)), combinations.T)
    errors = np.sqrt(np.abs(np.sum(combinations.T * solved, axis=0)))
    shifts = np.abs(rest.score(columns) @ solved) / errors
    return Deletion(positions, shifts, errors / np.linalg.norm(combinations, axis=1))


def pulls(cox: CoxFit, combinations: Floats) -> Floats:
    """Each row's largest dfbeta among the estimates, in their standard errors."""
    sizes = np.zeros(cox.rows)
    for direction in combinations @ cox.axes:
        np.maximum(sizes, np.abs(cox.q @ direction) / np.linalg.norm(direction), out=sizes)
    return sizes
