"""Are the model's risks or rates right at every level, from the lowest to the highest?

The evidence is a test of splines in the linear predictor. A misfit there hardly moves a standardised comparison, whose
errors offset one another, so it warns only if it is large and the config asks for predictions.
"""

from typing import Annotated, Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.config.terms import COUNTED
from report_pipeline.records.checks import Check

EVIDENCE = 0.01
# The typical miss in the log odds or log rate: about a fifth of the odds or the rate.
LARGE = 0.18


class Agreement(NamedTuple):
    reason: Literal["agrees", "departs", "misleads_predictions"]
    p_value: Annotated[float | None, "departs", "misleads_predictions"] = None


def judge(context: CheckContext) -> Check:
    # With one predictor, a bend in it is a bend along the fitted values.
    probes = [one for one in context.measured.probes if not one.columns or len(context.fit.design.bases) == 1]
    threshold = EVIDENCE / max(len(probes), 1)
    likely = (one for one in sorted(probes, key=lambda one: -one.sum_sq) if one.classical_p_value < threshold)
    if not (bend := next((one for one in likely if one.p_value < threshold), None)):
        return judged("ok", Agreement("agrees"))
    if context.predicts and bend.against_noise >= LARGE:
        return judged("warning", Agreement("misleads_predictions", bend.p_value * len(probes)))
    return judged("note", Agreement("departs", bend.p_value * len(probes)))


SPEC = CheckSpec(
    "calibration", judge, 15, precedence=65, plots=("observed_by_fitted",), kinds=COUNTED, needs_predictors=True
)
