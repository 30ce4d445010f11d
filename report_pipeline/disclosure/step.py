"""The rules in order, each with the rows that the figures before it came from."""

from dataclasses import replace
from typing import TypeVar

from report_pipeline.config.schema import Config, Study
from report_pipeline.disclosure import descriptions
from report_pipeline.disclosure.census import Census
from report_pipeline.disclosure.checks import checked
from report_pipeline.disclosure.estimates import EstimateRule, untested
from report_pipeline.disclosure.fields import by_declared_rules
from report_pipeline.disclosure.individuals import no_individuals
from report_pipeline.disclosure.plots import Coarsening
from report_pipeline.disclosure.remainders import without_equation, without_remainders
from report_pipeline.disclosure.rewriting import reasons_in, rewritten, without
from report_pipeline.disclosure.small_site import without_figures
from report_pipeline.disclosure.suppression import Suppression
from report_pipeline.errors import PipelineError
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.plots import Band, Curve
from report_pipeline.records.privacy import Privacy, is_withheld
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, ModelComparison, Results, Subgroups

Model = TypeVar("Model", bound=EstimateSet)


def disclose(results: Results, dataset: Dataset, study: Study, moved_references: tuple[str, ...] = ()) -> Results:
    min_count, hide = study.privacy.min_count, study.privacy.hides_individuals
    table = _table(results, dataset, min_count)
    if hide and table.census.is_small():
        shown = by_declared_rules(without_figures(results), study.privacy)
        return replace(shown, privacy=Privacy(min_count, hide, ("small_site",)))
    shown = _small_groups(results, table, study) if min_count else results
    if hide:
        shown = _individuals(shown, table)
    shown = by_declared_rules(shown, study.privacy)
    reasons = tuple(sorted(set(reasons_in(shown))))
    sizes = tuple((group.n, group.typical_outcome) for group in (*shown.descriptives, *shown.primary_groups))
    in_answer = set(reasons_in((shown.primary, shown.relations, shown.funnels, sizes)))
    touches_answer = bool(in_answer & {"small_group", "small_estimate"})
    return replace(shown, privacy=Privacy(min_count, hide, reasons, moved_references, touches_answer))


def _table(results: EstimateSet, dataset: Dataset, min_count: int, earlier: Suppression | None = None) -> Suppression:
    exposure = results.model.exposure
    grouped = exposure if exposure and dataset.variables[exposure].levels else None
    return Suppression(Census(dataset, min_count).fitted(results.model, results.rows.used), grouped, earlier)


def _complete(results: EstimateSet, table: Suppression) -> Suppression:
    """The checks, the plots and the complete-case answers use no imputed row."""
    if not results.imputation:
        return table
    census = table.census.fitted(results.model, results.imputation.complete_rows, impute=False)
    return Suppression(census, table.exposure, table)


def _model(results: Model, table: Suppression, hide: bool, main: Results) -> Model:
    """What every model has."""
    complete, imputation = _complete(results, table), results.imputation
    rows = imputation.complete_rows if imputation else results.rows.used
    checks = {name: checked(check, complete, rows) for name, check in results.checks.items()}
    checks, imputation = rewritten((checks, imputation), EstimateRule.of(results, complete, hide))
    shown = replace(
        rewritten(results, EstimateRule.of(results, table, hide)),
        rows=descriptions.rows_by_arm(results.rows, table.groups),
        primary_groups=descriptions.primary_groups(results, table, main),
        checks=checks,
        imputation=imputation and descriptions.imputation(imputation, table),
    )
    if table.of(results.outcome.name).levels or any(one.withheld for one in shown.coefficients):
        return replace(shown, procedure=without(shown.procedure, "small_group", "typical_outcome"))
    return shown


def _small_groups(results: Results, table: Suppression, study: Study) -> Results:
    dataset, hide, outcome = table.census.dataset, study.privacy.hides_individuals, results.outcome.name
    own = replace(results, secondary_outcomes=(), sensitivity=(), subgroups=(), compared=None)
    left_out, complete = results.left_out, _complete(results, table).census
    # With its mean, a correlation gives the means at each of a number's two values.
    counted = {name for name in results.descriptives[0].numeric if table.of(name).levels}
    shown = replace(
        _model(own, table, hide, results),
        descriptives=tuple(descriptions.described(group, table, outcome) for group in results.descriptives),
        left_out=left_out and descriptions.left_out(left_out, complete, table, bool(results.imputation)),
        correlations=tuple(
            without(pair, "small_group") if counted & {pair.first, pair.second} else pair
            for pair in results.correlations
        ),
        worked=None if counted else results.worked,
        curves=tuple(filter(None, (_curve(curve, table, hide) for curve in results.curves))),
        compared=results.compared and _compared(results.compared, results, table, study),
        secondary_outcomes=tuple(_extra(one, dataset, table, hide, results) for one in results.secondary_outcomes),
        sensitivity=tuple(
            _extra(one, dataset.variations[one.name], table, hide, results) for one in results.sensitivity
        ),
        subgroups=tuple(_subgroups(one, results, table, hide) for one in results.subgroups),
    )
    shown = descriptions.with_arms(shown, table)
    stack = study.data.stack if isinstance(study, Config) else None
    if stack and stack in dataset.variables and table.of(stack).levels:
        shown = descriptions.without_file_sizes(shown)
    return without_remainders(shown) if any(one.withheld for one in shown.coefficients) else shown


