"""Refits with a curve, an interaction or an intercept, and what each means for the answer."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.sample_size import FEWEST_PER_COEFFICIENT
from report_pipeline.config.model import MOST_DEGREES, Form, Interaction, Predictor, as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model.contrasts import comparisons_for, effects, spans
from report_pipeline.model.design.basis import basis_for
from report_pipeline.model.fitted import FittedModel, fit_model
from report_pipeline.records.checks import Check, Measure, Refit

SPLINE_CHOICES = (3, 5, 7, MOST_DEGREES)
ROWS_PER_SPLINE_DF = 10
# In residual standard deviations; just under the size at which a bend can warn.
BEND_WORTH_A_KNOT = 0.18
MOVED_SHARE = 0.1
INTERCEPT_EVIDENCE = 0.01


def with_curves(context: CheckContext, columns: Sequence[str], measures: dict[str, Measure]) -> Check:
    fit = context.fit
    # The reader needs to hear first of a curve in what is interpreted.
    first, *_ = columns = sorted(columns, key=lambda column: column not in fit.interpreted)
    splines = {column: _advised_spline(fit, column) for column in columns}
    entries = [_bent(entry, splines) for entry in fit.model.predictors]
    changes = (new for new, old in zip(entries, fit.model.predictors, strict=True) if new != old)
    measures = measures | {"predictors": tuple(map(context.variable, columns))}
    measures["entry"] = ", ".join(map(as_typed, changes))
    try:
        changed = fit.with_predictors(entries)
    except ModelError:
        return Check("warning", "curved", measures)
    measures["share_of_unexplained"] = max(1 - changed.solution.ss_error / fit.solution.ss_error, 0.0)
    if first not in fit.interpreted:
        return _among_adjusters(
            context, Refit("curve", tuple(context.effects), context.effects_under(changed)), measures
        )
    comparisons = spans(fit, first)
    refit = Refit("curve", effects(fit, comparisons), effects(changed, comparisons))
    return Check("warning", "more_curved" if len(fit.design.bases[first].pieces()) > 1 else "curved", measures, refit)


def with_interaction(context: CheckContext, pair: Sequence[str], measures: dict[str, Measure]) -> Check | None:
    """None where the rows cannot support the interaction."""
    fit, entry = context.fit, Interaction.model_validate({"interaction": pair})
    try:
        changed = fit.with_predictors([*fit.model.predictors, entry])
    except ModelError:
        return None
    if context.rows < FEWEST_PER_COEFFICIENT * changed.design.width:
        return None
    measures = measures | {"entry": as_typed(entry)}
    shown = next((column for column in pair if column in fit.interpreted), None)
    if shown is None:
        return _among_adjusters(
            context, Refit("interaction", tuple(context.effects), context.effects_under(changed)), measures
        )
    comparisons = comparisons_for(changed, shown)
    refit = Refit("interaction", effects(fit, comparisons), effects(changed, comparisons))
    return Check("warning", "interacts", measures, refit)


def with_intercept(context: CheckContext) -> Check | None:
    """A line forced through zero makes a slope out of any two quantities that are far from zero."""
    fit = context.fit
    with suppress(ModelError):
        changed = fit_model(fit.sample, fit.model.model_copy(update={"intercept": True}))
        if changed.design.width == fit.design.width:
            return None
        (intercept,) = changed.estimates(changed.design.to_raw()[:1])
        evident = (intercept.reported.p_value or 0) < INTERCEPT_EVIDENCE
        for before, after in zip(context.effects, context.effects_under(changed), strict=True):
            refit = Refit("intercept", (before,), (after,))
            if (evident and _moved(refit)) or (before.reported.excludes_zero and not after.reported.excludes_zero):
                return Check("warning", "rests_on_no_intercept", refit=refit)
    return None


def _among_adjusters(context: CheckContext, refit: Refit, measures: dict[str, Measure]) -> Check:
    if _moved(refit):
        return Check("warning", f"adjuster_{refit.change}_moves_answer", measures, refit)
    if context.predicts:
        return Check("warning", f"adjuster_{refit.change}_moves_predictions", measures, refit)
    return Check("note", f"adjuster_{refit.change}", measures, refit)


def _moved(refit: Refit) -> bool:
    return any(
        abs(after.estimate - before.estimate) >= max(before.reported.std_error, MOVED_SHARE * abs(before.estimate))
        for before, after in zip(refit.main, refit.changed, strict=True)
    )


def _bent(entry: Predictor, splines: dict[str, Form]) -> Predictor:
    """Inside a two-way interaction too: groups that differ in slope as a rule differ in shape."""
    if isinstance(entry, Form):
        return splines.get(entry.column, entry)
    if len(entry.interaction) > 2:
        return entry
    return Interaction(interaction=tuple(splines.get(member.column, member) for member in entry.interaction))


def _advised_spline(fit: FittedModel, column: str) -> Form:
    """The least flexible spline that leaves no large bend for a freer one to take up."""
    form, solution = fit.forms[column], fit.solution
    most = min(fit.sample.profile(column).distinct - 1, MOST_DEGREES)
    freer = [df for df in SPLINE_CHOICES if df > (form.spline or form.degree)] or [most]
    choices = sorted({min(df, most) for df in freer if df == freer[0] or df * ROWS_PER_SPLINE_DF <= solution.df})
    splines = [Form(column=column, transform=form.transform, spline=df) for df in choices]
    shapes = (basis_for(fit.sample, spline, centred=True).columns(fit.sample.columns[column]) for spline in splines)
    gains = [np.sum((solution.new_directions(np.array(shape).T).T @ solution.residuals) ** 2) for shape in shapes]
    variance = max(solution.ss_error - max(gains), 0.0) / max(solution.df - choices[-1], 1)
    # Each further degree of freedom gains something by chance, so it pays as in the AIC.
    scores = [gain - 2 * df * variance for gain, df in zip(gains, choices, strict=True)]
    enough = max(scores) - BEND_WORTH_A_KNOT**2 * solution.rows * variance
    return next(spline for spline, score in zip(splines, scores, strict=True) if score >= enough)
