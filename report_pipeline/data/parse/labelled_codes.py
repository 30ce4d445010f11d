"""Numbers that a file labels, in a column that is analysed as a quantity."""

import re
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from report_pipeline.data.parse.cells import NO_ANSWER, as_number


def labelled_codes(
    observed: NDArray[np.float64],
    value_labels: Mapping[str, str],
    is_made_up: Callable[[float], bool],
    by_words_only: bool,
) -> list[float]:
    """The labelled numbers that are no part of the scale, whatever the language of their labels."""
    labels = {number: label for code, label in value_labels.items() if (number := as_number(code)) is not None}
    if not labels:
        return []
    values = np.unique(observed)
    scale = values[~np.isin(values, list(labels))]
    low, high = _labelled_ends(scale, labels) if len(scale) > 1 else _first_run(sorted({*labels, *scale}))

    def is_code(number: float, label: str) -> bool:
        # Only its words can give away a code that continues the scale, such as 6 after 1 to 5.
        if by_words_only or NO_ANSWER.search(label):
            return bool(NO_ANSWER.search(label))
        # "90 or older" names its own number, but "9. No reply" and "(9) No reply" only repeat their code.
        words = re.sub(rf"^[(\[]?{number:g}(?:[)\].:=]| [-=:]|$)", "", label)
        if number >= 0 and re.search(rf"(?<![\d.]){number:g}(?!\d)", words):
            return False
        if len(scale) > 1:
            return not low <= number <= high or (is_made_up(number) and high - low > 10)
        return not low <= number <= high and (number < 0 or number in (7, 8, 9) or is_made_up(number))

    return [number for number, label in labels.items() if number in values and is_code(number, label)]


def _labelled_ends(scale: NDArray[np.float64], labels: Mapping[float, str]) -> tuple[float, float]:
    """The range of the unlabelled values, with a labelled zero or a pair of labelled ends that continue it."""
    low, high, step = scale[0], scale[-1], 2 * np.diff(scale).max()
    below = max((code for code in labels if low - step <= code < low and (code >= 0 or low < 0)), default=None)
    above = min((code for code in labels if high < code <= high + step), default=None)
    if below is not None and above is not None:
        return below, above
    return (0 if below == 0 else low), high


def _first_run(codes: list[float]) -> tuple[float, float]:
    """Where every value has a label, the scale is the first run of consecutive codes from zero up."""
    runs = np.split(codes, np.flatnonzero(np.diff(codes) != 1) + 1)
    run = next((run for run in runs if len(run) > 1 and run[-1] > 0), None)
    if run is None or codes[0] == -codes[-1]:
        return codes[0], codes[-1]
    is_symmetric = run[0] == -run[-1]
    return (run[0] if is_symmetric else max(run[0], 0)), run[-1]
