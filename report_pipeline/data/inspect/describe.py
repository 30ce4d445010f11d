"""For `check`: how an input was read and put together, and how each of its columns is understood."""

from collections.abc import Iterator

import numpy as np

from report_pipeline.config.derive import sources_of
from report_pipeline.config.schema import Config
from report_pipeline.data.inspect.overview import summarise
from report_pipeline.data.prepare.assemble import assemble
from report_pipeline.data.prepare.columns import PreparedTable, prepare
from report_pipeline.data.prepare.provenance import joins_of
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import File
from report_pipeline.data.read.dispatch import naming
from report_pipeline.data.sources import Input
from report_pipeline.errors import DataError
from report_pipeline.records.dataset import DerivedColumn

WIDEST_NAME = 30
LOSSES = {"where": "kept only where {}", "blank": "no value of {} to test", "totals": "totals"}


def describe_input(input: Input, config: Config) -> str:
    with naming(input.name):
        table = assemble(input, config, config.data, every_column=True)
    try:
        prepared: PreparedTable | None = prepare(table, config, config.data)
    except DataError:
        # Loading reports the cause; the columns are listed all the same, as they help to find it.
        prepared = None
    lines = [*_files(input, table, config, prepared), *_new_columns(table, config, prepared)]
    if prepared:
        for cause, rows, _ in prepared.main.selection.dropped:
            if rows.any() or cause.cause == "where":
                lines.append(f"rows left out: {rows.sum():,} ({LOSSES[cause.cause].format(cause.detail)})")
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines) + "\n"


def _files(input: Input, table: WorkingTable, config: Config, prepared: PreparedTable | None) -> Iterator[str]:
    everyone = np.flatnonzero(prepared.subjects) if prepared else np.arange(len(table.rows))
    joins = dict(zip(table.joined, joins_of(table, everyone), strict=True))
    for file in (*table.main, *table.joined):
        yield f"{file.name or input.name}: {len(file.table.rows):,} rows, {len(file.table.columns):,} named columns"
        yield from (f"  {aspect}: {finding}" for aspect, finding in file.table.reading)
        if join := joins.get(file):
            yield (
                f"  joined by {', '.join(join.by)}: {join.matched:,} rows of the table matched and {join.unmatched:,} "
                f"did not; {join.unused:,} rows of this file matched none"
            )
        yield from _columns(file, table, config, prepared)


def _new_columns(table: WorkingTable, config: Config, prepared: PreparedTable | None) -> Iterator[str]:
    made = [column for column in table.columns.values() if column.is_derived]
    if layout := config.data.to_long:
        yield f"to_long: {len(table.rows):,} rows, one for each {layout.time}"
        yield from (f"  {name} = {', '.join(listing)}" for name, listing in layout.columns.items())
    if made:
        yield "New columns:"
    for column in made:
        yield from _columns(column.files[0], table, config, prepared)
        if prepared and (entry := prepared.derived.get(column.name)):
            yield f"    = {_definition(entry.record)}"
            if undefined := entry.count_undefined(np.arange(len(table.rows))):
                yield f"    no value in {undefined:,} rows, through a division by zero or the like"


def _columns(file: File, table: WorkingTable, config: Config, prepared: PreparedTable | None) -> Iterator[str]:
    kept = np.flatnonzero(prepared.main.selection.kept) if prepared else np.arange(len(table.rows))
    rows = np.zeros(len(file.table.rows), dtype=bool)
    rows[file.own(kept)] = True
    roles, width = _roles(config), min(max(map(len, (*file.table.columns, *table.columns))), WIDEST_NAME)
    for name, column in file.table.columns.items():
        found = summarise(name, file.table, file.request, rows, is_id=name in table.id_columns)
        in_use = name in table.columns and file in table.columns[name].files
        variable = prepared.variables.get(name) if prepared and in_use else None
        declared = file.request.declared(name)
        label = declared.label or column.label
        unit = variable.unit if variable else declared.unit or column.unit
        reference = variable.reference if variable and found.values else None
        notes = (found.summary, reference and f"reference {reference}", label and f'"{label}"', unit and f"in {unit}")
        role = "not used"
        if in_use:
            role = roles.get(name, role)
        elif file.partners is not None and any(name in entry.by.values() for entry in config.data.join):
            role = "key"
        yield f"  {name:<{width}}  {role:<9}  {'; '.join(filter(None, notes))}"


def _definition(record: DerivedColumn) -> str:
    if record.kind == "cut":
        return f"{record.definition} in bands: {', '.join(f'{level} ({span})' for level, span in record.bands)}"
    if record.kind == "value_of":
        where = f" where {' and '.join(record.conditions)}" if record.conditions else ""
        return f"{record.definition}{where}, for the same {' and '.join(record.by)}"
    return record.definition


def _roles(config: Config) -> dict[str | None, str]:
    """A column with several roles is shown under the last of these."""
    model, variations = config.model, config.sensitivity.values()
    conditions = (*config.data.where, *(condition for entry in variations for condition in entry.where))
    gathered = config.data.to_long.columns.values() if config.data.to_long else ()
    return {
        **{name: "source" for entry in config.derive.values() for name in sources_of(entry)},
        **{name: "source" for listing in gathered for name in listing},
        **{name: "key" for entry in config.data.join for name in entry.by},
        **{condition.column: "where" for condition in conditions},
        config.data.split_by: "split_by",
        **{name: key for key in model.role_columns for each in config.models for name in each.role_columns[key]},
        **dict.fromkeys(config.analysed_columns, "predictor"),
        **{name: "described" for name in config.describe if name not in config.compared_columns},
        **{name: "subgroup" for name in config.subgroups if name not in model.columns},
        **({config.period.column: "period"} if config.period else {}),
        **{each.outcome.column: "outcome" for each in config.models},
    }
