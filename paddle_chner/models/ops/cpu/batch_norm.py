"""Batch norm in which each picture stands for a share of the batch."""

from functools import partial

import numpy as np

from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu import pooling
from paddle_chner.models.ops.cpu.scalar import f32, kernel
from paddle_chner.models.ops.cpu.sharing import by_rows


@differentiable
def batch_norm(
    x: np.ndarray,
    gain: np.ndarray,
    bias: np.ndarray,
    running_mean: np.ndarray,
    running_variance: np.ndarray,
    *,
    shares: np.ndarray | None,
    momentum: float,
    epsilon: float,
    pool: bool = False,
) -> Differentiated:
    pixels = x.reshape(len(x), -1, len(gain))
    mean, variance = running_mean.copy(), running_variance.copy()
    weights = np.zeros(len(x)) if shares is None else shares / pixels.shape[1]
    if shares is not None:
        # Measured from one of the pixels, so that a large mean does not swamp a small variance.
        sums, _, squares = _sums(pixels, pixels, pixels[0, 0].copy())
        offset = weights @ sums - pixels[0, 0]
        mean, variance = pixels[0, 0] + offset, weights @ squares - offset**2
        running_mean += (1 - momentum) * (mean - running_mean)
        running_variance += (1 - momentum) * (variance - running_variance)
    inverse = 1 / np.sqrt(variance + epsilon)
    scale = gain * inverse
    # Normalising keeps or reverses a channel's order, so pooling can go first, and leave a quarter.
    kept, corners = pooling.pool(x, scale) if pool else (x, None)
    shape, kept = kept.shape, kept.reshape(len(x), -1, len(gain))

    def backward(gradient: np.ndarray) -> Gradients:
        gradient = gradient.reshape(kept.shape)
        sums, products, _ = _sums(gradient, kept, mean.astype(f32))
        to_bias, to_gain = sums.sum(axis=0), products.sum(axis=0) * inverse
        slopes = -np.outer(weights, scale * inverse * to_gain)
        shifts = -np.outer(weights, scale * to_bias) - slopes * mean
        if corners is None:
            to_input = _combine(gradient, scale, pixels, slopes, shifts).reshape(x.shape)
        else:
            to_input = pooling.spread(gradient.reshape(shape), corners, scale, x, slopes, shifts)
        return to_input, to_gain.astype(f32), to_bias, None, None

    shifts = np.tile(bias - mean * scale, (len(x), 1))
    return _combine(kept, scale, kept, np.zeros_like(shifts), shifts).reshape(shape), backward


def _sums(a: np.ndarray, b: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """For each picture and channel: the sums of a, of a (b - centre), and of (b - centre)²."""
    return np.concatenate(by_rows(partial(_some_sums, centre), a, b), axis=1)


@kernel
def _some_sums(centre: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    sums = np.zeros((3, len(a), len(centre)), f32)
    for picture in range(len(a)):
        plain, products, squares = sums[0, picture], sums[1, picture], sums[2, picture]
        for pixel in range(a.shape[1]):
            for c in range(len(centre)):
                deviation = b[picture, pixel, c] - centre[c]
                plain[c] += a[picture, pixel, c]
                products[c] += a[picture, pixel, c] * deviation
                squares[c] += deviation * deviation
    return sums


def _combine(
    a: np.ndarray, scale: np.ndarray, b: np.ndarray, slopes: np.ndarray, shifts: np.ndarray
) -> np.ndarray:
    """a * scale + b * slopes + shifts, where the last two differ by picture."""
    output = np.empty_like(a)
    combine = partial(_combine_into, scale.astype(f32))
    by_rows(combine, output, a, b, slopes.astype(f32), shifts.astype(f32))
    return output


@kernel
def _combine_into(
    scale: np.ndarray,
    output: np.ndarray,
    a: np.ndarray,
    b: np.ndarray,
    slopes: np.ndarray,
    shifts: np.ndarray,
) -> None:
    for n in range(len(a)):
        for i in range(a.shape[1]):
            for c in range(len(scale)):
                output[n, i, c] = a[n, i, c] * scale[c] + b[n, i, c] * slopes[n, c] + shifts[n, c]
