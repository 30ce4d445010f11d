"""Does the model have the right shape?

Splines and powers for each numeric predictor, and for the fitted values, are tested robustly with
Bonferroni's correction. A curve warns only if it is also large: against the noise and against the
line that it departs from. A curve in an adjustment variable warns only if the exposure's estimate
moves, by a standard error and a tenth. The check can miss a bend that lies wholly in the outer 5% of a predictor.
"""

from report_pipeline.checks.case import ROWS_TO_SEE, Case
from report_pipeline.checks.curvature import Bend, bends_in, overall_bends
from report_pipeline.checks.log_scale import log_scale_refit
from report_pipeline.checks.reshaping import advised_spline, likeliest_interaction, with_splines
from report_pipeline.config.model import as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model.basis import Numeric
from report_pipeline.model.comparisons import comparisons_for, effects, spans
from report_pipeline.model.fit import Fit
from report_pipeline.results.verdicts import Check, Measure, Refit

NAME, NEEDS_RESIDUALS = "linearity", True

# The probes overlap, so the rate of false evidence is nearer 1%.
EVIDENCE = 0.04
# A curve matters if it passes both sizes of either pair: (against the noise, against the model).
LARGE_BENDS = ((0.25, 0.05), (0.1, 0.5))
OVERALL_MUST_BEAT = 1.5
MOVED_SHARE = 0.1


def judge(case: Case) -> Check:
    probes = _probes(case.fit)
    evident = _evident(probes)
    if not evident:
        numeric = [case.fit.sample.profile(basis.column).distinct > 2 for basis in _numeric(case.fit)]
        if not any(numeric):
            return Check("ok", "nothing_to_bend")
        if case.fit.solution.df < ROWS_TO_SEE or not probes:
            return Check("undetermined", "few_rows", {"rows": case.rows})
        return Check("ok", "fits", _measures(case, min(probes, key=lambda bend: bend.p_value), probes))
    large = sorted(filter(_large, evident), key=_precedence, reverse=True)
    if not large:
        return Check("note", "slight", _measures(case, max(evident, key=_precedence), probes))
    if large[0].column is None:
        return _overall_curve(case, _measures(case, large[0], probes))
    single = sorted((bend for bend in large if bend.column), key=lambda bend: bend.column not in case.fit.interpreted)
    columns = list(dict.fromkeys(str(bend.column) for bend in single))
    return _predictor_curve(case, columns, _measures(case, single[0], probes))


def _numeric(fit: Fit) -> list[Numeric]:
    return [basis for basis in fit.design.bases.values() if isinstance(basis, Numeric)]


def _probes(fit: Fit) -> list[Bend]:
    bendable = [basis for basis in _numeric(fit) if fit.sample.profile(basis.column).distinct > 2]
    probes = [bend for basis in bendable for bend in bends_in(fit, basis)]
    return probes + (overall_bends(fit) if len(fit.design.bases) > 1 else [])


def _evident(probes: list[Bend]) -> list[Bend]:
    return [bend for bend in probes if bend.p_value * len(probes) < EVIDENCE]


def _large(bend: Bend) -> bool:
    return any(bend.against_noise >= noise and bend.against_model >= model for noise, model in LARGE_BENDS)


def _precedence(bend: Bend) -> float:
    """One predictor's curve also bends the fitted values, and is the more useful thing to name."""
    return bend.sum_sq if bend.column else bend.sum_sq / OVERALL_MUST_BEAT


def _measures(case: Case, bend: Bend, probes: list[Bend]) -> dict[str, Measure]:
    return {
        "predictor": case.variable(bend.column) if bend.column else None,
        "p_value": min(bend.p_value * len(probes), 1.0),
        "share_of_unexplained": bend.sum_sq / case.fit.solution.ss_error,
    }


def _predictor_curve(case: Case, columns: list[str], measures: dict[str, Measure]) -> Check:
    fit, first = case.fit, columns[0]
    splines = {column: advised_spline(fit, column) for column in columns}
    measures["predictors"] = tuple(map(case.variable, splines))
    measures["entry"] = ", ".join(map(as_typed, splines.values()))
    try:
        changed = fit.with_predictors(with_splines(fit, splines))
    except ModelError:
        return Check("warning", "curved", measures)
    measures["share_of_unexplained"] = max(1 - changed.solution.ss_error / fit.solution.ss_error, 0.0)
    if first in fit.interpreted:
        comparisons = spans(fit, first)
        refit = Refit("curve", effects(fit, comparisons), effects(changed, comparisons))
        return Check(
            "warning", "more_curved" if len(fit.design.bases[first].pieces()) > 1 else "curved", measures, refit
        )
    refit = Refit("curve", tuple(case.effects), case.effects_under(changed))
    moved = any(
        abs(after.estimate - before.estimate) >= max(before.reported.std_error, MOVED_SHARE * abs(before.estimate))
        for before, after in zip(refit.main, refit.changed, strict=True)
    )
    if moved or case.predicts:
        return Check("warning", "adjuster_moves_answer" if moved else "adjuster_moves_predictions", measures, refit)
    return Check("note", "adjuster_curved", measures, refit)


def _overall_curve(case: Case, measures: dict[str, Measure]) -> Check:
    fit = case.fit
    if found := log_scale_refit(case, lambda logged: not any(map(_large, _evident(_probes(logged))))):
        return Check("warning", "multiplies", measures | {"entry": found[0]}, found[1])
    entry = likeliest_interaction(fit)
    if entry is None:
        return Check("warning", "misshapen", measures)
    try:
        changed = fit.with_predictors([*fit.model.predictors, entry])
    except ModelError:
        return Check("warning", "misshapen", measures)
    shown = next((column for column in entry.columns if column in fit.interpreted), fit.interpreted[0])
    comparisons = comparisons_for(changed, shown)
    measures["predictors"], measures["entry"] = tuple(map(case.variable, entry.columns)), as_typed(entry)
    refit = Refit("interaction", effects(fit, comparisons), effects(changed, comparisons))
    return Check("warning", "interacts", measures, refit)
