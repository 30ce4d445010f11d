"""What `individuals: hide` needs besides results: comparisons that can be shown, and errors without counts."""

from collections.abc import Mapping
from dataclasses import replace

from report_pipeline.config.schema import Study
from report_pipeline.disclosure.census import Census
from report_pipeline.errors import ModelError, private
from report_pipeline.records.dataset import Dataset
from report_pipeline.records.results import Results


def without_counts(error: ModelError, dataset: Dataset, study: Study) -> ModelError:
    """A small site often cannot be fitted at all, and the reason would count its rows."""
    if not (study.privacy.hides_individuals and Census(dataset, study.privacy.min_count).is_small()):
        return error
    instead = f"there are fewer than {study.privacy.min_count} subjects, too few for this model. Add rows."
    return ModelError(private(error.marked, instead))


def safe_references(results: Results, dataset: Dataset, study: Study) -> dict[str, str]:
    """For each predictor whose reference level is small, the first that is not. Else every contrast would go."""
    if not study.privacy.hides_individuals:
        return {}
    min_count = study.privacy.min_count
    moved: dict[str, str] = {}
    census = Census(dataset, min_count).fitted(results.model, results.rows.used)
    for name, variable in results.variables.items():
        if variable.reference and census.is_small(((name, variable.reference),)):
            large = [level for level in variable.levels if census.size(((name, level),)) >= min_count]
            if large:
                moved[name] = large[0]
    return moved


def with_safe_comparisons(dataset: Dataset, study: Study, references: Mapping[str, str]) -> Dataset:
    """With these reference levels, and with nothing to be compared at a minimum or a maximum."""
    if not study.privacy.hides_individuals:
        return dataset
    variables = {
        name: replace(variable, reference=references.get(name, variable.reference), hides_extremes=True)
        for name, variable in dataset.variables.items()
    }
    variations = {
        name: with_safe_comparisons(other, study, references) if isinstance(other, Dataset) else other
        for name, other in dataset.variations.items()
    }
    return replace(dataset, variables=variables, variations=variations)
