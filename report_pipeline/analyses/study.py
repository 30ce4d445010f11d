"""From a typed table to everything known about it: the statistical stages in order."""

from dataclasses import replace
from functools import cache

from threadpoolctl import ThreadpoolController

from report_pipeline.analyses import extra
from report_pipeline.analyses.one_model import analyse_model
from report_pipeline.analyses.other_models import compared
from report_pipeline.analyses.subgroups import subgroups
from report_pipeline.config.schema import Config, Study
from report_pipeline.diagnostics.curves import curves
from report_pipeline.diagnostics.deletion import influential_rows
from report_pipeline.diagnostics.event_plots import event_plots
from report_pipeline.diagnostics.residual_plots import residual_plots
from report_pipeline.diagnostics.survival.plots import survival_plots
from report_pipeline.errors import PipelineError
from report_pipeline.model import textbook
from report_pipeline.model.description import descriptives
from report_pipeline.model.description.attendance import attendance
from report_pipeline.model.description.missing import of_left_out
from report_pipeline.model.description.statistics import correlations
from report_pipeline.model.monitoring.over_time import over_time
from report_pipeline.model.pooling.site_fit import site_fit
from report_pipeline.model.prediction.equation import equation
from report_pipeline.model.prediction.external_validation import external_validation
from report_pipeline.model.prediction.predictions import predictions, scores
from report_pipeline.model.prediction.validation import validation
from report_pipeline.provenance import provenance
from report_pipeline.records.dataset import Dataset, NewSubjects
from report_pipeline.records.results import Results


def results_for(dataset: Dataset, study: Study) -> Results:
    # On tall, narrow matrices more threads only wait for one another, and their sums differ in the last digit.
    with _thread_pools().limit(limits=1, user_api="blas"):
        return _results(dataset, study)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _results(dataset: Dataset, study: Study) -> Results:
    analysis = analyse_model(dataset, study.model, predicts=bool(study.predict))
    main, fit, context = analysis.results, analysis.fit, analysis.checked
    model, new = study.model, dataset.new_subjects
    selection = analysis.selection
    has_arms = model.randomised and model.exposure and selection.sample.variables[model.exposure].levels
    arm = model.exposure if has_arms else None
    pools = isinstance(study, Config) and study.pool
    described = [name for name in dict.fromkeys(study.describe) if name not in model.columns]
    others = [name for name in (*study.subgroups, *described) if name not in dataset.unusable]
    baseline = [name for name in dict.fromkeys((*model.predictor_columns, *others)) if name != arm]
    statistics = (
        *main.statistics,
        *descriptives.of_analysed(dataset, selection, model, (*described, *others)),
        *(descriptives.of_randomised(dataset, selection, arm, baseline) if arm else ()),
        *of_left_out(dataset, context.selection),
    )
    uncensored = model.predictor_columns if model.outcome.status else context.fit.sample.columns
    scored = validated = None
    if isinstance(new, NewSubjects):
        scored = scores(fit, new)
        validated = external_validation(fit, new, scored, study.privacy.min_count)
    return Results(
        **vars(replace(main, statistics=statistics)),
        title=study.title,
        subjects=study.subjects,
        described=descriptives.described_columns(dataset, described),
        correlations=correlations(context.fit.sample.only(uncensored)),
        overall=textbook.overall_test(fit),
        anova=textbook.anova(fit),
        predictions=predictions(fit, study.cases),
        equation=equation(fit, validation(context.fit)) if study.predict else None,
        scores=scored,
        external_validation=validated,
        scoring_error=str(new) if isinstance(new, PipelineError) else None,
        compared=compared(analysis, dataset, study),
        secondary_outcomes=extra.secondary_outcomes(dataset, study, fit.plan),
        sensitivity=extra.sensitivity_analyses(dataset, study, analysis),
        subgroups=tuple(subgroups(dataset, fit.plan, column) for column in study.subgroups),
        attendance=attendance(fit),
        worked=textbook.worked_calculation(fit),
        tests=context.tests,
        collinearity=tuple(context.inflation),
        influential=influential_rows(context.fit),
        curves=curves(fit, context.fit),
        residual_plots=residual_plots(context.fit, main.checks),
        event_plots=event_plots(context.fit),
        survival_plots=survival_plots(context.fit, context.effects, main.checks),
        provenance=provenance(dataset.source, study),
        over_time=over_time(dataset, context.fit.sample, model, study.period) if study.period else None,
        for_pooling=site_fit(fit, main, study.privacy.min_count).stored() if pools else "",
    )
