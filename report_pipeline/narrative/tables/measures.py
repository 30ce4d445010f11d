"""Each comparison's risks or rates, with their ratios."""

from collections.abc import Iterator
from dataclasses import replace

from report_pipeline.narrative import frequencies, scale
from report_pipeline.narrative.blocks import Block, Text
from report_pipeline.narrative.finding import Amount
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.tables.build import estimate, row, table, table_slots
from report_pipeline.records.estimates import Effect, Measure
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Results

COLUMNS = {
    "risk_end": "column.measure.end",
    "risk_start": "column.measure.start",
    "risk_ratio": "column.measure.ratio",
    "odds_ratio": "column.measure.odds_ratio",
    "rate_end": "column.measure.end",
    "rate_start": "column.measure.start",
    "rate_difference": "column.measure.difference",
    "rate_ratio": "column.measure.ratio",
}


def measures(results: Results, narrative: Narrative) -> Iterator[Block]:
    lines = narrative.lines if results.scale.noun and results.relations else []
    if not (names := [name for name in COLUMNS if any(line.effect.measure(name) for line in lines)]):
        return
    times = frequencies.out_of_in_tables(results)

    def cell(found: Measure | None) -> Text:
        if found is None:
            return ""
        shown = estimate(scale.of_measure(found, 1 if found.name.endswith("ratio") else times))
        return (
            replace(shown, precision=shown.precision and shown.precision / 2)
            if found.name.endswith(("start", "end"))
            else shown
        )

    rows = [row(line.label, *(cell(_measure(results, line.effect, name)) for name in names)) for line in lines]
    notes = {
        "table.measures.standardised": len(results.collinearity) > 1,
        "table.measures.steps": any(not line.effect.comparison.has_fixed_ends for line in lines),
        "table.measures.observed": any(line.effect.unbounded for line in lines),
        "table.measures.odds": "odds_ratio" in names,
    }
    values = table_slots(results) | {"per": frequencies.frequency(results, Amount(0), times, "per")}
    yield table(
        "table.measures.caption", ["column.comparison", *(COLUMNS[name] for name in names)], rows, notes, **values
    )


def _measure(results: Results, effect: Effect, name: str) -> Measure | None:
    """A level's risk or rate has the interval that the other tables give it, on its own degrees of freedom."""
    found, compared = effect.measure(name), effect.comparison
    level = {"start": compared.start, "end": compared.end}.get(name.split("_")[1])
    if not found or found.method != "delta" or is_withheld(found.ci_low) or compared.baseline:
        return found
    for mean in (mean for one in results.relations if one.predictor == compared.predictor for mean in one.means):
        if (mean.level, mean.at) == (level, compared.at) and mean.has_figure and not mean.withheld:
            low, high = (float(results.scale.in_outcome_units(limit)) for limit in mean.told[1:])
            return replace(found, ci_low=low, ci_high=high)
    return found
