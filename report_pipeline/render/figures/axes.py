"""A panel with scales, ticks and axis titles, laid out so that no label overlaps or leaves the picture."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from report_pipeline.render import numbers
from report_pipeline.render.figures.canvas import GRID, QUIET, RULE, TEXT_SIZE, Box, Canvas, text_width, wrapped

LINE_HEIGHT = TEXT_SIZE * 1.2
TICK_SIZE = 7.0
MARGIN = 0.05


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str
    date_origin: date | None = None
    names: tuple[str, ...] | None = None
    """For an axis of categories at 0, 1, 2 and so on."""


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    start: float
    end: float

    def __call__(self, values: Any) -> Any:
        return self.start + (np.asarray(values, float) - self.low) * ((self.end - self.start) / (self.high - self.low))


def padded(low: float, high: float) -> tuple[float, float]:
    span = high - low
    margin = MARGIN * span if span > 1e-9 * max(abs(low), abs(high)) else abs(high) / 2 or 1.0
    return low - margin, high + margin


def ticks(axis: Axis, most: int) -> list[tuple[float, str]]:
    low, high = padded(axis.low, axis.high)
    if axis.names is not None:
        return list(enumerate(axis.names))
    found = MaxNLocator(most, steps=[1, 2, 5, 10], integer=bool(axis.date_origin)).tick_values(low, high)
    place = numbers.magnitude(1.001 * (found[1] - found[0]))
    values = [round(value, -place) for value in map(float, found) if low <= value <= high]
    if origin := axis.date_origin:
        return [(value, (origin + timedelta(days=value)).isoformat()) for value in values]
    labels = [numbers.rounded(value, place, trim=True).replace(numbers.NO_BREAK, "") for value in values]
    return list(zip(values, labels, strict=True))


def horizontal_ticks(axis: Axis, width: float) -> list[tuple[float, str]]:
    """As many as fit side by side."""
    low, high = padded(axis.low, axis.high)
    for most in range(min(int(width / 24), 9), 1, -1):
        found = ticks(axis, most)
        room = width * (found[1][0] - found[0][0]) / (high - low) if len(found) > 1 else width
        if max((text_width(label, TICK_SIZE) for _, label in found), default=0) + 5 <= room:
            return found
    return ticks(axis, 2)[:1]


def draw_horizontal_axis(canvas: Canvas, axis: Axis, scale: Scale, baseline: float, title: list[str]) -> None:
    marks = horizontal_ticks(axis, scale.end - scale.start)
    canvas.line([scale.start, scale.end], [baseline] * 2, RULE)
    places = scale([value for value, _ in marks])
    canvas.line(np.repeat(places, 3), np.tile([baseline, baseline - 2, np.nan], len(marks)), RULE)
    for place, (_, label) in zip(places, marks, strict=True):
        canvas.text(_inside(place, label, TICK_SIZE, canvas.width), baseline - 7, label, "centre", QUIET, TICK_SIZE)
    for number, line in enumerate(title):
        middle = _inside((scale.start + scale.end) / 2, line, TEXT_SIZE, canvas.width)
        canvas.text(middle, baseline - 17 - number * LINE_HEIGHT, line, "centre")


def _inside(middle: float, text: str, size: float, extent: float) -> float:
    half = text_width(text, size) / 2 + 1
    return min(max(middle, half), extent - half)


@dataclass(frozen=True)
class Panel:
    canvas: Canvas
    x: Scale
    y: Scale

    @property
    def box(self) -> Box:
        return self.x.start, self.y.start, self.x.end, self.y.end


def panel(width: float, height: float, x: Axis, y: Axis, headroom: float = 0.0) -> Panel:
    """Draws the frame, and leaves the canvas clipped to the plotting area."""
    canvas = Canvas(width, height)
    x_title, y_title = wrapped(x.title, width - 8, 2), wrapped(y.title, height - 8, 3)
    marks = ticks(y, len(y.names) if y.names else max(int(height / 24), 3))
    left = 7 + len(y_title) * LINE_HEIGHT + max((text_width(label, TICK_SIZE) for _, label in marks), default=0)
    bottom = 15 + len(x_title) * LINE_HEIGHT
    y_limits = padded(y.low, y.high)
    made = Panel(
        canvas, Scale(*padded(x.low, x.high), left, width - 9), Scale(*y_limits, bottom, height - 5 - headroom)
    )
    levels = made.y([value for value, _ in marks])
    canvas.line(np.tile([left, made.x.end, np.nan], len(marks)), np.repeat(levels, 3), GRID, 0.5)
    for level, (_, label) in zip(levels, marks, strict=True):
        canvas.text(left - 2, level, label, "right", QUIET, TICK_SIZE)
    for number, line in enumerate(y_title):
        middle = _inside((made.y.start + made.y.end) / 2, line, TEXT_SIZE, height)
        canvas.text(5 + number * LINE_HEIGHT, middle, line, upright=True)
    draw_horizontal_axis(canvas, x, made.x, bottom, x_title)
    canvas.clip_to(made.box)
    return made
