"""A predictor's value as typed in a config, as a number or a level of the fitted data."""

from datetime import date

from report_pipeline.errors import ModelError, private, suggestion
from report_pipeline.model.design.basis import Basis, Numeric
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Value


def typed_value(text: str | None, basis: Basis, variable: Variable) -> Value:
    if not isinstance(basis, Numeric):
        return str(variable.reference) if text is None else _level(text, variable)
    if text is None:
        return basis.mean
    origin = variable.date_origin
    try:
        number = float((date.fromisoformat(text) - origin).days if origin else text)
    except ValueError:
        number = float("nan")
    if not basis.is_in_reach(number):
        example = "a date such as 2024-03-31" if origin else "a plain number such as 1234.5"
        raise ModelError(f"'{text}' is not a value for '{variable.name}'. Give {example}.")
    if basis.log and number <= 0:
        raise ModelError(f"cannot take the log of {text} for '{variable.name}'. Give a value above zero.")
    return number


def _level(text: str, variable: Variable) -> str:
    spellings = {**dict(variable.codes), **{level: level for level in variable.levels}}
    folded = {" ".join(spelling.split()).casefold(): level for spelling, level in spellings.items()}
    level = spellings.get(text) or folded.get(" ".join(text.split()).casefold())
    if level not in variable.levels:
        raise ModelError(
            f"no row used has the level '{text}' of '{variable.name}'. "
            f"{private(suggestion(text, variable.levels), 'Check its spelling.')}"
        )
    return str(level)
