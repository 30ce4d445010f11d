"""Limits, ticks and titles, in margins worked out beforehand: matplotlib's layout engines draw everything twice."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from math import ceil, floor, log10
from typing import Any

import numpy as np
from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.transforms import Bbox

from report_pipeline.render.figures.drawing import TEXT_SIZE, TICK_SIZE, blank, height_of, size_of
from report_pipeline.render.fonts import text_width, wrapped
from report_pipeline.render.text import numbers

Ticks = tuple[Sequence[float], Sequence[str]]
Box = tuple[float, float, float, float]
"""Left, bottom, right and top, in points from the figure's bottom left."""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str
    date_origin: date | None = None
    names: tuple[str, ...] | None = None
    """For an axis of categories at 0, 1, 2 and so on."""
    ratios: bool = False
    """Whether its values are the logs of the ratios that its ticks show."""


def spanning(low: float, high: float, title: str, date_origin: date | None = None) -> Axis:
    """An axis that reaches a little beyond these values."""
    margin = 0.025 * (high - low) if high - low > 1e-9 * max(abs(low), abs(high)) else abs(high) / 2 or 1.0
    return Axis(float(low - margin), float(high + margin), title, date_origin)


@lru_cache(maxsize=256)
def ticks(axis: Axis, length: float, across: bool) -> Ticks:
    """As many as fit along `length` points."""
    if axis.names is not None:
        return range(len(axis.names)), axis.names
    choices = _ratios if axis.ratios else _numbers
    for values, labels in _dates(axis, axis.date_origin) if axis.date_origin else choices(axis, length):
        room = length * min(np.diff(values), default=np.inf) / (axis.high - axis.low)
        if not across or text_width("\n".join(labels), TICK_SIZE) + 5 <= room:
            return values, labels
    return values[:1], labels[:1]


def _numbers(axis: Axis, length: float) -> Iterator[Ticks]:
    for most in range(int(np.clip(length / 24, 4, 9)), 0, -1):
        found = ticker.MaxNLocator(most, steps=[1, 2, 5, 10], min_n_ticks=min(most, 3)).tick_values(axis.low, axis.high)
        place = numbers.magnitude(1.001 * (found[1] - found[0]))
        values = tuple(round(value, -place) for value in map(float, found) if axis.low <= value <= axis.high)
        yield values, tuple(numbers.rounded(value, place, trim=True).replace(numbers.NO_BREAK, "") for value in values)


def _ratios(axis: Axis, length: float) -> Iterator[Ticks]:
    low, high = np.exp(np.clip([axis.low, axis.high], -300, 300))
    if high / low < 5:
        for values, labels in _numbers(Axis(low, high, ""), length):
            yield np.log(values).tolist(), labels
        return
    for digits, step in (((1, 2, 5), 1), ((1, 3), 1), ((1,), 1), ((1,), 2), ((1,), 5), ((1,), 20)):
        powers = (power for power in range(floor(log10(low)), ceil(log10(high)) + 1) if power % step == 0)
        ratios = [ratio for power in powers for digit in digits if low <= (ratio := digit * 10.0**power) <= high]
        if len(ratios) <= max(length / 12, 3) or step == 20:
            yield np.log(ratios).tolist(), [numbers.significant(ratio, 2, trim=True) for ratio in ratios]


def _dates(axis: Axis, origin: date) -> Iterator[Ticks]:
    # A mistyped year must not take the locator off the calendar.
    ends = np.clip(dates.date2num(origin) + np.array([axis.low, axis.high + 1]), -3e5, 2e6)
    found = sorted(
        {moment.date() for moment in dates.num2date(dates.AutoDateLocator().tick_values(*dates.num2date(ends)))}
    )
    days = [day for day in found if axis.low <= (day - origin).days <= axis.high]
    for shown in (days[::step] for step in range(1, 8)):
        length = 10 if any(day.day > 1 for day in shown) else 7 if any(day.month > 1 for day in shown) else 4
        yield [(day - origin).days for day in shown], [str(day)[:length] for day in shown]


def depth(x: Axis, width: float) -> float:
    """The room that a horizontal axis takes below its line."""
    return 5 + height_of(max(x.names or "0", key=height_of)) + height_of(wrapped(x.title, width - 8, TEXT_SIZE))


def plot_area(x: Axis, y: Axis, width: float, height: float) -> Box:
    bottom, top = depth(x, width), height - 5
    labels = "\n".join(ticks(y, top - bottom, False)[1])
    left = 5 + height_of(wrapped(y.title, height - 8, TEXT_SIZE)) + max(text_width(labels, TICK_SIZE), 12)
    return round(left), bottom, width - 11, top


def place(axes: Axes, box: Box) -> None:
    axes.set_position(Bbox.from_extents(*np.divide(box, np.tile(size_of(axes), 2))))


@contextmanager
def framed(kind: str, size: tuple[float, float], x: Axis, y: Axis, box: Box, title_room: float = 0) -> Iterator[Axes]:
    """Empty Axes in their place, with both axes set. `title_room` is the height that the upright title may take."""
    with blank(kind, *size) as (axes,):
        place(axes, box)
        set_axis(axes, x, box, across=True)
        set_axis(axes, y, box, across=False, title_room=title_room)
        yield axes


def set_axis(axes: Axes, axis: Axis, box: Box, across: bool, gap: float = 0.0, title_room: float = 0) -> None:
    """Give one of the Axes' axes its limits, ticks and title, which stands `gap` points further out than usual."""
    (width, height), (left, bottom, right, top) = size_of(axes), box
    drawn: Any = axes.xaxis if across else axes.yaxis
    start, end, extent = (left, right, width) if across else (bottom, top, title_room or height)
    (axes.set_xlim if across else axes.set_ylim)(axis.low, axis.high)
    values, labels = ticks(axis, end - start, across)
    # A label at the very end must not leave the picture.
    spots = np.interp(values, (axis.low, axis.high), (start, end))
    spare = 2 * np.minimum(spots, extent - spots)
    needed = [text_width(label, TICK_SIZE) if across else 0 for label in labels]
    labels = [label if needed[at] < spare[at] else "" for at, label in enumerate(labels)]
    drawn.set_major_locator(ticker.FixedLocator(values))
    drawn.set_major_formatter(ticker.FixedFormatter(labels))
    title = wrapped(axis.title, extent - 8, TEXT_SIZE)
    half = text_width(title, TEXT_SIZE) / 2 + 2
    middle = min(max((start + end) / 2, half), extent - half)
    x, y = (middle, bottom - depth(axis, width) + height_of(title) + 2 - gap) if across else (0, middle)
    drawn.set_label_text(title, verticalalignment="top")
    drawn.set_label_coords(x / width, y / height, axes.figure.transFigure)
