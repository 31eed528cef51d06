"""Contenders take turns on the same rounds of work, each in a process of its own.

Taking turns spreads the machine's drift evenly. Separate processes keep the libraries' thread
pools apart and give each a peak memory of its own.
"""

import functools
import importlib
import multiprocessing
import os
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

ENCODER, HUB_ENCODER = "bert-base-chinese", "google-bert/bert-base-chinese"
LABELS = ["LOC", "ORG", "PER"]  # of the models that predict
WORKSHOP = "CHNER_BENCHMARK_FOLDER"
Work = Callable[[Any], object]
_SPAWN = multiprocessing.get_context("spawn")
_work: Work


class Job(NamedTuple):
    contenders: Mapping[str, str]  # name: "module.function", which sets up and returns its Work
    setup: tuple[Any, ...]  # that function's arguments
    rounds: Sequence[Any]  # the first only warms up
    characters: Sequence[int]  # in each round


def workshop() -> Path:
    """A temporary folder that all the jobs share."""
    return Path(os.environ[WORKSHOP])


def made_once(make: Callable[[Path], None]) -> Callable[[], Path]:
    """Fill a folder of the workshop, in another process so that no contender pays the memory."""
    name = f"{make.__module__}.{make.__name__}"

    @functools.wraps(make)
    def folder() -> Path:
        if not (path := workshop() / name).exists():
            path.mkdir()
            with ProcessPoolExecutor(1, _SPAWN) as worker:
                worker.submit(_make, name, path).result()
        return path

    return folder


def race(job: Job) -> list[dict[str, Any]]:
    """A row for each contender. Ratios are its time over the first one's."""
    seconds: dict[str, list[float]] = {name: [] for name in job.contenders}
    peaks = {}
    with ExitStack() as stack:
        workers = {n: stack.enter_context(ProcessPoolExecutor(1, _SPAWN)) for n in job.contenders}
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


def _named(name: str) -> Any:
    module, _, function = name.rpartition(".")
    return getattr(importlib.import_module(module), function)


def _make(name: str, folder: Path) -> None:
    _named(name).__wrapped__(folder)


def _set_up(contender: str, arguments: tuple[Any, ...]) -> None:
    global _work
    _work = _named(f"{__package__}.{contender}")(*arguments)


def _time(material: Any) -> tuple[float, float]:
    """Seconds, and the peak in GB. Work that starts a process returns that process's peak."""
    start = time.perf_counter()
    result = _work(material)
    seconds = time.perf_counter() - start
    return seconds, result if isinstance(result, float) else peak_gb(os.getpid())


def peak_gb(process: int) -> float:
    """Not getrusage's figure, which a process inherits from its parent."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition("VmHWM:")[2].partition("kB")[0] or 0) * 1024 / 1e9
