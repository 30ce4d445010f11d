"""What a report was made from, with what, and when."""

import hashlib
import platform
from datetime import UTC, datetime
from functools import cache
from importlib import metadata

from report_pipeline.config.schema import Study
from report_pipeline.records.dataset import Source
from report_pipeline.records.procedure import Provenance
from report_pipeline.version import __version__

LIBRARIES = ("statsmodels", "numpy", "scipy", "pandas")
# Paths differ between machines, and recipients and looks decide no number.
NOT_ANALYSIS = {
    "data": {"path": True, "dictionary": True, "join": {"__all__": {"path", "dictionary"}}},
    "predict": {"path"},
    "output": True,
    "schedule": True,
    "deliver": True,
    "style": True,
}


def provenance(source: Source, study: Study) -> Provenance:
    settings = study.model_dump_json(exclude=NOT_ANALYSIS, exclude_defaults=True)  # type: ignore[arg-type]
    created = datetime.now(UTC).isoformat(timespec="seconds")
    return Provenance(source, hashlib.sha256(settings.encode()).hexdigest(), versions(), created)


@cache
def versions() -> dict[str, str]:
    libraries = {name: metadata.version(name) for name in LIBRARIES}
    return {"report-pipeline": __version__, "Python": platform.python_version(), **libraries}
