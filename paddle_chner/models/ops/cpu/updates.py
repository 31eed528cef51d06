"""The optimizer's arithmetic, in one pass over memory."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np
from paddle import Tensor

from paddle_chner.models.ops.bridge import as_array
from paddle_chner.models.ops.cpu.scalar import ONE, ZERO, f32, kernel
from paddle_chner.models.ops.cpu.sharing import by_rows

# The averages of an unused embedding row decay into denormal numbers, which are slow.
_NEGLIGIBLE = f32(1e-30)


def norm(tensors: Sequence[Tensor]) -> float:
    arrays = (as_array(tensor).ravel() for tensor in tensors)
    return math.sqrt(sum(sum(by_rows(lambda part: float(part @ part), array)) for array in arrays))


def adam(
    *tensors: Tensor,
    scale: float,
    betas: tuple[float, float],
    keep: float,
    rate: float,
    epsilon: float,
) -> None:
    settings = np.array([scale, 1 - betas[0], 1 - betas[1], keep, rate, epsilon], f32)
    by_rows(partial(_adam, settings), *(as_array(tensor).ravel() for tensor in tensors))


def adafactor(
    *tensors: Tensor, scale: float, pace: float, floor: float, keep: float, rate: float
) -> None:
    weight, gradient, rows, columns = map(as_array, tensors)
    weight, gradient = (array.reshape(len(rows), len(columns)) for array in (weight, gradient))
    by_row = np.empty_like(rows)
    by_column = sum(by_rows(partial(_square_sums, np.ones_like(columns)), gradient, by_row))
    rows += pace * (scale**2 * by_row + len(columns) * floor - rows)
    columns += pace * (scale**2 * by_column + len(rows) * floor - columns)
    # The update is the gradient times the square roots of these, by row and by column.
    row_factors, column_factors = columns.sum() / rows, 1 / columns
    by_rows(partial(_square_sums, column_factors), gradient, by_row)
    excess = max(1, scale * math.sqrt(by_row @ row_factors / weight.size))
    step = partial(_descend, f32(keep), np.sqrt(column_factors))
    by_rows(step, weight, gradient, np.sqrt(row_factors) * (rate * scale / excess))


@kernel
def _square_sums(column_weights: np.ndarray, matrix: np.ndarray, by_row: np.ndarray) -> np.ndarray:
    """Sum the weighted squares along each row into `by_row`, and return the plain column sums."""
    by_column = np.zeros_like(column_weights)
    for row in range(len(matrix)):
        total = ZERO
        for i in range(len(by_column)):
            square = matrix[row, i] * matrix[row, i]
            total += square * column_weights[i]
            by_column[i] += square
        by_row[row] = total
    return by_column


@kernel
def _descend(
    keep: f32, columns: np.ndarray, weight: np.ndarray, gradient: np.ndarray, rows: np.ndarray
) -> None:
    for row, factor in enumerate(rows):
        for i in range(len(columns)):
            weight[row, i] = keep * weight[row, i] - gradient[row, i] * columns[i] * factor


@kernel
def _adam(
    settings: np.ndarray,
    weight: np.ndarray,
    gradient: np.ndarray,
    mean: np.ndarray,
    square: np.ndarray,
) -> None:
    scale, mean_pace, square_pace, keep, rate, epsilon = settings
    for i in range(len(weight)):
        g = gradient[i] * scale
        m = (ONE - mean_pace) * mean[i] + mean_pace * g
        v = (ONE - square_pace) * square[i] + square_pace * g * g
        mean[i] = ZERO if abs(m) < _NEGLIGIBLE else m
        square[i] = ZERO if v < _NEGLIGIBLE else v
        weight[i] = keep * weight[i] - rate * m / (np.sqrt(v) + epsilon)
