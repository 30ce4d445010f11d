"""What a run leaves at the top of the output folder: the index, run.json, and a note for the next run."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from report_pipeline.atomic import rename, write_atomically
from report_pipeline.errors import ConfigError
from report_pipeline.house_style import HouseStyle
from report_pipeline.records.listing import Listing, Report
from report_pipeline.runs.plan import Job, has_gone
from report_pipeline.runs.store.folder import RECORD
from report_pipeline.runs.store.record import Record, Site
from report_pipeline.runs.store.state import FORMAT_VERSION, STATE_FOLDER, read_state, state_file, write_state

INDEX_FILE = "index.html"
RUN_FILE = "run.json"
SIGNATURE = "written by report-pipeline"


@dataclass(frozen=True)
class Origin:
    """What a site's report was made from; the hashes are empty if it failed."""

    site: Site
    fingerprint: str = ""
    file_digest: str = ""
    name: str = ""


@dataclass(frozen=True)
class LastRun:
    owner: str
    """The job's id."""
    listing: Listing
    origins: tuple[Origin, ...]


def last_run(job: Job, files: Collection[Site]) -> LastRun | None:
    """The job's last finished run, or else that of a config on these files which has since been renamed."""
    if last := read_state(job.state_file("run"), LastRun):
        return last
    stems = {file.stem for file in files}
    for other in _last_runs(job.out):
        origins = [origin for origin in other.origins if origin.site.stem in stems]
        if origins and job.succeeds(other.owner):
            return replace(other, origins=tuple(origin for origin in origins if origin.site.source))
    return None


def refuse_foreign_files(out: Path) -> None:
    for path in (out / INDEX_FILE, out / RUN_FILE):
        with suppress(OSError):
            if SIGNATURE.encode() not in path.read_bytes():
                raise ConfigError(
                    f"{path} was not written by this program. Move it, or choose another folder with --out."
                )


def begin(out: Path) -> bool:
    """Withdraw run.json, lest a script take it for this run's. Say whether the run before never finished."""
    unfinished = _withdrawn(out / RUN_FILE).exists()
    _withdraw(out / RUN_FILE)
    _withdrawn(out / RUN_FILE).touch()
    return unfinished


def finish(out: Path, run: LastRun, style: HouseStyle) -> None:
    from report_pipeline.render.index import forest_plots, render_index

    try:
        listing = replace(run.listing, plots=forest_plots(run.listing.reports, style, run.listing.plots))
        write_state(state_file(out, run.owner, "run"), replace(run, listing=listing))
        page = render_index([listing, *_other_listings(out, run.owner)], style)
        _write(out / INDEX_FILE, f"{page}\n<!-- {SIGNATURE} -->\n")
        _write(out / RUN_FILE, _run_json(listing))
    except Exception:
        # No index is better than last week's.
        _withdraw(out / INDEX_FILE)
        raise


def mark_not_run(out: Path, last: LastRun, finished: str, error: str) -> None:
    """Say that a job could not start. Its reports stay where they are, but none counts as a success any more."""
    failed = (
        Report(each.name, each.label, "failed", each.group, error, state="failed") for each in last.listing.reports
    )
    listing = Listing(last.listing.title, last.listing.job, finished, tuple(failed), problems=(error,))
    finish(out, replace(last, listing=listing), HouseStyle())


def _withdrawn(path: Path) -> Path:
    """Where a file waits while there must be none, so that the next can have its permissions."""
    return path.parent / STATE_FOLDER / f"{path.name}.withdrawn"


def _withdraw(path: Path) -> None:
    with suppress(FileNotFoundError):
        rename(path, _withdrawn(path))


def _write(path: Path, text: str) -> None:
    write_atomically(path, text.encode(errors="replace"), like=_withdrawn(path))
    _withdrawn(path).unlink(missing_ok=True)


def _run_json(listing: Listing) -> str:
    content = {
        "format_version": FORMAT_VERSION,
        "about": SIGNATURE,
        "finished": listing.finished,
        "reports": [_entry(report) for report in listing.reports],
        "retired": [asdict(site) for site in listing.retired],
        "problems": listing.problems,
        "notices": listing.notices,
    }
    return json.dumps(content, indent=2) + "\n"


def _entry(report: Report) -> dict[str, Any]:
    fields = (
        "name",
        "status",
        "verdict",
        "error",
        "label",
        "group",
        "files",
        "held",
        "failed_analyses",
        "state",
        "signal",
    )
    return {field: getattr(report, field) for field in fields}


def _last_runs(out: Path) -> list[LastRun]:
    found = (read_state(path, LastRun) for path in sorted((out / STATE_FOLDER).glob("*.run.json")))
    return [last for last in found if last]


def _other_listings(out: Path, job_id: str) -> list[Listing]:
    """The last run of each job that shares the folder, less the reports that it no longer has."""
    listings = []
    for last in _last_runs(out):
        if last.owner == job_id:
            continue
        standing = tuple(report for report in last.listing.reports if _still_stands(out, last.owner, report))
        if standing:
            listings.append(replace(last.listing, reports=standing))
    return sorted(listings, key=lambda listing: listing.finished, reverse=True)


def _still_stands(out: Path, job_id: str, report: Report) -> bool:
    if report.status == "failed":
        return not has_gone(job_id, out)
    record = read_state(out / report.name / RECORD, Record)
    return record is not None and record.owner == job_id
