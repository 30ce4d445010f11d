"""Every textbook test, run once."""

from report_pipeline.checks.durbin_watson import durbin_watson
from report_pipeline.checks.normality_tests import normality_tests
from report_pipeline.checks.regression_tests import breusch_pagan, reset, white
from report_pipeline.model.fit import Fit
from report_pipeline.model.inference import PERFECT_FIT
from report_pipeline.results.verdicts import TEST_NAMES, TestResult


def run_tests(fit: Fit) -> dict[str, TestResult]:
    solution, intercept = fit.solution, fit.design.intercept
    if solution.perfect:
        return dict.fromkeys(TEST_NAMES, TestResult(reason=PERFECT_FIT))
    results = normality_tests(solution.residuals, solution.df) | {
        "breusch_pagan": breusch_pagan(solution, intercept),
        "white": white(solution, intercept),
        "durbin_watson": durbin_watson(solution),
        "reset": reset(solution, intercept),
    }
    return {name: results[name] for name in TEST_NAMES}
