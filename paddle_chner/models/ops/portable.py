"""Each operation in plain Paddle. Rows are packed: [characters, width], with `lengths` beside."""

from collections.abc import Sequence

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import Tensor

from paddle_chner.data.batch import positions, sentence_indices


def linear(x: Tensor, weight: Tensor, bias: Tensor, *, activation: str | None = None) -> Tensor:
    output = F.linear(x, weight, bias)
    return getattr(F, activation)(output) if activation else output


def dropout(x: Tensor, *, rate: float) -> Tensor:
    return F.dropout(x, rate)


def add_norm(
    x: Tensor, residual: Tensor, gain: Tensor, bias: Tensor, *, rate: float, epsilon: float
) -> Tensor:
    """Drop `x` out, add the residual, and normalise each row."""
    return F.layer_norm(F.dropout(x, rate) + residual, gain.shape, gain, bias, epsilon)


def attention(qkv: Tensor, *, lengths: np.ndarray, heads: int, rate: float) -> Tensor:
    """Self-attention inside each sentence. Only this step sees padding."""
    padded = _pad(qkv, lengths).reshape([len(lengths), int(lengths.max()), 3, heads, -1])
    query, key, value = padded.transpose([2, 0, 3, 1, 4]).unbind()
    scores = paddle.matmul(query, key, transpose_y=True) * query.shape[-1] ** -0.5
    mask = np.where(np.arange(lengths.max()) < lengths[:, None, None, None], 0, -1e4)
    weights = F.softmax(scores + paddle.to_tensor(mask, "float32").astype(scores.dtype))
    attended = paddle.matmul(F.dropout(weights, rate), value)
    return _unpad(attended.transpose([0, 2, 1, 3]).flatten(2), lengths)


def recurrent(x: Tensor, layer: paddle.nn.Layer, *, lengths: np.ndarray) -> Tensor:
    """Run one bidirectional `paddle.nn.LSTM` or `GRU` over each sentence."""
    states, _ = layer(_pad(x, lengths), sequence_length=paddle.to_tensor(lengths))
    return _unpad(states, lengths)


def norm(tensors: Sequence[Tensor]) -> float:
    return paddle.add_n([tensor.square().sum() for tensor in tensors]).sqrt().item()


def adam(
    weight: Tensor,
    gradient: Tensor,
    mean: Tensor,
    square: Tensor,
    *,
    scale: float,
    betas: tuple[float, float],
    keep: float,
    rate: float,
    epsilon: float,
) -> None:
    """Move the two averages towards `scale * gradient`, then the weight, all in place."""
    gradient = gradient * scale
    mean.scale_(betas[0]).add_((1 - betas[0]) * gradient)
    square.scale_(betas[1]).add_((1 - betas[1]) * gradient.square())
    weight.scale_(keep).subtract_(rate * mean / (square.sqrt() + epsilon))


def _pad(rows: Tensor, lengths: np.ndarray) -> Tensor:
    """[sentences, longest, width]. The padding repeats row 0, for the caller to mask."""
    index = np.zeros((len(lengths), lengths.max()), np.int64)
    index[sentence_indices(lengths), positions(lengths)] = np.arange(lengths.sum())
    return paddle.gather(rows, paddle.to_tensor(index.ravel())).reshape([*index.shape, -1])


def _unpad(padded: Tensor, lengths: np.ndarray) -> Tensor:
    index = sentence_indices(lengths) * lengths.max() + positions(lengths)
    return paddle.gather(padded.flatten(0, 1), paddle.to_tensor(index))
