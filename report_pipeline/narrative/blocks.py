"""A document before it has words or a layout: sections of typed blocks. Every format is made from one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

from report_pipeline.narrative.finding import Finding

Kind = Literal[
    "count", "share", "amount", "mean_sd", "estimate", "precise", "squares", "sum", "statistic", "fraction", "p"
]


@dataclass(frozen=True)
class Cell:
    """A number, two limits, or a number and its limits. Its kind sets the digits. It may also fill a slot."""

    kind: Kind
    values: tuple[float | None, ...]
    """None is undefined for a statistic, and withheld for any other kind."""
    precision: float | None = None
    """The margin of error or the spread; for a statistic or a fraction, the number of decimals."""
    unit: str = ""
    date_origin: date | None = None


@dataclass(frozen=True)
class Span:
    """Text with a CSS class, or a link to an anchor or to another file of the output folder."""

    text: Finding | str
    style: str = ""
    link: str = ""
    needs_link: bool = False
    """Whether it is left out of a document that lacks the anchor."""
    file: str = ""
    """A path from the report's folder. Only the HTML that stays in that folder links to it."""


Text = Finding | Span | Cell | str | Sequence["Text"]
"""A plain string is the user's own text. A sequence is joined with spaces."""


@dataclass(frozen=True)
class Row:
    cells: Sequence[Text]
    """Any left off the end are blank, so a row of one cell heads the indented rows below it."""
    indented: bool = False


@dataclass(frozen=True)
class Table:
    caption: Text
    """Empty for a table that stands under its own heading, without a number."""
    columns: Sequence[Text]
    rows: Sequence[Row]
    notes: Text = ""
    spanners: Sequence[tuple[Text, int]] = ()
    """Headings above the columns' own, each with the number of columns that it covers."""
    style: str = ""
    uncut: bool = False
    """Whether every row is shown, however many there are."""
    screen_only: bool = False
    """Whether the PDF and the Word file leave it out. It then has no number."""


@dataclass(frozen=True)
class Heading:
    text: Text
    level: int = 2
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: Text
    style: str = ""


@dataclass(frozen=True)
class Figure:
    plots: Mapping[str, tuple[Any, ...]]
    """The arguments for each method of `Figures` that draws a part of it."""
    title: Text
    """A few words, for the caption's start and the list of contents."""
    caption: Text
    screen_only: Collection[str] = ()
    """The plots that the PDF and the Word file leave out. If that is all of them, the figure has no number."""


@dataclass(frozen=True)
class Panel:
    """Blocks that stay together."""

    style: str
    blocks: Sequence["Block"]


Block = Heading | Paragraph | Table | Figure | Panel


@dataclass(frozen=True)
class Document:
    title: Finding
    group: str | None
    """The site, which follows the title."""
    kind: Finding
    created: str
    preamble: Sequence[Block]
    """What stands under the title."""
    verdict: Span | None = None
    """In a word, for the top of a screen."""
    sections: Mapping[str, Sequence[Block]] = field(default_factory=dict)
    overlays: tuple[str, ...] = ()
