"""The measurements of one fit that several checks share, or that need its factorisation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from report_pipeline.diagnostics.curvature import CurvatureProbe, curvature_probes
from report_pipeline.diagnostics.groupings import GroupPattern, group_pattern, with_group_means, with_trend_along
from report_pipeline.diagnostics.serial import SerialCorrelation, reshaped_fit, serial_pattern
from report_pipeline.model import Array, Floats
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import Effect

MOST_EFFECTS_MEASURED = 5


@dataclass(frozen=True)
class Measurements:
    fit: FittedModel
    effects: Sequence[Effect]

    @cached_property
    def directions(self) -> Floats:
        """Of the effects, each over its standard error."""
        combinations = self.fit.design.contrast_rows([effect.comparison for effect in self.effects])
        return self.fit.working.directions(combinations) / self.fit.std_errors(combinations).clip(1e-150)[:, None]

    @property
    def thinnest_effects(self) -> list[tuple[Effect, Floats]]:
        """Those with the fewest degrees of freedom, for measurements that take a pass over the rows for each."""
        variables, pairs = self.fit.sample.variables, zip(self.effects, self.directions, strict=True)
        # A funnel plot shows no level's own interval, and its limits hold for small levels.
        shown = (
            pair for pair in pairs if pair[1].any() and not variables[pair[0].comparison.predictor].against_overall
        )
        return sorted(shown, key=lambda pair: pair[0].reported.df)[:MOST_EFFECTS_MEASURED]

    @cached_property
    def probes(self) -> list[CurvatureProbe]:
        return curvature_probes(self.fit)

    @cached_property
    def reshaped(self) -> WorkingFit | None:
        return reshaped_fit(self.fit, self.probes, np.argsort(self.fit.sample.row_numbers))

    @cached_property
    def _in_sequence(self) -> list[SerialCorrelation]:
        """In the declared order, or else the file's."""
        return serial_pattern(self.fit.working, slice(None), self.directions)

    def serial_pattern(self, order: Array | slice, reshaped: bool = False) -> list[SerialCorrelation]:
        if reshaped and self.reshaped:
            return serial_pattern(self.reshaped, order, self.directions)
        if isinstance(order, slice):
            return self._in_sequence
        return serial_pattern(self.fit.working, order, self.directions)

    def group_pattern(self, groups: Array, nested: bool = True) -> GroupPattern:
        return group_pattern(self.fit.working, groups, self.directions, self.fit.sample.clusters if nested else None)

    def beyond_trend(self, groups: Array) -> tuple[GroupPattern, float]:
        """The pattern left by a smooth curve along the groups' numbers, and the share of the error that it takes."""
        working = with_trend_along(self.fit, groups)
        taken = 1 - working.ss_error / self.fit.working.ss_error
        return group_pattern(working, groups, self.directions, self.fit.sample.clusters), taken

    def within_groups(self, probe: CurvatureProbe, groups: Array) -> CurvatureProbe | None:
        return probe.within(with_group_means(self.fit, groups))


def with_outcome(working: WorkingFit, outcome: Floats) -> WorkingFit:
    """The same design fitted to another outcome by projection, for a cheap look at its residuals."""
    whitened = working.whitened(outcome)
    coordinates = working.q.T @ whitened
    residuals = whitened - working.q @ coordinates
    residuals *= residuals @ residuals > 1e-24 * (whitened @ whitened)
    return replace(working, outcome=outcome, residuals=residuals, coordinates=coordinates, results=None)
