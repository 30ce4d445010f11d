"""Fox and Monette's generalised variance inflation, which statsmodels lacks."""

import numpy as np

from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Categorical
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Inflation


def inflation(fit: FittedModel) -> tuple[Inflation, ...]:
    factor, spans = _centred_main_effects(fit)
    # The ridge keeps a constant hidden in a no-intercept model from making this singular.
    inverse = np.linalg.inv(np.linalg.qr(np.vstack([factor, 1e-14 * np.eye(factor.shape[1])]), mode="r"))
    found = []
    for term, span in zip(fit.design.terms, spans, strict=False):
        gvif = float(np.exp(_log_volume(factor[:, span]) + _log_volume(inverse[span].T)))
        found.append(Inflation(term.parts, max(gvif, 1.0), len(span)))
    return tuple(found)


def _log_volume(columns: Floats) -> float:
    return float(2 * np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum())


def _centred_main_effects(fit: FittedModel) -> tuple[Floats, list[list[int]]]:
    """A small matrix whose cross-products are the main effects' correlations, and each term's columns in it."""
    working, spans = fit.working, []
    positions: list[int] = []
    for term in fit.design.terms[: len(fit.design.bases)]:
        basis = term.members[0]
        every_level = isinstance(basis, Categorical) and basis.codes_every_level
        own = fit.design.positions([term])[every_level:]
        spans.append(list(range(len(positions), len(positions) + len(own))))
        positions += own
    if fit.design.intercept:
        factor = working.r[1:, positions]
    else:
        inside = working.q.sum(axis=0) / working.rows**0.5
        constant = np.append(inside, max(1 - inside @ inside, 0) ** 0.5)
        factor = np.vstack([working.r[:, positions], np.zeros(len(positions))])
        factor -= np.outer(constant, constant @ factor)
    return factor / np.linalg.norm(factor, axis=0), spans


def closest_partner(fit: FittedModel, column: str) -> str:
    """The other predictor that overlaps most with this one."""
    factor, spans = _centred_main_effects(fit)
    bases = {name: np.linalg.qr(factor[:, span]).Q for name, span in zip(fit.design.bases, spans, strict=True)}
    own = bases.pop(column)
    return max(bases, key=lambda name: np.sum((own.T @ bases[name]) ** 2))
