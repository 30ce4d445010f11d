"""Large data go through in blocks and on threads, and must give what one pass would."""

import numpy as np
import pandas as pd
from pytest import approx

from report_pipeline import analyse
from report_pipeline.model import row_blocks

MODEL = {"outcome": "sbp", "predictors": [{"column": "age", "spline": 3}, "bmi", "sodium", "sex", "smoking"]}


def numbers(tree):
    if isinstance(tree, dict | list):
        return [number for branch in (tree.values() if isinstance(tree, dict) else tree) for number in numbers(branch)]
    return [tree] if isinstance(tree, float) else []


def test_small_blocks_on_threads_change_no_figure(monkeypatch):
    # 3,001 rows leave a last block of one row.
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.gamma(9, size=(3001, 4)), columns=["sbp", "age", "bmi", "sodium"])
    frame = frame.assign(sex=rng.choice([*"FM"], 3001), smoking=rng.choice([*"abc"], 3001), ward=frame.index // 7)
    models = (MODEL, {**MODEL, "cluster": "ward"})
    whole = [numbers(analyse(frame, **model).to_dict()) for model in models]
    for name, value in (("BLOCK_CELLS", 1), ("FEWEST_BLOCK_ROWS", 100), ("CELLS_WORTH_THREADS", 0)):
        monkeypatch.setattr(row_blocks, name, value)
    for model, expected in zip(models, whole, strict=True):
        assert len(expected) > 300
        assert numbers(analyse(frame, **model).to_dict()) == approx(expected, rel=1e-8, abs=1e-12)
