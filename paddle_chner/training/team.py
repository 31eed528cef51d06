"""The workers of `paddle.distributed.launch` that split one run's batches between them."""

import functools
import heapq
import json
import os
import signal
import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import paddle
from paddle import Tensor, distributed

from paddle_chner import runtime

_meetings = 0


class Team(NamedTuple):
    """Every worker must make the same calls in the same order. Alone, they cost nothing."""

    rank: int = 0
    size: int = 1

    @property
    def leads(self) -> bool:
        """The leader alone reads and writes the run's folder."""
        return self.rank == 0

    def share(self, indices: Sequence[int], sizes: Sequence[int]) -> list[int]:
        """This worker's examples. The longest go first, each to whoever has the least so far."""
        loads, mine = [(0, rank) for rank in range(self.size)], set()
        for index in sorted(indices, key=lambda index: -sizes[index]):
            load, rank = loads[0]
            heapq.heapreplace(loads, (load + sizes[index], rank))
            if rank == self.rank:
                mine.add(index)
        return [index for index in indices if index in mine]

    def add_up(self, tensors: Iterable[Tensor]) -> None:
        """Replace each tensor with its sum over the workers."""
        if self.size > 1:
            self._meet()
            for tensor in tensors:
                distributed.all_reduce(tensor)

    def total(self, values: np.ndarray | float) -> np.ndarray:
        if self.size == 1 or not np.size(values):
            return np.asarray(values)
        self.add_up([tensor := paddle.to_tensor(values)])
        return tensor.numpy()

    def copy_from_leader(self, tensors: Iterable[Tensor]) -> None:
        if self.size > 1:
            self._meet()
            for tensor in tensors:
                distributed.broadcast(tensor, 0)

    def leaders(self, content: Any) -> Any:
        """The leader's `content`. It travels as JSON, where Paddle's own way is pickle."""
        if self.size == 1:
            return content
        encoded = np.frombuffer(json.dumps(content).encode(), np.uint8)
        self.copy_from_leader([length := paddle.to_tensor(len(encoded))])
        self.copy_from_leader([message := paddle.to_tensor(np.resize(encoded, length.item()))])
        return json.loads(message.numpy().tobytes())

    def _meet(self) -> None:
        """Gloo gives up on a worker after 30 seconds, and a checkpoint or a cache takes longer."""
        global _meetings
        _meetings += 1
        arrivals = _count_arrivals(1)
        while arrivals < _meetings * self.size:
            time.sleep(0.001)
            arrivals = _count_arrivals(0)


def _count_arrivals(more: int) -> int:
    # The store takes a read that a signal interrupts for a broken connection.
    usual = signal.pthread_sigmask(
        signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM, signal.SIGCONT}
    )
    try:
        return paddle.base.core.create_or_get_global_tcp_store().add("chner/arrivals", more)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


ALONE = Team()


def launched() -> Team:
    """This process's place among those that were launched together."""
    return Team(int(os.getenv("PADDLE_TRAINER_ID", 0)), int(os.getenv("PADDLE_TRAINERS_NUM", 1)))


@functools.cache
def join() -> Team:
    if launched().size > 1:
        if runtime.on_cpu():
            os.environ["PADDLE_DISTRI_BACKEND"] = "gloo"
        distributed.init_parallel_env()
    return launched()
