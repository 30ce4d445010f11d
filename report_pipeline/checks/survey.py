"""The checks that a survey's design changes.

Its intervals allow for unequal scatter and for related rows, so those warn only where the sampling units are too few.
Where the weights follow the outcome, a few heavy rows can pull one way and skew the estimate itself.
"""

from dataclasses import replace
from typing import Annotated, Literal, NamedTuple

from report_pipeline.checks import normality
from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.spec import ROWS_TO_SEE, CheckSpec, judged
from report_pipeline.diagnostics.dependence import clustered_df, effective_clusters, shares_in
from report_pipeline.diagnostics.small_groups import score_skewness
from report_pipeline.diagnostics.spread import spread_ratio
from report_pipeline.model.design.groups import group_codes
from report_pipeline.records.checks import Check
from report_pipeline.records.dataset import Variable

# As in the NCHS's standards for presenting an estimate.
FEWEST_SURVEY_DF = 8
MORE_THAN_ONE_ROW = 1.2


class Survey(NamedTuple):
    reason: Literal["survey", "few_psus", "rests_on_few_psus"]
    strata: int
    psus: int
    df: int
    rows: int
    predictor: Annotated[Variable | None, "rests_on_few_psus"] = None


class HeavyRows(NamedTuple):
    reason: Literal["heavy_rows"]
    predictor: Variable
    skewness: float


class Scatter(NamedTuple):
    reason: Literal["by_survey_design"]
    p_value: float
    rows: int
    ratio: float


def under_design(spec: CheckSpec, context: CheckContext) -> CheckSpec:
    """The check as it is run on these rows."""
    return replace(spec, judge=JUDGES.get(spec.name, spec.judge)) if context.fit.sample.weights.survey else spec


def _independence(context: CheckContext) -> Check:
    """The design's degrees of freedom overrate a comparison whose group lives in a few sampling units."""
    survey = context.fit.sample.weights.survey
    assert survey
    found = Survey("survey", *survey.counts(), survey.df, context.rows)
    if found.df < FEWEST_SURVEY_DF:
        return judged("warning", found._replace(reason="few_psus"))
    working, units = context.fit.working, group_codes(survey.psus * 1.0)
    # The effective count is far cheaper than the degrees of freedom, and near them.
    shown = context.measured.shown_effects
    shown = [pair for pair in shown if effective_clusters(shares_in(working, pair[1]), units, 0) < 2 * FEWEST_SURVEY_DF]
    dfs = clustered_df(working, units, [direction for _, direction in shown]) if shown else ()
    for (effect, _), df in zip(shown, dfs, strict=True):
        if df < FEWEST_SURVEY_DF:
            predictor = context.variable(effect.comparison.predictor)
            return judged("warning", found._replace(reason="rests_on_few_psus", predictor=predictor))
    return judged("note", found)


def _equal_variance(context: CheckContext) -> Check:
    return judged("note", Scatter("by_survey_design", 1.0, context.rows, spread_ratio(context.fit)))


def _normality(context: CheckContext) -> Check:
    check = normality.judge(context)
    if check.verdict == "warning" or context.rows < ROWS_TO_SEE:
        return check
    for effect, direction in context.measured.thinnest_effects:
        skewness, evidence = score_skewness(context.fit, direction)
        if skewness >= normality.WORTH_SIMULATING and evidence >= MORE_THAN_ONE_ROW:
            return judged("warning", HeavyRows("heavy_rows", context.variable(effect.comparison.predictor), skewness))
    return check


JUDGES = {"independence": _independence, "equal_variance": _equal_variance, "normality": _normality}
