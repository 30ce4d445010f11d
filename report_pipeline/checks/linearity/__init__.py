"""Does the model have the right shape?

Splines and powers of each numeric predictor and of the fitted values, and the likeliest interaction,
are tested robustly with Bonferroni's correction. A departure warns only if it is also large: against
the noise and against the line that it leaves. Among adjustment variables it warns only if the
exposure's estimate moves by more than chance. In a randomised design that, or an interaction, is a
note, since the average effect stands. A bend that lies wholly in a thin tail of a predictor can be missed.
"""

from contextlib import suppress
from typing import Annotated, Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.row_order import drifts_along
from report_pipeline.checks.linearity.departures import evident_bends, large_and_evident, moves_answer, touches_answer
from report_pipeline.checks.linearity.splines import along_the_curve, refit_with_curves, with_splines
from report_pipeline.checks.log_scale import cure_by_log, logs_of_skewed_columns
from report_pipeline.checks.sample_size import FEWEST_PER_COEFFICIENT
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, FewRows, judged
from report_pipeline.config.terms import Interaction, as_typed
from report_pipeline.diagnostics.curvature import CurvatureProbe, bendable, curvature_probes
from report_pipeline.errors import ModelError
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.planning.contrasts import main_comparisons
from report_pipeline.records.checks import Check, Refit
from report_pipeline.records.dataset import Variable

# A predictor's own curve also bends the fitted values, and is the more useful to name.
OVERALL_MUST_BEAT = 1.5
MOST_MIXED_GROUPS = 20
INTERCEPT_EVIDENCE = 0.01


class Unprobed(NamedTuple):
    reason: Literal["nothing_to_bend", "rests_on_no_intercept"]


class Bend(NamedTuple):
    reason: Literal["fits", "misshapen", "misshapen_adjusters", "curve_or_drift", "slight", "slight_interaction"]
    predictors: tuple[Variable, ...]
    share_of_unexplained: float
    p_value: Annotated[float | None, "slight", "slight_interaction"] = None


class Reshaped(NamedTuple):
    reason: Literal[
        "curved", "more_curved", "beyond_curves", "curved_or_groups", "straight_in_logs",
        "multiplies", "interacts", "varies_in_trial",
        "adjuster_curve", "adjuster_curve_moves_answer", "adjuster_curve_moves_predictions",
        "adjuster_interaction", "adjuster_interaction_moves_answer", "adjuster_interaction_moves_predictions",
    ]  # fmt: skip
    predictors: tuple[Variable, ...]
    share_of_unexplained: float
    entry: str
    groups: Annotated[str | None, "curved_or_groups"] = None


def judge(context: CheckContext) -> Check:
    fit = context.fit
    if not fit.design.intercept and (refit := _with_intercept(context)):
        return judged("warning", Unprobed("rests_on_no_intercept"), refit)
    probes = sorted(context.measured.probes, key=lambda bend: -bend.sum_sq / (1 if bend.columns else OVERALL_MUST_BEAT))
    # Where the outcome is events, a bend along the fitted values is a matter of calibration.
    probes = [bend for bend in probes if bend.columns or fit.family.least_squares]
    if large := list(large_and_evident(probes)):
        return _misshapen(context, large, probes)
    if slight := next(evident_bends(probes, len(probes)), None):
        found = Bend("slight", *_size(context, slight), p_value=slight.p_value * len(probes))
        return judged("note", found._replace(reason="slight_interaction") if len(slight.columns) == 2 else found)
    if not bendable(fit):
        return judged("ok", Unprobed("nothing_to_bend"))
    if fit.working.df < ROWS_TO_SEE or not probes:
        return judged("undetermined", FewRows("few_rows", context.rows))
    return judged("ok", Bend("fits", *_size(context, probes[0])))


def _size(context: CheckContext, bend: CurvatureProbe) -> tuple[tuple[Variable, ...], float]:
    return tuple(map(context.variable, bend.columns)), min(bend.sum_sq / context.fit.working.ss_error, 1.0)


def _misshapen(context: CheckContext, large: list[CurvatureProbe], probes: list[CurvatureProbe]) -> Check:
    predictors, share = _size(context, large[0])
    curves = [bend for bend in large if len(bend.columns) == 1]
    if set(large[0].columns) == {drifts_along(context)}:
        return judged("note", Bend("curve_or_drift", predictors, share))
    if len(large[0].columns) != 1:
        pair = next(evident_bends((bend for bend in probes if len(bend.columns) == 2), len(probes)), None)
        check = _with_interaction(context, pair) if pair else None
        others = (bend for bend in large if not bend.columns or (len(bend.columns) == 2 and not check))
        if not (check and check.verdict == "warning") and not any(touches_answer(context, bend) for bend in others):
            harmless = check or judged("note", Bend("misshapen_adjusters", predictors, share))
            return _with_curves(context, curves) if curves else harmless
        if cure := cure_by_log(context, lambda logged: not any(large_and_evident(curvature_probes(logged)))):
            entry, refit = cure
            return judged("warning", Reshaped("multiplies", predictors, share, entry), refit)
        if check and check.verdict == "warning":
            return check
    return _with_curves(context, curves) if curves else judged("warning", Bend("misshapen", predictors, share))


