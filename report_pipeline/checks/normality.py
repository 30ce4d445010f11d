"""Are the residuals close enough to a bell curve for the intervals to hold?

An estimate averages many errors, so their shape matters only where it rests lopsidedly on a few rows, as with a
small group beside a large one. There a bootstrap of the residuals tells how often the interval would miss, and
nearly twice its stated rate warns. Any other departure is a note. Under 20 rows no test can tell. One wild row looks
like skew here, and is the influence check's to name. An outcome that another model would suit, such as one that
is mostly zeros, is named in a note, and warns where predictions were asked for.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.log_scale import cure_by_log
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, FewRows, judged
from report_pipeline.diagnostics.assumption_tests.normality import skewness_and_kurtosis
from report_pipeline.diagnostics.small_groups import lopsidedness, simulated_misses
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

EVIDENCE = 0.01
NOTABLE_SKEWNESS, NOTABLE_KURTOSIS = 0.25, 0.5
# Of the estimate itself; below this, skew adds under two points to the misses.
WORTH_SIMULATING = 0.25
EXCESS_MISSES = 0.035
ROWS_TO_AVERAGE_OUT, MANY_LEVELS = 50, 5
MOSTLY, PILE, SMALLEST_PILE = 0.5, 0.15, 8
ORDINAL_VALUES, SMALL_COUNT = 5, 10


class Shape(NamedTuple):
    reason: Literal[
        "bell_shaped", "counts", "mild", "harmless", "mild_try_log", "harmless_try_log", "lopsided", "lopsided_try_log",
        "small_levels",
    ]  # fmt: skip
    skewness: float
    excess_kurtosis: float
    rows: int
    entry: Annotated[str | None, "mild_try_log", "harmless_try_log", "lopsided_try_log"] = None
    predictor: Annotated[Variable | None, "lopsided", "lopsided_try_log", "small_levels"] = None
    misses: Annotated[float | None, "lopsided", "lopsided_try_log", "small_levels"] = None


class FewValues(NamedTuple):
    reason: Literal["two_values", "few_values"]
    values: int


class Pile(NamedTuple):
    reason: Literal["mostly_zeros", "piled_at_lowest", "piled_at_highest"]
    share: float
    limit: float


def judge(context: CheckContext) -> Check:
    awkward = _awkward_outcome(context)
    if awkward and awkward.reason != "few_values" and context.predicts:
        return judged("warning", awkward)
    check = _shape(context)
    return judged("note", awkward) if awkward and check.verdict != "warning" else check


def _shape(context: CheckContext) -> Check:
    if context.rows < ROWS_TO_SEE:
        return judged("undetermined", FewRows("few_rows", context.rows))
    skewness, kurtosis = _residual_shape(context.fit)
    found = Shape("bell_shaped", skewness, kurtosis, context.rows)
    if p_values := context.p_values(("anderson_darling", "dagostino_pearson")):
        evident = min(p_values) < EVIDENCE
    else:
        # Where the textbook's tests do not apply, the size alone must tell.
        evident = max(abs(skewness), abs(kurtosis) / 2) > 3 * (6 / context.rows) ** 0.5
    if not evident or (abs(skewness) < NOTABLE_SKEWNESS and abs(kurtosis) < NOTABLE_KURTOSIS):
        return judged("ok", found)
    return _departure(context, found)


def _departure(context: CheckContext, found: Shape) -> Check:
    skewness, small = found.skewness, context.rows < ROWS_TO_AVERAGE_OUT
    harm = _worst_interval(context, skewness)
    if skewness > 0 and not harm and _is_count(context.fit):
        return judged("note", found._replace(reason="counts"))
    cure = (
        cure_by_log(context, lambda logged: abs(_residual_shape(logged)[0]) < skewness / 3) if skewness >= 1 else None
    )
    entry, refit = cure or (None, None)
    if harm:
        misses, predictor = harm
        found = found._replace(entry=entry, predictor=predictor, misses=misses)
        if _is_tested_together(context, predictor):
            return judged("note", found._replace(reason="small_levels"))
        return judged("warning", found._replace(reason="lopsided_try_log" if cure else "lopsided"), refit)
    if cure:
        found = found._replace(reason="mild_try_log" if small else "harmless_try_log", entry=entry)
        return judged("note", found, refit)
    return judged("note", found._replace(reason="mild" if small else "harmless"))


def _is_tested_together(context: CheckContext, predictor: Variable) -> bool:
    """The answer for many levels is their joint test, which allows for skew."""
    return len(predictor.levels) >= MANY_LEVELS and not context.fit.model.primary


def _worst_interval(context: CheckContext, skewness: float) -> tuple[float, Variable] | None:
    """How often it would miss, and whose it is, if that is too often."""
    fit = context.fit
    for effect, direction in context.measured.thinnest_effects:
        robust = effect.reported.method in ("HC2", "HC3", "Newey-West")
        if robust and abs(skewness) * lopsidedness(fit, direction) >= WORTH_SIMULATING:
            misses = simulated_misses(fit, direction, effect.reported.critical_t)
            if misses >= 1 - fit.model.confidence + EXCESS_MISSES:
                return misses, context.variable(effect.comparison.predictor)
    return None


def _awkward_outcome(context: CheckContext) -> FewValues | Pile | None:
    """One that another model would suit better. A difference in its means is right all the same."""
    distinct, rows = context.fit.sample.profile(context.fit.model.outcome.column).distinct, context.rows
    if distinct == 2:
        return FewValues("two_values", distinct)
    for highest, (limit, pile, neighbours) in enumerate(_piles(context.fit)):
        if limit == 0 and not highest and pile >= SMALLEST_PILE and pile > MOSTLY * rows:
            return Pile("mostly_zeros", pile / rows, limit)
        if pile >= max(SMALLEST_PILE, PILE * rows) and (pile > MOSTLY * rows or pile >= 2 * neighbours):
            return Pile("piled_at_highest" if highest else "piled_at_lowest", pile / rows, limit)
    return FewValues("few_values", distinct) if distinct <= ORDINAL_VALUES and rows >= 4 * distinct else None


def _residual_shape(fit: FittedModel) -> tuple[float, float]:
    """The residuals' skewness and excess kurtosis in the population."""
    weights = fit.sample.weights
    return skewness_and_kurtosis(weights.comparable(fit.working.residuals), weights.in_population.mean)


def _piles(fit: FittedModel) -> Iterator[tuple[float, int, int]]:
    """For the lowest value and the highest: the value, its rows, and the rows at the value next to it."""
    values = fit.sample.columns[fit.model.outcome.column]
    for end in (np.min, np.max):
        others = values[values != end(values)]
        yield float(end(values)), len(values) - len(others), int(np.count_nonzero(others == end(others)))


def _is_count(fit: FittedModel) -> bool:
    """Small whole numbers from zero. This only picks the words, since a change of unit would undo it."""
    column = fit.model.outcome.column
    values, centiles = fit.sample.columns[column], fit.sample.profile(column).centiles
    return bool(centiles[0] == 0 and centiles[50] <= SMALL_COUNT and np.array_equal(values, np.round(values)))


TESTS = ("shapiro_wilk", "anderson_darling", "kolmogorov_smirnov", "lilliefors", "dagostino_pearson")
UNSUITED = ("two_values", "mostly_zeros", "piled_at_lowest", "piled_at_highest")
PLOTS = ("quantiles", "histogram")
SPEC = CheckSpec(
    "normality",
    judge,
    position=40,
    precedence=80,
    plots=PLOTS,
    tests=TESTS,
    foremost=UNSUITED,
    mimicked_by_wild_rows=True,
)
