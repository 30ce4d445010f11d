"""How many subjects each group of rows holds."""

from collections.abc import Sequence
from math import prod

import numpy as np

from report_pipeline.model import Array
from report_pipeline.model.design.groups import group_codes
from report_pipeline.model.design.sample import Sample


def subjects_by_level(sample: Sample, columns: Sequence[str]) -> Array:
    """With an axis for each column. Without an `id`, each row is a subject."""
    shape = [len(sample.variables[column].levels) for column in columns]
    cells = np.asarray(np.ravel_multi_index([sample.columns[column] for column in columns], shape))
    if sample.subjects is not None:
        subjects = group_codes(sample.subjects)
        cells = np.unique(cells * len(sample) + subjects) // len(sample)
    return np.bincount(cells, minlength=prod(shape)).reshape(shape)
