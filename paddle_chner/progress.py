"""Messages and progress bars. Both go to standard error, and results to standard output."""

import logging
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tqdm import tqdm

log = logging.getLogger("paddle_chner")


def progress_bar(title: str, total: int, done: int = 0, delay: float = 0) -> "tqdm":
    from tqdm import tqdm

    return tqdm(
        desc=title,
        total=total,
        initial=done,
        delay=delay,
        bar_format="{l_bar}{bar}| {remaining} left{postfix}",
        mininterval=0.2 if sys.stderr.isatty() else 30,  # a log file needs few lines
        smoothing=0,
        leave=False,
    )
