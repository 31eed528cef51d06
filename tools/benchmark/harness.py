"""Contenders take turns on the same rounds of work, each in a process of its own.

Taking turns spreads the machine's drift evenly. Separate processes keep the libraries' thread
pools apart and give each a peak memory of its own.
"""

import importlib
import multiprocessing
import resource
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from typing import Any, NamedTuple

ENCODER, HUB_ENCODER = "bert-base-chinese", "google-bert/bert-base-chinese"
Work = Callable[[Any], object]
_work: Work


class Job(NamedTuple):
    contenders: Mapping[str, str]  # name: "module.function", which sets up and returns its Work
    setup: tuple[Any, ...]  # that function's arguments
    rounds: Sequence[Any]  # the first only warms up
    characters: Sequence[int]  # in each round


def race(job: Job) -> list[dict[str, Any]]:
    """A row for each contender. Ratios are its time over the first one's."""
    spawn = multiprocessing.get_context("spawn")
    seconds: dict[str, list[float]] = {name: [] for name in job.contenders}
    peaks = {}
    with ExitStack() as stack:
        workers = {n: stack.enter_context(ProcessPoolExecutor(1, spawn)) for n in job.contenders}
        for name, worker in workers.items():
            worker.submit(_set_up, job.contenders[name], job.setup).result()
        for index, material in enumerate(job.rounds):
            for name, worker in workers.items():
                time.sleep(0.3)  # the last contender's threads spin for a moment
                taken, peaks[name] = worker.submit(_time, material).result()
                seconds[name] += [taken] * bool(index)
    ours = next(iter(seconds.values()))
    return [
        {
            "contender": name,
            "characters_per_second": round(sum(job.characters[1:]) / sum(times)),
            "our_speedup": round(sum(times) / sum(ours), 2),
            "speedup_range": [
                round(f(t / o for t, o in zip(times, ours, strict=True)), 2) for f in (min, max)
            ],
            "peak_gb": round(peaks[name], 2),
        }
        for name, times in seconds.items()
    ]


def _set_up(contender: str, arguments: tuple[Any, ...]) -> None:
    global _work
    module, _, function = contender.rpartition(".")
    _work = getattr(importlib.import_module(f"{__package__}.{module}"), function)(*arguments)


def _time(material: Any) -> tuple[float, float]:
    start = time.perf_counter()
    _work(material)
    return time.perf_counter() - start, resource.getrusage(
        resource.RUSAGE_SELF
    ).ru_maxrss * 1024 / 1e9
