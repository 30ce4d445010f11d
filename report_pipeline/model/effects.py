"""Each interpreted predictor's effects, crude and adjusted, with its means and joint tests."""

from itertools import combinations, islice

import numpy as np

from report_pipeline.config.model import Form
from report_pipeline.errors import ModelError
from report_pipeline.model.contrasts import comparisons_for, effects, landmarks, moderator_settings
from report_pipeline.model.design.basis import Categorical, Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import AdjustedMean, Comparison, Effect, JointTest, Relation

MOST_LEVELS_FOR_ALL_PAIRS = 8
MOST_COMPARISONS = 10_000


def relations(fit: FittedModel) -> tuple[Relation, ...]:
    planned = {column: comparisons_for(fit, column) for column in fit.interpreted}
    flat = [comparison for comparisons in planned.values() for comparison in comparisons]
    if len(flat) > MOST_COMPARISONS:
        raise ModelError(
            f"the interactions call for {len(flat):,} comparisons, and the limit is {MOST_COMPARISONS:,}. "
            "Name an exposure, merge levels, or remove interactions."
        )
    found = iter(effects(fit, flat))
    return tuple(_relation(fit, column, tuple(islice(found, len(items)))) for column, items in planned.items())


def _relation(fit: FittedModel, column: str, adjusted: tuple[Effect, ...]) -> Relation:
    products = [term for term in fit.design.terms if column in term.columns and len(term.members) > 1]
    basis, pairs = fit.design.bases[column], _pairs(fit, column, adjusted)
    return Relation(
        predictor=column,
        effects=adjusted,
        crude=_crude(fit, column, [effect.comparison for effect in adjusted]),
        overall=_overall(fit, column),
        moderators=fit.design.moderators(column),
        moderation=fit.joint_test(fit.term_directions(products)) if products else None,
        means=_means(fit, column),
        pairs=effects(fit, pairs, family=len(pairs)) if len(pairs) > 1 else (),
        family=len(pairs),
        usual_ranges=_usual_ranges(fit, column),
        curved=isinstance(basis, Numeric) and basis.curved,
    )


def _overall(fit: FittedModel, column: str) -> JointTest:
    main, *products = (term for term in fit.design.terms if column in term.columns)
    own, basis = fit.term_directions([main]), main.members[0]
    if isinstance(basis, Categorical) and len(basis.coded) == len(basis.levels):
        own = np.diff(own, axis=0)
    return fit.joint_test(np.concatenate([own, fit.term_directions(products)]))


def _crude(fit: FittedModel, column: str, comparisons: list[Comparison]) -> tuple[Effect, ...]:
    """The predictor alone on the same rows; with its moderators, since the comparisons are made within them."""
    kept = {column, *fit.design.moderators(column)}
    if len(kept) == len(fit.design.bases):
        return ()
    entries = [
        entry
        for entry in fit.model.predictors
        if kept.issuperset([entry.column] if isinstance(entry, Form) else entry.columns)
    ]
    return effects(fit.with_predictors(entries), comparisons)


def _means(fit: FittedModel, column: str) -> tuple[AdjustedMean, ...]:
    levels = fit.sample.variables[column].levels
    cells = [(level, at) for at in moderator_settings(fit, column) for level in levels]
    if not cells:
        return ()
    estimates = fit.estimates(fit.design.rows_at([{**dict(at), column: level} for level, at in cells]))
    return tuple(
        AdjustedMean(**vars(estimate), level=level, at=at)
        for estimate, (level, at) in zip(estimates, cells, strict=True)
    )


def _pairs(fit: FittedModel, column: str, adjusted: tuple[Effect, ...]) -> list[Comparison]:
    variable = fit.sample.variables[column]
    if len(variable.levels) > MOST_LEVELS_FOR_ALL_PAIRS:
        return [effect.comparison for effect in adjusted]
    levels = sorted(variable.levels, key=lambda level: level != variable.reference)
    settings = moderator_settings(fit, column)
    return [Comparison(column, "level", *pair, at) for at in settings for pair in combinations(levels, 2)]


def _usual_ranges(fit: FittedModel, column: str) -> tuple[Effect, ...]:
    if fit.sample.variables[column].levels:
        return ()
    low, *_, high = landmarks(fit.sample, column)
    return effects(fit, [Comparison(column, "span", low, high, at) for at in moderator_settings(fit, column)])
