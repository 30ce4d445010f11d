"""Columns that the config gives no role, but that could mark a repeated subject or a centre."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from math import isqrt

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from report_pipeline.data.names import GROUPING, header_key, names_an_identifier
from report_pipeline.data.parse.cells import NUMBER_MARKERS, among, distinct, matches
from report_pipeline.data.parse.dates import DATE
from report_pipeline.data.prepare.working import WorkingTable
from report_pipeline.data.prepare.working_column import File, Positions, lined_up
from report_pipeline.data.sources import Input
from report_pipeline.data.table import Floats
from report_pipeline.records.dataset import Grouping

# How many columns are looked at, in a small table and in a large one.
MANY_COLUMNS, FEW_COLUMNS = 60, 4
SMALL_BYTES, SMALL_ROWS = 5_000_000, 50_000
# With fewer values than this, a number is a trait such as sex or grade.
FEWEST_NUMBERS = 5
MOST_BANDS = 20
SUBJECT = re.compile(r"(?i)pat|subj|participant|person|pid|animal")
PLACES = "village|town|city|community|district|county|region|province|country|farm|facility"
CENTRE = re.compile(rf"{GROUPING.pattern}|(?<![a-z])({PLACES})(?![a-z])")
# What may stand beside the word for a unit, as in study_site or clinic_name.
FILLER = re.compile(r"(?i)study|trial|home|gp|name|code|number|num|no|nr|[\W\d_]")
TRAIT = re.compile(r"(?i).[\W_](class|band|category|cat|grade|stage|level|score|quintile|decile|days|years|count)$")
WHOLE_NUMBER = r"^[-+]?\d{1,15}([.,]0*)?$"
FRACTION = r"^[-+]?\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?$"


def spare_columns_for(sources: Sequence[object]) -> int:
    """How many unrequested columns to keep of these inputs or data frames."""
    if not all(isinstance(source, Input) for source in sources):
        return MANY_COLUMNS if len(getattr(sources[0], "index", ())) <= SMALL_ROWS else FEW_COLUMNS
    with suppress(OSError):
        sizes = [source.path.stat().st_size for source in sources if isinstance(source, Input) and source.path]
        if sizes and sum(sizes) <= SMALL_BYTES:
            return MANY_COLUMNS
    return FEW_COLUMNS


def candidate_groupings(table: WorkingTable, keys: Collection[str], taken: Collection[str]) -> dict[str, Grouping]:
    """Anonymous codes by column. `keys` were read for joining and the like; `taken` have a part in some model."""
    sources: dict[str, tuple[list[pa.ChunkedArray], tuple[File, ...]]] = {}
    for name in keys:
        files = table.columns[name].files
        if name in files[0].table.columns:
            sources[name] = [file.table.columns[name].cells for file in files], files
    for files in (table.main, *((file,) for file in table.joined)):
        for name in files[0].table.spare:
            if all(name in file.table.spare for file in files):
                sources.setdefault(name, ([file.table.spare[name] for file in files], files))
    named = set(map(header_key, taken))
    found = {}
    for name, (cells, files) in sources.items():
        with suppress(pa.ArrowException):
            wanted = header_key(name) not in named and not TRAIT.search(name) and _holds_labels(cells[0])
            if wanted and (grouping := _grouping(lined_up(cells, files), name)):
                found[name] = grouping
    return found


def groupings_of_rows(groupings: Mapping[str, Grouping], kept: Positions | slice) -> dict[str, Grouping]:
    """Those that still make groups in these rows, with codes that owe nothing to the other rows."""
    found = {}
    for name, grouping in groupings.items():
        codes, groups = pd.factorize(grouping.codes[kept], sort=grouping.kind != "text")
        if (FEWEST_NUMBERS if grouping.kind == "number" else 2) <= len(groups) < np.count_nonzero(codes >= 0):
            found[name] = Grouping(np.where(codes < 0, np.nan, codes), grouping.kind)
    return found


def is_banding(grouping: Grouping, outcome: Floats) -> bool:
    """Whether the groups are only the outcome in bands, as a BMI's class is. Their rows are alike by definition."""
    known = np.flatnonzero(~np.isnan(grouping.codes + outcome))
    known = known[:: len(known) // SMALL_ROWS + 1]
    ranges = pd.Series(outcome[known]).groupby(grouping.codes[known]).agg(["min", "max"]).sort_values(["min", "max"])
    gaps = ranges["min"].to_numpy()[1:] - ranges["max"].to_numpy()[:-1]
    # A column that is named like a centre may hold ones that lie far apart, whereas bands touch.
    width = (ranges["max"] - ranges["min"]).mean()
    widest = width / 2 if grouping.kind in ("centre", "subject") else np.inf
    # Bands of a rounded value overlap a little.
    return len(ranges) <= MOST_BANDS and bool(((gaps >= -width / 20) & (gaps <= widest)).all())


def _holds_labels(cells: pa.ChunkedArray) -> bool:
    """Whole numbers or words, by the first cells; dates and fractions measure something."""
    texts = pc.unique(cells[:200]).cast(pa.string()).drop_null()
    return not pa.types.is_temporal(cells.type) and 2 * matches(texts, f"{FRACTION}|{DATE}").sum() <= len(texts) // 2


def _grouping(cells: pa.ChunkedArray, name: str) -> Grouping | None:
    # If a tenth of the rows are in pairs, a sample of this size holds 20 of them; a serial number costs no more.
    if (size := 20 * isqrt(len(cells))) < len(cells) // 4:
        # Chunk by chunk, as taking from the whole would first copy it.
        rng = np.random.default_rng(0)
        draws = [rng.choice(len(chunk), len(chunk) * size // len(cells), replace=False) for chunk in cells.chunks]
        sample = pa.chunked_array([chunk.take(draw) for chunk, draw in zip(cells.chunks, draws, strict=True)])
        if len(pc.unique(sample)) == len(sample):
            return None
    words = distinct(cells)
    blank = among(words.texts, NUMBER_MARKERS)
    if numeric := bool((matches(words.texts, WHOLE_NUMBER) | blank).all()):
        digits = pc.replace_substring_regex(pc.if_else(blank, "0", words.texts), "[.,]0*$", "")
        ranks = np.unique(digits.cast(pa.float64()).to_numpy(), return_inverse=True)[1]
    elif matches(words.texts, FRACTION).any() and matches(words.texts, f"{FRACTION}|{WHOLE_NUMBER}").mean() > 0.5:
        return None
    else:
        ranks = pc.dictionary_encode(pc.utf8_lower(words.texts)).indices.to_numpy()
    codes = np.where(blank, np.nan, ranks)[words.positions]
    # The name site_id is that of a centre, record_id that of a subject, and hospital_days that of neither.
    if names_an_identifier(name) or (CENTRE.search(name) and not FILLER.sub("", CENTRE.sub("", name))):
        return Grouping(codes, "centre" if CENTRE.search(name) and not SUBJECT.search(name) else "subject")
    return Grouping(codes, "number" if numeric else "text")
