"""The report's figures, drawn when a template asks for them, with their titles and alt text."""

from dataclasses import dataclass, field

from report_pipeline.narrative import scale
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.records.dataset import Variable
from report_pipeline.records.plots import Boxes, Curve, ResidualPlots, ScatterData
from report_pipeline.records.results import Results
from report_pipeline.render.figures import charts
from report_pipeline.render.figures.axes import Axis
from report_pipeline.render.figures.canvas import Picture
from report_pipeline.render.figures.forest import ForestRow, forest
from report_pipeline.render.wording import Wording, interval_text, titled

WIDE, NARROW = 500.0, 250.0
CURVE_HEIGHT = 165.0


@dataclass(frozen=True)
class Figure:
    url: str
    """A name in `Figures.pictures`; each format turns it into the picture in its own way."""
    alt: str
    width: float
    height: float
    narrow_url: str | None = None


@dataclass
class Figures:
    results: Results
    narrative: Narrative
    say: Wording
    accent: str
    for_phones: bool
    pictures: dict[str, bytes] = field(default_factory=dict)

    @property
    def _widths(self) -> tuple[float, ...]:
        return (WIDE, NARROW) if self.for_phones else (WIDE,)

    def forest(self, lines: list[EffectLine]) -> Figure:
        rows = [ForestRow(self.say.plain(line.label), line.adjusted, interval_text(line.adjusted)) for line in lines]
        title = self.say.plain("axis.difference", outcome=self.results.outcome, unit=lines[0].adjusted.unit)
        alt = self.say.plain("alt.forest", title=title, lines="; ".join(f"{row.label}: {row.text}" for row in rows))
        return self._keep(
            alt, *(forest(rows, title, self.narrative.meaningful, width, self.accent) for width in self._widths)
        )

    def curve(self, curve: Curve, height: float = CURVE_HEIGHT) -> Figure:
        predictor, outcome = self.results.variables[curve.predictor], self.results.outcome
        low, high = min(band.x[0] for band in curve.bands), max(band.x[-1] for band in curve.bands)
        axes = Axis(low, high, titled(predictor), predictor.date_origin), Axis(0, 1, titled(outcome))
        legend = [
            self.say.plain("axis.legend", setting=scale.setting(self.results, band.at))
            for band in curve.bands
            if band.at
        ]
        pictures = (
            charts.fitted_curves(curve.bands, curve.cloud, legend, axes, (width, height), self.accent)
            for width in self._widths
        )
        return self._keep(self.say.plain("alt.curve", outcome=outcome, predictor=predictor), *pictures)

    def added_variable(self, plots: ResidualPlots) -> list[Figure]:
        figures = []
        for part, cloud in plots.added_variable:
            name = scale.term(self.results, (part,))
            titles = self.say.plain("axis.unexplained", term=name), self.say.plain("axis.unexplained_outcome")
            figures.append(self._scatter(cloud, *titles, zero_line=False))
        return figures

    def linearity(self, plots: ResidualPlots) -> list[Figure]:
        residual = self.say.plain("axis.residual")
        figures = [self._scatter(plots.fitted, self.say.plain("axis.fitted"), residual)]
        # Against the one predictor of a straight line, the plot would repeat the first.
        for part, plot in () if self.results.worked else plots.by_predictor:
            variable = self.results.variables[part.column]
            title = self.say.plain(scale.term(self.results, (part,))) if part.log else titled(variable)
            if isinstance(plot, Boxes):
                alt = self.say.plain("alt.boxes", predictor=variable)
                figures.append(self._keep(alt, charts.boxes(plot, residual, variable.label, self.accent)))
            else:
                figures.append(self._scatter(plot, title, residual, dated=None if part.log else variable))
        return figures

    def equal_variance(self, plots: ResidualPlots) -> list[Figure]:
        titles = self.say.plain("axis.fitted"), self.say.plain("axis.root_size")
        return [self._scatter(plots.scale_location, *titles, zero_line=False)]

    def independence(self, plots: ResidualPlots) -> list[Figure]:
        order = self.results.model.order_by
        title = self.say.plain("axis.order", column=order) if order else self.say.plain("axis.row")
        return [self._scatter(plots.in_order, title, self.say.plain("axis.residual"))]

    def normality(self, plots: ResidualPlots) -> list[Figure]:
        scaled, expected, density = (self.say.plain(f"axis.{key}") for key in ("standardised", "expected", "density"))
        quantiles = charts.quantiles(plots.quantiles, plots.quantile_band, expected, scaled, self.accent)
        histogram = charts.histogram(*plots.histogram, scaled, density, self.accent)
        return [
            self._keep(self.say.plain("alt.quantiles"), quantiles),
            self._keep(self.say.plain("alt.histogram"), histogram),
        ]

    def influence(self, plots: ResidualPlots) -> list[Figure]:
        return [self._scatter(plots.influence, self.say.plain("axis.leverage"), self.say.plain("axis.standardised"))]

    def _scatter(
        self, cloud: ScatterData, x: str, y: str, zero_line: bool = True, dated: Variable | None = None
    ) -> Figure:
        axes = Axis(*cloud.extent[:2], x, dated.date_origin if dated else None), Axis(*cloud.extent[2:], y)
        return self._keep(self.say.plain("alt.scatter", x=x, y=y), charts.scatter(cloud, *axes, self.accent, zero_line))

    def _keep(self, alt: str, picture: Picture, narrow: Picture | None = None) -> Figure:
        urls = []
        for made in filter(None, (picture, narrow)):
            urls.append(f"figure:{len(self.pictures)}")
            self.pictures[urls[-1]] = made.jpeg
        return Figure(urls[0], alt, picture.width, picture.height, *urls[1:])
