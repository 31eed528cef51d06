"""The 2×2 max-pooling inside `batch_norm`, on [pictures, rows, columns, channels]."""

from functools import partial

import numpy as np

from paddle_chner.models.ops.cpu.scalar import f32, kernel
from paddle_chner.models.ops.cpu.sharing import by_rows


def pool(x: np.ndarray, signs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each square's largest value, or smallest where the sign is negative, and its corner."""
    count, size, _, channels = x.shape
    output = np.empty((count, size // 2, size // 2, channels), f32)
    corners = np.empty(output.shape, np.int32)
    by_rows(partial(_pool, np.where(signs < 0, f32(-1), f32(1))), x, output, corners)
    return output, corners


def spread(
    pooled: np.ndarray,
    corners: np.ndarray,
    scale: np.ndarray,
    x: np.ndarray,
    slopes: np.ndarray,
    shifts: np.ndarray,
) -> np.ndarray:
    """x * slopes + shifts, which differ by picture, plus pooled * scale at the corners."""
    output, by_picture = np.empty_like(x), (slopes.astype(f32), shifts.astype(f32))
    by_rows(partial(_spread, scale.astype(f32)), output, pooled, corners, x, *by_picture)
    return output


@kernel
def _pool(signs: np.ndarray, x: np.ndarray, output: np.ndarray, corners: np.ndarray) -> None:
    for n, i, j in np.ndindex(output.shape[:3]):
        for k in range(len(signs)):
            a, b = signs[k] * x[n, 2 * i, 2 * j, k], signs[k] * x[n, 2 * i, 2 * j + 1, k]
            c, d = signs[k] * x[n, 2 * i + 1, 2 * j, k], signs[k] * x[n, 2 * i + 1, 2 * j + 1, k]
            top, bottom = b if b > a else a, d if d > c else c
            output[n, i, j, k] = signs[k] * (bottom if bottom > top else top)
            corners[n, i, j, k] = 2 + (d > c) if bottom > top else 0 + (b > a)


@kernel
def _spread(
    scale: np.ndarray,
    output: np.ndarray,
    pooled: np.ndarray,
    corners: np.ndarray,
    x: np.ndarray,
    slopes: np.ndarray,
    shifts: np.ndarray,
) -> None:
    for n, i, j in np.ndindex(x.shape[:3]):
        corner = np.int32(2 * (i & 1) + (j & 1))
        for k in range(len(scale)):
            chosen = f32(corners[n, i >> 1, j >> 1, k] == corner) * pooled[n, i >> 1, j >> 1, k]
            output[n, i, j, k] = chosen * scale[k] + x[n, i, j, k] * slopes[n, k] + shifts[n, k]
