"""Dropout, a residual and layer normalisation, fused."""

import numpy as np

from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.dense import column_sums
from paddle_chner.models.ops.cpu.noise import Dropout
from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, f32, kernel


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
    drop = Dropout(x.shape, rate)
    standard, output, scales = np.empty_like(x), np.empty_like(x), np.empty(len(x), f32)
    _normalise(drop(x), residual, gain, bias, f32(epsilon), standard, scales, output)

    def backward(gradient: np.ndarray) -> Gradients:
        to_sum, to_gain = np.empty_like(standard), np.zeros_like(gain)
        _through_norm(gradient, standard, scales, gain, to_sum, to_gain)
        # Paddle adds to gradients in place, so the two inputs must not share one.
        return drop(to_sum) if rate else to_sum.copy(), to_sum, to_gain, column_sums(gradient)

    return output, backward


@kernel
def _normalise(
    x: np.ndarray,
    residual: np.ndarray,
    gain: np.ndarray,
    bias: np.ndarray,
    epsilon: f32,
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
    gradient: np.ndarray,
    standard: np.ndarray,
    scales: np.ndarray,
    gain: np.ndarray,
    to_sum: np.ndarray,
    to_gain: np.ndarray,
) -> None:
    width = len(gain)
    for row in range(len(gradient)):
        mean = along = ZERO
        for i in range(width):
            to_gain[i] += gradient[row, i] * standard[row, i]
            mean += gradient[row, i] * gain[i]
            along += gradient[row, i] * gain[i] * standard[row, i]
        mean, along, scale = mean / f32(width), along / f32(width), scales[row]
        for i in range(width):
            to_sum[row, i] = scale * (gradient[row, i] * gain[i] - mean - standard[row, i] * along)
