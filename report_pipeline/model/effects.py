"""Each interpreted predictor's effects, crude and adjusted, with its means and joint tests."""

from dataclasses import replace
from functools import partial

import numpy as np

from report_pipeline.model.design.basis import Categorical, Numeric
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.inference import holm
from report_pipeline.model.planning.contrasts import Contrasts
from report_pipeline.model.planning.support import extent
from report_pipeline.model.row_blocks import in_threads
from report_pipeline.records.estimates import (
    AdjustedMean,
    Comparison,
    Effect,
    Estimate,
    JointTest,
    Relation,
    Setting,
    Value,
)

CURVE_POINTS = 61


def relations(fit: EstimatedModel, with_crude: bool = True) -> tuple[Relation, ...]:
    crude = in_threads(partial(_crude, fit) if with_crude else lambda _: (), fit.interpreted, fit.cells)
    found = [_relation(fit, column, alone) for column, alone in zip(fit.interpreted, crude, strict=True)]
    adjusted = holm([relation.overall.p_value for relation in found], "holm-sidak")
    return tuple(replace(relation, adjusted_p=p_value) for relation, p_value in zip(found, adjusted, strict=True))


def primary_effect(fit: EstimatedModel) -> Effect | None:
    return fit.effects([fit.plan.primary])[0] if fit.plan.primary else None


def _relation(fit: EstimatedModel, column: str, crude: tuple[Effect, ...]) -> Relation:
    design, planned = fit.design, fit.plan.contrasts[column]
    family = len(planned.pairs)
    basis, products = design.bases[column], design.terms_with(column)[1:]
    means = fit.family.means(fit, [(*at, (column, level)) for level, at in planned.means])
    trend, slope, nonlinearity = _trend(fit, column)
    curved = isinstance(basis, Numeric) and basis.curved
    return Relation(
        predictor=column,
        effects=fit.effects(planned.effects),
        crude=crude,
        overall=_overall(fit, column),
        moderators=design.moderators(column),
        moderation=fit.joint_test(design.selection(products)) if products else None,
        means=tuple(
            AdjustedMean(**vars(mean), level=level, at=at)
            for mean, (level, at) in zip(means, planned.means, strict=False)
        ),
        pairs=fit.effects(planned.pairs, family) if family > 1 else (),
        family=family,
        usual_ranges=fit.effects(planned.usual_ranges),
        curved=curved,
        widest=fit.effects(_widest(fit, column, planned)),
        peaks=fit.effects(_peaks(fit, planned) if curved else ()),
        trend=trend,
        trend_slope=slope,
        nonlinearity=nonlinearity or _nonlinearity(fit, column),
    )


def _overall(fit: EstimatedModel, column: str) -> JointTest:
    main, *products = fit.design.terms_with(column)
    own, basis = fit.design.selection([main]), main.members[0]
    if isinstance(basis, Categorical) and basis.codes_every_level:
        own = np.diff(own, axis=0)
    return fit.joint_test(np.concatenate([own, fit.design.selection(products)]))


def _widest(fit: EstimatedModel, column: str, planned: Contrasts) -> list[Comparison]:
    """At each setting, the two values between which the outcome could differ most, in its own units."""
    sample, basis = fit.sample, fit.design.bases[column]
    curved = isinstance(basis, Numeric) and basis.curved
    if not curved and sample.variables[fit.model.outcome.column].meaningful_difference is None:
        return []
    values: dict[Setting, list[Value]] = {}
    for level, at in planned.means:
        values.setdefault(at, []).append(level)
    for at in (usual.at for usual in planned.usual_ranges):
        spacing = np.geomspace if isinstance(basis, Numeric) and basis.log else np.linspace
        values[at] = spacing(*extent(sample, column, at), CURVE_POINTS if curved else 2).tolist()
    widest = [item for item in planned.effects if item.kind == "level" and len(values.get(item.at, ())) < 2]
    for at, choices in values.items():
        if len(choices) < 2:
            continue
        rows = fit.design.rows_at([{**dict(at), column: value} for value in choices])
        means, covariance = rows @ fit.coefficients, fit.covariance_of(rows)
        margins = 2 * np.sqrt((np.diag(covariance)[:, None] + np.diag(covariance) - 2 * covariance).clip(0))
        units = fit.scale.in_outcome_units
        reach = np.maximum(*(np.abs(units(means + sign * margins) - units(means)[:, None]) for sign in (1, -1)))
        np.fill_diagonal(reach, -1)
        start, end = np.unravel_index(reach.argmax(), reach.shape)
        widest.append(Comparison(column, "level" if planned.means else "span", choices[start], choices[end], at))
    return widest


def _peaks(fit: EstimatedModel, planned: Contrasts) -> list[Comparison]:
    """On each side of a curve's reference value, the point of the usual range that differs most from it."""
    peaks = []
    for side in planned.effects:
        ends = np.linspace(float(side.start), float(side.end), CURVE_POINTS)[1:].tolist()
        steps = [replace(side, end=end) for end in ends]
        peaks.append(steps[int(np.abs(fit.design.contrast_rows(steps) @ fit.coefficients).argmax())])
    return peaks


def _trend(fit: EstimatedModel, column: str) -> tuple[JointTest | None, Estimate | None, JointTest | None]:
    """Refit with the ordered levels scored 0, 1, 2 and so on: the slope's test, the slope, and a test of the rest."""
    variable = fit.sample.variables[column]
    if not variable.ordered or len(variable.levels) < 3 or fit.design.moderators(column) or not fit.design.intercept:
        return None, None, None
    scored, bends = fit.with_scores(column), np.diff(fit.design.rows_at([{column: it} for it in variable.levels]), 2, 0)
    slope = scored.design.selection(scored.design.terms_with(column))
    per_level = slope * scored.design.to_raw()[slope[0] > 0, slope[0] > 0]
    return scored.joint_test(slope), scored.estimates(per_level)[0], fit.joint_test(bends)


def _nonlinearity(fit: EstimatedModel, column: str) -> JointTest | None:
    """The test of every piece of a curve but its straight part."""
    bent = [
        any(part.column == column and max(part.power, part.spline_piece or 1) > 1 for part in parts)
        for parts in fit.design.parts
    ]
    return fit.joint_test(np.eye(fit.design.width)[bent]) if any(bent) else None


def _crude(fit: EstimatedModel, column: str) -> tuple[Effect, ...]:
    """The predictor alone on the same rows; with its moderators, since the comparisons are made within them."""
    kept = {column, *fit.design.moderators(column)}
    if len(kept) == len(fit.design.bases):
        return ()
    entries = tuple(entry for entry in fit.model.predictors if kept.issuperset(entry.columns))
    return fit.refit(predictors=entries).effects(fit.plan.contrasts[column].effects)
