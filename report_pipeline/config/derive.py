"""The `derive` section: new columns from those that were read."""

from datetime import date
from itertools import pairwise
from math import isfinite
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from report_pipeline.config.data import Condition
from report_pipeline.config.expression import parse
from report_pipeline.config.fields import OneOrMany, Section
from report_pipeline.config.variables import Typed

MOST_DERIVED = 500
MOST_CUTS = 100


def _size(cut: str) -> float:
    try:
        return date.fromisoformat(cut).toordinal() if cut.count("-") == 2 else float(cut)
    except ValueError:
        return float("nan")


class Cut(Section):
    cut: str
    """The column of numbers or dates to put into bands."""
    at: OneOrMany[Typed] = Field((), max_length=MOST_CUTS)
    """Where each band after the first begins."""
    quantiles: int | None = Field(None, ge=2, le=MOST_CUTS)
    """In place of `at`, the number of bands of equal size: 4 for quartiles."""
    labels: OneOrMany[str] = ()
    """A name for each band, from the lowest. The default is its range, or Q1, Q2 and so on."""

    @property
    def ranges(self) -> tuple[str, ...]:
        return (f"<{self.at[0]}", *(f"{low} to <{high}" for low, high in pairwise(self.at)), f"{self.at[-1]}+")

    @property
    def default_labels(self) -> tuple[str, ...]:
        return tuple(f"Q{band + 1}" for band in range(self.quantiles)) if self.quantiles else self.ranges

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if bool(self.at) == bool(self.quantiles):
            raise ValueError("give either at or quantiles, as in {cut: age, at: [40, 60]} or {cut: age, quantiles: 4}.")
        sizes = list(map(_size, self.at))
        if not all(map(isfinite, sizes)) or sizes != sorted(set(sizes)):
            raise ValueError("at must list numbers or dates in rising order, as in [40, 60]. Correct it.")
        if self.labels and not len(set(self.labels)) == len(self.labels) == len(self.default_labels):
            raise ValueError(
                f"labels needs a different name for each of these bands: {', '.join(self.default_labels)}."
            )
        return self


class ValueOf(Section):
    value_of: str
    """The column whose value is copied from one of a subject's rows to all of them."""
    where: OneOrMany[Condition] = ()
    """What marks that row."""
    by: OneOrMany[str] = Field(min_length=1)
    """The columns that identify the subject."""


Derivation = str | Cut | ValueOf


def sources_of(derivation: Derivation) -> tuple[str, ...]:
    """The columns that it is computed from."""
    if isinstance(derivation, Cut):
        return (derivation.cut,)
    if isinstance(derivation, ValueOf):
        return (derivation.value_of, *(condition.column for condition in derivation.where), *derivation.by)
    return tuple(dict.fromkeys(step.text for step in parse(derivation) if step.kind == "column"))


def _derivation(given: Any) -> Any:
    # Choosing the type here keeps an error to the one form that the user meant.
    if isinstance(given, dict):
        return (Cut if given.keys() & {"cut", "at", "quantiles", "labels"} else ValueOf).model_validate(given)
    if not isinstance(given, Derivation):
        raise ValueError("give an expression, as in weight / height ^ 2, or the keys of a cut or a value_of.")
    if not sources_of(given):
        raise ValueError("the expression names no column. Write a column's name bare or in backticks, not in quotes.")
    return given


def _in_order(derivations: dict[str, Derivation]) -> dict[str, Derivation]:
    waiting = set(derivations)
    for name, derivation in derivations.items():
        for source in sources_of(derivation):
            if source == name:
                raise ValueError(f"'{name}' is computed from itself. Give the new column a name of its own.")
            if source in waiting:
                raise ValueError(f"'{name}' uses '{source}', which is derived after it. Move '{source}' above it.")
        waiting.remove(name)
    return derivations


Derivations = Annotated[
    dict[str, Annotated[Derivation, BeforeValidator(_derivation)]],
    Field(max_length=MOST_DERIVED),
    AfterValidator(_in_order),
]
