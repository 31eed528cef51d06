"""A layer's tensors by name, to save and to restore."""

from collections.abc import Mapping
from pathlib import Path

import paddle
from paddle import Tensor, nn

from paddle_chner.arrays import Arrays
from paddle_chner.errors import ChnerError
from paddle_chner.models.ops.bridge import as_array, as_tensor


def named_tensors(layer: nn.Layer) -> dict[str, Tensor]:
    """Each tensor once, where `state_dict` lists a recurrent layer's under two names."""
    return {**dict(layer.named_parameters()), **named_statistics(layer)}


def named_statistics(layer: nn.Layer) -> dict[str, Tensor]:
    """The buffers, but for the scratch space that Paddle's recurrent layers keep for cuDNN."""
    return {n: buffer for n, buffer in layer.named_buffers() if not n.endswith("_dropout_state")}


def to_arrays(tensors: Mapping[str, Tensor]) -> Arrays:
    return {name: as_array(tensor) for name, tensor in tensors.items()}


def restore(tensors: Mapping[str, Tensor], arrays: Arrays, origin: Path) -> None:
    for name, tensor in tensors.items():
        array = arrays.get(name)
        if array is None or list(array.shape) != tensor.shape or array.dtype != "float32":
            raise ChnerError(f"{origin} is damaged: it has no {name} of shape {tensor.shape}")
        with paddle.no_grad():
            paddle.assign(as_tensor(array), tensor.detach())
