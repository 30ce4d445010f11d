"""A self-starting control chart: Shewhart's limits and Page's CUSUM, on scores that use only the earlier periods.

A period's standardised difference becomes a normal score as in Hawkins (1987). No library has a self-starting chart.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from report_pipeline.model import Floats
from report_pipeline.records.over_time import Signal

SIGMAS = 3
CUSUM_ALLOWANCE, CUSUM_LIMIT = 0.5, 3.3
FEWEST_EARLIER_PERIODS = 4
# A moving range above this multiple of the mean one marks a shift, and is left out (Nelson, 1982).
SCREENED_RANGE = 3.27
# So does a variance above this multiple of the one that the moving ranges give.
SHIFTED_VARIANCE = 1.5
# Wilson and Hilferty's transformation is poor beyond this.
MOST_SKEW = 1.0


@dataclass(frozen=True)
class Reference:
    """The distribution of a period's difference from what was expected, if nothing has changed."""

    sd: float
    skew: float
    df: float

    def score(self, difference: float) -> float:
        """The normal deviate with the same tail area."""
        z, skew = difference / self.sd, self.skew
        even = 6 / skew * (np.cbrt(1 + skew * z / 2) - 1) + skew / 6 if skew else z
        return float(-np.sign(even) * special.ndtri(max(special.stdtr(self.df, -abs(even)), 1e-300)))

    def limits(self) -> Floats:
        even, skew = special.stdtrit(self.df, special.ndtr(SIGMAS)) * np.array([-1, 1]), self.skew
        return self.sd * (2 / skew * ((1 + skew / 6 * (even - skew / 6)) ** 3 - 1) if skew else even)


def reference(variance: float, third_moment: float, earlier: Floats) -> Reference:
    """From chance's own moments, and from the earlier periods' differences in units of chance.

    Those are overdispersed as in Laney's chart. Their variance is the steadier measure, and is capped by their mean
    square successive difference, which a lasting shift hardly moves. The degrees of freedom are Satterthwaite's for the
    part that is beyond chance.
    """
    ranges = np.abs(np.diff(earlier))
    successive = float(np.mean(ranges[ranges <= SCREENED_RANGE * ranges.mean()] ** 2)) / 2
    dispersion = max(min(float(earlier.var(ddof=1)), SHIFTED_VARIANCE * successive), 1)
    df = len(ranges) / max(1 - 1 / dispersion, 1e-4) ** 2
    sd = (variance * dispersion) ** 0.5
    return Reference(sd, round(float(np.clip(third_moment / sd**3, -MOST_SKEW, MOST_SKEW)), 6), df)


class Chart:
    """Takes the periods' scores in turn. The sums start again after each signal."""

    def __init__(self) -> None:
        self._up = self._down = 0.0

    def signal(self, score: float) -> Signal | None:
        self._up = max(self._up + score - CUSUM_ALLOWANCE, 0)
        self._down = max(self._down - score - CUSUM_ALLOWANCE, 0)
        if abs(score) <= SIGMAS and max(self._up, self._down) <= CUSUM_LIMIT:
            return None
        self._up = self._down = 0.0
        return "higher" if score > 0 else "lower"
