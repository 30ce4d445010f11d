"""What a check declares about itself, and how it states its verdict."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from report_pipeline.checks.context import CheckContext
from report_pipeline.config.terms import Kind
from report_pipeline.records.checks import Check, Placing, Refit, Verdict

# Below this many rows, finding nothing in the residuals is no reassurance.
ROWS_TO_SEE = 20


@dataclass(frozen=True)
class CheckSpec:
    name: str
    judge: Callable[[CheckContext], Check]
    position: int
    """Its place in the report."""
    precedence: int
    """A fault with a lower number can cause those with higher ones, so it is the one to fix first."""
    plots: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    foremost: tuple[str, ...] = ()
    """Reasons that come before every other warning."""
    kinds: tuple[Kind, ...] = ("measurement",)
    """The families that it applies to."""
    needs_residuals: bool = True
    needs_predictors: bool = False
    mimicked_by_wild_rows: bool = False

    def placed(self, check: Check) -> Check:
        precedence = 0 if check.reason in self.foremost else self.precedence
        return replace(check, placing=Placing(precedence, self.plots, self.tables, self.tests, check.placing.variant))


class FewRows(NamedTuple):
    reason: Literal["few_rows"]
    rows: int


def belongs(kind: object, reason: str) -> bool:
    return reason in getattr(kind, "__metadata__", [reason])


def judged(verdict: Verdict, found: NamedTuple, refit: Refit | None = None, variant: str = "") -> Check:
    """`found` holds a `reason` and its measures. One that only some reasons have is `Annotated` with those."""
    measures = found._asdict()
    for name, kind in type(found).__annotations__.items():
        if not belongs(kind, measures["reason"]):
            del measures[name]
        elif measures[name] is None and hasattr(kind, "__metadata__"):
            raise TypeError(f"the reason '{measures['reason']}' needs the measure '{name}'")
    return Check(verdict, measures.pop("reason"), measures, refit, Placing(variant=variant))
