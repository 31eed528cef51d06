"""Convolution on [pictures, rows, columns, channels]."""

import functools
import itertools
from typing import NamedTuple

import numpy as np
from paddle import Tensor

from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.dense import Activation, activate
from paddle_chner.models.ops.cpu.scalar import f32, kernel
from paddle_chner.threads import each

_TAPS = 9
_BLOCK_VALUES = 2**19


def convolution(
    x: Tensor, weight: Tensor, bias: Tensor, *, stride: int, padding: str, activation: str
) -> Tensor:
    settings = {"stride": stride, "padding": padding, "activation": activation}
    return _convolve(x, weight, bias, frozen_input=x.stop_gradient, **settings)


def upsampled_convolution(x: Tensor, weight: Tensor, bias: Tensor, *, activation: str) -> Tensor:
    channels = x.shape[3]
    by_tap = weight.reshape([_TAPS, channels, -1]).transpose([1, 0, 2]).reshape([channels, -1])
    return activate(_convolve_doubled(x, by_tap), bias, activation=activation)


@differentiable
def _convolve(
    x: np.ndarray,
    weight: np.ndarray,
    bias: np.ndarray,
    *,
    stride: int,
    padding: str,
    activation: str,
    frozen_input: bool,
) -> Differentiated:
    """Copy each 3×3 patch into a row, multiply, and activate while the block is in the cache."""
    side, pixels, slots = _patches(x.shape[1], stride, padding)
    taps = _Taps(pixels, slots, rows=side * side, channels=x.shape[3])
    output = np.empty((len(x), side, side, len(bias)), f32)
    function, blocks = Activation(activation, bias), taps.blocks(len(x), len(bias))

    def block_forward(few: slice) -> np.ndarray:
        sums = taps.spread(x[few]) @ weight
        function.apply(sums, output[few])
        return sums

    all_sums = each(block_forward, blocks)

    def backward(gradient: np.ndarray) -> Gradients:
        to_input = None if frozen_input else np.empty_like(x)

        def block_back(index: int) -> tuple[np.ndarray, np.ndarray]:
            few, to_sums = blocks[index], all_sums[index]
            to_bias = function.back(gradient[few], to_sums)
            if to_input is not None:
                taps.collect(to_sums @ weight.T, to_input[few])
            return taps.spread(x[few]).T @ to_sums, to_bias

        shares = zip(*each(block_back, range(len(blocks))), strict=True)
        return to_input, *(functools.reduce(np.add, share) for share in shares)

    return output, backward


@differentiable
def _convolve_doubled(x: np.ndarray, weight: np.ndarray) -> Differentiated:
    """Multiply each small pixel by every tap, and add the products where its four copies fall."""
    size, filters = x.shape[1], weight.shape[1] // _TAPS
    side, pixels, slots = _patches(2 * size, 1, "same")
    small = pixels // side // 2 * size + pixels % side // 2
    taps = _Taps(slots // _TAPS, small * _TAPS + slots % _TAPS, rows=size * size, channels=filters)
    output = np.empty((len(x), side, side, filters), f32)
    blocks = taps.blocks(len(x), x.shape[3])
    each(lambda few: taps.collect(_by_pixel(x[few]) @ weight, output[few]), blocks)

    def backward(gradient: np.ndarray) -> Gradients:
        to_input = np.empty_like(x)

        def block_back(few: slice) -> np.ndarray:
            to_products = taps.spread(gradient[few])
            np.matmul(to_products, weight.T, out=_by_pixel(to_input[few]))
            return _by_pixel(x[few]).T @ to_products

        return to_input, np.sum(each(block_back, blocks), axis=0)

    return output, backward


class _Taps(NamedTuple):
    """Links between a picture's pixels and the slots of a matrix, [rows, 9 * channels]."""

    pixels: np.ndarray
    slots: np.ndarray
    rows: int
    channels: int

    def blocks(self, pictures: int, other_width: int) -> list[slice]:
        """A few pictures at a time, so that both sides of the product stay in the cache."""
        step = max(1, _BLOCK_VALUES // (self.rows * (_TAPS * self.channels + other_width)))
        return [slice(start, start + step) for start in range(0, pictures, step)]

    def spread(self, pictures: np.ndarray) -> np.ndarray:
        shape = (len(pictures), -1, self.channels)
        matrix = np.empty((len(pictures) * self.rows, _TAPS * self.channels), f32)
        _add_rows(pictures.reshape(shape), self.pixels, self.slots, matrix.reshape(shape))
        return matrix

    def collect(self, matrix: np.ndarray, pictures: np.ndarray) -> None:
        shape = (len(pictures), -1, self.channels)
        _add_rows(matrix.reshape(shape), self.slots, self.pixels, pictures.reshape(shape))


def _by_pixel(pictures: np.ndarray) -> np.ndarray:
    return pictures.reshape(-1, pictures.shape[-1])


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


@kernel
def _add_rows(x: np.ndarray, sources: np.ndarray, targets: np.ndarray, output: np.ndarray) -> None:
    for picture in range(len(x)):
        old, new = x[picture], output[picture]
        new[:] = 0
        if x.shape[2] == 1:  # a loop over one channel would cost more than its work
            for k in range(len(sources)):
                new[targets[k], 0] += old[sources[k], 0]
            continue
        for k in range(len(sources)):
            source, target = sources[k], targets[k]
            for channel in range(x.shape[2]):
                new[target, channel] += old[source, channel]
