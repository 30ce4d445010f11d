"""The change to the predictors that is most likely to cure a wrong shape."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from report_pipeline.config.model import MOST_DEGREES, Form, Interaction, Predictor
from report_pipeline.model import Floats
from report_pipeline.model.basis import basis_for
from report_pipeline.model.fit import Fit

SPLINE_CHOICES = (3, 5, 7, MOST_DEGREES)
ROWS_PER_SPLINE_DF = 10
# In residual standard deviations; just under the size at which a bend can warn.
BEND_WORTH_A_KNOT = 0.18
INTERACTION_CANDIDATES = 5


def advised_spline(fit: Fit, column: str) -> Form:
    """The least flexible spline that leaves no large bend for a freer one to take up."""
    form, solution = fit.forms[column], fit.solution
    most = min(fit.sample.profile(column).distinct - 1, MOST_DEGREES)
    freer = [df for df in SPLINE_CHOICES if df > (form.spline or form.degree)] or [most]
    choices = sorted({min(df, most) for df in freer if df == freer[0] or df * ROWS_PER_SPLINE_DF <= solution.df})
    splines = [Form(column=column, transform=form.transform, spline=df) for df in choices]
    values = fit.sample.columns[column]
    gains = [_gain(fit, np.array(basis_for(fit.sample, spline, centred=True).columns(values)).T) for spline in splines]
    variance = (solution.ss_error - max(gains)) / max(solution.df - choices[-1], 1)
    # Each further degree of freedom gains something by chance, so it pays as in the AIC.
    scores = [gain - 2 * df * variance for gain, df in zip(gains, choices, strict=True)]
    enough = max(scores) - BEND_WORTH_A_KNOT**2 * solution.rows * max(variance, 0.0)
    return next(spline for spline, score in zip(splines, scores, strict=True) if score >= enough)


def with_splines(fit: Fit, splines: Mapping[str, Form]) -> list[Predictor]:
    def member(form: Form) -> Form:
        return splines[form.column] if form.column in splines and (form.degree > 1 or form.spline) else form

    return [
        Interaction(interaction=tuple(map(member, entry.interaction)))
        if isinstance(entry, Interaction)
        else splines.get(entry.column, entry)
        for entry in fit.model.predictors
    ]


def likeliest_interaction(fit: Fit) -> Interaction | None:
    """By Tukey's one-degree test, on each pair of the predictors that contribute most."""
    solution, design = fit.solution, fit.design
    coefficients = solution.r_inverse @ solution.coordinates
    weights = {
        column: solution.r[:, span] @ coefficients[span]
        for column, span in zip(design.bases, design.slices, strict=False)
    }
    strongest = sorted(weights, key=lambda name: -np.linalg.norm(weights[name][design.intercept :]))
    shares = {name: solution.q @ weights[name] for name in weights if name in strongest[:INTERACTION_CANDIDATES]}
    gains = {
        (first, second): _gain(fit, (shares[first] * shares[second])[:, None])
        for first, second in combinations(shares, 2)
        if second not in design.moderators(first)
    }
    return Interaction.model_validate({"interaction": max(gains, key=gains.__getitem__)}) if gains else None


def _gain(fit: Fit, columns: Floats) -> float:
    return float(np.sum((fit.solution.new_directions(columns).T @ fit.solution.residuals) ** 2))
