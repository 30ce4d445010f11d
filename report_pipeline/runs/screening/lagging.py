"""Which groups differ too little from when they were last described in a mail, and which must be withheld with them."""

import pickle
from collections.abc import Mapping, Sequence

from report_pipeline import pipeline
from report_pipeline.config.schema import Config
from report_pipeline.records.breakdowns import PERIOD, Breakdown, Groups, Lag, Lags, Subjects
from report_pipeline.records.cover import covered
from report_pipeline.runs.screening.overlap import differing

ByMark = Mapping[str, Subjects]
# A subject weighs more in a smaller group's mean. Below this share of the largest, a difference is mostly theirs.
LEAST_SHARE = 0.4


def lags(mailed: Sequence[Groups], last: Lags, now: Sequence[Groups], config: Config, same_config: bool) -> Lags:
    """`last` are those of the report that was `mailed`."""
    least, before = config.privacy.min_count, {one.breakdown: one.by_mark for one in mailed}
    earlier = {one.breakdown: one for one in last.found}

    def lag(one: Groups, unshown: bool = False) -> Lag | None:
        return _lag(one, before.get(one.breakdown, {}), earlier.get(one.breakdown), least, same_config, unshown)

    each = {one.breakdown: lag(one) for one in now}
    # While all the events lag, no group's are shown. Counted afresh from now, they would seldom be ready together.
    events = config.model.outcome.status or config.model.outcome.column
    if each.get(Breakdown("", "analysed", events)):
        parts = (one for one in now if one.breakdown.among and one.breakdown.among[0] == events)
        each |= {key: lag(one, True) for one in parts if (key := one.breakdown).by != PERIOD and not key.analysis}
    found = tuple(filter(None, each.values()))
    # The periods that covered for a small one would give it back, were they shown exactly once it has grown.
    had_small = any(its.count < least for key, one in before.items() if key.by == PERIOD for its in one.values())
    # Past periods stay as they were, so exact figures would undo the rounding of an earlier chart.
    return Lags(found, last.rounds_chart or had_small or any(_is_charted(one.breakdown, config) for one in found))


def of_unknown_past(now: Sequence[Groups], config: Config) -> Lags:
    """Each group is withheld until it has changed enough from what it is now."""
    least = config.privacy.min_count
    found = (
        Lag(one.breakdown, one.by_mark, _uncompared(one.by_mark, one.by_mark, dict.fromkeys(one.by_mark, least), least))
        for one in now
        if len(one.by_mark) > (one.breakdown.who != "lost")
    )
    return Lags(tuple(found), bool(now and config.period))


def applied(results: bytes, lags: Lags) -> bytes:
    """A worker's task."""
    return pickle.dumps(pipeline.after_earlier_mail(pickle.loads(results), lags), pickle.HIGHEST_PROTOCOL)


def _lag(groups: Groups, before: ByMark, last: Lag | None, least: int, same_config: bool, unshown: bool) -> Lag | None:
    nobody, behind = Subjects(0, (0,) * 4 * least), last.as_described if last else {}
    now = dict.fromkeys((*before, *behind), nobody) | dict(groups.by_mark)
    changed = {name: _changed(before.get(name, nobody), its, least, same_config) for name, its in now.items()}
    if not any(changed.values()):
        return last
    described = {name: behind.get(name) or before.get(name, nobody) for name in now}
    hidden = {name for name in now if name not in behind and 0 < changed[name] < least}
    hidden |= {name for name in behind if _changed(behind[name], now[name], least, same_config=False) < least}
    hidden |= {name for name in now if unshown and changed[name]}
    if groups.breakdown.who != "lost":
        # A small group and its cover are known together, so the cover's own figures in another mail would give it back.
        hidden |= {name for name in _covered(before, least) ^ _covered(groups.by_mark, least) if not changed[name]}
    if not hidden:
        return None
    # Shown now, a group that has not changed would give the others' share of the last report's total.
    hidden |= {name for name in behind if not changed[name]}
    # The total less the rest gives the hidden groups together, so they must have changed enough between them.
    for name in sorted(now, key=lambda name: (name not in behind, now[name].count, name)):
        together = sum(changed[one] for one in hidden)
        if changed[name] and together < least and (together or hidden != behind.keys()):
            hidden.add(name)
    kept = {name: described[name] for name in sorted(hidden)}
    return Lag(groups.breakdown, kept, _uncompared(now, kept, changed, least))


def _covered(groups: ByMark, least: int) -> set[str]:
    sizes = {name: one.count for name, one in groups.items()}
    small = (name for name in sizes if sizes[name] < least)
    return covered(small, sorted(sizes, key=sizes.__getitem__), lambda its: sum(sizes[one] for one in its) < least)


def _changed(before: Subjects, now: Subjects, least: int, same_config: bool) -> int:
    """How many subjects differ, or `least` if there are many. Under another config, only the counts may tell."""
    if (count := differing(before, now)) is not None:
        return count
    return least if same_config else abs(now.count - before.count)


def _uncompared(now: ByMark, hidden: ByMark, changed: Mapping[str, int], least: int) -> tuple[str, ...]:
    """A difference between two groups of like size mixes the changes in both, which may then be enough."""
    largest = max(one.count for one in now.values())
    compared = [name for name in now if name not in hidden]
    for name in sorted(hidden, key=lambda name: (-changed[name], name)):
        mixes = all(changed[name] + changed[other] >= least for other in compared)
        if mixes and now[name].count >= LEAST_SHARE * largest:
            compared.append(name)
    return tuple(name for name in hidden if name not in compared)


def _is_charted(breakdown: Breakdown, config: Config) -> bool:
    """The periods add up to the outcome's total, which is withheld where it would give a compared group's mean."""
    if not config.period or breakdown.analysis or breakdown.who != "analysed":
        return False
    model = config.model
    compared = breakdown.by in model.predictor_columns and model.exposure in (None, breakdown.by)
    return breakdown.by == PERIOD or compared or breakdown.by == model.outcome.column
