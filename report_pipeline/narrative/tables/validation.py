"""How the predictions did on new subjects whose outcome is known."""

from collections.abc import Iterator

from report_pipeline.narrative import scale
from report_pipeline.narrative.answer.effects import estimate_phrase
from report_pipeline.narrative.blocks import Block, Figure, Paragraph
from report_pipeline.narrative.finding import Finding, Interval, finding
from report_pipeline.narrative.tables.build import estimate, fraction
from report_pipeline.records.prediction import ExternalValidation
from report_pipeline.records.results import Results

FEWEST_GROUPS_TO_DRAW = 3
DETAILS = ("predict.validation.unbiased", "predict.validation.slope", "predict.validation.coverage")


def validation(results: Results, found: ExternalValidation) -> Iterator[Block]:
    yield Paragraph(list(_sentences(results, found)))
    if found.slope and len(found.groups) >= FEWEST_GROUPS_TO_DRAW:
        caption = finding("predict.validation.caption", count=len(found.groups), confidence=results.model.confidence)
        yield Figure({"calibration": (found,)}, finding("predict.validation.title"), caption)


def validation_in_brief(results: Results) -> list[Finding]:
    """For page one: how well they did, and any clear fault."""
    found = results.external_validation
    return [said for said in _sentences(results, found) if said.key not in DETAILS] if found else []


def _sentences(results: Results, found: ExternalValidation) -> Iterator[Finding]:
    confidence = results.model.confidence
    yield finding("predict.validation.error", n=found.n, error=scale.error_size(results, found.rmse))
    gap = scale.gap(results, found.mean_error)
    key = "predict.validation.biased" if gap.excludes_zero else "predict.validation.unbiased"
    yield finding(key, estimate=estimate_phrase(results, gap))
    if slope := found.slope:
        shown = estimate(Interval(slope.estimate, slope.ci_low, slope.ci_high, ""))
        yield finding("predict.validation.slope", slope=shown, confidence=confidence)
        if slope.ci_high < 1 or slope.ci_low > 1:
            yield finding("predict.validation.too_extreme" if slope.ci_high < 1 else "predict.validation.too_timid")
    if found.coverage is not None:
        yield finding("predict.validation.coverage", share=found.coverage, confidence=confidence)
    if found.c_statistic is not None:
        yield finding("predict.validation.c_statistic", c=fraction(found.c_statistic, 2))
