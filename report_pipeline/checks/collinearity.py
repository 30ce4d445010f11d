"""Can the predictors be told apart?

The measure is Fox and Monette's GVIF, brought to the scale of a VIF: to 5 is fine, to 10 a note,
and beyond that a warning. A curve counts as one term and interactions are left out, since powers
and products of a variable always overlap with it. Overlap among adjustment variables alone does
not widen the exposure's interval, and is a note.
"""

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.config.model import as_typed
from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Categorical
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check, Inflation, Measure

NAME, NEEDS_RESIDUALS = "collinearity", False

STRONG, SEVERE = 5.0, 10.0


def inflation(fit: FittedModel) -> tuple[Inflation, ...]:
    factor, spans = _centred_main_effects(fit)
    # The ridge keeps a constant hidden in a no-intercept model from making this singular.
    inverse = np.linalg.inv(np.linalg.qr(np.vstack([factor, 1e-14 * np.eye(factor.shape[1])]), mode="r"))
    return tuple(
        Inflation(
            term.parts, max(float(np.exp(_log_volume(factor[:, span]) + _log_volume(inverse[span].T))), 1.0), len(span)
        )
        for term, span in zip(fit.design.terms, spans, strict=False)
    )


def _log_volume(columns: Floats) -> float:
    return float(2 * np.log(np.abs(np.diag(np.linalg.qr(columns, mode="r")))).sum())


def _centred_main_effects(fit: FittedModel) -> tuple[Floats, list[list[int]]]:
    """A small matrix whose cross-products are the main effects' correlations, and each term's columns in it."""
    solution, spans = fit.solution, []
    positions: list[int] = []
    for term in fit.design.terms[: len(fit.design.bases)]:
        basis = term.members[0]
        every_level = isinstance(basis, Categorical) and len(basis.coded) == len(basis.levels)
        own = fit.design.positions([term])[every_level:]
        spans.append(list(range(len(positions), len(positions) + len(own))))
        positions += own
    if fit.design.intercept:
        factor = solution.r[1:, positions]
    else:
        inside = solution.q.sum(axis=0) / solution.rows**0.5
        constant = np.append(inside, max(1 - inside @ inside, 0) ** 0.5)
        factor = np.vstack([solution.r[:, positions], np.zeros(len(positions))])
        factor -= np.outer(constant, constant @ factor)
    return factor / np.linalg.norm(factor, axis=0), spans


def judge(context: CheckContext) -> Check:
    vifs = {item.parts[0].column: item.vif for item in context.inflation}
    if len(vifs) == 1:
        return Check("ok", "one_predictor")
    worst = max(context.fit.interpreted, key=vifs.__getitem__)
    if vifs[worst] <= STRONG < max(vifs.values()):
        return Check("note", "among_adjusters", _measures(context, max(vifs, key=vifs.__getitem__), vifs))
    measures = _measures(context, worst, vifs)
    if vifs[worst] > SEVERE:
        return Check("warning", "inseparable" if context.fit.model.exposure else "severe", measures)
    return Check("note", "strong", measures) if vifs[worst] > STRONG else Check("ok", "distinct", measures)


def _measures(context: CheckContext, column: str, vifs: dict[str, float]) -> dict[str, Measure]:
    factor, spans = _centred_main_effects(context.fit)
    bases = {name: np.linalg.qr(factor[:, span]).Q for name, span in zip(vifs, spans, strict=True)}
    partner = max(
        (name for name in vifs if name != column), key=lambda name: np.sum((bases[column].T @ bases[name]) ** 2)
    )
    return {
        "predictor": context.variable(column),
        "partner": context.variable(partner),
        "entry": as_typed(partner),
        "vif": vifs[column],
        "wider": vifs[column] ** 0.5,
    }
