"""The models from which missing values are drawn."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.terms import Form, as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.basis import Numeric, transformed
from report_pipeline.model.design.matrix import Design, build_design
from report_pipeline.model.design.sample import Sample

# A number with no more values than this is imputed as one of them.
FEW_VALUES = 3
MOST_LOG_ODDS = 1000
ROWS_TO_JUDGE = 10_000


@dataclass(frozen=True)
class Scale:
    """The scale on which a number is drawn: perhaps logged, then standardised."""

    log: bool
    centre: float
    spread: float

    def forward(self, values: Floats) -> Floats:
        return ((np.log(values) if self.log else values) - self.centre) / self.spread

    def back(self, drawn: Floats) -> Floats:
        values = drawn * self.spread + self.centre
        return np.exp(values) if self.log else values


@dataclass(frozen=True)
class ImputationModels:
    design: Design
    """The analysis model's terms, and every other column of the sample as a plain predictor."""
    scales: Mapping[str, Scale]
    """For the outcome first, then each incomplete number."""
    choices: Mapping[str, Array]
    """The values of each incomplete column that is drawn from a list."""

    def position(self, column: str) -> int:
        return self.design.width + list(self.scales).index(column)

    def predictors_of(self, column: str) -> Array:
        """Other incomplete numbers enter only on their own scales, or two of them could drive each other upwards."""
        numbers = list(self.scales)[1:]
        settled = [term for term in self.design.terms if term.columns.isdisjoint([column, *numbers])]
        drawn = (self.position(name) for name in numbers if name != column)
        return np.array([0, *self.design.positions(settled), *drawn])


def imputation_models(sample: Sample, model: ModelConfig) -> ImputationModels:
    helpers = [name for name in sample.columns if name not in model.columns and sample.profile(name).distinct > 1]
    design = build_design(sample, (*model.predictors, *(Form(column=name) for name in helpers)), True)
    complete = np.flatnonzero(np.all([sample.recorded(name) for name in sample.gaps], axis=0))
    seen = sample.take(complete[:: len(complete) // ROWS_TO_JUDGE + 1])
    matrix, outcome = design.matrix(seen), transformed(sample, model.outcome)
    # With no scatter left, a drawn value could never move from its start.
    if len(seen) > 2 * design.width and _misfit(matrix, transformed(seen, model.outcome)) <= 1e-6 * outcome.std():
        raise ModelError(
            "impute: the outcome can be worked out exactly from the predictors and the columns under `using`. "
            "Remove any column that the outcome is made from."
        )
    scales = {model.outcome.column: _scale(sample.columns[model.outcome.column], bool(model.outcome.transform))}
    choices = {}
    for name, basis in design.bases.items():
        if name not in sample.gaps:
            continue
        values = sample.columns[name]
        if not isinstance(basis, Numeric) or sample.profile(name).distinct <= FEW_VALUES:
            choices[name] = _choices(values, name, design)
        else:
            others = np.delete(matrix, design.positions(design.terms_with(name)), axis=1)
            log = basis.log or (values.min() > 0 and _log_fits_better(others, seen.columns[name]))
            scales[name] = _scale(values, log)
    return ImputationModels(design, scales, choices)


def _scale(values: Floats, log: bool) -> Scale:
    values = np.log(values) if log else values
    return Scale(bool(log), float(values.mean()), float(values.std()) or 1.0)


def _choices(values: Array, column: str, design: Design) -> Array:
    choices = np.unique(values)
    if (len(choices) - 1) * design.width > MOST_LOG_ODDS:
        raise ModelError(
            f"impute: '{column}' has too many levels to impute beside so many coefficients. Merge its levels, "
            f"or leave its gaps out with `data: {{where: [{{column: {as_typed(column)}, present: true}}]}}`."
        )
    return choices


def _log_fits_better(predictors: Floats, values: Floats) -> bool:
    """Box and Cox's comparison. A skewed amount as a rule scatters in proportion to its size."""
    if len(values) <= 2 * predictors.shape[1]:
        return False
    logs = np.log(values)
    return bool(_misfit(predictors, logs) * np.exp(logs.mean()) < _misfit(predictors, values))


def _misfit(predictors: Floats, values: Floats) -> float:
    return float(np.std(values - predictors @ np.linalg.lstsq(predictors, values)[0]))
