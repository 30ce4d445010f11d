"""What every check is given, and the shared ways of measuring a consequence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from report_pipeline.model.contrasts import effects
from report_pipeline.model.design.sample import Selection
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.checks import Inflation, Refit, TestResult
from report_pipeline.records.dataset import Dataset, Variable
from report_pipeline.records.estimates import Effect, Relation

# Below this many rows, finding nothing in the residuals is no reassurance.
ROWS_TO_SEE = 20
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

    def effects_under(self, changed: FittedModel) -> tuple[Effect, ...]:
        return effects(changed, [effect.comparison for effect in self.effects])

    @cached_property
    def understatement(self) -> tuple[float, Refit | None]:
        """How much larger a robust standard error is than the chosen one, with both answers if that matters."""
        robust = replace(self.fit, model=self.fit.model.model_copy(update={"standard_errors": "robust"}))
        pairs = zip(self.effects, self.effects_under(robust), strict=True)
        ratio, chosen, other = max(
            ((other.reported.std_error / chosen.reported.std_error, chosen, other) for chosen, other in pairs),
            key=lambda item: item[0],
        )
        return ratio, Refit("robust", (chosen,), (other,)) if ratio >= WIDER_MATTERS else None
