"""Could missed visits change the answer?

Least squares describes those who came. Without `time` it warns where missing a visit follows the earlier outcomes
(p < 0.03) and the mixed model moves an estimate by half a standard error; or by 1.25, on weaker evidence
(p < 0.2). A missed visit is the same whether its row is blank or absent. Leaving that follows what was never measured
cannot be seen.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.leaving import NAMED, Course
from report_pipeline.errors import ModelError
from report_pipeline.model import Array
from report_pipeline.model.design.groups import group_codes
from report_pipeline.model.design.selection import column_values, missing_in, select_rows
from report_pipeline.model.design.times import MOST_ROWS_A_SUBJECT, Times, require_visits
from report_pipeline.model.fitted import FittedModel, fit_plan
from report_pipeline.records.checks import Check, Refit
from report_pipeline.records.dataset import Variable

EVIDENCE, SHIFT = 0.03, 0.5
WEAK_EVIDENCE, LARGE_SHIFT = 0.2, 1.25
MOST_GROUPS, ROWS_TO_FIND_TIME = 8, 10_000


class Dropout(NamedTuple):
    reason: Literal[
        "dropout_moves_answer", "dropout_not_modelled", "dropout_harmless", "dropout_modelled",
        "visits_missed", "visits_modelled",
    ]  # fmt: skip
    p_value: float
    missed: Annotated[float | None, "visits_missed", "visits_modelled"] = None
    entry: Annotated[str | None, "dropout_moves_answer", "dropout_harmless", "visits_missed"] = None


def course_of(context: CheckContext) -> Course | None:
    """Along `model.time`, or else the column most like a time. None unless subjects were measured repeatedly."""
    sample = context.fit.sample
    if sample.clusters is None or not context.fit.family.least_squares:
        return None
    ids = sample.subjects if context.fit.model.cluster else None
    subjects = sample.clusters if ids is None else group_codes(ids)
    if sample.times:
        return Course(subjects, sample.times)
    if (sizes := np.bincount(subjects)).max() > MOST_ROWS_A_SUBJECT:
        return None
    # The first subjects are enough to tell, which spares sorting all rows by every predictor.
    first = subjects <= np.searchsorted(np.cumsum(sizes), ROWS_TO_FIND_TIME)
    signs = [
        (Course(subjects[first], replace(one, values=one.values[first])).signs_of_time(), one)
        for one in _candidates(context)
    ]
    most, times = max(signs, key=lambda pair: pair[0], default=(0, None))
    return Course(subjects, times) if most and times else None


def _candidates(context: CheckContext) -> Iterator[Times]:
    sample, model = context.fit.sample, context.fit.model
    for name in model.predictor_columns:
        yield Times(sample.variables[name], sample.columns[name])
    if model.order_by:
        yield Times(Variable(model.order_by, model.order_by), context.of_rows_used(context.dataset.roles["order"]))
    for name in filter(NAMED.search, context.dataset.candidate_groupings):
        codes, kind = context.groupings.get(name, (None, ""))
        if codes is not None:
            yield Times(
                Variable(name, name, levels=tuple(map(str, range(codes.max() + 1))), ordered=kind == "number"), codes
            )


def without_missed_visits(context: CheckContext) -> CheckContext:
    """As if a row with no outcome were absent, where its subject has others that were used."""
    dataset, model = context.dataset, context.fit.model
    ids = dataset.roles["id" if "id" in dataset.roles else "cluster"]
    missed = missing_in(column_values(dataset, model.outcome.column)) & np.isin(ids, ids[context.selection.complete])
    if not missed.any():
        return context
    dataset = dataset.within(~missed, dataset.frame.columns)
    return replace(context, dataset=dataset, selection=select_rows(dataset, model, model.columns))


def judge(context: CheckContext, course: Course) -> Check | None:
    """None where no visit is known to have been missed, and leaving does not follow the outcome."""
    fit, whitening = context.fit, context.fit.working.whitening
    p_value = 1.0 if fit.perfect else course.leaving_p_value(fit.working.raw_residuals, _groups(fit, course))
    found = Dropout("visits_missed", p_value, course.missed_share, as_typed(course.times.variable.name))
    if whitening and whitening.structure != "independent":
        if p_value < EVIDENCE:
            return judged("note", found._replace(reason="dropout_modelled"))
        return judged("note", found._replace(reason="visits_modelled")) if found.missed else None
    mixed = _mixed_model(context, course) if p_value < WEAK_EVIDENCE and not whitening else None
    if mixed and (refit := _moved(context, mixed, SHIFT if p_value < EVIDENCE else LARGE_SHIFT)):
        return judged("warning", found._replace(reason="dropout_moves_answer"), refit, _variant(fit))
    if p_value >= EVIDENCE:
        return judged("note", found, variant=_variant(fit)) if found.missed else None
    if mixed:
        return judged("note", found._replace(reason="dropout_harmless"), variant=_variant(fit))
    return judged("warning", found._replace(reason="dropout_not_modelled"))


def _moved(context: CheckContext, mixed: FittedModel, least: float) -> Refit | None:
    """Both answers for the estimate that moves furthest, if that is by at least so many standard errors."""
    both = context.both_answers("mixed", mixed)
    errors = np.array([main.reported.std_error or np.inf for main in both.main])
    shifts = (
        np.abs([main.estimate - other.estimate for main, other in zip(both.main, both.changed, strict=True)]) / errors
    )
    if not (shifts >= least).any():
        return None
    return Refit("mixed", (both.main[shifts.argmax()],), (both.changed[shifts.argmax()],))


def _groups(fit: FittedModel, course: Course) -> Array:
    """The levels of the first predictor, other than the time, whose few groups are compared."""
    names = (name for name in (*fit.interpreted, *fit.design.bases) if name != course.times.variable.name)
    few = next((name for name in names if 0 < len(fit.sample.variables[name].levels) <= MOST_GROUPS), None)
    return fit.sample.columns[few].astype(np.intp) if few else np.zeros(len(fit.sample), np.intp)


def _mixed_model(context: CheckContext, course: Course) -> FittedModel | None:
    """The fit that `time` would give; None where it cannot be had."""
    fit = context.fit
    sample = replace(fit.sample, times=course.times, subjects=course.subjects.astype(float))
    model = fit.model.model_copy(update={"time": course.times.variable.name, "standard_errors": "robust"})
    try:
        require_visits(course.times, course.subjects, sample.row_numbers, context.dataset.source)
        mixed = fit_plan(sample, replace(fit.plan, model=model))
    except ModelError:
        return None
    return mixed if mixed.working.whitening and mixed.working.whitening.structure != "independent" else None


def _variant(fit: FittedModel) -> str:
    """Of the advice, where `time` calls for other changes to the config."""
    return "with_changes" if fit.sample.subjects is None or fit.model.bars_time else ""
