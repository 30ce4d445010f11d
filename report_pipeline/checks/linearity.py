"""Does the model have the right shape?

Spline columns for each numeric predictor, and for the fitted values, are tested robustly with
Bonferroni's correction. A curve warns only if it is also large: against the noise and against the
line that it departs from. A curve in an adjustment variable warns only if the exposure's estimate
moves. The check can miss a bend that lies wholly in the outer 5% of a predictor.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from report_pipeline.checks.case import ROWS_TO_SEE, Case
from report_pipeline.checks.curvature import Bend, bends_in, overall_bends
from report_pipeline.checks.log_scale import log_scale_refit
from report_pipeline.config.model import MOST_DEGREES, Form, Interaction, as_typed
from report_pipeline.errors import ModelError
from report_pipeline.model.basis import Numeric
from report_pipeline.model.comparisons import comparisons_for, effects, spans
from report_pipeline.model.fit import Fit
from report_pipeline.results.verdicts import Check, Measure, Refit

NAME, NEEDS_RESIDUALS = "linearity", True

EVIDENCE = 0.025
# A curve matters if it passes both sizes of either pair: (against the noise, against the model).
LARGE_BENDS = ((0.25, 0.05), (0.1, 0.5))
OVERALL_MUST_BEAT = 1.5
MOVED_ERRORS, MOVED_SHARE = 0.5, 0.1
INTERACTION_CANDIDATES = 5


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
    curved = {bend.column: bend for bend in reversed(large) if bend.column}
    bends = sorted(curved.values(), key=lambda bend: (bend.column in case.fit.interpreted, bend.sum_sq), reverse=True)
    return _predictor_curve(case, bends, probes)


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


def _predictor_curve(case: Case, bends: list[Bend], probes: list[Bend]) -> Check:
    fit, first = case.fit, str(bends[0].column)
    curves = {str(bend.column): _curve_for(fit, str(bend.column), probes) for bend in bends}
    measures = _measures(case, bends[0], probes) | {
        "predictors": tuple(case.variable(column) for column in curves),
        "entry": ", ".join(as_typed(form) for form in curves.values()),
    }
    try:
        changed = fit.with_predictors(
            [
                curves.get(entry.column, entry) if isinstance(entry, Form) else entry
                for entry in _straightened(fit, curves)
            ]
        )
    except ModelError:
        return Check("warning", "curved", measures)
    if first in fit.interpreted:
        comparisons = spans(fit, first)
        refit = Refit("curve", effects(fit, comparisons), effects(changed, comparisons))
        return Check(
            "warning", "more_curved" if fit.forms[first] != _straight(fit.forms[first]) else "curved", measures, refit
        )
    refit = Refit("curve", tuple(case.effects), case.effects_under(changed))
    moved = any(
        abs(after.estimate - before.estimate)
        >= max(MOVED_ERRORS * after.reported.std_error, MOVED_SHARE * abs(before.estimate))
        for before, after in zip(refit.main, refit.changed, strict=True)
    )
    if moved or case.predicts:
        return Check("warning", "adjuster_moves_answer" if moved else "adjuster_moves_predictions", measures, refit)
    return Check("note", "adjuster_curved", measures, refit)


def _straight(form: Form) -> Form:
    return Form(column=form.column, transform=form.transform)


def _straightened(fit: Fit, curves: dict[str, Form]) -> list[Form | Interaction]:
    """A power inside an interaction has no counterpart once its column becomes a spline."""

    def member(form: Form) -> Form:
        return _straight(form) if form.column in curves and form.degree > 1 else form

    return [
        Interaction(interaction=tuple(map(member, entry.interaction))) if isinstance(entry, Interaction) else entry
        for entry in fit.model.predictors
    ]


def _curve_for(fit: Fit, column: str, probes: list[Bend]) -> Form:
    """The least flexible spline that is likely to take the curve in."""
    form = fit.forms[column]
    own = [bend.sum_sq for bend in probes if bend.column == column]
    wavy = own[0] < max(own) / 2
    df = max((form.spline or form.degree) + 2, 5 if wavy else 3)
    df = min(df, MOST_DEGREES, fit.sample.profile(column).distinct - 1)
    return Form(column=column, transform=form.transform, spline=df)


def _overall_curve(case: Case, measures: dict[str, Measure]) -> Check:
    fit = case.fit
    if found := log_scale_refit(case, lambda logged: not any(map(_large, _evident(_probes(logged))))):
        return Check("warning", "multiplies", measures | {"entry": found[0]}, found[1])
    try:
        pair = _likeliest_interaction(fit)
        entry = Interaction.model_validate({"interaction": pair})
        changed = fit.with_predictors([*fit.model.predictors, entry])
    except (LookupError, ModelError):
        return Check("warning", "misshapen", measures)
    shown = next((column for column in pair if column in fit.interpreted), fit.interpreted[0])
    comparisons = comparisons_for(replace(fit, design=changed.design), shown)
    refit = Refit("interaction", effects(fit, comparisons), effects(changed, comparisons))
    named = {"predictors": tuple(map(case.variable, pair)), "entry": as_typed(entry)}
    return Check("warning", "interacts", measures | named, refit)


def _likeliest_interaction(fit: Fit) -> tuple[str, str]:
    """Tukey's one-degree test, on each pair of the predictors that contribute most."""
    solution = fit.solution
    coefficients = solution.r_inverse @ solution.coordinates
    weights = {
        term.members[0].column: solution.r[:, span] @ coefficients[span]
        for term, span in zip(fit.design.terms, fit.design.slices, strict=True)
        if len(term.members) == 1
    }
    strongest = sorted(weights, key=lambda name: -np.linalg.norm(weights[name][fit.design.intercept :]))
    shares = {name: solution.q @ weights[name] for name in strongest[:INTERACTION_CANDIDATES]}
    gains = {
        (first, second): np.sum(
            (solution.new_directions((shares[first] * shares[second])[:, None]).T @ solution.residuals) ** 2
        )
        for first, second in combinations(shares, 2)
        if second not in fit.design.moderators(first)
    }
    if not gains:
        raise LookupError("every pair already interacts")
    return max(gains, key=gains.__getitem__)
