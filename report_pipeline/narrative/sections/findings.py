"""The pictures of what was found, with their captions."""

from collections.abc import Iterator

from report_pipeline.narrative.blocks import Block, Figure
from report_pipeline.narrative.finding import Finding, finding
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.records.plots import Curve
from report_pipeline.records.results import Results


def plots(results: Results, narrative: Narrative) -> Iterator[Block]:
    """Those that page one does not show."""
    if len(results.relations) > 1:
        yield from (curve_figure(results, curve) for curve in results.curves)
    elif results.curves and narrative.meaningful:
        yield forest_figure(results, narrative, narrative.lines)


def added_variable(results: Results, narrative: Narrative) -> Iterator[Block]:
    if results.residual_plots and results.residual_plots.added_variable:
        yield Figure({"added_variable": (results.residual_plots,)}, finding("caption.added_variable"))


def forest_figure(results: Results, narrative: Narrative, lines: list[EffectLine]) -> Figure:
    said = {
        "dots": True,
        "steps": len(results.relations) > 1 and any(relation.usual_ranges for relation in results.relations),
        "band": narrative.meaningful,
        "some": len(lines) < len(narrative.lines),
    }
    values = {"confidence": results.model.confidence, "shown": len(lines), "count": len(narrative.lines)}
    return Figure({"forest": (lines,)}, [Finding(f"caption.forest.{key}", values) for key in said if said[key]])


def curve_figure(results: Results, curve: Curve, *height: float) -> Figure:
    dots = "dots" if curve.cloud and curve.cloud.counts is None else "density"
    said = {
        "geometric" if results.logged else "average": True,
        dots: curve.cloud,
        "adjusted": curve.adjusted,
        "moved": curve.adjusted and curve.cloud,
        "some": curve.groups > len(curve.bands),
    }
    values = {"confidence": results.model.confidence, "shown": len(curve.bands), "count": curve.groups}
    return Figure({"curve": (curve, *height)}, [Finding(f"caption.curve.{key}", values) for key in said if said[key]])
