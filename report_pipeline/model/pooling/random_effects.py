"""The random-effects mean of the sites' estimates.

statsmodels' `combine_effects` gives Paule and Mandel's variance between sites, the weights and the mean. Its intervals
are not used: the plain one ignores that this variance is estimated, and its Hartung-Knapp one shrinks to nothing when
sites happen to agree. Its Q loses digits and its I² can be negative. With large sites of like size, the result
here is that of R's `metafor::rma(method = "PM", test = "adhoc")`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import special
from statsmodels.stats.meta_analysis import combine_effects

from report_pipeline.model import Floats
from report_pipeline.model.inference import critical_t, t_inference
from report_pipeline.records.all_sites import Contribution, Pooled, SiteEstimate

# What the other sites say of a site's variance counts for this many degrees of freedom beside its own.
BORROWED_DF = 20
# The chance that a site's true variance lies below the least that it is given.
VARIANCE_TAIL = 0.01
# On fewer, an estimate rests on a row or two, as with a mistyped predictor. Its variance then grows as its t does.
FEWEST_DF = 3
# The chance that the true variance between sites lies above the one allowed for where weights are unequal.
HETEROGENEITY_TAIL = 0.2
# The usual interval copes with weights whose squares add up to this many times those of equal weights.
TOLERATED_IMBALANCE = 1.5


def pool(sites: Mapping[str, SiteEstimate], confidence: float) -> Pooled:
    """Of two sites or more, by label."""
    estimates = np.array([site.estimate for site in sites.values()])
    variances = moderated_variances(list(sites.values()))
    found, df = _combined(estimates, variances), len(sites) - 1
    mean, tau_squared = float(found.mean_effect_re), float(found.tau2)
    q = float(np.sum((estimates - found.mean_effect_fe) ** 2 / variances))
    variance = found.var_eff_w_re * max(found.scale_hksj_re, 1)
    variance += _cost_of_unequal_weights(estimates, variances, found.weights_rel_re, confidence)
    reported = t_inference("Hartung-Knapp", mean, float(variance**0.5), df, confidence, 1)
    reach = reported.critical_t * float(tau_squared + variance) ** 0.5
    contributions = (
        Contribution(
            label,
            site.estimate,
            t_inference(site.method, site.estimate, site.std_error, site.df, confidence, 1),
            float(used**0.5),
            float(weight),
        )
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


def moderated_variances(sites: Sequence[SiteEstimate]) -> Floats:
    """Each site's variance, drawn towards what its rows would lead one to expect.

    A variance on few degrees of freedom is often far too small by chance, and would then win a large weight. The
    expectation is from a mean of logs, less the bias of a log, so that one site's wild value does not raise it for all.
    """
    own, df, unscaled = np.array([(site.std_error**2, site.df, site.unscaled_variance) for site in sites]).T
    logs = np.log(own / unscaled) - special.digamma(df / 2) + np.log(df / 2)
    expected = unscaled * np.exp(np.average(logs, weights=df))
    least = own * df / special.chdtri(df, VARIANCE_TAIL)
    widening = (special.stdtrit(np.minimum(df, FEWEST_DF), 0.975) / special.stdtrit(FEWEST_DF, 0.975)) ** 2
    return np.asarray(widening * np.maximum((df * own + BORROWED_DF * expected) / (df + BORROWED_DF), least))


def _cost_of_unequal_weights(estimates: Floats, variances: Floats, weights: Floats, confidence: float) -> float:
    """The variance that very unequal weights would add, if the sites differed as much as they well might.

    Small sites cannot show that they differ from a large one, which then takes nearly all the weight. Without this,
    95% intervals covered 85% in that case. The upper limit is Viechtbauer's Q-profile one, which is Paule and Mandel's
    estimate for stretched data. Being a limit already, it takes the normal multiplier and not t.
    """
    df, imbalance = len(weights) - 1, weights @ weights - TOLERATED_IMBALANCE / len(weights)
    if imbalance <= 0:
        return 0.0
    upper = _combined(estimates * (df / special.chdtri(df, 1 - HETEROGENEITY_TAIL)) ** 0.5, variances).tau2
    normal_over_t = special.ndtri((1 + confidence) / 2) / critical_t(df, confidence)
    return float(upper * imbalance * normal_over_t**2)


def _combined(estimates: Floats, variances: Floats) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return combine_effects(estimates, variances, method_re="pm", maxiter=500)
