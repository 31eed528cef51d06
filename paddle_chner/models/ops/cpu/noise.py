"""Dropout whose mask is a hash of each value's place, so it is never drawn or stored."""

from functools import partial

import numpy as np
from paddle import Tensor

from paddle_chner import runtime
from paddle_chner.models.ops.bridge import Differentiated, differentiable
from paddle_chner.models.ops.cpu.scalar import f32, kernel
from paddle_chner.models.ops.cpu.sharing import by_rows

u32 = np.uint32


class Dropout:
    """One random mask, to apply to values and later to their gradients."""

    def __init__(self, rate: float) -> None:
        self.rate = rate
        self.key = int(runtime.generator().bit_generator.random_raw()) >> 32 if rate else 0

    def __call__(self, x: np.ndarray) -> np.ndarray:
        if not self.rate:
            return x
        mask = partial(_mask, u32(self.rate * 2**32), f32(1 / (1 - self.rate)))
        output, places = np.empty(x.shape, f32), range(self.key, self.key + x.size)
        by_rows(
            lambda old, new, some: mask(some.start, old, new), x.ravel(), output.ravel(), places
        )
        return output


def dropout(x: Tensor, *, rate: float) -> Tensor:
    return _dropout(x, rate=rate) if rate else x


@differentiable
def _dropout(x: np.ndarray, *, rate: float) -> Differentiated:
    drop = Dropout(rate)
    return drop(x), lambda gradient: [drop(gradient)]


@kernel
def _mask(threshold: u32, scale: f32, first: int, x: np.ndarray, output: np.ndarray) -> None:
    for i in range(len(x)):
        bits = u32(first + i)  # mixed by the finaliser of MurmurHash3
        bits = u32(u32(bits ^ (bits >> 16)) * u32(0x85EBCA6B))
        bits = u32(u32(bits ^ (bits >> 13)) * u32(0xC2B2AE35))
        output[i] = x[i] * scale * f32(bits >= threshold)
