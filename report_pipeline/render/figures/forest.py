"""The forest plot: each estimate with its interval, beside its label and its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from report_pipeline.narrative.finding import Interval
from report_pipeline.render.figures.axes import LINE_HEIGHT, Axis, Scale, draw_horizontal_axis, padded
from report_pipeline.render.figures.canvas import GRID, QUIET, Canvas, Picture, text_width, wrapped

LABEL_SIZE = 8.5
LABEL_LINE = 9.5
MOST_LABEL_LINES = 9
STACKED_BELOW = 300


@dataclass(frozen=True)
class ForestRow:
    label: str
    interval: Interval
    text: str


def label_lines(label: str, width: float) -> list[str]:
    return wrapped(label, width - 4 if width < STACKED_BELOW else 0.42 * width, MOST_LABEL_LINES, LABEL_SIZE)


def row_height(label: str, width: float) -> float:
    return len(label_lines(label, width)) * LABEL_LINE + (15 if width < STACKED_BELOW else 4.5)


def forest(rows: Sequence[ForestRow], title: str, meaningful: float | None, width: float, accent: str) -> Picture:
    """On a narrow picture each label stands above its line."""
    stacked = width < STACKED_BELOW
    labels = [label_lines(row.label, width) for row in rows]
    heights = [row_height(row.label, width) for row in rows]
    texts = [wrapped(row.text, (0.6 if stacked else 0.36) * width, 1, LABEL_SIZE)[0] for row in rows]
    left = 6 if stacked else 12 + max(text_width(line, LABEL_SIZE) for lines in labels for line in lines)
    right = width - 12 - max(text_width(text, LABEL_SIZE) for text in texts)
    title_lines = wrapped(title, width - 8, 2)
    baseline = 15 + len(title_lines) * LINE_HEIGHT
    canvas = Canvas(width, baseline + sum(heights) + 4)

    limits = [0.0, *(limit for row in rows for limit in (row.interval.low, row.interval.high))]
    limits += [-meaningful, meaningful] if meaningful else []
    axis = Axis(min(limits), max(limits), title)
    x = Scale(*padded(axis.low, axis.high), left, right)
    draw_horizontal_axis(canvas, axis, x, baseline, title_lines)
    top = canvas.height - 2.0
    for row, lines, text, height in zip(rows, labels, texts, heights, strict=True):
        bottom = top - height
        lane = (bottom + 2, bottom + 14) if stacked else (bottom, top)
        level = sum(lane) / 2
        if meaningful:
            canvas.area(x([-meaningful, meaningful, meaningful, -meaningful]), np.repeat(lane, 2), GRID)
        canvas.line(x([0, 0]), lane, QUIET, 0.7)
        for number, line in enumerate(lines):
            canvas.text(1, top - 2.25 - (number + 0.5) * LABEL_LINE, line, size=LABEL_SIZE)
        canvas.line(x([row.interval.low, row.interval.high]), [level] * 2, accent, 1.4)
        canvas.dots(x([row.interval.estimate]), [level], accent, 2.4)
        canvas.text(width - 1, level, text, "right", size=LABEL_SIZE)
        top = bottom
    return canvas.picture()
