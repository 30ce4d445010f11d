"""Dependence within the groups of a column that the config does not declare as a cluster.

Where the rows are independent, the clustered variance over the plain one is about a chi-square over its degrees of
freedom, which says how much wider an interval can be by chance. Less evidence is asked of a likelier grouping.
"""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple

import numpy as np
from scipy import special

from report_pipeline.checks.context import CheckContext
from report_pipeline.checks.independence.declared_groups import FEW_CLUSTERS
from report_pipeline.checks.spec import judged
from report_pipeline.config.terms import as_typed
from report_pipeline.diagnostics.dependence import intraclass_correlation, shares_in, within
from report_pipeline.model import Array, inference
from report_pipeline.model.design.groups import extremes_by_group, share_varying
from report_pipeline.records.checks import Check, Refit
from report_pipeline.records.estimates import Effect, Inference

# An interval that should be this many times wider misses 7.5% of the time.
WIDER = 1.1
# By how many of these hold: the column names units, or sets the predictor; the predictor goes by group.
EVIDENCE = (0.003, 0.02, 0.05)
# Where the clustered interval takes in zero and the plain one does not.
LENIENCE = 3
# The share of a predictor's variance that lies between groups, beyond chance.
GOES_BY_GROUP = 0.15
# A column with no telling name and fewer groups is a trait, such as a diagnosis, unless it sets the predictor.
FEWEST_UNNAMED, FEWEST_SETTING = 10, 5
TREND_EVIDENCE = 0.01


class Undeclared(NamedTuple):
    reason: Literal["undeclared_groups", "undeclared_harmlessly"]
    clusters: int
    column: str
    entry: str
    rows: int
    correlation: float
    understated: Annotated[float | None, "undeclared_groups"] = None


class Candidate(NamedTuple):
    column: str
    codes: Array
    known: bool
    """Whether its name, or the layout of a panel, says that its groups are units such as subjects or centres."""


def in_candidate_groupings(context: CheckContext) -> Check | None:
    candidates = list(_candidates(context))
    if not candidates:
        return None
    changed = []
    for candidate, (ratio, df, effect) in zip(candidates, _most_exposed(context, candidates), strict=True):
        evidence = _evidence_needed(context, candidate, effect, candidates)
        # The clustered interval is costly, and only with few groups can it be wider when this rough ratio is not.
        if evidence and (ratio > WIDER or evidence == 1):
            refit = _both_intervals(context, candidate.column, effect)
            if wider := _wider(refit.main[0].reported, refit.changed[0].reported, df, evidence):
                changed.append((candidate.known, wider, _found(context, candidate), refit))
    if changed:
        _, wider, found, refit = max(changed, key=lambda each: each[:2])
        variant = "few" if found.clusters < FEW_CLUSTERS else ""
        return judged("warning", found._replace(understated=wider - 1), refit, variant)
    subjects = {column for column, (_, kind) in context.groupings.items() if kind == "subject"}
    repeated = next((each for each in candidates if each.column in subjects), None)
    return judged("note", _found(context, repeated)._replace(reason="undeclared_harmlessly")) if repeated else None


def _found(context: CheckContext, candidate: Candidate) -> Undeclared:
    column, count = candidate.column, int(candidate.codes.max()) + 1
    correlation = intraclass_correlation(candidate.codes, context.fit.working.residuals)
    return Undeclared("undeclared_groups", count, column, as_typed(column), context.rows, correlation)


def _candidates(context: CheckContext) -> Iterator[Candidate]:
    """Unused columns and categorical predictors, whose groups hold any declared clusters whole."""
    sample = context.fit.sample
    factors = {
        name: (sample.columns[name].astype(int), "text") for name in context.fit.design.bases if _levels(context, name)
    }
    for column, (codes, kind) in (context.groupings | factors).items():
        count = int(codes.max()) + 1
        if (kind != "centre" and count < FEWEST_SETTING) or count == len(sample):
            continue
        if sample.clusters is not None and (count > sample.clusters.max() or share_varying(sample.clusters, codes)):
            continue
        if kind in ("centre", "subject"):
            yield Candidate(column, codes, True)
        elif not (kind == "number" and _is_measurement(context, codes)) and not _is_banding(context, codes):
            yield Candidate(column, codes, _is_panel(context, codes))


def _levels(context: CheckContext, column: str) -> int:
    return len(context.variable(column).levels)


def _is_measurement(context: CheckContext, codes: Array) -> bool:
    """The residuals change smoothly along a measurement, and by jumps along numbers that only name groups."""
    roots = np.sqrt(np.bincount(codes))
    means = np.bincount(codes, context.fit.working.residuals) / roots
    line = np.linalg.qr(np.vander(np.linspace(-1, 1, len(roots)), 3, increasing=True) * roots[:, None]).Q.T @ means
    df, left = len(roots) - 3, max(means @ means - line @ line, 1e-300)
    return inference.f_p_value(line[1:] @ line[1:] / 2 / (left / df), 2, df) < TREND_EVIDENCE


