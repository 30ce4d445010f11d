"""Which rows enter the fit, and an account of those that do not."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.errors import ModelError, private
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.events import status_values
from report_pipeline.model.design.groups import cluster_codes, repeats
from report_pipeline.model.design.sample import Sample
from report_pipeline.model.design.times import Times, require_visits
from report_pipeline.model.design.weights import weightless, weights_for_fit
from report_pipeline.records.dataset import Dataset, Exclusion, Variable

# Squares and fourth powers of values beyond these would leave the range of floating point.
LARGEST_VALUE, SMALLEST_SPREAD = 1e60, 1e-60


@dataclass(frozen=True)
class Selection:
    sample: Sample
    complete: Array
    """Which of the data set's rows were kept."""
    missing: Mapping[str, int]
    exclusions: tuple[Exclusion, ...]
    """A row that lacks several values counts under the first."""

    @property
    def incomplete(self) -> int:
        return sum(exclusion.rows for exclusion in self.exclusions if exclusion.cause == "missing")


def select_rows(dataset: Dataset, model: ModelConfig, names: Iterable[str], impute: bool = True) -> Selection:
    """The rows that are complete in the named columns; or, where the model imputes them, the rows with gaps too."""
    if fault := model.unsuited_to_outcome:
        raise ModelError(fault)
    imputing = model.impute if impute else None
    names = dict.fromkeys((*names, *(imputing.using if imputing else ())))
    columns = {name: column_values(dataset, name) for name in names}
    roles, order, groups = dataset.roles, dataset.roles.get("order"), _groups(dataset, model)
    if imputing and groups is not None:
        raise ModelError(
            f"impute takes rows to be independent, but '{model.id or dataset.source.subject}' repeats, and the "
            "intervals would be wrong. Remove impute; or keep one row for each subject with data.where."
        )
    # Someone with no arm was not randomised.
    imputed = [name for name in columns if not (model.randomised and name == model.exposure)] if imputing else []
    gaps = _gaps(dataset, model, columns, groups)
    complete, exclusions = _exclude(dataset, model, {name: gap for name, gap in gaps.items() if name not in imputed})

    kept: Array | slice = np.flatnonzero(complete) if exclusions else slice(None)
    if order is not None:
        kept = np.flatnonzero(complete)[np.argsort(order[complete], kind="stable")]
    variables = {name: dataset.variables[name] for name in columns}
    if (status := model.outcome.status) and status in columns:
        columns[status] = status_values(columns[status], variables[status].levels, model.outcome)
        variables[status] = replace(variables[status], levels=(), reference=None, codes=())
    times = _times(dataset, model, kept) if model.time else None
    unfilled = {}
    for name, values in columns.items():
        columns[name] = values[kept]
        if name in imputed and (unknown := gaps[name][kept]).any():
            columns[name], unfilled[name] = _filled(columns[name], unknown, name), np.flatnonzero(unknown)
        if variables[name].levels:
            columns[name], variables[name] = without_unused_levels(columns[name], variables[name])
    sample = Sample(
        columns,
        variables | {times.variable.name: times.variable} if times else variables,
        row_numbers=dataset.frame.index.to_numpy()[kept],
        clusters=None if groups is None else cluster_codes(groups[kept]),
        ordered=order is not None,
        subjects=roles["id"][kept] if "id" in roles else None,
        weights=weights_for_fit(dataset, model, kept),
        gaps=unfilled,
        source=dataset.source,
        times=times,
    )
    _check_magnitudes(sample)
    missing = {name: int(np.count_nonzero(gap)) for name, gap in gaps.items()}
    return Selection(sample, complete, missing, tuple(exclusions))


def _times(dataset: Dataset, model: ModelConfig, kept: Array | slice) -> Times:
    name = str(model.time)
    if "id" not in dataset.roles:
        raise ModelError("model.time needs to know whose each row is. Name the subject's column under model.id.")
    values, variable = column_values(dataset, name)[kept], dataset.variables[name]
    if variable.levels:
        values, variable = without_unused_levels(values, variable)
    times = Times(variable, values)
    require_visits(times, dataset.roles["id"][kept], dataset.frame.index.to_numpy()[kept], dataset.source)
    return times


