"""Does one hazard ratio hold throughout follow-up?

The evidence is a change-point test for each interpreted estimate, with Bonferroni's correction. The consequence is the
ratio before the change against that after it. It warns where they tell different stories: they lie on opposite sides
of one, or one of them has lost most of the other's size or shows no difference. A ratio that only weakens is a note,
since the model's is a fair average. So is another story on weaker evidence, which as a warning would fall on too many
harmless studies. A trend in an adjuster's ratio, by cox.zph, warns only if allowing for it moves the answer.
"""

from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.checks.survival.shared import KINDS, FewEvents, finite_effects, has_few_events, moves_answer
from report_pipeline.diagnostics.survival.change_point import change_point
from report_pipeline.diagnostics.survival.one_step import columns_for, cox_of
from report_pipeline.diagnostics.survival.time_trends import trends_in
from report_pipeline.model import Floats
from report_pipeline.records.checks import Check, Verdict
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison

EVIDENCE, SUSPICION, ADJUSTER_EVIDENCE = 0.02, 0.1, 0.01
# The two ratios must differ by this factor, and the smaller log ratio be below this share of the larger, or
# within so many standard errors of zero.
DIFFERENT, FADED, SHOWN = 1.5, 1 / 3, 2


class Steady(NamedTuple):
    reason: Literal["proportional", "one_time"]


class Change(NamedTuple):
    reason: Literal["reverses", "fades", "emerges", "drifts", "may_change"]
    predictor: Variable
    comparison: Comparison
    p_value: float
    time: float
    later_time: float
    """The change lies between these."""
    early: float
    late: float


class Adjuster(NamedTuple):
    reason: Literal["adjuster", "adjuster_moves_answer"]
    predictor: Variable
    p_value: float


def judge(context: CheckContext) -> Check:
    if has_few_events(context):
        return judged("undetermined", FewEvents("few_events"))
    fit, (effects, combinations) = context.fit, finite_effects(context)
    points = [change_point(cox_of(fit), combination) for combination in combinations]
    if not any(points):
        return judged("undetermined", Steady("one_time"))
    changes = []
    for effect, point in zip(effects, points, strict=True):
        if point and (p_value := point.p_value * len(effects)) < SUSPICION:
            logs, comparison = effect.estimate + point.moves, effect.comparison
            first, last = (float(f"{time:.2g}") for time in (point.earliest, point.latest))
            steps_apart = _steps_apart(context, comparison)
            story = _story(logs * steps_apart, point.errors * steps_apart)
            variable = context.variable(comparison.predictor)
            found = Change(story, variable, comparison, p_value, first, last, *np.exp(logs).tolist())
            clear, matters = p_value < EVIDENCE, story != "drifts"
            if clear or matters:
                found = found if clear else found._replace(reason="may_change")
                changes.append((clear and matters, np.ptp(logs), found))
    worst = max(changes, key=lambda each: each[:2], default=None)
    if worst and worst[0]:
        return _changing("warning", worst[2])
    asked = {effect.comparison.predictor for effect in effects}
    steps = {name: trends_in(fit).trend(columns_for(fit, name)) for name in fit.design.bases if name not in asked}
    changing = sorted((step.p_value * len(steps), name) for name, step in steps.items())
    changing = [(p_value, name) for p_value, name in changing if p_value < ADJUSTER_EVIDENCE]
    for p_value, name in changing:
        if moves_answer(context, steps[name]):
            return judged("warning", Adjuster("adjuster_moves_answer", context.variable(name), p_value))
    if worst:
        return _changing("note", worst[2])
    if changing:
        return judged("note", Adjuster("adjuster", context.variable(changing[0][1]), changing[0][0]))
    return judged("ok", Steady("proportional"))


def _changing(verdict: Verdict, found: Change) -> Check:
    """One step can overshoot a ratio far from the model's, so the words give only its direction."""
    return judged(verdict, found, variant="rises" if found.late > found.early else "")


def _steps_apart(context: CheckContext, comparison: Comparison) -> float:
    """A slope is judged over two standard deviations, as far as two equal groups lie apart, whatever its step."""
    if comparison.has_fixed_ends:
        return 1.0
    values, ends = context.fit.sample.columns[comparison.predictor], np.array([comparison.start, comparison.end], float)
    if comparison.kind != "slope":
        values, ends = np.log(values), np.log(ends)
    return float(2 * values.std() / np.ptp(ends))


def _story(logs: Floats, errors: Floats) -> Literal["reverses", "fades", "emerges", "drifts"]:
    """For the early and late log ratios."""
    weaker = int(np.abs(logs).argmin())
    smaller, larger = logs[weaker], logs[1 - weaker]
    if np.ptp(logs) < np.log(DIFFERENT) or (smaller / larger >= FADED and abs(smaller) > SHOWN * errors[weaker]):
        return "drifts"
    if smaller * larger < 0 and abs(smaller) > max(np.log(DIFFERENT) / 2, SHOWN * errors[weaker]):
        return "reverses"
    return "fades" if weaker else "emerges"


SPEC = CheckSpec(
    "proportional_hazards",
    judge,
    position=5,
    precedence=25,
    plots=("over_follow_up",),
    tests=("proportional_hazards",),
    kinds=KINDS,
    needs_predictors=True,
)
