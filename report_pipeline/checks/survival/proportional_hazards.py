"""Does one hazard ratio hold throughout follow-up?

The evidence is the test of R's cox.zph for each interpreted predictor, with Bonferroni's correction. The consequence is
the ratio in the first third of the events against that in the last. It warns where they tell different stories: they
lie on opposite sides of one, or one of them has lost most of the other's size. A ratio that only weakens is a note,
since the model's is a fair average. So is another story on weaker evidence, which as a warning would fall on too many
harmless studies. A change in an adjuster's ratio warns only if allowing for it moves the answer.
"""

from typing import Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import CheckSpec, judged
from report_pipeline.checks.survival.shared import KINDS, FewEvents, finite_effects, has_few_events, moves_answer
from report_pipeline.diagnostics.survival.one_step import columns_for
from report_pipeline.diagnostics.survival.time_trends import trends_in
from report_pipeline.records.checks import Check, Verdict
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Comparison

EVIDENCE, SUSPICION, ADJUSTER_EVIDENCE = 0.02, 0.1, 0.01
# The two ratios must differ by this factor, and the smaller log ratio be below this share of the larger.
DIFFERENT, FADED = 1.5, 1 / 3


class Steady(NamedTuple):
    reason: Literal["proportional", "one_time"]


class Change(NamedTuple):
    reason: Literal["reverses", "fades", "emerges", "drifts", "may_change"]
    predictor: Variable
    comparison: Comparison
    p_value: float
    time: float
    later_time: float
    """Where the first third of the events ends, and where the last begins."""
    early: float
    late: float


class Adjuster(NamedTuple):
    reason: Literal["adjuster", "adjuster_moves_answer"]
    predictor: Variable
    p_value: float


def judge(context: CheckContext) -> Check:
    if has_few_events(context):
        return judged("undetermined", FewEvents("few_events"))
    fit, trends = context.fit, trends_in(context.fit)
    effects, combinations = finite_effects(context)
    asked = dict.fromkeys(effect.comparison.predictor for effect in effects)
    steps = {name: trends.trend(columns_for(fit, name)) for name in fit.design.bases}
    if not any(steps[name].df for name in asked):
        return judged("undetermined", Steady("one_time"))
    changes = []
    for name in (name for name in asked if steps[name].p_value * len(asked) < SUSPICION):
        if thirds := trends.periods(columns_for(fit, name), 3):
            for effect, moves in zip(effects, thirds.changes(combinations)[0].T, strict=True):
                if effect.comparison.predictor == name:
                    early, late = (effect.estimate + moves[[0, -1]]).tolist()
                    p_value, ratios = steps[name].p_value * len(asked), np.exp([early, late]).tolist()
                    (first, last), variable = (
                        (float(f"{end:.2g}") for end in thirds.ends[[0, -2]]),
                        context.variable(name),
                    )
                    steps_apart = _steps_apart(context, effect.comparison)
                    story = _story(early * steps_apart, late * steps_apart)
                    found = Change(story, variable, effect.comparison, p_value, first, last, *ratios)
                    clear, matters = p_value < EVIDENCE, found.reason != "drifts"
                    if clear or matters:
                        found = found if clear else found._replace(reason="may_change")
                        changes.append((clear and matters, abs(late - early), found))
    worst = max(changes, key=lambda each: each[:2], default=None)
    if worst and worst[0]:
        return _changing("warning", worst[2])
    others = [name for name in steps if name not in asked]
    changing = sorted((steps[name].p_value * len(others), name) for name in others)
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


def _story(early: float, late: float) -> Literal["reverses", "fades", "emerges", "drifts"]:
    """For log ratios."""
    smaller, larger = sorted((early, late), key=abs)
    if abs(late - early) < np.log(DIFFERENT) or smaller / larger >= FADED:
        return "drifts"
    if smaller * larger < 0 and abs(smaller) > np.log(DIFFERENT) / 2:
        return "reverses"
    return "fades" if larger == early else "emerges"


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
