"""Predictions at given values, marked as interpolation or extrapolation."""

from collections.abc import Mapping, Sequence
from datetime import date
from math import isfinite

import numpy as np

from report_pipeline.errors import ModelError, suggestion
from report_pipeline.model.design.basis import Basis, Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.dataset import Variable
from report_pipeline.records.estimates import Prediction, Value


def predictions(fit: FittedModel, cases: Sequence[Mapping[str, str]]) -> tuple[Prediction, ...]:
    return tuple(_predict(fit, case, position) for position, case in enumerate(cases, start=1))


def _predict(fit: FittedModel, case: Mapping[str, str], position: int) -> Prediction:
    sample, observed = fit.sample, fit.observations
    try:
        point = {
            name: _value(case.get(name), basis, sample.variables[name]) for name, basis in fit.design.bases.items()
        }
    except ValueError as error:
        raise ModelError(f"predict, item {position}: {error}") from None
    row = fit.design.rows_at([point])
    (mean,) = fit.estimates(row)
    leverage = float(fit.leverage_at(row)[0])
    margin = mean.classical.critical_t * np.sqrt(observed.variance * (1 + leverage))
    outside = tuple(
        name
        for name, value in point.items()
        if not isinstance(value, str)
        and not sample.profile(name).centiles[0] <= value <= sample.profile(name).centiles[100]
    )
    # Each value may be familiar and the combination new; a lone predictor has no combinations.
    new_combination = len(point) > 1 and leverage > observed.leverage.max() * (1 + 1e-9)
    limits = (mean.reported.ci_low, mean.reported.ci_high, mean.classical.ci_low, mean.classical.ci_high)
    figures = fit.scale.in_outcome_units(
        np.array([mean.estimate, *limits, mean.estimate - margin, mean.estimate + margin])
    )
    centre, ci_low, ci_high, classical_low, classical_high, pi_low, pi_high = figures.tolist()
    return Prediction(
        at=tuple(point.items()),
        assumed=tuple(name for name in point if name not in case),
        mean=centre,
        ci_low=ci_low,
        ci_high=ci_high,
        classical_ci_low=classical_low,
        classical_ci_high=classical_high,
        pi_low=pi_low,
        pi_high=pi_high,
        extrapolation=bool(outside or new_combination),
        outside=outside,
    )


def _value(text: str | None, basis: Basis, variable: Variable) -> Value:
    if not isinstance(basis, Numeric):
        return str(variable.reference) if text is None else _level(text, variable)
    if text is None:
        return basis.typical
    origin = variable.date_origin
    try:
        number = float((date.fromisoformat(text) - origin).days if origin else text)
    except ValueError:
        number = float("nan")
    if not isfinite(number) or abs(number - basis.typical) > 1e15 * (1 if basis.log else basis.scale):
        example = "a date such as 2024-03-31" if origin else "a plain number such as 1234.5"
        raise ValueError(f"'{text}' is not a value for '{variable.name}'. Give {example}.")
    if basis.log and number <= 0:
        raise ValueError(f"cannot take the log of {text} for '{variable.name}'. Give a value above zero.")
    return number


def _level(text: str, variable: Variable) -> str:
    spellings = {**dict(variable.codes), **{level: level for level in variable.levels}}
    folded = {" ".join(spelling.split()).casefold(): level for spelling, level in spellings.items()}
    level = spellings.get(text) or folded.get(" ".join(text.split()).casefold())
    if level not in variable.levels:
        raise ValueError(
            f"no row used has the level '{text}' of '{variable.name}', so the model cannot predict for it. "
            f"{suggestion(text, variable.levels)}"
        )
    return str(level)
