"""The layers of the glyph networks, with the defaults of Keras, which the paper used."""

from typing import Literal

import numpy as np
import paddle
from paddle import Tensor, nn

from paddle_chner.models.layers import Linear
from paddle_chner.models.ops import backend

Shares = np.ndarray | None  # in training, the share of the batch that each picture stands for


class Convolution(nn.Layer):
    """3×3, on [pictures, rows, columns, channels]."""

    def __init__(
        self,
        channels: int,
        filters: int,
        activation: str,
        stride: int = 1,
        padding: Literal["same", "valid"] = "same",
    ) -> None:
        super().__init__()
        self.activation, self.geometry = activation, {"stride": stride, "padding": padding}
        glorot = nn.initializer.XavierUniform(fan_in=9 * channels, fan_out=9 * filters)
        self.weight = self.create_parameter([9 * channels, filters], default_initializer=glorot)
        self.bias = self.create_parameter([filters], is_bias=True)

    def forward(self, x: Tensor) -> Tensor:
        parameters = self.weight, self.bias
        return backend().convolution(x, *parameters, activation=self.activation, **self.geometry)


class UpsampledConvolution(Convolution):
    """Doubles the pictures' sides first."""

    def forward(self, x: Tensor) -> Tensor:
        parameters = self.weight, self.bias
        return backend().upsampled_convolution(x, *parameters, activation=self.activation)


class BatchNorm(nn.Layer):
    def __init__(self, channels: int, pool: bool = False) -> None:
        """With `pool`, 2×2 max-pooling follows, in the same pass over the pictures."""
        super().__init__()
        self.pool = pool
        ones = nn.initializer.Constant(1)
        self.weight = self.create_parameter([channels], default_initializer=ones)
        self.bias = self.create_parameter([channels], is_bias=True)
        self.register_buffer("mean", paddle.zeros([channels]))
        self.register_buffer("variance", paddle.ones([channels]))
        self.register_buffer("updates", paddle.zeros([1]))

    def forward(self, x: Tensor, shares: Shares) -> Tensor:
        tensors = x, self.weight, self.bias, self.mean, self.variance
        momentum = 0.99
        if shares is not None:
            # A plain average at first, or a short run would end with the arbitrary initial values.
            momentum = min(momentum, 1 - 1 / self.updates.scale_(bias=1).item())
        return backend().batch_norm(
            *tensors, shares=shares, momentum=momentum, epsilon=1e-3, pool=self.pool
        )


def dense(inputs: int, outputs: int) -> nn.Layer:
    return Linear(inputs, outputs, weight_attr=nn.initializer.XavierUniform())
