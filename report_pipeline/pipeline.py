"""The stages in order. Statistics and rendering load apart, so that two workers can start them at once."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from threading import Lock
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from report_pipeline.config.schema import Config, Study
    from report_pipeline.disclosure.breakdowns import Rows
    from report_pipeline.house_style import HouseStyle
    from report_pipeline.records.all_sites import AllSites
    from report_pipeline.records.breakdowns import Lags
    from report_pipeline.records.dataset import Dataset
    from report_pipeline.records.funnel import Benchmark
    from report_pipeline.records.listing import Report
    from report_pipeline.records.results import Results
    from report_pipeline.records.summary import Summary

# Neither Pango nor matplotlib may be used from two threads at once.
_RENDERING = Lock()


@dataclass(frozen=True)
class Rendered:
    files: dict[str, bytes]
    """By path inside the report's folder."""
    summary: Summary
    notices: tuple[str, ...]


def analyse_dataset(dataset: Dataset, study: Study) -> Results:
    """The results that may be shown. Nothing that is written or sent is made from any others."""
    from report_pipeline.analyses.study import results_for
    from report_pipeline.disclosure.step import disclosed

    return disclosed(dataset, study.settled(dataset.outcomes), results_for)


def with_subjects(dataset: Dataset, study: Study) -> Dataset:
    """With the subjects that the privacy rules count as its ids, which a column may mark though the config does not."""
    from report_pipeline.disclosure.census import census_of

    ids = census_of(dataset, study).ids
    return dataset if ids is None else replace(dataset, roles={**dataset.roles, "id": ids})


def breakdowns(dataset: Dataset, study: Study) -> Iterator[Rows]:
    from report_pipeline.disclosure.breakdowns import described

    return described(dataset, study.settled(dataset.outcomes))


def after_earlier_mail(results: Results, lags: Lags) -> Results:
    """Without what would describe a small group, once an earlier report is taken from it."""
    from report_pipeline.disclosure.small_changes import without_small_changes

    return without_small_changes(results, lags)


def render_report(
    results: Results, style: HouseStyle, formats: Collection[str], previous: Summary | None = None
) -> Rendered:
    from report_pipeline.render.report import render

    with _RENDERING:
        return Rendered(*render(results, style, formats, previous))


def benchmark_sites(datasets: Sequence[Dataset], study: Study) -> list[Benchmark]:
    from report_pipeline.analyses.benchmark import benchmarks
    from report_pipeline.disclosure.fields import by_declared_rules

    return [by_declared_rules(found, study.privacy) for found in benchmarks(datasets, study)]


def pool_sites(reports: Sequence[Report], gone: Sequence[str], config: Config) -> AllSites:
    from report_pipeline.analyses.all_sites import all_sites
    from report_pipeline.disclosure.fields import by_declared_rules

    return by_declared_rules(all_sites(reports, gone, config), config.privacy)


def render_all_sites(
    results: AllSites, style: HouseStyle, formats: Collection[str], previous: Summary | None = None
) -> Rendered:
    from report_pipeline.render.all_sites import render

    with _RENDERING:
        return Rendered(*render(results, style, formats, previous))


def prepare_analysis() -> None:
    from report_pipeline.analyses import study  # noqa: F401
    from report_pipeline.disclosure import step  # noqa: F401


def prepare_rendering(style: HouseStyle, formats: Collection[str]) -> None:
    from report_pipeline.render.report import prepare

    prepare(style, formats)
