"""Convolution and pooling on [pictures, rows, columns, channels]."""

import functools
import itertools
from typing import Literal

import numpy as np
from paddle import Tensor

from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.dense import activate, linear, product
from paddle_chner.models.ops.cpu.scalar import f32, kernel

_TAPS = 9


def convolution(
    x: Tensor,
    weight: Tensor,
    bias: Tensor,
    *,
    stride: int,
    padding: Literal["same", "valid"],
    activation: str,
) -> Tensor:
    """Copy each 3×3 patch into a row, and multiply."""
    count, size, _, channels = x.shape
    side, pixels, slots = _patches(size, stride, padding)
    patches = _route(x, sources=pixels, targets=slots, shape=(count, side * side * _TAPS, channels))
    rows = linear(patches.reshape([-1, _TAPS * channels]), weight, bias, activation=activation)
    return rows.reshape([count, side, side, -1])


def upsampled_convolution(x: Tensor, weight: Tensor, bias: Tensor, *, activation: str) -> Tensor:
    """Multiply each small pixel by every tap, and add the products where its four copies fall."""
    count, size, _, channels = x.shape
    side, pixels, slots = _patches(2 * size, 1, "same")
    by_tap = weight.reshape([_TAPS, channels, -1]).transpose([1, 0, 2]).reshape([channels, -1])
    products = product(x.reshape([-1, channels]), by_tap)
    small = pixels // side // 2 * size + pixels % side // 2
    shape = (count, side, side, len(bias))
    sums = _route(
        products, sources=small * _TAPS + slots % _TAPS, targets=slots // _TAPS, shape=shape
    )
    return activate(sums, bias, activation=activation)


@functools.cache
def _patches(size: int, stride: int, padding: str) -> tuple[int, np.ndarray, np.ndarray]:
    """The output's side, and which input pixel fills which (output pixel, tap) slot."""
    side = -(-size // stride) if padding == "same" else (size - 3) // stride + 1
    before = max((side - 1) * stride + 3 - size, 0) // 2
    pairs = []
    for slot, (i, j, di, dj) in enumerate(itertools.product(*map(range, (side, side, 3, 3)))):
        row, column = i * stride + di - before, j * stride + dj - before
        if 0 <= row < size and 0 <= column < size:
            pairs.append((row * size + column, slot))
    pixels, slots = np.array(pairs, np.uint32).T.copy()
    return side, pixels, slots


@differentiable
def _route(
    x: np.ndarray, *, sources: np.ndarray, targets: np.ndarray, shape: tuple[int, ...]
) -> Differentiated:
    """In each picture, add the channels at each source to those at its target."""
    by_place, input_shape = (shape[0], -1, shape[-1]), x.shape

    def move(values: np.ndarray, origins: np.ndarray, ends: np.ndarray, size: tuple) -> np.ndarray:
        moved = np.empty(size, f32)
        _add_rows(values.reshape(by_place), origins, ends, moved.reshape(by_place))
        return moved

    return move(x, sources, targets, shape), lambda g: [move(g, targets, sources, input_shape)]


@kernel
def _add_rows(x: np.ndarray, sources: np.ndarray, targets: np.ndarray, output: np.ndarray) -> None:
    for picture in range(len(x)):
        old, new = x[picture], output[picture]
        flat = new.ravel()
        for i in range(len(flat)):
            flat[i] = 0
        if x.shape[2] == 1:  # a loop over one channel would cost more than its work
            for k in range(len(sources)):
                new[targets[k], 0] += old[sources[k], 0]
            continue
        for k in range(len(sources)):
            source, target = sources[k], targets[k]
            for channel in range(x.shape[2]):
                new[target, channel] += old[source, channel]


@differentiable
def max_pool(x: np.ndarray) -> Differentiated:
    """2×2."""
    count, size, _, channels = x.shape
    squares = (count * size // 2, 2, size // 2, 2, channels)
    output = np.empty((count * size // 2, size // 2, channels), f32)
    corners = np.empty(output.shape, np.int32)
    _pool(x.reshape(squares), output, corners)

    def backward(gradient: np.ndarray) -> Gradients:
        to_input = np.empty(squares, f32)
        _unpool(gradient.reshape(corners.shape), corners, to_input)
        return [to_input.reshape(count, size, size, channels)]

    return output.reshape(count, size // 2, size // 2, channels), backward


@kernel
def _pool(x: np.ndarray, output: np.ndarray, corners: np.ndarray) -> None:
    for i in range(output.shape[0]):
        for j in range(output.shape[1]):
            for k in range(output.shape[2]):
                a, b, c, d = x[i, 0, j, 0, k], x[i, 0, j, 1, k], x[i, 1, j, 0, k], x[i, 1, j, 1, k]
                top, bottom = b if b > a else a, d if d > c else c
                output[i, j, k] = bottom if bottom > top else top
                corners[i, j, k] = 2 + (d > c) if bottom > top else 0 + (b > a)


@kernel
def _unpool(gradient: np.ndarray, corners: np.ndarray, output: np.ndarray) -> None:
    for i in range(gradient.shape[0]):
        for j in range(gradient.shape[1]):
            for corner in range(4):
                for k in range(gradient.shape[2]):
                    chosen = f32(corners[i, j, k] == corner)
                    output[i, corner >> 1, j, corner & 1, k] = gradient[i, j, k] * chosen
