"""The rows of each group that a report may describe, for comparing one mailed report with the next."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.schema import Study
from report_pipeline.disclosure.census import Census, census_of
from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.description.attendance import visits_of
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.design.times import Times
from report_pipeline.model.monitoring.over_time import period_of_rows
from report_pipeline.records.breakdowns import PERIOD, RECORDED, VISIT, Breakdown, Who, mark
from report_pipeline.records.dataset import Dataset

COMPARED = "compare"
Coded = tuple[list[str], Array]
"""The marks of a column's groups, and each row's place among them counted from one, with zero for none."""
Places = list[tuple[str, Array]]


@dataclass(frozen=True)
class Rows:
    dataset: Dataset
    known_by: Collection[str]
    """The columns whose values tell whether a subject is as before."""
    ids: Floats | None
    groups: Iterator[tuple[Breakdown, Places]]


def secondary(name: str) -> str:
    return f"secondary_outcomes.{name}"


def sensitivity(name: str) -> str:
    return f"sensitivity.{name}"


def events_of(model: ModelConfig) -> str:
    """The column that has the events; empty for a measurement."""
    return model.outcome.events_column or ""


def interacting(model: ModelConfig) -> list[str]:
    return [name for entry in model.predictors if len(entry.columns) > 1 for name in entry.columns]


def with_events(column: str) -> str:
    """The name of a column once it is crossed with the events."""
    return f"{column} (and events)"


def described(dataset: Dataset, study: Study) -> Iterator[Rows]:
    census, model = census_of(dataset, study).everyone(), study.model
    # An analysis whose rows cannot be chosen has no figures.
    with suppress(ModelError):
        main = _used(census, dataset, model, model.columns)
        columns = [name for name in dataset.frame if not (study.period and name == study.period.column)]
        coded = _coded(census, (*columns, *model.columns))
        split = [name for name in (*study.subgroups, *interacting(model)) if name in coded and events_of(model)]
        finer = {with_events(name): _crossed(coded[name], coded[events_of(model)]) for name in split}
        if model.time and not census.levels(model.time) and main.any():
            finer[VISIT] = _visits(census, model.time, main)
        yield _rows(census, model, model.columns, "", "analysed", coded | finer, main)
        yield _rows(census, model, model.columns, "", "lost", coded, ~main)
        if census.subjects is not None:
            fixed = {name: one for name, one in coded.items() if census.is_fixed(name)}
            first = np.zeros(len(main), bool)
            first[np.flatnonzero(main)[np.unique(census.subjects[main], return_index=True)[1]]] = True
            yield _rows(census, model, fixed, "", "subjects", fixed, first)
        if study.period:
            codes, numbers = pd.factorize(period_of_rows(census.dataset, study.period), use_na_sentinel=False)
            coded = {PERIOD: (list(map(mark, numbers)), codes + 1)}
            events = _coded(census, filter(None, [events_of(model)]))
            groups = _groups("", "analysed", coded | events, main, [(PERIOD, among) for among in (None, *events)])
            yield Rows(census.dataset, model.columns, census.ids, groups)
        for name, part, other, needed in _further(dataset, study):
            if isinstance(part, Dataset) and set(needed) <= set(part.frame):
                with suppress(ModelError):
                    own = census if part is dataset else census_of(part, study)
                    used = _used(own, part, other, needed)
                    yield _rows(own, other, needed, name, "analysed", _coded(own, needed), used)
                    left = main & ~census.dataset.frame.index.isin(own.dataset.frame.index[used])
                    arms = _coded(census, filter(None, (model.exposure, model.outcome.column)))
                    yield _rows(census, model, model.columns, name, "lost", arms, left)


def _further(dataset: Dataset, study: Study) -> Iterator[tuple[str, object, ModelConfig, tuple[str, ...]]]:
    if study.compare:
        yield COMPARED, dataset, study.model, (*dict.fromkeys((*study.model.columns, *study.compared_columns)),)
    for entry in study.secondary_outcomes:
        yield secondary(entry.column), dataset, (model := study.secondary_model(entry)), model.columns
    for name, model in study.sensitivity.items():
        yield sensitivity(name), dataset.variations.get(name), model, model.columns


def _used(census: Census, dataset: Dataset, model: ModelConfig, columns: Collection[str]) -> Array:
    return np.asarray(
        census.dataset.frame.index.isin(dataset.frame.index[select_rows(dataset, model, columns).complete])
    )


def _coded(census: Census, columns: Iterable[str]) -> dict[str, Coded]:
    return {name: (list(map(mark, census.levels(name) or [RECORDED])), census.codes(name)) for name in columns}


def _visits(census: Census, time: str, rows: Array) -> Coded:
    places, spans = visits_of(Times(census.dataset.variables[time], census.values(time)[rows]))
    codes = np.zeros(len(rows), np.intp)
    codes[rows] = places + 1
    return list(map(mark, spans)), codes


def _crossed(first: Coded, second: Coded) -> Coded:
    marks = [mark((one, other)) for one in first[0] for other in (None, *second[0])]
    return marks, np.maximum((first[1].astype(np.intp) - 1) * (len(second[0]) + 1) + second[1] + 1, 0)


def _rows(
    census: Census,
    model: ModelConfig,
    known_by: Collection[str],
    analysis: str,
    who: Who,
    coded: Mapping[str, Coded],
    rows: Array,
) -> Rows:
    pairs = [(by, among) for by in (model.exposure, *interacting(model)) if by for among in coded]
    # Without an exposure, every predictor's levels have their risks.
    pairs += [(by, events_of(model)) for by in model.predictor_columns if not model.exposure]
    crossed = [(by, among) for by, among in pairs if by != among and {by, among} <= coded.keys() and census.levels(by)]
    wanted = [*((name, None) for name in coded), *dict.fromkeys(crossed)]
    return Rows(census.dataset, known_by, census.ids, _groups(analysis, who, coded, rows, wanted))


def _groups(
    analysis: str, who: Who, coded: Mapping[str, Coded], rows: Array, wanted: Iterable[tuple[str, str | None]]
) -> Iterator[tuple[Breakdown, Places]]:
    """`wanted` pairs a column with another, within each of whose levels it parts the rows, or with None."""
    places = np.flatnonzero(rows)
    for by, among in wanted:
        within = [((among, name), at) for name, at in _parted(coded[among], places)] if among else []
        for level, at in within if among else [(None, places)]:
            yield Breakdown(analysis, who, by, level), _parted(coded[by], at)


def _parted(coded: Coded, places: Array) -> Places:
    marks, codes = coded[0], coded[1][places]
    ends = np.cumsum(np.bincount(codes, minlength=len(marks) + 1))
    parts = np.split(places[np.argsort(codes, kind="stable")], ends[:-1])[1:]
    return [(name, part) for name, part in zip(marks, parts, strict=True) if len(part)]
