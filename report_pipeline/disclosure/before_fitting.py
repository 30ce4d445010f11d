"""What `individuals: hide` needs before the fit: names and comparisons that can be shown, and errors without counts."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from report_pipeline.config.schema import Study
from report_pipeline.disclosure.census import Census
from report_pipeline.errors import ModelError, private
from report_pipeline.model.design.selection import select_rows
from report_pipeline.records.dataset import Dataset, NewSubjects, Variable

Names = Mapping[str, Mapping[str, str]]
"""By column, what stands for each rare level's name."""


def without_counts(error: ModelError, census: Census, study: Study) -> ModelError:
    """A small site often cannot be fitted at all, and the reason would count its rows."""
    if not (study.privacy.hides_individuals and census.is_small()):
        return error
    instead = f"there are fewer than {study.privacy.min_count} subjects, too few for this model. Add rows."
    return ModelError(private(error.marked, instead))


def prepared(census: Census, study: Study) -> tuple[Dataset, tuple[str, ...]]:
    """The data set to analyse, and the predictors whose small reference level gave way to the first that is not."""
    dataset, model = census.dataset, study.model
    if not study.privacy.hides_individuals:
        return dataset, ()
    everyone, used = census.everyone(), replace(census, rows=select_rows(dataset, model, model.columns).complete)
    names, references = {}, {}
    for name, variable in {**dataset.variables, **everyone.dataset.variables}.items():
        rare = [one for one in variable.levels if used.is_small(((name, one),)) or everyone.is_small(((name, one),))]
        names[name] = {level: f"(rare level {number})" for number, level in enumerate(rare, 1)}
        large = [level for level in used.present(name) if level not in rare] if rare else []
        if large and used.reference(name) in rare:
            references[name] = str(large[0])
    moved = tuple(name for name in references if name in model.columns)
    return _renamed(dataset, names, references, model.exposure), moved


def _renamed(dataset: Dataset, names: Names, references: Mapping[str, str], exposure: str | None) -> Dataset:
    """A level's own name becomes one of its codes, so that the config can still refer to it."""

    def variable(one: Variable) -> Variable:
        new, reference = names.get(one.name, {}), references.get(one.name, one.reference)
        return replace(
            one,
            levels=tuple(new.get(level, level) for level in one.levels),
            reference=reference and new.get(reference, reference),
            codes=(*((code, new.get(level, level)) for code, level in one.codes), *new.items()),
            hides_extremes=True,
        )

    def frame(old: pd.DataFrame) -> pd.DataFrame:
        changed = {name: old[name].cat.rename_categories(new) for name, new in names.items() if new and name in old}
        return old.assign(**changed) if changed else old

    def other(part: Dataset) -> Dataset:
        return _renamed(part, names, references, exposure)

    arms, new = names.get(str(exposure), {}), dataset.new_subjects
    stems = {level: name for own in names.values() for level, name in own.items()}
    files = tuple(replace(file, name=stems.get(PurePath(file.name).stem, file.name)) for file in dataset.source.stacked)
    return replace(
        dataset,
        frame=frame(dataset.frame),
        variables={name: variable(one) for name, one in dataset.variables.items()},
        source=replace(dataset.source, stacked=files),
        exclusions=tuple(
            replace(one, by_level=tuple((arms.get(level, level), rows) for level, rows in one.by_level))
            for one in dataset.exclusions
        ),
        variations={name: other(one) if isinstance(one, Dataset) else one for name, one in dataset.variations.items()},
        before_where=dataset.before_where and other(dataset.before_where),
        new_subjects=replace(new, frame=frame(new.frame)) if isinstance(new, NewSubjects) else new,
    )
