"""Where matching on predicted means would bias an estimate."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from report_pipeline.errors import ModelError
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.fitted import fit_plan
from report_pipeline.model.imputation.chained_equations import completed_samples, equations_for
from report_pipeline.model.imputation.pooled import PooledModel
from report_pipeline.records.estimates import Effect
from report_pipeline.records.missing import Weakness

FEW_GAPS, FEW_ROWS = 0.05, 10
LITTLE_INFORMATION, CURVED_TIMES = 0.1, 20
# In standard errors: of the estimate, and of what the draws alone would move it by.
MOVED, BEYOND_CHANCE = 0.6, 3.5


def weaknesses(pooled: EstimatedModel, effects: Sequence[Effect]) -> Iterator[Weakness]:
    sample, model, gappy = pooled.sample, pooled.model, []
    for equation in equations_for(sample, model)[1]:
        column = equation.column
        if len(sample.gaps[column]) > FEW_GAPS * len(sample):
            gappy += [column] * (column in model.predictor_columns)
            for term, grouping in equation.partners.items():
                if not grouping and not (term.columns | {column}).isdisjoint(pooled.interpreted):
                    yield Weakness("imputed_product", column)
        most = max(len(sample) ** 0.5, FEW_ROWS)
        if column in model.columns and equation.gaps_beyond_donors(pooled.fits[0].sample) > most:
            yield Weakness("no_donors", column)
    with suppress(ModelError):
        if gappy and _moved_by_curves(pooled, effects):
            yield Weakness("imputed_curve", max(gappy, key=lambda name: len(sample.gaps[name])))


def _moved_by_curves(pooled: EstimatedModel, effects: Sequence[Effect]) -> bool:
    """Errors that fan out or are skewed bend a predictor's relation to the outcome, and then the donors are wrong."""
    at_stake = [effect for effect in effects if (effect.reported.missing_information or 0) >= LITTLE_INFORMATION]
    if not (at_stake and pooled.model.impute):
        return False
    completed = islice(completed_samples(pooled.sample, pooled.model, pooled.model.impute, curved=True), CURVED_TIMES)
    curved = PooledModel(pooled.sample, pooled.plan, tuple(fit_plan(one, pooled.plan) for one in completed))
    by_chance = 1 / len(pooled.fits) + 1 / len(curved.fits)
    for main, other in zip(at_stake, curved.effects([effect.comparison for effect in at_stake]), strict=True):
        least = max(MOVED, BEYOND_CHANCE * (by_chance * (main.reported.missing_information or 0)) ** 0.5)
        if abs(other.estimate - main.estimate) > least * main.reported.std_error:
            return True
    return False
