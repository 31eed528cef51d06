"""Cutting arrays into a part for each thread. The cuts depend on shapes alone, so runs repeat."""

import functools
import itertools
from collections.abc import Callable
from typing import TypeVar

import numpy as np

from paddle_chner import threads

R = TypeVar("R")

# Less work than this does not repay waking a thread.
_FEWEST_VALUES, _FEWEST_PRODUCTS = 2**16, 2**22


def by_rows(function: Callable[..., R], first: np.ndarray, *others: np.ndarray | range) -> list[R]:
    """Call `function` on matching runs of the arrays' rows."""
    arrays = (first, *others)
    parts = min(threads.count(), len(first), first.size // _FEWEST_VALUES)
    if parts < 2:
        return [function(*arrays)]
    return threads.each(
        lambda rows: function(*(array[rows] for array in arrays)), runs(len(first), parts)
    )


def matmul(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    (height, depth), width = a.shape, b.shape[1]
    parts = min(threads.count(), height * depth * width // _FEWEST_PRODUCTS)
    if parts < 2:
        return a @ b
    output = np.empty((height, width), a.dtype)
    threads.each(
        lambda tile: np.matmul(a[tile[0]], b[:, tile[1]], out=output[tile]),
        _tiles(height, width, parts),
    )
    return output


def runs(length: int, parts: int) -> list[slice]:
    cuts = (length * part // parts for part in range(parts + 1))
    return list(itertools.starmap(slice, itertools.pairwise(cuts)))


@functools.lru_cache(maxsize=64)
def _tiles(height: int, width: int, parts: int) -> list[tuple[slice, slice]]:
    """As square as can be, since each thread rearranges its own strips of both operands."""
    grids = ((down, parts // down) for down in range(1, parts + 1) if parts % down == 0)
    down, across = min(grids, key=lambda grid: height / grid[0] + width / grid[1])
    return list(itertools.product(runs(height, down), runs(width, across)))
