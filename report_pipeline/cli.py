"""The command line. Each command imports what it needs, so that help and config errors come at once."""

import argparse
import atexit
import gc
import logging
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from report_pipeline.errors import ConfigError, OutputError
from report_pipeline.runs.result import DONE, FAILED, MISUSED
from report_pipeline.runs.unexpected import explained
from report_pipeline.version import __version__

if TYPE_CHECKING:
    from report_pipeline.runs.plan import Job

log = logging.getLogger("report_pipeline")

OUTCOME_OPTIONS = {
    "kind": "the outcome's: measurement, binary, count or time_to_event (default: binary for 0 and 1, or yes and no)",
    "event": "the value that marks the event",
    "follow_up": "for a count, the column of the time over which it was counted",
    "status": "for a time to an event, the column that says how follow-up ended",
}


class Stopped(BaseException):
    """A signal asked us to stop; raised so that workers and locks are released on the way out."""


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, since the progress bar stands in for the stream while it shows.
        try:
            print(self.format(record), file=sys.stderr, flush=True)
        except OSError:
            self.handleError(record)


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    # Imports make many objects and no garbage, and none is worth seeking at exit.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    handler = _StandardError()
    if options.command is _schedule:
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    earlier = {number: signal.signal(number, _stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        return int(options.command(options))
    except Stopped as stop:
        log.info("Stopped. Finished reports are kept, and the next run does the rest.")
        return DONE if options.command is _schedule else 128 + int(stop.args[0])
    except Exception as error:
        shown = explained(error)
        log.error("error: %s", shown if options.command is _schedule else shown.full)
        return MISUSED if isinstance(error, ConfigError) else FAILED
    finally:
        log.removeHandler(handler)
        for number, action in earlier.items():
            signal.signal(number, action)


def _stop(number: int, frame: object) -> NoReturn:
    raise Stopped(number)


def _run(options: argparse.Namespace) -> int:
    from report_pipeline.runs.last_good import open_job

    output = {name: getattr(options, name) for name in ("out", "formats", "jobs", "dask")}
    job = open_job(options.config, options.send, **output)
    return _carry_out(job, options, send=options.send)


def _quick(options: argparse.Namespace) -> int:
    from report_pipeline.runs.plan import quick_job

    outcome = {"column": options.outcome, **{key: getattr(options, key) for key in OUTCOME_OPTIONS}}
    model = {"outcome": outcome, "predictors": options.predictors}
    status = _carry_out(quick_job(options.data, model, out=options.out, formats=options.formats), options, send=False)
    if status == FAILED:
        log.info("Settings go in a config. To draft one: report-pipeline init %s --write study.yaml", options.data)
    return status


def _carry_out(job: "Job", options: argparse.Namespace, send: bool) -> int:
    from report_pipeline.runs import progress
    from report_pipeline.runs.run import RunOptions, run_job

    with progress.shown() as shown:
        result = run_job(job, RunOptions(options.force, send, options.release_only or options.release), shown)
    progress.log_totals(result)
    return result.exit_status(options.fail_on_warning)


def _init(options: argparse.Namespace) -> int:
    from report_pipeline.data.inspect.draft import draft_config

    draft = draft_config(options.data, options.sheet)
    if options.write is None:
        _show(draft.rstrip("\n"))
        return DONE
    try:
        with options.write.open("x", encoding="utf-8") as stream:
            stream.write(draft)
    except FileExistsError:
        raise ConfigError(f"{options.write} exists already. Give --write a new name.") from None
    except OSError as error:
        raise OutputError(f"cannot write {options.write} ({error.strerror}). Check the folder.") from None
    log.info("Wrote %s. Edit it, then: report-pipeline check %s", options.write, options.write)
    return DONE


def _check(options: argparse.Namespace) -> int:
    from report_pipeline.runs.plan import job_for

    job = job_for(options.config, out=options.out, formats=options.formats)
    from report_pipeline.runs.dry_run import check

    return check(job, _show)


def _schedule(options: argparse.Namespace) -> int:
    from report_pipeline.runs.schedule import scheduler, system_entries

    if options.print:
        entry = system_entries.crontab_entry if options.print == "cron" else system_entries.systemd_units
        _show("\n".join(map(entry, options.configs)).rstrip("\n"))
        return DONE
    return scheduler.run_due(options.configs) if options.once else scheduler.run_forever(options.configs)


def _show(text: str) -> None:
    """Always UTF-8, which a config must be, though Windows would redirect in its own code page."""
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
        sys.stdout.buffer.flush()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="report-pipeline",
        description="Fit a linear regression to each data set, and write a report that a clinician can read.",
        epilog="Exit status: 0 done; 1 a report or a delivery failed; 2 bad config or usage; "
        "3 a warning under --fail-on-warning.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, action: object, purpose: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=purpose, description=f"{purpose[0].upper()}{purpose[1:]}.")
        subparser.set_defaults(command=action)
        return subparser

    run = command("run", _run, "write one report for each data set of a config")
    quick = command("quick", _quick, "write a report from a data file, with no config")
    init = command("init", _init, "draft a config from a data file's columns")
    check = command("check", _check, "show what a run would read, write and send, without doing it")
    schedule = command("schedule", _schedule, "run and send on each config's schedule")

    for each in (run, check):
        each.add_argument("config", type=Path, metavar="CONFIG", help="a YAML config file")
    for each in (quick, init):
        each.add_argument("data", type=Path, metavar="DATA", help="a data file")
    quick.add_argument("--outcome", required=True, metavar="Y", help="the column to explain")
    for key, meaning in OUTCOME_OPTIONS.items():
        quick.add_argument(f"--{key.replace('_', '-')}", help=meaning)
    quick.add_argument(
        "--predictors", required=True, nargs="+", action="extend", metavar="X", help="the columns that explain it"
    )
    for each in (run, quick, check):
        each.add_argument("--out", type=Path, metavar="DIR", help="the output folder (default: outputs)")
        each.add_argument("--formats", metavar="LIST", help="any of html,pdf,json,docx (default: html,pdf,json)")
    for each in (run, quick):
        each.add_argument("--force", action="store_true", help="write reports even if nothing has changed")
        each.add_argument("--fail-on-warning", action="store_true", help="exit with 3 if a report has a caution")
        each.add_argument("--release", action="store_true", help="accept the reports that an earlier run held")
        each.add_argument("--release-only", action="append", metavar="NAME", help="accept this held report alone")
    run.add_argument("--send", action="store_true", help="mail the reports as the config's deliver section says")
    run.add_argument("--jobs", type=int, metavar="N", help="worker processes (default: one for each core)")
    run.add_argument("--dask", metavar="ADDRESS", help="work on the Dask cluster with this scheduler")
    init.add_argument("--sheet", metavar="NAME", help="the worksheet (default: the one that looks most like data)")
    init.add_argument("--write", type=Path, metavar="FILE", help="save the draft as this new file")
    schedule.add_argument("configs", type=Path, nargs="+", metavar="CONFIG", help="configs with a schedule section")
    mode = schedule.add_mutually_exclusive_group()
    mode.add_argument("--print", choices=("cron", "systemd"), help="print entries for the system's scheduler")
    mode.add_argument("--once", action="store_true", help="run whatever is due, then exit")
    return parser
