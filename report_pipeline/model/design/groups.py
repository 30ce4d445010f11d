"""Rows that share a code, such as a subject's or a cluster's."""

from collections.abc import Callable, Iterator

import numpy as np

from report_pipeline.model import Array, Floats
from report_pipeline.model.row_blocks import BLOCK_CELLS


def group_codes(codes: Floats) -> Array:
    """Codes from zero with no gaps, in the same order. A row without a code is a group of its own."""
    known = ~np.isnan(codes)
    whole = np.where(known, codes, np.max(codes, where=known, initial=0) + np.cumsum(~known)).astype(int)
    return (np.cumsum(np.bincount(whole) > 0) - 1)[whole]


def cluster_codes(keys: Array) -> Array | None:
    distinct, codes = np.unique(keys, return_inverse=True)
    return codes if 1 < len(distinct) < len(keys) else None


def count_subjects(ids: Floats) -> int:
    return len(np.unique(ids, equal_nan=False))


def repeats(codes: Floats) -> bool:
    ordered = np.sort(codes)
    return bool(np.any(ordered[1:] == ordered[:-1]))


def batches_by_size(groups: Array, cells: Callable[[int], int], *within: Array) -> Iterator[Array]:
    """Groups of one size together, the smallest first: a line for each, with its rows in the order of `within`.

    A batch fills one block, where a group of a given size takes so many `cells`.
    """
    sizes = np.bincount(groups)
    order, read = np.lexsort((*within, groups, sizes[groups])), 0
    for size, count in np.transpose(np.unique(sizes, return_counts=True)).tolist():
        rows, step = order[read : read + size * count].reshape(count, size), max(BLOCK_CELLS // cells(size), 1)
        yield from np.split(rows, range(step, count, step))
        read += rows.size


def extremes_by_group(groups: Array, values: Array) -> tuple[Floats, Floats]:
    """Each group's lowest value and its highest; infinite for a code that has no row."""
    lowest, highest = np.full((2, groups.max() + 1), [[np.inf], [-np.inf]])
    np.minimum.at(lowest, groups, values)
    np.maximum.at(highest, groups, values)
    return lowest, highest


def share_varying(groups: Array, values: Array) -> float:
    """The share of groups, numbered from zero, within which the values are not all the same."""
    some = np.empty(groups.max() + 1, dtype=values.dtype)
    some[groups] = values
    return float(np.mean(np.bincount(groups, values != some[groups]) > 0))
