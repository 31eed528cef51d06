"""Dropout from raw random bits: one 64-bit draw decides four values."""

import math
from functools import partial

import numpy as np
from paddle import Tensor

from paddle_chner import runtime
from paddle_chner.models.ops.bridge import Differentiated, differentiable
from paddle_chner.models.ops.cpu.scalar import f32, kernel
from paddle_chner.models.ops.cpu.sharing import by_rows

_LEVELS = 2**16


class Dropout:
    """One random mask, to apply to values and later to their gradients."""

    def __init__(self, shape: tuple[int, ...], rate: float) -> None:
        threshold = round(rate * _LEVELS)
        self.scale = f32(_LEVELS / (_LEVELS - threshold))
        self.kept = None
        if threshold:
            size = math.prod(shape)
            bits = runtime.generator().bit_generator.random_raw(size // 4 + 1)
            self.kept = bits.view(np.uint16)[:size] >= threshold

    def __call__(self, x: np.ndarray) -> np.ndarray:
        if self.kept is None:
            return x
        output = np.empty(x.shape, f32)
        by_rows(partial(_mask, self.scale), x.ravel(), self.kept, output.ravel())
        return output


def dropout(x: Tensor, *, rate: float) -> Tensor:
    return _dropout(x, rate=rate) if rate else x


@differentiable
def _dropout(x: np.ndarray, *, rate: float) -> Differentiated:
    drop = Dropout(x.shape, rate)
    return drop(x), lambda gradient: [drop(gradient)]


@kernel
def _mask(scale: f32, x: np.ndarray, kept: np.ndarray, output: np.ndarray) -> None:
    for i in range(len(x)):
        output[i] = x[i] * scale * f32(kept[i])
