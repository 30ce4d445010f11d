"""The splines to advise for a curved predictor."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from report_pipeline.config.terms import MOST_DEGREES, Form, Interaction, Predictor
from report_pipeline.errors import ModelError
from report_pipeline.model.design.basis import basis_for
from report_pipeline.model.design.events import sides_of
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.planning.contrasts import span_comparisons
from report_pipeline.records.checks import Refit

SPLINE_CHOICES = (3, 5, 7, MOST_DEGREES)
ROWS_PER_SPLINE_DF = 10
# In residual standard deviations; just under the size at which a bend can warn.
BEND_WORTH_A_KNOT = 0.18


def with_splines(fit: FittedModel, columns: Sequence[str]) -> list[Predictor]:
    """The model's predictors, with these columns bent."""
    splines = {column: _advised_spline(fit, column) for column in columns}
    return [bent(entry, splines) for entry in fit.model.predictors]


def bent(entry: Predictor, splines: dict[str, Form]) -> Predictor:
    """Inside a two-way interaction too: groups that differ in slope as a rule differ in shape."""
    if isinstance(entry, Form):
        return splines.get(entry.column, entry)
    if len(entry.interaction) > 2:
        return entry
    return Interaction(interaction=tuple(splines.get(member.column, member) for member in entry.interaction))


def refit_with_curves(fit: FittedModel, entries: Iterable[Predictor]) -> FittedModel | None:
    """None where the rows allow no freer model."""
    try:
        changed = fit.refit(predictors=tuple(entries))
    except ModelError:
        return None
    return changed if changed.design.width > fit.design.width else None


def along_the_curve(
    fit: FittedModel, changed: FittedModel, column: str
) -> tuple[Literal["curved", "more_curved"], Refit]:
    """The reason for a curve in what is interpreted, and both answers at each end of its usual range."""
    spans = span_comparisons(fit.sample, fit.design, column)
    refit = Refit("curve", fit.effects(spans), changed.effects(spans))
    return "more_curved" if len(fit.design.bases[column].pieces()) > 1 else "curved", refit


def _advised_spline(fit: FittedModel, column: str) -> Form:
    """The least flexible spline that leaves no large bend for a freer one to take up."""
    form, working = fit.forms[column], fit.working
    rows = min([working.df, *(int(side.sum()) for side in sides_of(fit.sample, fit.model.outcome))])
    most = min(fit.sample.profile(column).distinct - 1, MOST_DEGREES)
    freer = [df for df in SPLINE_CHOICES if df > (form.spline or form.degree)] or [most]
    choices = sorted({min(df, most) for df in freer if df == freer[0] or df * ROWS_PER_SPLINE_DF <= rows})
    splines = [Form(column=column, transform=form.transform, spline=df) for df in choices]
    shapes = (basis_for(fit.sample, spline, centred=True).columns(fit.sample.columns[column]) for spline in splines)
    gains = [np.sum((working.new_directions(shape).T @ working.residuals) ** 2) for shape in shapes]
    variance = max(working.ss_error - max(gains), 0.0) / max(working.df - choices[-1], 1)
    # Each further degree of freedom gains something by chance, so it pays as in the AIC.
    scores = [gain - 2 * df * variance for gain, df in zip(gains, choices, strict=True)]
    enough = max(scores) - BEND_WORTH_A_KNOT**2 * working.rows * variance
    return next(spline for spline, score in zip(splines, scores, strict=True) if score >= enough)
