"""Each site's outcome among the others', from one model of all their rows."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd

from report_pipeline.config.model import ModelConfig
from report_pipeline.config.schema import Study
from report_pipeline.config.terms import Form
from report_pipeline.errors import ModelError
from report_pipeline.model.design.events import event_counts
from report_pipeline.model.design.selection import select_rows
from report_pipeline.model.fitted import fit_model
from report_pipeline.model.funnel import funnel_of
from report_pipeline.records.dataset import Dataset, Source, Variable
from report_pipeline.records.funnel import FEWEST_BENCHMARKED, Benchmark

OUTER_CONFIDENCE = 0.998
SITE = "(site)"


def benchmarks(datasets: Sequence[Dataset], study: Study) -> list[Benchmark]:
    """One for each data set. It holds no other site's name, and lists the sites in the order of their precision."""
    models = [study.settled(dataset.outcomes).model.for_all_sites() for dataset in datasets]
    shown = [at for at, dataset in enumerate(datasets) if _is_large(dataset, models[at], study.privacy.min_count)]
    measures = {at: _measures(datasets[at], models[at]) for at in shown}
    shown = [at for at in shown if measures[at] == Counter(measures.values()).most_common(1)[0][0]]
    if len(shown) < FEWEST_BENCHMARKED:
        return [Benchmark("few_sites")] * len(datasets)
    model = models[shown[0]]
    everyone = _together([datasets[at] for at in shown], model.columns)
    model = model.model_copy(update={"predictors": (Form(column=SITE), *model.predictors), "exposure": SITE})
    try:
        funnel = funnel_of(fit_model(select_rows(everyone, model, model.columns).sample, model), SITE, OUTER_CONFIDENCE)
    except ModelError:
        # The reason could quote another site's values.
        return [Benchmark("no_fit")] * len(datasets)
    ordered = sorted(funnel.levels, key=lambda level: level.effective_rows)
    unnamed = tuple(replace(level, level="", rows=0, subjects=None) for level in ordered)
    funnel = replace(funnel, predictor=Variable(SITE, ""), levels=unnamed)
    places = {shown[int(level.level)]: place for place, level in enumerate(ordered)}
    return [
        Benchmark(None, funnel, places[at]) if at in places else Benchmark("left_out") for at in range(len(datasets))
    ]


def _is_large(dataset: Dataset, model: ModelConfig, min_count: int) -> bool:
    with suppress(ModelError):
        sample = select_rows(dataset, model, model.columns).sample
        counts = sample.subject_count() or len(sample), *event_counts(sample, model.outcome)
        return len(sample) > 1 and not any(count and count < min_count for count in counts)
    return False


def _measures(dataset: Dataset, model: ModelConfig) -> tuple[object, ...]:
    """Sites can be compared only if these are the same."""
    variables = (dataset.variables[name] for name in model.columns)
    kinds = ((bool(one.levels), bool(one.date_origin), one.unit.casefold()) for one in variables)
    return model.outcome.kind, frozenset(dataset.roles), *kinds


def _together(datasets: Sequence[Dataset], columns: Sequence[str]) -> Dataset:
    """One table, with a level for each site."""
    names = tuple(map(str, range(len(datasets))))
    sites = np.repeat(np.arange(len(datasets)), [len(dataset.frame) for dataset in datasets])
    table = {SITE: pd.Categorical.from_codes(sites, names)}
    variables = {SITE: Variable(SITE, "", levels=names, reference=names[0], against_overall=True)}
    for name in columns:
        parts, first = [dataset.frame[name] for dataset in datasets], datasets[0].variables[name]
        if first.levels:
            table[name] = pd.api.types.union_categoricals(parts)
            first = replace(first, levels=tuple(table[name].categories), against_overall=False)
        else:
            origins = [(dataset.variables[name].date_origin or date.min).toordinal() for dataset in datasets]
            table[name] = np.concatenate(parts) + (np.array(origins) - origins[0])[sites]
        variables[name] = first
    return Dataset(pd.DataFrame(table), variables, Source("all sites", "")).with_roles_of(datasets)