def _mixed_groups(context: CheckContext, bend: CurvatureProbe) -> str | None:
    """An unused column whose groups explain more than the curve does, and much of it, as in Simpson's paradox."""
    for name, (codes, kind) in context.groupings.items():
        if kind in ("text", "centre") and codes.max() < min(MOST_MIXED_GROUPS, context.rows / FEWEST_PER_COEFFICIENT):
            within = bend.within(codes)
            if within is None:
                continue
            taken = context.fit.working.ss_error - within.fit.working.ss_error
            if taken > bend.sum_sq > 1.5 * within.sum_sq:
                return name
    return None


def _with_curves(context: CheckContext, curves: list[CurvatureProbe]) -> Check:
    fit = context.fit
    # The reader needs to hear first of a curve in what is interpreted.
    bends = sorted(curves, key=lambda bend: bend.columns[0] not in fit.interpreted)
    columns = [bend.columns[0] for bend in bends]
    first = columns[0]
    entries = with_splines(fit, columns)
    changes = ", ".join(as_typed(new) for new in entries if new not in fit.model.predictors)
    found = Reshaped("curved", tuple(map(context.variable, columns)), _size(context, curves[0])[1], changes)
    groups = _mixed_groups(context, bends[0]) if first in fit.interpreted else None
    if first in fit.interpreted and not groups and (logs := _straight_in_logs(fit, first)):
        return judged("warning", found._replace(reason="straight_in_logs", entry=logs))
    if not (changed := refit_with_curves(fit, entries)):
        if first not in fit.interpreted and not any(touches_answer(context, bend) for bend in bends):
            return judged("note", Bend("misshapen_adjusters", found.predictors, found.share_of_unexplained))
        return judged("warning", found._replace(reason="beyond_curves"))
    if first not in fit.interpreted:
        return _among_adjusters(context, context.both_answers("curve", changed), found)
    reason, refit = along_the_curve(fit, changed, first)
    if groups:
        return judged("warning", found._replace(reason="curved_or_groups", groups=as_typed(groups)), refit)
    return judged("warning", found._replace(reason=reason), refit)


def _straight_in_logs(fit: FittedModel, column: str) -> str | None:
    """The entries to log, where the curved predictor is skewed and that leaves no departure at all."""
    changes, entries = logs_of_skewed_columns(fit)
    if any(entry.column == column for entry in entries):
        with suppress(ModelError):
            logged = fit.refit(**changes)
            probes = [] if logged.working.perfect else curvature_probes(logged)
            if not any(evident_bends(probes, len(probes))):
                return ", ".join(map(as_typed, entries))
    return None


def _with_interaction(context: CheckContext, pair: CurvatureProbe) -> Check | None:
    """None where the rows cannot support the interaction."""
    fit, entry = context.fit, Interaction.model_validate({"interaction": pair.columns})
    try:
        changed = fit.refit(predictors=(*fit.model.predictors, entry))
    except ModelError:
        return None
    if context.rows < FEWEST_PER_COEFFICIENT * changed.design.width:
        return None
    found = Reshaped("interacts", *_size(context, pair), as_typed(entry))
    if not (shown := [column for column in pair.columns if column in fit.interpreted]):
        return _among_adjusters(context, context.both_answers("interaction", changed), found)
    comparisons = main_comparisons(fit.sample, changed.design, shown[0])
    refit = Refit("interaction", fit.effects(comparisons), changed.effects(comparisons))
    if fit.model.randomised and not context.predicts:
        return judged("note", found._replace(reason="varies_in_trial"), refit)
    return judged("warning", found, refit)


def _with_intercept(context: CheckContext) -> Refit | None:
    """A line forced through zero makes a slope out of any two quantities that are far from zero."""
    with suppress(ModelError):
        changed = context.fit.refit(intercept=True)
        if changed.design.width == context.fit.design.width:
            return None
        (intercept,) = changed.estimates(changed.design.to_raw()[:1])
        evident = (intercept.reported.p_value or 0) < INTERCEPT_EVIDENCE
        for before, after in zip(context.effects, context.both_answers("intercept", changed).changed, strict=True):
            refit = Refit("intercept", (before,), (after,))
            lost = before.reported.excludes_zero and not after.reported.excludes_zero
            if (evident and moves_answer(refit)) or lost:
                return refit
    return None


def _among_adjusters(context: CheckContext, refit: Refit, found: Reshaped) -> Check:
    curve = refit.change == "curve"
    # Randomisation makes the comparison fair whatever shape the adjustment has.
    if moves_answer(refit) and not context.fit.model.randomised:
        found = found._replace(reason="adjuster_curve_moves_answer" if curve else "adjuster_interaction_moves_answer")
    elif context.predicts and curve:
        found = found._replace(reason="adjuster_curve_moves_predictions")
    elif context.predicts:
        found = found._replace(reason="adjuster_interaction_moves_predictions")
    else:
        return judged("note", found._replace(reason="adjuster_curve" if curve else "adjuster_interaction"), refit)
    return judged("warning", found, refit)


PLOTS = ("fitted", "by_predictor")
SPEC = CheckSpec(
    "linearity",
    judge,
    10,
    precedence=10,
    plots=PLOTS,
    tests=("reset",),
    mimicked_by_wild_rows=True,
    needs_predictors=True,
)
