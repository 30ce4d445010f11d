"""The report's figures, drawn when a template asks for them, with their titles and alt text."""

from bisect import bisect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from report_pipeline.narrative import scale
from report_pipeline.narrative.report import EffectLine, Narrative
from report_pipeline.narrative.study.forests import ForestPlot
from report_pipeline.records.plots import Boxes, Curve, ResidualPlots, ScatterData
from report_pipeline.records.results import Results
from report_pipeline.render.figures import main_figures, panels, study_forest
from report_pipeline.render.figures.axes import spanning
from report_pipeline.render.figures.curves import fitted_curves
from report_pipeline.render.figures.forest import Forest, forest, least_height
from report_pipeline.render.figures.pictures import Picture, as_svg, for_publication
from report_pipeline.render.wording import Wording, titled

WIDE, NARROW = 500.0, 250.0
CURVE_HEIGHT, NARROW_CURVE_HEIGHT, MOST_FOREST_HEIGHT = 180.0, 200.0, 400.0


@dataclass(frozen=True)
class Figure:
    url: str
    """A name in `Figures.pictures`; each format turns it into the picture in its own way."""
    alt: str
    width: float
    height: float
    narrow_url: str | None = None
    means: bool = False
    """Whether a forest plot shows the groups' means too."""


@dataclass
class Figures:
    results: Results
    narrative: Narrative
    say: Wording
    accent: str
    for_phones: bool
    pictures: dict[str, bytes] = field(default_factory=dict)
    printed: dict[str, bytes] = field(default_factory=dict)
    """What stands in for some of the pictures in the PDF."""
    bitmaps: dict[str, bytes] = field(default_factory=dict)
    """What stands in for the SVG pictures in Word."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The main figures for a journal, by their paths in the report's folder."""

    def forest(self, lines: list[EffectLine], height: float = 0) -> Figure:
        """A lone categorical predictor also shows its groups' means, where there is room and no series has them."""
        context = self.results, self.narrative, self.say
        plot, (relation, *others) = main_figures.differences(lines, *context), self.results.relations
        if relation.means and not others and not self.results.curves:
            both = main_figures.with_means(plot, relation, *context)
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

    def rows(self, name: str, plot: Forest, height: float = 0) -> Figure:
        """Any forest plot; `name` is the stem of its files."""
        alt = " ".join(
            self.say.plain(
                "alt.forest",
                title=part.title,
                lines="; ".join(": ".join(filter(None, (row.label, row.text))) for row in part.rows),
            )
            for part in filter(None, (plot.above, plot))
        )
        wide = forest(plot, WIDE, self.accent, partial(for_publication, only_colour=self.accent), height)
        return self._publish(name, alt, wide, partial(forest, plot, NARROW, self.accent))

    def listed(self, plot: ForestPlot) -> Figure:
        return self.rows(plot.name, study_forest.forest(plot, self.say))

    def curve(self, curve: Curve, height: float = CURVE_HEIGHT) -> Figure:
        texts = main_figures.curve_texts(curve, self.results, self.narrative, self.say)
        draw = partial(fitted_curves, curve, main_figures.curve_axis(curve, self.results), texts)
        alt = self.say.plain(
            "alt.curve", outcome=self.results.outcome, predictor=self.results.variables[curve.predictor]
        )
        plain = len(curve.bands) == 1 and not (curve.cloud and curve.cloud.named)
        wide = draw((WIDE, height), self.accent, partial(for_publication, only_colour=self.accent if plain else None))
        return self._publish("curve", alt, wide, partial(draw, (NARROW, NARROW_CURVE_HEIGHT), self.accent, as_svg))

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
        picture = panels.quantiles(plots.quantiles, plots.quantile_band, *titles, self.accent, self._row_label)
        return [self._keep(self.say.plain("alt.quantiles"), picture)]

    def histogram(self, plots: ResidualPlots) -> list[Figure]:
        picture = panels.histogram(*plots.histogram, *self._titles("standardised", "density"), self.accent)
        return [self._keep(self.say.plain("alt.histogram"), picture)]

    def influence(self, plots: ResidualPlots) -> list[Figure]:
        return [self._scatter(plots.influence, *self._titles("leverage", "standardised"))]

    @property
    def _row_label(self) -> str:
        return self.say.plain("axis.point", row="{row}")

    def _titles(self, x: str, y: str) -> tuple[str, str]:
        return self.say.plain(f"axis.{x}"), self.say.plain(f"axis.{y}")

    def _scatter(
        self, cloud: ScatterData, x: str, y: str, zero_line: bool = True, origin: date | None = None
    ) -> Figure:
        axes = spanning(*cloud.extent[:2], x, origin), spanning(*cloud.extent[2:], y)
        return self._keep(
            self.say.plain("alt.scatter", x=x, y=y),
            panels.scatter(cloud, *axes, self.accent, self._row_label, zero_line),
        )

    def _publish(self, name: str, alt: str, picture: Picture, narrow: Callable[[], Picture]) -> Figure:
        figure = self._keep(alt, picture)
        assert picture.printed and picture.png
        self.printed[figure.url], self.bitmaps[figure.url] = picture.printed, picture.png
        earlier = sum(path.startswith(f"figures/{name}") for path in self.files) // 2
        stem = f"figures/{name}" + f"-{earlier + 1}" * bool(earlier)
        self.files |= {f"{stem}.svg": picture.data, f"{stem}.png": picture.png}
        return replace(figure, narrow_url=self._keep(alt, narrow()).url) if self.for_phones else figure

    def _keep(self, alt: str, picture: Picture) -> Figure:
        url = f"figure:{len(self.pictures)}"
        self.pictures[url] = picture.data
        return Figure(url, alt, picture.width, picture.height)
