"""From the rows read to the rows used; in a trial, by arm."""

from collections.abc import Iterator, Mapping, Sequence

from report_pipeline.narrative.blocks import Block, Paragraph, Row
from report_pipeline.narrative.counts import subjects_noun
from report_pipeline.narrative.finding import Finding, Keys, finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import count, row, table
from report_pipeline.records.dataset import Source
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

MOST_ARMS, MOST_FILES = 8, 12
CAUSES = Keys(
    "row.left_out.where",
    "row.left_out.blank",
    "row.left_out.missing",
    "row.left_out.totals",
    "row.left_out.zero_weight",
)


def flow(results: Results, narrative: Narrative) -> Iterator[Block]:
    rows, source = results.rows, results.provenance.source
    randomised = results.described_as("randomised")
    arms = [str(arm.level) for arm in randomised if len(randomised) <= MOST_ARMS]
    prepared = list(_preparation(source))
    if not (rows.exclusions or arms or source.stacked):
        yield Paragraph([finding("table.flow.all_used", read=rows.read), *prepared])
        return

    def step(label: Finding, total: int, by_arm: Mapping[str, int | None], indented: bool = False) -> Row:
        return row(label, *(count(by_arm.get(arm, 0)) for arm in arms), count(total), indented=indented)

    used = {str(group.level): group.n for group in results.described_as("analysed")[1:]}
    losses = [dict(one.by_level) for one in rows.exclusions]
    read = {arm: _total([used.get(arm, 0), *(lost.get(arm, 0) for lost in losses)]) for arm in arms}
    once_each = bool(arms) and [arm.n for arm in randomised] == list(read.values())
    steps = [step(finding("row.read/trial" if once_each else "row.read", source=source.name), rows.read, read)]
    if not arms and len(source.stacked) <= MOST_FILES:
        steps += [row(finding("row.file", name=one.name), count(one.rows), indented=True) for one in source.stacked]
    for one, lost in zip(rows.exclusions, losses, strict=True):
        steps.append(step(finding(CAUSES(one.cause), detail=one.detail), one.rows, lost, indented=True))
    steps.append(step(finding("row.used/trial" if once_each else "row.used"), rows.used, used))
    if arms and not once_each:
        steps += _subjects(results)
    notes = {
        "table.by_arm.first" if arms else "table.flow.first": len(rows.exclusions) > 1,
        "table.by_arm.no_arm": arms and _total(list(read.values())) not in (None, rows.read),
    }
    by_arm = (finding("column.arm", level=arm) for arm in arms)
    columns = ["column.step", *by_arm, "column.total" if arms else "column.rows"]
    yield table("table.by_arm.caption" if arms else "table.flow.caption", columns, steps, notes, *prepared)


def _subjects(results: Results) -> Iterator[Row]:
    """Where a subject has several rows, a trial's readers need the same steps in subjects."""
    arms = results.described_as("randomised")
    steps = {"row.subjects.randomised": "n", "row.subjects.eligible": "eligible", "row.subjects.analysed": "analysed"}
    yield row(finding("row.subjects.heading", who=subjects_noun(results)))
    for key, name in steps.items():
        counts = [arm.of(None, name) for arm in arms]
        if name != "eligible" or counts != [arm.n for arm in arms]:
            yield row(finding(key), *map(count, counts), count(_total(counts)), indented=True)


def _total(counts: Sequence[int | None]) -> int | None:
    """A sum would give away a part that is withheld."""
    return None if any(one is None or is_withheld(one) for one in counts) else sum(filter(None, counts))


def _preparation(source: Source) -> Iterator[Finding]:
    for join in source.joins:
        values = {"name": join.name, "by": join.by, "matched": count(join.matched), "unmatched": count(join.unmatched)}
        yield Finding("table.flow.join.all" if join.unmatched == 0 else "table.flow.join.some", values)
        if join.unused:
            yield finding("table.flow.join.unused", unused=join.unused, count=join.joined_rows)
    if source.times > 1:
        yield finding("methods.to_long", times=source.times)
    for column in source.derived:
        if column.undefined:
            yield finding("table.flow.undefined", label=column.label, count=column.undefined)
