"""Chained equations that are compatible with the analysis model (SMC-FCS; Bartlett and others, 2015).

A missing predictor is drawn from a model of it on the other predictors, in proportion to how well each value explains
the row's outcome under the analysis model itself. So logs, curves and interactions hold in the completed data.
statsmodels' MICE has no categorical columns and no such step, and imputing without it weakens interactions and curves.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from report_pipeline.config.design import ImputeConfig
from report_pipeline.config.model import ModelConfig
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.imputation.draws import draw_linear, draw_log_odds
from report_pipeline.model.imputation.models import ImputationModels, imputation_models

# One chain is run, and sampled at intervals once it has forgotten its start.
WARM_UP, SWEEPS_BETWEEN = 30, 3
CANDIDATES = 12


def completed_samples(sample: Sample, model: ModelConfig, settings: ImputeConfig) -> Iterator[Sample]:
    models = imputation_models(sample, model)
    columns = {name: values.copy() for name, values in sample.columns.items()}
    responses = (scale.forward(columns[name]) for name, scale in models.scales.items())
    matrix = np.asfortranarray(np.column_stack([models.design.matrix(sample), *responses]))
    chain = _Chain(models, columns, matrix, np.random.default_rng(settings.seed))
    gaps = {name: rows for name, rows in sample.gaps.items() if name in models.scales or name in models.choices}
    for sweep in range(1, WARM_UP + SWEEPS_BETWEEN * settings.times + 1):
        for column, rows in gaps.items():
            if column == model.outcome.column:
                chain.redraw_outcome(column, rows)
            else:
                chain.redraw_predictor(column, rows)
        if sweep > WARM_UP and (sweep - WARM_UP) % SWEEPS_BETWEEN == 0:
            yield replace(sample, columns={**sample.columns, **{name: columns[name].copy() for name in gaps}}, gaps={})


@dataclass
class _Chain:
    models: ImputationModels
    columns: dict[str, Array]
    matrix: Floats
    """The design's columns; then the outcome and each incomplete number, on the scales on which they are drawn."""
    random: np.random.Generator
    log_odds: dict[str, Floats] = field(default_factory=dict)

    def redraw_outcome(self, column: str, rows: Array) -> None:
        everything = np.arange(self.models.design.width)
        self._store(column, rows, self._predictive(column, self.matrix.T @ self.matrix, everything, rows, 1)[0])

    def redraw_predictor(self, column: str, rows: Array) -> None:
        design, gram = self.models.design, self.matrix.T @ self.matrix
        terms, everything = design.terms_with(column), np.arange(design.width)
        own = np.array(design.positions(terms))
        others = np.delete(everything, own)
        candidates, log_weights = self._candidates(column, gram, self.models.predictors_of(column), rows)
        values = {name: self.columns[name][rows] for term in terms for name in term.columns} | {column: candidates}
        blocks = [block for term in terms for block in term.evaluated(values)]
        _, coefficients, sd, _ = draw_linear(gram, everything, design.width, len(self.matrix), self.random)
        here = self.matrix[rows]
        misses = here[:, design.width] - here[:, others] @ coefficients[others]
        for coefficient, block in zip(coefficients[own], blocks, strict=True):
            misses = misses - coefficient * block
        # The largest of log weights plus Gumbel noise is a draw in proportion to the weights.
        scores = log_weights - 0.5 * (misses / sd) ** 2 + self.random.gumbel(size=candidates.shape)
        chosen = scores.argmax(axis=0), np.arange(len(rows))
        self.matrix[np.ix_(rows, own)] = np.transpose([block[chosen] for block in blocks])
        self._store(column, rows, candidates[chosen])

    def _store(self, column: str, rows: Array, values: Array) -> None:
        self.columns[column][rows] = values
        if column in self.models.scales:
            self.matrix[rows, self.models.position(column)] = self.models.scales[column].forward(values)

    def _candidates(self, column: str, gram: Floats, others: Array, rows: Array) -> tuple[Array, Floats]:
        """Possible values (down) for each row (across), with their log weights before the outcome is seen."""
        if column in self.models.scales:
            # With the present value among them, the draw is right however few the candidates are.
            drawn = self._predictive(column, gram, others, rows, CANDIDATES)
            return np.vstack([self.columns[column][rows], drawn]), np.zeros(1)
        choices, predictors = self.models.choices[column], self.matrix[:, others]
        levels = self.columns[column] == choices[1:, None]
        drawn, self.log_odds[column] = draw_log_odds(predictors, levels, self.log_odds.get(column), self.random)
        log_odds = np.vstack([np.zeros(len(rows)), drawn @ predictors[rows].T])
        return np.repeat(choices[:, None], len(rows), axis=1), log_odds

    def _predictive(self, column: str, gram: Floats, predictors: Array, rows: Array, count: int) -> Floats:
        """Drawn predictions plus other rows' residuals, which keep the column's skew."""
        target = self.models.position(column)
        best, drawn, sd, best_sd = draw_linear(gram, predictors, target, len(self.matrix), self.random)
        weights = np.zeros((2, self.matrix.shape[1]))
        weights[0, predictors], weights[0, target], weights[1, predictors] = -best, 1, drawn
        residuals = self.random.choice(self.matrix @ weights[0], (count, len(rows)))
        return self.models.scales[column].back(self.matrix[rows] @ weights[1] + sd / best_sd * residuals)
