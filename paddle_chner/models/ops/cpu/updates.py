"""The optimizer's arithmetic, in one pass over memory."""

import math
from collections.abc import Sequence

import numpy as np
from paddle import Tensor

from paddle_chner.models.ops.bridge import as_array
from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, f32, kernel

# The averages of an unused embedding row decay into denormal numbers, which are slow.
_NEGLIGIBLE = f32(1e-30)


def norm(tensors: Sequence[Tensor]) -> float:
    return math.sqrt(sum(float(np.vdot(array, array)) for array in map(as_array, tensors)))


def adam(
    *tensors: Tensor,
    scale: float,
    betas: tuple[float, float],
    keep: float,
    rate: float,
    epsilon: float,
) -> None:
    settings = np.array([scale, 1 - betas[0], 1 - betas[1], keep, rate, epsilon], f32)
    _adam(*(as_array(tensor).ravel() for tensor in tensors), settings)


@kernel
def _adam(
    weight: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
    settings: np.ndarray,
) -> None:
    scale, mean_pace, square_pace, keep, rate, epsilon = settings
    for i in range(len(weight)):
        g = gradient[i] * scale
        m = (ONE - mean_pace) * mean[i] + mean_pace * g
        v = (ONE - square_pace) * square[i] + square_pace * g * g
        mean[i] = ZERO if abs(m) < _NEGLIGIBLE else m
        square[i] = ZERO if v < _NEGLIGIBLE else v
        weight[i] = keep * weight[i] - rate * m / (np.sqrt(v) + epsilon)
