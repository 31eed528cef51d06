"""Working through trials that other processes may be working through too."""

import time
from collections.abc import Callable, Sequence

from paddle_chner.experiments.trials import Trial
from paddle_chner.progress import log
from paddle_chner.runs import Busy

_WAIT_SECONDS = 1


def work_through(trials: Sequence[Trial], advance: Callable[[Trial], bool]) -> None:
    """Call `advance` on each trial in turn, until it has returned True for all.

    A trial that another process holds is left to it, and taken over if that process dies.
    """
    pending, announced = list(trials), False
    while pending:
        held = 0
        for trial in pending.copy():
            try:
                if advance(trial):
                    pending.remove(trial)
            except Busy:
                held += 1
        if held and held == len(pending):
            if not announced:
                log.info("Waiting for other processes to finish %d of the runs", held)
            announced = True
            time.sleep(_WAIT_SECONDS)
