"""The outcome and the predictors, as structured terms, so that nothing is evaluated as a formula."""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from report_pipeline.config.fields import OneOrMany, Section

MOST_DEGREES = 10


def named_column(given: Any) -> Any:
    return {"column": given} if isinstance(given, str | int | float) else given


Kind = Literal["measurement"]


class ModelColumn(Section):
    column: str
    transform: Literal["log"] | None = None


class Outcome(ModelColumn):
    @property
    def kind(self) -> Kind:
        return "measurement"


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
