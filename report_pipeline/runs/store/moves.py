"""When two paths are the same source. A name alone proves nothing: every hospital's export may be visits.csv."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import PurePosixPath

from report_pipeline.runs.store.record import Site
from report_pipeline.runs.store.run_files import Origin


def moved_files(files: Collection[Site], origins: Sequence[Origin], digest: Callable[[Site], str]) -> dict[str, Site]:
    """For each source that has gone, the new file of its stem that is in the same folder or has the same bytes."""
    known, present = {origin.site.file for origin in origins}, set(files)
    pairs = {
        (origin.site.source, file)
        for origin in origins
        if origin.site.file not in present
        for file in present - known
        if file.stem == origin.site.stem
        and (_folder(file) == _folder(origin.site) or digest(file) == origin.file_digest != "")
    }
    uses = Counter(each for pair in pairs for each in pair)
    return {source: file for source, file in pairs if uses[source] == uses[file] == 1}


def _folder(site: Site) -> PurePosixPath:
    return PurePosixPath(site.source).parent
