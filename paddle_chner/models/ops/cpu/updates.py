"""The optimizer's arithmetic, in one pass over memory."""

import math
from collections.abc import Sequence

import numpy as np
from paddle import Tensor

from paddle_chner.models.ops.bridge import as_array, as_tensor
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


def square_sums(matrix: Tensor, column_weights: Tensor) -> tuple[Tensor, Tensor]:
    by_row, by_column = _square_sums(as_array(matrix), as_array(column_weights))
    return as_tensor(by_row), as_tensor(by_column)


def descend(
    weight: Tensor, gradient: Tensor, rows: Tensor, columns: Tensor, *, keep: float
) -> None:
    matrix = as_array(weight).reshape(gradient.shape)
    _descend(matrix, as_array(gradient), as_array(rows), as_array(columns), f32(keep))


@kernel
def _square_sums(matrix: np.ndarray, column_weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    by_row, by_column = np.empty(len(matrix), f32), np.zeros_like(column_weights)
    for row in range(len(matrix)):
        total = ZERO
        for i in range(len(by_column)):
            square = matrix[row, i] * matrix[row, i]
            total += square * column_weights[i]
            by_column[i] += square
        by_row[row] = total
    return by_row, by_column


@kernel
def _descend(
    weight: np.ndarray, gradient: np.ndarray, rows: np.ndarray, columns: np.ndarray, keep: f32
) -> None:
    for row, factor in enumerate(rows):
        for i in range(len(columns)):
            weight[row, i] = keep * weight[row, i] - gradient[row, i] * columns[i] * factor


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
