"""results.json: strict JSON at full precision, with nothing per row."""

from dataclasses import fields
from typing import Any

from report_pipeline.config.terms import as_typed
from report_pipeline.records.checks import CHECK_NAMES, TEST_NAMES
from report_pipeline.records.dataset import Variable
from report_pipeline.records.fit import FitStatistics, LikelihoodFit
from report_pipeline.records.funnel import Benchmark
from report_pipeline.records.privacy import EXPLANATIONS
from report_pipeline.records.procedure import Provenance
from report_pipeline.records.results import EstimateSet, ExtraAnalysis, ModelComparison, Modelled, Results, Subgroups
from report_pipeline.render import descriptives_json
from report_pipeline.render.plain_data import as_plain_data, record_content

FORMAT_VERSION = 1
DRAWN = ("ticks", "curves")
FIT_KEYS = dict.fromkeys(field.name for record in (FitStatistics, LikelihoodFit) for field in fields(record))


def results_dict(results: Results) -> dict[str, Any]:
    source = results.provenance.source
    content = {
        "format_version": FORMAT_VERSION,
        "title": results.title,
        "subjects": results.subjects,
        **_model_results(results),
        "fit": {**FIT_KEYS, **record_content(results.fit), "reported": results.overall},
        "anova": results.anova,
        "predictions": results.predictions,
        "equation": results.equation,
        "scoring": _scoring(results),
        "external_validation": results.external_validation,
        "compare": results.compared and _compared(results.compared),
        "secondary_outcomes": map(_extra, results.secondary_outcomes),
        "sensitivity": map(_extra, results.sensitivity),
        "subgroups": map(_subgroups, results.subgroups),
        "over_time": results.over_time and {**vars(results.over_time), "signal": results.over_time.signal},
        "benchmark": results.benchmark and _benchmark(results.benchmark),
        "data_changes": results.data_changes,
        "privacy": {
            "min_count": results.privacy.min_count,
            "individuals": "hide" if results.privacy.hides_individuals else "show",
            "withheld": {reason: EXPLANATIONS[reason] for reason in results.privacy.reasons},
        },
        "arms": descriptives_json.arms(results),
        "attendance": results.attendance,
        "preparation": {
            "stacked": source.stacked,
            "joins": source.joins,
            "derived": source.derived,
            "limits": source.limits,
        },
        "collinearity": results.collinearity,
        "tests": {**dict.fromkeys(TEST_NAMES), **_not_tested(results), **results.tests},
        "influence": {
            "largest_cooks_distance": max((row.cooks_distance or 0 for row in results.influential), default=None),
        },
        "descriptives": descriptives_json.groups(results, "analysed"),
        "described": [
            {"name": one.variable.name, **_variable(one.variable), "missing": one.missing} for one in results.described
        ],
        "left_out": descriptives_json.left_out(results),
        "correlations": results.correlations,
        "provenance": provenance_of(results.provenance),
    }
    return as_plain_data(content)


def provenance_of(provenance: Provenance) -> dict[str, Any]:
    source = provenance.source
    return {
        "input": source.name,
        "group": source.group,
        "input_sha256": source.sha256,
        "reading": dict(source.reading),
        "config_sha256": provenance.config_sha256,
        "versions": provenance.versions,
        "time": provenance.created,
    }


def model_and_variables(results: Modelled) -> dict[str, Any]:
    settings = results.model.model_dump(mode="json", exclude_none=True, exclude={"where"})
    return {
        "model": {key: value for key, value in settings.items() if value != []},
        "variables": {name: _variable(variable) for name, variable in results.variables.items()},
    }


def _model_results(results: EstimateSet) -> dict[str, Any]:
    return {
        "verdict": results.verdict,
        **model_and_variables(results),
        "rows": results.rows,
        "procedure": results.procedure,
        "primary": results.primary,
        "primary_groups": descriptives_json.groups(results, "compared"),
        "coefficients": results.coefficients,
        "effects": results.relations,
        "funnels": results.funnels,
        "survival": results.survival
        and {key: it for key, it in record_content(results.survival).items() if key not in DRAWN},
        "checks": {
            **dict.fromkeys(CHECK_NAMES if results.scale.noun else ()),
            **results.checks,
        },
        "imputation": descriptives_json.imputed(results),
    }


def _benchmark(found: Benchmark) -> dict[str, Any]:
    """The other sites are in the picture alone."""
    if not (found.funnel and (own := found.own)):
        return {"reason": found.reason}
    inner_low, inner_high = found.funnel.limits.at(own.effective_rows, inner=True)
    figures = {key: getattr(own, key) for key in ("mean", "ci_low", "ci_high", "low", "high", "position")}
    everyone = {"sites": len(found.funnel.levels), "overall_mean": found.funnel.overall_mean}
    return {"reason": None, **everyone, **figures, "inner_low": inner_low, "inner_high": inner_high}


def _not_tested(results: Results) -> dict[str, None]:
    return {"proportional_hazards": None} if results.scale.noun else {}


def _extra(extra: ExtraAnalysis) -> dict[str, Any]:
    found = _model_results(extra.results) if extra.results else {"verdict": None}
    own = {key: getattr(extra, key) for key in ("p_value", "adjusted_p", "agreement", "error")}
    return {"name": extra.name, **found, **own}


def _subgroups(groups: Subgroups) -> dict[str, Any]:
    return {
        "name": groups.variable.name,
        "interaction": groups.interaction,
        "primary_interaction": groups.primary_interaction,
        "levels": [
            {
                "name": level.name,
                "rows": groups.rows[level.name],
                "effects": level.results.effects if level.results else (),
                "primary": level.results and level.results.primary,
                "error": level.error,
            }
            for level in groups.levels
        ],
        "error": groups.error,
    }


def _compared(compared: ModelComparison) -> dict[str, Any]:
    main, fitted = compared.main, compared.fitted
    return {
        "rows": main.rows.used,
        "main": main.fit,
        "main_effects": main.relations,
        "main_primary": main.primary,
        "models": [
            {
                "name": one.name,
                "predictors": map(as_typed, other.model.predictors),
                "fit": other.fit,
                "nested": one.nested,
                "nested_reported": one.nested_reported,
                "coefficients": other.coefficients,
                "effects": other.relations,
                "primary": other.primary,
            }
            for one, other in fitted
        ],
        "variables": list(dict.fromkeys(name for each in (main, *(it for _, it in fitted)) for name in each.variables)),
        "counts": compared.counts,
        "failed": {one.name: one.error for one in compared.models if one.error},
    }


def _scoring(results: Results) -> dict[str, Any] | None:
    if (scores := results.scores) is None:
        return {"error": results.scoring_error} if results.scoring_error else None
    return {"rows": scores.rows, "scored": scores.scored, "extrapolations": scores.extrapolated, "error": None}


def _variable(variable: Variable) -> dict[str, Any]:
    return {
        key: value
        for key, value in vars(variable).items()
        if key not in ("name", "codes", "hides_extremes", "has_label")
    }
