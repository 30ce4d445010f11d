"""Every textbook test, run once."""

from report_pipeline.diagnostics.assumption_tests.auxiliary_regressions import breusch_pagan, reset, white
from report_pipeline.diagnostics.assumption_tests.durbin_watson import durbin_watson
from report_pipeline.diagnostics.assumption_tests.normality import normality_tests
from report_pipeline.diagnostics.survival.time_trends import trends_in
from report_pipeline.model.fitted import FittedModel
from report_pipeline.model.inference import PERFECT_FIT
from report_pipeline.records.checks import TEST_NAMES, TestResult


def run_tests(fit: FittedModel) -> dict[str, TestResult]:
    working, intercept = fit.working, fit.design.intercept
    if fit.family.has_baseline and fit.design.terms:
        return {"proportional_hazards": trends_in(fit).global_test()}
    if not fit.family.least_squares:
        return {}
    if reason := PERFECT_FIT if working.perfect else fit.sample.weights.bars_tests:
        return dict.fromkeys(TEST_NAMES, TestResult(reason=reason))
    results = normality_tests(working.residuals, working.df) | {
        "breusch_pagan": breusch_pagan(working, intercept),
        "white": white(working, intercept),
        "durbin_watson": durbin_watson(working),
        "reset": reset(working, intercept),
    }
    return {name: results[name] for name in TEST_NAMES}
