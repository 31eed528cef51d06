"""Timing training steps, and noticing when the time says nothing about the model."""

import signal
import time
from collections.abc import Sequence
from typing import NamedTuple

import psutil

from paddle_chner import runtime, threads
from paddle_chner.training.signals import Caught

_TOLERATED_SHARE = 0.05


class Timing(NamedTuple):
    seconds: float
    waiting: float  # seconds in which the training thread was neither running nor waiting for ours
    crowded: float  # seconds that other programs took from each of our threads
    paused: bool


class Stopwatch:
    def __init__(self, workers: int = 1) -> None:
        self.workers = workers
        self.continued = Caught(getattr(signal, "SIGCONT", None))  # Windows has none
        self.threads = threads.count()
        self.spare_cores = (psutil.cpu_count() or 1) - self.threads

    def start(self) -> None:
        self.continued.reset()
        self.started = _clocks()

    def stop(self) -> Timing:
        wall, calendar, thread, process, machine = (
            now - then for now, then in zip(_clocks(), self.started, strict=True)
        )
        paused = bool(self.continued) or calendar - wall > 1  # a sleeping laptop stops one clock
        if not runtime.on_cpu() or self.workers > 1:  # then waiting is part of the work
            return Timing(wall, 0, 0, paused)
        crowded = (machine - process - self.spare_cores * wall) / self.threads
        return Timing(wall, wall - thread, crowded, paused)


def disturbances(timings: Sequence[Timing]) -> list[str]:
    if any(timing.paused for timing in timings):
        return ["paused"]
    lost = max(sum(t.waiting for t in timings), sum(t.crowded for t in timings))
    # The machine's counters tick every 10 ms, which a very short epoch must not trip over.
    allowed = max(0.25, _TOLERATED_SHARE * sum(timing.seconds for timing in timings))
    return ["short of CPU"] if lost > allowed else []


def _clocks() -> tuple[float, ...]:
    machine = psutil.cpu_times()
    busy = machine.user + machine.system + getattr(machine, "nice", 0)
    thread = time.thread_time() + threads.idle_seconds()
    return time.perf_counter(), time.time(), thread, time.process_time(), busy
