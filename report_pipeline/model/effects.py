"""Each interpreted predictor's effects, crude and adjusted, with its means and joint tests."""

import numpy as np

from report_pipeline.model.contrasts import Contrasts
from report_pipeline.model.design.basis import Categorical, Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import AdjustedMean, Effect, JointTest, Relation


def relations(fit: FittedModel) -> tuple[Relation, ...]:
    return tuple(_relation(fit, column, planned) for column, planned in fit.plan.contrasts.items())


def _relation(fit: FittedModel, column: str, planned: Contrasts) -> Relation:
    design, family = fit.design, len(planned.pairs)
    basis, products = design.bases[column], design.terms_with(column)[1:]
    means = fit.estimates(design.rows_at([{**dict(at), column: level} for level, at in planned.means]))
    return Relation(
        predictor=column,
        effects=fit.effects(planned.effects),
        crude=_crude(fit, column, planned),
        overall=_overall(fit, column),
        moderators=design.moderators(column),
        moderation=fit.joint_test(design.selection(products)) if products else None,
        means=tuple(
            AdjustedMean(**vars(mean), level=level, at=at)
            for mean, (level, at) in zip(means, planned.means, strict=True)
        ),
        pairs=fit.effects(planned.pairs, family) if family > 1 else (),
        family=family,
        usual_ranges=fit.effects(planned.usual_ranges),
        curved=isinstance(basis, Numeric) and basis.curved,
    )


def _overall(fit: FittedModel, column: str) -> JointTest:
    main, *products = fit.design.terms_with(column)
    own, basis = fit.design.selection([main]), main.members[0]
    if isinstance(basis, Categorical) and len(basis.coded) == len(basis.levels):
        own = np.diff(own, axis=0)
    return fit.joint_test(np.concatenate([own, fit.design.selection(products)]))


def _crude(fit: FittedModel, column: str, planned: Contrasts) -> tuple[Effect, ...]:
    """The predictor alone on the same rows; with its moderators, since the comparisons are made within them."""
    kept = {column, *fit.design.moderators(column)}
    if len(kept) == len(fit.design.bases):
        return ()
    entries = tuple(entry for entry in fit.model.predictors if kept.issuperset(entry.columns))
    return fit.refit(predictors=entries).effects(planned.effects)
