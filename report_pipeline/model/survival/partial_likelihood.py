"""Cox's partial likelihood with Efron's ties, by cumulative sums over the event times.

statsmodels' PHReg gives neither residuals that hold under ties nor sums weighted by time, which clusters and the checks
need. The formulas are those of Therneau and Grambsch (2000).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from report_pipeline.model import Array, Floats

# The exponential of anything much smaller is zero, which would empty a risk set.
LEAST_LOG_HAZARD = -300.0


@dataclass(frozen=True)
class RiskSets:
    """Who is at risk at each distinct time of an event."""

    times: Floats
    events: Array
    """Whether each row ends in the event."""
    reach: Array
    """For each row, at how many of the `times` it is at risk."""

    @staticmethod
    def of(follow_up: Floats, events: Array) -> "RiskSets":
        distinct, places = np.unique(follow_up, return_inverse=True)
        used = np.bincount(places[events], minlength=len(distinct)) > 0
        return RiskSets(distinct[used], events, np.cumsum(used)[places])

    @cached_property
    def _cells(self) -> Array:
        return 2 * self.reach + self.events

    def totals(self, values: Floats | None = None) -> tuple[Floats, Floats]:
        """At each time, the sum over the rows at risk, and over those with the event. Without values, the counts."""
        sums = np.bincount(self._cells, values, 2 * len(self.times) + 2).reshape(-1, 2)[1:].astype(float)
        return np.cumsum(sums.sum(axis=1)[::-1])[::-1], sums[:, 1]

    def accumulated(self, while_at_risk: Floats, at_own_event: Floats) -> Floats:
        """For each row, one value summed over its times at risk, plus another at the time of its event."""
        sums = np.append(0.0, np.cumsum(while_at_risk))
        return np.column_stack([sums, sums + np.append(0.0, at_own_event)]).ravel()[self._cells]

    @cached_property
    def at_risk(self) -> Floats:
        return self.totals()[0]

    @cached_property
    def counts(self) -> Array:
        """Of the events at each time."""
        return self.totals()[1].astype(int)

    @cached_property
    def starts(self) -> Array:
        """Where each time's events begin, among all the events in order of time."""
        return np.cumsum(self.counts) - self.counts

    @cached_property
    def departed(self) -> Floats:
        """For each event in order, the share of its ties that Efron takes to have left the risk set."""
        return (np.arange(self.counts.sum()) - self.starts.repeat(self.counts)) / self.counts.repeat(self.counts)

    @cached_property
    def survival_before(self) -> Floats:
        """Kaplan and Meier's estimate just before each time."""
        return np.append(1.0, np.cumprod(1 - self.counts / self.at_risk)[:-1])


@dataclass(frozen=True)
class PartialLikelihood:
    """At given log hazards. `weights` have a value for each time, as where a column is multiplied by one of time."""

    sets: RiskSets
    log_hazards: Floats

    @cached_property
    def _centred(self) -> Floats:
        return np.maximum(self.log_hazards - self.log_hazards.max(), LEAST_LOG_HAZARD)

    @cached_property
    def _hazards(self) -> Floats:
        return np.exp(self._centred)

    @cached_property
    def _denominators(self) -> Floats:
        at_risk, tied = (sums.repeat(self.sets.counts) for sums in self.sets.totals(self._hazards))
        return at_risk - self.sets.departed * tied

    def _sums(self, power: int, count: int) -> list[Floats]:
        """At each time, Σ fᵏ / denominatorᵖ over its events for k below `count`, where f is the share departed."""
        terms, sums = self._denominators**-power, []
        for _ in range(count):
            sums.append(np.add.reduceat(terms, self.sets.starts))
            terms = terms * self.sets.departed
        return sums

    @cached_property
    def _first(self) -> list[Floats]:
        return self._sums(1, 2)

    @cached_property
    def _second(self) -> list[Floats]:
        return self._sums(2, 3)

    @cached_property
    def value(self) -> float:
        return float(self._centred @ self.sets.events - np.log(self._denominators).sum())

    def expected(self, weights: Floats | float = 1.0) -> Floats:
        """Each row's events according to the model, over its own follow-up."""
        return self._hazards * self.sets.accumulated(weights * self._first[0], -weights * self._first[1])

    @cached_property
    def martingale_residuals(self) -> Floats:
        return self.sets.events - self.expected()

    def _totals(self, columns: Floats) -> tuple[Floats, Floats]:
        totals = np.array([self.sets.totals(self._hazards * column) for column in columns.T])
        at_risk, tied = totals.reshape(-1, 2, len(self.sets.times)).transpose(1, 0, 2)
        return at_risk, tied

    def score(self, columns: Floats, weights: Floats | None = None) -> Floats:
        if weights is None:
            return self.martingale_residuals @ columns
        return (self.sets.accumulated(np.zeros(len(weights)), weights) - self.expected(weights)) @ columns

    def information(self, columns: Floats, *weights: Floats | float) -> list[Floats]:
        """A matrix for each of the `weights`."""
        (at_risk, tied), (plain, once, twice), found = self._totals(columns), self._second, []
        for each in weights:
            mixed = (at_risk * (each * once)) @ tied.T
            means = (at_risk * (each * plain)) @ at_risk.T - mixed - mixed.T + (tied * (each * twice)) @ tied.T
            found.append((columns.T * self.expected(each)) @ columns - means)
        return found

    def by_time(self, column: Floats) -> tuple[Floats, Floats]:
        """One column's score and information at each time."""
        (at_risk, squares), (tied, tied_squares) = self._totals(np.array([column, column**2]).T)
        (first, departed), (plain, once, twice) = self._first, self._second
        means = at_risk**2 * plain - 2 * at_risk * tied * once + tied**2 * twice
        score = self.sets.totals(column)[1] - at_risk * first + tied * departed
        return score, squares * first - tied_squares * departed - means

    def score_residuals(self, columns: Floats) -> Floats:
        """Each row's share of the score, as R's `residuals(fit, "score")`."""
        sets, (plain, once, twice) = self.sets, self._second
        residuals = np.empty(columns.shape, order="F")
        for place, (at_risk, tied) in enumerate(zip(*self._totals(columns), strict=True)):
            means = (at_risk * self._first[0] - tied * self._first[1]) / sets.counts
            expected = sets.accumulated(at_risk * plain - tied * once, tied * twice - at_risk * once)
            own = sets.accumulated(np.zeros(len(means)), means)
            residuals[:, place] = columns[:, place] * self.martingale_residuals - own + self._hazards * expected
        return residuals
