"""The report's figures, drawn when a template asks for them, with their titles and alt text."""

from bisect import bisect
from dataclasses import astuple, dataclass, replace
from datetime import date
from functools import partial

import numpy as np

from report_pipeline.narrative import labels
from report_pipeline.narrative.answer import monitoring
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.overlays import about
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.records.funnel import Benchmark, Funnel
from report_pipeline.records.over_time import OverTime
from report_pipeline.records.plots import (
    Array,
    Band,
    Boxes,
    Curve,
    EventBins,
    EventPlots,
    Means,
    ResidualPlots,
)
from report_pipeline.records.prediction import ExternalValidation
from report_pipeline.records.results import EstimateSet
from report_pipeline.render.figures import main_figures, panels
from report_pipeline.render.figures.axes import spanning
from report_pipeline.render.figures.control_chart import control_chart
from report_pipeline.render.figures.curves import CurveTexts, fitted_curves
from report_pipeline.render.figures.figure_set import WIDE, PlacedPicture
from report_pipeline.render.figures.forest import least_height
from report_pipeline.render.figures.funnel import FunnelTexts, funnel_plot
from report_pipeline.render.figures.survival_figures import SurvivalFigures
from report_pipeline.render.text.wording import titled

CURVE_HEIGHT, NARROW_CURVE_HEIGHT, MOST_FOREST_HEIGHT = 180.0, 200.0, 400.0
FUNNEL_HEIGHT = 240.0


