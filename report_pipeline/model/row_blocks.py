"""Passes over many rows, a block at a time, so that nothing as large as the design is made on the way.

Large passes are shared among threads. The shares do not depend on the machine, so neither do the sums' last digits.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from operator import add
from typing import TypeVar

from report_pipeline.model import Floats

Item = TypeVar("Item")
Answer = TypeVar("Answer")

# A block of this size stays in the processor's cache.
BLOCK_CELLS, FEWEST_BLOCK_ROWS = 100_000, 6000
CELLS_WORTH_THREADS, THREADS = 1e7, 2


def in_threads(function: Callable[[Item], Answer], items: Sequence[Item], cells: float) -> list[Answer]:
    """The function of each item, in order. `cells` is the size of the whole task."""
    if cells < CELLS_WORTH_THREADS:
        return list(map(function, items))
    with ThreadPoolExecutor(THREADS) as threads:
        return list(threads.map(function, items))


def for_blocks(function: Callable[[slice], Answer], rows: int, width: int) -> list[Answer]:
    return in_threads(function, _blocks(rows, width), rows * width)


def sum_over_blocks(function: Callable[[slice], Floats], rows: int, width: int) -> Floats:
    def total(share: Sequence[slice]) -> Floats:
        return reduce(add, map(function, share))

    blocks = _blocks(rows, width)
    shares = [blocks[first::THREADS] for first in range(min(THREADS, len(blocks)))]
    return reduce(add, in_threads(total, shares, rows * width))


def gram(columns: Callable[[slice], Floats], rows: int, width: int) -> Floats:
    """The cross-products of columns that are made a block at a time, and given one to a row."""

    def own_products(block: slice) -> Floats:
        made = columns(block)
        return made @ made.T

    return sum_over_blocks(own_products, rows, width)


def scaled_gram(rows: Floats, scales: Floats) -> Floats:
    """Σ sᵢ² xᵢxᵢᵀ."""
    return gram(lambda block: rows[block].T * scales[block], *rows.shape)


def _blocks(rows: int, width: int) -> list[slice]:
    step = max(BLOCK_CELLS // max(width, 1), FEWEST_BLOCK_ROWS)
    return [slice(start, start + step) for start in range(0, max(rows, 1), step)]
