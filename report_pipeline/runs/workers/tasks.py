"""What workers do. Tables and results travel as bytes, so that the parent never imports numpy or pandas."""

import gc
import pickle
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from report_pipeline import pipeline
from report_pipeline.config.job import Format
from report_pipeline.config.schema import Config
from report_pipeline.data.sources import Input
from report_pipeline.errors import PipelineError
from report_pipeline.house_style import HouseStyle
from report_pipeline.records.summary import Summary
from report_pipeline.runs.fingerprint import combined

if TYPE_CHECKING:
    from report_pipeline.records.dataset import Dataset


@dataclass(frozen=True)
class GroupState:
    """One report's share of a file: an error, results, a table still to analyse, or none of them if unchanged."""

    group: str | None
    fingerprint: str = ""
    file_sha256: str = ""
    error: str | None = None
    results: bytes | None = None
    dataset: bytes | None = None


def read(input: Input, config: Config, settings: str, current: Mapping[str | None, str]) -> list[GroupState]:
    """`current` holds the fingerprint of each group whose report is in place."""
    from report_pipeline.data.load import load_datasets

    _ready_to_analyse()
    parts = load_datasets(input, config)
    states = []
    for part in parts:
        if part.dataset is None:
            states.append(GroupState(part.group, error=str(part.error)))
            continue
        state = GroupState(part.group, fingerprint(settings, part.dataset), part.dataset.source.sha256)
        if state.fingerprint == current.get(part.group):
            states.append(state)
        elif len(parts) == 1:
            # A whole file may be huge, so it is analysed where it was read.
            try:
                states.append(replace(state, results=_results(part.dataset, config)))
            except PipelineError as error:
                states.append(replace(state, error=str(error)))
        else:
            # Groups go back to be shared out, and so that one that hangs takes no other with it.
            states.append(replace(state, dataset=pickle.dumps(part.dataset, pickle.HIGHEST_PROTOCOL)))
    return states


def fingerprint(settings: str, dataset: "Dataset") -> str:
    from report_pipeline.data.load import rows_digest

    return combined(settings, dataset.source.name, dataset.source.group, rows_digest(dataset))


def analyse(dataset: bytes, config: Config) -> bytes:
    _ready_to_analyse()
    return _results(pickle.loads(dataset), config)


def render(
    results: bytes, style: HouseStyle, formats: tuple[Format, ...], previous: Summary | None
) -> pipeline.Rendered:
    ready_to_render(style, formats)
    return pipeline.render_report(pickle.loads(results), style, formats, previous)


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
    return pickle.dumps(pipeline.analyse_dataset(dataset, config), pickle.HIGHEST_PROTOCOL)
