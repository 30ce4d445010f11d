"""The fitted segments of a series follow its rows."""

import numpy as np
import pandas as pd
from pytest import approx

from report_pipeline import analyse


def test_a_column_of_time_since_the_change_moves_with_time():
    month = np.arange(48)
    since = np.maximum(month - 23, 0)
    truth = 50 + month - 3 * since
    frame = pd.DataFrame({"month": month, "since": since, "period": np.where(since, "B", "A")})
    frame["y"] = truth + np.random.default_rng(0).normal(0, 0.3, 48)
    settings = {"predictors": ["month", "period", "since"], "exposure": "period", "order_by": "month"}
    (curve,) = analyse(frame, outcome="y", **settings)._results.curves
    assert len(curve.bands) == 2 and not curve.adjusted
    for band in curve.bands:
        assert band.middle == approx(np.interp(band.x, month, truth), abs=0.5)
