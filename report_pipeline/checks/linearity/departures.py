"""Whether a departure from the model's shape is evident, whether it is large, and whether it moves the answer."""

from collections.abc import Iterable, Iterator

import numpy as np

from report_pipeline.checks.context import CheckContext
from report_pipeline.diagnostics.curvature import CurvatureProbe
from report_pipeline.records.checks import Refit
from report_pipeline.records.estimates import Effect

# Many probes overlap, so the rate of false evidence is nearer 1%. A few do not, so none gets more than a share.
EVIDENCE, FEWEST_SHARES = 0.04, 4
THIN_ROWS_PER_COEFFICIENT = 8
# A departure matters if it passes both sizes of either pair: (against the noise, against the model).
LARGE_CURVES = ((0.25, 0.05), (0.1, 0.5))
# An average over a modest interaction is still a fair summary.
LARGE_INTERACTIONS = ((0.5, 0.15), (0.25, 0.5))
MOVED_SHARE, MOVED_BEYOND_CHANCE = 0.1, 2.0


def evident_bends(bends: Iterable[CurvatureProbe], family: int) -> Iterator[CurvatureProbe]:
    """The first evident bend of each predictor; the robust test is costly, so it is made only where it decides."""
    seen = set()
    for bend in bends:
        # With few rows for each coefficient, the robust test is itself too ready to reject.
        thin = len(bend.fit.sample) < THIN_ROWS_PER_COEFFICIENT * bend.fit.design.width
        threshold = EVIDENCE / max(3 * family if thin else family, FEWEST_SHARES)
        if bend.columns not in seen and bend.classical_p_value < threshold and bend.p_value < threshold:
            seen.add(bend.columns)
            yield bend


def large_and_evident(probes: list[CurvatureProbe]) -> Iterator[CurvatureProbe]:
    return evident_bends((bend for bend in probes if bend.classical_p_value < EVIDENCE and _large(bend)), len(probes))


def _large(bend: CurvatureProbe) -> bool:
    sizes = LARGE_INTERACTIONS if len(bend.columns) == 2 else LARGE_CURVES
    return any(bend.against_noise >= noise and bend.against_model >= model for noise, model in sizes)


def touches_answer(context: CheckContext, bend: CurvatureProbe) -> bool:
    """Whether a departure that no refit follows touches what the reader is told."""
    fit = context.fit
    if context.predicts or not fit.model.exposure or fit.model.randomised:
        return context.predicts or not fit.model.exposure
    if fit.model.exposure in bend.columns:
        return True
    effects = context.measured.some_effects
    moves, by_chance = bend.moves(np.array([direction for _, direction in effects]))
    return any(map(_is_moved, (effect for effect, _ in effects), moves, by_chance))


def moves_answer(refit: Refit) -> bool:
    """As in Hausman's test, a move by chance has the variance that the better model saves."""
    for before, after in zip(refit.main, refit.changed, strict=True):
        saved = max(before.reported.std_error**2 - after.reported.std_error**2, 0)
        if _is_moved(before, after.estimate - before.estimate, saved**0.5):
            return True
    return False


def _is_moved(effect: Effect, move: float, by_chance: float) -> bool:
    least = max(effect.reported.std_error, MOVED_SHARE * abs(effect.estimate), MOVED_BEYOND_CHANCE * by_chance)
    return abs(move) >= least
