"""Dates and durations in SPSS, Stata and SAS, which store a plain number and say in its format what it counts."""

import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from report_pipeline.data.table import Column

SAS_DAYS = (
    r"(NL)?DATE|(DDMMYY|MMDDYY|YYMMDD|YYMM|MMYY|YYQR?)[BCDNPS]?|(E|B|IS)8601DA|WEEKDAT[EX]|WORDDAT[EX]|MONYY|YYMON"
    r"|JULIAN|EURDF(DD|DE|MY|WDX|WKX)|NLDATE[LMSW]"
)
SAS_MOMENTS = r"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX)|(E|B|IS)8601(D[TNZX]|LX)|NLDATM[LMSW]?|EURDFDT"
SAS_SPANS = r"TIME|TIMEAMPM|HHMM|HOUR|MMSS|TOD|(E|B|IS)8601TM|NLTIME"
# For each format: where the count starts, or None for a duration, and the seconds in one step.
SPSS = {"[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR": ("1582-10-14", 1), "[DM]?TIME": (None, 1)}
STATA = {
    r"%-?t[cC]_?[Hh][Hh][^DdNnYy]*": (None, 0.001),
    r"%-?t[cC].*": ("1960-01-01", 0.001),
    r"%-?t?d.*": ("1960-01-01", 86_400),
}
SAS = {SAS_DAYS: ("1960-01-01", 86_400), SAS_MOMENTS: ("1960-01-01", 1), SAS_SPANS: (None, 1)}
FORMATS: dict[str, Mapping[str, tuple[str | None, float]]] = {"sav": SPSS, "dta": STATA, "sas7bdat": SAS, "xport": SAS}
STATA_PERIODS_A_YEAR = {"w": 52, "m": 12, "q": 4, "h": 2}
MOST_SECONDS = 1e12


def as_time(cells: pa.ChunkedArray, kind: str, form: str, keep_periods: bool) -> Column | None:
    """The column as dates or as hours, if its format is one of time. A week or a month becomes its first day."""
    if not (pa.types.is_floating(cells.type) or pa.types.is_integer(cells.type)):
        return None
    counts = cells.cast(pa.float64(), safe=False).to_numpy()
    if kind == "dta" and not keep_periods and (period := re.match(r"%-?t([wmqh])", form)):
        a_year = STATA_PERIODS_A_YEAR[period[1]]
        years, part = np.divmod(np.nan_to_num(counts).astype(np.int64), a_year)
        months, days = (0, 7 * part) if period[1] == "w" else (part * 12 // a_year, 0)
        starts = (np.datetime64("1960-01") + 12 * years + months).astype("datetime64[D]") + days
        return Column(pa.chunked_array([pa.array(starts, mask=np.isnan(counts))]))
    for pattern, (origin, seconds) in FORMATS[kind].items():
        if re.fullmatch(rf"(?:{pattern})[\d.]*", form if kind == "dta" else form.upper()):
            if origin is None:
                return Column(pa.chunked_array([counts * seconds / 3600]), unit="hours", is_duration=True)
            steps = np.clip(np.nan_to_num(counts) * seconds, -MOST_SECONDS, MOST_SECONDS)
            moments = np.datetime64(origin, "ms") + np.round(steps * 1000).astype(np.int64)
            moments = moments if (steps % 86_400).any() else moments.astype("datetime64[D]")
            return Column(pa.chunked_array([pa.array(moments, mask=np.isnan(counts))]))
    return None
