"""Linear layers and their activations."""

import math
from collections.abc import Callable

import numpy as np
from paddle import Tensor

from paddle_chner.models.ops.bridge import Differentiated, Gradients, differentiable
from paddle_chner.models.ops.cpu.scalar import (
    ONE,
    ZERO,
    Scalar,
    f32,
    gelu,
    inlined,
    kernel,
    sigmoid,
)
from paddle_chner.models.ops.cpu.sharing import by_rows, matmul

_LEAK = f32(0.2)


def linear(x: Tensor, weight: Tensor, bias: Tensor, *, activation: str | None = None) -> Tensor:
    if activation:
        product = _affine(x, weight, frozen_input=x.stop_gradient)
        return activate(product, bias, activation=activation)
    return _affine(x, weight, bias, frozen_input=x.stop_gradient)


@differentiable
def _affine(
    x: np.ndarray, weight: np.ndarray, bias: np.ndarray | None = None, *, frozen_input: bool
) -> Differentiated:
    output = matmul(x, weight)
    if bias is not None:
        by_rows(lambda rows: np.add(rows, bias, out=rows), output)

    def backward(gradient: np.ndarray) -> Gradients:
        gradients = [None if frozen_input else matmul(gradient, weight.T), matmul(x.T, gradient)]
        return gradients if bias is None else [*gradients, column_sums(gradient)]

    return output, backward


@differentiable
def activate(x: np.ndarray, bias: np.ndarray, *, activation: str) -> Differentiated:
    """Add the bias and apply the activation. The backward pass overwrites `x`."""
    function, output = Activation(activation, bias), np.empty_like(x)
    by_rows(function.apply, x, output)
    return output, lambda gradient: (x, np.sum(by_rows(function.back, gradient, x), axis=0))


class Activation:
    """A bias and an activation, for any block of rows."""

    def __init__(self, name: str, bias: np.ndarray) -> None:
        self.value_kernel, self.slope_kernel = _ACTIVATIONS[name]
        self.channels, self.biases = len(bias), np.tile(bias, max(1, 256 // len(bias)))

    def apply(self, x: np.ndarray, output: np.ndarray) -> None:
        self.value_kernel(self.biases, self._rows(x), self._rows(output))

    def back(self, gradient: np.ndarray, x: np.ndarray) -> np.ndarray:
        """Overwrite `x` with its gradient, and return the bias's."""
        sums = self.slope_kernel(self.biases, self._rows(gradient), self._rows(x))
        return sums.reshape(-1, self.channels).sum(axis=0)

    def _rows(self, x: np.ndarray) -> np.ndarray:
        """Rows of several pixels' channels, since very short rows would not vectorise."""
        return x.reshape(
            -1, math.gcd(x.size // self.channels, len(self.biases) // self.channels) * self.channels
        )


def column_sums(rows: np.ndarray) -> np.ndarray:
    return np.sum(by_rows(lambda some: np.ones(len(some), f32) @ some, rows), axis=0)


@inlined
def _value_and_slope(kind: int, x: Scalar) -> tuple[Scalar, Scalar]:
    if kind == 0:
        return gelu(x)
    if kind == 1:
        value = sigmoid(x)
        return value, value * (ONE - value)
    slope = ONE if x > ZERO else (ZERO if kind == 2 else _LEAK)
    return x * slope, slope


def _compile(kind: int) -> tuple[Callable[..., None], Callable[..., np.ndarray]]:
    """`kind` is a constant to the compiler, so each pair of loops holds one activation."""

    def apply(bias: np.ndarray, x: np.ndarray, output: np.ndarray) -> None:
        for row in range(len(x)):
            for i in range(x.shape[1]):
                output[row, i] = _value_and_slope(kind, x[row, i] + bias[i])[0]

    def apply_slope(bias: np.ndarray, gradient: np.ndarray, x: np.ndarray) -> np.ndarray:
        sums = np.zeros(x.shape[1], f32)
        for row in range(len(x)):
            for i in range(len(sums)):
                x[row, i] = gradient[row, i] * _value_and_slope(kind, x[row, i] + bias[i])[1]
            for i in range(len(sums)):
                sums[i] += x[row, i]
        return sums

    return kernel(apply), kernel(apply_slope)


_ACTIVATIONS = {
    name: _compile(kind) for kind, name in enumerate(["gelu", "sigmoid", "relu", "leaky_relu"])
}
