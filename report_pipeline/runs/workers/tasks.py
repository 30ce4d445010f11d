"""What workers do. Tables and results travel as bytes, so that the parent never imports numpy or pandas."""

import gc
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from report_pipeline import pipeline
from report_pipeline.config.job import Format
from report_pipeline.config.schema import Config
from report_pipeline.data.sources import Input
from report_pipeline.errors import PipelineError
from report_pipeline.house_style import HouseStyle
from report_pipeline.memory import releasing_memory
from report_pipeline.records.funnel import Benchmark
from report_pipeline.records.listing import Plots, Report
from report_pipeline.records.profile import DataChange, DataProfile
from report_pipeline.records.summary import Summary
from report_pipeline.runs.fingerprint import report_fingerprint

if TYPE_CHECKING:
    from report_pipeline.records.dataset import Dataset


@dataclass(frozen=True)
class ReadGroup:
    """One report's share of a file. Unless it failed or is unchanged, it has a profile, and results or a table."""

    group: str | None
    fingerprint: str = ""
    file_sha256: str = ""
    error: PipelineError | None = None
    profile: DataProfile | None = None
    results: bytes | None = None
    dataset: bytes | None = None
    extra_errors: tuple[PipelineError, ...] = ()
    """What in the data fails an extra analysis. The results hold these without their private parts."""
    to_compare: bytes | None = None
    """Under `benchmark`, its rows, changed or not."""


def read(input: Input, config: Config, settings: str, current: Mapping[str | None, str]) -> list[ReadGroup]:
    """`current` holds the fingerprint of each group whose report is in place."""
    from report_pipeline.data.load import load_datasets, rows_digest
    from report_pipeline.runs.screening.profile import site_profile

    _ready_to_analyse()
    parts = load_datasets(input, config)
    groups = []
    for part in parts:
        if (dataset := part.dataset) is None:
            groups.append(ReadGroup(part.group, error=part.error))
            continue
        rows = rows_digest(dataset)
        fingerprint = report_fingerprint(settings, dataset.source, rows)
        group = ReadGroup(part.group, fingerprint, dataset.source.sha256, extra_errors=dataset.errors)
        if config.benchmark:
            slim = replace(dataset, variations={}, candidate_groupings={}, before_where=None, new_subjects=None)
            group = replace(group, to_compare=pickle.dumps(slim, pickle.HIGHEST_PROTOCOL))
        if fingerprint == current.get(part.group):
            groups.append(group)
        elif len(parts) == 1:
            # A whole file may be huge, so it is analysed where it was read.
            try:
                groups.append(
                    replace(group, profile=site_profile(dataset, rows, config), results=_results(dataset, config))
                )
            except PipelineError as error:
                groups.append(replace(group, error=PipelineError(error.marked)))
        else:
            # Groups go back to be shared out, and so that one that hangs takes no other with it.
            table = pickle.dumps(dataset, pickle.HIGHEST_PROTOCOL)
            groups.append(replace(group, profile=site_profile(dataset, rows, config), dataset=table))
    return groups


def analyse(dataset: bytes, config: Config) -> bytes:
    _ready_to_analyse()
    return _results(pickle.loads(dataset), config)


def render(
    results: bytes,
    style: HouseStyle,
    formats: tuple[Format, ...],
    previous: Summary | None,
    data_changes: tuple[DataChange, ...],
    benchmark: Benchmark | None,
) -> pipeline.Rendered:
    ready_to_render(style, formats)
    whole = replace(pickle.loads(results), data_changes=data_changes, benchmark=benchmark)
    return pipeline.render_report(whole, style, formats, previous)


def benchmark(datasets: Sequence[bytes], config: Config) -> list[Benchmark]:
    _ready_to_analyse()
    return pipeline.benchmark_sites(list(map(pickle.loads, datasets)), config)


def pool_sites(reports: Sequence[Report], gone: Sequence[str], config: Config) -> bytes:
    return pickle.dumps(pipeline.pool_sites(reports, gone, config), pickle.HIGHEST_PROTOCOL)


def render_all_sites(
    results: bytes, style: HouseStyle, formats: tuple[Format, ...], previous: Summary | None
) -> pipeline.Rendered:
    ready_to_render(style, formats)
    return pipeline.render_all_sites(pickle.loads(results), style, formats, previous)


def plot(reports: Sequence[Report], style: HouseStyle, drawn: Plots) -> Plots:
    from report_pipeline.render.index import forest_plots

    return forest_plots(reports, style, drawn)


_prepared: list[tuple[HouseStyle, tuple[Format, ...]]] = []


def ready_to_render(style: HouseStyle, formats: tuple[Format, ...]) -> None:
    if (style, formats) not in _prepared:
        pipeline.prepare_rendering(style, formats)
        _prepared.append((style, formats))
        gc.freeze()


@cache
def _ready_to_analyse() -> None:
    pipeline.prepare_analysis()
    # What the imports made lives as long as the worker, and need never be searched for garbage.
    gc.freeze()


def _results(dataset: "Dataset", config: Config) -> bytes:
    with releasing_memory(8 * dataset.frame.size):
        return pickle.dumps(pipeline.analyse_dataset(dataset, config), pickle.HIGHEST_PROTOCOL)
