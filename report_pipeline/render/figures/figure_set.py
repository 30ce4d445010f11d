"""The pictures of any one document, kept for each format as they are drawn."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from report_pipeline.narrative.study.forests import ForestPlot
from report_pipeline.render.figures import study_forest
from report_pipeline.render.figures.forest import Forest, forest
from report_pipeline.render.figures.pictures import Picture, for_publication
from report_pipeline.render.text.wording import Wording

WIDE, NARROW = 500.0, 250.0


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
