"""The seam between the models and the hardware.

`portable` defines each heavy operation in plain Paddle, and is what a GPU runs. `cpu` computes
the same functions several times faster than Paddle's CPU kernels. Tests hold the two equal.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import ModuleType

from paddle_chner import runtime
from paddle_chner.models.ops import cpu, portable

_portable_only = ContextVar("portable_only", default=False)


def backend() -> ModuleType:
    return cpu if runtime.on_cpu() and not _portable_only.get() else portable


@contextmanager
def portable_only() -> Iterator[None]:
    """Run the GPU's code wherever we are."""
    token = _portable_only.set(True)
    try:
        yield
    finally:
        _portable_only.reset(token)
