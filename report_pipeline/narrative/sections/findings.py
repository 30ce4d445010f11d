"""The pictures of what was found, with their captions."""

from collections.abc import Iterator

from report_pipeline.narrative import labels
from report_pipeline.narrative.blocks import Block, Figure
from report_pipeline.narrative.finding import finding, findings_where
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.narrative.visits import numbers_seen_caption
from report_pipeline.records.plots import Curve
from report_pipeline.records.results import Results


def added_variable(results: Results, narrative: Narrative) -> Iterator[Block]:
    if results.residual_plots and results.residual_plots.added_variable:
        title, caption = finding("caption.added_variable.title"), finding("caption.added_variable.reading")
        yield Figure({"added_variable": (results.residual_plots,)}, title, caption, {"added_variable"})


def forest_figure(results: Results, narrative: Narrative, lines: list[EffectLine], height: float = 0) -> Figure:
    said = {
        "caption.forest.dots": True,
        "caption.forest.steps": len(results.relations) > 1
        and any(relation.usual_ranges for relation in results.relations),
        "caption.forest.band": narrative.meaningful,
        "caption.forest.some": len(lines) < len(narrative.lines),
    }
    values = {"confidence": results.model.confidence, "shown": len(lines), "count": len(narrative.lines)}
    title = finding("caption.forest.title", outcome=results.outcome)
    return Figure({"forest": (lines, height)}, title, findings_where(said, values))


def curve_figure(results: Results, curve: Curve, *height: float) -> Figure:
    scatter, changed = curve.scatter, results.primary and results.primary.comparison.baseline
    said = {
        "caption.curve.average_points" if curve.levels else "caption.curve.average": True,
        "caption.curve.dots" if scatter and scatter.counts is None else "caption.curve.density": scatter
        and not results.privacy.hides_individuals,
        "caption.curve.complete": scatter,
        "caption.curve.binned": scatter and scatter.means,
        "caption.curve.shaded": scatter and scatter.means and scatter.counts is not None,
        "caption.curve.times": any(band.means or (band.observed and len(band.observed.x)) for band in curve.bands),
        "caption.curve.parallel" if changed else "caption.curve.uninterrupted": any(
            band.counterfactual is not None for band in curve.bands
        ),
        "caption.curve.weights": scatter and len(scatter.x),
        "caption.curve.arrows": scatter and scatter.named,
        "caption.curve.adjusted": curve.adjusted,
        "caption.curve.moved": curve.adjusted and curve.scatter,
        "caption.curve.some": curve.groups > len(curve.bands),
    }
    values: dict[str, object] = {
        "confidence": results.model.confidence,
        "shown": len(curve.bands),
        "count": curve.groups,
    }
    values |= labels.slots(results, results.answer[0].comparison) if changed else {}
    title = finding("caption.curve.title", outcome=results.outcome, predictor=results.variables[curve.predictor])
    return Figure(
        {"curve": (curve, *height)}, title, [*findings_where(said, values), *numbers_seen_caption(results, curve)]
    )
