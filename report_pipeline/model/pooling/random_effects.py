"""The random-effects mean of the sites' estimates: R's `metafor::rma(method = "PM", test = "adhoc")`.

statsmodels' `combine_effects` gives Paule and Mandel's variance between sites, the weights and the mean. Its
Hartung-Knapp interval shrinks to nothing when sites happen to agree, its Q loses digits and its I² can be negative.
Nothing here depends on the family: an estimate is on the scale of its model.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special
from statsmodels.stats.meta_analysis import combine_effects

from report_pipeline.model import Floats
from report_pipeline.model.inference import t_inference
from report_pipeline.records.all_sites import HETEROGENEITY_ALPHA, Contribution, Pooled
from report_pipeline.records.estimates import Estimate

MOST_OUTLIERS = 5


def pool(sites: Mapping[str, Estimate], sizes: Mapping[str, tuple[int, int]], confidence: float) -> Pooled:
    """Of two sites or more, by label. `sizes` has each one's rows and residual degrees of freedom.

    A site's variance is the sites' common n × v over its own n (Berkey and others, 1995), since a weight that follows
    a site's own scatter biases the mean where the outcome is skewed.
    """
    estimates, own = np.array([(site.estimate, site.reported.std_error**2) for site in sites.values()]).T
    rows, residual_df = np.array([sizes[label] for label in sites]).T
    variances = np.average(rows * own, weights=residual_df) / rows
    found, df = _combined(estimates, variances), len(sites) - 1
    mean, tau_squared = float(found.mean_effect_re), float(found.tau2)
    q = float(np.sum((estimates - found.mean_effect_fe) ** 2 / variances))
    variance = float(found.var_eff_w_re * max(found.scale_hksj_re, 1))
    reported = t_inference("Hartung-Knapp", mean, variance**0.5, df, confidence, 1)
    reach = reported.critical_t * (tau_squared + variance) ** 0.5
    contributions = (
        Contribution(label, site.estimate, site.reported, float(used**0.5), float(weight))
        for (label, site), used, weight in zip(sites.items(), variances, found.weights_rel_re, strict=True)
    )
    # Higgins and Thompson's typical variance within a site.
    within = df / float(np.sum((1 - found.weights_rel_fe) / variances))
    return Pooled(
        estimate=mean,
        reported=reported,
        tau_squared=tau_squared,
        i_squared=tau_squared / (tau_squared + within),
        q=q,
        q_p_value=float(special.chdtrc(df, q)),
        prediction=(mean - reach, mean + reach) if df > 1 else None,
        contributions=tuple(contributions),
    )


def outliers(sites: Sequence[Contribution]) -> Iterator[str]:
    """Those whose studentised deleted residual, as metafor's `rstudent`, passes Bonferroni's limit."""
    estimates, variances = np.array([(site.estimate, site.pooling_std_error**2) for site in sites]).T
    whole, limit = _combined(estimates, variances), -special.ndtri(HETEROGENEITY_ALPHA / 2 / len(sites))
    furthest = np.argsort(-((estimates - whole.mean_effect_re) ** 2) / (variances + whole.tau2))
    for at in furthest[: min(MOST_OUTLIERS, (len(sites) - 1) // 2)]:
        rest = _combined(np.delete(estimates, at), np.delete(variances, at))
        residual = (estimates[at] - rest.mean_effect_re) / (variances[at] + rest.tau2 + rest.var_eff_w_re) ** 0.5
        if abs(residual) > limit:
            yield sites[at].site


def _combined(estimates: Floats, variances: Floats) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return combine_effects(estimates, variances, method_re="pm", maxiter=500)
