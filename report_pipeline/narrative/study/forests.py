"""A forest plot before it has words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from report_pipeline.narrative.blocks import Block, Cell, Figure
from report_pipeline.narrative.finding import Finding, Interval, finding

MOST_LINES = 40


@dataclass(frozen=True)
class ForestLine:
    label: Finding | str
    interval: Interval | None = None
    """Where it is drawn; None for a heading."""
    text: Cell | Finding | None = None
    n: Cell | Finding | None = None
    bold: bool = False
    hollow: bool = False


@dataclass(frozen=True)
class ForestPlot:
    name: str
    """The stem of its files."""
    lines: Sequence[ForestLine]
    title: Finding
    headings: tuple[Finding, Finding]
    sides: tuple[Finding, Finding] | None = None
    meaningful: float | None = None


def forest_figures(plot: ForestPlot, title: Finding, caption: list[Finding]) -> Iterator[Block]:
    """One that is too long for a page goes on in further figures, each with its heading again."""
    heading: list[ForestLine] = []
    for start in range(0, len(plot.lines), MOST_LINES):
        lines = plot.lines[start : start + MOST_LINES]
        starts_with_heading = not lines[0].interval
        part = replace(plot, lines=list(lines) if starts_with_heading else [*heading, *lines])
        yield Figure({"listed": (part,)}, title, [finding("study.continued")] if start else caption)
        heading = [line for line in part.lines if not line.interval][-1:]
