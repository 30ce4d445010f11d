"""Withheld figures, and what a report says of them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

Reason = Literal["small_group", "small_estimate", "individual", "small_site", "small_change", "no_rule"]

EXPLANATIONS: Mapping[Reason, str] = {
    "small_group": "it would describe, or help to work out, a group smaller than privacy.min_count",
    "small_estimate": "it would give away a group smaller than privacy.min_count, and privacy.individuals is hide",
    "individual": "it would give away one subject's value, and privacy.individuals is hide",
    "small_site": "there are fewer subjects than privacy.min_count, and privacy.individuals is hide",
    "small_change": "with an earlier mailed report, it would describe a group smaller than privacy.min_count",
    "no_rule": "the privacy rules do not say that it may be shown",
}


class Withheld(float):
    """A NaN with a reason. Whatever is computed from it is NaN too, so a sum never passes for complete."""

    reason: Reason

    def __new__(cls, reason: Reason) -> Self:
        figure = super().__new__(cls, "nan")
        figure.reason = reason
        return figure

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.reason,)


class Unbounded(float):
    """A NaN for an estimate that runs to infinity. Nothing is withheld: there is no such figure."""


UNBOUNDED = Unbounded("nan")


def is_withheld(figure: object) -> bool:
    """Whether a figure is withheld or was computed from one that is. An undefined figure is None instead."""
    return isinstance(figure, float) and figure != figure and not isinstance(figure, Unbounded)


def with_reasons(content: dict[str, Any]) -> dict[str, Any]:
    """An object of results.json, with the reasons for any of its own figures that are withheld."""
    reasons = dict.fromkeys(_reasons(content))
    return content | {"withheld": "; ".join(EXPLANATIONS[reason] for reason in reasons)} if reasons else content


def _reasons(value: Any) -> Iterator[Reason]:
    if isinstance(value, Withheld):
        yield value.reason
    elif isinstance(value, dict | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _reasons(item)


@dataclass(frozen=True)
class Privacy:
    min_count: int = 0
    hides_individuals: bool = False
    reasons: tuple[Reason, ...] = ()
    """Those for which something is withheld."""
    moved_references: tuple[str, ...] = ()
    """Columns whose usual reference level is too small to compare the others with."""
    touches_answer: bool = False
    """Whether a small group costs the answer a figure, and not only the tables that describe the data."""

    @property
    def whole(self) -> bool:
        """Whether the report has no figures at all."""
        return "small_site" in self.reasons
