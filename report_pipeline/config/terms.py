"""The outcome and the predictors, as structured terms, so that nothing is evaluated as a formula."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    SerializerFunctionWrapHandler,
    model_serializer,
    model_validator,
)

from report_pipeline.config.fields import OneOrMany, Section

MOST_DEGREES = 10


def named_column(given: Any) -> Any:
    return {"column": given} if isinstance(given, str | int | float) else given


Kind = Literal["measurement", "binary", "count", "time_to_event"]
COUNTED: tuple[Kind, ...] = ("binary", "count")
"""The kinds whose own column is a number of events."""
HAD_OR_NOT: tuple[Kind, ...] = ("binary", "time_to_event")
"""The kinds in which a row has the event at most once, so that the rows without it are counted too."""
OUTCOME_KEYS: dict[Kind, tuple[str, ...]] = {
    "measurement": ("transform",),
    "binary": ("event",),
    "count": ("follow_up",),
    "time_to_event": ("status", "event", "competing", "horizon"),
}
CellValue = Annotated[
    str,
    BeforeValidator(
        lambda given: str(given).lower() if isinstance(given, bool) else given,
        json_schema_input_type=str | float | bool,
    ),
]


class ModelColumn(Section):
    column: str
    transform: Literal["log"] | None = None


class Outcome(ModelColumn):
    stated_kind: Kind | None = Field(None, alias="kind")
    """Without it, a column of 0 and 1, true and false, or yes and no is binary, and other numbers a measurement."""
    event: CellValue | None = None
    """The value that marks the event, in a binary outcome or in `status`."""
    follow_up: str | None = None
    """For a count, the column of the time over which each row was counted."""
    status: str | None = None
    """For a time to an event, the column that says how each row's follow-up ended."""
    competing: OneOrMany[CellValue] = ()
    """The values of `status` after which the event can no longer happen."""
    horizon: float | None = Field(None, gt=0)
    """The time at which risks and restricted means are given."""

    @property
    def kind(self) -> Kind:
        return self.stated_kind or ("time_to_event" if self.status else "binary" if self.event else "measurement")

    @property
    def events_column(self) -> str | None:
        """The column that tells each row's events; None for a measurement."""
        return self.status or (self.column if self.kind in COUNTED else None)

    @property
    def is_open(self) -> bool:
        """Whether the data have yet to show if it is binary."""
        return not (self.stated_kind or self.status or self.event or self.transform)

    @property
    def companions(self) -> tuple[str, ...]:
        """The columns that it needs besides its own."""
        return tuple(filter(None, (self.status, self.follow_up)))

    @model_serializer(mode="wrap")
    def _without_empty_list(self, plainly: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        return {key: value for key, value in plainly(self).items() if key != "competing" or value}

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> Self:
        for kind, keys in OUTCOME_KEYS.items():
            if key := next((key for key in keys if getattr(self, key) and key not in OUTCOME_KEYS[self.kind]), None):
                raise ValueError(f"`{key}` is for an outcome with `kind: {kind}`. Set that kind, or remove {key}.")
        if self.kind == "time_to_event" and not self.status:
            raise ValueError("a time to an event needs `status`, the column that says who had the event. Name it.")
        if self.column in self.companions:
            raise ValueError(f"'{self.column}' is both the outcome and its status or follow-up. Name another column.")
        return self


class Form(ModelColumn):
    """How one column enters the model."""

    degree: int = Field(1, ge=1, le=MOST_DEGREES)
    """Fit a polynomial of this degree."""
    spline: int | None = Field(None, ge=2, le=MOST_DEGREES)
    """Fit a natural cubic spline with this many degrees of freedom."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @model_validator(mode="after")
    def _one_curve(self) -> Self:
        if self.spline and self.degree > 1:
            raise ValueError(f"'{self.column}' has both degree and spline. Keep one of them.")
        return self


FormEntry = Annotated[Form, BeforeValidator(named_column, json_schema_input_type=str | Form)]


class Interaction(Section):
    interaction: tuple[FormEntry, ...] = Field(min_length=2, max_length=3)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(member.column for member in self.interaction)


def _predictor(given: Any) -> Any:
    # Choosing the type here keeps an error to the one form that the user meant.
    if isinstance(given, Form | Interaction):
        return given
    if isinstance(given, dict) and "interaction" in given:
        return Interaction.model_validate(given)
    return Form.model_validate(named_column(given))


Predictor = Form | Interaction


def _coherent(predictors: tuple[Predictor, ...]) -> tuple[Predictor, ...]:
    forms = {form.column: form for form in predictors if isinstance(form, Form)}
    listed: set[frozenset[str]] = set()
    for predictor in predictors:
        columns = predictor.columns
        if frozenset(columns) in listed or len(set(columns)) < len(columns):
            raise ValueError(
                f"'{':'.join(columns)}' is redundant: a column is listed twice. List it once; "
                f"for a curve write {{column: {columns[0]}, spline: 3}} alone."
            )
        listed.add(frozenset(columns))
    for product in (predictor for predictor in predictors if isinstance(predictor, Interaction)):
        _check_hierarchy(product, forms, listed)
    return predictors


def _check_hierarchy(product: Interaction, forms: dict[str, Form], listed: set[frozenset[str]]) -> None:
    """Without its parts, an interaction's meaning would hang on where zero happens to lie."""
    name = f"the interaction of {', '.join(product.columns)}"
    for member in product.interaction:
        main = forms.get(member.column)
        if main is None:
            raise ValueError(f"{name} needs '{member.column}' as a predictor of its own. Add it to the list.")
        other_curve = member.degree > main.degree or member.spline not in (None, main.spline)
        if other_curve or member.transform not in (None, main.transform):
            raise ValueError(f"{name} gives '{member.column}' a form that its own entry lacks. Make the two match.")
        if len(product.columns) > 2 and (member.degree > 1 or member.spline):
            raise ValueError(f"{name} holds a curve, which only a two-way interaction can. Name the column alone.")
    for pair in combinations(product.columns, 2):
        if frozenset(pair) not in listed:
            raise ValueError(f"{name} needs {{interaction: [{', '.join(pair)}]}} too. Add it to the list.")


Predictors = Annotated[
    OneOrMany[Annotated[Predictor, BeforeValidator(_predictor, json_schema_input_type=str | Form | Interaction)]],
    AfterValidator(_coherent),
]


def forms_of(predictors: Iterable[Predictor]) -> Iterator[Form]:
    return (predictor for predictor in predictors if isinstance(predictor, Form))


def as_typed(entry: Section | str) -> str:
    """A column name or an entry as it would be typed in a config, for advice that can be pasted."""
    listed = yaml.safe_dump(
        [_briefly(entry)], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10_000
    )
    return listed.strip()[1:-1]


def _briefly(entry: Section | str) -> Any:
    if isinstance(entry, str):
        return entry
    if isinstance(entry, Interaction):
        return {"interaction": [_briefly(member) for member in entry.interaction]}
    keys = entry.model_dump(exclude_defaults=True)
    return keys if len(keys) > 1 else keys["column"]
