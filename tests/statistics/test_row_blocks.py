"""Large data go through in blocks and on threads, and must give what one pass would."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from report_pipeline import analyse
from report_pipeline.analyses.one_model import main_fit
from report_pipeline.config.load import validated
from report_pipeline.config.schema import Study
from report_pipeline.data.load import dataset_from_frame
from report_pipeline.model import row_blocks
from report_pipeline.model.estimators import least_squares

MODEL = {"outcome": "sbp", "predictors": [{"column": "age", "spline": 3}, "bmi", "sodium", "sex", "smoking"]}


def numbers(tree):
    if isinstance(tree, dict | list):
        return [number for branch in (tree.values() if isinstance(tree, dict) else tree) for number in numbers(branch)]
    return [tree] if isinstance(tree, float) else []


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"cluster": "ward"},
        {"intercept": False, "weights": "w"},
        {"intercept": False, "predictors": ["age"]},
        {"predictors": ["sex"], "survey": {"weights": "w", "psu": "ward"}},
        {"order_by": "w"},
    ],
    ids=str,
)
def test_small_blocks_on_threads_and_a_fit_by_columns_change_no_figure(monkeypatch, settings):
    # 3,001 rows leave a last block of one row.
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.gamma(9, size=(3001, 5)), columns=["sbp", "age", "bmi", "sodium", "w"])
    frame = frame.assign(sex=rng.choice([*"FM"], 3001), smoking=rng.choice([*"abc"], 3001), ward=frame.index // 7)
    whole = numbers(analyse(frame, **MODEL | settings).to_dict())
    for name, value in (("BLOCK_CELLS", 1), ("FEWEST_BLOCK_ROWS", 100), ("CELLS_WORTH_THREADS", 0)):
        monkeypatch.setattr(row_blocks, name, value)
    monkeypatch.setattr(least_squares, "MOST_CELLS_FOR_STATSMODELS", 0)
    assert len(whole) > 100
    # White's products of a spline are nearly collinear, which costs its statistic half its digits.
    assert numbers(analyse(frame, **MODEL | settings).to_dict()) == approx(whole, rel=1e-6, abs=1e-12)


def test_intervals_for_many_new_subjects_take_memory_like_the_design_and_not_like_their_number():
    rng = np.random.default_rng(3)
    columns = [f"x{number}" for number in range(24)]
    frame = pd.DataFrame(rng.normal(size=(40_000, 25)), columns=["y", *columns])
    study = validated(Study, {"model": {"outcome": "y", "predictors": columns, "cluster": "ward"}}, origin="test")
    fit = main_fit(dataset_from_frame(frame.assign(ward=frame.index // 10), study, None), study.model)
    subjects = rng.normal(size=(300, fit.design.width))
    tracemalloc.start()
    margins = fit.margins(subjects)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * 8 * fit.cells
    # With 4,000 clusters, t is all but normal.
    assert margins == approx(1.96 * fit.std_errors(subjects), rel=1e-3)
