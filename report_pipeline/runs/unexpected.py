"""Errors that we did not foresee."""

import os
import traceback
from pathlib import Path

from report_pipeline.errors import PipelineError

TRACEBACK_VARIABLE = "REPORT_PIPELINE_TRACEBACK"


def explained(error: Exception) -> PipelineError:
    """Any error as one that is safe to show."""
    if isinstance(error, PipelineError):
        return error
    if isinstance(error, MemoryError):
        return PipelineError("there was not enough memory. Use fewer --jobs, or a larger machine.")
    if os.environ.get(TRACEBACK_VARIABLE):
        traceback.print_exception(error)
    # A library's own message may quote a cell of the data, so it stays out of logs, mail and the index.
    place = traceback.extract_tb(error.__traceback__)[-1]
    return PipelineError(
        f"an unexpected {type(error).__name__} in {Path(place.filename).name}, line {place.lineno}. "
        f"This is a fault in report-pipeline; set {TRACEBACK_VARIABLE}=1 to see the details."
    )