@dataclass(kw_only=True)
class Figures(SurvivalFigures):
    narrative: Narrative

    def forest(self, lines: list[EffectLine], height: float = 0) -> PlacedPicture:
        """A lone categorical predictor also shows its groups' means, where there is room and no series has them."""
        context = self.results, self.narrative, self.say
        plot, relations = main_figures.differences(lines, *context), self.results.relations
        if len(relations) == 1 and any(not mean.withheld for mean in relations[0].means) and not self.results.curves:
            both = main_figures.with_means(plot, relations[0], *context)
            plot = both if least_height(both, WIDE) <= (height or MOST_FOREST_HEIGHT) else plot
        return replace(self.rows("forest", plot, height), means=bool(plot.above))

    def lines_that_fit(self, height: float) -> list[EffectLine]:
        """The highest ranked that a forest plot of this height can hold, and at least one; in the model's order."""
        ranked, context = self.narrative.lines_by_rank, (self.results, self.narrative, self.say)

        def needed(count: int) -> float:
            return least_height(main_figures.differences(ranked[:count], *context), WIDE)

        most = min(len(ranked), max(int(height / 10), 1))
        count = most if needed(most) <= height else bisect(range(2, most), height, key=needed) + 1
        fitting = set(map(id, ranked[:count]))
        return [line for line in self.narrative.lines if id(line) in fitting]

    def curve(self, curve: Curve, height: float = CURVE_HEIGHT) -> PlacedPicture:
        texts = main_figures.curve_texts(curve, self.results, self.narrative, self.say)
        draw = partial(fitted_curves, curve, main_figures.curve_axis(curve, self.results, self.say), texts)
        alt = self.say.plain(
            "alt.curve", outcome=self.results.outcome, predictor=self.results.variables[curve.predictor]
        )
        plain = len(curve.bands) == 1 and not (curve.scatter and curve.scatter.named)
        return self._main_figure("curve", alt, draw, height, NARROW_CURVE_HEIGHT, plain)

    def calibration(self, found: ExternalValidation) -> PlacedPicture:
        say, outcome = self.say.plain, main_figures.outcome_title(self.results, self.say)
        x, y, low, high, n = np.array([(one.predicted, *astuple(one.observed), one.n) for one in found.groups]).T
        x, y, low, high = self.results.scale.factor * np.array([x, y, low, high])
        band = Band(x, y, low, high, means=Means(x, y, n, n), counterfactual=x)
        across = spanning(x[0], x[-1], say("predict.validation.predicted", outcome=outcome))
        texts = CurveTexts(say("predict.validation.observed", outcome=outcome), [], "", "")
        draw = partial(fitted_curves, Curve("", (band,), None, False, 1), across, texts)
        alt = say("predict.validation.title")
        return self._main_figure("calibration", alt, draw, CURVE_HEIGHT, NARROW_CURVE_HEIGHT)

    def funnel(self, results: EstimateSet, funnel: Funnel, height: float = FUNNEL_HEIGHT) -> PlacedPicture:
        say, predictor = self.say.plain, funnel.predictor
        texts = FunnelTexts(
            say("funnel.axis.precision", noun=self.narrative.noun),
            main_figures.outcome_title(results, self.say),
            say(about(results, finding("funnel.axis.centre"))),
            results.scale.factor,
        )
        counts = {"outside": len(funnel.outside), "count": len(funnel.levels)}
        alt = say("funnel.alt", outcome=results.outcome, predictor=predictor, **counts)
        draw = partial(funnel_plot, funnel, results.scale.of_funnels, texts)
        return self._main_figure("funnel", alt, draw, height, FUNNEL_HEIGHT)

    def benchmark(self, found: Benchmark) -> PlacedPicture:
        assert found.funnel and found.place is not None
        say, results, factor = self.say.plain, self.results, self.results.scale.factor
        levels = [
            replace(level, level=say("benchmark.own")) if level is found.own else level for level in found.funnel.levels
        ]
        x_title = say("funnel.axis.precision", noun=self.narrative.noun)
        y_title = say(monitoring.measure(results)["titled"])
        texts = FunnelTexts(x_title, y_title, say("funnel.axis.centre"), factor, found.place)
        draw = partial(funnel_plot, replace(found.funnel, levels=tuple(levels)), results.scale.of_funnels, texts)
        alt = say("benchmark.alt", outcome=results.outcome, count=len(levels))
        return self._main_figure("benchmark", alt, draw, FUNNEL_HEIGHT, FUNNEL_HEIGHT)

    def over_time(self, found: OverTime, height: float = CURVE_HEIGHT) -> PlacedPicture:
        say, values = self.say.plain, monitoring.slots(self.results, found)
        titles = say("over_time.axis", **values), say(values["titled"])
        signals = sum(bool(period.signal) for period in found.periods)
        alt = say("over_time.alt", signals=signals, count=len(found.periods), **values)
        draw = partial(control_chart, found, self.results.scale.factor, titles)
        return self._main_figure("over_time", alt, draw, height, NARROW_CURVE_HEIGHT)

    def added_variable(self, plots: ResidualPlots) -> list[PlacedPicture]:
        figures = []
        for part, scatter in plots.added_variable:
            name = labels.term(self.results, (part,))
            titles = self.say.plain("axis.unexplained", term=name), self.say.plain("axis.unexplained_outcome")
            figures.append(self._scatter(scatter, *titles, zero_line=False))
        return figures

    def fitted(self, plots: ResidualPlots) -> list[PlacedPicture]:
        return [self._scatter(plots.fitted, *self._titles("axis.fitted", "axis.residual"))]

    def by_predictor(self, plots: ResidualPlots) -> list[PlacedPicture]:
        figures, residual = [], self.say.plain("axis.residual")
        # Against the one predictor of a straight line, the plot would repeat that against the fitted values.
        for part, plot in () if self.results.worked else plots.by_predictor:
            variable = self.results.variables[part.column]
            if isinstance(plot, Boxes):
                title = self.say.plain("axis.by_level", title=residual, predictor=variable)
                alt = self.say.plain("alt.boxes", predictor=variable)
                figures.append(self._keep(alt, panels.boxes(plot, title, self.accent)))
            else:
                title = self.say.plain(labels.term(self.results, (part,))) if part.log else titled(variable)
                figures.append(self._scatter(plot, title, residual, origin=None if part.log else variable.date_origin))
        return figures

    def observed_by_predictor(self, plots: EventPlots) -> list[PlacedPicture]:
        shown = ((self.results.variables[name], bins) for name, bins in plots.by_predictor)
        return [self._observed(bins, bins.x, titled(one), one.date_origin) for one, bins in shown if len(bins.x) > 1]

    def observed_by_fitted(self, plots: EventPlots) -> list[PlacedPicture]:
        bins = plots.by_fitted
        x = self.results.scale.factor * bins.fitted
        return [self._observed(bins, x, self.say.plain("axis.fitted"))] if len(x) > 1 else []

    def spread_by_fitted(self, plots: EventPlots) -> list[PlacedPicture]:
        if len((bins := plots.by_fitted).x) < 2:
            return []
        x, y = self._titles("axis.fitted", "axis.dispersion")
        axes = spanning(bins.fitted.min(), bins.fitted.max(), x), spanning(0, max(bins.spread.max(), 1.5), y)
        return [self._binned(*axes, bins.fitted, [bins.spread], np.ones(len(bins.x)))]

    def _observed(self, bins: EventBins, across: Array, x: str, origin: date | None = None) -> PlacedPicture:
        *points, line = self.results.scale.factor * np.array([bins.observed, bins.low, bins.high, bins.fitted])
        up = spanning(0, np.nanmax([*points, line]), self.say.plain("axis.observed"))
        return self._binned(spanning(across.min(), across.max(), x, origin), up, across, points, line)

    def scale_location(self, plots: ResidualPlots) -> list[PlacedPicture]:
        return [self._scatter(plots.scale_location, *self._titles("axis.fitted", "axis.root_size"), zero_line=False)]

    def in_order(self, plots: ResidualPlots) -> list[PlacedPicture]:
        order = self.results.model.order_by
        title = self.say.plain("axis.order", column=order) if order else self.say.plain("axis.row")
        return [self._scatter(plots.in_order, title, self.say.plain("axis.residual"))]

    def quantiles(self, plots: ResidualPlots) -> list[PlacedPicture]:
        titles = self._titles("axis.expected", "axis.standardised")
        picture = panels.quantiles(plots.quantiles, plots.quantile_band, *titles, self.accent, self._row_label)
        return [self._keep(self.say.plain("alt.quantiles"), picture)]

    def histogram(self, plots: ResidualPlots) -> list[PlacedPicture]:
        picture = panels.histogram(*plots.histogram, *self._titles("axis.standardised", "axis.density"), self.accent)
        return [self._keep(self.say.plain("alt.histogram"), picture)]

    def influence(self, plots: ResidualPlots) -> list[PlacedPicture]:
        return [self._scatter(plots.influence, *self._titles("axis.leverage", "axis.standardised"))]

    def _titles(self, x: str, y: str) -> tuple[str, str]:
        return self.say.plain(x), self.say.plain(y)
