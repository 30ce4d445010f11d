"""The figures of a time to an event, with their titles and alt text."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from report_pipeline.narrative import durations, labels
from report_pipeline.records.results import Results
from report_pipeline.records.survival import Ratios, Survival, SurvivalPlots
from report_pipeline.render.figures import panels
from report_pipeline.render.figures.axes import Axis, spanning
from report_pipeline.render.figures.figure_set import FigureSet, PlacedPicture
from report_pipeline.render.figures.risk_curves import RiskTexts, risk_curves, staircase
from report_pipeline.render.text.wording import titled

HEIGHT = 220.0
# A ratio's axis reaches no further than this, as a log, beyond the estimates.
FURTHEST_LIMIT = 2.0


@dataclass(kw_only=True)
class SurvivalFigures(FigureSet):
    results: Results

    def risks(self, survival: Survival, height: float = HEIGHT) -> PlacedPicture:
        say, outcome, predictor = self.say.plain, self.results.outcome, survival.predictor
        bare = predictor and all(curve.name[:1].isalpha() and len(curve.name) > 3 for curve in survival.curves)
        key = "survival.all" if survival.is_pooled else "survival.axis.group/bare" if bare else "survival.axis.group"
        names = [say(key, predictor=predictor, level=curve.name) for curve in survival.curves]
        y_title = say("survival.axis.risk", outcome=outcome)
        texts = RiskTexts(self._time_title, y_title, names, say("survival.axis.at_risk"), say("survival.axis.withheld"))
        alt = say("survival.alt.risks", outcome=outcome, groups=tuple(names))
        return self._main_figure("survival", alt, partial(risk_curves, survival, texts), height, HEIGHT)

    def over_follow_up(self, plots: SurvivalPlots) -> list[PlacedPicture]:
        say = self.say.plain
        return [
            self._ratios(ratios, spanning(0, ratios.x[-1], title), say("survival.axis.ratio"))
            for comparison, ratios in plots.over_follow_up
            if len(ratios.x) > 1
            for title in [
                say("survival.axis.time_for", time=self._time_title, label=labels.label(self.results, comparison))
            ]
        ]

    def along_predictors(self, plots: SurvivalPlots) -> list[PlacedPicture]:
        figures = []
        for name, ratios in plots.along_predictors:
            if len(ratios.x) > 1:
                variable = self.results.variables[name]
                across = spanning(ratios.x[0], ratios.x[-1], titled(variable), variable.date_origin)
                figures.append(self._ratios(ratios, across, self.say.plain("survival.axis.observed")))
        return figures

    def pulls(self, plots: SurvivalPlots) -> list[PlacedPicture]:
        assert plots.pulls
        return [self._scatter(plots.pulls, self._time_title, self.say.plain("survival.axis.pull"))]

    def still_followed(self, plots: SurvivalPlots) -> list[PlacedPicture]:
        series = [(band.x, 100 - band.middle) for band in map(staircase, plots.still_followed)]
        x = Axis(0, max(steps.end for steps in plots.still_followed), self._time_title)
        y = Axis(0, 100.5, self.say.plain("survival.axis.followed"))
        return [self._keep(self.say.plain("survival.alt.followed"), panels.lines(x, y, series, self.accent))]

    @property
    def _time_title(self) -> str:
        unit = durations.time_unit(self.results)
        return self.say.plain("survival.axis.time" if unit else "survival.axis.time/no_unit", unit=unit)

    def _ratios(self, found: Ratios, across: Axis, title: str) -> PlacedPicture:
        logs, low, high = np.log(np.clip([found.ratios, found.low, found.high], 1e-30, 1e30))
        assumed = np.full(len(logs), np.log(found.assumed))
        ends = min(0, max(low.min(), logs.min() - FURTHEST_LIMIT)), max(0, min(high.max(), logs.max() + FURTHEST_LIMIT))
        up = replace(spanning(*ends, title), ratios=True)
        return self._binned(across, up, found.x, [logs, low, high], assumed)
