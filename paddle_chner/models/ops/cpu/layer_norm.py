"""Dropout, a residual and layer normalisation, fused."""

from functools import partial

import numpy as np

from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.dense import column_sums
from paddle_chner.models.ops.cpu.noise import Dropout
from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, f32, kernel
from paddle_chner.models.ops.cpu.sharing import by_rows


@differentiable
def add_norm(
    x: np.ndarray,
    residual: np.ndarray,
    gain: np.ndarray,
    bias: np.ndarray,
    *,
    rate: float,
    epsilon: float,
) -> Differentiated:
    drop = Dropout(rate)
    standard, output, scales = np.empty_like(x), np.empty_like(x), np.empty(len(x), f32)
    normalise = partial(_normalise, gain, bias, f32(epsilon))
    by_rows(normalise, drop(x), residual, standard, scales, output)

    def backward(gradient: np.ndarray) -> Gradients:
        to_sum = np.empty_like(standard)
        shares = by_rows(partial(_through_norm, gain), gradient, standard, scales, to_sum)
        to_gain = np.sum(shares, axis=0)
        # Paddle adds to gradients in place, so the two inputs must not share one.
        return drop(to_sum) if rate else to_sum.copy(), to_sum, to_gain, column_sums(gradient)

    return output, backward


@kernel
def _normalise(
    gain: np.ndarray,
    bias: np.ndarray,
    epsilon: f32,
    x: np.ndarray,
    residual: np.ndarray,
    standard: np.ndarray,
    scales: np.ndarray,
    output: np.ndarray,
) -> None:
    width = len(gain)
    for row in range(len(x)):
        total = squares = ZERO
        for i in range(width):
            standard[row, i] = x[row, i] + residual[row, i]
            total += standard[row, i]
        mean = total / f32(width)
        for i in range(width):
            standard[row, i] -= mean
            squares += standard[row, i] * standard[row, i]
        scale = scales[row] = ONE / np.sqrt(squares / f32(width) + epsilon)
        for i in range(width):
            standard[row, i] *= scale
            output[row, i] = standard[row, i] * gain[i] + bias[i]


@kernel
def _through_norm(
    gain: np.ndarray,
    gradient: np.ndarray,
    standard: np.ndarray,
    scales: np.ndarray,
    to_sum: np.ndarray,
) -> np.ndarray:
    """Fills `to_sum`, and returns the gain's gradient."""
    width, to_gain = len(gain), np.zeros_like(gain)
    for row in range(len(gradient)):
        mean = along = ZERO
        for i in range(width):
            to_gain[i] += gradient[row, i] * standard[row, i]
            mean += gradient[row, i] * gain[i]
            along += gradient[row, i] * gain[i] * standard[row, i]
        mean, along, scale = mean / f32(width), along / f32(width), scales[row]
        for i in range(width):
            to_sum[row, i] = scale * (gradient[row, i] * gain[i] - mean - standard[row, i] * along)
    return to_gain
