"""Rows of counts beneath a plot's time axis, one for each group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes

from report_pipeline.render.figures.axes import Box
from report_pipeline.render.figures.drawing import INK, QUIET, TICK_SIZE, height_of, size_of
from report_pipeline.render.fonts import text_width, wrapped

MOST_NAME_SHARE, GAP = 0.25, 4.0


@dataclass(frozen=True)
class CountsBelow:
    heading: str
    x: Sequence[float]
    rows: Sequence[tuple[str, Sequence[str]]]
    """A group's name, and its count at each x."""

    def names(self, width: float) -> list[str]:
        return [wrapped(name, MOST_NAME_SHARE * width, TICK_SIZE) for name, _ in self.rows]

    def height(self, width: float) -> float:
        return sum(map(height_of, (self.heading, *self.names(width)))) + 2

    def margin(self, width: float) -> float:
        """The room that the names, and half of a count, take to the left of the plot."""
        counts = "\n".join(counts[0] for _, counts in self.rows)
        return text_width("\n".join(self.names(width)), TICK_SIZE) + text_width(counts, TICK_SIZE) / 2 + 2 * GAP


def draw_counts(axes: Axes, counts: CountsBelow, box: Box) -> None:
    """Where the counts would touch, only every second, or third, is written."""
    width, height = size_of(axes)
    spots = np.interp(counts.x, axes.get_xlim(), (box[0], box[2]))
    widest = max(text_width("\n".join(row), TICK_SIZE) for _, row in counts.rows)
    written, top = [0], counts.height(width)
    for at, spot in enumerate(spots):
        written += [at] if spot - spots[written[-1]] >= widest + GAP else []

    def write(text: str, x: float, y: float, align: str, colour: str = INK) -> None:
        place = x / width, y / height
        axes.text(*place, text, transform=axes.figure.transFigure, ha=align, va="top", size=TICK_SIZE, color=colour)

    write(counts.heading, 1, top, "left", QUIET)
    top -= height_of(counts.heading)
    for name, (_, row) in zip(counts.names(width), counts.rows, strict=True):
        write(name, 1, top, "left")
        for at in written:
            write(row[at], min(spots[at], width - widest / 2 - 1), top, "center")
        top -= height_of(name)
