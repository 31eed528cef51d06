"""NumPy functions as nodes of Paddle's autograd. On the CPU the two share memory."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from paddle_chner import runtime
from paddle_chner.threads import serial_blas

_CPU = paddle.CPUPlace()
Gradients = Sequence[np.ndarray | None]
Differentiated = tuple[np.ndarray, Callable[[np.ndarray], Gradients]]


def as_array(tensor: Tensor) -> np.ndarray:
    if not tensor.place.is_cpu_place():
        return tensor.numpy()
    return np.asarray(np.from_dlpack(tensor.detach()), order="C")


def as_tensor(array: np.ndarray) -> Tensor:
    if not runtime.on_cpu():
        return paddle.to_tensor(array)
    # Not from_dlpack: it frees under a lock, and deadlocks if the array is a view of a tensor.
    shared = np.require(array, requirements=["C", "W"])
    return paddle.base.core.eager.Tensor(value=shared, place=_CPU, zero_copy=True)


def differentiable(function: Callable[..., Differentiated]) -> Callable[..., Tensor]:
    """Lift a function on arrays to tensors, which go by position while settings go by name.

    It returns its output and a closure from the output's gradient to those of the inputs.
    """

    class Node(paddle.autograd.PyLayer):
        @staticmethod
        def forward(context: Any, settings: dict[str, Any], *tensors: Tensor) -> Tensor:
            output, context.to_inputs = function(*map(as_array, tensors), **settings)
            context.wanted = [not tensor.stop_gradient for tensor in tensors]
            return as_tensor(output)

        @staticmethod
        def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
            with serial_blas:
                gradients = context.to_inputs(as_array(gradient))
            context.to_inputs = None  # frees the activations as the backward pass goes
            pairs = zip(gradients, context.wanted, strict=True)
            return tuple(as_tensor(array) if wanted else None for array, wanted in pairs)

    @functools.wraps(function)
    def on_tensors(*tensors: Tensor, **settings: Any) -> Tensor:
        with serial_blas:
            if paddle.is_grad_enabled():
                return Node.apply(settings, *tensors)
            return as_tensor(function(*map(as_array, tensors), **settings)[0])

    return on_tensors
