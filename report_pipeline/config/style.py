"""The `style` section: a house style for the report."""

from typing import Literal

from pydantic import field_validator

from report_pipeline.config.fields import ConfigPath, OneOrMany, Section

SectionName = Literal["summary", "data", "results", "checks", "methods"]


class StyleConfig(Section):
    logo: ConfigPath | None = None
    """A PNG or JPEG file for the top of page one."""
    organisation: str | None = None
    author: str | None = None
    accent: str = "#14568c"
    """The colour of headings and figures, as "#rrggbb"."""
    paper: Literal["A4", "Letter"] = "A4"
    sections: OneOrMany[SectionName] = ("summary", "data", "results", "checks", "methods")
    """The sections to include; [summary] gives a one-page report."""
    templates: ConfigPath | None = None
    """A folder whose files replace the built-in templates of the same name."""

    @field_validator("accent")
    @classmethod
    def _hex_colour(cls, accent: str) -> str:
        digits = accent.removeprefix("#").lower()
        if len(digits) not in (3, 6) or digits.strip("0123456789abcdef"):
            raise ValueError(f"'{accent}' is not a colour. Write it in quotes, as in \"#14568c\".")
        return "#" + (digits if len(digits) == 6 else "".join(digit * 2 for digit in digits))

    @field_validator("paper", mode="before")
    @classmethod
    def _any_case(cls, paper: object) -> object:
        return paper.capitalize() if isinstance(paper, str) else paper

    @field_validator("sections")
    @classmethod
    def _not_empty(cls, sections: tuple[SectionName, ...]) -> tuple[SectionName, ...]:
        if not sections:
            raise ValueError("name at least one section, as in [summary].")
        return sections
