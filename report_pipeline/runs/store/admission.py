"""Whether a site's new report may be mailed, judged against its own earlier reports and the other sites'."""

import json
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from pathlib import Path

from report_pipeline.config.schema import Config
from report_pipeline.records.breakdowns import Lags
from report_pipeline.records.profile import DataChange, DataProfile
from report_pipeline.runs.screening import lagging, overlap
from report_pipeline.runs.screening.compare import LONG_RISE, data_changes
from report_pipeline.runs.screening.stored_results import Stored, completed, could_be_the_same_subjects
from report_pipeline.runs.store import folder
from report_pipeline.runs.store.record import Record

RESULTS = "results.json"


@dataclass(frozen=True)
class Screened:
    changes: tuple[DataChange, ...] = ()
    """How the data differ too much from those of the last accepted report."""
    held: bool = False
    rises: int = 0


def screen(place: Path, last: Record | None, fingerprint: str, profile: DataProfile) -> Screened:
    """`place` is the folder that holds the last record."""
    accepted = last.accepted if last else None
    if not (last and accepted):
        return Screened()
    before, rises = accepted.profile, accepted.rises
    if not (before and accepted.choices):
        results = stored_results(place, last, accepted)
        before, rises = completed(before, accepted.summary.rows_read or 0, results), _rises(place, accepted)
    if accepted.fingerprint == fingerprint:
        # A released report keeps its caution when it is written again.
        return Screened(accepted.data_changes, rises=rises)
    changes = data_changes(before, profile, last.past_digests, rises)
    growth = profile.rows_read - before.rows_read
    return Screened(changes, bool(changes), 0 if growth < 0 else rises + (growth > 0))


def too_close(
    earlier: Record, profile: DataProfile, choices: str, config: Config, results: Callable[[], tuple[Stored, Stored]]
) -> str:
    """The analysis, if any, in which subtracting an earlier report would describe fewer than `min_count` subjects."""
    before, min_count = earlier.profile.subjects if earlier.profile else {}, config.privacy.min_count
    found = overlap.too_close(before, profile.subjects, min_count)
    if found or not profile.subjects or (before and earlier.choices == choices) or not earlier.summary.rows_used:
        return found
    # Digests that are absent, or of other columns or labels, say nothing. The counts and means still do.
    main = profile.subjects.get(overlap.MAIN)
    if main and overlap.MAIN in before:
        gained = main.count - before[overlap.MAIN].count
    else:
        gained = math.ceil(abs(profile.rows_used - earlier.summary.rows_used) / profile.rows_per_subject)
    means_tell = profile.rows_per_subject == 1 and not config.model.weight_column
    close = 0 < abs(gained) < min_count and (not means_tell or could_be_the_same_subjects(*results()))
    return overlap.MAIN if close else ""


def lags(mailed: Record, profile: DataProfile, choices: str, config: Config) -> Lags:
    """What a new report must not describe. One that waits stays whole: only its owner can send it, by name."""
    before = mailed.profile or DataProfile(mailed.summary.rows_read or 0)
    if overlap.too_close(before.subjects, profile.subjects, config.privacy.min_count) or not mailed.summary.rows_used:
        return Lags()
    if before.groups:
        return lagging.lags(before.groups, mailed.lags, profile.groups, config, mailed.choices == choices)
    # An earlier release kept no groups, so any of them may have changed by one.
    same = before.subjects == profile.subjects if before.subjects else before.rows_read == profile.rows_read
    return Lags() if same else lagging.of_unknown_past(profile.groups, config)


def is_held_like(held: Record, new: Record) -> bool:
    """Whether a new report is held for no more than what the owner was told of an earlier one."""
    if not (held.held and new.held and held.profile and new.profile):
        return False
    seen, found = ({(change.kind, change.label) for change in each.data_changes} for each in (held, new))
    return found <= seen and new.copy_of in ("", held.copy_of) and not data_changes(held.profile, new.profile, ())


def copies(records: Mapping[str, Record], present: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """For each unsent report, the label of the site whose data it seems to have, or "". `present` has the labels."""
    others = [
        (name, record.site.series, version is record, signature)
        for name, record in records.items()
        for version in record.versions
        if (signature := overlap.signature(version.profile)) is not None
    ]
    for name in present.keys() & records.keys():
        record = records[name]
        released = record.copy_of and not record.held
        if record.sent_to or record.owed_to or released or (ours := overlap.signature(record.profile)) is None:
            continue
        past = replace(record, held=True).accepted
        own = overlap.likeness(ours, overlap.signature(past.profile)) if past and past.choices == record.choices else 0
        series = record.site.series
        # A site with no past may be another under a new name, so only a present twin counts against it.
        rivals = [
            (overlap.likeness(ours, theirs), other)
            for other, its_series, is_last, theirs in others
            if its_series != series and (own or (is_last and other in present))
        ]
        likeness, other = max(rivals, default=(0, name))
        is_copy = overlap.is_nearer(likeness, own) if own else likeness == 1
        yield name, present.get(other, other) if is_copy else ""


def stored_results(place: Path, last: Record, version: Record) -> Stored:
    is_last = version.stamp == last.stamp
    return _read(folder.location(place, last, RESULTS) if is_last else place / folder.HISTORY / version.stamp / RESULTS)


def _read(path: Path) -> Stored:
    with suppress(OSError, ValueError):
        return dict(json.loads(path.read_bytes()))
    return {}


def _rises(place: Path, accepted: Record) -> int:
    """From the history, for a record that did not count them."""
    paths = [path for path in place.glob(f"{folder.HISTORY}/*/{RESULTS}") if path.parent.name < accepted.stamp]
    earlier = (_read(path).get("rows", {}).get("read") for path in sorted(paths, reverse=True)[: 2 * LONG_RISE])
    counts = dict.fromkeys(filter(None, (accepted.summary.rows_read, *earlier)))
    return len(list(takewhile(lambda pair: pair[0] > pair[1], pairwise(counts))))
