"""The groups that are described, and the facts of the procedure."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.model.description.statistics import Members, typical_outcome
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.design.events import as_described
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.selection import Selection, column_values, missing_in
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.planning.plan import AnalysisPlan
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.descriptives import DescribedColumn, Statistic
from report_pipeline.records.procedure import Procedure


def of_any_model(dataset: Dataset, selection: Selection, plan: AnalysisPlan, whole: bool) -> Iterator[Statistic]:
    """The sizes of the groups analysed, and the two that are compared: in every column, if `whole`."""
    model, sample, primary = plan.model, selection.sample, plan.primary
    analysed = Members(dataset, selection.complete, "analysed")
    for members in _with_levels(analysed, sample, model):
        yield from members.sizes()
    if primary is None or primary.kind != "level":
        return
    there = replace(analysed, population="compared")
    for column, value in primary.at:
        there = there.at(column, value) if isinstance(value, str) else there
    compared = [there.at(primary.predictor, str(level)) for level in (primary.end, primary.start)]
    fixed = analysed.fixed(model.columns) if whole and analysed.subject_count < len(sample) else ()
    variables = as_described(dataset, sample, model.outcome)
    for members in compared if all(one.mask.any() for one in compared) else ():
        yield from members.sizes()
        if whole:
            yield from members.described(map(variables.__getitem__, model.columns), fixed)
            yield from members.of_outcome(model.outcome)


def of_analysed(dataset: Dataset, selection: Selection, model: ModelConfig, more: Iterable[str]) -> Iterator[Statistic]:
    """Where subjects have several rows, what is fixed for each of them counts once."""
    sample, everyone = selection.sample, Members(dataset, selection.complete, "analysed")
    variables = {name: as_described(dataset, sample, model.outcome)[name] for name in model.columns}
    variables |= {name: dataset.variables[name] for name in more if name not in variables}
    fixed = everyone.fixed(variables) if everyone.subject_count < len(sample) else ()
    for members in _with_levels(everyone, sample, model):
        if members.level:
            # A group is all of one level, and the zeros for a hundred others would be most of the table.
            variables[str(model.exposure)] = replace(sample.variables[str(model.exposure)], levels=(members.level,))
        yield from members.described(variables.values(), fixed)
        yield from members.of_outcome(model.outcome)


def _with_levels(everyone: Members, sample: Sample, model: ModelConfig) -> list[Members]:
    levels = sample.variables[model.exposure].levels if model.exposure else ()
    return [everyone, *(everyone.at(str(model.exposure), level) for level in levels)]


def of_randomised(dataset: Dataset, selection: Selection, arm: str, columns: Iterable[str]) -> Iterator[Statistic]:
    """Each arm in subjects, and in what was fixed for each of them: a week or a later measurement is no baseline."""
    source = dataset.before_where or dataset
    rows = source.frame.index
    everyone = Members(source, np.ones(len(rows), bool), "randomised", as_read=True)
    arms = [one for level in source.variables[arm].levels if (one := everyone.at(arm, level)).mask.any()]
    fixed = [name for name in columns if all(members.fixed([name]) for members in arms)]
    steps = {"eligible": rows.isin(dataset.frame.index), "analysed": rows.isin(selection.sample.row_numbers)}
    for members in arms:
        yield from (members.size(name, members.subject_count) for name in ("n", "subjects"))
        for name, kept in steps.items():
            yield members.size(name, replace(members, mask=members.mask & kept).subject_count)
        yield from members.described(map(source.variables.__getitem__, fixed), fixed)


def described_columns(dataset: Dataset, names: Iterable[str]) -> tuple[DescribedColumn, ...]:
    eligible = dataset.eligible
    return tuple(
        DescribedColumn(dataset.variables[name], int(np.sum(missing_in(column_values(dataset, name)) & eligible)))
        for name in names
    )


def procedure(fit: EstimatedModel, dataset: Dataset) -> Procedure:
    sample = fit.sample
    numeric = [basis for basis in fit.design.bases.values() if isinstance(basis, Numeric)]
    given = (dataset.variables[name] for name in fit.design.bases)
    references = {variable.name: variable.reference for variable in given if not variable.against_overall}
    strata, psus = sample.weights.strata_and_psus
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
        typical_outcome=typical_outcome(sample.where_recorded(fit.model.outcome.column), fit.model.outcome),
        zero_in_range=_zero_in_range(fit, numeric),
        solved_directly=fit.fits[0].working.solved_directly,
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
