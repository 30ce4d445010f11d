"""A job: a config, with the command line's options applied and its place among other jobs settled."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from report_pipeline.config.job import OutputConfig
from report_pipeline.config.load import load_config, validated
from report_pipeline.config.schema import Config
from report_pipeline.data.sources import Input, file_input, find_inputs
from report_pipeline.errors import PipelineError
from report_pipeline.house_style import HouseStyle, load_style
from report_pipeline.runs.fingerprint import combined
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.store.names import relative
from report_pipeline.runs.store.record import ALL_SITES, Record, Site
from report_pipeline.runs.store.state import state_file

CONFIG_FILE = "config:"


@dataclass(frozen=True)
class Job:
    config: Config
    style: HouseStyle
    out: Path
    id: str
    """Tells this job's reports from those of others in the same output folder."""
    name: str
    """The config's or the data's file name, for messages."""

    def state_file(self, kind: str) -> Path:
        return state_file(self.out, self.id, kind)

    def files(self) -> dict[Site, Input | PipelineError]:
        """Each input, or why it is absent: one missing file of a list must not stop the others."""
        data, absent = self.config.data, {}
        for pattern in data.path if len(data.path) > 1 and not data.stack else ():
            try:
                find_inputs(data.model_copy(update={"path": (pattern,)}))
            except PipelineError as error:
                absent[pattern] = error
        present = tuple(pattern for pattern in data.path if pattern not in absent) or data.path
        found = {self._site(input): input for input in find_inputs(data.model_copy(update={"path": present}))}
        return found | {self._site(file_input(pattern)): error for pattern, error in absent.items()}

    def _site(self, input: Input) -> Site:
        return Site(relative(input.pattern or input.path, self.out) if input.path else "", one_line(input.stem))

    def own(self, records: Mapping[str, Record], sources: Collection[str]) -> dict[str, Record]:
        """This job's records, with those of the same data files that a since renamed config left behind."""
        ours = {name: record for name, record in records.items() if record.owner == self.id}
        unclaimed = set(sources) - {record.site.source for record in ours.values()} - {""}
        left = {name: it for name, it in records.items() if it.site.source in unclaimed and self.succeeds(it.owner)}
        owners = {record.owner for record in left.values()}
        return ours | left | {name: it for name, it in records.items() if it.site == ALL_SITES and it.owner in owners}

    def succeeds(self, job_id: str) -> bool:
        """Whether this config could be that one under a new name."""
        return self.id.startswith(CONFIG_FILE) and has_gone(job_id, self.out)


def has_gone(job_id: str, out: Path) -> bool:
    return job_id.startswith(CONFIG_FILE) and not (out / job_id.removeprefix(CONFIG_FILE)).exists()


def config_id(path: Path, out: Path) -> str:
    return CONFIG_FILE + relative(path, out)


def job_for(given: str | PathLike[str] | Config, **options: Any) -> Job:
    if isinstance(given, Config):
        config, out = _with_options(given, Path.cwd(), **options)
        paths = [relative(path, out) for path in config.data.path]
        data = config.data.model_dump_json(exclude={"path": True, "join": {"__all__": {"path"}}}, exclude_defaults=True)
        job_id = "python:" + combined(*paths, data, config.title, config.model.outcome.column)
        return Job(config, load_style(config.style), out, job_id, "Python")
    path = Path(given)
    config, out = _with_options(load_config(path), path.absolute().parent, **options)
    return Job(config, load_style(config.style), out, config_id(path, out), one_line(path.name))


def quick_job(data: Path, model: Mapping[str, Any], **options: Any) -> Job:
    given = validated(Config, {"data": {"path": data}, "model": model}, "the command line")
    config, out = _with_options(given, Path.cwd(), **options)
    return Job(config, load_style(config.style), out, "quick:" + relative(data, out), one_line(data.name))


def _with_options(
    config: Config,
    folder: Path,
    out: str | PathLike[str] | None = None,
    formats: str | Sequence[str] | None = None,
    **options: Any,
) -> tuple[Config, Path]:
    if isinstance(formats, str):
        formats = [name.strip().lower() for name in formats.split(",")]
    given = {key: value for key, value in {"dir": out, "formats": formats, **options}.items() if value is not None}
    output = validated(OutputConfig, config.output.model_dump() | given, "the options")
    return config.model_copy(update={"output": output}), (output.dir or folder / "outputs").resolve()
