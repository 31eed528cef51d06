"""The device and the random numbers. Importing this module imports Paddle."""

import ctypes
import os
import platform
import warnings
from contextlib import AbstractContextManager, nullcontext

import numpy as np

# Before Paddle, so that it reads the user's thread settings and not Paddle's.
from paddle_chner import threads  # noqa: F401
from paddle_chner.errors import ChnerError

# Paddle sets this variable itself, and scolds a user who has. Child processes get the user's.
_user_openmp = os.environ.pop("OMP_NUM_THREADS", None)
warnings.filterwarnings("ignore", "No ccache found")
import paddle  # noqa: E402

paddle.base.core.set_num_threads(1)  # a second pool would spin while ours works
os.environ.pop("OMP_NUM_THREADS", None)
if _user_openmp:
    os.environ["OMP_NUM_THREADS"] = _user_openmp

_generator = np.random.default_rng()


def start(device: str = "auto") -> None:
    """Select `auto`, `cpu`, `gpu` or `gpu:N`."""
    gpus = paddle.device.cuda.device_count() if paddle.is_compiled_with_cuda() else 0
    if device == "auto":
        device = "gpu" if gpus else "cpu"
    usable = ["cpu", *(["gpu"] if gpus else []), *(f"gpu:{index}" for index in range(gpus))]
    if device not in usable:
        raise ChnerError(
            f"device {device!r} is not available; Paddle can use {', '.join(usable)}. "
            "A GPU needs the paddlepaddle-gpu wheel in place of paddlepaddle."
        )
    paddle.set_device(device)


def on_cpu() -> bool:
    return paddle.get_device() == "cpu"


def keep_freed_memory() -> None:
    """Have glibc reuse each step's buffers, where it would hand them back and fault them in."""
    if platform.libc_ver()[0] == "glibc" and "MALLOC_TRIM_THRESHOLD_" not in os.environ:
        trim_threshold, mmap_max = -1, -4  # from malloc.h
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2**31 - 1)
        libc.mallopt(mmap_max, 0)


def mixed_precision() -> AbstractContextManager[None]:
    """bfloat16 on GPUs that have it. It has float32's range, so the loss needs no scaling."""
    if on_cpu() or not paddle.amp.is_bfloat16_supported():
        return nullcontext()
    return paddle.amp.auto_cast(dtype="bfloat16")


def seed(*keys: int) -> None:
    """Make every random draw that follows a function of `keys` alone."""
    global _generator
    _generator = np.random.default_rng(keys)
    paddle.seed(int(_generator.integers(2**31)))


def generator() -> np.random.Generator:
    return _generator
