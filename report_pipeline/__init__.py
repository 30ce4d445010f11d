"""OLS regression reports in plain words. Nothing heavy is imported until `analyse` or `run` is used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from report_pipeline.errors import PipelineError
from report_pipeline.version import __version__

if TYPE_CHECKING:
    from report_pipeline.analysis import Analysis, analyse
    from report_pipeline.runs.run import run

__all__ = ["Analysis", "PipelineError", "__version__", "analyse", "run"]

_HOMES = {"Analysis": "analysis", "analyse": "analysis", "run": "runs.run"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