def _gaps(
    dataset: Dataset, model: ModelConfig, columns: Mapping[str, Array], groups: Floats | None
) -> dict[str, Array]:
    """The rows that lack a value, for each column and each role. One that is not eligible lacks none."""
    roles = dataset.roles
    needed: list[tuple[str | None, Array | None]] = [(model.grouped_by(dataset.source.subject), groups)]
    needed += [(name, roles.get(role)) for role, name in model.single_roles.items()]
    if model.time:
        needed += [(model.id, roles.get("id")), (model.time, column_values(dataset, model.time))]
    gaps = {name: missing_in(values) for name, values in columns.items()}
    for name, keys in needed:
        if name is not None and keys is not None:
            gaps.setdefault(name, missing_in(keys))
    eligible = dataset.eligible
    return gaps if eligible.all() else {name: gap & eligible for name, gap in gaps.items()}


def _exclude(dataset: Dataset, model: ModelConfig, gaps: Mapping[str, Array]) -> tuple[Array, list[Exclusion]]:
    """Which rows are eligible and have none of these gaps, and an account of the others."""
    complete, exclusions = dataset.eligible, weightless(dataset, model)
    for name, gap in gaps.items():
        if lost := int(np.count_nonzero(gap & complete)):
            label = dataset.variables[name].label if name in dataset.variables else name
            exclusions.append(Exclusion("missing", lost, label, _by_arm(dataset, model, gap & complete)))
            complete = complete & ~gap
    if not complete.any():
        causes = "; ".join(
            f"{cause.rows:,} {cause.cause.replace('_', ' ')} {cause.detail}"
            for cause in (*dataset.exclusions, *exclusions)
        )
        raise ModelError(
            f"no rows are left to fit, of {dataset.rows_read:,} read ({causes or 'the table is empty'}). "
            "Check the data and data.where, or leave out the predictor with the gaps."
        )
    return complete, exclusions


def _by_arm(dataset: Dataset, model: ModelConfig, rows: Array) -> tuple[tuple[str, int], ...]:
    if not (model.randomised and model.exposure and (levels := dataset.variables[model.exposure].levels)):
        return ()
    return tuple(rows_by_level(column_values(dataset, model.exposure)[rows], levels).items())


def rows_by_level(codes: Array, levels: tuple[str, ...]) -> dict[str, int]:
    """A row whose value is missing counts for none."""
    return dict(zip(levels, np.bincount(codes[codes >= 0], minlength=len(levels)).tolist(), strict=True))


def _filled(values: Array, unknown: Array, column: str) -> Array:
    """With random recorded values in the gaps, from which imputation starts."""
    if unknown.all():
        raise ModelError(f"'{column}' has no value in the rows used, so it cannot be imputed. Leave it out.")
    filled = values.copy()
    filled[unknown] = np.random.default_rng(unknown.sum()).choice(values[~unknown], unknown.sum())
    return filled


def _groups(dataset: Dataset, model: ModelConfig) -> Floats | None:
    """What makes clusters: `cluster`, or else an `id` that repeats."""
    subjects = dataset.roles.get("id") if model.takes_clusters else None
    return dataset.roles.get("cluster", subjects if subjects is not None and repeats(subjects) else None)


def column_values(dataset: Dataset, name: str) -> Array:
    if name in dataset.unusable:
        raise ModelError(dataset.unusable[name].marked)
    column = dataset.frame[name]
    return np.asarray(column.array.codes) if dataset.variables[name].levels else column.to_numpy()


def missing_in(values: Array) -> Array:
    return np.isnan(values) if values.dtype.kind == "f" else values < 0


def without_unused_levels(codes: Array, variable: Variable) -> tuple[Array, Variable]:
    present = np.bincount(codes, minlength=len(variable.levels)) > 0
    if present.all():
        return codes, variable
    levels = tuple(level for level, used in zip(variable.levels, present, strict=True) if used)
    reference = variable.reference if variable.reference in levels else levels[0]
    return (np.cumsum(present) - 1).astype(codes.dtype)[codes], replace(variable, levels=levels, reference=reference)


def _check_magnitudes(sample: Sample) -> None:
    for name, values in sample.columns.items():
        lowest, highest = float(values.min()), float(values.max())
        if max(highest, -lowest) > LARGEST_VALUE or 0 < highest - lowest < SMALLEST_SPREAD:
            extreme = int(np.argmax(np.abs(values)))
            value = private(f"{values[extreme]:g}", "the value")
            raise ModelError(
                f"column '{name}', {sample.row_name(extreme)}: {value} is outside the sizes that "
                "can be fitted (1e-60 to 1e60). Correct it, list it under data.missing, or change the column's unit."
            )
