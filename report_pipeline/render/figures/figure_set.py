"""The pictures of any one document, kept for each format as they are drawn."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import partial

from matplotlib.axes import Axes

from report_pipeline.narrative.study.forests import ForestPlot
from report_pipeline.records.plots import Array, ScatterData
from report_pipeline.render.figures import panels, study_forest
from report_pipeline.render.figures.axes import Axis, spanning
from report_pipeline.render.figures.forest import Forest, forest
from report_pipeline.render.figures.pictures import Picture, as_svg, for_publication
from report_pipeline.render.text.wording import Wording

WIDE, NARROW = 500.0, 250.0
Draw = Callable[[tuple[float, float], str, Callable[[Axes], Picture]], Picture]
"""From a size, the accent and a way of saving."""


@dataclass(frozen=True)
class PlacedPicture:
    url: str
    """A name in `Figures.pictures`; each format turns it into the picture in its own way."""
    alt: str
    width: float
    height: float
    narrow_url: str | None = None
    means: bool = False
    """Whether a forest plot shows the groups' means too."""
    screen_only: bool = False


@dataclass
class FigureSet:
    say: Wording
    accent: str
    for_screen: bool
    pictures: dict[str, bytes] = field(default_factory=dict)
    printed: dict[str, bytes] = field(default_factory=dict)
    """What stands in for some of the pictures in the PDF."""
    bitmaps: dict[str, bytes] = field(default_factory=dict)
    """What stands in for the SVG pictures in Word."""
    files: dict[str, bytes] = field(default_factory=dict)
    """The main figures for a journal, by their paths in the report's folder."""

    def rows(self, name: str, plot: Forest, height: float = 0) -> PlacedPicture:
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

    def listed(self, plot: ForestPlot, height: float = 0) -> PlacedPicture:
        return self.rows(plot.name, study_forest.forest(plot, self.say), height)

    def _main_figure(
        self, name: str, alt: str, draw: Draw, height: float, narrow_height: float, one_colour: bool = False
    ) -> PlacedPicture:
        save = partial(for_publication, only_colour=self.accent if one_colour else None)
        wide = draw((WIDE, height), self.accent, save)
        return self._publish(name, alt, wide, partial(draw, (NARROW, narrow_height), self.accent, as_svg))

    def _scatter(
        self, scatter: ScatterData, x: str, y: str, zero_line: bool = True, origin: date | None = None
    ) -> PlacedPicture:
        axes = spanning(*scatter.extent[:2], x, origin), spanning(*scatter.extent[2:], y)
        picture = panels.scatter_plot(scatter, *axes, self.accent, self._row_label, zero_line)
        return self._keep(self.say.plain("alt.scatter", x=x, y=y), picture)

    def _binned(self, x: Axis, y: Axis, across: Array, points: Sequence[Array], line: Array) -> PlacedPicture:
        picture = panels.binned(x, y, across, points, line, self.accent)
        return self._keep(self.say.plain("alt.scatter", x=x.title, y=y.title), picture)

    @property
    def _row_label(self) -> str:
        return self.say.plain("axis.point", row="{row}")

    def _publish(self, name: str, alt: str, picture: Picture, narrow: Callable[[], Picture]) -> PlacedPicture:
        figure = self._keep(alt, picture)
        assert picture.printed and picture.png
        self.printed[figure.url], self.bitmaps[figure.url] = picture.printed, picture.png
        earlier = sum(path.startswith(f"figures/{name}") for path in self.files) // 2
        stem = f"figures/{name}-{earlier + 1}" if earlier else f"figures/{name}"
        self.files |= {f"{stem}.svg": picture.data, f"{stem}.png": picture.png}
        return replace(figure, narrow_url=self._keep(alt, narrow()).url) if self.for_screen else figure

    def _keep(self, alt: str, picture: Picture) -> PlacedPicture:
        url = f"figure:{len(self.pictures)}"
        self.pictures[url] = picture.data
        return PlacedPicture(url, alt, picture.width, picture.height)
