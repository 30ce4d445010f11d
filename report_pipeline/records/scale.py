"""What a logged outcome means: its means are geometric, and its effects are ratios."""

from enum import StrEnum
from typing import Any

import numpy as np

from report_pipeline.config.terms import Outcome

# The exponential of anything much larger overflows.
LARGEST_LOG = 700.0


class EffectScale(StrEnum):
    DIFFERENCE = "difference"
    RATIO = "ratio"

    @classmethod
    def of(cls, outcome: Outcome) -> "EffectScale":
        return cls.RATIO if outcome.transform else cls.DIFFERENCE

    def in_outcome_units(self, fitted: Any) -> Any:
        """A fitted value, or an array of them, as a mean or a geometric mean."""
        return np.exp(np.minimum(fitted, LARGEST_LOG)) if self is self.RATIO else fitted

    def as_shown(self, effect: float) -> float:
        """A difference as it is; a ratio as a percentage change."""
        return 100 * float(np.expm1(min(effect, LARGEST_LOG))) if self is self.RATIO else effect
