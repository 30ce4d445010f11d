"""Does the model have the right shape?

Splines and powers of each numeric predictor and of the fitted values, and the likeliest interaction,
are tested robustly with Bonferroni's correction. A departure warns only if it is also large: against
the noise and against the line that it leaves. Among adjustment variables it warns only if the
exposure's estimate moves. A bend that lies wholly in a thin tail of a predictor can be missed.
"""

from collections.abc import Iterable, Iterator

from report_pipeline.checks import reshaping
from report_pipeline.checks.context import ROWS_TO_SEE, CheckContext
from report_pipeline.diagnostics.curvature import CurvatureProbe, bends_in, interaction_bends, overall_bends
from report_pipeline.diagnostics.refits import log_scale_refit
from report_pipeline.model.design.basis import Numeric
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Check, Measure

NAME, NEEDS_RESIDUALS = "linearity", True

# The probes overlap, so the rate of false evidence is nearer 1%.
EVIDENCE = 0.04
# A departure matters if it passes both sizes of either pair: (against the noise, against the model).
LARGE_CURVES = ((0.25, 0.05), (0.1, 0.5))
# An average over a modest interaction is still a fair summary.
LARGE_INTERACTIONS = ((0.5, 0.15), (0.25, 0.5))
OVERALL_MUST_BEAT = 1.5


def judge(context: CheckContext) -> Check:
    fit = context.fit
    if not fit.design.intercept and (check := reshaping.with_intercept(context)):
        return check
    probes = _probes(fit)
    if large := list(_large_and_evident(probes)):
        return _misshapen(context, large, probes)
    if slight := next(_evident(probes, len(probes)), None):
        reason = "slight_interaction" if len(slight.columns) == 2 else "slight"
        return Check("note", reason, _measures(context, slight) | {"p_value": slight.p_value * len(probes)})
    if not _bendable(fit):
        return Check("ok", "nothing_to_bend")
    if fit.solution.df < ROWS_TO_SEE or not probes:
        return Check("undetermined", "few_rows", {"rows": context.rows})
    return Check("ok", "fits", _measures(context, probes[0]))


def _bendable(fit: FittedModel) -> list[Numeric]:
    numeric = (basis for basis in fit.design.bases.values() if isinstance(basis, Numeric))
    return [basis for basis in numeric if fit.sample.profile(basis.column).distinct > 2]


def _probes(fit: FittedModel) -> list[CurvatureProbe]:
    """The largest first. A predictor's own curve also bends the fitted values, and is the more useful to name."""
    probes = [bend for basis in _bendable(fit) for bend in bends_in(fit, basis)]
    if len(fit.design.bases) > 1:
        probes += overall_bends(fit) + interaction_bends(fit)
    return sorted(probes, key=lambda bend: -bend.sum_sq / (1 if bend.columns else OVERALL_MUST_BEAT))


def _evident(bends: Iterable[CurvatureProbe], family: int) -> Iterator[CurvatureProbe]:
    """The first evident bend of each predictor; the robust test is costly, so it is made only where it decides."""
    seen, threshold = set(), EVIDENCE / max(family, 1)
    for bend in bends:
        if bend.columns not in seen and bend.classical_p_value < threshold and bend.p_value < threshold:
            seen.add(bend.columns)
            yield bend


def _large_and_evident(probes: list[CurvatureProbe]) -> Iterator[CurvatureProbe]:
    return _evident(filter(_large, probes), len(probes))


def _large(bend: CurvatureProbe) -> bool:
    sizes = LARGE_INTERACTIONS if len(bend.columns) == 2 else LARGE_CURVES
    return any(bend.against_noise >= noise and bend.against_model >= model for noise, model in sizes)


def _measures(context: CheckContext, bend: CurvatureProbe) -> dict[str, Measure]:
    return {
        "predictors": tuple(map(context.variable, bend.columns)),
        "share_of_unexplained": min(bend.sum_sq / context.fit.solution.ss_error, 1.0),
    }


def _misshapen(context: CheckContext, large: list[CurvatureProbe], probes: list[CurvatureProbe]) -> Check:
    measures = _measures(context, large[0])
    curved = [bend.columns[0] for bend in large if len(bend.columns) == 1]
    if len(large[0].columns) == 1:
        return reshaping.with_curves(context, curved, measures)
    if found := log_scale_refit(context, lambda logged: not any(_large_and_evident(_probes(logged)))):
        return Check("warning", "multiplies", measures | {"entry": found[0]}, found[1])
    pair = next(_evident((bend for bend in probes if len(bend.columns) == 2), len(probes)), None)
    if pair and (check := reshaping.with_interaction(context, pair.columns, _measures(context, pair))):
        return check
    return reshaping.with_curves(context, curved, measures) if curved else Check("warning", "misshapen", measures)
