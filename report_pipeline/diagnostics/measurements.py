"""The measurements of one fit that several checks share, or that need its factorisation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from report_pipeline.diagnostics.curvature import CurvatureProbe, curvature_probes
from report_pipeline.model import Floats
from report_pipeline.model.estimators.working_fit import WorkingFit
from report_pipeline.model.fitted import FittedModel
from report_pipeline.records.estimates import Effect

# Each costs a pass over the rows.
MOST_EFFECTS_MEASURED = 6


@dataclass(frozen=True)
class Measurements:
    fit: FittedModel
    effects: Sequence[Effect]

    @cached_property
    def _directed(self) -> list[tuple[Effect, Floats]]:
        combinations = self.fit.design.contrast_rows([effect.comparison for effect in self.effects])
        pairs = zip(self.effects, self.fit.working.directions(combinations), strict=True)
        return [pair for pair in pairs if pair[1].any()]

    @cached_property
    def some_effects(self) -> list[tuple[Effect, Floats]]:
        """With their directions: one of each predictor, before the second of any."""
        names = [effect.comparison.predictor for effect, _ in self._directed]
        ranked = sorted(range(len(names)), key=lambda place: place - names.index(names[place]))
        return [self._directed[place] for place in ranked[:MOST_EFFECTS_MEASURED]]

    @cached_property
    def shown_effects(self) -> list[tuple[Effect, Floats]]:
        """With their directions. A funnel plot shows no level's own interval, and its limits hold for small levels."""
        variables = self.fit.sample.variables
        return [pair for pair in self._directed if not variables[pair[0].comparison.predictor].against_overall]

    @property
    def thinnest_effects(self) -> list[tuple[Effect, Floats]]:
        """Those shown that have the fewest degrees of freedom."""
        return sorted(self.shown_effects, key=lambda pair: pair[0].reported.df)[:MOST_EFFECTS_MEASURED]

    @cached_property
    def probes(self) -> list[CurvatureProbe]:
        return curvature_probes(self.fit)


def with_outcome(working: WorkingFit, outcome: Floats) -> WorkingFit:
    """The same design fitted to another outcome by projection, for a cheap look at its residuals."""
    whitened = working.whitened(outcome)
    coordinates = working.q.T @ whitened
    residuals = whitened - working.q @ coordinates
    residuals *= residuals @ residuals > 1e-24 * (whitened @ whitened)
    return replace(working, outcome=outcome, residuals=residuals, coordinates=coordinates, results=None)
