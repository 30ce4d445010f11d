"""The rows that enter the fit, and an account of those that do not."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from report_pipeline.config.model import ModelConfig
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.records.dataset import Dataset, Exclusion, Variable

# Squares and fourth powers of values beyond these would leave the range of floating point.
LARGEST_VALUE, SMALLEST_SPREAD = 1e60, 1e-60


@dataclass(frozen=True)
class Profile:
    mean: float
    sd: float
    centiles: Floats
    """From the minimum at 0 to the maximum at 100."""
    distinct: int


@dataclass(frozen=True)
class Sample:
    columns: Mapping[str, Array]
    """Numbers, or positions in the variable's levels."""
    variables: Mapping[str, Variable]
    row_numbers: Array
    clusters: Array | None
    """Codes from zero; None unless there are two or more clusters and some hold several rows."""
    ordered: bool
    _profiles: dict[str, Profile] = field(default_factory=dict, init=False)

    def __len__(self) -> int:
        return len(self.row_numbers)

    def profile(self, column: str) -> Profile:
        if column not in self._profiles:
            self._profiles[column] = profile_of(self.columns[column])
        return self._profiles[column]

    def level_counts(self, column: str) -> Array:
        return np.bincount(self.columns[column], minlength=len(self.variables[column].levels))

    def without(self, positions: Array) -> Self:
        return replace(
            self,
            columns={name: np.delete(values, positions) for name, values in self.columns.items()},
            row_numbers=np.delete(self.row_numbers, positions),
            clusters=None if self.clusters is None else _clusters(np.delete(self.clusters, positions)),
        )


def profile_of(values: Floats) -> Profile:
    ordered = np.sort(values)
    places = np.arange(101) * (len(ordered) - 1) / 100
    below = places.astype(int)
    lower, upper = ordered[below], ordered[np.minimum(below + 1, len(ordered) - 1)]
    return Profile(
        mean=float(ordered.mean()),
        sd=float(ordered.std(ddof=1)) if len(ordered) > 1 else float("nan"),
        centiles=lower + (places - below) * (upper - lower),
        distinct=1 + int(np.count_nonzero(ordered[1:] != ordered[:-1])),
    )


@dataclass(frozen=True)
class Selection:
    sample: Sample
    complete: Array
    """Which of the data set's rows were kept."""
    missing: Mapping[str, int]
    exclusions: tuple[Exclusion, ...]
    """A row that lacks several values counts under the first."""


def select_rows(dataset: Dataset, model: ModelConfig, names: Iterable[str]) -> Selection:
    """The rows that are complete in the named columns."""
    columns = {name: column_values(dataset, name) for name in names}
    gaps = {name: missing_in(values) for name, values in columns.items()}
    subjects, order = dataset.roles.get("id"), dataset.roles.get("order")
    groups, grouped_by = dataset.roles.get("cluster"), model.cluster
    if groups is None and subjects is not None and repeats(subjects):
        groups, grouped_by = subjects, model.id
    for name, keys in ((grouped_by, groups), (model.order_by, order)):
        if name is not None and keys is not None:
            gaps.setdefault(name, np.isnan(keys))

    complete = np.ones(len(dataset.frame), dtype=bool)
    exclusions = []
    for name, gap in gaps.items():
        if lost := int(np.count_nonzero(gap & complete)):
            label = dataset.variables[name].label if name in dataset.variables else name
            exclusions.append(Exclusion("missing", lost, label))
            complete &= ~gap
    if not complete.any():
        causes = "; ".join(
            f"{cause.rows:,} {cause.cause} {cause.detail}" for cause in (*dataset.exclusions, *exclusions)
        )
        raise ModelError(
            f"no rows are left to fit, of {dataset.rows_read:,} read ({causes or 'the table is empty'}). "
            "Check the data and data.where, or leave out the predictor with the gaps."
        )

    kept: Array | slice = np.flatnonzero(complete) if exclusions else slice(None)
    if order is not None:
        kept = np.flatnonzero(complete)[np.argsort(order[complete], kind="stable")]
    variables = {name: dataset.variables[name] for name in columns}
    for name, values in columns.items():
        columns[name] = values[kept]
        if variables[name].levels:
            columns[name], variables[name] = _drop_unused_levels(columns[name], variables[name])
    sample = Sample(
        columns,
        variables,
        row_numbers=dataset.frame.index.to_numpy()[kept],
        clusters=None if groups is None else _clusters(groups[kept]),
        ordered=order is not None,
    )
    _check_magnitudes(sample)
    missing = {name: int(np.count_nonzero(gap)) for name, gap in gaps.items()}
    return Selection(sample, complete, missing, tuple(exclusions))


def column_values(dataset: Dataset, name: str) -> Array:
    column = dataset.frame[name]
    return np.asarray(column.array.codes) if dataset.variables[name].levels else column.to_numpy()


def missing_in(values: Array) -> Array:
    return np.isnan(values) if values.dtype.kind == "f" else values < 0


def repeats(codes: Floats) -> bool:
    ordered = np.sort(codes)
    return bool(np.any(ordered[1:] == ordered[:-1]))


def _clusters(keys: Array) -> Array | None:
    distinct, codes = np.unique(keys, return_inverse=True)
    return codes if 1 < len(distinct) < len(keys) else None


def _drop_unused_levels(codes: Array, variable: Variable) -> tuple[Array, Variable]:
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
            raise ModelError(
                f"column '{name}', row {sample.row_numbers[extreme]}: {values[extreme]:g} is outside the sizes that "
                "can be fitted (1e-60 to 1e60). Correct it, list it under data.missing, or change the column's unit."
            )
