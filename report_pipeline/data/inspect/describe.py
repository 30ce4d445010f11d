"""For `check`: how an input was read and how each of its columns is understood."""

from dataclasses import replace

import numpy as np

from report_pipeline.config.schema import Config
from report_pipeline.data.inspect.overview import survey
from report_pipeline.data.prepare.columns import prepare
from report_pipeline.data.read.dispatch import naming, read_table
from report_pipeline.data.sources import Input
from report_pipeline.data.table import request_for
from report_pipeline.errors import DataError

WIDEST_NAME = 30


def describe_input(input: Input, config: Config) -> str:
    request = replace(request_for(config, config.data), every_column=True)
    with naming(input.name):
        table = read_table(input, request)
    lines = [f"{input.name}: {len(table.rows):,} rows, {len(table.columns):,} named columns"]
    lines += [f"  {aspect}: {finding}" for aspect, finding in table.reading]
    try:
        prepared = prepare(table, config, request)
    except DataError:
        # Loading reports the cause; the columns are listed all the same, as they help to find it.
        kept, variables = np.ones(len(table.rows), dtype=bool), {}
    else:
        kept, variables = prepared.kept, dict(prepared.variables)
        for cause, rows, _ in prepared.dropped:
            if rows.any() or cause.detail:
                why = f"kept only where {cause.detail}" if cause.detail else "totals"
                lines.append(f"  rows left out: {rows.sum():,} ({why})")

    roles = _roles(config)
    width = min(max(map(len, table.columns)), WIDEST_NAME)
    for name, column in table.columns.items():
        found = survey(name, table, request, kept, is_id=name == config.model.id)
        declared, variable = request.declared(name), variables.get(name)
        label, unit = declared.label or column.label, variable.unit if variable else declared.unit or column.unit
        reference = variable.reference if variable and found.values else None
        notes = (found.summary, reference and f"reference {reference}", label and f'"{label}"', unit and f"in {unit}")
        lines.append(f"  {name:<{width}}  {roles.get(name, 'not used'):<9}  {'; '.join(filter(None, notes))}")
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines) + "\n"


def _roles(config: Config) -> dict[str | None, str]:
    """A column with several roles is shown under the last of these."""
    model = config.model
    return {
        **{condition.column: "where" for condition in config.data.where},
        config.data.split_by: "split_by",
        model.order_by: "order_by",
        model.cluster: "cluster",
        model.id: "id",
        **dict.fromkeys(config.analysed_columns, "predictor"),
        model.outcome.column: "outcome",
    }
