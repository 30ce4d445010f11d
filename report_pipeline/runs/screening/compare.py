"""Compares a data set's profile with that of its last accepted report.

A change counts only if it is both large and beyond chance, taking the two exports for independent samples. That is
the noisiest ordinary case; an export that grows week by week moves far less. The tests are written out because this
runs in the main process, which loads no statistics library.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterator
from statistics import NormalDist

from report_pipeline.data.site_files import without_dates
from report_pipeline.records.profile import ColumnProfile, DataChange, DataProfile, Moments
from report_pipeline.runs.screening.overlap import MOSTLY_THE_SAME, likeness, signature

FAR_FEWER, DOUBLED = 2 / 3, 1.8
# Miles to kilometres and g/dl to mmol/l of haemoglobin, both 1.61, are about the smallest changes of unit.
NEW_SCALE = 1.5
# An export that has been growing may lose a few rows to corrections, and no more.
LONG_RISE, MOST_ROWS_LOST, MOST_SHARE_LOST = 3, 5, 0.05
MISSING_JUMP = 0.1
OLDER_BY_SECONDS = 24 * 3600
# Chances of a false alarm, which must come to under 1%. That for the variables is shared among them.
ROWS_ALPHA, VARIABLES_ALPHA = 0.004, 0.001
# Only a variable that kept to a narrow band can be seen to have left it. The bands are of logs.
NARROW_BAND, MIXED_BAND, MIXED_RATIO, FEWEST_FOR_BAND = math.log(4), math.log(3), 3, 30


def data_changes(
    before: DataProfile, after: DataProfile, past_digests: Collection[str], rises: int = 0
) -> tuple[DataChange, ...]:
    """What is suspect, the most telling first.

    `past_digests` are of the rows of every accepted report, and `rises` is how many in a row have grown.
    """
    if after.input_digest == before.input_digest or after.rows_digest == before.rows_digest:
        return ()  # whatever differs comes from the config
    if after.rows_digest in past_digests:
        return (DataChange("restored"),)
    shared = [(before.columns[name], column) for name, column in after.columns.items() if name in before.columns]
    limit = _z_limit(VARIABLES_ALPHA / max(len(shared), 1))
    found = [*_absent_parts(before, after), *_row_changes(before, after, shared, rises)]
    for old, new in shared:
        found += _scale_changes(old, new, limit)
        if before.conditions == after.conditions and _missing_jumped(before, after, old, new, limit):
            found.append(
                DataChange("missing", new.label, old.missing / before.rows_kept, new.missing / after.rows_kept)
            )
    dates_fell = any(old.days and new.days and _z(old.days, new.days) < -limit for old, new in shared)
    if dates_fell or (before.modified and after.modified and after.modified < before.modified - OLDER_BY_SECONDS):
        found.append(DataChange("older"))
    return tuple(found)


def _absent_parts(before: DataProfile, after: DataProfile) -> Iterator[DataChange]:
    """A file that has given way to one of a later date is not absent."""
    lost = Counter(map(without_dates, before.parts)) - Counter(map(without_dates, after.parts))
    for name, part in before.parts.items():
        if part.expected and name not in after.parts and lost[without_dates(name)]:
            yield DataChange("absent", name)


def _row_changes(
    before: DataProfile, after: DataProfile, shared: list[tuple[ColumnProfile, ColumnProfile]], rises: int
) -> Iterator[DataChange]:
    """Counts of subjects are taken to be Poisson."""
    # A report without figures stored no count.
    counts = [(before.rows_read, after.rows_read)] if before.rows_read else []
    if before.conditions == after.conditions:
        counts.append((before.rows_kept, after.rows_kept))
    means = [(old.log_size.mean, new.log_size.mean) for old, new in shared if old.log_size and new.log_size]
    same_means = len(means) > 1 and all(old == new for old, new in means)
    for old, new in counts:
        clear = abs(new - old) > _z_limit(ROWS_ALPHA) * math.sqrt((old + new) * before.rows_per_subject)
        appended_twice = new == 2 * old and same_means
        # Fresh samples and rolling windows fall now and then, so two signs of an export that only grows are needed.
        signs = clear + (rises >= LONG_RISE) + (likeness(signature(before), signature(after)) >= MOSTLY_THE_SAME)
        shrank = rises and signs >= 2 and old - new > max(MOST_ROWS_LOST, MOST_SHARE_LOST * old)
        if appended_twice or shrank or (clear and not FAR_FEWER * old < new < DOUBLED * old):
            yield DataChange("fewer" if new < old else "doubled", before=old, after=new)
            return


def _scale_changes(old: ColumnProfile, new: ColumnProfile, limit: float) -> Iterator[DataChange]:
    before, after = old.log_size, new.log_size
    # A unit that was changed in the config is one that the analyst knows of.
    if not (before and after) or old.unit != new.unit:
        return
    shift = after.mean - before.mean
    narrow = 0 < before.band < NARROW_BAND and min(before.subjects, after.subjects) >= FEWEST_FOR_BAND
    if narrow and after.band > max(MIXED_BAND, MIXED_RATIO * before.band):
        yield DataChange("mixed", new.label)
    elif abs(shift) > math.log(NEW_SCALE) and abs(_z(before, after)) > limit:
        yield DataChange("larger" if shift > 0 else "smaller", new.label, after=math.exp(abs(shift)))


def _missing_jumped(
    before: DataProfile, after: DataProfile, old: ColumnProfile, new: ColumnProfile, limit: float
) -> bool:
    """The likelihood-ratio test of two proportions."""
    if new.missing / after.rows_kept - old.missing / before.rows_kept <= MISSING_JUMP:
        return False
    apart = _log_likelihood(old.missing, before.rows_kept) + _log_likelihood(new.missing, after.rows_kept)
    together = _log_likelihood(old.missing + new.missing, before.rows_kept + after.rows_kept)
    return 2 * (apart - together) / before.rows_per_subject > limit**2


def _log_likelihood(missing: int, rows: int) -> float:
    return sum(count * math.log(count / rows) for count in (missing, rows - missing) if count)


def _z(before: Moments, after: Moments) -> float:
    """Student's two-sample t, as the normal deviate with about the same tail area."""
    df = before.subjects + after.subjects - 2
    pooled = ((before.subjects - 1) * before.sd**2 + (after.subjects - 1) * after.sd**2) / df
    shift = after.mean - before.mean
    if not pooled:
        return math.copysign(math.inf, shift) if shift else 0.0
    t_squared = shift**2 / (pooled * (1 / before.subjects + 1 / after.subjects))
    return math.copysign(math.sqrt((df - 0.5) * math.log1p(t_squared / df)), shift)


def _z_limit(alpha: float) -> float:
    return NormalDist().inv_cdf(1 - alpha / 2)
