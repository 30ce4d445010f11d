"""What every check is given, and the shared ways of measuring a consequence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from report_pipeline.diagnostics.measurements import Measurements
from report_pipeline.model import Array, Floats
from report_pipeline.model.design.groups import group_codes
from report_pipeline.model.design.selection import Selection
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Change, Inflation, Refit, TestResult
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.estimates import Effect, Method, Relation
from report_pipeline.records.results import EstimateSet

WIDER_MATTERS = 1.15


@dataclass(frozen=True)
class CheckContext:
    dataset: Dataset
    selection: Selection
    fit: FittedModel
    relations: Sequence[Relation]
    tests: Mapping[str, TestResult]
    inflation: Sequence[Inflation]
    predicts: bool
    results: EstimateSet
    """Those that are reported, which may rest on more rows than the complete ones of `fit`."""

    @property
    def rows(self) -> int:
        return len(self.fit.sample)

    @property
    def method(self) -> Method:
        """Of the reported intervals."""
        return self.fit.reported.method

    @cached_property
    def effects(self) -> list[Effect]:
        """Those of the answer that have an estimate."""
        return [effect for effect in self.answer if not effect.unbounded]

    @cached_property
    def answer(self) -> list[Effect]:
        """The figures that the reader is asked to believe: the primary contrast, or else every interpreted one."""
        if self.fit.plan.primary and (self.fit.model.primary or not self.relations):
            return list(self.fit.effects([self.fit.plan.primary]))
        return [effect for relation in self.relations for effect in relation.effects]

    @cached_property
    def measured(self) -> Measurements:
        return Measurements(self.fit, self.effects)

    @cached_property
    def groupings(self) -> dict[str, tuple[Array, str]]:
        """Each unused column that puts the rows used into groups: their codes from zero, and its kind."""
        found = self.dataset.candidate_groupings.items()
        coded = {name: (group_codes(self.of_rows_used(each.codes)), each.kind) for name, each in found}
        return {name: each for name, each in coded.items() if 0 < each[0].max() < self.rows - 1}

    def clustered_by(self, column: str) -> FittedModel:
        """The fit with robust intervals that allow for one of the `groupings`, or for a categorical predictor."""
        sample = self.fit.sample
        codes = self.groupings[column][0] if column in self.groupings else sample.columns[column].astype(int)
        return replace(self.fit.refit(standard_errors="robust"), sample=replace(sample, clusters=codes))

    def of_rows_used(self, values: Floats) -> Floats:
        """From a value for each row of the data set to one for each row of the fit."""
        if len(values) == self.rows and not self.fit.sample.ordered:
            return values
        return values[self.dataset.frame.index.get_indexer(self.fit.sample.row_numbers)]

    def variable(self, column: str) -> Variable:
        return self.fit.sample.variables[column]

    def p_values(self, tests: Sequence[str]) -> list[float]:
        """Of those of the named tests that have one."""
        found = (self.tests[name].p_value for name in tests if name in self.tests)
        return [p_value for p_value in found if p_value is not None]

    def both_answers(self, change: Change, changed: FittedModel) -> Refit:
        return Refit(change, tuple(self.effects), changed.effects([effect.comparison for effect in self.effects]))

    def row_numbers(self, positions: Array) -> tuple[int, ...]:
        return tuple(sorted(self.fit.sample.row_numbers[positions].tolist()))

    def without_rows(self, row_numbers: tuple[int, ...], main: Effect) -> Refit | None:
        """Both answers for one effect; None if the model needs these rows."""
        changed = self.fit.without_rows(row_numbers)
        return Refit("without_rows", (main,), changed.effects([main.comparison])) if changed else None

    @cached_property
    def understatement(self) -> tuple[float, Refit | None]:
        """How much larger a robust standard error is than the chosen one, with both answers if that matters."""
        both = self.both_answers("robust", self.fit.refit(standard_errors="robust"))
        pairs = zip(both.main, both.changed, strict=True)
        chosen, other = max(pairs, key=lambda pair: pair[1].reported.std_error / pair[0].reported.std_error)
        ratio = other.reported.std_error / chosen.reported.std_error
        return ratio, Refit("robust", (chosen,), (other,)) if ratio >= WIDER_MATTERS else None
