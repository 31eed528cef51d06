"""One pool of threads for all the heavy work on a CPU.

The BLAS has a pool too, but it speeds up only matrix products, and spins while anything else runs.
So we hold the BLAS to one thread, and share out the products as we do everything else.
"""

import functools
import os
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import threadpoolctl

T = TypeVar("T")
R = TypeVar("R")

_BLAS = threadpoolctl.ThreadpoolController().select(user_api="blas").lib_controllers
_AVAILABLE = max((library.num_threads for library in _BLAS), default=1)
_WORKERS_HERE = int(os.getenv("PADDLE_LOCAL_SIZE", 0))  # under paddle.distributed.launch
# The launcher hands every worker an OMP_NUM_THREADS of 1, which is not the user's choice.
_USER_CHOSE = bool(os.getenv("OPENBLAS_NUM_THREADS")) or (
    os.getenv("OMP_NUM_THREADS", "") not in ("", "1" if _WORKERS_HERE else "")
)
_idle = threading.local()


@functools.cache
def count() -> int:
    if _USER_CHOSE or (_AVAILABLE <= 2 and not _WORKERS_HERE):
        return _AVAILABLE
    import joblib

    # The BLAS counts hyper-threads and ignores a container's quota, and both slow it down.
    return max(1, joblib.cpu_count(only_physical_cores=True) // (_WORKERS_HERE or 1))


def each(function: Callable[[T], R], items: Iterable[T], sizes: Sequence[int] = ()) -> list[R]:
    """`map`, on every thread. The caller works too, so a busy pool never makes it wait.

    Given their sizes, the largest items go first, so that the threads finish together.
    """
    results: list[Any] = list(items)
    unclaimed = iter(np.argsort(sizes)[::-1].tolist() if sizes else range(len(results)))

    def work() -> None:
        for index in unclaimed:
            results[index] = function(results[index])

    with serial_blas:
        helpers = [_pool().submit(work) for _ in range(min(count(), len(results)) - 1)]
        work()
        finished = time.perf_counter()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        _idle.seconds = idle_seconds() + time.perf_counter() - finished
    return results


def idle_seconds() -> float:
    """How long this thread has waited for its helpers."""
    return getattr(_idle, "seconds", 0.0)


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(count() - 1, "chner")


if hasattr(os, "register_at_fork"):  # a forked server worker inherits the pool without its threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


class _SerialBlas:
    """The BLAS gets its threads back when the last holder leaves, for the caller's own use."""

    def __init__(self) -> None:
        self.lock, self.holders = threading.Lock(), 0
        self.usual: list[int] = []

    def __enter__(self) -> None:
        with self.lock:
            if not self.holders:
                self.usual = [library.num_threads for library in _BLAS]
                for library in _BLAS:
                    library.set_num_threads(1)
            self.holders += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.holders -= 1
            if not self.holders:
                for library, threads in zip(_BLAS, self.usual, strict=True):
                    library.set_num_threads(threads)


serial_blas = _SerialBlas()
