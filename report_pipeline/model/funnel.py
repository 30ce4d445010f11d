"""Each level of a factor against the mean of all, with the control limits of Spiegelhalter's funnel plot."""

import numpy as np
from scipy import optimize, special

from report_pipeline.errors import ModelError
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.group_sizes import subjects_by_level
from report_pipeline.model.estimated import EstimatedModel
from report_pipeline.model.inference import critical_t
from report_pipeline.model.planning.contrasts import against_overall
from report_pipeline.model.standardised_ratios import LevelFigures, indirectly_standardised
from report_pipeline.records.funnel import ControlLimits, Funnel, FunnelLevel

# Among fewer levels, an unusual one cannot be told from the usual spread.
FEWEST_FOR_OVERDISPERSION = 5
WINSORISED_SHARE = 0.1
INNER_CONFIDENCE = 0.95


def funnels(fit: EstimatedModel) -> tuple[Funnel, ...]:
    """One for each predictor that has `reference: overall`."""
    return tuple(funnel_of(fit, column) for column in fit.design.bases if fit.sample.variables[column].against_overall)


def funnel_of(fit: EstimatedModel, column: str, confidence: float | None = None) -> Funnel:
    """`confidence` is that of any one level's outer limits. By default the model's holds for all levels together."""
    _require_comparable(fit, column)
    sample, variable = fit.sample, fit.sample.variables[column]
    found = indirectly_standardised(fit, column) if fit.family.expected_events else _of_means(fit, column)
    overall, differences, variances = found.overall, found.differences, found.variances
    counts = sample.level_counts(column)
    df_within = sample.df_within(len(counts), fit.residual_df)
    enough = len(counts) >= FEWEST_FOR_OVERDISPERSION
    typical = float(np.median(differences)) if enough else 0.0
    tau_squared = _overdispersion(differences - typical, variances) if enough else None
    # Satterthwaite's, for the level whose limits rest most on the variance between levels.
    between = (tau_squared or 0) / ((tau_squared or 0) + variances.min())
    df = 1 / (between**2 / (len(counts) - 1) + (1 - between) ** 2 / df_within)
    limits = ControlLimits(
        lower_centre=overall + min(typical, 0),
        upper_centre=overall + max(typical, 0),
        critical_t=critical_t(df, confidence or fit.model.confidence ** (1 / len(counts))),
        row_variance=float(np.median(counts * variances)),
        tau_squared=tau_squared,
        inner_t=critical_t(df, INNER_CONFIDENCE),
        skew=found.skew,
        lowest=0.0 if fit.family.expected_events else None,
    )
    margins = critical_t(df_within, fit.model.confidence) * np.sqrt(variances)
    subjects, levels = subjects_by_level(sample, [column]), []
    for code, level in enumerate(variable.levels):
        mean, effective_rows = overall + float(differences[code]), limits.row_variance / float(variances[code])
        low, high = limits.at(effective_rows)
        levels.append(
            FunnelLevel(
                level=level,
                rows=int(counts[code]),
                subjects=None if sample.subjects is None else int(subjects[code]),
                mean=mean,
                difference=mean - overall,
                std_error=float(variances[code] ** 0.5),
                effective_rows=effective_rows,
                low=low,
                high=high,
                position="above" if mean > high else "below" if mean < low else "within",
                ci_low=float(np.clip(mean - margins[code], limits.lowest, np.inf)),
                ci_high=mean + float(margins[code]),
            )
        )
    # A level's own mean varies more than its difference from a mean that it is part of.
    weights = (1 - sample.level_shares(column)) / variances
    within = [level.position == "within" for level in levels]
    p_values = _cochran_p(differences, weights), _cochran_p(differences[within], weights[within])
    return Funnel(variable, overall, *p_values, limits, tuple(levels))


def _of_means(fit: EstimatedModel, column: str) -> LevelFigures:
    combinations = fit.design.contrast_rows(against_overall(fit.sample.variables[column]))
    variances = _variances(fit, combinations, fit.sample.level_counts(column))
    return LevelFigures(fit.outcome_mean_and_sd[0], combinations @ fit.coefficients, variances)


def _cochran_p(differences: Floats, weights: Floats) -> float:
    if len(differences) < 2:
        return 1.0
    deviations = differences - np.average(differences, weights=weights)
    return float(special.chdtrc(len(weights) - 1, weights @ deviations**2))


def _require_comparable(fit: EstimatedModel, column: str) -> None:
    setting = f"variables.{column}.reference"
    if moderators := fit.design.moderators(column):
        raise ModelError(
            f"{setting}: `overall` needs one mean for each level, but '{column}' interacts with '{moderators[0]}'. "
            "Remove the interaction, or name a level as the reference."
        )
    if fit.perfect:
        raise ModelError(
            f"{setting}: the model fits every row exactly, so there is no scatter from which to draw the limits for "
            "`overall`. Name a level as the reference."
        )


def _variances(fit: EstimatedModel, combinations: Floats, counts: Array) -> Floats:
    """The larger of each level's own robust variance and the one that all the rows together give it.

    A small level that happens to hold one extreme value has a large variance of its own, and one that happens to hold
    none has the common variance. So a skewed outcome does not push either outside symmetrical limits.
    """
    own = fit.refit(standard_errors="robust").std_errors(combinations) ** 2
    classical = fit.std_errors(combinations, classical=True) ** 2
    design_effect = max(np.average(own / classical, weights=counts), 1)
    return np.asarray(np.maximum(own, design_effect * classical))


def _overdispersion(deviations: Floats, variances: Floats) -> float:
    """The variance between levels that gives their winsorised z-scores the spread of normal ones.

    Spiegelhalter's one-step estimate scales the scores by chance alone. Where sizes differ it winsorises just the
    large levels, which tell most, and comes out too low. Winsorising keeps an unusual level from hiding itself.
    """
    count = len(deviations)
    normal_scores = special.ndtri((np.arange(count) + 0.625) / (count + 0.25))
    expected = (count - 1) * _winsorised_squares(normal_scores) / np.sum(normal_scores**2)

    def excess(tau_squared: float) -> float:
        return float(_winsorised_squares(deviations / np.sqrt(variances + tau_squared)) - expected)

    if excess(0) <= 0:
        return 0.0
    most = 2 * count * float(np.max(deviations**2)) / expected
    return float(optimize.brentq(excess, 0, most, xtol=1e-12 * variances.min()))


def _winsorised_squares(scores: Floats) -> float:
    ordered, pulled = np.sort(scores), max(round(WINSORISED_SHARE * len(scores)), 1)
    return float(np.sum(ordered.clip(ordered[pulled], ordered[-1 - pulled]) ** 2))
