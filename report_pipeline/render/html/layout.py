"""Blocks to HTML, through templates/blocks.html.j2. Tables and figures are numbered as they are laid out."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup, escape

from report_pipeline.house_style import HouseStyle
from report_pipeline.narrative.blocks import Block, Cell, Figure, Heading, Panel, Paragraph, Span, Table, Text
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.render.figures.figure_set import PlacedPicture
from report_pipeline.render.html.environment import fill
from report_pipeline.render.html.file_links import file_link
from report_pipeline.render.html.grid import grid
from report_pipeline.render.text.cells import cell_text
from report_pipeline.render.text.numbers import with_relation
from report_pipeline.render.text.wording import Wording

IMAGES_IN_A_ROW, MOST_LINES_UNSPLIT, MOST_ROOMY_COLUMNS = 3, 16, 8

NUMBERED = Keys("page.table", "page.figure")


@dataclass
class Layout:
    style: HouseStyle
    say: Wording
    figures: Any
    """Has a method for each plot that a `Figure` names."""
    anchors: Collection[str] | None = None
    """Those that a link can reach; None for all."""
    entries: defaultdict[str, list[tuple[str, Markup]]] = field(default_factory=lambda: defaultdict(list))
    """The anchor and title of each section, part, table and figure so far."""

    def blocks(self, blocks: Sequence[Block]) -> Markup:
        return Markup(fill("blocks.html.j2", self.style, blocks=self._views(blocks)))

    def html(self, text: Text, place: int | None = None) -> Markup:
        match text:
            case str():
                return escape(text)
            case Cell():
                return escape(cell_text(text, self.say, place))
            case Finding():
                return self.say(self._cells_as_text(text))
            case Span(said, file=path) if path:
                return file_link(path, self.html(said))
            case Span(said, _, link) if link and (self.anchors is None or link in self.anchors):
                return Markup('<a href="#{}">{}</a>').format(link, self.html(said))
            case Span(said, style, _, needs_link):
                return Markup() if needs_link else Markup('<span class="{}">{}</span>').format(style, self.html(said))
        return Markup(" ").join(filter(None, map(self.html, text)))

    def _cells_as_text(self, value: Any) -> Any:
        if isinstance(value, Finding):
            return replace(value, values={slot: self._cells_as_text(inner) for slot, inner in value.values.items()})
        if isinstance(value, tuple):
            return tuple(map(self._cells_as_text, value))
        if not isinstance(value, Cell):
            return value
        text = cell_text(value, self.say)
        return with_relation(text) if value.kind == "p" else text

    def _views(self, blocks: Sequence[Block]) -> list[dict[str, Any]]:
        return [view for block in blocks if (view := self._view(block))]

    def _view(self, block: Block) -> dict[str, Any] | None:
        """What the template needs of a block; None for a paragraph without text or a table without rows."""
        match block:
            case Heading(text, level, anchor):
                if anchor:
                    self.entries["section" if level == 2 else "part"].append((anchor, self.html(text)))
                return {"kind": "heading", "text": self.html(text), "level": level, "anchor": anchor}
            case Paragraph(text, style) if text:
                return {"kind": "paragraph", "text": self.html(text), "style": style}
            case Table() if block.rows and (not block.screen_only or self.figures.for_screen):
                return self._table(block)
            case Figure() if block.plots.keys() - set(block.screen_only) or self.figures.for_screen:
                return self._figure(block)
            case Panel(style, blocks) if views := self._views(blocks):
                return {"kind": "panel", "style": style + _shape(views[-1].get("images", ())), "blocks": views}
        return None

    def _table(self, table: Table) -> dict[str, Any]:
        made, notes, classes = grid(table, self.html), [table.notes], table.style.split()
        if len(made.body) < len(table.rows):
            notes.insert(0, finding("table.cut", shown=len(made.body), count=len(table.rows)))
        if made.fits:
            classes.append("fits")
        if len(made.percents) > MOST_ROOMY_COLUMNS:
            classes.append("dense")
        whole = sum(made.lines) <= MOST_LINES_UNSPLIT
        view = {"kind": "table", "grid": made, "style": " ".join(classes), "whole": whole, "notes": self.html(notes)}
        return view | self._numbered("table", table.caption, table.screen_only)

    def _figure(self, figure: Figure) -> dict[str, Any]:
        images: list[PlacedPicture] = []
        for name, arguments in figure.plots.items():
            if self.figures.for_screen or name not in figure.screen_only:
                drawn = getattr(self.figures, name)(*arguments)
                drawn = drawn if isinstance(drawn, list) else [drawn]
                images += [replace(image, screen_only=name in figure.screen_only) for image in drawn]
        notes = [figure.caption]
        if any(image.means for image in images):
            notes.insert(0, finding("caption.forest.means"))
        numbered = self._numbered("figure", figure.title, figure.plots.keys() <= set(figure.screen_only))
        return {"kind": "figure", "images": images, "notes": self.html(notes)} | numbered

    def _numbered(self, kind: str, caption: Text, screen_only: bool) -> dict[str, Any]:
        if screen_only or not caption:
            return {"caption": self.html(caption), "anchor": "", "screen_only": screen_only}
        number = len(self.entries[kind]) + 1
        anchor, title = f"{kind}-{number}", self.say(NUMBERED(kind), number=number) + " " + self.html(caption)
        self.entries[kind].append((anchor, title))
        return {"caption": title, "anchor": anchor, "screen_only": False}


def _shape(images: Sequence[PlacedPicture]) -> str:
    """The further classes of a panel that ends in these images, on a screen and on paper."""
    shown, printed = len(images), sum(not image.screen_only for image in images)
    on_screen = f" plots-{shown}" if 0 < shown < IMAGES_IN_A_ROW else ""
    if printed > 2 * IMAGES_IN_A_ROW:
        return " long"
    return on_screen + (f" paired printed-{printed}" if 0 < printed < IMAGES_IN_A_ROW else "")


def anchors_in(blocks: Sequence[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Heading):
            yield block.anchor
        elif isinstance(block, Panel):
            yield from anchors_in(block.blocks)
