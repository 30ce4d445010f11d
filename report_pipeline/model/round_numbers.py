"""Round steps, for bands of time, grids and coarsened figures."""

import numpy as np


def round_step(size: float) -> float:
    """The least of 1, 2 and 5 times a power of ten that is as large."""
    power = 10.0 ** np.floor(np.log10(size)) if size > 0 else 1.0
    return float(power * next(factor for factor in (1, 2, 5, 10) if factor * power >= size * 0.999))
