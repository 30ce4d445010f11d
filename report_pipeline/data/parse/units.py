"""Units in the cells, and whether the file's unit and the config's are the same."""

import unicodedata
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.config.terms import as_typed
from report_pipeline.data.parse.cells import Distinct, matches, to_mask
from report_pipeline.data.parse.numbers import SIGN, without_noise, written_numbers
from report_pipeline.data.parse.values import Rules, Values, faults_at, faults_in
from report_pipeline.data.table import Column, Mask
from report_pipeline.errors import private

# One word, or a compound such as mm Hg, mL/min/1.73m2 or x10^9/L.
UNIT = (
    r"(?:[%$€£¥°]|\pL)[\pL/%°²³]*[23]?|[mc]m (?:Hg|H2O)|(?:\pL+|[x×*] ?10[\^*eE]?\pN+)/\pN*\pL[\pL\pN/.^]*(?: m[2²])?"
)
WITH_UNIT = (
    rf"^(?P<sign>{SIGN}?)(?P<before>[$€£¥]?) ?(?P<number>{SIGN}?[\d.,](?:[\d.,' \xa0]*\d)?)[ \xa0]?(?P<after>{UNIT})?$"
)
ACCOUNTING_LOSS = r"^\(([$€£¥] ?[\d.,]+)\)$"
DURATION = r"^(?P<sign>-?)(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?$"
SECONDS = {"ms": 0.001, "s": 1, "min": 60, "h": 3600, "d": 86_400, "wk": 604_800}
# Commas part the units.
SPELLINGS = """
    ms msec millisecond, s sec second, min minute, h hr hour, d day, wk week, mo month, y yr year,
    % percent pct percentagepoint pp, $ usd dollar, € eur euro, £ gbp, ¥ jpy yen,
    °c c degc celsius, °f f degf fahrenheit, mmhg torr, kpa, bpm beats/min /min,
    kg kilo kilogram, g gram, mg milligram, μg ug mcg microgram, lb pound, m metre meter, cm centimetre centimeter,
    mm millimetre millimeter, km kilometre kilometer, in inch inches, ft foot feet, l litre liter,
    ml millilitre milliliter cc, mg/dl, g/dl, g/l, mg/l, mmol/l, μmol/l umol/l, mmol/mol
"""
KNOWN_UNITS = {spelling: unit.split()[0] for unit in SPELLINGS.split(",") for spelling in unit.split()}


def unit_key(unit: str) -> str:
    """The same text for every spelling of a unit."""
    key = "".join(unicodedata.normalize("NFKC", unit).casefold().split()).replace("^", "").rstrip(".")
    return KNOWN_UNITS.get(key) or KNOWN_UNITS.get(key.removesuffix("s"), key.replace("μ", "u").replace("×", "x"))


def are_known_units(*units: str) -> bool:
    """What stands under a header may be no unit at all, so only a familiar one counts against another."""
    return all(unit_key(unit) in KNOWN_UNITS.values() for unit in units)


def split_units(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    """The number and the unit of "72 kg", "$1,200" or "45%"; both are null for any other text."""
    parts = pc.extract_regex(pc.replace_substring_regex(texts, ACCOUNTING_LOSS, r"-\1"), WITH_UNIT)
    sign, before, number, after = parts.flatten()
    return pc.binary_join_element_wise(sign, number, ""), pc.binary_join_element_wise(before, after, "")


def numbers_in(unit: str, words: Distinct, filled: Mask, rules: Rules) -> Values:
    """Read the texts that are in this unit or have none. One in another unit is a fault."""
    numbers, units = split_units(words.texts)
    has_unit = matches(units, ".") & filled
    spellings = [found for found in pc.unique(units.filter(has_unit)).to_pylist() if unit_key(found) == unit_key(unit)]
    same = to_mask(pc.is_in(units, pa.array(spellings, pa.string())))
    stripped = Distinct(pc.if_else(same, numbers, words.texts), words.positions)
    other = has_unit & ~same
    values = written_numbers(stripped, filled & ~other, rules, unit)
    faults = faults_at(other, words.positions, "is not a number in the unit of the others. Convert it in the file.")
    if unit_key(unit) == "%" and same.any():
        fractions = (filled & ~has_unit)[words.positions] & (np.abs(values.data) <= 1) & (values.data != 0)
        question = "stands among percentages, so it could be a fraction or a percentage. Write it with its % sign."
        faults += faults_in(fractions, question)
    return values.with_faults(faults)


def written_durations(words: Distinct, filled: Mask, rules: Rules) -> Values:
    """Texts such as 39:27:00, in hours."""
    sign, *fields = pc.extract_regex(words.texts, DURATION).flatten()
    hours, minutes, seconds = (
        pc.utf8_lpad(field, 1, "0").cast(pa.float64()).to_numpy(zero_copy_only=False) for field in fields
    )
    spans = np.where(matches(sign, "-"), -1, 1) * (3600 * hours + 60 * minutes + seconds) / 3600
    unclear = matches(fields[2], "^$") & filled & (unit_key(rules.declared.unit or "") not in ("h", "d", "wk"))
    question = (
        f"could be hours and minutes, or minutes and seconds. Set {rules.setting('unit: hours')} for the first; "
        "or write all three parts, as in 0:07:45."
    )

    def unreadable(cells: str) -> str:
        return f"is not a duration like the others. {rules.declare_missing(cells)}If it is one, write it as 1:30:00."

    faults = faults_at(filled & np.isnan(spans), words.positions, unreadable)
    faults += faults_at(unclear, words.positions, question)
    data = np.where(filled, spans, np.nan)[words.positions]
    return Values("numeric", data, unit="hours", faults=faults, is_duration=True)


def in_declared_unit(values: Values, column: Column, rules: Rules) -> Values:
    """Convert a duration to the config's unit. Any other number whose file gives another unit is a fault."""
    found, declared = values.unit or column.unit, rules.declared.unit
    if not found or not declared or unit_key(found) == unit_key(declared):
        return values
    ours, theirs = unit_key(declared), unit_key(found)
    is_duration = values.is_duration or column.is_duration
    if is_duration and ours in SECONDS:
        return replace(values, data=without_noise(values.data * SECONDS[theirs] / SECONDS[ours]), unit=declared)
    if not (values.unit or is_duration or are_known_units(declared, found)):
        return values
    # A unit that we know is no one's data.
    shown = as_typed(found) if theirs in KNOWN_UNITS else private(as_typed(found))
    question = (
        f"is in {shown}, but the config says {declared}. Set {rules.setting(f'unit: {shown}')}, with any per, "
        "meaningful_difference and limits in that unit; or convert the column with `derive`."
    )
    return values.with_faults(faults_in(values.present, question))