def _is_banding(context: CheckContext, codes: Array) -> bool:
    """Whether the groups only cut one of the model's numbers into bands."""
    for column, values in context.fit.sample.columns.items():
        if not _levels(context, column) and context.fit.sample.profile(column).distinct > 2 * (codes.max() + 1):
            lows, highs = extremes_by_group(codes, values)
            if np.all(np.sort(lows)[1:] >= np.sort(highs)[:-1]):
                return True
    return False


def _is_panel(context: CheckContext, codes: Array) -> bool:
    """Whether the groups have one row each at most values of a predictor, such as the year or the visit."""
    sample = context.fit.sample
    for column in context.fit.design.bases:
        times = _levels(context, column) or sample.profile(column).distinct
        crossed = len(sample) <= times * (codes.max() + 1) <= 2 * len(sample)
        if crossed and len(np.unique(codes + 1j * sample.columns[column])) == len(sample):
            return True
    return False


def _most_exposed(context: CheckContext, candidates: list[Candidate]) -> list[tuple[float, float, Effect]]:
    """For each, the effect whose variance grows most when its scores are summed by group.

    That is the ratio, its degrees of freedom by the scores' own sizes, and the effect.
    """
    working, declared = context.fit.working, context.fit.sample.clusters
    worst = [(0.0, 1.0, context.effects[0])] * len(candidates)
    members = slice(None) if declared is None else np.unique(declared, return_index=True)[1]
    for effect, direction in context.measured.some_effects:
        scores = shares_in(working, direction) * working.residuals
        scores = scores if declared is None else np.bincount(declared, scores).astype(float)
        scores /= max(_squares(scores) ** 0.5, 1e-150)
        for place, codes in enumerate(candidate.codes[members] for candidate in candidates):
            if (ratio := _squares(np.bincount(codes, scores))) > worst[place][0]:
                pairs = _squares(np.bincount(codes, scores**2)) - _squares(scores**2)
                worst[place] = ratio, 1 / max(pairs, 1e-12), effect
    return worst


def _squares(values: Array) -> float:
    return float(values @ values)


def _evidence_needed(context: CheckContext, candidate: Candidate, effect: Effect, candidates: list[Candidate]) -> float:
    """As a p-value: one where none is needed, and zero where none would do."""
    name, codes, count = effect.comparison.predictor, candidate.codes, candidate.codes.max() + 1
    # Any trait that bears on the outcome would widen the interval of a plain mean.
    if name not in context.fit.design.bases:
        return EVIDENCE[1] if candidate.known and count >= FEWEST_SETTING else 0.0
    values = context.fit.sample.columns[name].astype(float)
    constant = not share_varying(codes, values)
    if constant and count <= (_levels(context, name) or 2):
        return 0.0
    # A handful of units compared whole would warn even if they were declared.
    if constant and candidate.known and count < FEW_CLUSTERS:
        return 1.0
    if not (constant or candidate.known or count >= FEWEST_UNNAMED):
        return 0.0
    goes_by_group = _squares(within(codes, values)) / (len(values) - count) <= (1 - GOES_BY_GROUP) * values.var(ddof=1)
    alike = sum(other.known == candidate.known for other in candidates)
    return EVIDENCE[(candidate.known or constant) + bool(goes_by_group)] / len(context.measured.some_effects) / alike


def _both_intervals(context: CheckContext, column: str, effect: Effect) -> Refit:
    fit = context.fit
    plain = fit if fit.model.standard_errors == "robust" else fit.refit(standard_errors="robust")
    return Refit(
        "clustered", plain.effects([effect.comparison]), context.clustered_by(column).effects([effect.comparison])
    )


def _wider(plain: Inference, clustered: Inference, most_df: float, evidence: float) -> float | None:
    """How many times wider the clustered interval is, if that changes what the reader should conclude."""
    if plain.reason or clustered.reason:
        return None
    wider = (clustered.ci_high - clustered.ci_low) / (plain.ci_high - plain.ci_low)
    # The two variances share the rows' own squares, so their ratio is steadier than either.
    df = 1 / max(1 / clustered.df - 1 / plain.df, 1 / most_df)
    p_value = special.chdtrc(df, df * (clustered.std_error / plain.std_error) ** 2)
    overturned = plain.excludes_zero and not clustered.excludes_zero
    return wider if wider >= WIDER and p_value < evidence * (LENIENCE if overturned else 1) else None
