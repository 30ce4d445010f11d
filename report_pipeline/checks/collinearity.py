"""Can the predictors be told apart?

The measure is Fox and Monette's GVIF, brought to the scale of a VIF: to 5 is fine, to 10 a note,
and beyond that a warning. A curve counts as one term and interactions are left out, since powers
and products of a variable always overlap with it. Overlap among adjustment variables alone does
not widen the exposure's interval, and is a note. Groups that share no range of a number that they
interact with cannot be told apart from it at all.
"""

from typing import Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.inflation import closest_partner
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

STRONG, SEVERE = 5.0, 10.0


class Alone(NamedTuple):
    reason: Literal["one_predictor"]


class Overlap(NamedTuple):
    reason: Literal["distinct", "strong", "among_adjusters", "severe", "inseparable"]
    predictor: Variable
    partner: Variable
    entry: str
    vif: float
    wider: float


class Apart(NamedTuple):
    reason: Literal["no_common_range"]
    predictor: Variable
    partner: Variable
    entry: str


def judge(context: CheckContext) -> Check:
    for item in (effect.comparison for effect in context.effects):
        if item.support == "none":
            partner = next(column for column, value in item.at if not isinstance(value, str))
            predictor = context.variable(item.predictor)
            return judged("warning", Apart("no_common_range", predictor, context.variable(partner), as_typed(partner)))
    vifs = {item.parts[0].column: item.vif for item in context.inflation}
    if len(vifs) == 1:
        return judged("ok", Alone("one_predictor"))
    answering = max(context.fit.interpreted, key=vifs.__getitem__)
    worst = max(vifs, key=vifs.__getitem__) if vifs[answering] <= STRONG < max(vifs.values()) else answering
    partner, vif = closest_partner(context.fit, worst), vifs[worst]
    found = Overlap("distinct", context.variable(worst), context.variable(partner), as_typed(partner), vif, vif**0.5)
    if worst != answering:
        return judged("note", found._replace(reason="among_adjusters"))
    if vif > SEVERE:
        return judged("warning", found._replace(reason="inseparable" if context.fit.model.exposure else "severe"))
    if vif > STRONG:
        return judged("note", found._replace(reason="strong"))
    return judged("ok", found)


SPEC = CheckSpec(
    "collinearity",
    judge,
    position=60,
    precedence=50,
    tables=("collinearity",),
    needs_residuals=False,
    needs_predictors=True,
)
