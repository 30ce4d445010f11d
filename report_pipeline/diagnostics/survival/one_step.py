"""A larger Cox model, one Newton step from the fitted one: its score test, and where its estimates would go."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg, special

from report_pipeline.model import Floats
from report_pipeline.model.estimators.cox import CoxFit
from report_pipeline.model.fitted import FittedModel

# Of an added column's information, the share that the model's own columns must leave for it to count.
LEAST_NEW = 1e-8


@dataclass(frozen=True)
class OneStep:
    """The model's own columns have the identity as their information, and no score."""

    score: Floats
    information: Floats
    """Of the added columns."""
    shared: Floats
    """Between the model's columns (rows) and the added ones."""

    @cached_property
    def _whitening(self) -> Floats:
        scales = np.sqrt(np.diag(self.information).clip(1e-200))
        sizes, axes = np.linalg.eigh((self.information - self.shared.T @ self.shared) / scales / scales[:, None])
        kept = sizes > LEAST_NEW
        return axes[:, kept] / np.sqrt(sizes[kept]) / scales[:, None]

    @property
    def df(self) -> int:
        return int(self._whitening.shape[1])

    @property
    def statistic(self) -> float:
        return float(np.sum((self.score @ self._whitening) ** 2))

    @property
    def p_value(self) -> float:
        return float(special.chdtrc(self.df, self.statistic)) if self.df else 1.0

    def change(self, own: Floats, added: Floats | float = 0.0) -> tuple[Floats, Floats]:
        """For combinations (rows) of the model's and the added coefficients: their moves, and new standard errors."""
        net = (added - own @ self.shared) @ self._whitening
        return net @ (self.score @ self._whitening), np.sqrt(np.sum(own**2, axis=1) + np.sum(net**2, axis=1))


def cox_of(fit: FittedModel) -> CoxFit:
    assert isinstance(fit.working, CoxFit)
    return fit.working


def on_columns(fit: FittedModel, combinations: Floats) -> Floats:
    """Combinations of the design's coefficients, as combinations of those of the fit's own columns."""
    return fit.working.directions(combinations) @ cox_of(fit).axes.T


def columns_for(fit: FittedModel, predictor: str) -> Floats:
    """Weights on the fit's own columns, a column each, that span the terms in which a predictor stands."""
    own = fit.working.r[:, fit.design.positions(fit.design.terms_with(predictor))]
    weights = cox_of(fit).axes @ own
    return linalg.orth(weights, rcond=1e-4) if weights.size else weights


def with_columns(cox: CoxFit, added: Floats) -> OneStep:
    width = cox.columns.shape[1]
    (information,) = cox.likelihood.information(np.concatenate([cox.columns.T, added.T]).T, 1.0)
    return OneStep(cox.likelihood.score(added), information[width:, width:], information[:width, width:])
