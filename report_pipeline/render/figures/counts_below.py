"""Rows of counts beneath a plot's time axis, one for each group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from report_pipeline.render.figures.axes import Box
from report_pipeline.render.figures.drawing import INK, QUIET, TICK_SIZE, height_of, size_of
from report_pipeline.render.fonts import text_width, wrapped

MOST_NAME_SHARE, KEY_WIDTH, GAP = 0.22, 20.0, 5.0


@dataclass(frozen=True)
class CountsBelow:
    heading: str
    x: Sequence[float]
    rows: Sequence[tuple[str, Sequence[str]]]
    """A group's name, and its count at each x."""
    keys: Sequence[tuple[str, tuple[float, ...]]] = ()
    """Each group's colour and dashes, where the rows are also the legend."""

    def names(self, width: float) -> list[str]:
        return [wrapped(name, MOST_NAME_SHARE * width, TICK_SIZE) for name, _ in self.rows]

    @property
    def widest(self) -> float:
        return max(text_width("\n".join(row), TICK_SIZE) for _, row in self.rows)

    def height(self, width: float) -> float:
        return sum(map(height_of, (self.heading, *self.names(width)))) + 2

    def margin(self, width: float) -> float:
        """The room that the keys, the names and half of a count take to the left of the plot."""
        names = text_width("\n".join(self.names(width)), TICK_SIZE)
        return bool(self.keys) * KEY_WIDTH + names + GAP + self.widest / 2


def draw_counts(axes: Axes, counts: CountsBelow, box: Box) -> list[float]:
    """A count that would touch the last is left out. Returns the x of those that are written."""
    (width, height), frame, widest = size_of(axes), axes.figure.transFigure, counts.widest
    spots, written = np.interp(counts.x, axes.get_xlim(), (box[0], box[2])), [0]
    for at, spot in enumerate(spots):
        if spot - spots[written[-1]] >= widest + GAP:
            written.append(at)

    def write(text: str, x: float, y: float, align: str, colour: str = INK) -> None:
        axes.text(x / width, y / height, text, transform=frame, ha=align, va="center", size=TICK_SIZE, color=colour)

    top = counts.height(width) - height_of(counts.heading)
    write(counts.heading, 1, top + height_of(counts.heading) / 2, "left", QUIET)
    for number, (name, (_, row)) in enumerate(zip(counts.names(width), counts.rows, strict=True)):
        middle, top = top - height_of(name) / 2, top - height_of(name)
        if counts.keys:
            key = Line2D([1 / width, (KEY_WIDTH - GAP) / width], [middle / height] * 2, transform=frame, clip_on=False)
            axes.add_line(key).set(color=counts.keys[number][0], dashes=counts.keys[number][1], linewidth=1.4)
        write(name, KEY_WIDTH if counts.keys else 1, middle, "left")
        for at in written:
            write(row[at], min(spots[at], width - widest / 2 - 1), middle, "center")
    return [counts.x[at] for at in written]
