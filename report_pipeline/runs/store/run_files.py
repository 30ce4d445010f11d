"""What a run leaves at the top of the output folder: the index, run.json, and a note for the next run."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from report_pipeline.atomic import write_atomically
from report_pipeline.errors import ConfigError
from report_pipeline.records.listing import Listing, Report
from report_pipeline.render.index import Plots, forest_plots, render_index
from report_pipeline.runs.plan import Job
from report_pipeline.runs.result import RunResult
from report_pipeline.runs.store.folder import RECORD, Record, Site
from report_pipeline.runs.store.state import FORMAT_VERSION, STATE_FOLDER, read_state, write_state

INDEX_FILE = "index.html"
RUN_FILE = "run.json"
SIGNATURE = "written by report-pipeline"


@dataclass(frozen=True)
class Origin:
    """What a site's report was made from; empty if it failed."""

    site: Site
    fingerprint: str = ""
    file_digest: str = ""


@dataclass(frozen=True)
class LastRun:
    owner: str
    listing: Listing
    origins: tuple[Origin, ...]


def refuse_foreign_files(out: Path) -> None:
    for path in (out / INDEX_FILE, out / RUN_FILE):
        try:
            foreign = SIGNATURE.encode() not in path.read_bytes()
        except FileNotFoundError:
            continue
        if foreign:
            raise ConfigError(f"{path} was not written by this program. Move it, or choose another folder with --out.")


def write(job: Job, result: RunResult, origins: tuple[Origin, ...], drawn: Plots) -> None:
    titles = {report.summary.title for report in result.reports if report.summary}
    title = job.config.title or (titles.pop() if len(titles) == 1 else f"Reports from {job.name}")
    try:
        plots = forest_plots(result.reports, job.style, drawn)
        listing = Listing(title, job.name, result.finished, result.reports, result.retired, result.problems, plots)
        write_atomically(job.out / RUN_FILE, _run_json(result))
        write_state(job.state_file("run"), LastRun(job.id, listing, origins))
        page = render_index([listing, *_other_listings(job)], job.style)
        write_atomically(job.out / INDEX_FILE, f"{page}\n<!-- {SIGNATURE} -->\n".encode(errors="replace"))
    except Exception:
        # No index is better than last week's, or than a run.json that says all went well.
        (job.out / INDEX_FILE).unlink(missing_ok=True)
        (job.out / RUN_FILE).unlink(missing_ok=True)
        raise


def _run_json(result: RunResult) -> bytes:
    content = {
        "format_version": FORMAT_VERSION,
        "about": SIGNATURE,
        "finished": result.finished,
        "reports": [_entry(report) for report in result.reports],
        "retired": [asdict(site) for site in result.retired],
        "problems": result.problems,
    }
    return json.dumps(content, indent=2).encode() + b"\n"


def _entry(report: Report) -> dict[str, Any]:
    fields = ("name", "status", "verdict", "error", "label", "group", "files")
    return {field: getattr(report, field) for field in fields}


def _other_listings(job: Job) -> list[Listing]:
    """The last run of each job that shares the folder, less the reports that it no longer has."""
    listings = []
    for path in sorted((job.out / STATE_FOLDER).glob("*.run.json")):
        if path != job.state_file("run") and (last := read_state(path, LastRun)):
            reports = tuple(report for report in last.listing.reports if _still_stands(job, last.owner, report))
            if reports:
                listings.append(replace(last.listing, reports=reports))
    return sorted(listings, key=lambda listing: listing.finished, reverse=True)


def _still_stands(job: Job, owner: str, report: Report) -> bool:
    if report.status == "failed":
        return not job.has_gone(owner)
    record = read_state(job.out / report.name / RECORD, Record)
    return record is not None and record.owner == owner
