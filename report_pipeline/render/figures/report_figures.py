"""The report's figures, drawn when a template asks for them, with their titles and alt text."""

from dataclasses import dataclass, field
from datetime import date

from report_pipeline.narrative import scale
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.records.plots import Boxes, Curve, ResidualPlots, ScatterData
from report_pipeline.records.results import Results
from report_pipeline.render.figures import panels
from report_pipeline.render.figures.axes import spanning
from report_pipeline.render.figures.curves import fitted_curves
from report_pipeline.render.figures.drawing import Picture, as_jpeg
from report_pipeline.render.figures.forest import Forest, ForestRow, forest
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
        plot = Forest(rows, title, self.narrative.meaningful)
        return self._keep(alt, *(forest(plot, width, self.accent, as_jpeg) for width in self._widths))

    def curve(self, curve: Curve, height: float = CURVE_HEIGHT) -> Figure:
        predictor, outcome = self.results.variables[curve.predictor], self.results.outcome
        low, high = min(band.x[0] for band in curve.bands), max(band.x[-1] for band in curve.bands)
        x = spanning(low, high, titled(predictor), predictor.date_origin)
        legend = [
            self.say.plain("axis.legend", setting=scale.setting(self.results, band.at))
            for band in curve.bands
            if band.at
        ]
        pictures = (
            fitted_curves(curve, x, titled(outcome), legend, (width, height), self.accent) for width in self._widths
        )
        return self._keep(self.say.plain("alt.curve", outcome=outcome, predictor=predictor), *pictures)

    def added_variable(self, plots: ResidualPlots) -> list[Figure]:
        figures = []
        for part, cloud in plots.added_variable:
            name = scale.term(self.results, (part,))
            titles = self.say.plain("axis.unexplained", term=name), self.say.plain("axis.unexplained_outcome")
            figures.append(self._scatter(cloud, *titles, zero_line=False))
        return figures

    def fitted(self, plots: ResidualPlots) -> list[Figure]:
        return [self._scatter(plots.fitted, *self._titles("fitted", "residual"))]

    def by_predictor(self, plots: ResidualPlots) -> list[Figure]:
        figures, residual = [], self.say.plain("axis.residual")
        # Against the one predictor of a straight line, the plot would repeat that against the fitted values.
        for part, plot in () if self.results.worked else plots.by_predictor:
            variable = self.results.variables[part.column]
            if isinstance(plot, Boxes):
                title = self.say.plain("axis.by_level", title=residual, predictor=variable)
                alt = self.say.plain("alt.boxes", predictor=variable)
                figures.append(self._keep(alt, panels.boxes(plot, title, self.accent)))
            else:
                title = self.say.plain(scale.term(self.results, (part,))) if part.log else titled(variable)
                figures.append(self._scatter(plot, title, residual, origin=None if part.log else variable.date_origin))
        return figures

    def scale_location(self, plots: ResidualPlots) -> list[Figure]:
        return [self._scatter(plots.scale_location, *self._titles("fitted", "root_size"), zero_line=False)]

    def in_order(self, plots: ResidualPlots) -> list[Figure]:
        order = self.results.model.order_by
        title = self.say.plain("axis.order", column=order) if order else self.say.plain("axis.row")
        return [self._scatter(plots.in_order, title, self.say.plain("axis.residual"))]

    def quantiles(self, plots: ResidualPlots) -> list[Figure]:
        titles = self._titles("expected", "standardised")
        picture = panels.quantiles(plots.quantiles, plots.quantile_band, *titles, self.accent)
        return [self._keep(self.say.plain("alt.quantiles"), picture)]

    def histogram(self, plots: ResidualPlots) -> list[Figure]:
        picture = panels.histogram(*plots.histogram, *self._titles("standardised", "density"), self.accent)
        return [self._keep(self.say.plain("alt.histogram"), picture)]

    def influence(self, plots: ResidualPlots) -> list[Figure]:
        return [self._scatter(plots.influence, *self._titles("leverage", "standardised"))]

    def _titles(self, x: str, y: str) -> tuple[str, str]:
        return self.say.plain(f"axis.{x}"), self.say.plain(f"axis.{y}")

    def _scatter(
        self, cloud: ScatterData, x: str, y: str, zero_line: bool = True, origin: date | None = None
    ) -> Figure:
        axes = spanning(*cloud.extent[:2], x, origin), spanning(*cloud.extent[2:], y)
        return self._keep(self.say.plain("alt.scatter", x=x, y=y), panels.scatter(cloud, *axes, self.accent, zero_line))

    def _keep(self, alt: str, picture: Picture, narrow: Picture | None = None) -> Figure:
        urls = []
        for made in filter(None, (picture, narrow)):
            urls.append(f"figure:{len(self.pictures)}")
            self.pictures[urls[-1]] = made.data
        return Figure(urls[0], alt, picture.width, picture.height, *urls[1:])