def _extra(
    extra: ExtraAnalysis, dataset: Dataset | PipelineError, main: Suppression, hide: bool, results: Results
) -> ExtraAnalysis:
    if not isinstance(dataset, Dataset):
        return extra
    too_small = ExtraAnalysis(extra.name, error="it has fewer subjects than privacy.min_count.")
    if not extra.results:
        # Its own reason would count them.
        return too_small if Census(dataset, main.census.min_count).is_small() else extra
    table = _table(extra.results, dataset, main.census.min_count, main)
    if hide and table.census.is_small():
        return too_small
    shown = _model(extra.results, table, hide, results)
    if is_withheld(shown.procedure.typical_outcome):
        extra = replace(extra, outcome_sd=extra.outcome_sd and float(f"{extra.outcome_sd:.2g}"))
    answers = [shown.primary] if shown.primary else shown.effects
    if all(effect.withheld for effect in answers):
        extra = without(extra, "small_estimate", "p_value", "adjusted_p")
    return replace(extra, results=shown)


def _compared(compared: ModelComparison, results: Results, main: Suppression, study: Study) -> ModelComparison:
    census, used = main.census, compared.main.rows.used
    if used != results.rows.used:
        census = census.fitted(results.model, used, list(compared.main.rows.missing.keys() & census.dataset.variables))
    table, hide = Suppression(census, main.exposure, main), study.privacy.hides_individuals
    predictors = tuple(name for name in study.compared_columns[1:] if name not in census.dataset.unusable)
    shown = rewritten(compared, replace(EstimateRule.of(results, table, hide), predictors=predictors))
    return replace(shown, counts=descriptions.counts(compared.counts, table.groups))


def _subgroups(groups: Subgroups, results: Results, table: Suppression, hide: bool) -> Subgroups:
    if groups.error:
        return groups
    hidden = table.of(groups.variable.name).levels

    def level_shown(level: ExtraAnalysis) -> ExtraAnalysis:
        if not level.results:
            return replace(level, error="the model could not be fitted to its rows.")
        small = level.name in hidden or any(one.n < table.census.min_count for one in level.results.primary_groups)
        return replace(level, results=replace(level.results, primary_groups=())) if small else level

    levels = tuple(map(level_shown, rewritten(groups.levels, EstimateRule.of(results, table, hide))))
    rows = {name: without(one, "small_group") if name in hidden else one for name, one in groups.rows.items()}
    groups = replace(groups, levels=levels, rows=rows)
    estimated = [level.results for level in levels if level.results]
    shown = [level for level in estimated if not all(effect.withheld for effect in level.effects)]
    if len(shown) < min(len(estimated), 2):
        overall, primary = untested(groups.interaction), untested(groups.primary_interaction)
        return replace(groups, interaction=overall, primary_interaction=primary)
    return groups


def _curve(curve: Curve, table: Suppression, hide: bool) -> Curve | None:
    """A point at a level is an adjusted mean. A line is an estimate, so it goes only where its coefficients do."""
    census, column = table.census, curve.predictor

    def points(band: Band) -> Band:
        kept = [not census.is_small((*band.at, (column, curve.levels[int(x)]))) for x in band.x]
        return band.at_points(kept)

    def is_small(band: Band) -> bool:
        return any(census.is_small((*band.at, (column, end))) for end in census.levels(column) or [0.0])

    if curve.levels:
        bands = [points(band) for band in curve.bands]
    else:
        bands = [band for band in curve.bands if not (hide and is_small(band))]
    kept = tuple(band for band in bands if len(band.x))
    if sum(len(band.x) for band in kept) < sum(len(band.x) for band in curve.bands):
        # It follows another group's line, which may be the one that went.
        kept = tuple(replace(band, counterfactual=None) for band in kept)
    return replace(curve, bands=kept) if kept else None


def _individuals(results: Results, table: Suppression) -> Results:
    coarsening = Coarsening(_complete(results, table).census)
    if results.for_pooling:
        from report_pipeline.disclosure.stored_fit import without_extremes

        results = replace(results, for_pooling=without_extremes(results.for_pooling, Coarsening(table.census)))
    # The equation spells out a spline's outer knots.
    results = without_equation(results, "individual") if results.procedure.knots else results
    return replace(
        rewritten(results, no_individuals),
        curves=tuple(map(coarsening.curve, results.curves)),
        residual_plots=results.residual_plots and coarsening.residuals(results.residual_plots),
    )
