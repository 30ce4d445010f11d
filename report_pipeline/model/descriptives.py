"""Descriptive statistics and correlations of the rows used, and the facts of the procedure."""

from itertools import combinations

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.design.sample import Profile, Sample, profile_of
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.results import Correlation, Group, Procedure, Spread


def descriptives(sample: Sample, exposure: str | None) -> tuple[Group, ...]:
    groups = [_group(sample, None, None)]
    if exposure and (levels := sample.variables[exposure].levels):
        by_level = np.argsort(sample.columns[exposure], kind="stable")
        members = np.split(by_level, np.cumsum(sample.level_counts(exposure))[:-1])
        groups += [_group(sample, level, rows) for level, rows in zip(levels, members, strict=True)]
    return tuple(groups)


def _group(sample: Sample, level: str | None, rows: Array | None) -> Group:
    numeric, counts = {}, {}
    for name, everyone in sample.columns.items():
        values = everyone if rows is None else everyone[rows]
        if levels := sample.variables[name].levels:
            counts[name] = dict(zip(levels, np.bincount(values, minlength=len(levels)).tolist(), strict=True))
        else:
            numeric[name] = _spread(sample.profile(name) if rows is None else profile_of(values))
    return Group(level, len(sample if rows is None else rows), numeric, counts)


def _spread(profile: Profile) -> Spread:
    return Spread(profile.mean, None if np.isnan(profile.sd) else profile.sd, *profile.centiles[::25].tolist())


def correlations(sample: Sample) -> tuple[Correlation, ...]:
    names = [name for name in sample.columns if not sample.variables[name].levels and sample.profile(name).distinct > 1]
    scores = np.empty((len(names), len(sample)))
    for name, row in zip(names, scores, strict=True):
        profile = sample.profile(name)
        row[:] = (sample.columns[name] - profile.mean) / profile.sd
    matrix = np.clip(scores @ scores.T / (len(sample) - 1), -1, 1).tolist()
    return tuple(Correlation(names[i], names[j], matrix[i][j]) for i, j in combinations(range(len(names)), 2))


def procedure(fit: FittedModel, dataset: Dataset) -> Procedure:
    sample = fit.sample
    numeric = [basis for basis in fit.design.bases.values() if isinstance(basis, Numeric)]
    references = {name: dataset.variables[name].reference for name in fit.design.bases}
    return Procedure(
        method=fit.reported.method,
        clusters=None if sample.clusters is None else int(sample.clusters.max()) + 1,
        lag=fit.reported.lag,
        knots={
            basis.column: tuple(np.exp(basis.knots).tolist()) if basis.log else basis.knots
            for basis in numeric
            if basis.knots
        },
        absent_references={
            name: str(level) for name, level in references.items() if level != sample.variables[name].reference
        },
        typical_outcome=float(fit.scale.in_outcome_units(fit.observations.outcome.mean(keepdims=True))[0]),
        zero_in_range=_zero_in_range(fit, numeric),
    )


def _zero_in_range(fit: FittedModel, numeric: list[Numeric]) -> bool:
    """Whether the intercept describes rows like those in the data."""
    if not fit.design.intercept or any(basis.log or basis.knots for basis in numeric):
        return False
    ranges = (fit.sample.profile(basis.column).centiles for basis in numeric)
    if not all(centiles[0] <= 0 <= centiles[100] for centiles in ranges):
        return False
    leverage = fit.leverage_at(fit.design.to_raw()[:1])[0]
    return bool(leverage <= fit.observations.leverage.max() * (1 + 1e-9))
