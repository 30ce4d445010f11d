"""Does the log hazard follow the model's shape in each number?

Splines in each numeric predictor get a score test, with Bonferroni's correction. A curve in what is interpreted warns
if it is large, in itself and against the line that it leaves. Among adjusters it warns only if the answer moves.
"""

from typing import Annotated, Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.linearity.splines import along_the_curve, bent, refit_with_curves
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.checks.survival.shared import KINDS, FewEvents, has_few_events, moves_answer
from report_pipeline.config.terms import MOST_DEGREES, Form, as_typed
from report_pipeline.diagnostics.curvature import bendable
from report_pipeline.diagnostics.survival.bends import Bend, bends
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

EVIDENCE = 0.015
# A typical miss of a tenth in the hazard, and a quarter of what the line itself does.
LARGE, LARGE_SHARE = 0.1, 0.25
FREER_BY, LEAST_SPLINE = 2, 3


class Shape(NamedTuple):
    reason: Literal[
        "nothing_to_bend", "fits", "slight", "curved", "more_curved", "beyond_curves",
        "adjuster_curve", "adjuster_curve_moves_answer",
    ]  # fmt: skip
    predictors: tuple[Variable, ...] = ()
    p_value: Annotated[float | None, "slight"] = None
    entry: Annotated[str | None, "curved", "more_curved", "adjuster_curve", "adjuster_curve_moves_answer"] = None


def judge(context: CheckContext) -> Check:
    fit = context.fit
    if not bendable(fit):
        return judged("ok", Shape("nothing_to_bend"))
    if has_few_events(context):
        return judged("undetermined", FewEvents("few_events"))
    tried = sorted(bends(fit), key=lambda bend: (bend.column not in fit.interpreted, bend.step.p_value))
    evident = [bend for bend in tried if bend.step.p_value * len(tried) < EVIDENCE]
    if harmful := next((bend for bend in evident if _is_harmful(context, bend)), None):
        return _with_curve(context, harmful)
    if not evident:
        return judged("ok", Shape("fits"))
    column, p_value = evident[0].column, evident[0].step.p_value * len(tried)
    found = Shape("slight", (context.variable(column),), p_value, as_typed(_freer(context, evident[0])))
    return judged("note", found if column in fit.interpreted else found._replace(reason="adjuster_curve"))


def _is_harmful(context: CheckContext, bend: Bend) -> bool:
    if bend.column in context.fit.interpreted:
        return bend.size >= max(LARGE, LARGE_SHARE * bend.modelled)
    return moves_answer(context, bend.step)


def _freer(context: CheckContext, bend: Bend) -> Form:
    column = bend.column
    form, most = context.fit.forms[column], min(context.fit.sample.profile(column).distinct - 1, MOST_DEGREES)
    df = min(max((form.spline or form.degree) + max(FREER_BY, bend.step.df), LEAST_SPLINE), most)
    return Form(column=column, transform=form.transform, spline=df)


def _with_curve(context: CheckContext, bend: Bend) -> Check:
    """Only a warning costs a second fit, whose answer stands beside the first."""
    fit, column, spline = context.fit, bend.column, _freer(context, bend)
    found = Shape("curved", (context.variable(column),), entry=as_typed(spline))
    if not (changed := refit_with_curves(fit, (bent(entry, {column: spline}) for entry in fit.model.predictors))):
        return judged("warning", found._replace(reason="beyond_curves"))
    if column not in fit.interpreted:
        refit = context.both_answers("curve", changed)
        return judged("warning", found._replace(reason="adjuster_curve_moves_answer"), refit)
    reason, refit = along_the_curve(fit, changed, column)
    return judged("warning", found._replace(reason=reason), refit)


SPEC = CheckSpec(
    "linearity",
    judge,
    position=10,
    precedence=10,
    plots=("along_predictors",),
    kinds=KINDS,
    needs_predictors=True,
    mimicked_by_wild_rows=True,
)
