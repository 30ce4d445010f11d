"""How much of page one its words take, from the font's metrics and the stylesheet's type sizes.

Laying the page out twice would be exact, but would add a fifth to the cost of the PDF.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from report_pipeline.narrative.blocks import Block, Document, Figure, Heading, Panel, Paragraph, Table, Text
from report_pipeline.narrative.report import EffectLine
from report_pipeline.render.figures.forest import least_height
from report_pipeline.render.figures.main_figures import differences
from report_pipeline.render.figures.report_figures import Figures
from report_pipeline.render.html.css_values import CssValues
from report_pipeline.render.html.grid import TEXT_WIDTH, grid, lines_of
from report_pipeline.render.html.layout import Layout
from report_pipeline.render.text.wording import plain_text

# In points, as in templates/print.css and report.css.
PAGE_HEIGHT = {"A4": 759.0, "Letter": 709.0}
CARD_PADDING = 5.2
LINE_HEIGHT, LOGO_WIDTH, BANNER_INSET = 1.32, 140.0, 18.0
ABOVE_TITLE, SAFETY = 8.0, 14.0
# The margins and padding above and below, in ems.
SPACING = {".masthead": 0.0, ".question": 0.1, ".source": 0.0, "h1": 0.4, "h2": 0.9, "figcaption": 1.2, ".banner": 1.3}
USUAL_SPACING = 0.4


@dataclass(frozen=True)
class PageOne:
    front: Document
    layout: Layout
    figures: Figures
    css: CssValues

    def room(self, blocks: Sequence[Block]) -> float:
        style, front = self.layout.style, self.front
        beside_logo = TEXT_WIDTH - LOGO_WIDTH if style.logo else TEXT_WIDTH
        masthead: list[Text] = [style.config.organisation or "", style.config.author or "", front.kind, front.created]
        used = self._text(masthead, ".masthead", beside_logo)
        used += self._text([front.title, front.group or ""], "h1", beside_logo)
        used += sum(map(self._height, (*front.preamble, *blocks)))
        return PAGE_HEIGHT[style.config.paper] - ABOVE_TITLE - SAFETY - used

    def lines_that_fit(self, height: float) -> list[EffectLine]:
        figures = self.figures
        lines = figures.lines_that_fit(height)
        if len(lines) > 1:
            return lines
        plot = differences(lines, figures.results, figures.narrative, figures.say)
        return lines if least_height(plot, TEXT_WIDTH) <= height else []

    def _height(self, block: Block) -> float:
        match block:
            case Heading(text, level):
                return self._text(text, f"h{level}")
            case Paragraph(text, style):
                return self._text(text, f".{style}") if text else 0.0
            case Figure(_, title, caption):
                return self._text([self.layout.say.plain("page.figure", number=1), title, caption], "figcaption")
            case Panel(style, blocks):
                selector, texts = f".{style.split()[0]}", [one.text for one in blocks if isinstance(one, Paragraph)]
                heights = (self._text(text, selector, TEXT_WIDTH - BANNER_INSET, USUAL_SPACING) for text in texts)
                return sum(heights) + SPACING.get(selector, 0) * self._size(selector)
            case Table():
                size = self._size(".card")
                return sum(1.2 * size * lines + CARD_PADDING for lines in grid(block, self.layout.html, size).lines)

    def _text(self, text: Text, selector: str, width: float = TEXT_WIDTH, spacing: float | None = None) -> float:
        size, bold = self._size(selector), selector in ("h1", "h2", ".headline")
        lines = lines_of(plain_text(self.layout.html(text)), width / size / (1.04 if bold else 1.01))
        spacing = SPACING.get(selector, USUAL_SPACING) if spacing is None else spacing
        return size * (lines * (1.12 if selector == "h1" else LINE_HEIGHT) + spacing)

    def _size(self, selector: str) -> float:
        return self.css.font_size(selector) or self.css.font_size("body") or 9.5
