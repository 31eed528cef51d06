"""Noting a signal now, to act on it between steps."""

import os
import signal
import threading
from typing import Any


class Caught:
    """True once one of the signals has arrived. The same signal again has its usual effect."""

    def __init__(self, *numbers: int | None, notice: str = "") -> None:
        # Python delivers signals to the main thread alone.
        on_main_thread = threading.current_thread() is threading.main_thread()
        self.usual = {
            n: signal.getsignal(n) or signal.SIG_DFL for n in numbers if n and on_main_thread
        }
        self.notice, self.arrived = notice, False

    def __bool__(self) -> bool:
        return self.arrived

    def __enter__(self) -> "Caught":
        self.reset()
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self.usual.items():
            signal.signal(number, handler)

    def reset(self) -> None:
        self.arrived = False
        for number in self.usual:
            signal.signal(number, self._note)

    def _note(self, number: int, _: Any) -> None:
        self.arrived = True
        os.write(2, self.notice.encode())  # print() is not safe to re-enter
        signal.signal(number, self.usual[number])
