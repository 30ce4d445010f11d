"""The words of a forest plot of secondary outcomes or subgroups."""

from report_pipeline.narrative.blocks import Cell
from report_pipeline.narrative.finding import Finding
from report_pipeline.narrative.study.forests import ForestPlot
from report_pipeline.render.figures.forest import Forest, ForestRow
from report_pipeline.render.text.cells import cell_text
from report_pipeline.render.text.wording import Wording


def forest(plot: ForestPlot, say: Wording) -> Forest:
    def text(said: Finding | Cell | str | None) -> str:
        if isinstance(said, Cell):
            return cell_text(said, say)
        return say.plain(said) if isinstance(said, Finding) else said or ""

    rows = [
        ForestRow(text(line.label), line.interval, text(line.text), text(line.n), hollow=line.hollow, bold=line.bold)
        for line in plot.lines
    ]
    left, right = map(text, plot.sides or ("", ""))
    return Forest(
        rows, text(plot.title), plot.meaningful, (left, right), (text(plot.headings[0]), text(plot.headings[1]))
    )
