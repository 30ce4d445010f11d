"""Who gets which report. A key that could mean two sites sends to neither."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from report_pipeline.config.schema import Config
from report_pipeline.records.listing import Report
from report_pipeline.runs.plain_text import one_line
from report_pipeline.runs.store.record import ALL_SITES, Site


@dataclass(frozen=True)
class Routing:
    """The mappings are by the name of a report's folder."""

    keys: Mapping[str, str | None]
    """The shortest key of `to_by_group` that means this report alone; None for a file whose groups are not known."""
    recipients: Mapping[str, tuple[str, ...]]
    faults: tuple[str, ...] = ()
    by_group: bool = False

    def unaddressed(self, reports: Sequence[Report]) -> list[str]:
        return [
            one_line(f"{report.label} has no recipient. ")
            + one_line(f"Add the key '{report.group}' to deliver.to_by_group." if report.group else "Add deliver.to.")
            for report in reports
            if self.by_group and report.summary and not self.recipients[report.name]
        ]


def route(config: Config, sites: Mapping[str, Site], known: Mapping[str, Site]) -> Routing:
    """`sites` are this run's, and `known` all that ever had a folder.

    A site that has left the data still claims its keys, lest its address get a namesake's report in a week when its own
    file is late. Last week's file of a dated series claims none.
    """
    current = {site.series for site in sites.values()}
    absent = {name: site for name, site in known.items() if site.series not in current}
    candidates = {
        name: _keys(name, site, bool(config.data.split_by)) for name, site in sorted((absent | dict(sites)).items())
    }
    meanings: dict[str, list[str]] = {}
    for name, its_keys in candidates.items():
        for key in its_keys:
            meanings.setdefault(key, []).append(name)
    keys = {name: next((key for key in its if meanings[key] == [name]), None) for name, its in candidates.items()}
    if (deliver := config.deliver) is None:
        return Routing(keys, dict.fromkeys(sites, ()))

    own: dict[str, list[str]] = {name: [] for name in sites}
    faults = []
    for key, addresses in deliver.to_by_group.items():
        meant = meanings.get(key, [])
        if not own.keys() & meant:
            # The nearest name is not offered: it would be another site's.
            if all(candidates[name] or site == ALL_SITES for name, site in sites.items()):
                faults.append(f"no report is for '{key}', so nothing goes to it. `check` lists each report's key.")
        elif len(meant) > 1:
            choices = " or ".join(f"'{keys[name]}'" + ("" if name in sites else " (now absent)") for name in meant)
            faults.append(f"'{key}' could mean more than one report, so nothing goes to it. Write {choices}.")
        else:
            own[meant[0]] += addresses
    recipients = {name: tuple(dict.fromkeys((*addresses, *deliver.to))) for name, addresses in own.items()}
    explained = tuple(one_line(f"deliver.to_by_group: {fault}") for fault in faults)
    return Routing(keys, recipients, explained, bool(deliver.to_by_group))


def _keys(name: str, site: Site, split: bool) -> list[str]:
    """Every key that means a site, from the shortest: its group, its file's stem, more and more of the path."""
    if site == ALL_SITES:
        return []  # it tells of every site, so no group's address may have it
    parts = PurePosixPath(site.source).parts
    files = [site.stem, *("/".join(parts[-length:]) for length in range(2, len(parts) + 1))]
    if site.group is None:
        return [] if split else list(dict.fromkeys([*files, name]))
    return list(dict.fromkeys([site.group, *(f"{file}/{site.group}" for file in files), name]))
