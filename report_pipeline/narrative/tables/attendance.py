"""The subjects seen at each visit."""

from collections.abc import Iterator

from report_pipeline.narrative.blocks import Block
from report_pipeline.narrative.counts import subjects_noun
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, row, table
from report_pipeline.narrative.visits import visit_label
from report_pipeline.records.results import Results


def attendance(results: Results, narrative: Narrative) -> Iterator[Block]:
    if (found := results.attendance) is None:
        return
    groups = [finding("column.arm", level=level) for level in found.groups] or [finding("column.total")]
    rows = [row(visit_label(results, visit), *map(count, visit.seen)) for visit in found.visits]
    notes = {"visits.table.stretches" if found.visits[0].until is not None else "visits.table.counted": True}
    values = {"time": results.variables[found.time], "who": subjects_noun(results)}
    yield table("visits.table.caption", ["visits.table.time", *groups], rows, notes, **values)
