"""The pictures of what was found, with their captions."""

from collections.abc import Iterator

from report_pipeline.narrative.blocks import Block, Figure
from report_pipeline.narrative.finding import finding, findings_where
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.records.plots import Curve
from report_pipeline.records.results import Results


def added_variable(results: Results, narrative: Narrative) -> Iterator[Block]:
    if results.residual_plots and results.residual_plots.added_variable:
        title, caption = finding("caption.added_variable.title"), finding("caption.added_variable.reading")
        yield Figure({"added_variable": (results.residual_plots,)}, title, caption)


def forest_figure(results: Results, narrative: Narrative, lines: list[EffectLine], height: float = 0) -> Figure:
    said = {
        "dots": True,
        "steps": len(results.relations) > 1 and any(relation.usual_ranges for relation in results.relations),
        "band": narrative.meaningful,
        "some": len(lines) < len(narrative.lines),
    }
    values = {"confidence": results.model.confidence, "shown": len(lines), "count": len(narrative.lines)}
    title = finding("caption.forest.title", outcome=results.outcome)
    return Figure({"forest": (lines, height)}, title, findings_where(said, values, "caption.forest."))


def curve_figure(results: Results, curve: Curve, *height: float) -> Figure:
    scatter, mean = curve.scatter, "geometric" if results.logged else "average"
    said = {
        f"{mean}_points" if curve.levels else mean: True,
        "dots" if scatter and scatter.counts is None else "density": scatter and not results.privacy.hides_individuals,
        "complete": scatter and results.imputation,
        "binned": scatter and scatter.means,
        "shaded": scatter and scatter.means and scatter.counts is not None,
        "times": any(band.means for band in curve.bands),
        "weights": scatter and scatter.weights is not None,
        "arrows": scatter and scatter.named,
        "adjusted": curve.adjusted,
        "moved": curve.adjusted and curve.scatter,
        "some": curve.groups > len(curve.bands),
    }
    values = {"confidence": results.model.confidence, "shown": len(curve.bands), "count": curve.groups}
    title = finding("caption.curve.title", outcome=results.outcome, predictor=results.variables[curve.predictor])
    return Figure({"curve": (curve, *height)}, title, findings_where(said, values, "caption.curve."))
