"""The sections "Over time" and "Among the other sites", and what page one says of them."""

from collections.abc import Iterator, Sequence

from report_pipeline.narrative.answer import monitoring as words
from report_pipeline.narrative.blocks import Block, Cell, Figure, Heading, Panel, Paragraph, Table
from report_pipeline.narrative.finding import Finding, Keys, finding, findings_where
from report_pipeline.narrative.tables.build import count, row, table
from report_pipeline.records.over_time import OverTime
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

MOST_LISTED = 12
STATES = Keys(
    "over_time.state.baseline",
    "over_time.state.incomplete",
    "over_time.state.small",
    "over_time.state.judged",
    "over_time.state.higher",
    "over_time.state.lower",
)


def signal_banner(results: Results) -> list[Block]:
    return [Panel("banner caution", [Paragraph(said)])] if (said := words.signal(results)) else []


def chart(results: Results, *height: float) -> Figure | None:
    """None where no period may be drawn."""
    found = results.over_time
    if not found or all(is_withheld(one.observed) for one in found.periods):
        return None
    said = {
        "over_time.caption.points": True,
        "over_time.caption.limits": any(one.expected is not None for one in found.periods),
        "over_time.caption.marked": any(one.signal for one in found.periods),
        "over_time.caption.incomplete": found.periods[-1].status == "incomplete",
        "over_time.caption.withheld": any(is_withheld(one.observed) for one in found.periods),
        "over_time.rounded": found.rounded,
    }
    values = words.slots(results, found)
    return Figure(
        {"over_time": (found, *height)}, Finding("over_time.caption.title", values), findings_where(said, values)
    )


def over_time(results: Results, page_one: Sequence[Block]) -> Iterator[Block]:
    drawn = any(isinstance(block, Figure) and "over_time" in block.plots for block in page_one)
    if found := results.over_time:
        yield Heading(finding("over_time.heading"), level=3)
        yield Paragraph([*words.signal(results), *words.over_time(results), *words.not_judged(results, found)])
        yield from filter(None, [None if drawn else chart(results)])
        yield from [_periods(results, found)] if found.periods else []


def benchmark(results: Results) -> Iterator[Block]:
    if (found := results.benchmark) and found.funnel:
        values = {"outcome": results.outcome, "count": len(found.funnel.levels)}
        caption = {"benchmark.caption.points": True, "benchmark.caption.limits": True}
        yield Heading(finding("benchmark.heading"), level=3)
        yield Paragraph([*words.benchmark(results), finding("benchmark.reading")])
        yield Figure(
            {"benchmark": (found,)}, Finding("benchmark.caption.title", values), findings_where(caption, values)
        )


def _periods(results: Results, found: OverTime) -> Table:
    def cells(*figures: float | None) -> Cell | str:
        amounts = [words.amount(results, found, figure) for figure in figures if figure is not None]
        shown = tuple(None if is_withheld(one.value) else one.value for one in amounts)
        return Cell("estimate", shown, amounts[0].precision) if amounts else ""

    rows = [
        row(
            one.name,
            count(one.n),
            cells(one.observed),
            cells(one.expected),
            cells(one.low, one.high),
            finding(STATES(one.signal or one.status)),
        )
        for one in found.periods[-MOST_LISTED:]
    ]
    columns = [
        "over_time.column.period",
        "over_time.column.rows",
        "over_time.column.observed",
        "over_time.column.expected",
        "over_time.column.limits",
        "over_time.column.state",
    ]
    notes = {"over_time.table.earlier": len(found.periods) > MOST_LISTED, "over_time.rounded": found.rounded}
    return table("over_time.table.caption", columns, rows, notes, **words.slots(results, found))
