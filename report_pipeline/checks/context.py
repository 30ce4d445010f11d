"""What every check is given, and the shared ways of measuring a consequence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from report_pipeline.config.model import Outcome, as_typed
from report_pipeline.model.design.sample import Selection
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Change, Inflation, Refit, TestResult
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.estimates import Effect, Relation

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

    @property
    def rows(self) -> int:
        return len(self.fit.sample)

    @cached_property
    def effects(self) -> list[Effect]:
        """The figures that the reader is asked to believe."""
        return [effect for relation in self.relations for effect in relation.effects]

    def variable(self, column: str) -> Variable:
        return self.fit.sample.variables[column]

    def both_answers(self, change: Change, changed: FittedModel) -> Refit:
        return Refit(change, tuple(self.effects), changed.effects([effect.comparison for effect in self.effects]))

    def cure_by_log(self, cures: Callable[[FittedModel], bool]) -> tuple[str, Refit] | None:
        """The config entry and both answers, if the outcome can be logged and that `cures` the departure."""
        if self.fit.model.outcome.transform or self.fit.observations.outcome.min() <= 0:
            return None
        logged = self.fit.refit(outcome=Outcome(column=self.fit.model.outcome.column, transform="log"))
        if not (logged.observations.perfect or cures(logged)):
            return None
        return as_typed(logged.model.outcome), self.both_answers("log_outcome", logged)

    @cached_property
    def understatement(self) -> tuple[float, Refit | None]:
        """How much larger a robust standard error is than the chosen one, with both answers if that matters."""
        both = self.both_answers("robust", self.fit.refit(standard_errors="robust"))
        pairs = zip(both.main, both.changed, strict=True)
        ratio, chosen, other = max(
            ((other.reported.std_error / chosen.reported.std_error, chosen, other) for chosen, other in pairs),
            key=lambda item: item[0],
        )
        return ratio, Refit("robust", (chosen,), (other,)) if ratio >= WIDER_MATTERS else None
