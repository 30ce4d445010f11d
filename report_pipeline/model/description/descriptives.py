"""Descriptive statistics and correlations of the rows used, and the facts of the procedure."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd

from report_pipeline.config.model import ModelConfig
from report_pipeline.model import Floats
from report_pipeline.model.design.basis import Numeric, transformed
from report_pipeline.model.design.sample import Profile, Sample
from report_pipeline.model.design.selection import column_values, missing_in
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.estimators.least_squares import is_solved_directly
from report_pipeline.model.planning.plan import AnalysisPlan
from report_pipeline.model.row_blocks import gram
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import Correlation, DescribedColumn, Group, Spread
from report_pipeline.records.results import Procedure
from report_pipeline.records.scale import EffectScale


def descriptives(sample: Sample, model: ModelConfig) -> tuple[Group, ...]:
    groups = [describe(sample, model, None)]
    if model.exposure and (levels := sample.variables[model.exposure].levels):
        sample = sample.where_recorded(model.exposure)
        by_level = np.argsort(sample.columns[model.exposure], kind="stable")
        members = np.split(by_level, np.cumsum(sample.level_counts(model.exposure))[:-1])
        groups += [describe(sample.take(rows), model, level) for level, rows in zip(levels, members, strict=True)]
    return tuple(groups)


def with_described(sample: Sample, dataset: Dataset, names: Iterable[str]) -> Sample:
    """The rows used, with further columns of the data set, whose missing values are marked as gaps."""
    for name in names:
        values = column_values(dataset, name)[dataset.frame.index.get_indexer(pd.Index(sample.row_numbers))]
        gaps = {**sample.gaps, name: np.flatnonzero(missing_in(values))}
        sample = replace(sample.with_column(dataset.variables[name], values), gaps=gaps)
    return sample


def described_columns(dataset: Dataset, names: Iterable[str]) -> tuple[DescribedColumn, ...]:
    eligible = dataset.eligible
    return tuple(
        DescribedColumn(dataset.variables[name], int(np.sum(missing_in(column_values(dataset, name)) & eligible)))
        for name in names
    )


def primary_groups(sample: Sample, plan: AnalysisPlan) -> tuple[Group, ...]:
    primary = plan.primary
    if primary is None or primary.kind != "level":
        return ()
    for column in (primary.predictor, *dict(primary.at)):
        sample = sample.where_recorded(column)
    levels = (str(primary.end), str(primary.start))
    members = [sample.at((*primary.at, (primary.predictor, level))) for level in levels]
    if not all(rows.any() for rows in members):
        return ()
    return tuple(describe(sample.take(rows), plan.model, level) for level, rows in zip(levels, members, strict=True))


def describe(sample: Sample, model: ModelConfig, level: str | None) -> Group:
    return Group(level, len(sample), *describe_columns(sample), sample.subject_count(), _typical_outcome(sample, model))


def describe_columns(
    sample: Sample,
) -> tuple[dict[str, Spread], dict[str, dict[str, int]], dict[str, dict[str, float]]]:
    """The numbers' spreads, and the levels' counts and shares."""
    numeric, counts, shares = {}, {}, {}
    for name in sample.columns:
        known = sample.only([name]).where_recorded(name) if name in sample.gaps else sample
        if not len(known):
            continue
        if levels := sample.variables[name].levels:
            counts[name] = dict(zip(levels, known.level_counts(name).tolist(), strict=True))
            shares[name] = dict(zip(levels, known.level_shares(name).tolist(), strict=True))
        else:
            numeric[name] = _spread(known.profile(name))
    return numeric, counts, shares


def _typical_outcome(sample: Sample, model: ModelConfig) -> float:
    sample = sample.where_recorded(model.outcome.column)
    if not len(sample):
        return float("nan")
    mean = sample.mean(transformed(sample, model.outcome))
    return float(EffectScale.of(model.outcome).in_outcome_units(mean))


def _spread(profile: Profile) -> Spread:
    return Spread(profile.mean, None if np.isnan(profile.sd) else profile.sd, *profile.centiles[::25].tolist())


def correlations(sample: Sample) -> tuple[Correlation, ...]:
    names = [name for name in sample.columns if not sample.variables[name].levels and sample.profile(name).distinct > 1]
    if len(names) < 2:
        return ()
    means, sds = np.array([(sample.profile(name).mean, sample.profile(name).sd) for name in names]).T
    roots = None if sample.weights is None else np.sqrt(sample.weights / sample.weights.mean())

    def deviations(block: slice) -> Floats:
        centred = np.array([sample.columns[name][block] for name in names]) - means[:, None]
        return centred if roots is None else centred * roots[block]

    matrix = np.clip(gram(deviations, len(sample), len(names)) / np.outer(sds, sds) / (len(sample) - 1), -1, 1).tolist()
    return tuple(Correlation(names[i], names[j], matrix[i][j]) for i, j in combinations(range(len(names)), 2))


def procedure(fit: EstimatedModel, dataset: Dataset) -> Procedure:
    sample = fit.sample
    numeric = [basis for basis in fit.design.bases.values() if isinstance(basis, Numeric)]
    given = (dataset.variables[name] for name in fit.design.bases)
    references = {variable.name: variable.reference for variable in given if not variable.against_overall}
    strata, psus = sample.survey.counts() if sample.survey else (None, None)
    return Procedure(
        method=fit.fits[0].reported.method,
        clusters=None if sample.clusters is None else int(sample.clusters.max()) + 1,
        lag=fit.fits[0].reported.lag,
        knots={
            basis.column: tuple(np.exp(basis.knots).tolist()) if basis.log else basis.knots
            for basis in numeric
            if basis.knots
        },
        absent_references={
            name: str(level) for name, level in references.items() if level != sample.variables[name].reference
        },
        typical_outcome=_typical_outcome(sample, fit.model),
        zero_in_range=_zero_in_range(fit, numeric),
        solved_directly=is_solved_directly(fit.cells),
        never_negative=bool(sample.columns[fit.model.outcome.column].min() >= 0),
        strata=strata,
        psus=psus,
        structure=whitening.structure if (whitening := fit.fits[0].working.whitening) else None,
    )


def _zero_in_range(fit: EstimatedModel, numeric: list[Numeric]) -> bool:
    """Whether the intercept describes rows like those in the data."""
    if not fit.design.intercept or any(basis.log or basis.knots for basis in numeric):
        return False
    ranges = (fit.sample.profile(basis.column).centiles for basis in numeric)
    if not all(centiles[0] <= 0 <= centiles[100] for centiles in ranges):
        return False
    leverage = fit.leverage_at(fit.design.to_raw()[:1])[0]
    return bool(leverage <= fit.furthest_leverage)
