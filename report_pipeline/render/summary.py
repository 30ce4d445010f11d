"""A report in a few finished sentences, for the index, the mail and the next run."""

from report_pipeline.narrative import labels, scale
from report_pipeline.narrative.answer import monitoring
from report_pipeline.narrative.answer.funnel import overall_mean
from report_pipeline.narrative.changes import data_cautions
from report_pipeline.narrative.finding import finding
from report_pipeline.narrative.report import Narrative
from report_pipeline.narrative.study.overview import overview
from report_pipeline.records.estimates import Comparison, Effect
from report_pipeline.records.funnel import Funnel
from report_pipeline.records.privacy import is_withheld
from report_pipeline.records.results import Modelled, Results
from report_pipeline.records.summary import Headline, Summary
from report_pipeline.render.text.wording import Wording, interval_text


def report_summary(results: Results, narrative: Narrative, say: Wording) -> Summary:
    main, data_changes = narrative.main, data_cautions(results.data_changes)
    held = [[finding("data_change.opening"), *data_changes]] if data_changes else []
    followed = _funnel_headline(results, main, say) if isinstance(main, Funnel) else headline(results, main.effect, say)
    further, overturned = overview(results), [say.plain("trust.overturned")] if results.overturned else []
    return Summary(
        title=say.plain(narrative.title),
        created=results.provenance.created,
        rows_read=None if is_withheld(results.rows.read) else results.rows.read,
        rows_used=None if is_withheld(results.rows.used) else results.rows.used,
        verdict=results.verdict,
        warnings=(*map(say.plain, held), *(say.plain(warning.brief) for warning in narrative.warnings), *overturned),
        answer=say.plain([said for said in (narrative.headline, *narrative.support) if said not in further]),
        headline=followed,
        further=tuple(map(say.plain, further)),
        failed_analyses=tuple(say.plain("page.failed", name=name, reason=why) for name, why in results.failed_analyses),
        for_pooling=results.for_pooling,
        signal=say.plain(alert) if (alert := monitoring.alert(results)) else "",
        signal_in_full=say.plain(monitoring.signal(results)),
        monitoring=tuple(map(say.plain, filter(None, (monitoring.over_time(results), monitoring.benchmark(results))))),
    )


def headline(results: Modelled, effect: Effect, say: Wording) -> Headline:
    shown = scale.difference(results, effect)
    label = say.plain("headline", outcome=results.outcome, label=labels.label(results, effect.comparison))
    key = _comparison_key(results, effect.comparison)
    if effect.withheld or not effect.has_figure:
        text = say.plain("cell.withheld" if effect.withheld else "cell.unbounded")
        return Headline(label, shown.unit, None, None, None, text, key)
    text = interval_text(shown, say, with_unit=True, confidence=results.model.confidence)
    return Headline(label, shown.unit, shown.estimate, shown.low, shown.high, text, key)


def _funnel_headline(results: Results, funnel: Funnel, say: Wording) -> Headline:
    """No one level speaks for a funnel, so the mean of all is followed."""
    mean = overall_mean(results, funnel)
    return Headline(
        say.plain("funnel.headline.label", outcome=results.outcome, predictor=funnel.predictor),
        mean.unit,
        mean.value,
        mean.value,
        mean.value,
        say.plain("funnel.headline.text", mean=mean, outside=len(funnel.outside), count=len(funnel.levels)),
        _key(results, funnel.predictor.name),
    )


def _comparison_key(results: Modelled, comparison: Comparison) -> str:
    """A slope is the same wherever it starts."""
    ends = (comparison.start, comparison.end) if comparison.has_fixed_ends else comparison.step
    return _key(results, comparison.predictor, comparison.kind, ends, comparison.at)


def _key(results: Modelled, *parts: object) -> str:
    """Names what is estimated, whatever its wording."""
    return repr((results.model.outcome.column, results.model.outcome.transform, *parts))
